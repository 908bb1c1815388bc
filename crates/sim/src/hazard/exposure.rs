//! What each person breathes, sees and suffers.

use throng_geometry::mesh::Place;
use throng_model::Figures;
use throng_model::frame::Posture;
use throng_model::parameters::Parameters;

use super::sources::{Environment, Hazards, INTERVAL, Now};
use super::{Dangers, dose};
use crate::prelude::*;
use crate::world::inspect::Inspection;
use crate::world::people::{
    Body, Conditions, Locomotion, Motion, Person, Reasons, Situation, Stimuli,
};
use crate::world::site::Site;
use crate::world::{ActiveScene, Clock, HooksApp, SnapshotApp, StateApp};

/// The dose that designs usually keep people under.
const DESIGN_LIMIT: f32 = 0.3;

/// Sums of doses are whole numbers of this, so that they do not depend on the order of adding.
const DOSE_UNIT: f64 = 1e-9;

/// A danger this near, in metres, alarms people fully. So does smoke that hides all beyond it.
const CLOSE: f32 = 2.0;

/// Water reaches the chin at this share of somebody's height.
const CHIN: f32 = 0.85;

pub(super) fn plugin(app: &mut App) {
    let groups = app.world().resource::<ActiveScene>().groups.len();
    app.insert_resource(Toll { by_group: vec![0; groups], ..Default::default() })
        .snapshot_resource::<Toll>(|toll| size_of_val(&toll.by_group[..]))
        .add_state::<Exposure>()
        .add_view(|_, person, view| view.dose = person.get().map_or(0.0, Exposure::dose))
        .add_inspection(tell)
        .add_figures(report);
}

/// Everyone has this once there is a hazard.
#[derive(Component, Clone, Copy, Debug, Serialize)]
pub struct Exposure {
    toxic: f32,
    heat: f32,
    /// How many standard deviations more than the median person they can take.
    hardiness: f32,
    conditions: Conditions,
    /// How alarming what they perceive is, from 0 to 1.
    pub menace: f32,
    /// Whether they have given up turning back from smoke and water.
    pub presses_on: bool,
}

impl Exposure {
    /// The greater of the two doses, which do not add.
    pub fn dose(&self) -> f32 {
        self.toxic.max(self.heat)
    }
}

/// The harm done to everyone, those who have left included.
#[derive(Resource, Clone, Default)]
pub(super) struct Toll {
    /// The sum of doses, in `DOSE_UNIT`.
    by_group: Vec<u64>,
    peak: f32,
    over_limit: u32,
    first_down: Option<f64>,
}

pub(super) fn initialise(
    mut commands: Commands,
    people: Query<(Entity, &Person), Without<Exposure>>,
) {
    for (entity, person) in &people {
        let hardiness = person.stream("hardiness").normal();
        commands.entity(entity).insert(Exposure {
            toxic: 0.0,
            heat: 0.0,
            hardiness,
            conditions: Default::default(),
            menace: 0.0,
            presses_on: false,
        });
    }
}

type Exposed<'a> = (
    (&'a Person, &'a Body, &'a Motion),
    &'a mut Exposure,
    &'a mut Conditions,
    &'a mut Locomotion,
    (&'a mut Reasons, &'a mut Stimuli),
);

pub(super) fn expose(
    (site, parameters, clock): (Res<Site>, Res<Tuning>, Res<Clock>),
    (hazards, dangers): (Res<Hazards>, Res<Dangers>),
    mut toll: ResMut<Toll>,
    mut people: Query<Exposed>,
) {
    let now = Now::new(&site, &parameters, &clock);
    let steps = clock.steps_in(INTERVAL);
    for (
        (person, body, motion),
        mut exposure,
        mut conditions,
        mut locomotion,
        (mut reasons, mut stimuli),
    ) in &mut people
    {
        if person.is_turn(clock.tick, steps) && locomotion.posture != Posture::Down {
            let (here, before) = (hazards.at(now, motion.place), exposure.dose());
            let dt = steps as f32 * clock.dt();
            exposure.take(&here, body, &parameters, dt);
            // Emotion takes in the dangers in view by itself.
            let felt = felt_menace(&here, &parameters);
            stimuli.add(Situation::Danger, felt * dt);
            exposure.menace =
                felt.max(seen_menace(now, &dangers, motion.place, exposure.conditions.sight));
            if exposure.dose() > before {
                toll.add(person.group, before, exposure.dose());
                if exposure.dose() >= libm::expf(parameters.harm.spread * exposure.hardiness) {
                    locomotion.posture = Posture::Down;
                    toll.first_down.get_or_insert(now.time);
                    reasons.note(
                        now.time,
                        format!("overcome by {}: down", exposure.cause(&here, body)),
                    );
                }
            }
        }
        conditions.pace *= exposure.conditions.pace;
        conditions.sight *= exposure.conditions.sight;
    }
}

impl Exposure {
    fn take(&mut self, here: &Environment, body: &Body, parameters: &Parameters, dt: f32) {
        let drowning = if is_under(here, body) { 1.0 / parameters.harm.drowning } else { 0.0 };
        self.toxic += (dose::toxic_rate(&here.air) + drowning) * dt;
        self.heat += dose::heat_rate(&here.air) * dt;
        let wading = (1.0 - here.water / parameters.harm.slowest_depth).max(0.2);
        self.conditions = Conditions {
            pace: dose::pace_in(&here.air) * wading,
            sight: (here.air.visibility() / parameters.routing.notice_range).min(1.0),
            ..Conditions::default()
        };
    }

    fn cause(&self, here: &Environment, body: &Body) -> &'static str {
        match self.heat > self.toxic {
            true => "heat",
            false if is_under(here, body) => "water",
            false => "fumes",
        }
    }
}

fn is_under(here: &Environment, body: &Body) -> bool {
    // Somebody seated is about three quarters as tall.
    here.water > CHIN * body.stature * if body.wheelchair { 0.75 } else { 1.0 }
}

/// How alarming the smoke, heat and water around somebody are.
fn felt_menace(here: &Environment, parameters: &Parameters) -> f32 {
    let is_smoky = here.air.smoke >= parameters.response.noticed_smoke;
    let smoke = if is_smoky { CLOSE / here.air.visibility() } else { 0.0 };
    let heat =
        (here.air.radiation / dose::BEARABLE_RADIATION).max((here.air.temperature - 40.0) / 60.0);
    smoke.max(heat).max(here.water / parameters.harm.wading).min(1.0)
}

/// How alarming the nearest danger in view is.
fn seen_menace(now: Now, dangers: &Dangers, place: Place, sight: f32) -> f32 {
    let routing = &now.parameters.routing;
    let mut menace = 0.0;
    for danger in &dangers.0 {
        let distance = (danger.centre.at.distance(place.at) - danger.radius).max(CLOSE);
        // Flames shine through smoke that hides other things.
        let range = routing.notice_range * (sight * 8.0 / 3.0).min(1.0);
        if CLOSE / distance > menace && distance <= range && now.site.sees(place, danger.centre) {
            menace = CLOSE / distance;
        }
    }
    menace
}

impl Toll {
    fn add(&mut self, group: u32, before: f32, after: f32) {
        // One step in flames can give any dose at all, which would swamp a mean.
        let units = |dose: f32| (f64::from(dose.min(10.0)) / DOSE_UNIT) as u64;
        self.by_group[group as usize] += units(after) - units(before);
        self.peak = self.peak.max(after);
        self.over_limit += u32::from(before < DESIGN_LIMIT && after >= DESIGN_LIMIT);
    }
}

fn report(world: &World, figures: &mut Figures) {
    let toll = world.resource::<Toll>();
    let mean = |units: u64, people: f64| units as f64 * DOSE_UNIT / people.max(1.0);
    for (group, &units) in world.resource::<ActiveScene>().groups.iter().zip(&toll.by_group) {
        if let Some(people) = figures.number(&["groups", &group.name, "people"]) {
            figures.set(&["groups", &group.name, "mean_dose"], mean(units, people));
        }
    }
    let people = figures.number(&["people"]).unwrap_or(0.0);
    figures.set(&["dose", "mean"], mean(toll.by_group.iter().sum(), people));
    figures.set(&["dose", "peak"], toll.peak);
    figures.set(&["dose", "over_limit"], toll.over_limit);
    figures.set(&["first_down"], toll.first_down);
    let fires = world.get_resource::<Hazards>().and_then(|hazards| hazards.fires.as_ref());
    figures.set(&["heat_release"], fires.map_or(0.0, |fires| fires.power()));
}

fn tell(world: &World, person: EntityRef, inspection: &mut Inspection) {
    let (Some(exposure), Some(motion)) = (person.get::<Exposure>(), person.get::<Motion>()) else {
        return;
    };
    let air = world.resource::<Hazards>().at(Now::of(world), motion.place).air;
    inspection.facts.extend([
        ("Dose", format!("{:.3} toxic, {:.3} heat", exposure.toxic, exposure.heat)),
        ("Air", format!("{:.0} °C, {:.0} ppm CO, {:.1} % O₂", air.temperature, air.co, air.o2)),
        ("Visibility", format!("{:.0} m", air.visibility().min(30.0))),
    ]);
}
