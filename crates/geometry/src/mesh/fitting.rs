//! Fitting something long, such as a bed, between the walls.

use glam::Vec2;

use super::{Mesh, Place};
use crate::Segment;

/// A rectangle is clear if no wall reaches this far into it.
const TOLERANCE: f32 = 0.004;
/// How often it is pushed off a wall, and how far at most, before it is taken not to fit.
const NUDGES: usize = 10;
const LONGEST_NUDGE: f32 = 0.35;

/// Where the middle of a rectangle is, and the unit vector along its length.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub place: Place,
    pub axis: Vec2,
}

/// How far a wall reaches into a rectangle, the way out, and where they meet. All is in the rectangle's frame.
#[derive(Clone, Copy)]
struct Contact {
    depth: f32,
    away: Vec2,
    at: Vec2,
}

impl Mesh {
    /// A pose near this one in which a rectangle touches no wall. `half` is half its length and
    /// width, and at most 1.3 by 0.6 m. Gates count as open.
    pub fn fit(&self, mut pose: Pose, half: Vec2) -> Option<Pose> {
        let gyration = half.length_squared() / 3.0;
        for _ in 0..NUDGES {
            let Some(Contact { depth, away, at }) = self.deepest(pose, half)? else {
                return Some(pose);
            };
            if depth > LONGEST_NUDGE {
                return None;
            }
            // As a rigid body would, it both slides and turns.
            let lever = at.perp_dot(away);
            let push = (depth + TOLERANCE) / (1.0 + lever * lever / gyration);
            let to = pose.place.at + pose.axis.rotate(away) * push;
            pose = Pose {
                place: self.slide(pose.place, to)?,
                axis: (pose.axis + pose.axis.perp() * lever * push / gyration).normalize(),
            };
        }
        None
    }

    fn slide(&self, from: Place, to: Vec2) -> Option<Place> {
        let trace = self.trace(from, to, |_| true);
        trace.arrived.then_some(Place { cell: trace.cell, at: to })
    }

    /// None if a wall cuts right across it.
    fn deepest(&self, Pose { place, axis }: Pose, half: Vec2) -> Option<Option<Contact>> {
        let own = |point: Vec2| Vec2::new(axis.x, -axis.y).rotate(point - place.at);
        let mut deepest: Option<Contact> = None;
        // The walls that are listed for the middles of its two halves are all that it can touch.
        for end in [-0.5, 0.5] {
            let cell = self.slide(place, place.at + axis * half.x * end)?.cell;
            for wall in self.walls_near(cell).iter().filter(|wall| wall.gate.is_none()) {
                let found = contact(Segment::new(own(wall.segment.a), own(wall.segment.b)), half);
                if found.depth > deepest.map_or(TOLERANCE, |deepest| deepest.depth) {
                    deepest = Some(found);
                }
            }
        }
        Some(deepest)
    }
}

/// By separating axes. The depth is negative if they are apart.
fn contact(wall: Segment, half: Vec2) -> Contact {
    let normal = (wall.b - wall.a).perp().normalize_or(Vec2::X);
    let away = normal * -normal.dot(wall.a).signum();
    let corner = -half * away.signum();
    let by_corner = Contact { depth: away.dot(wall.a - corner), away, at: wall.closest(corner) };
    let by_side = |away: Vec2| {
        let at = if away.dot(wall.a) > away.dot(wall.b) { wall.a } else { wall.b };
        Contact { depth: away.dot(at) + away.abs().dot(half), away, at: at.clamp(-half, half) }
    };
    let by_sides = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y].map(by_side);
    by_sides.into_iter().fold(by_corner, |a, b| if b.depth < a.depth - 1e-5 { b } else { a })
}
