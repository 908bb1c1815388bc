//! Vehicles and other obstacles that move to a timetable.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use throng_geometry::track::{Ending, Stop, Track};
use throng_model::shape::Point;

use super::checker::Checker;
use super::plan::Plan;
use super::shape::WIDEST;

/// In metres a second.
const TOP_SPEED: f32 = 50.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RawVehicle {
    pub name: String,
    #[serde(default)]
    pub floor: Option<String>,
    /// The length, width and height.
    #[serde(default = "van")]
    pub size: (f32, f32, f32),
    pub path: Vec<RawStop>,
    #[serde(default)]
    pub then: RawEnding,
}

fn van() -> (f32, f32, f32) {
    (5.0, 2.0, 2.2)
}

/// Where the vehicle's centre is at one time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RawStop {
    pub time: f64,
    pub at: Point,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum RawEnding {
    #[default]
    Leave,
    Stay,
    /// Start again this many seconds after each start.
    Repeat(f64),
}

#[derive(Clone, Debug)]
pub struct Vehicle {
    pub name: String,
    pub height: f32,
    pub track: Track,
}

pub(super) fn check_all(check: &mut Checker, vehicles: &[RawVehicle], plan: &Plan) -> Vec<Vehicle> {
    check
        .each("vehicles", vehicles, |check, vehicle| vehicle.check(check, plan))
        .into_iter()
        .flatten()
        .collect()
}

impl RawVehicle {
    fn check(&self, check: &mut Checker, plan: &Plan) -> Option<Vehicle> {
        check.declare("vehicle", &self.name);
        let [length, width, height] =
            <[f32; 3]>::from(self.size).map(|side| check.within("size", side, 0.1..=500.0));
        let stops = self.check_path(check, plan);
        let takes = stops.last().zip(stops.first()).map(|(last, first)| last.time - first.time);
        if stops.len() < if self.then == RawEnding::Stay { 1 } else { 2 } {
            check.error("path", "a path needs two stops, or one if the vehicle stays");
        }
        let ending = match self.then {
            RawEnding::Leave => Ending::Leaves,
            RawEnding::Stay => Ending::Stays,
            RawEnding::Repeat(seconds) if (seconds as f32) < takes? - 1e-3 => {
                check.error(
                    "then",
                    format!(
                        "the path takes {} s, so it cannot start again every {seconds} s",
                        takes?
                    ),
                );
                Ending::Leaves
            }
            RawEnding::Repeat(seconds) => {
                Ending::Repeats(check.seconds("then", seconds).max(0.1) as f32)
            }
        };
        takes.map(|_| Vehicle {
            name: self.name.clone(),
            height,
            track: Track::of_box(stops, ending, Vec2::new(length, width)),
        })
    }

    fn check_path(&self, check: &mut Checker, plan: &Plan) -> Vec<Stop> {
        let surface = check.floor(&self.floor) as u32;
        let mut before: Option<Stop> = None;
        check.each("path", &self.path, |check, stop| {
            let errors = check.errors();
            let stop = Stop {
                time: check.seconds("time", stop.time) as f32,
                at: plan.local(check.point("at", stop.at)),
                surface,
            };
            if f64::from(stop.at.length()) > 2.0 * WIDEST && !plan.mesh.cells.is_empty() {
                check.error("at", format!("this stop is more than {WIDEST} m from the plan"));
            }
            if let Some(before) = before.replace(stop).filter(|_| check.errors() == errors) {
                let speed = stop.at.distance(before.at) / (stop.time - before.time);
                if stop.time <= before.time {
                    check.error(
                        "time",
                        format!(
                            "each stop must be later than the one before, which is at {} s",
                            before.time
                        ),
                    );
                } else if speed > TOP_SPEED {
                    check.error(
                        "time",
                        format!(
                            "getting here in time takes {speed:.0} m/s; the limit is {TOP_SPEED}"
                        ),
                    );
                }
            }
            stop
        })
    }
}
