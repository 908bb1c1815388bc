//! How a group answers an emergency.

use serde::{Deserialize, Serialize};
use throng_model::distribution::Distribution;
use throng_model::shape::Shape;

use super::assistance::{Need, Team};
use super::building::ASSEMBLY_POINT;
use super::checker::{Checker, LATEST};
use super::floor::Floor;
use super::group::RawGroup;
use super::zone::Zone;

/// A room that a steward clears.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RawSweep {
    pub area: Shape,
    #[serde(default)]
    pub floor: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Response {
    /// From the first cue to setting off. A group that has it does not leave before then.
    pub pre_movement: Option<Distribution>,
    /// An index into the building's assembly points.
    pub assembly: Option<usize>,
    /// Indices into the scene's zones.
    pub sweep: Vec<u32>,
    /// The exit that they send others to.
    pub directs_to: Option<u32>,
    /// What it takes to move them, if they cannot leave alone.
    pub need: Option<Need>,
    /// How they fetch those who cannot.
    pub team: Option<Team>,
}

impl Response {
    /// Adds each room to `zones`. A room is on the group's own `floor` unless it names another.
    pub(super) fn check(
        check: &mut Checker,
        group: &RawGroup,
        floor: usize,
        floors: &[Floor],
        zones: &mut Vec<Zone>,
    ) -> Self {
        let sweep = check.each("sweep", &group.sweep, |check, room| {
            let has_own = room.floor.is_some() || matches!(room.area, Shape::Room(_));
            let floor = if has_own { check.floor_under(&room.floor, &room.area) } else { floor };
            zones.push(check.zone("area", &room.area, floor, floors));
            zones.len() as u32 - 1
        });
        let mut find = |field, kind, name: &Option<String>| check.find(field, kind, name.as_ref()?);
        Self {
            assembly: find("assembly", ASSEMBLY_POINT, &group.assembly),
            directs_to: find("directs_to", "exit", &group.directs_to).map(|exit| exit as u32),
            pre_movement: group
                .pre_movement
                .map(|time| check.distribution("pre_movement", time, 0.0..=LATEST as f32)),
            sweep,
            need: Need::check(check, group),
            team: (group.assists.as_ref())
                .map(|team| check.field("assists", |check| team.check(check))),
        }
    }

    pub fn are_firefighters(&self) -> bool {
        self.team.as_ref().is_some_and(|team| team.firefighters)
    }

    /// Whether they rouse and direct others.
    pub fn has_duty(&self) -> bool {
        !self.sweep.is_empty() || self.directs_to.is_some() || self.team.is_some()
    }
}
