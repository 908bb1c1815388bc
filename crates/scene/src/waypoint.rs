//! Waypoints placed by hand.

use glam::DVec2;
use serde::{Deserialize, Serialize};
use throng_model::shape::Point;

use super::checker::Checker;
use super::floor::Floor;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RawWaypoint {
    pub name: String,
    #[serde(default)]
    pub floor: Option<String>,
    pub at: Point,
    /// The waypoints that it is joined to, both ways.
    #[serde(default)]
    pub links: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Waypoint {
    pub name: String,
    pub floor: usize,
    pub at: DVec2,
    /// Indices of the scene's waypoints, ascending.
    pub links: Vec<usize>,
}

pub(super) fn check_all(
    check: &mut Checker,
    raw: &[RawWaypoint],
    floors: &[Floor],
) -> Vec<Waypoint> {
    let mut waypoints = check.each("waypoints", raw, |check, waypoint| {
        check.declare("waypoint", &waypoint.name);
        let floor = check.floor(&waypoint.floor);
        let at = check.walkable_point("at", waypoint.at, floor, floors);
        Waypoint { name: waypoint.name.clone(), floor, at, links: Vec::new() }
    });
    let links = check.each("waypoints", raw, |check, waypoint| {
        check.each("links", &waypoint.links, |check, name| check.find("", "waypoint", name))
    });
    for (from, links) in links.into_iter().enumerate() {
        for to in links.into_iter().flatten().filter(|&to| to != from) {
            waypoints[from].links.push(to);
            waypoints[to].links.push(from);
        }
    }
    for waypoint in &mut waypoints {
        waypoint.links.sort_unstable();
        waypoint.links.dedup();
    }
    waypoints
}
