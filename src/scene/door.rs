//! Doors and barriers: lines across a floor that can be shut.

use serde::{Deserialize, Serialize};

use super::checker::Checker;
use super::names::WAY;
use crate::geometry::Line;
use crate::model::shape::Point;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum DoorState {
    #[default]
    Open,
    /// Stops sight and smoke; people push through.
    Closed,
    /// Stops people too.
    Locked,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RawDoor {
    pub name: String,
    #[serde(default)]
    pub floor: Option<String>,
    pub from: Point,
    pub to: Point,
    #[serde(default)]
    pub state: DoorState,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RawBarrier {
    pub name: String,
    #[serde(default)]
    pub floor: Option<String>,
    pub from: Point,
    pub to: Point,
}

/// A door or a barrier. Its index is that of its gate in the mesh.
#[derive(Clone, Debug)]
pub(crate) struct Door {
    pub name: String,
    pub floor: usize,
    pub line: Line,
    pub state: DoorState,
    /// Whether it is a barrier, which stops feet and nothing else.
    pub low: bool,
}

impl Door {
    pub fn barrier(name: &str, floor: usize, line: Line) -> Self {
        Self {
            name: name.into(),
            floor,
            line,
            state: DoorState::Locked,
            low: true,
        }
    }
}

/// The doors, followed by the barriers.
pub(super) fn check_all(
    check: &mut Checker,
    doors: &[RawDoor],
    barriers: &[RawBarrier],
) -> Vec<Door> {
    let mut all = check.each("doors", doors, |check, door| {
        check.declare(WAY, &door.name);
        let (floor, line) = (check.floor(&door.floor), check.line(door.from, door.to));
        Door {
            name: door.name.clone(),
            floor,
            line,
            state: door.state,
            low: false,
        }
    });
    all.extend(check.each("barriers", barriers, |check, barrier| {
        check.declare(WAY, &barrier.name);
        Door::barrier(
            &barrier.name,
            check.floor(&barrier.floor),
            check.line(barrier.from, barrier.to),
        )
    }));
    all
}
