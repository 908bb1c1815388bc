//! ORCA in SIMD lanes. Each file and function mirrors its namesake in the scalar reference.

mod plane;
mod program;

use bevy::math::Vec2;

use super::{Crowd, Disc, Wish};
use crate::geometry::nearest::MOST_NEIGHBOURS;
use crate::geometry::simd::{CHUNK, LANES, Processor, Vectors};
use plane::{Discs, Planes};
use program::{Solver, Wishes};

/// Fills in the velocities of one chunk, which starts at slot `first`.
pub(super) fn avoid(simd: Processor, crowd: Crowd, first: usize, velocities: &mut [Vec2]) {
    let mut batch = Batch {
        simd,
        crowd,
        others: [[0; LANES]; MOST_NEIGHBOURS],
        walls: Vec::new(),
        people: Vec::new(),
    };
    let mut solver = Solver::new(simd);
    let order = by_workload(crowd, first, velocities.len());
    simd.run(
        #[inline(always)]
        || {
            for people in order[..velocities.len()].chunks(LANES) {
                // Spare lanes repeat the last person.
                let slots = std::array::from_fn(|lane| {
                    first + usize::from(people[lane.min(people.len() - 1)])
                });
                let chosen = batch.avoid(slots, &mut solver);
                let (x, y) = (chosen.x.to_array(), chosen.y.to_array());
                for lane in 0..LANES {
                    velocities[slots[lane] - first] = Vec2::new(x[lane], y[lane]);
                }
            }
        },
    );
}

/// A batch takes as long as its busiest lane, so those who heed as many others go together.
fn by_workload(crowd: Crowd, first: usize, people: usize) -> [u16; CHUNK] {
    let mut workloads = [0; CHUNK];
    let mut starts = [0u16; MOST_NEIGHBOURS + 1];
    for (slot, workload) in (first..).zip(&mut workloads[..people]) {
        *workload = heeded(crowd, slot).count_ones() as usize;
        starts[*workload] += 1;
    }
    let mut total = 0;
    for start in &mut starts {
        total += std::mem::replace(start, total);
    }
    let mut order = [0; CHUNK];
    for (person, &workload) in (0..).zip(&workloads[..people]) {
        order[usize::from(starts[workload])] = person;
        starts[workload] += 1;
    }
    order
}

/// The bits of [`Wish::heeded`] that stand for somebody.
#[inline(always)]
fn heeded(crowd: Crowd, slot: usize) -> u64 {
    crowd.wishes[slot].heeded & ((1 << crowd.neighbours.list(slot).len()) - 1)
}

/// The limits on one person in each lane.
struct Batch<'a> {
    simd: Processor,
    crowd: Crowd<'a>,
    /// The slots of those whom each lane heeds, then the lane's own slot as padding.
    others: [[u32; LANES]; MOST_NEIGHBOURS],
    walls: Vec<Planes>,
    people: Vec<Planes>,
}

impl Batch<'_> {
    #[inline(always)]
    fn avoid(&mut self, slots: [usize; LANES], solver: &mut Solver) -> Vectors {
        let wishes = slots.map(|slot| &self.crowd.wishes[slot]);
        self.find_walls(wishes);
        self.find_people(slots, wishes);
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
    fn find_people(&mut self, slots: [usize; LANES], wishes: [&Wish; LANES]) {
        let (simd, time_step) = (self.simd, self.crowd.time_step);
        let own_slots = simd.ints(|lane| slots[lane] as u32);
        let rows = self.list_others(slots, own_slots.to_array());
        let own = Discs::of(simd, self.discs(own_slots.to_array()));
        let per_step = simd.float(1.0 / time_step);
        let per_horizon = simd.float(1.0) / simd.floats(|lane| wishes[lane].horizon.max(time_step));
        self.people.clear();
        for &row in &self.others[..rows] {
            let (other, other_slots) = (
                Discs::of(simd, self.discs(row)),
                simd.ints(|lane| row[lane]),
            );
            let first = own_slots.below(other_slots);
            let avoided = !own_slots.equals(other_slots) & (own.yields | !other.yields);
            let planes = Planes::between(simd, own, other, first, per_horizon, per_step);
            self.people.push(planes.only(simd, avoided));
        }
    }

    /// Fills as many rows of `others` as the busiest lane needs, and says how many.
    #[inline(always)]
    fn list_others(&mut self, slots: [usize; LANES], padding: [u32; LANES]) -> usize {
        let mut rows = 0;
        for (lane, slot) in slots.into_iter().enumerate() {
            let (list, mut heeded) = (self.crowd.neighbours.list(slot), heeded(self.crowd, slot));
            let count = heeded.count_ones() as usize;
            if count > rows {
                self.others[rows..count].fill(padding);
                rows = count;
            }
            for row in &mut self.others[..count] {
                row[lane] = list[heeded.trailing_zeros() as usize];
                heeded &= heeded - 1;
            }
        }
        rows
    }

    #[inline(always)]
    fn discs(&self, slots: [u32; LANES]) -> [&Disc; LANES] {
        slots.map(|slot| &self.crowd.discs[slot as usize])
    }
}
