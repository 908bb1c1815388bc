//! The wait that somebody expects at the bottlenecks on a way: the queue ahead of them, over its capacity.

use glam::Vec2;
use smallvec::SmallVec;
use throng_geometry::mesh::Place;
use throng_model::parameters::Routing;

use crate::perception::{KnownQueues, Queues};
use crate::world::site::{Bottleneck, BottleneckId, Site};

/// A bottleneck this soon after one in view is judged with it.
const ONE_PLACE: f32 = 4.0;

/// What somebody can tell of queues from where they stand.
pub struct Judge<'a> {
    pub site: &'a Site,
    pub queues: &'a Queues,
    pub known: &'a KnownQueues,
    pub rules: &'a Routing,
    pub here: Place,
    pub now: f32,
    pub speed: f32,
    /// How far along a way they notice a queue, round corners too, and how far they see one.
    pub near: f32,
    pub far: f32,
}

#[derive(Clone, Default)]
pub struct Wait {
    /// As metres of free walking.
    pub metres: f32,
    /// The two tightest, the nearer first.
    pub bottlenecks: [Option<BottleneckId>; 2],
    /// Those whose queues they noticed.
    pub noticed: SmallVec<[BottleneckId; 4]>,
}

impl Judge<'_> {
    pub fn sees(&self, bottleneck: &Bottleneck) -> bool {
        let front = bottleneck.front();
        front.at.distance(self.here.at) < self.far && self.site.sees(self.here, front)
    }

    /// The seconds until those who are ahead of them have passed.
    pub fn clears_in(&self, bottleneck: &Bottleneck) -> f32 {
        // They were a little farther off at the last count, and do not wait for themselves.
        let distance = (bottleneck.mouth.at.distance(self.here.at) - 0.2).max(0.0);
        self.queues.clears_in(self.site, self.rules, bottleneck, distance)
    }

    /// Along the first `length` metres of some stretches. The count stops once it reaches `limit`.
    pub fn wait(
        &self,
        stretches: impl Iterator<Item = (Place, Vec2)>,
        length: f32,
        limit: f32,
    ) -> Wait {
        let (site, all) = (self.site, &self.site.ground.bottlenecks);
        let (mut wait, mut walked, mut tightest) = (Wait::default(), 0.0, f32::INFINITY);
        let mut known_until = self.near;
        for (from, to) in stretches.take_while(|_| !all.is_empty()) {
            let (direction, whole) = (to - from.at).normalize_and_length();
            // A stretch often ends right on a portal.
            let reach = (whole + 0.01).min(length - walked);
            site.mesh().trace(from, from.at + direction * reach, |crossing| {
                let Some(bottleneck) = all.at(crossing) else {
                    return true;
                };
                let (walk, capacity) =
                    (walked + crossing.fraction * reach, bottleneck.capacity(site, self.rules));
                if capacity < 0.95 * tightest {
                    tightest = capacity;
                    wait.bottlenecks = [wait.bottlenecks[1], Some(bottleneck.id)];
                }
                let seconds = if walk < known_until || self.sees(bottleneck) {
                    known_until = known_until.max(walk.min(self.far) + ONE_PLACE);
                    wait.noticed.push(bottleneck.id);
                    self.clears_in(bottleneck)
                } else {
                    self.known.recall(bottleneck.id, self.now).unwrap_or(0.0)
                };
                // A queue shortens while they walk to it.
                wait.metres = wait.metres.max(seconds * self.speed - walk);
                wait.metres < limit
            });
            walked += whole;
            if walked >= length || wait.metres >= limit {
                break;
            }
        }
        wait
    }
}
