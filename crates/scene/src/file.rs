//! A scene as it is written, before any check.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use throng_model::behaviour::Behaviour;
use throng_model::fuel::Fuel;
use throng_model::personality::PersonalitySet;
use throng_model::population::Population;

use super::atrium::RawAtrium;
use super::building::{RawAlarm, RawDetector, RawShelter};
use super::discomfort::RawDiscomfort;
use super::door::{RawBarrier, RawDoor};
use super::drill::{Bookmark, Control, Drill};
use super::event::Event;
use super::exit::RawExit;
use super::expect::RawExpectation;
use super::fabric::furniture::RawFurniture;
use super::fabric::room::RawRoom;
use super::fabric::seating::RawSeating;
use super::fabric::wall::RawWall;
use super::fds::RawFds;
use super::fire::{RawCombustible, RawFire, RawVent};
use super::floor::RawFloor;
use super::flow::Flow;
use super::group::RawGroup;
use super::lift::RawLift;
use super::measure::RawMeasure;
use super::personality::RawPersonality;
use super::probe::RawProbe;
use super::sign::RawSign;
use super::sprinkler::RawSprinklers;
use super::stair::RawStair;
use super::stair::stairwell::RawStairwell;
use super::vehicle::RawVehicle;
use super::venue::phase::{RawFocus, RawPhase};
use super::venue::post::RawPost;
use super::venue::service::RawService;
use super::waypoint::RawWaypoint;
use super::window::RawWindow;

/// The fields of a scene. `base` and `variants` are the reader's, and are gone by now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SceneFile {
    pub version: u32,
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub description: String,
    #[serde(default = "first_seed")]
    pub seed: u64,
    #[serde(default = "ten_minutes")]
    pub time_limit: f64,
    #[serde(default = "usual_step")]
    pub time_step: f64,
    #[serde(default)]
    pub flow: Flow,
    pub floors: Vec<RawFloor>,
    #[serde(default)]
    pub rooms: Vec<RawRoom>,
    #[serde(default)]
    pub walls: Vec<RawWall>,
    #[serde(default)]
    pub stairs: Vec<RawStair>,
    #[serde(default)]
    pub stairwells: Vec<RawStairwell>,
    #[serde(default)]
    pub seating: Vec<RawSeating>,
    #[serde(default)]
    pub furniture: Vec<RawFurniture>,
    #[serde(default)]
    pub doors: Vec<RawDoor>,
    #[serde(default)]
    pub barriers: Vec<RawBarrier>,
    #[serde(default)]
    pub exits: Vec<RawExit>,
    #[serde(default)]
    pub windows: Vec<RawWindow>,
    #[serde(default)]
    pub atria: Vec<RawAtrium>,
    #[serde(default)]
    pub waypoints: Vec<RawWaypoint>,
    #[serde(default)]
    pub signs: Vec<RawSign>,
    #[serde(default)]
    pub vehicles: Vec<RawVehicle>,
    #[serde(default)]
    pub discomfort: Vec<RawDiscomfort>,
    #[serde(default)]
    pub behaviours: Vec<Behaviour>,
    #[serde(default)]
    pub personality_set: PersonalitySet,
    #[serde(default)]
    pub personalities: Vec<RawPersonality>,
    #[serde(default)]
    pub populations: Vec<Population>,
    #[serde(default)]
    pub groups: Vec<RawGroup>,
    #[serde(default)]
    pub fires: Vec<RawFire>,
    #[serde(default)]
    pub services: Vec<RawService>,
    #[serde(default)]
    pub foci: Vec<RawFocus>,
    #[serde(default)]
    pub phases: Vec<RawPhase>,
    #[serde(default)]
    pub posts: Vec<RawPost>,
    #[serde(default)]
    pub crush: Option<bool>,
    #[serde(default)]
    pub fuels: BTreeMap<String, Fuel>,
    #[serde(default)]
    pub combustibles: Vec<RawCombustible>,
    #[serde(default)]
    pub vents: Vec<RawVent>,
    #[serde(default)]
    pub sprinklers: Vec<RawSprinklers>,
    #[serde(default)]
    pub probes: Vec<RawProbe>,
    #[serde(default)]
    pub fds: Option<RawFds>,
    #[serde(default)]
    pub detectors: Vec<RawDetector>,
    #[serde(default)]
    pub alarms: Vec<RawAlarm>,
    #[serde(default)]
    pub refuges: Vec<RawShelter>,
    #[serde(default)]
    pub compartments: Vec<RawShelter>,
    #[serde(default)]
    pub lifts: Vec<RawLift>,
    #[serde(default)]
    pub assembly_points: Vec<RawShelter>,
    #[serde(default)]
    pub events: Vec<Event>,
    #[serde(default)]
    pub bookmarks: Vec<Bookmark>,
    #[serde(default)]
    pub controls: Vec<Control>,
    #[serde(default)]
    pub drill: Option<Drill>,
    #[serde(default)]
    pub parameters: BTreeMap<String, f32>,
    #[serde(default)]
    pub measures: Vec<RawMeasure>,
    #[serde(default)]
    pub expect: Vec<RawExpectation>,
}

fn first_seed() -> u64 {
    1
}

fn ten_minutes() -> f64 {
    600.0
}

fn usual_step() -> f64 {
    0.05
}
