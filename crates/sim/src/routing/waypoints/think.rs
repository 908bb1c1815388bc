//! One look at the way ahead: find it, choose it, and notice what blocks it.

use glam::Vec2;
use smallvec::SmallVec;
use throng_geometry::mesh::Place;
use throng_model::parameters::Parameters;
use throng_model::personality::Choice;

use super::choice::{Chooser, Detour};
use super::field::Anchor;
use super::guide::{Guide, Leg};
use super::lane::Lane;
use super::notice::{Lookout, News};
use super::opening::{just_past, nearest_on, through_opening};
use super::passage::BLOCKED;
use super::route::Choices;
use super::search::first_stretch;
use super::wait::Judge;
use crate::hazard::Dangers;
use crate::perception::{Blockage, KnownBlockages, KnownQueues, Loads, Queues};
use crate::world::BeatClock;
use crate::world::people::{
    Body, Conditions, Destination, Person, Reasons, Route, StallTimers, Steering,
};
use crate::world::site::{Bottleneck, Spot};

/// A chosen spot this near has been passed.
const VIA_PASSED: f32 = 1.5;
/// A chosen bottleneck has been passed, or one beside it, by those this near on its far side.
const BOTTLENECK_PASSED: f32 = 6.0;
/// Above this density, people weigh their way half as often, and look to either side at one angle a time.
const THICK: f32 = 1.0;
/// At this density, people go with the crowd, and at most edge over to the next gate.
const HEMMED_IN: f32 = 3.5;
/// After pressing in vain for this many seconds, people fall back on the shortest way.
const GIVES_UP_AFTER: f32 = 0.5;
/// Up to this density, people cut corners.
const ROOMY: f32 = 0.4;
/// About a stair, a crowd counts for this many times as much.
const STAIRWELL: f32 = 4.0;
/// How near people go to a blockage to wait, and how near to a danger.
const WAIT_NEAR: f32 = 1.0;
const WAIT_CLEAR_OF_DANGER: f32 = 3.0;

pub struct RoutingInputs<'a> {
    pub guide: Guide<'a>,
    pub loads: &'a Loads,
    pub queues: &'a Queues,
    pub dangers: &'a Dangers,
    pub clock: &'a BeatClock,
    pub parameters: &'a Parameters,
    pub is_anything_shut: bool,
}

pub struct Thinker<'a> {
    pub person: &'a Person,
    pub body: &'a Body,
    pub steering: &'a Steering,
    pub conditions: &'a Conditions,
    pub timers: &'a StallTimers,
    pub place: Place,
    pub route: &'a mut Route,
    pub choices: &'a mut Choices,
    pub known: &'a mut KnownBlockages,
    pub known_queues: &'a mut KnownQueues,
    pub reasons: &'a mut Reasons,
}

/// The stretch that somebody is to walk.
struct Stretch {
    to: Vec2,
    /// From where they stand to the destination.
    cost: f32,
    /// The same stretch as a leg of a distance field, if it is one.
    leg: Option<Leg>,
}

impl Thinker<'_> {
    pub fn think(&mut self, world: &RoutingInputs) {
        let (guide, here) = (&world.guide, self.place);
        self.choices.via.take_if(|via| !guide.is_straight(here, *via));
        self.choices.detour.take_if(
            |detour| matches!(detour, Detour::By(spot) if !guide.is_straight(here, *spot)),
        );
        let stretch = match self.route.bound {
            Destination::Stop(spot) | Destination::Through(spot) => self.towards_spot(guide, spot),
            _ => self.towards_target(world),
        };
        let stretch = stretch.unwrap_or(Stretch { to: here.at, cost: f32::INFINITY, leg: None });
        let room = self.body.radius + world.parameters.walking.wall_margin;
        self.route.aim = guide.round_corner(here, stretch.to, room);
        self.route.beyond = (stretch.cost - self.route.aim.distance(here.at)).max(0.0);
        if stretch.cost >= BLOCKED && !self.route.stranded {
            self.reasons.note(world.clock.time(), "no open way known: waiting");
        }
        self.route.stranded = stretch.cost >= BLOCKED;

        // With a long straight ahead, or with no way at all, there is less to watch for.
        let is_dull = self.route.aim.distance(here.at) > 5.0
            || self.route.arrived
            || stretch.cost.is_infinite();
        let interval = world.parameters.routing.look_interval * if is_dull { 3.0 } else { 1.0 };
        self.route.next_look = self.next_turn(world.clock, interval);
        (self.route.waiting, self.route.is_settled) = (false, true);
        if world.is_anything_shut
            || !world.dangers.0.is_empty()
            || !self.known.blockages().is_empty()
        {
            self.watch(world, &stretch);
        }
    }

    /// The next beat of a round that differs from person to person, which spreads the work.
    fn next_turn(&self, clock: &BeatClock, seconds: f32) -> u32 {
        let (tick, interval) = (clock.tick as u32, clock.beats_in(seconds) as u32);
        tick + interval - tick.wrapping_add(self.person.id.0) % interval
    }

    fn towards_spot(&mut self, guide: &Guide, spot: Spot) -> Option<Stretch> {
        let here = self.place;
        if guide.is_straight(here, spot) {
            self.choices.via = None;
            return Some(Stretch { to: spot.at, cost: spot.at.distance(here.at), leg: None });
        }
        let (via, cost) = match self.choices.via.filter(|via| via.at.distance(here.at) > 0.6) {
            Some(via) => (via, self.route.beyond + self.route.aim.distance(here.at)),
            None => first_stretch(guide, here, guide.site.locate(spot)?)?,
        };
        self.choices.via = Some(via);
        Some(Stretch { to: via.at, cost, leg: None })
    }

    fn towards_target(&mut self, world: &RoutingInputs) -> Option<Stretch> {
        let (guide, here) = (&world.guide, self.place);
        let shortest = guide.first_leg(here)?;
        self.choices.anchor = Some(shortest.anchor);
        let is_thwarted = self.timers.thwarted > GIVES_UP_AFTER;
        self.choices.lane.take_if(|_| is_thwarted);
        let bottlenecks = &guide.site.ground.bottlenecks;
        self.choices.detour.take_if(|detour| {
            shortest.cost >= BLOCKED
                || match *detour {
                    Detour::By(spot) => {
                        spot.at.distance(here.at) < VIA_PASSED
                            || is_thwarted
                            || self.timers.density >= HEMMED_IN
                    }
                    Detour::Through(id) => bottlenecks
                        .get(id)
                        .is_none_or(|chosen| chosen.is_passed_at(here.at, BOTTLENECK_PASSED)),
                }
        });
        if world.clock.tick as u32 >= self.choices.next_choice && shortest.cost < BLOCKED {
            self.choose(world, shortest);
        }
        let detour = self.choices.detour.and_then(|detour| match detour {
            Detour::By(spot) => {
                let cost = shortest.cost.max(spot.at.distance(here.at) + 0.1);
                Some(Stretch { to: spot.at, cost, leg: None })
            }
            Detour::Through(id) => self.towards_bottleneck(guide, bottlenecks.get(id)?),
        });
        if detour.is_some() {
            return detour;
        }
        (self.choices.detour, self.choices.via) = (None, None);
        if let Some(to) = self.keep_lane(world, shortest) {
            return Some(Stretch { to, cost: shortest.cost, leg: Some(shortest) });
        }
        // The edge of a goal is not yet inside it.
        let overshoot = if matches!(shortest.anchor, Anchor::Waypoint(_)) { 0.0 } else { 0.3 };
        let to = shortest.to + (shortest.to - here.at).normalize_or_zero() * overshoot;
        Some(Stretch { to, cost: shortest.cost, leg: Some(shortest) })
    }

    fn towards_bottleneck(&mut self, guide: &Guide, chosen: &Bottleneck) -> Option<Stretch> {
        let (here, line) = (self.place.at, chosen.line);
        let beyond = guide.first_leg(chosen.beyond())?.cost;
        let at = nearest_on(line, here, 1.5 * self.body.radius) - chosen.onward * 0.01;
        self.route.beyond = (self.route.beyond - beyond).max(0.0);
        let stretch = self.towards_spot(guide, Spot { at, ..chosen.spot() })?;
        let to =
            if stretch.to == at { just_past(here, at + chosen.onward * 0.03) } else { stretch.to };
        Some(Stretch { to, cost: stretch.cost + beyond, leg: None })
            .filter(|stretch| stretch.cost < BLOCKED)
    }

    fn keep_lane(&mut self, world: &RoutingInputs, shortest: Leg) -> Option<Vec2> {
        let (guide, here) = (&world.guide, self.place);
        // A stream thins out on a landing, and would bunch at the inner rail before it felt crowded again.
        let density = match guide.site.ground.is_near_join(here.cell) {
            true => self
                .timers
                .density
                .max(STAIRWELL * world.loads.others_about(guide.site.mesh(), here.cell)),
            false => self.timers.density,
        };
        let crowding = ((density - ROOMY) / ROOMY).min(1.0);
        let spread =
            if shortest.cost < BLOCKED { crowding * world.parameters.walking.fanning } else { 0.0 };
        let room = self.body.radius + world.parameters.walking.wall_margin;
        if let Some(at) =
            (spread > 0.0).then(|| through_opening(guide, shortest, room, spread)).flatten()
        {
            self.choices.lane = None;
            return Some(at);
        }
        self.choices.lane.take_if(|lane| shortest.cost >= BLOCKED || !lane.lies_ahead(guide, here));
        if self.choices.lane.is_none() && spread > 0.0 && self.timers.thwarted == 0.0 {
            self.choices.lane = Lane::pick(guide, shortest, spread);
        }
        self.choices.lane.map(|lane| lane.at)
    }

    fn choose(&mut self, world: &RoutingInputs, shortest: Leg) {
        let (routing, now) = (&world.parameters.routing, world.clock.time() as f32);
        let is_first = self.choices.next_choice == 0;
        let is_in_thick = self.timers.density > THICK;
        let slowness = |is_so: bool| if is_so { 2.0 } else { 1.0 };
        let interval = routing.choice_interval
            * slowness(is_in_thick)
            * slowness(is_in_thick && self.timers.held > 0.0);
        self.choices.next_choice = self.next_turn(world.clock, interval);
        let round =
            (world.clock.tick + u64::from(self.person.id.0)) / world.clock.beats_in(interval);
        let choice =
            if self.timers.density < HEMMED_IN { self.steering.choice } else { Choice::Nearest };
        let near = self.conditions.notice_range(world.parameters);
        let chooser = Chooser {
            guide: world.guide,
            loads: world.loads,
            judge: Judge {
                site: world.guide.site,
                queues: world.queues,
                known: self.known_queues,
                rules: routing,
                here: self.place,
                now,
                speed: self.steering.speed,
                near,
                far: near.max(routing.queue_range * self.conditions.sight),
            },
            parameters: world.parameters,
            choice,
            patience: routing.detour_budget - self.choices.detoured,
            glimpse: (is_in_thick && choice != Choice::Alternative).then_some(round as usize),
        };
        let mut way = chooser.present(shortest, self.choices.detour);
        // Of a crowd that sets off together, nobody can tell at once where the queues will be.
        let is_too_soon =
            is_first && way.wait.bottlenecks[1].is_some() && choice != Choice::Alternative;
        if is_too_soon {
            let counted = world.clock.tick + world.clock.beats_in(Queues::INTERVAL) + 1;
            self.choices.next_choice = self.choices.next_choice.max(counted as u32);
        }
        let better =
            if self.choices.defers || is_too_soon { None } else { chooser.better(shortest, &way) };
        let is_change_of_mind =
            better.as_ref().is_some_and(|better| chooser.is_change_of_mind(&way, better));
        // Only a queue that held them up is worth keeping in mind.
        let site = world.guide.site;
        for at in way.wait.noticed.iter().filter_map(|&id| site.ground.bottlenecks.get(id)) {
            if way.wait.metres > 0.0 || self.known_queues.recall(at.id, now).is_some() {
                self.known_queues.note(at.id, now, world.queues.clears_in(site, routing, at, near));
            }
        }
        if let Some(better) = better {
            let spent = better.extra.max(1.0) / 2.0;
            let (reason, spent) = match (choice, better.detour) {
                (_, None) => ("the queue has shortened: taking the shortest way", 0.0),
                (Choice::Alternative, Some(Detour::By(_))) => {
                    ("on impulse: trying another way", routing.detour_budget)
                }
                (Choice::Emptiest, _) => ("people ahead: taking an emptier way", spent),
                _ => ("a queue ahead: taking a quicker way", spent),
            };
            self.choices.detoured += spent;
            self.reasons.note(world.clock.time(), reason);
            if is_change_of_mind {
                self.known_queues.note_turn(way.bearing, better.bearing);
            }
            (way, self.choices.via) = (better, None);
        }
        self.route.wait = way.wait.metres / self.steering.speed;
        (self.choices.detour, self.route.bottlenecks) = (way.detour, way.wait.bottlenecks);
    }

    fn watch(&mut self, world: &RoutingInputs, stretch: &Stretch) {
        let (guide, here, range) =
            (world.guide, self.place, self.conditions.notice_range(world.parameters));
        let lookout = Lookout {
            site: guide.site,
            dangers: world.dangers,
            here,
            range,
            is_anything_shut: world.is_anything_shut,
        };
        let legs = stretch.leg.into_iter().flat_map(|first| guide.legs(first));
        let legs: SmallVec<[Leg; 6]> =
            legs.take_while(|leg| leg.from.at.distance(here.at) < range).take(6).collect();
        let way: SmallVec<[_; 6]> = [(here, stretch.to)]
            .into_iter()
            .chain(legs.iter().skip(1).map(|leg| (leg.from, leg.to)))
            .collect();
        let goal = legs.last().and_then(|leg| match leg.anchor {
            Anchor::Goal(goal) | Anchor::Piece(goal, _) => {
                Some(guide.field.goals[usize::from(goal)].0)
            }
            Anchor::Waypoint(_) => None,
        });
        if let Some(news) = lookout.news(self.known, &way, goal) {
            self.take_in(news, world);
        }
        self.keep_away(&lookout, world);
    }

    fn take_in(&mut self, news: News, world: &RoutingInputs) {
        let (site, time, tick) = (world.guide.site, world.clock.time(), world.clock.tick as u32);
        match news {
            News::Seen(blockage) => _ = self.known.learn(blockage),
            News::Blocked(blockage) => {
                if self.known.learn(blockage) {
                    self.known.blocked_at = Some(tick);
                }
                self.reasons.note(
                    time,
                    format!("way blocked by {}: going another way", blockage.name(site)),
                );
            }
            News::Cleared(blockage) => {
                self.known.forget(blockage);
                self.reasons
                    .note(time, format!("{} no longer blocks the way", blockage.name(site)));
            }
        }
        (self.choices.detour, self.choices.via) = (None, None);
        self.choices.anchor = None;
        (self.route.next_look, self.route.is_settled) = (tick + 1, false);
    }

    /// Those with nowhere to go back away from dangers, wait at blockages, and in time try elsewhere.
    fn keep_away(&mut self, lookout: &Lookout, world: &RoutingInputs) {
        let (tick, here, routing) =
            (world.clock.tick as u32, self.place.at, &world.parameters.routing);
        let is_idle = self.route.stranded || matches!(self.route.bound, Destination::Stop(_));
        if !is_idle {
            return;
        }
        // It is felt through a door, so they need not go up to it to wait.
        if self.route.stranded && self.known.knows_of_deadly_air() {
            self.route.waiting = true;
            return;
        }
        let mut out_of_view = Vec::new();
        let is_stranded = self.route.stranded;
        let heeded = self.known.blockages().iter().filter(|it| is_stranded || it.disc().is_some());
        for &blockage in heeded {
            let distance = lookout.distance(blockage);
            let keep = if blockage.disc().is_some() {
                routing.danger_margin + WAIT_CLEAR_OF_DANGER
            } else {
                WAIT_NEAR
            };
            if let Some((centre, _)) =
                blockage.disc().filter(|_| distance < routing.danger_margin + 0.5)
            {
                self.route.aim = here + (here - centre.at).normalize_or(Vec2::X) * 2.0;
                (self.route.beyond, self.route.arrived, self.route.waiting) = (1.0, false, false);
                return;
            } else if distance < keep && self.route.stranded {
                self.route.waiting = true;
            } else if distance.is_infinite() && !matches!(blockage, Blockage::TooTight { .. }) {
                out_of_view.push(blockage);
            }
        }
        let stranded_for = tick - self.known.blocked_at.unwrap_or(0);
        if self.route.stranded
            && u64::from(stranded_for) > world.clock.beats_in(routing.retry_after)
        {
            out_of_view.into_iter().for_each(|blockage| self.known.forget(blockage));
        }
    }
}
