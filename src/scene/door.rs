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
    /// The heights between which it is solid. Only actors pass over or under.
    #[serde(default = "fence")]
    pub heights: (f32, f32),
}

fn fence() -> (f32, f32) {
    (0.0, 1.1)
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
    /// The heights between which a barrier is solid.
    pub heights: [f32; 2],
}

impl Door {
    pub fn barrier(name: &str, floor: usize, line: Line) -> Self {
        Self {
            name: name.into(),
            floor,
            line,
            state: DoorState::Locked,
            low: true,
            heights: fence().into(),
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
            state: door.state,
            low: false,
            ..Door::barrier(&door.name, floor, line)
        }
    });
    all.extend(check.each("barriers", barriers, |check, barrier| {
        check.declare(WAY, &barrier.name);
        let (floor, line) = (
            check.floor(&barrier.floor),
            check.line(barrier.from, barrier.to),
        );
        let bottom = check.within("heights", barrier.heights.0, 0.0..=10.0);
        let top = check.within("heights", barrier.heights.1, bottom + 0.01..=20.0);
        Door {
            heights: [bottom, top],
            ..Door::barrier(&barrier.name, floor, line)
        }
    }));
    all
}
