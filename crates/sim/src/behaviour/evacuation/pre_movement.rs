//! Pre-movement: the time between a person's first cue and their setting off.
//!
//! Each person draws one pre-movement time. A cue shortens it by that cue's factor, and the earliest
//! start wins.

use rayon::prelude::*;
use throng_model::distribution::Distribution;
use throng_model::frame::{PersonId, Posture};
use throng_model::parameters::Response;
use throng_model::random::{Digest, Stream};
use throng_scene::checker::LATEST;
use throng_scene::goal::Ending;
use throng_scene::group::Group;

use super::{Alarm, Shelter};
use crate::behaviour::{Authority, Companion, Directable, Directed, Directions};
use crate::hazard::Exposure;
use crate::perception::{Crowd, KnownBlockages};
use crate::prelude::*;
use crate::world::columns::across_tables;
use crate::world::people::{
    Itinerary, Locomotion, Motion, Person, Route, Situation, Stimuli, Target,
};
use crate::world::rows::everyone;
use crate::world::site::Site;
use crate::world::{ActiveScene, BeatClock, Clock, HooksApp, StateApp};

/// How often people glance at their neighbours, in seconds, and how far, in metres.
const GLANCE: f32 = 1.0;
const NEIGHBOURHOOD: f32 = 8.0;

/// Nobody lingers once what they perceive is this alarming, as is smoke in which they see 5 m.
pub const ALARMING: f32 = 0.4;
/// This drives even a steward off.
pub const UNBEARABLE: f32 = 0.9;

/// The deviation of the logarithm of the delay, in a group that gives none. Ours.
const USUAL_SPREAD: f32 = 0.6;

pub(super) fn plugin(app: &mut App) {
    app.add_state::<PreMovement>().add_inspection(|_, person, inspection| {
        let due = person.get::<PreMovement>().filter(|pre_movement| pre_movement.cue.is_some());
        inspection.facts.extend(due.map(|due| ("Sets off at", format!("{:.1} s", due.leaves_at))));
    });
}

/// What tells somebody to leave.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Cue {
    Alarm,
    Others,
    Announcement,
    Danger,
    Steward,
    Warning,
    Harm,
    Summons,
}

impl Cue {
    /// What it leaves of a pre-movement time.
    fn shorten(self, delay: f32, rules: &Response) -> f32 {
        match self {
            Self::Alarm => delay,
            Self::Others => delay * rules.after_others,
            Self::Announcement => delay * rules.after_announcement,
            Self::Danger => delay * rules.after_danger,
            Self::Steward => delay * rules.after_steward,
            Self::Warning => delay.min(rules.usual_delay),
            Self::Harm | Self::Summons => 0.0,
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::Alarm => "heard the alarm",
            Self::Others => "saw others leave",
            Self::Announcement => "heard an announcement",
            Self::Danger => "saw signs of danger",
            Self::Steward => "told by a steward",
            Self::Warning => "warned of a danger",
            Self::Harm => "in danger",
            Self::Summons => "called to help",
        }
    }
}

#[derive(Component, Clone, Copy, Debug, Serialize)]
pub struct PreMovement {
    delay: f32,
    /// When they had their first cue.
    pub alerted: Option<f64>,
    /// The cue that starts them soonest, and when.
    cue: Option<Cue>,
    leaves_at: f32,
    /// Whether they have set off.
    pub gone: bool,
    /// Whether a steward has spoken to them.
    pub told: bool,
}

impl PreMovement {
    /// When a cue would start them, if that is any sooner.
    fn hastened_by(&self, cue: Cue, time: f64, rules: &Response) -> Option<f32> {
        let due = time as f32 + cue.shorten(self.delay, rules);
        (due < self.leaves_at && !self.gone).then_some(due)
    }

    pub fn take(&mut self, cue: Cue, time: f64, rules: &Response) {
        self.alerted.get_or_insert(time);
        if let Some(due) = self.hastened_by(cue, time, rules) {
            (self.cue, self.leaves_at) = (Some(cue), due);
        }
    }
}

pub(super) fn initialise(
    mut commands: Commands,
    (scene, site, parameters): (Res<ActiveScene>, Res<Site>, Res<Tuning>),
    mut people: Query<
        (Entity, &Person, &Motion, &Directions, &mut Itinerary),
        Without<PreMovement>,
    >,
) {
    let usual = Distribution::LogNormal(
        libm::logf(parameters.response.usual_delay.max(1e-3)),
        USUAL_SPREAD,
    );
    for (entity, person, motion, directions, mut itinerary) in &mut people {
        let group = &scene.groups[person.group as usize];
        let (given, has_duty) = (group.response.pre_movement, group.response.has_duty());
        let waits_for_cue = (given.is_some() || has_duty) && !directions.are_binding();
        if waits_for_cue && *itinerary == Itinerary::Leaving(way_out(group)) {
            *itinerary = Itinerary::Staying(site.spot(motion.place));
        }
        let delay =
            given.unwrap_or(usual).draw(&mut person.stream("pre-movement"), 0.0..=LATEST as f32);
        let pre_movement = PreMovement {
            delay,
            alerted: None,
            cue: None,
            leaves_at: f32::INFINITY,
            gone: false,
            told: false,
        };
        commands.entity(entity).insert((pre_movement, Shelter::default()));
    }
}

pub fn way_out(group: &Group) -> Target {
    match group.goal.ending {
        Ending::Exit(exit) => Target::Exit(exit),
        _ => Target::AnyExit,
    }
}

/// Those who see most of their neighbours leave, in order. It is settled before anyone sets off in
/// this step, so that nobody's glance depends on who was asked first.
pub(super) fn glance(
    (site, crowd): (Res<Site>, Res<Crowd>),
    (parameters, clock): (Res<Tuning>, Res<BeatClock>),
    people: Query<(Entity, &Person, &PreMovement)>,
    states: Query<&PreMovement>,
) -> Vec<PersonId> {
    let (time, interval) = (clock.time(), clock.beats_in(GLANCE));
    let is_swayed = |&(&entity, person, own): &(&Entity, &Person, &PreMovement)| {
        own.hastened_by(Cue::Others, time, &parameters.response).is_some()
            && person.is_turn(clock.tick, interval)
            && others_leave(&site, &crowd, entity, &states)
    };
    let swayed = across_tables(people.contiguous_iter()).filter(is_swayed);
    let mut swayed: Vec<_> = swayed.map(|(_, person, _)| person.id).collect();
    swayed.sort_unstable();
    swayed
}

/// Whether most of those in view nearby have set off.
fn others_leave(site: &Site, crowd: &Crowd, person: Entity, states: &Query<&PreMovement>) -> bool {
    let slot = crowd.slot_of(person);
    let is_gone =
        |&other: &usize| states.get(crowd.members[other].entity).is_ok_and(|state| state.gone);
    let is_near = |&other: &usize| {
        crowd.members[other].place.at.distance(crowd.members[slot].place.at) < NEIGHBOURHOOD
    };
    // Lines of sight are dear, so look for any leaver first.
    if !crowd.neighbours.of(slot).any(|other| is_gone(&other)) {
        return false;
    }
    let near = crowd.seen(site, slot).filter(is_near);
    near.map(|other| if is_gone(&other) { 1 } else { -1 }).sum::<i32>() > 0
}

type Responder<'a> = (
    (&'a Motion, &'a Locomotion, &'a Route, &'a KnownBlockages),
    (Option<&'a Exposure>, Option<&'a Companion>),
    (&'a mut PreMovement, &'a mut Shelter, &'a mut Stimuli, Directable),
);

pub(super) fn respond(
    In(swayed): In<Vec<PersonId>>,
    (scene, site, steps): (Res<ActiveScene>, Res<Site>, Res<Clock>),
    (parameters, clock, mut alarm): (Res<Tuning>, Res<BeatClock>, ResMut<Alarm>),
    mut people: Query<(&Person, Responder)>,
) {
    let (time, rules) = (clock.time(), &parameters.response);
    let announcements = std::mem::take(&mut alarm.announcements);
    everyone(people.contiguous_iter_mut()).for_each(|(person, parts)| {
        let ((motion, locomotion, route, known), (exposure, companion), changing) = parts;
        let (own, shelter, stimuli, (directions, itinerary, reasons)) = changing;
        let mut directed = Directed { directions, itinerary, reasons };
        if locomotion.posture == Posture::Down {
            return;
        }
        let was_unaware = own.cue.is_none();
        for announcement in announcements.iter().filter(|each| each.reaches(&site, motion.place)) {
            if !complies(&scene, person, companion, steps.tick, rules) {
                own.take(Cue::Alarm, time, rules);
                continue;
            }
            own.take(Cue::Announcement, time, rules);
            let target = announcement.exit.map_or(Target::AnyExit, Target::Exit);
            directed.direct(target, Authority::Announcement, &site, time);
        }
        if own.gone {
            turn(&mut directed, route, &site, time);
            return;
        }

        let menace = exposure.map_or(0.0, |exposure| exposure.menace);
        for (cue, is_given) in [
            (Cue::Alarm, alarm.is_heard(&site, motion.place)),
            (Cue::Danger, menace > 0.0),
            (Cue::Warning, known.is_warned),
            (Cue::Harm, menace >= ALARMING),
            (Cue::Others, swayed.binary_search(&person.id).is_ok()),
        ] {
            if is_given {
                own.take(cue, time, rules);
            }
        }
        if was_unaware && own.cue.is_some() {
            stimuli.add(Situation::Alarm, 1.0);
        }
        if let Some(cue) = own.cue.filter(|_| own.leaves_at <= time as f32) {
            set_off(&scene.groups[person.group as usize], &scene, directed.itinerary, shelter);
            let response = &scene.groups[person.group as usize].response;
            let effect = match (&response.need, &response.team) {
                (Some(_), _) => "cannot leave alone",
                (_, Some(_)) => "going to help",
                _ => "leaving",
            };
            directed.reasons.note(time, format!("{}: {effect}", cue.words()));
            own.gone = true;
        }
    });
}

/// Each announcement wins over a new share of people, and a party makes up its mind as one.
fn complies(
    scene: &ActiveScene,
    person: &Person,
    companion: Option<&Companion>,
    tick: u64,
    rules: &Response,
) -> bool {
    let of_party =
        |own: &Companion| Digest(scene.seed).with(own.party.0.into()).with(own.party.1.into());
    let key = companion.map_or(Digest(person.key), of_party).with(tick);
    Stream::new(key.0, "compliance").uniform() < rules.compliance
}

fn set_off(group: &Group, scene: &ActiveScene, itinerary: &mut Itinerary, shelter: &mut Shelter) {
    if !matches!(itinerary, Itinerary::Leaving(_)) && *shelter == Shelter::None {
        *itinerary = Itinerary::Leaving(way_out(group));
    }
    if *shelter == Shelter::None {
        *shelter = Shelter::of(group, &scene.building);
    }
}

/// Somebody on their way out turns to the exit that they are sent to, or to any if theirs is barred.
fn turn(person: &mut Directed, route: &Route, site: &Site, time: f64) {
    let Itinerary::Leaving(target) = *person.itinerary else {
        return;
    };
    if !person.obey(site, time) && route.stranded && target != Target::AnyExit {
        *person.itinerary = Itinerary::Leaving(Target::AnyExit);
        person.reasons.note(time, "no way to their exit: making for any");
    }
}
