//! Moving people, so that nobody crosses a wall or is pressed past their core, whatever ORCA says.
//!
//! In one beat, somebody may use up half of the gap to each other core and the whole of the gap to
//! each wall. Then no two moves can bring cores together, in any order.

use std::ops::Range;

use rayon::prelude::*;
use throng_geometry::Triangle;
use throng_geometry::mesh::{Place, WALL_REACH};
use throng_geometry::simd::{
    Floats, LANES, Processor, Set, Vectors, lanes_of, per_lane, prefetch_at, set_bits, with_lanes,
};
use throng_model::frame::Posture;
use throng_model::population::CORE;

use super::Moving;
use super::walkers::{Walker, Walkers};
use crate::perception::{Crowd, Member};
use crate::prelude::*;
use crate::world::columns::{IN_TABLES, LOOK_AHEAD, column, in_chunks, in_parallel};
use crate::world::people::{Gait, Locomotion, Motion, StallTimers, Stride};
use crate::world::site::Site;
use crate::world::{BeatClock, SimdLevel, Step};

/// Kept between cores, so that rounding, here or in a file, cannot show them overlapping.
const SKIN: f32 = 0.002;
/// A slide ends this far short of its bound, so that rounding never carries it past.
const RECOIL: f32 = 2e-5;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Crossers>().add_systems(Step, advance.in_set(Moving::Advance));
}

/// The slots of those who went from one cell into another in this beat.
#[derive(Resource, Default)]
pub(super) struct Crossers(pub Vec<usize>);

/// The bound `movement.dot(towards) <= room`.
type Bound = (Vec2, f32);

/// What became of somebody's move.
#[derive(Clone, Copy, Default)]
struct Moved {
    place: Place,
    /// The way that they turn to.
    facing: Vec2,
    timers: StallTimers,
}

fn advance(
    (site, crowd, walkers): (Res<Site>, Res<Crowd>, Res<Walkers>),
    (clock, parameters, simd_level): (Res<BeatClock>, Res<Tuning>, Res<SimdLevel>),
    (mut moves, mut crossers): (Local<Vec<Moved>>, ResMut<Crossers>),
    mut people: Query<(Entity, &mut Motion, &mut Stride, &mut StallTimers, &Locomotion)>,
) {
    let (site, crowd, walkers, dt) = (&*site, &*crowd, &*walkers, clock.dt());
    moves.resize(crowd.members.len(), Default::default());
    in_chunks(&mut moves).for_each(|(first, moves)| {
        let mut mover = Mover { site, crowd, walkers, dt, bounds: Vec::new() };
        with_lanes!(simd_level.0, |simd| {
            for (first, moves) in (first..).step_by(LANES).zip(moves.chunks_mut(LANES)) {
                mover.advance(simd, first, moves);
            }
        });
    });

    crossers.0.clear();
    if !site.ground.bottlenecks.is_empty() {
        let slots = in_parallel((&moves[..], &crowd.members)).enumerate();
        let crossing = slots
            .filter(|(_, (moved, member))| moved.place.cell != member.place.cell && !member.ghost);
        crossers.0.par_extend(crossing.map(|(slot, _)| slot));
    }

    let (moves, turn) = (&moves[..], (parameters.walking.turning * dt).min(1.0));
    for (entities, motions, strides, stall_timers, locomotions) in
        people.contiguous_iter_mut().expect(IN_TABLES)
    {
        let moving = in_chunks(column(motions)).zip(in_chunks(column(strides)));
        let chunks = moving.zip(in_chunks(column(stall_timers)));
        chunks.for_each(|(((first, motions), (_, strides)), (_, stall_timers))| {
            let moving = motions.iter_mut().zip(strides);
            for ((row, (motion, stride)), timers) in (first..).zip(moving).zip(stall_timers) {
                prefetch_at(
                    moves,
                    crowd.slot_of(entities[(row + LOOK_AHEAD).min(entities.len() - 1)]),
                );
                let Locomotion { gait, posture } = locomotions[row];
                if gait != Gait::Scripted || posture == Posture::Down {
                    let moved = &moves[crowd.slot_of(entities[row])];
                    *timers = moved.timers;
                    stride.0 = Some(moved.place);
                    *motion = Motion {
                        place: motion.place,
                        velocity: (moved.place.at - motion.place.at) * (1.0 / dt),
                        heading: (motion.heading + moved.facing * turn)
                            .normalize_or(motion.heading),
                    };
                }
            }
        });
    }
}

struct Mover<'a> {
    site: &'a Site,
    crowd: &'a Crowd,
    walkers: &'a Walkers,
    dt: f32,
    bounds: Vec<Bound>,
}

impl Mover<'_> {
    /// Works out the moves of one person to a lane, from slot `first` on.
    #[inline(always)]
    fn advance<S: Set>(&mut self, simd: Processor<S>, first: usize, moves: &mut [Moved]) {
        let members = &*lanes_of(&self.crowd.members[first..]);
        let (walkers, felt) =
            (&*lanes_of(&self.walkers.walkers[first..]), &*lanes_of(&self.walkers.felt[first..]));
        let [_, _, radius, clearance] = simd.records(|lane| {
            let Member { velocity, radius, clearance, .. } = members[lane];
            [velocity.x, velocity.y, radius, clearance]
        });
        let from = simd.vectors(|lane| members[lane].place.at);
        let movement = self.allowed(simd, first..first + moves.len(), radius, clearance);
        let places = self.step(simd, (members, walkers), from + movement);

        let velocity = (simd.vectors(|lane| places[lane].at) - from) * simd.float(1.0 / self.dt);
        let facing = velocity + Walker::intents(simd, walkers).0 * simd.float(0.3);
        // In a gap narrower than the shoulders, the body turns sideways.
        let turned =
            facing - facing.perp() * simd.float(8.0) * (1.0 - clearance / radius).floored_at(0.0);
        let facings =
            simd.mask(|lane| felt[lane].is_between_walls).pick_vectors(turned, facing).to_array();
        let stall_timers = StallTimers::after(simd, (walkers, felt), velocity, self.dt);
        for (lane, moved) in moves.iter_mut().take(LANES).enumerate() {
            *moved =
                Moved { place: places[lane], facing: facings[lane], timers: stall_timers[lane] };
        }
    }

    /// The part of each one's movement that keeps every core whole.
    #[inline(always)]
    fn allowed<S: Set>(
        &mut self,
        simd: Processor<S>,
        slots: Range<usize>,
        radius: Floats<S>,
        clearance: Floats<S>,
    ) -> Vectors<S> {
        let vicinities = &*lanes_of(&self.crowd.vicinities[slots.start..]);
        let velocities = &*lanes_of(&self.walkers.velocities[slots.start..]);
        let movement = simd.vectors(|lane| velocities[lane]) * simd.float(self.dt);
        let (core, widest_core) = (radius * CORE + SKIN, self.crowd.widest * CORE);
        let beyond_known = (simd.floats(|lane| vicinities[lane].known) - core - widest_core) / 2.0;
        let (longest, asked) =
            (beyond_known.floored_at(0.005).lowered_to(WALL_REACH - core), movement.length());
        let movement = asked.above(longest).pick_vectors(movement * (longest / asked), movement);
        let length = asked.lowered_to(longest);
        let contact_range = core + widest_core + 2.0 * length;
        let nearest = simd.floats(|lane| vicinities[lane].nearest).lowered_to(clearance);
        let moves = (movement.x.abs() + movement.y.abs()).exceeds(0.0);
        let may_touch = moves & nearest.at_most(contact_range);
        if !may_touch.any() {
            return movement;
        }
        let mut movements = movement.to_array();
        for lane in set_bits(may_touch.bits().into()).take_while(|&lane| lane < slots.len()) {
            let [core, length, range] =
                [core, length, contact_range].map(|each| each.to_array()[lane]);
            self.find_bounds(slots.start + lane, core, (length, range));
            movements[lane] = self.bounded(slots.start + lane, movements[lane]);
        }
        simd.vectors(|lane| movements[lane])
    }

    /// Lists the bodies within `contact_range`, and the walls that a move of `length` could reach.
    fn find_bounds(&mut self, slot: usize, core: f32, (length, contact_range): (f32, f32)) {
        let Self { site, crowd, bounds, .. } = self;
        let own = &crowd.members[slot];
        bounds.clear();
        let others = crowd.neighbours.of(slot).filter(|&other| !crowd.are_joined(slot, other));
        for other in others.map(|other| &crowd.members[other]) {
            let (towards, distance) = (other.place.at - own.place.at).normalize_and_length();
            if distance > contact_range {
                break;
            }
            if distance > 0.0 && !(other.lies && own.steps_over) && !own.is_on_other_level(other) {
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

    fn bounded(&self, slot: usize, movement: Vec2) -> Vec2 {
        let (at, movement) = (self.crowd.members[slot].place.at, within(&self.bounds, movement));
        // Rounding of the new position, beat after beat, must not wear the skin away.
        let rounded = at + movement - at;
        let creeps = |&(towards, room): &Bound| room == 0.0 && rounded.dot(towards) > 0.0;
        if self.bounds.iter().any(creeps) { Vec2::ZERO } else { movement }
    }

    /// The places at some points; the same place for one with a wall in the way.
    #[inline(always)]
    fn step<S: Set>(
        &self,
        simd: Processor<S>,
        (members, walkers): (&[Member; LANES], &[Walker; LANES]),
        to: Vectors<S>,
    ) -> [Place; LANES] {
        let (mesh, points) = (self.site.mesh(), to.to_array());
        let mut places = per_lane(|lane| Place { at: points[lane], ..members[lane].place });
        let stays =
            Triangle::each_contains(simd, per_lane(|lane| &mesh.cell(places[lane].cell).shape), to);
        for lane in set_bits((!stays).bits().into()) {
            places[lane] =
                cross_cells(self.site, members[lane].place, points[lane], walkers[lane].has_keys);
        }
        places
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

fn cross_cells(site: &Site, from: Place, at: Vec2, has_keys: bool) -> Place {
    let trace = site.mesh().trace(from, at, |crossing| {
        !site.stops_feet(crossing.portal)
            && !site.turns_back(crossing.portal, crossing.into, has_keys)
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
