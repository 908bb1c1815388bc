//! Moving people, so that nobody crosses a wall or is pressed past their core, whatever ORCA says.
//!
//! In one step, somebody may use up half of the gap to each other core and the whole of the gap to
//! each wall. Then no two moves can bring cores together, in any order.

use bevy::prelude::*;
use rayon::prelude::*;

use super::walkers::{LONGEST_HELD, Stride, Walkers};
use crate::geometry::mesh::{Place, WALL_REACH};
use crate::model::frame::Posture;
use crate::model::parameters::Parameters;
use crate::model::population::CORE;
use crate::sim::people::{Carriage, Gait, Motion};
use crate::sim::perception::Crowd;
use crate::sim::site::Site;
use crate::sim::{Clock, GRAIN, Pass, Step};

/// Kept between cores, so that rounding, here or in a file, cannot show them overlapping.
const SKIN: f32 = 0.002;
/// Somebody who makes less than this share of their free speed is held up.
const HELD_BELOW: f32 = 0.3;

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
    let widest = crowd
        .members
        .iter()
        .map(|member| member.radius)
        .fold(0.0, f32::max);
    let moves = walkers
        .velocities
        .par_iter()
        .enumerate()
        .with_min_len(GRAIN);
    let moved = moves.map_init(Vec::new, |bounds, (slot, &velocity)| {
        let movement = allowed(&site, &crowd, slot, velocity * dt, widest, bounds);
        step(&site, crowd.members[slot].place, movement)
    });
    moved.collect_into_vec(&mut places);

    let turn = (parameters.walking.turning * dt).min(1.0);
    people
        .iter_mut()
        .for_each(|(entity, mut motion, mut stride, carriage)| {
            if carriage.gait == Gait::Scripted && carriage.posture != Posture::Down {
                return;
            }
            let slot = crowd.slot_of(entity);
            let (member, walker) = (&crowd.members[slot], &walkers.walkers[slot]);
            let velocity = (places[slot].at - motion.place.at) / dt;
            let mut facing = velocity + walker.intent.direction * 0.3;
            // In a gap narrower than the shoulders, the body turns sideways.
            if member.clearance < member.radius && walkers.wishes[slot].wall_count > 1 {
                facing -= facing.perp() * 8.0 * (1.0 - member.clearance / member.radius);
            }
            let heading =
                (motion.heading + facing.clamp_length_max(1.0) * turn).normalize_or(motion.heading);
            *motion = Motion {
                place: places[slot],
                velocity,
                heading,
            };
            let is_held = velocity.dot(walker.intent.direction)
                < HELD_BELOW * walker.speed * walker.intent.effort;
            stride.held = (stride.held + if is_held { dt } else { -dt }).clamp(0.0, LONGEST_HELD);
            stride.pressing = walkers.wishes[slot].velocity;
            let is_thwarted = stride.pressing != Vec2::ZERO
                && velocity.length() < (0.3 * stride.pressing.length()).min(0.05);
            stride.thwarted =
                (stride.thwarted + if is_thwarted { dt } else { -dt }).clamp(0.0, 1.0);
            stride.density = walkers.densities[slot];
        });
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
    let beyond_known = (crowd.known_radius(slot) - core - widest * CORE) / 2.0;
    let mut movement = movement.clamp_length_max(beyond_known.clamp(0.005, WALL_REACH - core));
    let length = movement.length();
    bounds.clear();
    for other in crowd.neighbours.of(slot).map(|other| &crowd.members[other]) {
        let (towards, distance) = (other.place.at - own.place.at).normalize_and_length();
        if distance > core + widest * CORE + 2.0 * length {
            break;
        }
        if distance > 0.0 {
            bounds.push((
                towards,
                (distance - core - other.radius * CORE).max(0.0) / 2.0,
            ));
        }
    }
    if own.clearance < core + length {
        let walls = site
            .walls_near(own.place.cell)
            .map(|wall| site.towards(wall, own.place));
        bounds.extend(
            walls
                .map(|(towards, distance)| (towards, (distance - core).max(0.0)))
                .filter(|&(_, room)| room < length),
        );
    }
    // Slide along what is in the way, and then shorten what still goes too far.
    for &(towards, room) in bounds.iter().chain(bounds.iter()) {
        movement -= towards * (movement.dot(towards) - room).max(0.0);
    }
    let share = |&(towards, room): &Bound| (room + 1e-6) / movement.dot(towards).max(room + 1e-6);
    movement * bounds.iter().map(share).fold(1.0, f32::min)
}

/// The place that a movement leads to; the same place if a wall is in the way.
#[inline]
pub(crate) fn step(site: &Site, from: Place, movement: Vec2) -> Place {
    let at = from.at + movement;
    let trace = site.mesh().trace(from, at, |crossing| {
        !site.stops_feet(crossing.portal) && !site.is_wrong_way(crossing.portal, crossing.into)
    });
    if trace.arrived && at.is_finite() {
        Place {
            cell: trace.cell,
            at,
        }
    } else {
        from
    }
}
