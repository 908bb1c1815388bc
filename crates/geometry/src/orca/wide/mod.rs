//! ORCA in SIMD lanes. `plane` and `program` mirror their namesakes in the scalar reference.

mod plane;
mod program;

use glam::Vec2;

use super::{Crowd, Preference};
use crate::nearest::MOST_NEIGHBOURS;
use crate::simd::{
    CHUNK, Flags, Instructions, LANES, Mask, Processor, Vectors, per_lane, set_bits,
};
use plane::{Discs, Planes};
use program::{Solver, Wishes};

/// Fills in the velocities of one chunk, which starts at slot `first`.
pub(super) fn avoid(
    simd: Processor,
    crowd: Crowd,
    first: usize,
    preferences: &[Preference],
    velocities: &mut [Vec2],
) {
    let mut batch = Batch {
        simd,
        crowd,
        others: [[0; LANES]; _],
        walls: Vec::new(),
        people: Vec::new(),
        solver: Solver::new(simd),
    };
    simd.run(
        #[inline(always)]
        || {
            let mut selected = [0; CHUNK];
            for ((slot, preferred), selected) in (first..).zip(preferences).zip(&mut selected) {
                *selected = preferred.selected & ((1 << crowd.neighbours.count(slot)) - 1);
            }
            let order = by_workload(&selected[..preferences.len()]);
            for people in order[..preferences.len().next_multiple_of(LANES)].as_chunks::<LANES>().0
            {
                let people = per_lane(|lane| usize::from(people[lane]) % CHUNK);
                let (chosen, unsure) = batch.avoid(
                    per_lane(|lane| (first + people[lane]) as u32),
                    per_lane(|lane| &preferences[people[lane]]),
                    Flags::new(simd, per_lane(|lane| selected[people[lane]])),
                );
                for (person, velocity) in people.into_iter().zip(chosen.to_array()) {
                    velocities[person] = velocity;
                }
                for person in set_bits(unsure.bits().into()).map(|lane| people[lane]) {
                    let (preferred, velocity) =
                        (&preferences[person..=person], &mut velocities[person..=person]);
                    crowd.avoid(first + person, preferred, Instructions::Scalar, velocity);
                }
            }
        },
    );
}

/// A batch takes as long as its busiest lane, so those who heed as many others go together.
/// Spare lanes at the end repeat the first person.
#[inline(always)]
fn by_workload(selected: &[u64]) -> [u16; CHUNK] {
    let workload = |selected: u64| (u64::BITS - selected.leading_zeros()) as usize;
    let mut order = [0; CHUNK];
    let most = workload(selected.iter().fold(0, |any, selected| any | selected));
    let busy = selected.iter().filter(|&&selected| selected >> most.saturating_sub(1) != 0).count();
    if 4 * busy >= 3 * selected.len() {
        (0..).zip(&mut order[..selected.len()]).for_each(|(index, person)| *person = index);
        return order;
    }
    let mut starts = [0u16; MOST_NEIGHBOURS + 2];
    for &selected in selected {
        starts[workload(selected)] += 1;
    }
    let mut total = 0;
    for start in &mut starts {
        total += std::mem::replace(start, total);
    }
    for (index, &selected) in (0..).zip(selected) {
        order[usize::from(starts[workload(selected)])] = index;
        starts[workload(selected)] += 1;
    }
    order
}

/// The limits on one person in each lane.
struct Batch<'a> {
    simd: Processor,
    crowd: Crowd<'a>,
    /// The slots of their neighbours, by rank.
    others: [[u32; LANES]; MOST_NEIGHBOURS],
    walls: Vec<Planes>,
    /// Never shrinks.
    people: Vec<Planes>,
    solver: Solver,
}

impl Batch<'_> {
    /// The velocities, and the lanes that the reference must do again.
    #[inline(always)]
    fn avoid(
        &mut self,
        slots: [u32; LANES],
        preferences: [&Preference; LANES],
        selected: Flags,
    ) -> (Vectors, Mask) {
        let (simd, Crowd { discs, neighbours, time_step }) = (self.simd, self.crowd);
        let [east, north, top_speed, horizon] = simd.records(|lane| {
            let Preference { velocity, top_speed, horizon, .. } = *preferences[lane];
            [velocity.x, velocity.y, top_speed, horizon]
        });
        self.find_walls(preferences);

        let others = &mut self.others[..selected.end()];
        neighbours.in_lanes(simd, slots, discs.len() as u32 - 1, others);
        let own = Discs::of(simd, discs, &slots);
        let (per_step, per_horizon) =
            (simd.float(1.0 / time_step), 1.0 / horizon.floored_at(time_step));
        if self.people.len() < others.len() {
            self.people.resize(others.len(), Planes::zero(simd));
        }
        let people = &mut self.people[..others.len()];
        let mut unsure = simd.mask(|_| false);
        for (rank, (planes, others)) in people.iter_mut().zip(&*others).enumerate() {
            let other = Discs::of(simd, discs, others);
            let avoided = selected.at(rank) & own.leaves.at_most(other.leaves);
            let (between, is_still) = Planes::between(&own, other, per_horizon, per_step);
            *planes = between.only(simd, avoided);
            unsure = unsure | is_still & avoided;
        }
        let preferences = Wishes { velocity: Vectors::new(east, north), top_speed };
        (self.solver.solve(preferences, &self.walls, people), unsure)
    }

    #[inline(always)]
    fn find_walls(&mut self, preferences: [&Preference; LANES]) {
        self.walls.clear();
        if preferences.iter().fold(0, |any, preferred| any | preferred.wall_count) == 0 {
            return;
        }
        for index in
            0..preferences.iter().fold(0, |most, preferred| preferred.walls().len().max(most))
        {
            self.walls.push(Planes::of_wall(self.simd, preferences, index));
        }
    }
}
