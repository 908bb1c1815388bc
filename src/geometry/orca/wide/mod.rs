//! ORCA in SIMD lanes. `plane` and `program` mirror their namesakes in the scalar reference.

mod plane;
mod program;

use bevy::math::Vec2;

use super::{Crowd, Wish};
use crate::geometry::nearest::MOST_NEIGHBOURS;
use crate::geometry::simd::{CHUNK, LANES, Processor, Vectors, per_lane};
use plane::{Planes, Row};
use program::{Solver, Wishes};

/// Fills in the velocities of one chunk, which starts at slot `first`.
pub(super) fn avoid(
    simd: Processor,
    crowd: Crowd,
    first: usize,
    wishes: &[Wish],
    velocities: &mut [Vec2],
) {
    let mut batch = Batch {
        simd,
        crowd,
        others: [Row::default(); MOST_NEIGHBOURS],
        walls: Vec::new(),
        people: Vec::new(),
    };
    let mut solver = Solver::new(simd);

    simd.run(
        #[inline(always)]
        || {
            let heeding = Heeding::of(crowd, first, wishes);
            let order = by_workload(&heeding);
            for people in order[..velocities.len()].chunks(LANES) {
                // Spare lanes repeat the last person.
                let people = per_lane(|lane| usize::from(people[lane.min(people.len() - 1)]));
                let slots = per_lane(|lane| first + people[lane]);
                let chosen =
                    batch.avoid(slots, per_lane(|lane| &heeding[people[lane]]), &mut solver);
                for (person, velocity) in people.into_iter().zip(chosen.to_array()) {
                    velocities[person] = velocity;
                }
            }
        },
    );
}

/// Whom somebody takes notice of.
struct Heeding<'a> {
    wish: &'a Wish,
    neighbours: &'a [u32],
    /// The bits of [`Wish::heeded`] that stand for somebody.
    ranks: u64,
    count: usize,
}

impl<'a> Heeding<'a> {
    #[inline(always)]
    fn of(crowd: Crowd<'a>, first: usize, wishes: &'a [Wish]) -> Vec<Self> {
        let mut heeding = Vec::with_capacity(wishes.len());
        for (slot, wish) in (first..).zip(wishes) {
            let neighbours = crowd.neighbours.list(slot);
            let ranks = wish.heeded & ((1 << neighbours.len()) - 1);
            heeding.push(Self { wish, neighbours, ranks, count: ranks.count_ones() as usize });
        }
        heeding
    }
}

/// A batch takes as long as its busiest lane, so those who heed as many others go together.
fn by_workload(people: &[Heeding]) -> [u16; CHUNK] {
    let mut starts = [0u16; MOST_NEIGHBOURS + 1];
    for person in people {
        starts[person.count] += 1;
    }
    let mut total = 0;
    for start in &mut starts {
        total += std::mem::replace(start, total);
    }
    let mut order = [0; CHUNK];
    for (index, person) in people.iter().enumerate() {
        order[usize::from(starts[person.count])] = index as u16;
        starts[person.count] += 1;
    }
    order
}

/// The limits on one person in each lane.
struct Batch<'a> {
    simd: Processor,
    crowd: Crowd<'a>,
    /// Those whom each lane heeds, then the lane's own person as padding.
    others: [Row; MOST_NEIGHBOURS],
    walls: Vec<Planes>,
    people: Vec<Planes>,
}

impl Batch<'_> {
    #[inline(always)]
    fn avoid(
        &mut self,
        slots: [usize; LANES],
        heeding: [&Heeding; LANES],
        solver: &mut Solver,
    ) -> Vectors {
        let wishes = per_lane(|lane| heeding[lane].wish);
        self.find_walls(wishes);
        self.find_people(slots, wishes, heeding);
        solver.solve(Wishes::of(self.simd, wishes), &self.walls, &self.people)
    }

    #[inline(always)]
    fn find_walls(&mut self, wishes: [&Wish; LANES]) {
        let most = wishes.iter().map(|wish| wish.walls().len()).max();
        self.walls.clear();
        for index in 0..most.unwrap_or(0) {
            self.walls.push(Planes::of_wall(self.simd, wishes, index));
        }
    }

    #[inline(always)]
    fn find_people(
        &mut self,
        slots: [usize; LANES],
        wishes: [&Wish; LANES],
        heeding: [&Heeding; LANES],
    ) {
        let (simd, time_step) = (self.simd, self.crowd.time_step);
        let mut own = Row::default();
        for (lane, &slot) in slots.iter().enumerate() {
            own.set(lane, slot as u32, self.crowd.discs);
        }
        let rows = self.gather_others(heeding, &own);
        let own = own.discs(simd);
        let per_step = simd.float(1.0 / time_step);
        let per_horizon = simd.float(1.0) / simd.floats(|lane| wishes[lane].horizon.max(time_step));
        self.people.clear();
        for row in &self.others[..rows] {
            let other = row.discs(simd);
            let avoided = !own.slot.equals(other.slot) & (own.yields | !other.yields);
            let planes = Planes::between(simd, own, other, per_horizon, per_step);
            self.people.push(planes.only(simd, avoided));
        }
    }

    /// Fills as many rows of `others` as the busiest lane needs, and says how many.
    #[inline(always)]
    fn gather_others(&mut self, heeding: [&Heeding; LANES], own: &Row) -> usize {
        let (mut fewest, mut most) = (MOST_NEIGHBOURS, 0);
        for person in &heeding {
            (fewest, most) = (fewest.min(person.count), most.max(person.count));
        }
        for row in &mut self.others[fewest..most] {
            *row = *own;
        }
        let discs = self.crowd.discs;
        for (lane, person) in heeding.iter().enumerate() {
            let (neighbours, mut ranks) = (person.neighbours, person.ranks);
            let rows = &mut self.others[..person.count];
            if rows.len() == neighbours.len() {
                for (rank, row) in rows.iter_mut().enumerate() {
                    row.set(lane, neighbours[rank], discs);
                }
            } else {
                for row in rows {
                    row.set(lane, neighbours[ranks.trailing_zeros() as usize], discs);
                    ranks &= ranks - 1;
                }
            }
        }
        most
    }
}
