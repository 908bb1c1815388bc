//! A scene that has passed every check.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use throng_model::behaviour::Repertoire;
use throng_model::parameters::Parameters;
use throng_model::personality::Personality;
use throng_model::shape::Shape;

use super::building::Building;
use super::checker::{Checker, LATEST, Problem};
use super::discomfort::{self, Discomfort};
use super::event::{self, Event};
use super::expect::{self, Expectation};
use super::file::SceneFile;
use super::fire::FireSetting;
use super::group::{self, Group, RawGroup};
use super::measure::{self, Measure};
use super::names::Names;
use super::navigation::{self, MOST_ACTORS, Navigation};
use super::placement::MOST_PEOPLE;
use super::plan::Plan;
use super::sign::{self, Sign};
use super::vehicle::{self, Vehicle};
use super::venue::Venue;
use super::waypoint::{self, Waypoint};
use super::zone::Zone;

/// A place, its people and what happens to them, ready to run.
#[derive(Clone, Debug)]
pub struct Scene {
    /// What it was checked from.
    pub file: Arc<SceneFile>,
    /// What `File(…)` is relative to.
    pub folder: PathBuf,
    pub names: Names,
    pub warnings: Vec<Problem>,
    pub name: String,
    pub seed: u64,
    pub time_limit: f64,
    pub time_step: f64,
    pub parameters: Parameters,
    pub plan: Arc<Plan>,
    /// The areas that people go to, besides exits.
    pub zones: Arc<[Zone]>,
    pub waypoints: Vec<Waypoint>,
    pub signs: Arc<[Sign]>,
    pub vehicles: Arc<[Vehicle]>,
    pub discomfort: Arc<[Discomfort]>,
    pub repertoire: Arc<Repertoire>,
    pub personalities: Vec<Personality>,
    /// The scene's own, and last an empty one for people who are added to no group.
    pub groups: Vec<Group>,
    pub venue: Arc<Venue>,
    pub fire: Arc<FireSetting>,
    pub building: Arc<Building>,
    /// In order of time, with those that the seed draws for a drill.
    pub events: Vec<Event>,
    /// The events that every seed has.
    pub fixed_events: Arc<[Event]>,
    pub measures: Vec<Measure>,
    pub expect: Vec<Expectation>,
}

impl Scene {
    /// Gives the scene, or every error and warning if there is an error.
    pub fn check(file: SceneFile, folder: &Path) -> Result<Self, Vec<Problem>> {
        let file = Arc::new(file);
        let check = &mut Checker::new(Names::default(), folder);
        if file.version != 1 {
            check.error("version", "the only format version is 1");
        }
        let plan = Plan::check(check, &file);
        let personalities =
            super::personality::check_all(check, &file.personalities, file.personality_set);
        let repertoire = Arc::new(navigation::check_behaviours(check, &file.behaviours));
        let mut zones = Vec::new();
        let venue = Venue::check(check, &file, &plan, &mut zones);
        let building = Arc::new(Building::check(check, &file, &plan, &mut zones));
        let groups = check_groups(check, &file, &plan, &mut zones);
        let parameters = check_parameters(check, &file);
        let mut scene = Self {
            file: file.clone(),
            folder: folder.into(),
            names: Names::default(),
            warnings: Vec::new(),
            name: file.name.clone(),
            seed: file.seed,
            time_limit: check.within("time_limit", file.time_limit, 0.0..=LATEST),
            time_step: check.within("time_step", file.time_step, 0.001..=0.2),
            zones: zones.into(),
            signs: sign::check_all(check, &file.signs, &plan.floors).into(),
            waypoints: waypoint::check_all(check, &file.waypoints, &plan.floors),
            vehicles: vehicle::check_all(check, &file.vehicles, &plan).into(),
            discomfort: discomfort::check_all(check, &file.discomfort, &plan.floors).into(),
            repertoire,
            personalities,
            groups,
            venue: Arc::new(venue.with_phases(check, &file)),
            fire: Arc::new(FireSetting::check(check, &file, &plan, &parameters)),
            parameters,
            building,
            events: Vec::new(),
            fixed_events: Arc::default(),
            measures: measure::check_all(check, &file.measures, Some(&plan)),
            expect: expect::check_all(check, &file.expect),
            plan: Arc::new(plan),
        };
        let mut events = event::check_all(check, &file.events, &scene);
        scene.venue.schedule(&mut events);
        scene.fixed_events = events.into();
        scene.draw_events();
        super::drill::check_all(check, &file, &scene);
        if check.errors() > 0 {
            return Err(std::mem::take(&mut check.problems));
        }
        super::reach::warn_of_no_way(check, &scene);
        scene.names = std::mem::take(&mut check.names);
        scene.warnings = std::mem::take(&mut check.problems);
        Ok(scene)
    }

    /// The title that the scene gives itself.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The same scene with other random draws.
    #[must_use]
    pub fn with_seed(&self, seed: u64) -> Self {
        let mut scene = Self { seed, ..self.clone() };
        scene.draw_events();
        scene
    }

    /// The floor of an area that an intervention gives.
    pub fn floor_under<'a>(
        &self,
        floor: &Option<String>,
        area: impl Into<Option<&'a Shape>>,
    ) -> usize {
        self.checker().floor_under(floor, area)
    }

    /// A checker for what is added to the running scene.
    pub fn checker(&self) -> Checker {
        let mut check = Checker::new(self.names.clone(), &self.folder);
        check.rooms = self.plan.rooms.clone();
        check
    }
}

fn check_groups(
    check: &mut Checker,
    file: &SceneFile,
    plan: &Plan,
    zones: &mut Vec<Zone>,
) -> Vec<Group> {
    let populations = group::check_populations(check, &file.populations);
    let mut check_group =
        |check: &mut Checker, group: &RawGroup| group.check(check, plan, &populations, zones);
    let mut groups =
        check.each_repeated("groups", &file.groups, |group| group.repeat, &mut check_group);
    if groups.iter().map(|group| u64::from(group.placement.count)).sum::<u64>() > MOST_PEOPLE.into()
    {
        check.error("groups", format!("a scene holds at most {MOST_PEOPLE} people"));
    }
    let casts = groups.iter().filter(|group| group.navigation == Navigation::Planner);
    if casts.map(|group| u64::from(group.placement.count)).sum::<u64>() > MOST_ACTORS.into() {
        check.error(
            "groups",
            format!("at most {MOST_ACTORS} people can have `navigation: Planner`"),
        );
    }
    super::assistance::match_teams(check, &mut groups);
    super::town::stroll::check_groups(check, &groups, &plan.floors);
    let mut spare = String::from("added");
    while check.names.index("group", &spare).is_some() {
        spare.push('+');
    }
    groups.push(check_group(check, &RawGroup::empty(&spare)));
    groups
}

fn check_parameters(check: &mut Checker, file: &SceneFile) -> Parameters {
    let mut parameters = Parameters::default();
    for (path, &value) in &file.parameters {
        check.field("parameters", |check| check.field(path, |check| check.parameter(path, value)));
        parameters.set(path, value);
    }
    parameters
}
