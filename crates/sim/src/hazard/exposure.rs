//! What each person breathes, sees and suffers.

use rayon::prelude::*;
use throng_geometry::mesh::Place;
use throng_model::account::{self, Cause};
use throng_model::air::{LIT_VISIBILITY_FACTOR, VISIBILITY_FACTOR};
use throng_model::frame::Posture;
use throng_model::parameters::Parameters;
use throng_model::tenability::{Criteria, Criterion, Unknown};

use super::sources::{Environment, Hazards, INTERVAL, Now};
use super::{Dangers, Margins, dose};
use crate::prelude::*;
use crate::world::columns::{IN_TABLES, column, in_parallel};
use crate::world::inspect::Inspection;
use crate::world::people::{
    Body, Conditions, Journey, Locomotion, Motion, Person, Reasons, Situation, Stimuli,
};
use crate::world::rows::in_turn;
use crate::world::site::Site;
use crate::world::{BeatClock, HooksApp, StateApp};

/// A danger this near, in metres, alarms people fully. So does smoke that hides all beyond it.
const CLOSE: f32 = 2.0;

/// In kW/m². Any room radiates nearly this much, and FDS output includes it.
const FELT_RADIATION: f32 = 0.6;

/// Water reaches the chin at this share of somebody's height.
const CHIN: f32 = 0.85;

/// Some rates are exponential, and an infinite dose would be written as an unknown one.
const MOST_DOSE: f32 = 1e6;

pub(super) fn plugin(app: &mut App) {
    app.add_state::<Exposure>()
        .add_view(|_, person, view| {
            view.dose =
                person.get::<Exposure>().map_or(0.0, |exposure| exposure.record.least_dose())
        })
        .add_inspection(tell);
}

/// Everyone has this once there is a hazard.
#[derive(Component, Clone, Copy, Debug, Default, Serialize)]
pub struct Exposure {
    pub record: account::Exposure,
    /// While they are in untenable conditions, since when.
    since: Option<f32>,
    /// How many standard deviations more than the median person they can take.
    hardiness: f32,
    conditions: Conditions,
    /// How alarming what they perceive is, from 0 to 1.
    pub menace: f32,
    /// Whether they have given up turning back from smoke and water.
    pub presses_on: bool,
}

pub(super) fn initialise(
    mut commands: Commands,
    people: Query<(Entity, &Person, &Body), Without<Exposure>>,
) {
    for (entity, person, body) in &people {
        let hardiness = person.stream("hardiness").normal();
        commands.entity(entity).insert(Exposure {
            hardiness,
            presses_on: body.is_masked,
            ..Exposure::default()
        });
    }
}

struct Exposed<'a> {
    body: &'a Body,
    motion: &'a Motion,
    exposure: &'a mut Exposure,
    journey: &'a mut Journey,
    locomotion: &'a mut Locomotion,
    reasons: &'a mut Reasons,
    stimuli: &'a mut Stimuli,
}

type Parts<'a> = (
    (&'a Body, &'a Motion),
    (&'a mut Exposure, &'a mut Journey, &'a mut Locomotion, &'a mut Reasons, &'a mut Stimuli),
);

pub(super) fn expose(
    (site, parameters, clock): (Res<Site>, Res<Tuning>, Res<BeatClock>),
    (hazards, dangers): (Res<Hazards>, Res<Dangers>),
    mut margins: Option<ResMut<Margins>>,
    mut people: Query<(&Person, Parts)>,
) {
    let now = Now::new(&site, &parameters, &clock);
    let beats = clock.beats_in(INTERVAL);
    let dt = beats as f32 * clock.dt();
    let is_margined = margins.is_some();
    let take_turn = |(_, ((body, motion), changing)): (_, Parts)| {
        let (exposure, journey, locomotion, reasons, stimuli) = changing;
        let mut own = Exposed { body, motion, exposure, journey, locomotion, reasons, stimuli };
        let in_lift = own.journey.lift_at().and_then(|landing| site.locate(landing));
        let place = in_lift.unwrap_or(own.motion.place);
        let here = hazards.at_height(now, place, own.body.face_height(own.locomotion));
        let felt = own.feels(here);
        let untenable = felt.untenable(&parameters.tenability).with(own.take_dose(&felt, now, dt));
        let since = own.exposure.note(untenable, here.unknown, now.time as f32, dt);
        if own.locomotion.posture != Posture::Down {
            own.react(&here, now, &dangers, dt);
        }
        let counts = is_margined && (!own.body.is_masked || since.is_some());
        counts.then(|| (site.spot(place), !here.unknown.criteria.is_empty(), since))
    };
    let due = in_turn(people.contiguous_iter_mut(), (clock.tick, beats));
    let visits: Vec<_> = due.filter_map(take_turn).collect();
    if let Some(margins) = &mut margins {
        let time = now.time as f32;
        for (spot, is_partly_unknown, since) in visits {
            margins.visit(spot, time, is_partly_unknown);
            since.into_iter().for_each(|since| margins.expose(spot, since, time + dt));
        }
    }
}

/// What somebody last met slows them, and shortens their sight, until their next turn.
pub(super) fn hinder(mut people: Query<(&Exposure, &mut Conditions)>) {
    for (exposures, conditions) in people.contiguous_iter_mut().expect(IN_TABLES) {
        in_parallel((exposures, column(conditions))).for_each(|(exposure, conditions)| {
            conditions.pace *= exposure.conditions.pace;
            conditions.sight *= exposure.conditions.sight;
        });
    }
}

impl Exposed<'_> {
    fn feels(&self, here: Environment) -> Environment {
        match self.body.is_masked {
            true => Environment { air: here.air.through_apparatus(), ..here },
            false => here,
        }
    }

    /// Adds to their doses, standing or not. Air that brings them to the design limit, or that
    /// overcomes them, was untenable for them, so this gives the criterion.
    fn take_dose(&mut self, here: &Environment, now: Now, dt: f32) -> Criteria {
        let (record, rules) = (&mut self.exposure.record, &now.parameters.harm);
        let (before, is_under) = (record.least_dose(), is_under(here, self.body));
        let drowning = if is_under { 1.0 / rules.drowning } else { 0.0 };
        record.toxic =
            (record.toxic + (dose::toxic_rate(&here.air) + drowning) * dt).min(MOST_DOSE);
        record.heat = (record.heat + dose::heat_rate(&here.air) * dt).min(MOST_DOSE);
        let after = record.least_dose();
        if after == before {
            return Criteria::default();
        }
        let (cause, criterion) = match record.heat > record.toxic {
            true if here.air.radiation > dose::BEARABLE_RADIATION => {
                (Cause::Heat, Criterion::Radiation)
            }
            true => (Cause::Heat, Criterion::Heat),
            false if is_under => (Cause::Water, Criterion::Water),
            false => (Cause::Fumes, Criterion::ToxicGas),
        };
        let is_overcome = self.journey.overcome().is_none()
            && after >= libm::expf(rules.spread * self.exposure.hardiness);
        if is_overcome {
            self.journey.put_down((self.locomotion, self.reasons), cause, now.time);
        }
        let limit = now.parameters.tenability.dose;
        let is_past = is_overcome
            || after >= limit && (before < limit || self.exposure.record.first.is_none());
        is_past.then_some(criterion).into_iter().collect()
    }

    fn react(&mut self, here: &Environment, now: Now, dangers: &Dangers, dt: f32) {
        let wading = (1.0 - here.water / now.parameters.harm.slowest_depth).max(0.2);
        let sight = (here.air.visibility() / now.parameters.routing.notice_range).min(1.0);
        self.exposure.conditions =
            Conditions { pace: dose::pace_in(&here.air) * wading, sight, ..Conditions::default() };
        // Emotion takes in the dangers in view by itself.
        let felt = felt_menace(&self.feels(*here), now.parameters);
        self.stimuli.add(Situation::Danger, felt * dt);
        self.exposure.menace = felt.max(seen_menace(now, dangers, self.motion.place, sight));
    }
}

impl Exposure {
    /// What smoke and water leave of their speed.
    pub fn pace(&self) -> f32 {
        self.conditions.pace
    }

    /// Records one turn's conditions. While they are untenable, it gives since when.
    fn note(&mut self, untenable: Criteria, unknown: Unknown, time: f32, dt: f32) -> Option<f32> {
        let record = &mut self.record;
        record.unknown = record.unknown.with(unknown);
        if untenable.is_empty() {
            self.since = None;
            return None;
        }
        record.first.get_or_insert(time);
        (record.seconds, record.criteria) = (record.seconds + dt, record.criteria.with(untenable));
        Some(*self.since.get_or_insert(time))
    }
}

fn is_under(here: &Environment, body: &Body) -> bool {
    here.water > CHIN * body.height()
}

/// How alarming the smoke, heat and water around somebody are.
fn felt_menace(here: &Environment, parameters: &Parameters) -> f32 {
    let is_smoky = here.air.smoke >= parameters.response.noticed_smoke;
    let smoke = if is_smoky { CLOSE / here.air.visibility() } else { 0.0 };
    let radiation = if here.air.radiation > FELT_RADIATION { here.air.radiation } else { 0.0 };
    let heat = (radiation / dose::BEARABLE_RADIATION).max((here.air.temperature - 40.0) / 60.0);
    smoke.max(heat).max(here.water / parameters.harm.wading).min(1.0)
}

/// How alarming the nearest danger in view is.
fn seen_menace(now: Now, dangers: &Dangers, place: Place, sight: f32) -> f32 {
    let routing = &now.parameters.routing;
    let mut menace = 0.0;
    for danger in dangers.alarming() {
        let distance = (danger.centre.at.distance(place.at) - danger.radius).max(CLOSE);
        // Flames shine through smoke that hides other things.
        let range =
            routing.notice_range * (sight * LIT_VISIBILITY_FACTOR / VISIBILITY_FACTOR).min(1.0);
        if CLOSE / distance > menace && distance <= range && now.site.sees(place, danger.centre) {
            menace = CLOSE / distance;
        }
    }
    menace
}

fn tell(world: &World, person: EntityRef, inspection: &mut Inspection) {
    let Ok((exposure, motion, body, locomotion)) =
        person.get_components::<(&Exposure, &Motion, &Body, &Locomotion)>()
    else {
        return;
    };
    let air = world.resource::<Hazards>().air_at(
        Now::of(world),
        motion.place,
        body.face_height(locomotion),
    );
    inspection.facts.extend([
        ("Dose", format!("{:.3} toxic, {:.3} heat", exposure.record.toxic, exposure.record.heat)),
        ("Air", format!("{:.0} °C, {:.0} ppm CO, {:.1} % O₂", air.temperature, air.co, air.o2)),
        ("Visibility", format!("{:.0} m", air.visibility().min(30.0))),
    ]);
}
