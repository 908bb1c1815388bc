//! Stairs, ramps and escalators: straight flights between two floors.

use glam::DVec2;
use serde::{Deserialize, Serialize};
use throng_geometry::{Line, Region};
use throng_model::shape::Point;

use super::checker::Checker;
use super::floor::Floor;
use super::repeat::Repeat;

/// In metres a second along the slope, upwards.
pub const BELT_SPEEDS: std::ops::RangeInclusive<f32> = -3.0..=3.0;

const USUAL_RISER: f32 = 0.17;
/// On a longer one, people take more than one pace.
const LONGEST_TREAD: f32 = 0.5;
/// An end within this many metres of the edge of its floor meets it.
const FLUSH: f64 = 0.01;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum StairKind {
    #[default]
    Steps,
    /// Wheelchairs can take it.
    Ramp,
    /// It carries people at this speed along its slope: positive upwards. At 0 it is steps.
    Escalator(f32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RawStair {
    pub name: String,
    #[serde(default)]
    pub repeat: Option<Repeat>,
    #[serde(default)]
    pub kind: StairKind,
    /// The floors at the foot and at the head.
    pub lower: String,
    pub upper: String,
    /// The middles of the bottom and the top edge.
    pub foot: Point,
    pub head: Point,
    pub width: f64,
    /// The height and the depth of a step. What is left out follows from the flight's slope.
    #[serde(default)]
    pub riser: Option<f32>,
    #[serde(default)]
    pub tread: Option<f32>,
}

#[derive(Clone, Debug)]
pub struct Stair {
    pub name: String,
    pub kind: StairKind,
    /// The lower floor, then the upper.
    pub floors: [usize; 2],
    /// From the foot to the head.
    pub axis: Line,
    pub width: f64,
    pub riser: f32,
    pub tread: f32,
    pub walkable: Region,
}

impl Stair {
    /// The tread over the riser, within the range of real stairs.
    #[inline]
    pub fn going(&self) -> f32 {
        (self.tread / self.riser).clamp(0.5, 2.5)
    }

    /// The speed along its slope, against that on a stair of 30°. SFPE's speeds go by the root of the going.
    #[inline]
    pub fn ease(&self) -> f32 {
        (self.going() / 3f32.sqrt()).sqrt()
    }

    /// The bottom and the top edge.
    pub fn ends(&self) -> [Line; 2] {
        ends(self.axis, self.width)
    }
}

fn ends(axis: Line, width: f64) -> [Line; 2] {
    let half = (axis.b - axis.a).normalize_or(DVec2::X).perp() * width / 2.0;
    [axis.a, axis.b].map(|middle| Line::new(middle - half, middle + half))
}

/// Ground to overlap an end that is flush with a slanting edge of its floor, as rounding parts the two.
fn apron(floor: &Region, end: Line) -> Option<Region> {
    let along = (end.b - end.a).normalize();
    let is_flush = |at: DVec2| floor.edges().any(|edge| edge.distance(at) < FLUSH);
    let (a, b, deep) = (end.a - along * FLUSH, end.b + along * FLUSH, along.perp() * 3.0 * FLUSH);
    (along.x * along.y != 0.0 && [end.a, end.at(0.5), end.b].into_iter().all(is_flush))
        .then(|| Region::from_ring(vec![a - deep, b - deep, b + deep, a + deep]))
}

/// The riser and the tread.
fn check_steps(check: &mut Checker, stair: &RawStair, rise: f32, run: f32) -> (f32, f32) {
    let riser = stair.riser.map(|riser| check.within("riser", riser, 0.05..=0.3));
    let tread = stair.tread.map(|tread| check.within("tread", tread, 0.1..=LONGEST_TREAD));
    let given = if riser.is_some() { "riser" } else { "tread" };
    if stair.kind == StairKind::Ramp && riser.or(tread).is_some() {
        check.error(given, "a ramp has no steps");
    }
    let (riser, tread) = match (riser, tread) {
        (Some(riser), Some(tread)) => (riser, tread),
        (None, Some(tread)) => (tread * rise / run, tread),
        (riser, None) => {
            let riser = riser.unwrap_or(USUAL_RISER);
            (riser, (riser * run / rise).min(LONGEST_TREAD))
        }
    };
    // The top step is the floor itself.
    let needed = ((rise / riser).round() - 1.0) * tread;
    if needed > run * 1.05 {
        check.error(
            "tread",
            format!(
                "these steps need {needed:.2} m to rise {rise} m, and the flight is {run:.2} m long"
            ),
        );
    }
    (riser, tread)
}

/// Checks the stairs, and cuts each out of both its floors.
pub(super) fn check_all(
    check: &mut Checker,
    stairs: &[RawStair],
    floors: &mut [Floor],
) -> Vec<Stair> {
    let stairs = check.each_repeated(
        "stairs",
        stairs,
        |stair| stair.repeat,
        |check, stair| {
            check.declare("stair", &stair.name);
            let name = check.numbered(&stair.name);
            if let StairKind::Escalator(speed) = stair.kind {
                check.names.add("escalator", &name);
                check.within("kind", speed, BELT_SPEEDS);
            }
            let lower = check.find("lower", "floor", &stair.lower);
            let upper = check.find("upper", "floor", &stair.upper);
            let axis = Line::new(check.point("foot", stair.foot), check.point("head", stair.head));
            let width = check.within("width", stair.width, 0.5..=100.0);
            let [lower, upper] = [lower?, upper?];
            if floors[lower].elevation >= floors[upper].elevation {
                check.error(
                    "upper",
                    format!("`{}` is not above `{}`", floors[upper].name, floors[lower].name),
                );
            }
            if !(0.5..=500.0).contains(&axis.length()) {
                check.error("head", "the head must be between 0.5 and 500 m from the foot");
                return None;
            }
            let [bottom, top] = ends(axis, width);
            let walkable = Region::from_ring(vec![bottom.a, top.a, top.b, bottom.b]);
            let rise = floors[upper].elevation - floors[lower].elevation;
            let (riser, tread) = check_steps(check, stair, rise.max(1e-3), axis.length() as f32);
            Some(Stair {
                name,
                kind: stair.kind,
                floors: [lower, upper],
                axis,
                width,
                riser,
                tread,
                walkable,
            })
        },
    );
    let stairs: Vec<Stair> = stairs.into_iter().flatten().collect();
    for (index, floor) in floors.iter_mut().enumerate() {
        let own = stairs.iter().filter(|stair| stair.floors.contains(&index));
        let wells = Region::union(own.map(|stair| &stair.walkable));
        if !wells.is_empty()
            && super::shape::bounds_fit(floor.walkable.rings().chain(wells.rings()))
        {
            let ends = stairs.iter().flat_map(|stair| stair.floors.into_iter().zip(stair.ends()));
            let aprons: Vec<Region> = ends
                .filter(|&(own, _)| own == index)
                .filter_map(|(_, end)| apron(&floor.walkable, end))
                .collect();
            if !aprons.is_empty() {
                floor.walkable = Region::union(aprons.iter().chain([&floor.walkable]));
            }
            floor.walkable = floor.walkable.difference(&wells);
        }
    }
    stairs
}
