//! The queues at bottlenecks, and what each person remembers of them.

use std::sync::Arc;

use rayon::prelude::*;
use throng_model::parameters::Routing;

use crate::prelude::*;
use crate::world::columns::across_tables;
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
        .snapshot_resource::<Queues>(|queues| {
            size_of_val(&queues.distances[..]) + size_of_val(&queues.ends[..])
        });
}

/// How far everyone who is bound through a bottleneck is from it.
#[derive(Resource, Clone, Default)]
pub struct Queues {
    /// Queue after queue, each in ascending order.
    distances: Vec<f32>,
    /// Ascending, each with the end of its queue.
    ends: Vec<(BottleneckId, u32)>,
}

impl Queues {
    /// The seconds between counts.
    pub const INTERVAL: f32 = 0.5;

    /// The seconds until all who are nearer to a bottleneck than `distance` have passed it.
    pub fn clears_in(&self, site: &Site, rules: &Routing, at: &Bottleneck, distance: f32) -> f32 {
        let Ok(index) = self.ends.binary_search_by_key(&at.id, |&(id, _)| id) else { return 0.0 };
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before].1);
        let queue = &self.distances[start as usize..self.ends[index].1 as usize];
        queue.partition_point(|&each| each < distance) as f32 / at.capacity(site, rules)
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
    let queuing = |(motion, route): (&Motion, &Route)| {
        let (at, ahead) = (motion.place.at, route.bottlenecks.into_iter());
        let ahead =
            ahead.filter_map(|id| all.get(id?)).filter(move |it| !it.is_passed_at(at, JUST_PAST));
        ahead.map(move |each| (each.id, each.mouth.at.distance(at).to_bits()))
    };
    let bound = across_tables(people.contiguous_iter()).filter(|(_, route)| !route.stranded);
    let mut places: Vec<_> = bound.flat_map_iter(queuing).collect();
    places.par_sort_unstable_by_key(|&(id, distance)| {
        u64::from(id.index()) << 32 | u64::from(distance)
    });
    let Queues { distances, ends } = &mut *queues;
    distances.clear();
    ends.clear();
    for queue in places.chunk_by(|a, b| a.0 == b.0) {
        distances.extend(queue.iter().map(|&(_, distance)| f32::from_bits(distance)));
        ends.push((queue[0].0, distances.len() as u32));
    }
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
