//! The queues at bottlenecks, and what each person remembers of them.

use std::sync::Arc;

use throng_model::parameters::Routing;

use crate::prelude::*;
use crate::world::people::{Motion, Person, Route};
use crate::world::site::{Bottleneck, BottleneckId, Site};
use crate::world::{BeatClock, SnapshotApp, StateApp};

/// Routes are looked over less often, so those this little way past a bottleneck may still list it.
const JUST_PAST: f32 = 3.0;
/// A change of direction with a lower cosine than this is a turn.
const TURN: f32 = 0.5;
/// How many queues somebody keeps in mind.
const REMEMBERED: usize = 6;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Person, KnownQueues>()
        .add_rare_state::<KnownQueues>()
        .init_resource::<Queues>()
        .snapshot_resource::<Queues>(|queues| size_of_val(&queues.0[..]));
}

/// Everyone who is bound through a bottleneck, with the bits of their distance from it. Ascending.
#[derive(Resource, Clone, Default)]
pub struct Queues(Vec<(BottleneckId, u32)>);

impl Queues {
    /// The seconds between counts.
    pub const INTERVAL: f32 = 0.5;

    /// The seconds until all who are nearer to a bottleneck than `distance` have passed it.
    pub fn clears_in(&self, site: &Site, rules: &Routing, at: &Bottleneck, distance: f32) -> f32 {
        let nearer_than =
            |distance: f32| self.0.partition_point(|&each| each < (at.id, distance.to_bits()));
        (nearer_than(distance) - nearer_than(0.0)) as f32 / at.capacity(site, rules)
    }
}

pub(super) fn count(
    (site, clock): (Res<Site>, Res<BeatClock>),
    people: Query<(&Motion, &Route)>,
    mut queues: ResMut<Queues>,
) {
    let all = &site.ground.bottlenecks;
    if all.is_empty() || !clock.tick.is_multiple_of(clock.beats_in(Queues::INTERVAL)) {
        return;
    }
    queues.0.clear();
    for (motion, route) in people.iter().filter(|(_, route)| !route.stranded) {
        let (at, ahead) =
            (motion.place.at, route.bottlenecks.into_iter().filter_map(|id| all.get(id?)));
        let ahead = ahead.filter(|each| !each.is_passed_at(at, JUST_PAST));
        queues.0.extend(ahead.map(|each| (each.id, each.mouth.at.distance(at).to_bits())));
    }
    queues.0.sort_unstable();
}

/// Most people have met no queue, and snapshots share what the others remember.
#[derive(Component, Clone, Debug, Default, PartialEq, Serialize)]
pub struct KnownQueues(Option<Arc<Memory>>);

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
struct Memory {
    /// Each with the time by which it should have cleared.
    seen: [Option<(BottleneckId, f32)>; REMEMBERED],
    turns: u8,
}

impl KnownQueues {
    /// The seconds until a queue that they saw has cleared.
    pub fn recall(&self, id: BottleneckId, now: f32) -> Option<f32> {
        let mut seen = self.0.as_ref()?.seen.iter().flatten();
        seen.find(|(other, _)| *other == id).map(|(_, cleared)| (cleared - now).max(0.0))
    }

    /// With no room for another, the queue that clears soonest is forgotten.
    pub fn note(&mut self, id: BottleneckId, now: f32, clears_in: f32) {
        if (self.recall(id, now).unwrap_or(0.0) - clears_in).abs() < 1.0 {
            return;
        }
        let seen = &mut Arc::make_mut(self.0.get_or_insert_default()).seen;
        let worth = |entry: &Option<(BottleneckId, f32)>| match *entry {
            Some((other, _)) if other == id => -1.0,
            Some((_, cleared)) => cleared,
            None => 0.0,
        };
        if let Some(least) = seen.iter_mut().min_by(|a, b| worth(a).total_cmp(&worth(b))) {
            *least = Some((id, now + clears_in));
        }
    }

    /// The metres that a change between two directions must save. It grows with each turn made.
    pub fn price_of_turn(&self, from: Vec2, to: Vec2, rules: &Routing) -> f32 {
        let turns = f32::from(self.0.as_ref().map_or(0, |memory| memory.turns));
        rules.turning_price
            * (1.0 + turns)
            * (1.0 + turns)
            * (2.0 * (TURN - from.dot(to))).clamp(0.0, 1.0)
    }

    pub fn note_turn(&mut self, from: Vec2, to: Vec2) {
        if from.dot(to) < TURN {
            let turns = &mut Arc::make_mut(self.0.get_or_insert_default()).turns;
            *turns = turns.saturating_add(1);
        }
    }
}
