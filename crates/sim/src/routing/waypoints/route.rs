//! Each person's way: looked over a few times a second, and followed in between.

use rayon::prelude::*;
use throng_geometry::simd::{CHUNK, prefetch};

use super::cache::{FieldCache, Key};
use super::choice::Detour;
use super::field::Anchor;
use super::guide::Guide;
use super::lane::Lane;
use super::think::{RoutingInputs, Thinker};
use crate::behaviour::Activity;
use crate::hazard::Dangers;
use crate::perception::{Crowd, KnownBlockages, KnownQueues, Queues};
use crate::prelude::*;
use crate::routing::{Router, Subgoal};
use crate::world::columns::{IN_TABLES, column, in_chunks};
use crate::world::people::{
    Body, Conditions, Destination, Intent, Itinerary, Motion, Person, Reasons, Route, StallTimers,
    Steering, Target,
};
use crate::world::site::{Site, Spot};
use crate::world::{ActiveScene, BeatClock, Phase, StateApp, Step};

/// An aim this near calls for a new look.
const AT_AIM: f32 = 0.25;
/// Somebody who stands or shuffles puts a look off until they have gone this far, or for this many seconds.
const MOVED_ON: f32 = 0.2;
const LATEST_LOOK: f32 = 0.9;
/// A crowd that rises as one would look as one. So looks that were put off are spread over a beat for
/// every so many people, up to this many beats.
const LOOKS_AT_ONCE: usize = 10_000;
const LONGEST_ROTA: usize = 8;
/// People stop this near their spot, and set off for it again when pushed this far.
const ARRIVED: f32 = 0.25;
const DISPLACED: f32 = 0.7;
/// After a barrier, this many targets get their fields in a beat, or more if that took over this many seconds.
const TARGETS_AT_ONCE: u32 = 4;
const LONGEST_RENEWAL: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Person, Choices>()
        .add_state::<Choices>()
        .init_resource::<FieldCache>()
        .add_systems(Step, prepare.in_set(Phase::Load))
        .add_systems(Step, navigate.in_set(Router::Navmesh));
}

/// What somebody keeps in mind from one look to the next. The beats between need none of it.
#[derive(Component, Clone, Copy, Debug, Default, Serialize)]
pub(super) struct Choices {
    pub detour: Option<Detour>,
    /// Whether they leave the choice of a way to the leader of their party.
    pub defers: bool,
    /// The next corner on the way to a spot or a bottleneck that is out of sight.
    pub via: Option<Spot>,
    /// What they last made straight for.
    pub anchor: Option<Anchor>,
    pub lane: Option<Lane>,
    /// The metres that they have chosen to go out of their way.
    pub detoured: f32,
    /// The beat at which they next choose.
    pub next_choice: u32,
}

impl Route {
    /// Takes note of the destination, and gives whether a new look is due.
    #[inline(always)]
    fn is_due(
        &mut self,
        destination: Destination,
        site: &Site,
        (person, motion, timers): (&Person, &Motion, &StallTimers),
        (clock, rota): (&BeatClock, u64),
    ) -> bool {
        let here = motion.place;
        match (self.bound, destination) {
            (Destination::Target(old), Destination::Target(new)) if old == new => {}
            (Destination::Stop(old), Destination::Stop(new))
            | (Destination::Through(old), Destination::Through(new))
                if old.surface == new.surface && old.at.distance_squared(new.at) < 1.0 =>
            {
                // One who walks straight at a moving spot follows it without a new look.
                if self.aim == old.at {
                    self.aim = new.at;
                }
                self.bound = destination;
            }
            _ => *self = Self { bound: destination, aim: here.at, ..Default::default() },
        }
        if let Destination::Stop(spot) = destination {
            let tolerance = if self.arrived { DISPLACED } else { ARRIVED };
            self.arrived =
                spot.surface == site.spot(here).surface && spot.at.distance(here.at) < tolerance;
        }
        let is_at_aim = self.beyond > 0.0
            && !self.stranded
            && self.aim.distance_squared(here.at) < AT_AIM * AT_AIM;
        let is_time = (clock.tick as u32).checked_sub(self.next_look).is_some_and(|late| {
            let seconds = late as f32 * clock.dt();
            let has_moved_on = motion.velocity.length() * (seconds + 0.3) > MOVED_ON;
            let is_turn = || late == 0 || person.is_turn(clock.tick, rota);
            !self.is_settled
                || timers.thwarted > 0.0
                || (has_moved_on || seconds > LATEST_LOOK) && is_turn()
        });
        (is_time || is_at_aim && !self.arrived) && !self.awaits_field(site, clock)
    }

    /// A barrier calls for every distance field anew, so targets take turns. Until theirs comes,
    /// people keep their aims.
    #[inline]
    fn awaits_field(&self, site: &Site, clock: &BeatClock) -> bool {
        let Destination::Target(Target::Zone(index) | Target::Exit(index)) = self.bound else {
            return false;
        };
        let turn = || u64::from(index / TARGETS_AT_ONCE) % clock.beats_in(LONGEST_RENEWAL);
        self.is_settled && site.recut_at.is_some_and(|recut| clock.tick < recut + turn())
    }

    #[inline(always)]
    fn intent(&self, at: Vec2) -> Intent {
        let (direction, distance) = (self.aim - at).normalize_and_length();
        let remaining = distance + self.beyond;
        let effort = match self.bound {
            _ if self.arrived || !self.beyond.is_finite() => return Intent::default(),
            _ if self.waiting => 0.0,
            Destination::Stop(_) => (remaining / 1.2).min(1.0),
            _ => 1.0,
        };
        Intent { direction, effort, remaining }
    }
}

type Starter<'a> = (&'a Person, &'a Body, &'a KnownBlockages, &'a Itinerary);

/// Makes the fields that the first people set off by, so that the first step is like any other.
fn prepare(
    (scene, site, parameters): (Res<ActiveScene>, Res<Site>, Res<Tuning>),
    mut cache: ResMut<FieldCache>,
    people: Query<(Starter, &Motion)>,
) {
    let key = |(person, body, known, itinerary): Starter| {
        let target = match *itinerary {
            Itinerary::Leaving(target) => target,
            Itinerary::Heading { visit } => {
                Target::Zone(scene.groups[person.group as usize].goal.stop(visit).zone)
            }
            _ => return None,
        };
        Some(Key::new(Destination::Target(target), body, known, &parameters))
    };
    cache.prepare(&site, people.iter().filter_map(|(who, _)| key(who)));
    for (who, motion) in &people {
        let guide = key(who).and_then(|key| cache.guide(&site, &key));
        guide.inspect(|guide| guide.survey_pocket(motion.place.cell));
    }
}

pub(super) type Traveller = (
    (&'static Person, &'static Body, &'static Steering, &'static Conditions, &'static StallTimers),
    (&'static Motion, &'static Activity),
    (&'static mut Route, &'static mut Intent, &'static mut Subgoal),
    (
        &'static mut Choices,
        &'static mut KnownBlockages,
        &'static mut KnownQueues,
        &'static mut Reasons,
    ),
);

pub(super) fn navigate(
    (site, dangers, crowd, queues): (Res<Site>, Res<Dangers>, Res<Crowd>, Res<Queues>),
    (clock, parameters): (Res<BeatClock>, Res<Tuning>),
    mut cache: ResMut<FieldCache>,
    mut people: Query<Traveller>,
) {
    let (site, is_anything_shut) = (&*site, site.has_anything_shut());
    cache.begin_round();
    let (loads, dangers, clock, parameters) = (&crowd.loads, &*dangers, &*clock, &*parameters);
    let rota = (crowd.members.len() / LOOKS_AT_ONCE).clamp(1, LONGEST_ROTA) as u64;
    let key =
        |thinker: &Thinker| Key::new(thinker.route.bound, thinker.body, thinker.known, parameters);
    let look = |(thinker, intent): &mut (Thinker, &mut Intent), guide: Guide| {
        if thinker.route.next_look == 0 {
            *thinker.choices = Default::default();
        }
        let guide = Guide { trusted: thinker.choices.anchor, ..guide };
        thinker.think(&RoutingInputs {
            guide,
            loads,
            queues: &queues,
            dangers,
            clock,
            parameters,
            is_anything_shut,
        });
        **intent = thinker.route.intent(thinker.place.at);
    };
    let mut without_field = Vec::new();
    for table in people.contiguous_iter_mut().expect(IN_TABLES) {
        let (
            (persons, bodies, steerings, conditions, stall_timers),
            (motions, activities),
            way,
            mind,
        ) = table;
        let ways = (in_chunks(column(way.0)), in_chunks(column(way.1)), in_chunks(column(way.2)));
        let minds = (
            in_chunks(column(mind.0)),
            in_chunks(column(mind.1)),
            in_chunks(column(mind.2)),
            in_chunks(column(mind.3)),
        );
        let chunks = (ways, minds).into_par_iter().map(|chunk| {
            let (
                ((first, routes), (_, intents), (_, subgoals)),
                ((_, choices), (_, known), (_, known_queues), (_, reasons)),
            ) = chunk;
            let ways = routes.iter_mut().zip(intents).zip(subgoals);
            let minds = choices.iter_mut().zip(known).zip(known_queues.iter_mut().zip(reasons));
            // Those who are due are scattered, so all their memory is asked for before any is needed.
            let mut due = Vec::with_capacity(CHUNK / 4);
            for (row, (((route, intent), subgoal), ((choices, known), (known_queues, reasons)))) in
                (first..).zip(ways.zip(minds))
            {
                let place = motions[row].place;
                let destination = subgoal.0.take().unwrap_or(activities[row].destination());
                match destination {
                    Destination::Steer(own) => {
                        (*route, *intent) =
                            (Route { bound: destination, ..Default::default() }, own)
                    }
                    Destination::Nowhere => (*route, *intent) = Default::default(),
                    _ if route.is_due(
                        destination,
                        site,
                        (&persons[row], &motions[row], &stall_timers[row]),
                        (clock, rota),
                    ) =>
                    {
                        prefetch(choices);
                        prefetch(known);
                        let thinker = Thinker {
                            person: prefetch(&persons[row]),
                            body: prefetch(&bodies[row]),
                            steering: prefetch(&steerings[row]),
                            conditions: &conditions[row],
                            timers: prefetch(&stall_timers[row]),
                            place,
                            route,
                            choices,
                            known,
                            known_queues,
                            reasons,
                        };
                        due.push((thinker, intent));
                    }
                    _ => *intent = route.intent(place.at),
                }
            }
            // Those whose distance field is yet to be made are left.
            due.retain_mut(|due| {
                cache.guide(site, &key(&due.0)).map(|guide| look(due, guide)).is_none()
            });
            due.shrink_to_fit();
            due
        });
        without_field.extend(chunks.collect::<Vec<_>>());
    }
    without_field.retain(|chunk| !chunk.is_empty());
    if !without_field.is_empty() {
        cache.prepare(site, without_field.iter().flatten().map(|due| key(&due.0)));
        without_field.into_par_iter().flatten().for_each(|mut due| {
            let guide = cache.guide(site, &key(&due.0)).expect("the key was prepared");
            look(&mut due, guide);
        });
    }
}
