//! The linear programs that choose a velocity: the scalar reference.
//!
//! Both are incremental, and always add the half-plane that is breached most. Two or three
//! half-planes decide the answer, so a few rounds find it however many neighbours there are.

use glam::Vec2;

use super::Preference;
use super::plane::Plane;

/// Breaches (m/s) and angles (radians) below this are rounding.
pub(super) const SLACK: f32 = 1e-5;
/// Ends a program that rounding keeps from settling.
pub(super) const MOST_ROUNDS: usize = 24;

#[derive(Default)]
pub(super) struct Solver {
    /// The walls, then the half-planes added so far.
    added: Vec<Plane>,
    balanced: Vec<Plane>,
}

impl Solver {
    /// The allowed velocity nearest to the preferred one, or else the one whose largest violation is least.
    pub fn solve(&mut self, preferred: &Preference, planes: &[Plane]) -> Vec2 {
        let mut velocity = self.within_walls(preferred);
        for _ in 0..MOST_ROUNDS {
            let Some(worst) = most_breached(planes, velocity, 0.0) else {
                break;
            };
            match nearest_on_edge(worst, &self.added, preferred) {
                Some(nearest) => velocity = nearest,
                None => return self.least_breach(preferred, planes, velocity),
            }
            self.added.push(worst);
        }
        velocity
    }

    fn within_walls(&mut self, preferred: &Preference) -> Vec2 {
        let speed = preferred.velocity.length();
        let scale = if speed > preferred.top_speed { preferred.top_speed / speed } else { 1.0 };
        let mut velocity = preferred.velocity * scale;
        self.added.clear();
        for wall in preferred.walls().iter().map(Plane::of_wall) {
            if wall.breach(velocity) > 0.0 {
                velocity = nearest_on_edge(wall, &self.added, preferred).unwrap_or(Vec2::ZERO);
            }
            self.added.push(wall);
        }
        velocity
    }

    /// Goes on from a `velocity` that breaches nothing added so far.
    fn least_breach(
        &mut self,
        preferred: &Preference,
        planes: &[Plane],
        mut velocity: Vec2,
    ) -> Vec2 {
        let mut accepted = 0.0;
        for _ in 0..MOST_ROUNDS {
            let Some(worst) = most_breached(planes, velocity, accepted) else {
                break;
            };
            let (walls, people) = self.added.split_at(preferred.walls().len());
            self.balanced.clear();
            self.balanced.extend(walls);
            self.balanced.extend(people.iter().filter_map(|&plane| no_worse(plane, worst)));
            let Some(best) = farthest(worst.normal, &self.balanced, preferred.top_speed) else {
                break;
            };
            velocity = best;
            accepted = worst.breach(velocity);
            self.added.push(worst);
        }
        velocity
    }
}

/// The first of the half-planes breached most, if that is by more than is `accepted`.
fn most_breached(planes: &[Plane], velocity: Vec2, accepted: f32) -> Option<Plane> {
    let (mut worst, mut most) = (None, accepted + SLACK);
    for plane in planes {
        let breach = plane.breach(velocity);
        if breach > most {
            (worst, most) = (Some(plane), breach);
        }
    }
    worst.copied()
}

/// The velocities that breach `plane` no more than `worst`; nothing if the two face the same way.
fn no_worse(plane: Plane, worst: Plane) -> Option<Plane> {
    let normal = plane.normal - worst.normal;
    let length = normal.length();
    let scale = 1.0 / length;
    (length > SLACK)
        .then_some(Plane { normal: normal * scale, offset: (plane.offset - worst.offset) * scale })
}

/// The allowed velocity that goes farthest in a direction.
fn farthest(direction: Vec2, planes: &[Plane], top_speed: f32) -> Option<Vec2> {
    let mut velocity = direction * top_speed;
    for (index, &plane) in planes.iter().enumerate() {
        if plane.breach(velocity) > 0.0 {
            let (low, high) = allowed_stretch(plane, &planes[..index], top_speed)?;
            let end = if plane.normal.perp_dot(direction) > 0.0 { high } else { low };
            velocity = on_edge(plane, end);
        }
    }
    Some(velocity)
}

/// The velocity on the edge of `plane` that `others` allow and that is nearest to the preferred one.
fn nearest_on_edge(plane: Plane, others: &[Plane], preferred: &Preference) -> Option<Vec2> {
    let (low, high) = allowed_stretch(plane, others, preferred.top_speed)?;
    let along = plane.normal.perp_dot(preferred.velocity);
    let raised = if along > low { along } else { low };
    Some(on_edge(plane, if raised < high { raised } else { high }))
}

/// The stretch of the edge of `plane` that `others` and the top speed allow.
fn allowed_stretch(plane: Plane, others: &[Plane], top_speed: f32) -> Option<(f32, f32)> {
    let half_chord_squared = top_speed * top_speed - plane.offset * plane.offset;
    if half_chord_squared < 0.0 {
        return None;
    }
    let mut high = half_chord_squared.sqrt();
    let mut low = -high;
    for other in others {
        let slope = plane.normal.perp_dot(other.normal);
        let shortfall = other.offset - plane.offset * plane.normal.dot(other.normal);
        let crossing = shortfall / slope;
        if slope > SLACK {
            low = if crossing > low { crossing } else { low };
        } else if slope < -SLACK {
            high = if crossing < high { crossing } else { high };
        } else if shortfall > SLACK {
            return None;
        }
    }
    (low <= high).then_some((low, high))
}

/// The point of a half-plane's edge that lies `distance` from the edge's point nearest to zero.
fn on_edge(plane: Plane, distance: f32) -> Vec2 {
    plane.normal * plane.offset + plane.normal.perp() * distance
}
