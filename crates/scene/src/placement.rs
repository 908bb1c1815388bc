//! Where and when the people of a group appear.

use std::sync::Arc;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::checker::Checker;
use super::fabric::seating::Booking;
use super::plan::Plan;
pub use super::timing::Timing;
use throng_model::population::CORE;
use throng_model::shape::{Point, Shape};

use super::zone::Zone;

/// The most people in one run.
pub const MOST_PEOPLE: u32 = 5_000_000;
/// In persons a square metre.
const DENSEST_SCATTER: f64 = 6.0;
/// The share of the ground that discs thrown at random can cover.
const RANDOM_PACKING: f64 = 0.52;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum RawPlacement {
    /// One person at each point.
    At(Vec<Point>),
    /// This many, at random over the walkable part of a shape.
    Scatter(u32, Shape),
    /// As many as the use of the room of this name gives, at random in it.
    Room(String),
    /// Sitting in a block of seats, from the front; by default in all that are still free.
    Seats {
        #[serde(rename = "in")]
        block: String,
        #[serde(default)]
        count: Option<u32>,
    },
    /// `rate` people a second, each waiting until there is room.
    Source { count: u32, area: Shape, rate: f64 },
    /// As `Source`, but each at a random time.
    Random { count: u32, area: Shape, rate: f64 },
    /// At random times, in proportion to a line through `levels`: each a time and a relative rate.
    Profile { count: u32, area: Shape, levels: Vec<(f64, f64)> },
    /// `loads` has each train's time and passengers, who step off at `rate` people a second.
    Trains { area: Shape, loads: Vec<(f64, u32)>, rate: f64 },
}

#[derive(Clone, Debug)]
pub struct Placement {
    pub count: u32,
    pub floor: usize,
    pub spots: Spots,
    pub timing: Timing,
}

#[derive(Clone, Debug)]
pub enum Spots {
    Given(Arc<[DVec2]>),
    Within(Arc<Zone>),
}

impl RawPlacement {
    /// With any seats that they start in. `radius` is that of the group's usual body.
    pub(super) fn check(
        &self,
        check: &mut Checker,
        floor: &Option<String>,
        plan: &Plan,
        radius: f32,
    ) -> (Placement, Option<Booking>) {
        let (named, floors, area) = (floor.is_some(), &plan.floors, self.area());
        let (mut floor, mut timing, mut seats) =
            (check.floor_under(floor, &area), Timing::AtOnce, None);
        let (count, spots) = match self {
            Self::Room(name) => {
                let room = Shape::Room(name.clone());
                let zone = check.zone("place", &room, floor, floors);
                let count = head_count(check, &room, plan);
                check_room(check, count, &zone, radius);
                (count, Spots::Within(Arc::new(zone)))
            }
            Self::Seats { block, count } => {
                seats = check.book_seats("place", block, *count, &plan.seating);
                let (own, taken) = seats.clone().unwrap_or((floor, Arc::default()));
                if named && own != floor {
                    check.error("floor", format!("these seats are on `{}`", floors[own].name));
                }
                floor = own;
                (taken.len() as u32, Spots::Given(taken.iter().map(|seat| seat.at).collect()))
            }
            Self::At(points) => {
                let walkable = |&point: &Point| {
                    // The mesh answers at once, where the outline of a hall of chairs would not.
                    let (at, ground) = (DVec2::from(point), floors.get(floor));
                    let place =
                        ground.filter(|_| at.is_finite()).and_then(|_| plan.locate(floor, at));
                    match place.is_some_and(|it| plan.mesh.cell(it.cell).shape.contains(it.at)) {
                        true => check.point("place", point),
                        false => check.walkable_point("place", point, floor, floors),
                    }
                };
                (points.len() as u32, Spots::Given(points.iter().map(walkable).collect()))
            }
            Self::Scatter(count, shape) => {
                let zone = check.zone("place", shape, floor, floors);
                check_room(check, *count, &zone, radius);
                (*count, Spots::Within(Arc::new(zone)))
            }
            Self::Source { area, .. }
            | Self::Random { area, .. }
            | Self::Profile { area, .. }
            | Self::Trains { area, .. } => check.field("place", |check| {
                let count;
                (count, timing) = self.check_timing(check);
                (count, Spots::Within(Arc::new(check.zone("area", area, floor, floors))))
            }),
        };
        (
            Placement {
                count: check.within("place", count, 0..=MOST_PEOPLE),
                floor,
                spots,
                timing,
            },
            seats,
        )
    }

    fn area(&self) -> Option<Shape> {
        match self {
            Self::At(_) | Self::Seats { .. } => None,
            Self::Room(name) => Some(Shape::Room(name.clone())),
            Self::Scatter(_, area)
            | Self::Source { area, .. }
            | Self::Random { area, .. }
            | Self::Profile { area, .. }
            | Self::Trains { area, .. } => Some(area.clone()),
        }
    }

    /// How many come over time, and when.
    fn check_timing(&self, check: &mut Checker) -> (u32, Timing) {
        match self {
            Self::At(_) | Self::Scatter(..) | Self::Room(_) | Self::Seats { .. } => {
                (0, Timing::AtOnce)
            }
            Self::Source { count, rate, .. } => (*count, Timing::Steady(check.rate(*rate))),
            Self::Random { count, rate, .. } => (*count, Timing::Random(check.rate(*rate))),
            Self::Profile { count, levels, .. } => (*count, check.profile(levels)),
            Self::Trains { loads, rate, .. } => {
                let loads =
                    check.each("loads", loads, |check, &(at, load)| (check.seconds("", at), load));
                let count = loads.iter().map(|&(_, load)| load).fold(0, u32::saturating_add);
                (count, Timing::Trains(loads.into(), check.rate(*rate)))
            }
        }
    }
}

/// By the room's use and its area between the walls, furniture and all.
fn head_count(check: &mut Checker, room: &Shape, plan: &Plan) -> u32 {
    let Some(room) = check.room_of(room).filter(|_| check.errors() == 0) else {
        return 0;
    };
    let (area, name) =
        (plan.floors[room.floor].shell.intersection(&room.area).area(), room.name.clone());
    room.usage.head_count(area).unwrap_or_else(|| {
        check.error("place", format!("the `use` of `{name}` gives no head count; change it, or write `Scatter(10, Room({name:?}))`"));
        0
    })
}

fn check_room(check: &mut Checker, count: u32, zone: &Zone, radius: f32) {
    let area = zone.walkable.area();
    let core = std::f64::consts::PI * f64::from(radius * CORE).powi(2);
    // Corners are rounded, so an exact fit needs a little slack.
    let room = (area * DENSEST_SCATTER.min(RANDOM_PACKING / core) + 0.01).floor().max(1.0);
    if f64::from(count) > room && !zone.reachable.is_empty() {
        let message =
            format!("{count} people do not fit in {area:.1} m² of walkable ground; {room} do");
        check.error("place", message).place = Some((zone.floor, zone.centre()));
    }
}
