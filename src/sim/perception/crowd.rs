//! The crowd in spatial order, with each person's neighbours. It is built once a step, and shared.
//!
//! Each surface is searched apart. Somebody near a stair's end also stands, as a ghost, on the
//! surface across it, so that those there have them as a neighbour.

use bevy::prelude::*;
use rayon::prelude::*;

use crate::geometry::mesh::{Place, PortalId};
use crate::geometry::nearest::{self, Grid, Neighbours, Reach};
use crate::model::frame::PersonId;
use crate::sim::people::{Body, Manner, Motion, Roster};
use crate::sim::site::{Site, Spot};
use crate::sim::{Arithmetic, GRAIN, Pass, Step};

/// However few others somebody heeds, they feel the press of this many within this range.
const FELT: Reach = Reach { range: 2.5, count: 10 };
/// How far from a stair's end people are noticed from across it.
const GHOST_REACH: f32 = 2.5;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Crowd>().add_systems(Step, gather.in_set(Pass::Neighbours));
}

/// Valid from `Pass::Neighbours` until people move. A person's index here is their *slot*.
#[derive(Resource, Default)]
pub(crate) struct Crowd {
    pub members: Vec<Member>,
    pub neighbours: Neighbours,
    pub vicinities: Vec<Vicinity>,
    grid: Grid,
    /// By entity index.
    slots: Vec<u32>,
    reach: Vec<Reach>,
    unsorted: Vec<(Member, Reach)>,
    spots: Vec<nearest::Spot>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Member {
    pub entity: Entity,
    pub id: PersonId,
    pub place: Place,
    pub surface: u32,
    pub velocity: Vec2,
    pub radius: f32,
    /// No wall is nearer than this. It is exact up to a metre.
    pub clearance: f32,
    /// Whether this is a second entry for somebody on another surface. It has no neighbours.
    pub ghost: bool,
}

/// What is known of the space around somebody.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vicinity {
    /// With bit `n` set, nothing stands between them and their `n`-th neighbour.
    unobstructed: u64,
    /// The distance to the first such neighbour.
    pub nearest: f32,
    /// The distance within which the list of their neighbours is complete.
    pub known: f32,
}

impl Member {
    #[inline]
    fn has_clear_line_to(&self, other: &Self, site: &Site) -> bool {
        // Two discs with no wall in them often cover the whole line between.
        let covered = self.clearance + if other.ghost { 0.0 } else { other.clearance };
        self.place.at.distance_squared(other.place.at) < covered * covered
            || self.place.cell == other.place.cell
            || site.is_clear(self.place, other.spot())
    }

    #[inline]
    pub fn spot(&self) -> Spot {
        Spot { surface: self.surface, at: self.place.at }
    }
}

impl Crowd {
    #[inline]
    pub fn slot_of(&self, person: Entity) -> usize {
        self.slots[person.index_u32() as usize] as usize
    }

    /// The slots of the neighbours with no wall, locked door or barrier between, nearest first.
    #[inline]
    pub fn near(&self, slot: usize) -> impl Iterator<Item = usize> + Clone {
        let mask = self.vicinities[slot].unobstructed;
        let ranked = self.neighbours.of(slot).enumerate();
        ranked.filter(move |(rank, _)| mask >> rank & 1 == 1).map(|(_, other)| other)
    }

    #[inline]
    pub fn unobstructed(&self, slot: usize) -> u64 {
        self.vicinities[slot].unobstructed
    }

    /// The slots of the neighbours in view, over barriers too, nearest first.
    pub fn seen(&self, site: &Site, slot: usize) -> impl Iterator<Item = usize> {
        let (own, mask) = (&self.members[slot], self.vicinities[slot].unobstructed);
        let in_view = move |&(rank, other): &(usize, usize)| match site.doors.is_empty() {
            true => mask >> rank & 1 == 1,
            false => site.sees(own.place, self.members[other].spot()),
        };
        self.neighbours.of(slot).enumerate().filter(in_view).map(|(_, other)| other)
    }

    /// The slots of everyone within `radius` of a spot, walls aside.
    pub fn within(&self, spot: Spot, radius: f32) -> impl Iterator<Item = usize> {
        self.grid.within(nearest::Spot { at: spot.at, layer: spot.surface }, radius)
    }

    fn add_ghosts(&mut self, site: &Site) {
        let joins = &site.ground.joins_near;
        for index in 0..if joins.is_empty() { 0 } else { self.unsorted.len() } {
            let member = self.unsorted[index].0;
            let across = |&join: &PortalId| {
                let portal = site.mesh().portal(join);
                let surfaces = portal.cells.map(|cell| site.mesh().cell(cell).surface);
                let across = surfaces[usize::from(surfaces[0] == member.surface)];
                (portal.segment.distance(member.place.at) < GHOST_REACH).then_some(across)
            };
            let first = self.spots.len();
            for layer in joins[member.place.cell as usize].iter().filter_map(across) {
                let spot = nearest::Spot { at: member.place.at, layer };
                if !self.spots[first..].contains(&spot) {
                    self.spots.push(spot);
                    self.unsorted.push((Member { ghost: true, ..member }, Reach::default()));
                }
            }
        }
    }

    fn survey(&mut self, site: &Site) {
        let (members, neighbours) = (&self.members, &self.neighbours);
        let vicinity = |(slot, (own, reach)): (usize, (&Member, &Reach))| {
            let list = neighbours.list(slot);
            let distance = |other: &u32| members[*other as usize].place.at.distance(own.place.at);
            let farthest = list.last().map_or(0.0, distance);
            let mut unobstructed = (1 << list.len()) - 1;
            if farthest >= own.clearance {
                for (rank, &other) in list.iter().enumerate() {
                    unobstructed ^=
                        u64::from(!own.has_clear_line_to(&members[other as usize], site)) << rank;
                }
            }
            Vicinity {
                unobstructed,
                nearest: list
                    .get(unobstructed.trailing_zeros() as usize)
                    .map_or(f32::INFINITY, distance),
                known: if list.len() < reach.count.into() { reach.range } else { farthest },
            }
        };
        let everyone = (members, &self.reach).into_par_iter().enumerate();
        everyone.with_min_len(GRAIN).map(vicinity).collect_into_vec(&mut self.vicinities);
    }
}

fn gather(
    (site, roster, arithmetic): (Res<Site>, Res<Roster>, Res<Arithmetic>),
    people: Query<(&Motion, &Body, &Manner)>,
    crowd: ResMut<Crowd>,
) {
    let crowd = crowd.into_inner();
    let entry = |&(id, entity): &(PersonId, Entity)| {
        let (motion, body, manner) = people.get(entity).expect("the roster lists people");
        let member = Member {
            entity,
            id,
            place: motion.place,
            surface: site.mesh().cell(motion.place.cell).surface,
            velocity: motion.velocity,
            radius: body.radius,
            clearance: site.clearance(motion.place),
            ghost: false,
        };
        (
            member,
            Reach { range: manner.sight.max(FELT.range), count: manner.neighbours.max(FELT.count) },
        )
    };
    roster
        .entries()
        .par_iter()
        .with_min_len(GRAIN)
        .map(entry)
        .collect_into_vec(&mut crowd.unsorted);
    crowd.spots.clear();
    let spot = |(member, _): &(Member, Reach)| nearest::Spot {
        at: member.place.at,
        layer: member.surface,
    };
    crowd.spots.extend(crowd.unsorted.iter().map(spot));
    crowd.add_ghosts(&site);
    crowd.grid.sort(&crowd.spots);

    let sorted = crowd
        .grid
        .order()
        .par_iter()
        .with_min_len(GRAIN)
        .map(|&index| crowd.unsorted[index as usize]);
    sorted.unzip_into_vecs(&mut crowd.members, &mut crowd.reach);
    for (slot, member) in (0..).zip(&crowd.members).filter(|(_, member)| !member.ghost) {
        let index = member.entity.index_u32() as usize;
        if index >= crowd.slots.len() {
            crowd.slots.resize(index + 1, 0);
        }
        crowd.slots[index] = slot;
    }
    crowd.neighbours.search(&crowd.grid, &crowd.reach, arithmetic.0);
    crowd.survey(&site);
}
