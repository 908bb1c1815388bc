//! What a building has for an emergency: detectors, lifts and places of safety.

use glam::DVec2;
use serde::{Deserialize, Serialize};
use throng_model::intervention::Intervention;
use throng_model::shape::{Point, Shape};

use super::checker::Checker;
use super::event::Event;
use super::file::SceneFile;
use super::lift::{self, Lift};
use super::plan::Plan;
use super::repeat::Repeat;
use super::zone::Zone;

pub const ASSEMBLY_POINT: &str = "assembly point";
pub const COMPARTMENT: &str = "compartment";

/// These share their names, as one intervention switches them all.
pub const SWITCH: &str = "vent, sprinkler or lift";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RawDetector {
    pub name: String,
    #[serde(default)]
    pub repeat: Option<Repeat>,
    #[serde(default)]
    pub floor: Option<String>,
    pub at: Point,
    /// From sensing smoke to sounding the alarm, in seconds.
    #[serde(default)]
    pub delay: f64,
}

/// Where and when somebody raises the alarm.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RawAlarm {
    pub name: String,
    #[serde(default)]
    pub floor: Option<String>,
    pub at: Point,
    #[serde(default)]
    pub start: f64,
    /// The only rooms that it is heard in.
    #[serde(default)]
    pub rooms: Vec<String>,
}

impl RawAlarm {
    /// The events that it stands for.
    pub(super) fn check(&self, check: &mut Checker) -> Vec<Event> {
        check.declare("alarm", &self.name);
        check.floor(&self.floor);
        check.point("at", self.at);
        check.each("rooms", &self.rooms, |check, room| check.find("", "room", room));
        let (at, everywhere) =
            (check.seconds("start", self.start), Intervention::SoundAlarm { floor: None });
        let actions = self.rooms.iter().cloned().map(Intervention::SoundAlarmIn);
        actions
            .chain(self.rooms.is_empty().then_some(everywhere))
            .map(|action| Event { at, action })
            .collect()
    }
}

/// A refuge, a compartment or an assembly point.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RawShelter {
    pub name: String,
    #[serde(default)]
    pub repeat: Option<Repeat>,
    #[serde(default)]
    pub floor: Option<String>,
    pub area: Shape,
}

#[derive(Clone, Debug, Default)]
pub struct Building {
    pub detectors: Vec<Detector>,
    pub refuges: Vec<Shelter>,
    pub compartments: Vec<Shelter>,
    pub assembly_points: Vec<Shelter>,
    pub lifts: Vec<Lift>,
}

#[derive(Clone, Debug)]
pub struct Detector {
    pub floor: usize,
    pub at: DVec2,
    pub delay: f64,
}

#[derive(Clone, Debug)]
pub struct Shelter {
    pub name: String,
    /// An index into the scene's zones.
    pub zone: u32,
}

impl Building {
    /// Adds every area that people go to to `zones`.
    pub(super) fn check(
        check: &mut Checker,
        file: &SceneFile,
        plan: &Plan,
        zones: &mut Vec<Zone>,
    ) -> Self {
        let floors = &plan.floors;
        let mut add_zone = |check: &mut Checker, area: &Shape, floor: usize| {
            zones.push(check.zone("area", area, floor, floors));
            zones.len() as u32 - 1
        };
        let mut shelters = |field, kind, shelters| {
            check.each_repeated(
                field,
                shelters,
                |shelter: &RawShelter| shelter.repeat,
                |check, shelter| {
                    check.declare(kind, &shelter.name);
                    let floor = check.floor_under(&shelter.floor, &shelter.area);
                    Shelter {
                        name: check.numbered(&shelter.name),
                        zone: add_zone(check, &shelter.area, floor),
                    }
                },
            )
        };
        let refuges = shelters("refuges", "refuge", &file.refuges);
        let assembly_points = shelters("assembly_points", ASSEMBLY_POINT, &file.assembly_points);
        let compartments = shelters("compartments", COMPARTMENT, &file.compartments);
        let lifts = lift::check_all(check, &file.lifts, plan, zones);
        let detectors = check.each_repeated(
            "detectors",
            &file.detectors,
            |raw| raw.repeat,
            |check, raw| {
                check.declare("detector", &raw.name);
                let floor = check.floor(&raw.floor);
                let at = check.point_overhead("at", raw.at, floor, floors);
                Detector { floor, at, delay: check.seconds("delay", raw.delay) }
            },
        );
        Self { detectors, refuges, compartments, assembly_points, lifts }
    }

    /// The index of the compartment that a zone is.
    pub fn compartment_of(&self, zone: u32) -> Option<usize> {
        self.compartments.iter().position(|compartment| compartment.zone == zone)
    }
}
