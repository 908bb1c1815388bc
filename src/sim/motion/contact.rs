//! Moving people, so that nobody crosses a wall or is pressed past their core, whatever ORCA says.
//!
//! In one step, somebody may use up half of the gap to each other core and the whole of the gap to
//! each wall. Then no two moves can bring cores together, in any order.

use bevy::prelude::*;
use rayon::prelude::*;

use super::walkers::{LONGEST_HELD, Stride, Walker, Walkers};
use crate::geometry::mesh::{Place, WALL_REACH};
use crate::model::frame::Posture;
use crate::model::parameters::Parameters;
use crate::model::population::CORE;
use crate::sim::columns::{IN_TABLES, column};
use crate::sim::people::{Carriage, Gait, Motion};
use crate::sim::perception::Crowd;
use crate::sim::site::Site;
use crate::sim::{Clock, GRAIN, Pass, Step};

/// Kept between cores, so that rounding, here or in a file, cannot show them overlapping.
const SKIN: f32 = 0.002;
/// A slide ends this far short of its bound, so that rounding never carries it past.
const RECOIL: f32 = 2e-5;
/// Somebody who makes less than this share of their free speed is held up.
const HELD_BELOW: f32 = 0.3;
/// Below this speed, somebody is not moving.
const STILL: f32 = 0.05;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Step, advance.in_set(Pass::Move));
}

/// The bound `movement.dot(towards) <= room`.
type Bound = (Vec2, f32);

fn advance(
    (site, crowd, walkers): (Res<Site>, Res<Crowd>, Res<Walkers>),
    (clock, parameters): (Res<Clock>, Res<Parameters>),
    mut places: Local<Vec<Place>>,
    mut people: Query<(Entity, &mut Motion, &mut Stride, &Carriage)>,
) {
    let dt = clock.dt();
    let radii = crowd.members.par_iter().with_min_len(16 * GRAIN).map(|member| member.radius);
    let widest = radii.reduce(|| 0.0, f32::max);
    let moves = walkers.velocities.par_iter().enumerate().with_min_len(GRAIN);
    let moved = moves.map_init(Vec::new, |bounds, (slot, &velocity)| {
        let movement = allowed(&site, &crowd, slot, velocity * dt, widest, bounds);
        step(&site, crowd.members[slot].place, movement)
    });
    moved.collect_into_vec(&mut places);

    let turn = (parameters.walking.turning * dt).min(1.0);
    for (entities, motions, strides, carriages) in people.contiguous_iter_mut().expect(IN_TABLES) {
        let people = (entities, column(motions), column(strides), carriages).into_par_iter();
        people.with_min_len(GRAIN).for_each(|(&entity, motion, stride, carriage)| {
            if carriage.gait == Gait::Scripted && carriage.posture != Posture::Down {
                return;
            }
            let slot = crowd.slot_of(entity);
            let (walker, wish) = (&walkers.walkers[slot], &walkers.wishes[slot]);
            let velocity = (places[slot].at - motion.place.at) * (1.0 / dt);
            let mut facing = velocity + walker.intent.direction * 0.3;
            if wish.wall_count > 1 {
                // In a gap narrower than the shoulders, the body turns sideways.
                let member = &crowd.members[slot];
                facing -= facing.perp() * 8.0 * (1.0 - member.clearance / member.radius).max(0.0);
            }
            let heading = (motion.heading + facing * turn).normalize_or(motion.heading);
            *motion = Motion { place: places[slot], velocity, heading };
            stride.record(walker, wish.velocity, velocity, dt);
            stride.density = walkers.felt[slot].density;
            stride.retreat = walkers.felt[slot].retreat.max(stride.retreat - dt);
        });
    }
}

impl Stride {
    #[inline]
    fn record(&mut self, walker: &Walker, wish: Vec2, velocity: Vec2, dt: f32) {
        let count = |seconds: f32, holds: bool, most| {
            (seconds + if holds { dt } else { -dt }).clamp(0.0, most)
        };
        let is_held = velocity.dot(walker.intent.direction)
            < HELD_BELOW * walker.speed * walker.intent.effort;
        let is_thwarted = velocity.length_squared()
            < (HELD_BELOW * HELD_BELOW * wish.length_squared()).min(STILL * STILL);
        self.held = count(self.held, is_held, LONGEST_HELD);
        self.thwarted = count(self.thwarted, is_thwarted, 1.0);
        self.pressing = wish;
    }
}

/// The part of a movement that keeps every core whole. `widest` is the largest radius in the crowd.
#[inline]
fn allowed(
    site: &Site,
    crowd: &Crowd,
    slot: usize,
    movement: Vec2,
    widest: f32,
    bounds: &mut Vec<Bound>,
) -> Vec2 {
    if movement == Vec2::ZERO {
        return movement;
    }
    let own = &crowd.members[slot];
    let core = own.radius * CORE + SKIN;
    let beyond_known = (crowd.vicinities[slot].known - core - widest * CORE) / 2.0;
    let movement = movement.clamp_length_max(beyond_known.clamp(0.005, WALL_REACH - core));
    let length = movement.length();
    let contact_range = core + widest * CORE + 2.0 * length;
    if crowd.vicinities[slot].nearest > contact_range && own.clearance > contact_range {
        return movement;
    }
    bounds.clear();
    for other in crowd.neighbours.of(slot).map(|other| &crowd.members[other]) {
        let (towards, distance) = (other.place.at - own.place.at).normalize_and_length();
        if distance > contact_range {
            break;
        }
        if distance > 0.0 {
            bounds.push((towards, (distance - core - other.radius * CORE).max(0.0) / 2.0));
        }
    }
    if own.clearance < core + length {
        let walls = site.walls_near(own.place.cell).map(|wall| site.towards(wall, own.place));
        bounds.extend(
            walls
                .map(|(towards, distance)| (towards, (distance - core).max(0.0)))
                .filter(|&(_, room)| room < length),
        );
    }
    within(bounds, movement)
}

/// Slides along what is in the way, and then shortens what still goes too far.
fn within(bounds: &[Bound], movement: Vec2) -> Vec2 {
    let slide = |movement: Vec2, &(towards, room): &Bound| match movement.dot(towards) - room {
        excess if excess > 0.0 => movement - towards * (excess + RECOIL),
        _ => movement,
    };
    let shorten = |movement: Vec2| {
        let breached = bounds.iter().filter(|&&(towards, room)| movement.dot(towards) > room);
        movement * breached.map(|&(towards, room)| room / movement.dot(towards)).fold(1.0, f32::min)
    };
    let slid = shorten(bounds.iter().chain(bounds).fold(movement, slide));
    if slid.dot(movement) >= 0.5 * movement.length_squared() {
        return slid;
    }
    // In a wedge, sliding along each side in turn gets nowhere, though one side alone may lead out.
    let along_one = bounds.iter().map(|bound| shorten(slide(movement, bound)));
    along_one.fold(
        slid,
        |best, other| {
            if other.dot(movement) > best.dot(movement) { other } else { best }
        },
    )
}

/// The place that a movement leads to; the same place if a wall is in the way.
#[inline]
pub(crate) fn step(site: &Site, from: Place, movement: Vec2) -> Place {
    let at = from.at + movement;
    if site.mesh().cell(from.cell).shape.contains(at) {
        return Place { at, ..from };
    }
    let trace = site.mesh().trace(from, at, |crossing| {
        !site.stops_feet(crossing.portal) && !site.is_wrong_way(crossing.portal, crossing.into)
    });
    if trace.arrived && at.is_finite() { Place { cell: trace.cell, at } } else { from }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn somebody_pressed_into_a_corner_does_not_creep() {
        assert_eq!(
            within(&[(Vec2::X, 0.0), (Vec2::Y, 0.0)], Vec2::splat(0.05)).max(Vec2::ZERO),
            Vec2::ZERO
        );
    }

    #[test]
    fn somebody_between_a_wall_and_a_body_slides_out_along_the_wall() {
        let body = Vec2::new(-0.05, -1.0).normalize();
        let moved = within(&[(Vec2::Y, 0.0), (body, 0.0)], Vec2::new(0.05, 0.02));
        assert!(moved.x > 0.049 && moved.y <= 0.0 && moved.dot(body) <= 0.0, "{moved}");
    }
}
