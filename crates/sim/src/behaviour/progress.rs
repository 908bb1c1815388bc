//! The one place where progress is watched: who has set off, where they have been, and who is stuck.

use std::f32::consts::FRAC_1_SQRT_2;

use rayon::prelude::*;

use super::Activity;
use crate::perception::{Crowd, KnownBlockages, Member};
use crate::prelude::*;
use crate::world::columns::{IN_TABLES, across_tables, column, in_chunks};
use crate::world::people::{
    Destination, Intent, Itinerary, Journey, Motion, Person, Route, ServedAt, Target,
};
use crate::world::site::Site;
use crate::world::{BeatClock, Phase, StateApp, Step};

/// Somebody who gains under this many metres in this many seconds is stuck.
const GAIN: f32 = 1.0;
const PATIENCE: f32 = 60.0;
/// The seconds between checks.
const INTERVAL: f32 = 0.5;
/// People are in a queue behind those within this many metres, and within 45° of straight ahead.
const QUEUE_GAP: f32 = 1.3;
/// Whether they are in one is asked once they have gained nothing for this many seconds.
const HALTED: f32 = 10.0;
/// Somebody within this many metres of the spot where they would stand has no more need to move.
const NEAR_ENOUGH: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Person, Headway>()
        .add_state::<Headway>()
        .add_systems(Step, (watch, pass_on_service).chain().in_set(Phase::Watch));
}

#[derive(Component, Clone, Copy, Debug, Default, Serialize)]
pub struct Headway {
    /// While they want to move and know a way, when they last gained ground.
    gained_at: Option<f32>,
    /// Where they then were, and the least that they have had to go.
    anchor: Vec2,
    least_remaining: f32,
    /// The target and the last blockage that those metres were reckoned for.
    basis: Option<(Target, Option<u32>)>,
    /// Whether they have ever been on their way.
    pub has_had_way: bool,
}

impl Headway {
    pub fn is_stuck(&self, served: &ServedAt, time: f64) -> bool {
        self.seconds_without_gain(served, time) >= PATIENCE
    }

    /// Whether they have stopped gaining ground, and are in no queue that moves.
    pub fn is_halted(&self, served: &ServedAt, time: f64) -> bool {
        // News of a queue's moving takes a while to come down it.
        self.seconds_without_gain(served, time) >= 1.5 * HALTED
    }

    pub fn seconds_on_last_metre(&self, time: f64) -> f32 {
        self.seconds_without_gain(&ServedAt(0.0), time)
    }

    fn seconds_without_gain(&self, served: &ServedAt, time: f64) -> f32 {
        self.gained_at.map_or(0.0, |gained| time as f32 - gained.max(served.0))
    }

    /// Towards a target, only a shorter way left is a gain, so that pacing to and fro is none.
    /// A spot may itself be moving, so towards one any move counts.
    fn update(&mut self, at: Vec2, basis: Option<(Target, Option<u32>)>, remaining: f32, now: f32) {
        if basis.is_some() && basis != self.basis {
            (self.basis, self.least_remaining) = (basis, remaining);
        }
        let has_gained = match basis {
            Some(_) => remaining <= self.least_remaining - GAIN,
            None => at.distance(self.anchor) >= GAIN,
        };
        if has_gained || self.gained_at.is_none() {
            let least_remaining = remaining;
            *self = Self {
                gained_at: Some(now),
                anchor: at,
                least_remaining,
                basis,
                has_had_way: true,
            };
        }
    }
}

type Watched = (
    (&'static Motion, &'static Itinerary),
    (&'static Activity, &'static Route, &'static Intent, &'static KnownBlockages),
    (&'static mut Journey, &'static mut Headway),
);

fn watch((site, clock): (Res<Site>, Res<BeatClock>), mut people: Query<Watched>) {
    let (time, is_due) = (clock.time(), clock.tick.is_multiple_of(clock.beats_in(INTERVAL)));
    let has_storeys = site.plan.floors.len() > 1;
    for table in people.contiguous_iter_mut().expect(IN_TABLES) {
        let ((motions, itineraries), (activities, routes, intents, known), own) = table;
        let chunks = in_chunks(column(own.0)).zip(in_chunks(column(own.1)));
        chunks.for_each(|((first, journeys), (_, headways))| {
            for ((row, journey), headway) in (first..).zip(journeys).zip(headways) {
                if has_storeys {
                    journey.reach(
                        site.spot(motions[row].place).surface,
                        clock.time_of(clock.tick + 1),
                    );
                }
                // A plugin may send them out, whatever their itinerary.
                let is_leaving = || {
                    let bound = activities[row].destination();
                    matches!(itineraries[row], Itinerary::Leaving(_))
                        || matches!(bound, Destination::Target(Target::AnyExit | Target::Exit(_)))
                };
                if journey.set_off.is_none() && is_leaving() {
                    journey.set_off = Some(time);
                }
                if !is_due {
                    continue;
                }
                let (activity, route, remaining) =
                    (&activities[row], &routes[row], intents[row].remaining);
                let is_far_from_spot = matches!(activity.destination(), Destination::Stop(_))
                    && remaining > NEAR_ENOUGH;
                if route.stranded || !(activity.is_under_way() || is_far_from_spot) {
                    headway.gained_at = None;
                    continue;
                }
                let basis = match route.bound {
                    Destination::Target(target) => Some((target, known[row].blocked_at)),
                    _ => None,
                };
                headway.update(motions[row].place.at, basis, remaining, time as f32);
            }
        });
    }
}

/// Somebody who stands behind one who gains ground, or who is being served, is in a queue that moves.
fn pass_on_service(
    (crowd, clock): (Res<Crowd>, Res<BeatClock>),
    people: Query<(Entity, &Headway, &Intent)>,
    mut served: Query<&mut ServedAt>,
) {
    let (now, beats) = (clock.time() as f32, clock.beats_in(INTERVAL));
    if !clock.tick.is_multiple_of(beats) {
        return;
    }
    let hears = |(&entity, headway, intent): (&Entity, &Headway, &Intent)| {
        headway.gained_at.filter(|gained| now - gained >= HALTED)?;
        let slot = crowd.slot_of(entity);
        let offset = |other: &Member| other.place.at - crowd.members[slot].place.at;
        let near = crowd.near(slot).map(|other| &crowd.members[other]);
        let close = near.take_while(|other| offset(other).length() < QUEUE_GAP);
        let is_before = |other: &&Member| {
            offset(other).dot(intent.direction) > FRAC_1_SQRT_2 * offset(other).length()
        };
        let ahead = close.filter(is_before).filter_map(|other| {
            let (_, theirs, their_intent) = people.get(other.entity).ok()?;
            let is_ahead = their_intent.direction.dot(intent.direction) > 0.0;
            Some(theirs.gained_at.filter(|_| is_ahead)?.max(served.get(other.entity).ok()?.0))
        });
        Some((entity, ahead.reduce(f32::max)?))
    };
    let news: Vec<_> = across_tables(people.contiguous_iter()).filter_map(hears).collect();
    for (entity, time) in news {
        let mut own = served.get_mut(entity).expect("everyone has one");
        own.0 = own.0.max(time);
    }
}
