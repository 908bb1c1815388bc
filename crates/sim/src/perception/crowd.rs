//! The crowd in spatial order, with each person's neighbours. It is built once a beat, and shared.
//!
//! Each surface is searched apart. Somebody near a stair's end also stands, as a ghost, on the
//! surface across it, so that those there have them as a neighbour. So is each lift's car searched apart.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use bevy_ecs::entity::Entities;
use glam::{BVec4A, Vec4};
use rayon::prelude::*;
use throng_geometry::mesh::Place;
use throng_geometry::nearest::{self, Grid, Neighbours, Reach};
use throng_geometry::simd::{prefetch_at, set_bits};
use throng_model::frame::PersonId;

use super::Loads;
use crate::prelude::*;
use crate::world::columns::{LOOK_AHEAD, Tables, fill, in_chunks, in_parallel};
use crate::world::people::{Aboard, Body, Motion, Person, Steering};
use crate::world::site::{Ground, Site, Spot};
use crate::world::{BeatClock, SimdLevel};

/// However few others somebody heeds, they feel the press of this many within this range.
const FELT: Reach = Reach::new(2.5, 10);

/// Nobody is in the way who is this many metres off, and will not have halved that in this many seconds.
const REMOTE: f32 = 2.5;
const SOON: f32 = 2.0;

/// Valid from `Phase::Perceive` until people move. A person's index here is their *slot*.
#[derive(Resource, Default)]
pub struct Crowd {
    pub members: Vec<Member>,
    pub neighbours: Neighbours,
    pub vicinities: Vec<Vicinity>,
    pub loads: Loads,
    /// The largest radius of anybody.
    pub widest: f32,
    /// Whether some who are near on plan may be a storey apart.
    pub has_levels: bool,
    /// Whether any door that is not locked hides what is behind it.
    has_closed_doors: bool,
    /// For each who is being moved, and each of their helpers, the former.
    pub(super) units: BTreeMap<PersonId, PersonId>,
    ground: Weak<Ground>,
    grid: Grid,
    /// By entity index.
    slots: Vec<AtomicU32>,
    reach: Vec<Reach>,
    entries: Entries,
}

/// What is sorted: everyone by their row in the tables, and then the ghosts.
#[derive(Default)]
struct Entries {
    spots: Vec<nearest::LayeredPoint>,
    people: usize,
    /// How many are in lifts. Their layers come after all surfaces, and so do their slots.
    aboard: usize,
    /// The row of each ghost's person.
    ghosts: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Member {
    pub entity: Entity,
    pub id: PersonId,
    pub place: Place,
    pub surface: u32,
    pub velocity: Vec2,
    pub radius: f32,
    /// No wall is nearer than this. It is exact up to a metre. A ghost heeds no walls.
    pub clearance: f32,
    /// Whether this is a second entry for somebody on another surface. It has no neighbours.
    pub ghost: bool,
    /// Whether they are down on the ground, and whether they step over those who are.
    pub lies: bool,
    pub steps_over: bool,
    /// The height of their feet in decimetres, wrapped round. It is zero where no stair turns.
    pub level: i8,
}

/// What is known of the space around somebody.
#[derive(Clone, Copy, Debug, Default)]
pub struct Vicinity {
    /// With bit `n` set, nothing stands between them and their `n`-th neighbour.
    pub unobstructed: u64,
    /// The distance to the first such neighbour.
    pub nearest: f32,
    /// The distance within which the list of their neighbours is complete.
    pub known: f32,
}

impl Member {
    const NOBODY: Self = Self {
        entity: Entity::PLACEHOLDER,
        id: PersonId(0),
        place: Place { cell: 0, at: Vec2::ZERO },
        surface: 0,
        velocity: Vec2::ZERO,
        radius: 0.0,
        clearance: 0.0,
        ghost: true,
        lies: false,
        steps_over: false,
        level: 0,
    };

    /// Whether the line between them is clear, as far as can be told without following it.
    #[inline(always)]
    fn is_plainly_near(&self, other: &Self) -> bool {
        // Two discs with no wall in them often cover the whole line between.
        let covered = self.clearance + if other.ghost { 0.0 } else { other.clearance };
        (self.place.at.distance_squared(other.place.at) < covered * covered)
            | (self.place.cell == other.place.cell)
    }

    #[inline(always)]
    fn is_remote_from(&self, other: &Self) -> bool {
        let offset = other.place.at - self.place.at;
        let soon = offset + (other.velocity - self.velocity) * SOON;
        (offset.length_squared() > REMOTE * REMOTE)
            & (soon.dot(offset) > offset.length_squared() / 2.0)
    }

    #[inline]
    pub fn spot(&self) -> Spot {
        Spot { surface: self.surface, at: self.place.at }
    }
}

impl Crowd {
    /// False once a barrier has renumbered the cells.
    pub fn is_on(&self, site: &Site) -> bool {
        self.ground.as_ptr() == Arc::as_ptr(&site.ground)
    }

    #[inline]
    pub fn slot_of(&self, person: Entity) -> usize {
        self.slots[person.index_u32() as usize].load(Relaxed) as usize
    }

    /// Where in the tables a slot's person was when the crowd was gathered.
    #[inline]
    pub fn row_of(&self, slot: usize) -> usize {
        self.entries.row(self.grid.order()[slot] as usize)
    }

    /// The slots of the neighbours with no wall, locked door or barrier between, nearest first.
    /// It may leave out some who are beyond [`REMOTE`].
    #[inline]
    pub fn near(&self, slot: usize) -> impl Iterator<Item = usize> + Clone {
        let mask = self.vicinities[slot].unobstructed;
        let ranked = self.neighbours.of(slot).enumerate();
        ranked.filter(move |(rank, _)| mask >> rank & 1 == 1).map(|(_, other)| other)
    }

    /// Takes the neighbours of these ranks out of somebody's way.
    pub(super) fn overlook(&mut self, slot: usize, ranks: u64) {
        if self.vicinities[slot].unobstructed & ranks != 0 {
            self.vicinities[slot].unobstructed &= !ranks;
            let distance =
                |other: usize| self.members[other].place.at.distance(self.members[slot].place.at);
            let nearest = self.near(slot).next().map_or(f32::INFINITY, distance);
            self.vicinities[slot].nearest = nearest;
        }
    }

    /// Everyone once, but for those in lifts.
    pub fn on_floors(&self) -> impl Iterator<Item = &Member> + Clone {
        self.members[..self.members.len() - self.entries.aboard]
            .iter()
            .filter(|member| !member.ghost)
    }

    /// Everyone on one surface.
    pub fn on(&self, surface: u32) -> impl Iterator<Item = &Member> {
        self.members[self.grid.layer(surface)].iter().filter(|member| !member.ghost)
    }

    /// The slots of the neighbours in view, over barriers too, nearest first.
    pub fn seen(&self, site: &Site, slot: usize) -> impl Iterator<Item = usize> {
        let others = self.neighbours.of(slot).enumerate();
        others.filter(move |&(rank, _)| self.sees(site, slot, rank)).map(|(_, other)| other)
    }

    /// Whether somebody sees their neighbour of a rank.
    #[inline]
    pub fn sees(&self, site: &Site, slot: usize, rank: usize) -> bool {
        let (own, other) =
            (self.members[slot].place, || self.members[self.neighbours.at(slot, rank)].spot());
        self.vicinities[slot].unobstructed >> rank & 1 == 1 && !self.has_closed_doors
            || site.mesh().clearing(own.cell).holds(own.at, other().surface, other().at)
            || site.sees(own, other())
    }

    /// Visits everyone within `radius` of a spot, walls aside, in fours: the members, which of them
    /// count, and their squared distances.
    #[inline]
    pub fn visit_within(
        &self,
        spot: Spot,
        radius: f32,
        mut visit: impl FnMut([&Member; 4], BVec4A, Vec4),
    ) {
        let last = self.members.len().saturating_sub(1);
        self.grid.visit_within(spot.into(), radius, |first, counts, squares| {
            let four = std::array::from_fn(|lane| &self.members[(first + lane).min(last)]);
            visit(four, counts, squares);
        });
    }

    /// The slots of everyone within `radius` of a spot, walls aside.
    pub fn within(&self, spot: Spot, radius: f32) -> impl Iterator<Item = usize> {
        self.grid.within(spot.into(), radius)
    }

    /// Where in the tables somebody is whom a pass by slot will soon come to.
    #[inline(always)]
    pub fn row_ahead_of(&self, slot: usize) -> usize {
        self.row_of((slot + LOOK_AHEAD).min(self.members.len() - 1))
    }
}

impl Vicinity {
    #[inline(always)]
    fn survey(
        site: &Site,
        (grid, neighbours): (&Grid, &Neighbours),
        members: &[Member],
        slot: usize,
        reach: Reach,
    ) -> Self {
        let (own, count) = (&members[slot], neighbours.count(slot));
        let distance = |rank: usize| grid.point(neighbours.at(slot, rank)).distance(own.place.at);
        let farthest = count.checked_sub(1).map_or(0.0, distance);
        let mut unobstructed: u64 = (1 << count) - 1;
        if farthest >= own.clearance {
            unobstructed ^= obstructed(site, members, neighbours, slot);
        }
        Self {
            unobstructed,
            nearest: set_bits(unobstructed).next().map_or(f32::INFINITY, distance),
            known: if count < reach.count.into() { reach.range } else { farthest },
        }
    }
}

/// A bit for each neighbour with a wall, a locked door or a barrier before them, or who may have one
/// and is too remote to be worth finding out.
#[inline(never)]
fn obstructed(site: &Site, members: &[Member], neighbours: &Neighbours, slot: usize) -> u64 {
    let (own, mut doubtful, mut remote) = (&members[slot], 0, 0);
    let clearing = site.mesh().clearing(own.place.cell);
    for (rank, other) in neighbours.of(slot).enumerate() {
        let other = &members[other];
        let is_plain = own.is_plainly_near(other)
            | clearing.holds(own.place.at, other.surface, other.place.at);
        doubtful |= u64::from(!is_plain) << rank;
    }
    for rank in set_bits(doubtful) {
        remote |= u64::from(own.is_remote_from(&members[neighbours.at(slot, rank)])) << rank;
    }
    let is_hidden =
        |&rank: &usize| !site.is_clear(own.place, members[neighbours.at(slot, rank)].spot());
    remote | set_bits(doubtful & !remote).filter(is_hidden).map(|rank| 1 << rank).sum::<u64>()
}

impl Entries {
    fn list<'a>(
        &mut self,
        site: &Site,
        tables: impl Iterator<Item = (&'a [Motion], Option<&'a [Aboard]>)>,
    ) {
        let mut ghosts = Vec::new();
        self.spots.clear();
        self.aboard = 0;
        for (motions, aboard) in tables {
            if let Some(aboard) = aboard {
                let surfaces = (site.plan.floors.len() + site.plan.stairs.len()) as u32;
                self.aboard += aboard.len();
                self.spots.extend(motions.iter().zip(aboard).map(|(motion, Aboard(lift))| {
                    nearest::LayeredPoint { at: motion.place.at, layer: surfaces + lift }
                }));
                continue;
            }
            if site.ground.has_joins() {
                let haunts = |(row, motion): (usize, &Motion)| {
                    let (place, row) = (motion.place, self.spots.len() + row);
                    let surfaces = site.ground.surfaces_across(place);
                    surfaces.map(move |layer| (row, nearest::LayeredPoint { at: place.at, layer }))
                };
                let near_joins = in_parallel(motions)
                    .enumerate()
                    .filter(|(_, motion)| site.ground.is_near_join(motion.place.cell));
                ghosts.par_extend(near_joins.flat_map_iter(haunts));
            }
            let spot = |motion: &Motion| nearest::LayeredPoint::from(site.spot(motion.place));
            self.spots.par_extend(in_parallel(motions).map(spot));
        }
        self.people = self.spots.len();
        self.ghosts = ghosts.iter().map(|&(row, _)| row).collect();
        self.spots.extend(ghosts.iter().map(|&(_, spot)| spot));
    }

    #[inline]
    fn is_ghost(&self, entry: usize) -> bool {
        entry >= self.people
    }

    #[inline]
    fn row(&self, entry: usize) -> usize {
        if self.is_ghost(entry) { self.ghosts[entry - self.people] } else { entry }
    }
}

type Parts =
    (&'static Person, &'static Motion, &'static Body, &'static Steering, Option<&'static Aboard>);

pub(super) fn gather(
    (site, clock, simd_level, entities): (Res<Site>, Res<BeatClock>, Res<SimdLevel>, &Entities),
    people: Query<(Entity, Parts)>,
    crowd: ResMut<Crowd>,
) {
    let (site, dt, crowd) = (&*site, clock.dt(), crowd.into_inner());
    crowd.ground = Arc::downgrade(&site.ground);
    crowd.has_closed_doors = site.has_closed_doors();
    let Crowd { members, neighbours, vicinities, loads, grid, slots, reach, entries, .. } = crowd;
    let tables = Tables::new(people.contiguous_iter());
    entries.list(site, tables.iter().map(|table| (table.columns.1, table.columns.4)));
    // The order of rows is a matter of history, so ties go by id.
    grid.sort_with_ties(&entries.spots, |entry| {
        let (table, index) = tables.at(entries.row(entry));
        u64::from(entries.is_ghost(entry)) << 32 | u64::from(table.columns.0[index].id.0)
    });
    slots.resize_with(entities.len() as usize, || u32::MAX.into());
    let (order, entries, slots) = (grid.order(), &*entries, &slots[..]);
    members.resize(order.len(), Member::NOBODY);
    reach.resize(order.len(), Default::default());
    let chunks = in_chunks(members).zip(in_chunks(reach));
    let widest = chunks.map(|((first, members), (_, reach))| {
        let mut widest = 0f32;
        for ((slot, member), reach) in (first..).zip(members).zip(reach) {
            let soon = order[(slot + LOOK_AHEAD).min(order.len() - 1)];
            let (table, index) = tables.at(entries.row(soon as usize));
            let (persons, motions, bodies, steerings, _) = table.columns;
            prefetch_at(persons, index);
            prefetch_at(motions, index);
            prefetch_at(bodies, index);
            prefetch_at(steerings, index);

            let entry = order[slot] as usize;
            let (table, index) = tables.at(entries.row(entry));
            let (persons, motions, bodies, steerings, aboard) = table.columns;
            let (motion, steering) = (&motions[index], &steerings[index]);
            let ghost = entries.is_ghost(entry);
            *member = Member {
                entity: table.entities[index],
                id: persons[index].id,
                place: motion.place,
                surface: match ghost || aboard.is_some() {
                    true => site.spot(motion.place).surface,
                    false => entries.spots[entry].layer,
                },
                velocity: motion.velocity,
                radius: bodies[index].radius,
                clearance: if ghost { f32::INFINITY } else { site.clearance(motion.place) },
                ghost,
                ..Member::NOBODY
            };
            *reach = Reach::default();
            if !ghost {
                let own_slot = &slots[member.entity.index_u32() as usize];
                let needed = neighbours.needed(own_slot.load(Relaxed) as usize);
                own_slot.store(slot as u32, Relaxed);
                *reach =
                    Reach::new(steering.sight.max(FELT.range), steering.neighbours.max(FELT.count))
                        .after(needed, dt);
            }
            widest = widest.max(member.radius);
        }
        widest
    });
    crowd.widest = widest.reduce(|| 0.0, f32::max);
    let (grid, members, reach) = (&*grid, &members[..], &reach[..]);
    // Meanwhile one thread counts, in order, so that the sums are always the same.
    rayon::join(
        || {
            neighbours.search(grid, reach, simd_level.0);
            fill(vicinities, members.len(), |slot| {
                Vicinity::survey(site, (grid, neighbours), members, slot, reach[slot])
            });
        },
        || loads.count(site.mesh(), &members[..members.len() - entries.aboard]),
    );
}
