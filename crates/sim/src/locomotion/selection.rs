//! Which neighbours and walls somebody avoids.

use glam::Vec2;
use throng_geometry::mesh::WALL_REACH;
use throng_geometry::nearest::MOST_NEIGHBOURS;
use throng_geometry::orca::{MOST_WALLS, Preference, WallLimit};
use throng_geometry::simd::{Floats, LANES, Processor, Set, Vectors, set_bits};
use throng_model::population::CORE;

use super::walking::Walk;
use crate::perception::{Member, Vicinity};
use crate::world::people::Steering;

impl Walk<'_> {
    #[inline(always)]
    pub fn selected(&self, slot: usize, steering: &Steering, vicinity: &Vicinity) -> u64 {
        let mut count = usize::from(steering.neighbours).min(MOST_NEIGHBOURS);
        if vicinity.known > steering.sight {
            count = count.min(self.count_within(slot, steering.sight));
        }
        vicinity.unobstructed & ((1 << count) - 1)
    }

    fn count_within(&self, slot: usize, sight: f32) -> usize {
        let at = |slot: usize| self.crowd.members[slot].place.at;
        let in_sight = |&other: &usize| at(other).distance_squared(at(slot)) <= sight * sight;
        self.crowd.neighbours.of(slot).take_while(in_sight).count()
    }

    /// Limits preferences by the nearest walls, and gives the push away from those that are too near.
    #[inline(always)]
    pub fn limit_by_walls<S: Set>(
        &self,
        simd: Processor<S>,
        members: &[Member; LANES],
        [radius, clearance, speed]: [Floats<S>; 3],
        preferences: &mut [Preference],
    ) -> Vectors<S> {
        let horizon = self.rules.wall_horizon.max(self.dt);
        let reach =
            (radius + self.rules.wall_margin).raised_to(radius * CORE + speed * 1.1 * horizon);
        let reach = reach.capped_at(WALL_REACH);
        let near = clearance.below(reach).bits() & ((1 << preferences.len()) - 1);
        if near == 0 {
            return simd.vector(Vec2::ZERO);
        }
        let (reach, mut pushes) = (reach.to_array(), [Vec2::ZERO; LANES]);
        for lane in set_bits(near.into()) {
            pushes[lane] = self.limit_by_walls_within(
                reach[lane],
                &members[lane],
                horizon,
                &mut preferences[lane],
            );
        }
        simd.vectors(|lane| pushes[lane])
    }

    #[inline(never)]
    fn limit_by_walls_within(
        &self,
        reach: f32,
        own: &Member,
        horizon: f32,
        preferred: &mut Preference,
    ) -> Vec2 {
        let (core, comfort) = (own.radius * CORE, own.radius + self.rules.wall_margin);
        let mut nearest = [(f32::INFINITY, Vec2::ZERO); MOST_WALLS];
        self.site.walls_within(own.place, reach, |towards, distance| {
            // The pieces of one corner or one straight wall count once.
            let same = nearest
                .iter()
                .position(|&(_, other)| other.dot(towards) > 0.97)
                .unwrap_or(MOST_WALLS - 1);
            if distance < nearest[same].0 {
                nearest[same] = (distance, towards);
                for index in (0..same).rev() {
                    if nearest[index + 1].0 < nearest[index].0 {
                        nearest.swap(index, index + 1);
                    }
                }
            }
        });
        let mut push = Vec2::ZERO;
        for (distance, towards) in
            nearest.into_iter().take_while(|(distance, _)| distance.is_finite())
        {
            preferred.walls[usize::from(preferred.wall_count)] =
                WallLimit { towards, speed: (distance - core).max(0.0) / horizon };
            preferred.wall_count += 1;
            push -= towards * ((comfort - distance) / comfort).max(0.0);
        }
        push
    }
}
