//! Where and when the people of a group appear.

use std::sync::Arc;

use bevy::math::DVec2;
use serde::{Deserialize, Serialize};

use super::checker::{Checker, LATEST};
use super::floor::Floor;
use super::zone::Zone;
use crate::model::population::CORE;
use crate::model::shape::{Point, Shape};

/// The most people in one run.
pub(crate) const MOST_PEOPLE: u32 = 5_000_000;
/// In persons a square metre.
const DENSEST_SCATTER: f64 = 6.0;
/// The share of the ground that discs thrown at random can cover.
const RANDOM_PACKING: f64 = 0.52;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) enum RawPlacement {
    /// One person at each point.
    At(Vec<Point>),
    /// This many, at random over the walkable part of a shape.
    Scatter(u32, Shape),
    /// `rate` people a second, each waiting until there is room.
    Source { count: u32, area: Shape, rate: f64 },
}

#[derive(Clone, Debug)]
pub(crate) struct Placement {
    pub count: u32,
    pub floor: usize,
    pub spots: Spots,
    pub timing: Timing,
}

#[derive(Clone, Debug)]
pub(crate) enum Spots {
    Given(Arc<[DVec2]>),
    Within(Arc<Zone>),
}

/// When people are due, from the group's start.
#[derive(Clone, Debug)]
pub(crate) enum Timing {
    AtOnce,
    /// In persons a second.
    Steady(f64),
}

impl RawPlacement {
    /// `radius` is that of the group's usual body.
    pub(super) fn check(
        &self,
        check: &mut Checker,
        floor: usize,
        floors: &[Floor],
        radius: f32,
    ) -> Placement {
        let mut timing = Timing::AtOnce;
        let (count, spots) = match self {
            Self::At(points) => {
                let walkable = |&point| check.walkable_point("place", point, floor, floors);
                (
                    points.len() as u32,
                    Spots::Given(points.iter().map(walkable).collect()),
                )
            }
            Self::Scatter(count, shape) => {
                let zone = check.zone("place", shape, floor, floors);
                check_room(check, *count, &zone, radius);
                (*count, Spots::Within(Arc::new(zone)))
            }
            Self::Source { count, area, rate } => check.field("place", |check| {
                timing = Timing::Steady(check.within("rate", *rate, 1.0 / LATEST..=1e6));
                (
                    *count,
                    Spots::Within(Arc::new(check.zone("area", area, floor, floors))),
                )
            }),
        };
        Placement {
            count: check.within("place", count, 0..=MOST_PEOPLE),
            floor,
            spots,
            timing,
        }
    }
}

fn check_room(check: &mut Checker, count: u32, zone: &Zone, radius: f32) {
    let area = zone.walkable.area();
    let core = std::f64::consts::PI * f64::from(radius * CORE).powi(2);
    // Corners are rounded, so an exact fit needs a little slack.
    let room = (area * DENSEST_SCATTER.min(RANDOM_PACKING / core) + 0.01)
        .floor()
        .max(1.0);
    if f64::from(count) > room && !zone.reachable.is_empty() {
        let message =
            format!("{count} people do not fit in {area:.1} m² of walkable ground; {room} do");
        check.error("place", message).place = Some((zone.floor, zone.centre()));
    }
}
