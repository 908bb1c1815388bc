//! Which neighbours and walls somebody avoids.

use bevy::math::Vec2;

use super::walkers::Walker;
use super::walking::Walk;
use crate::geometry::mesh::WALL_REACH;
use crate::geometry::orca::{MOST_WALLS, WallLimit, Wish};
use crate::model::population::CORE;
use crate::sim::perception::Member;

impl Walk<'_> {
    #[inline(always)]
    pub fn heeded(&self, slot: usize) -> u64 {
        let (own, manner) = (self.crowd.members[slot].place.at, self.walkers[slot].manner);
        let list = self.crowd.neighbours.list(slot);
        let mut count = list.len().min(manner.neighbours.into());
        if self.crowd.vicinities[slot].known > manner.sight {
            let in_sight = |&other: &u32| {
                self.crowd.members[other as usize].place.at.distance_squared(own)
                    <= manner.sight * manner.sight
            };
            count = list[..count].partition_point(in_sight);
        }
        self.crowd.unobstructed(slot) & ((1 << count) - 1)
    }

    /// Limits the wish by the nearest walls, and gives the push away from those that are too near.
    #[inline(always)]
    pub fn heed_walls(&self, own: &Member, walker: &Walker, wish: &mut Wish) -> Vec2 {
        let (core, comfort) = (own.radius * CORE, own.radius + self.rules.wall_margin);
        let horizon = self.rules.wall_horizon.max(self.dt);
        let reach = comfort.max(core + walker.speed * 1.1 * horizon);
        let reach = reach.min(WALL_REACH);
        if own.clearance >= reach {
            return Vec2::ZERO;
        }
        self.heed_walls_within(reach, own, (core, comfort, horizon), wish)
    }

    #[inline(never)]
    fn heed_walls_within(
        &self,
        reach: f32,
        own: &Member,
        (core, comfort, horizon): (f32, f32, f32),
        wish: &mut Wish,
    ) -> Vec2 {
        let mut nearest = [(f32::INFINITY, Vec2::ZERO); MOST_WALLS];
        for wall in self.site.walls_near(own.place.cell) {
            if wall.closest(own.place.at).distance_squared(own.place.at) >= reach * reach {
                continue;
            }
            let (towards, distance) = self.site.towards(wall, own.place);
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
        }
        let mut push = Vec2::ZERO;
        for (distance, towards) in
            nearest.into_iter().take_while(|(distance, _)| distance.is_finite())
        {
            wish.walls[usize::from(wish.wall_count)] =
                WallLimit { towards, speed: (distance - core).max(0.0) / horizon };
            wish.wall_count += 1;
            push -= towards * ((comfort - distance) / comfort).max(0.0);
        }
        push
    }
}
