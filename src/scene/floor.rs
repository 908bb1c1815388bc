//! Floors: level ground, less its obstacles.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::checker::Checker;
use super::shape::{WIDEST, bounds_fit};
use super::terrain::Layer;
use crate::geometry::Region;
use crate::geometry::relief::Relief;
use crate::model::shape::Shape;

/// The height from one floor to the next, unless the scene says otherwise.
const STOREY: f64 = 3.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RawFloor {
    #[serde(default = "ground")]
    pub name: String,
    /// By default a storey above the floor before.
    #[serde(default)]
    pub elevation: Option<f64>,
    pub walkable: Vec<Shape>,
    #[serde(default)]
    pub obstacles: Vec<Shape>,
    #[serde(default)]
    pub picture: Option<super::picture::Picture>,
    #[serde(default)]
    pub terrain: Vec<Layer>,
}

fn ground() -> String {
    "ground".into()
}

#[derive(Clone, Debug)]
pub(crate) struct Floor {
    pub name: String,
    pub elevation: f32,
    /// Where people can be: the obstacles and stairs are cut out.
    pub walkable: Region,
    pub obstacles: Region,
    /// The ground above `elevation`, in the simulation's coordinates; none if it is level.
    pub relief: Option<Arc<Relief>>,
}

pub(super) fn check_all(check: &mut Checker, floors: &[RawFloor]) -> Vec<Floor> {
    if floors.is_empty() {
        check.error("floors", "a scene needs at least one floor");
    }
    let mut below = -STOREY;
    check.each("floors", floors, |check, floor| {
        check.declare("floor", &floor.name);
        below = check.within(
            "elevation",
            floor.elevation.unwrap_or(below + STOREY),
            -1e4..=1e4,
        );
        let before = check.errors();
        let mut walkable = check.regions("walkable", &floor.walkable);
        let obstacles = check.regions("obstacles", &floor.obstacles);
        if bounds_fit(walkable.rings().chain(obstacles.rings())) {
            walkable = walkable.difference(&obstacles);
        } else {
            check.error(
                "obstacles",
                format!("these lie more than {WIDEST} m from the floor"),
            );
        }
        if walkable.is_empty() && check.errors() == before {
            check.error("walkable", "nothing is left to walk on");
        }
        Floor {
            name: floor.name.clone(),
            elevation: below as f32,
            walkable,
            obstacles,
            relief: None,
        }
    })
}
