//! Each stroller's progress along their trip, and their pauses.

use std::sync::Arc;

use rayon::prelude::*;
use throng_geometry::Segment;
use throng_geometry::mesh::Place;
use throng_model::parameters::Strolling;
use throng_model::town::TRIP_LENGTHS;
use throng_scene::checker::LATEST;
use throng_scene::town::stroll::Stroll;
use throng_trips::{Landscape, NodeId, TripRequest};

use super::streets::{Streets, Towns};
use crate::behaviour::{Priority, Proposal, Proposals};
use crate::perception::KnownBlockages;
use crate::prelude::*;
use crate::world::people::{Destination, Itinerary, Locomotion, Motion, Person, Reasons};
use crate::world::site::{Site, Spot};
use crate::world::{ActiveScene, BeatClock, HooksApp, StateApp};

/// Seconds between a stroller's thoughts, and between tries when no street is open.
const THINK_EVERY: f32 = 0.5;
const RETRY_AFTER: f32 = 5.0;

/// This near their aim people look for the next in view, and this near they take it unseen.
const NEARING: f32 = 4.0;
const REACHED: f32 = 1.5;

/// How many nodes ahead people aim, which rounds off jogs; and how many they check for blockages.
const LOOK_AHEAD: usize = 3;
const FORESIGHT: usize = 8;
/// After getting no nearer for this many seconds, a stroller goes somewhere else.
const PATIENCE: f32 = 20.0;

pub(super) fn plugin(app: &mut App) {
    app.add_state::<Stroller>()
        .add_figures(|world, figures| {
            let Some(mut query) = world.try_query::<&Stroller>() else {
                return;
            };
            let strollers: Vec<_> = query.iter(world).collect();
            figures.set(
                &["strolling", "trips"],
                strollers.iter().map(|own| u64::from(own.trips)).sum::<u64>(),
            );
            let longest = strollers.iter().map(|own| own.longest_stall).fold(0.0, f32::max);
            figures
                .set(&["strolling", "longest_stall"], (f64::from(longest) * 10.0).round() / 10.0);
        })
        .add_inspection(|world, person, inspection| {
            let Some((own, aim)) = person.get::<Stroller>().and_then(|own| Some((own, own.aim?)))
            else {
                return;
            };
            if let Some(streets) =
                world.resource::<Towns>().streets(world.resource(), aim.surface as usize)
            {
                inspection
                    .route
                    .extend(own.ahead().iter().map(|&node| (aim.surface, streets.spot(node).at)));
            }
        })
        .register_required_components::<Person, Stroller>();
}

#[derive(Component, Clone, Debug, Default, Serialize)]
pub(super) struct Stroller {
    way: Option<Arc<[NodeId]>>,
    /// How many of its nodes they have aimed at.
    taken: u32,
    /// None until they have a trip, and again at its end.
    aim: Option<Spot>,
    /// Where they stand, and until when.
    pub rest: Option<(Spot, f32)>,
    next_rest: f32,
    pub trips: u32,
    /// How near to their aim they were when they last gained a metre, and the seconds since.
    nearest: f32,
    stalled: f32,
    longest_stall: f32,
    /// Whether their ways are given to them, in place of trips.
    pub is_led: bool,
}

impl Stroller {
    fn ahead(&self) -> &[NodeId] {
        &self.way.as_deref().unwrap_or_default()[self.taken as usize..]
    }

    pub fn take(&mut self, way: Vec<NodeId>) {
        (self.way, self.taken, self.aim) = (Some(way.into()), 0, None);
        self.trips += 1;
    }

    /// Gives up the way, and any pause on it.
    pub fn stop(&mut self) {
        (self.way, self.taken, self.aim, self.rest) = (None, 0, None, None);
    }

    pub fn is_at_end(&self) -> bool {
        self.aim.is_none() && self.ahead().is_empty()
    }
}

/// One stroller, about to think.
struct Thought<'a> {
    person: &'a Person,
    here: Place,
    known: &'a KnownBlockages,
    own: &'a mut Stroller,
    reasons: Mut<'a, Reasons>,
    habit: &'a Stroll,
    landscape: Option<&'a Landscape>,
    streets: Streets<'a>,
}

type StrollerParts = (
    (
        &'static Person,
        &'static Motion,
        &'static KnownBlockages,
        &'static Itinerary,
        &'static Locomotion,
    ),
    (&'static mut Stroller, &'static mut Proposals, &'static mut Reasons),
);

/// Strollers who are sent to an exit go there, if the town has one.
pub(super) fn is_strolling(itinerary: &Itinerary, site: &Site) -> bool {
    matches!(itinerary, Itinerary::Staying(_)) || site.plan.ordinary_exits().is_empty()
}

pub(super) fn stroll(
    (scene, site, towns): (Res<ActiveScene>, Res<Site>, Res<Towns>),
    (clock, parameters): (Res<BeatClock>, Res<Tuning>),
    mut people: Query<StrollerParts>,
) {
    let interval = clock.beats_in(THINK_EVERY);
    let mut thinking = Vec::new();
    for ((person, motion, known, itinerary, locomotion), (own, mut proposals, reasons)) in
        &mut people
    {
        let group = &scene.groups[person.group as usize];
        let Some(habit) = group.goal.stroll.as_ref().filter(|_| is_strolling(itinerary, &site))
        else {
            continue;
        };
        let destination = match (own.rest, own.aim) {
            (Some((spot, _)), _) => Destination::Stop(spot),
            (None, Some(aim)) => Destination::Through(aim),
            (None, None) => Destination::Nowhere,
        };
        proposals.offer(Proposal::new(Priority::STROLL, destination, "strolling"));
        let can_move = !locomotion.is_lying();
        if can_move
            && person.is_turn(clock.tick, interval)
            && let Some(streets) = towns.streets(&site, group.placement.floor)
        {
            let landscape = towns.landscapes[person.group as usize].as_ref();
            thinking.push(Thought {
                person,
                here: motion.place,
                known,
                own: own.into_inner(),
                reasons,
                habit,
                landscape,
                streets,
            });
        }
    }
    thinking.par_iter_mut().with_min_len(64).for_each(|thought| {
        thought.think(&clock, &parameters.strolling, interval as f32 * clock.dt())
    });
}

impl Thought<'_> {
    fn think(&mut self, clock: &BeatClock, numbers: &Strolling, elapsed: f32) {
        let now = clock.time() as f32;
        if self.is_hindered(numbers) {
            self.reasons.note(clock.time(), "the street ahead is no good: strolling elsewhere");
            self.own.stop();
        }
        self.own.rest.take_if(|&mut (_, until)| now >= until);
        if self.own.rest.is_some() {
            return;
        }
        self.note_progress(elapsed);
        self.look_ahead(numbers);
        if self.own.is_at_end() && !self.own.is_led {
            self.set_out(clock, numbers);
            self.look_ahead(numbers);
        }
        // Nobody stops to look about them with a danger on their mind.
        if now >= self.own.next_rest
            && self.known.blockages().iter().all(|known| known.disc().is_none())
        {
            let mut random = self.person.stream_on("pause", clock.tick);
            let pause = if self.own.next_rest > 0.0 {
                self.habit.pause.draw(&mut random, 0.0..=LATEST as f32)
            } else {
                0.0
            };
            if pause > 0.0 {
                self.rest(now + pause);
            }
            self.own.next_rest =
                now + pause + self.habit.walk.draw(&mut random, 1.0..=LATEST as f32);
        }
    }

    fn rest(&mut self, until: f32) {
        self.own.rest = Some((self.streets.site.spot(self.here), until));
    }

    fn is_hindered(&self, numbers: &Strolling) -> bool {
        let Some(aim) = self.own.aim.filter(|_| !self.known.blockages().is_empty()) else {
            return false;
        };
        let nodes = self.own.ahead().iter().take(FORESIGHT).map(|&node| self.streets.spot(node).at);
        let points: Vec<Vec2> = nodes.collect();
        let steps = points.windows(2).map(|step| (Segment::new(step[0], step[1]), numbers.berth));
        // Their own line strays from the street's, so it need only keep out of the danger itself.
        let own_line =
            [(self.here.at, aim.at)].into_iter().chain(points.first().map(|&next| (aim.at, next)));
        let mut all = own_line.map(|(from, to)| (Segment::new(from, to), 0.0)).chain(steps);
        !all.all(|(step, berth)| self.streets.allows(self.known, berth, step))
    }

    fn note_progress(&mut self, elapsed: f32) {
        let own = &mut *self.own;
        let Some(distance) = own.aim.map(|aim| aim.at.distance(self.here.at)) else {
            return;
        };
        if distance <= own.nearest - 1.0 {
            (own.nearest, own.stalled) = (distance, 0.0);
        } else {
            own.stalled += elapsed;
            own.longest_stall = own.longest_stall.max(own.stalled);
            if own.stalled >= PATIENCE && own.stalled % PATIENCE < elapsed {
                own.stop();
            }
        }
    }

    /// Near their aim, they take the farthest of the next few nodes that is in view.
    fn look_ahead(&mut self, numbers: &Strolling) {
        let (here, streets) = (self.here, self.streets);
        let distance = self.own.aim.map_or(0.0, |aim| aim.at.distance(here.at));
        if distance > NEARING {
            return;
        }
        let side = (numbers.keep_right + numbers.side_spread * self.person.stream("side").normal())
            .clamp(-1.0, 1.0);
        let way = self.own.way.as_deref().unwrap_or_default();
        let aim_at = |index: usize| {
            let from = index.checked_sub(1).map_or(here.at, |before| streets.spot(way[before]).at);
            (index, streets.beside(way[index], from, side))
        };
        let choices = self.own.taken as usize..way.len().min(self.own.taken as usize + LOOK_AHEAD);
        let in_view =
            choices.clone().rev().map(aim_at).find(|&(_, spot)| streets.site.is_clear(here, spot));
        if in_view.is_none() && distance > REACHED {
            return;
        }
        let next = in_view.or_else(|| choices.map(aim_at).next());
        self.own.aim = next.map(|(_, spot)| spot);
        if let Some((index, spot)) = next {
            // What was gained on the last aim counts towards the next metre.
            let gained = (self.own.nearest - distance).clamp(0.0, 1.0);
            (self.own.taken, self.own.nearest) =
                (index as u32 + 1, spot.at.distance(here.at) + gained);
        }
    }

    fn set_out(&mut self, clock: &BeatClock, numbers: &Strolling) {
        let (streets, habit) = (self.streets, self.habit);
        let allowed = |from: Vec2, to: NodeId| {
            streets.allows(self.known, numbers.berth, Segment::new(from, streets.spot(to).at))
        };
        let mut random = self.person.stream_on("trip", self.own.trips.into());
        let length = habit
            .length
            .draw(&mut random, *TRIP_LENGTHS.start() as f32..=*TRIP_LENGTHS.end() as f32)
            .into();
        let request = TripRequest {
            length,
            alpha: habit.alpha,
            tastes: habit.tastes.by_class(),
            variety: habit.variety,
            landscape: self.landscape,
        };
        let start = streets.nearest(self.here, |node| allowed(self.here.at, node));
        let step_allowed =
            |from, to| self.known.blockages().is_empty() || allowed(streets.spot(from).at, to);
        match start.map(|start| streets.network.trip_by(start, &request, &mut random, step_allowed))
        {
            Some(trip) if trip.legs > 0 => self.own.take(trip.nodes),
            _ => {
                self.reasons.note(clock.time(), "no open street: waiting");
                self.rest(clock.time() as f32 + RETRY_AFTER);
            }
        }
    }
}
