//! Services: desks that people queue for, such as turnstiles, bag checks and bars.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use throng_model::distribution::Distribution;
use throng_model::shape::Point;

use crate::checker::{Checker, LATEST};
use crate::plan::Plan;

/// The most places in one line.
const LONGEST_LINE: usize = 2000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RawService {
    pub name: String,
    #[serde(default)]
    pub floor: Option<String>,
    /// The seconds that serving one person takes.
    pub time: Distribution,
    pub lanes: Vec<RawLane>,
    /// One line, from its head, for all lanes that have none of their own.
    #[serde(default)]
    pub line: Vec<Point>,
    /// Between people in a line, in metres.
    #[serde(default = "usual_spacing")]
    pub spacing: f32,
    /// The seconds after which a neutral person gives up; by default nobody does.
    #[serde(default)]
    pub patience: Option<Distribution>,
    /// The exit for those who give up on their way in.
    #[serde(default)]
    pub turn_back: Option<String>,
    #[serde(default)]
    pub second_check: Option<RawSecondCheck>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RawLane {
    /// Where the person being served stands.
    pub at: Point,
    #[serde(default)]
    pub line: Vec<Point>,
    /// Where they walk to first afterwards.
    #[serde(default)]
    pub out: Option<Point>,
    #[serde(default)]
    pub shut: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RawSecondCheck {
    pub service: String,
    pub share: f32,
}

fn usual_spacing() -> f32 {
    0.65
}

/// Its points are in the simulation's coordinates.
#[derive(Clone, Debug)]
pub struct Service {
    pub name: String,
    pub floor: u32,
    pub time: Distribution,
    pub lanes: Vec<Lane>,
    pub queues: Vec<Queue>,
    pub patience: Option<Distribution>,
    /// An index into the scene's exits.
    pub turn_back: Option<u32>,
    /// An index into the services, and the share of people sent there.
    pub second_check: Option<(usize, f32)>,
}

#[derive(Clone, Debug)]
pub struct Lane {
    pub desk: Vec2,
    pub out: Option<Vec2>,
    pub shut: bool,
    /// An index into the service's queues.
    pub queue: usize,
}

#[derive(Clone, Debug)]
pub struct Queue {
    /// The places in line, from the head; none if people press in a bunch.
    pub places: Vec<Vec2>,
    /// The desk that its head faces.
    pub desk: Vec2,
}

impl Queue {
    /// Where a newcomer goes when `filed` people stand in line. Past its end, they bunch there.
    pub fn tail(&self, filed: usize) -> Vec2 {
        *self.places.get(filed).or(self.places.last()).unwrap_or(&self.desk)
    }
}

pub(super) fn check_all(check: &mut Checker, all: &[RawService], plan: &Plan) -> Vec<Service> {
    check.few("services", all, |check, service| check.declare("service", &service.name));
    let services = check.each("services", &all[..all.len().min(super::MOST)], |check, service| {
        service.check(check, plan)
    });
    check.each("services", &services, |check, service| {
        let next = |service: &&Service| services.get(service.second_check?.0);
        if std::iter::successors(Some(service), next).nth(services.len()).is_some() {
            check.error("second_check", "these second checks lead round in a circle");
        }
    });
    services
}

impl RawService {
    fn check(&self, check: &mut Checker, plan: &Plan) -> Service {
        let floor = check.floor(&self.floor);
        let spacing = check.within("spacing", self.spacing, 0.45..=5.0);
        let walkable = |check: &mut Checker, field, point| {
            plan.local(check.walkable_point(field, point, floor, &plan.floors))
        };
        let shared_places = check_line(check, &self.line, spacing, floor, plan);
        let (mut queues, mut shared) = (Vec::new(), None);
        let lanes = check.few("lanes", &self.lanes, |check, lane| {
            let desk = walkable(check, "at", lane.at);
            let mut add = |places| {
                queues.push(Queue { places, desk });
                queues.len() - 1
            };
            let queue = match lane.line.is_empty() && !self.line.is_empty() {
                true => *shared.get_or_insert_with(|| add(shared_places.clone())),
                false => add(check_line(check, &lane.line, spacing, floor, plan)),
            };
            Lane {
                desk,
                out: lane.out.map(|out| walkable(check, "out", out)),
                shut: lane.shut,
                queue,
            }
        });
        if lanes.is_empty() {
            check.error("lanes", "a service needs at least one lane");
        }
        let second_check = self.second_check.as_ref().and_then(|second| {
            check.field("second_check", |check| {
                let share = check.within("share", second.share, 0.0..=1.0);
                Some((check.find("service", "service", &second.service)?, share))
            })
        });
        let turn_back =
            self.turn_back.as_ref().and_then(|exit| check.find("turn_back", "exit", exit));
        Service {
            name: self.name.clone(),
            floor: floor as u32,
            time: check.distribution("time", self.time, 0.0..=LATEST as f32),
            lanes,
            queues,
            patience: self
                .patience
                .map(|patience| check.distribution("patience", patience, 1.0..=LATEST as f32)),
            turn_back: turn_back.map(|exit| exit as u32),
            second_check,
        }
    }
}

/// The places along a line, all of which must be walkable.
fn check_line(
    check: &mut Checker,
    line: &[Point],
    spacing: f32,
    floor: usize,
    plan: &Plan,
) -> Vec<Vec2> {
    let before = check.errors();
    let corners =
        line.iter().map(|&point| check.walkable_point("line", point, floor, &plan.floors));
    let corners: Vec<Vec2> = corners.map(|corner| plan.local(corner)).collect();
    let places: Vec<Vec2> = spaced(&corners, spacing).take(LONGEST_LINE + 1).collect();
    if check.errors() > before {
        return Vec::new();
    }
    if places.len() > LONGEST_LINE {
        check.error("line", format!("a line holds at most {LONGEST_LINE} people"));
    }
    for &place in &places {
        if check.errors() == before {
            check.walkable_point("line", plan.global(place).into(), floor, &plan.floors);
        }
    }
    places
}

/// Points `spacing` apart along the line through `corners`, from the first.
fn spaced(corners: &[Vec2], spacing: f32) -> impl Iterator<Item = Vec2> {
    let mut ahead = corners.iter().copied().skip(1).peekable();
    std::iter::successors(corners.first().copied(), move |&last| {
        let (mut at, mut left) = (last, spacing);
        while let Some(corner) = ahead.next_if(|corner| corner.distance(at) < left - 1e-3) {
            (at, left) = (corner, left - corner.distance(at));
        }
        ahead.peek().map(|&corner| at.move_towards(corner, left))
    })
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn places_keep_their_spacing_round_a_corner() {
        let corners = [Vec2::ZERO, vec2(1.5, 0.0), vec2(1.5, 0.0), vec2(1.5, 1.7)];
        let places: Vec<Vec2> = spaced(&corners, 1.0).collect();
        assert_eq!(places, [Vec2::ZERO, Vec2::X, vec2(1.5, 0.5), vec2(1.5, 1.5)]);
        assert_eq!(spaced(&corners[..1], 1.0).count(), 1);
    }
}
