//! Moving people, so that nobody crosses a wall or is pressed past their core, whatever ORCA says.
//!
//! In one step, somebody may use up half of the gap to each other core and the whole of the gap to
//! each wall. Then no two moves can bring cores together, in any order.

use std::ops::Range;

use bevy::prelude::*;
use rayon::prelude::*;

use super::walkers::{LONGEST_HELD, Stride, Walkers};
use crate::geometry::mesh::{Place, WALL_REACH};
use crate::geometry::simd::prefetch_at;
use crate::model::frame::Posture;
use crate::model::parameters::Parameters;
use crate::model::population::CORE;
use crate::sim::columns::{IN_TABLES, LOOK_AHEAD, column, in_chunks};
use crate::sim::people::{Carriage, Gait, Motion};
use crate::sim::perception::{Crowd, Member};
use crate::sim::site::Site;
use crate::sim::{Clock, Pass, Step};

/// Kept between cores, so that rounding, here or in a file, cannot show them overlapping.
const SKIN: f32 = 0.002;
/// A slide ends this far short of its bound, so that rounding never carries it past.
const RECOIL: f32 = 2e-5;
/// Somebody who makes less than this share of their free speed is held up.
const HELD_BELOW: f32 = 0.3;
/// Below this speed, somebody is not moving.
const STILL: f32 = 0.05;
/// The metres still to go can change this much with no headway made, and no other way taken.
const HEADWAY: Range<f32> = -0.5..5.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Step, advance.in_set(Pass::Move));
}

/// The bound `movement.dot(towards) <= room`.
type Bound = (Vec2, f32);

/// What became of somebody's move.
#[derive(Clone, Copy, Default)]
struct Moved {
    place: Place,
    /// The way that they turn to.
    facing: Vec2,
    stride: Stride,
}

fn advance(
    (site, crowd, walkers): (Res<Site>, Res<Crowd>, Res<Walkers>),
    (clock, parameters): (Res<Clock>, Res<Parameters>),
    mut moves: Local<Vec<Moved>>,
    mut people: Query<(Entity, &mut Motion, &mut Stride, &Carriage)>,
) {
    let (site, crowd, walkers, dt) = (&*site, &*crowd, &*walkers, clock.dt());
    moves.resize(crowd.members.len(), default());
    in_chunks(&mut moves).for_each(|(first, moves)| {
        let mut bounds = Vec::new();
        for (slot, moved) in (first..).zip(moves) {
            let (member, velocity) = (&crowd.members[slot], walkers.velocities[slot]);
            let movement = allowed(site, crowd, slot, velocity * dt, &mut bounds);
            *moved = Moved::new(member, step(site, member.place, movement), walkers, slot, dt);
        }
    });

    let (moves, turn) = (&moves[..], (parameters.walking.turning * dt).min(1.0));
    for (entities, motions, strides, carriages) in people.contiguous_iter_mut().expect(IN_TABLES) {
        let chunks = in_chunks(column(motions)).zip(in_chunks(column(strides)));
        chunks.for_each(|((first, motions), (_, strides))| {
            for ((row, motion), stride) in (first..).zip(motions).zip(strides) {
                prefetch_at(
                    moves,
                    crowd.slot_of(entities[(row + LOOK_AHEAD).min(entities.len() - 1)]),
                );
                let Carriage { gait, posture } = carriages[row];
                if gait != Gait::Scripted || posture == Posture::Down {
                    let moved = &moves[crowd.slot_of(entities[row])];
                    *stride = moved.stride;
                    *motion = Motion {
                        place: moved.place,
                        velocity: (moved.place.at - motion.place.at) * (1.0 / dt),
                        heading: (motion.heading + moved.facing * turn)
                            .normalize_or(motion.heading),
                    };
                }
            }
        });
    }
}

impl Moved {
    #[inline(always)]
    fn new(member: &Member, place: Place, walkers: &Walkers, slot: usize, dt: f32) -> Self {
        let (walker, felt) = (&walkers.walkers[slot], &walkers.felt[slot]);
        let velocity = (place.at - member.place.at) * (1.0 / dt);
        let mut facing = velocity + walker.intent.direction * 0.3;
        if felt.is_between_walls {
            // In a gap narrower than the shoulders, the body turns sideways.
            facing -= facing.perp() * 8.0 * (1.0 - member.clearance / member.radius).max(0.0);
        }
        let count = |seconds: f32, holds: bool, most| {
            (seconds + if holds { dt } else { -dt }).clamp(0.0, most)
        };
        let is_held = velocity.dot(walker.intent.direction)
            < HELD_BELOW * walker.manner.speed * walker.intent.effort;
        let is_thwarted = velocity.length_squared()
            < (HELD_BELOW * HELD_BELOW * felt.wish.length_squared()).min(STILL * STILL);
        let remaining = walker.intent.remaining;
        // One who keeps up with a moving spot comes no nearer to it, but is not held up either.
        let is_stalled = HEADWAY.contains(&(remaining - walker.stride.mark))
            && walker.intent.effort > 0.0
            && walker.stride.held > 0.0;
        let stride = Stride {
            mark: if is_stalled { walker.stride.mark } else { remaining },
            stalled: if is_stalled { walker.stride.stalled + dt } else { 0.0 },
            held: count(walker.stride.held, is_held, LONGEST_HELD),
            thwarted: count(walker.stride.thwarted, is_thwarted, 1.0),
            pressing: felt.wish,
            density: felt.density,
            retreat: felt.retreat.max(walker.stride.retreat - dt),
        };
        Self { place, facing, stride }
    }
}

/// The part of a movement that keeps every core whole.
#[inline(always)]
fn allowed(
    site: &Site,
    crowd: &Crowd,
    slot: usize,
    movement: Vec2,
    bounds: &mut Vec<Bound>,
) -> Vec2 {
    if movement == Vec2::ZERO {
        return movement;
    }
    let (own, widest) = (&crowd.members[slot], crowd.widest);
    let core = own.radius * CORE + SKIN;
    let beyond_known = (crowd.vicinities[slot].known - core - widest * CORE) / 2.0;
    let (longest, wished) = (beyond_known.clamp(0.005, WALL_REACH - core), movement.length());
    let (movement, length) = if wished > longest {
        (movement * (longest / wished), longest)
    } else {
        (movement, wished)
    };
    let contact_range = core + widest * CORE + 2.0 * length;
    if crowd.vicinities[slot].nearest > contact_range && own.clearance > contact_range {
        return movement;
    }
    find_bounds(site, crowd, (slot, core), (length, contact_range), bounds);
    let movement = within(bounds, movement);
    // Rounding of the new position, step after step, must not wear the skin away.
    let rounded = own.place.at + movement - own.place.at;
    let creeps = |&(towards, room): &Bound| room == 0.0 && rounded.dot(towards) > 0.0;
    if bounds.iter().any(creeps) { Vec2::ZERO } else { movement }
}

/// The bodies within `contact_range`, and the walls that a move of `length` could reach.
fn find_bounds(
    site: &Site,
    crowd: &Crowd,
    (slot, core): (usize, f32),
    (length, contact_range): (f32, f32),
    bounds: &mut Vec<Bound>,
) {
    let own = &crowd.members[slot];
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
        site.walls_within(own.place, core + length + SKIN, |towards, distance| {
            let room = (distance - core).max(0.0);
            if room < length {
                bounds.push((towards, room));
            }
        });
    }
}

/// Slides along what is in the way, and then shortens what still goes too far.
fn within(bounds: &[Bound], movement: Vec2) -> Vec2 {
    if bounds.iter().all(|&(towards, room)| movement.dot(towards) <= room) {
        return movement;
    }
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
#[inline(always)]
fn step(site: &Site, from: Place, movement: Vec2) -> Place {
    let at = from.at + movement;
    if site.mesh().cell(from.cell).shape.contains(at) {
        return Place { at, ..from };
    }
    cross_cells(site, from, at)
}

fn cross_cells(site: &Site, from: Place, at: Vec2) -> Place {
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
