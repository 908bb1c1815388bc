//! Fires that the scene starts with.

use bevy::math::DVec2;
use serde::{Deserialize, Serialize};

use super::checker::Checker;
use super::floor::Floor;
use crate::model::shape::Point;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RawFire {
    pub name: String,
    #[serde(default)]
    pub floor: Option<String>,
    pub at: Point,
    /// When it is lit.
    #[serde(default)]
    pub start: f64,
    /// The radius that it grows to.
    #[serde(default = "usual_radius")]
    pub radius: f32,
}

pub(crate) fn usual_radius() -> f32 {
    2.0
}

#[derive(Clone, Debug)]
pub(crate) struct Fire {
    pub name: String,
    pub floor: usize,
    pub at: DVec2,
    pub start: f64,
    pub radius: f32,
}

pub(super) fn check_all(check: &mut Checker, fires: &[RawFire], floors: &[Floor]) -> Vec<Fire> {
    check.each("fires", fires, |check, fire| {
        check.declare("fire", &fire.name);
        let floor = check.floor(&fire.floor);
        Fire {
            name: fire.name.clone(),
            floor,
            at: check.walkable_point("at", fire.at, floor, floors),
            start: check.seconds("start", fire.start),
            radius: check.within("radius", fire.radius, 0.1..=100.0),
        }
    })
}
