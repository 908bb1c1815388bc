//! Areas that people start in, visit or leave by.

use glam::DVec2;
use throng_geometry::Region;
use throng_geometry::mesh::Patch;
use throng_model::shape::{Point, Shape};

use super::checker::Checker;
use super::floor::Floor;
use super::plan::Plan;
use super::shape::bounds_fit;

/// How near a wall the centre of an ordinary body comes, with a centimetre to spare.
const CLEARANCE: f64 = 0.16;

/// A zone among this many corners is worth keeping for the next group.
const INTRICATE: usize = 500;

/// A shape on a floor.
#[derive(Clone, Debug, Default)]
pub struct Zone {
    pub floor: usize,
    /// The shape as given.
    pub whole: Region,
    /// The part of it that is not wall or obstacle.
    pub walkable: Region,
    /// The part of it that the centre of a body can be in.
    pub reachable: Region,
    /// The area of `walkable`, in square metres.
    pub size: f64,
}

impl Zone {
    /// Its reachable part, on the plan's own mesh.
    pub fn patch(&self, plan: &Plan) -> Patch {
        Patch::new(&plan.mesh, self.floor, &self.reachable, plan.origin)
    }

    /// The middle of the box around its walkable part.
    pub fn centre(&self) -> DVec2 {
        let bounds = self.walkable.bounds().or(self.whole.bounds());
        bounds.map_or(DVec2::ZERO, |(low, high)| (low + high) / 2.0)
    }
}

impl Checker {
    /// The zone in `field`, in which a person must have room to stand.
    pub fn zone(&mut self, field: &str, shape: &Shape, floor: usize, floors: &[Floor]) -> Zone {
        let mut zone =
            Zone { floor, whole: self.region_on(field, shape, floor), ..Zone::default() };
        let Some(ground) = floors.get(floor).map(|floor| &floor.walkable) else {
            return zone;
        };
        let Some((low, high)) = zone.whole.bounds().filter(|_| !ground.is_empty()) else {
            return zone;
        };
        let is_same =
            |(before, last): &&(Region, Zone)| last.whole == zone.whole && before == ground;
        if let Some((_, last)) = self.last_zone.as_ref().filter(is_same) {
            zone = Zone { floor, ..last.clone() };
        } else if bounds_fit(zone.whole.rings().chain(ground.rings())) {
            // Only the ground nearby is shrunk, as a town's would take seconds.
            let nearby = ground.intersection(&Region::between(low - 1.0, high + 1.0));
            zone.walkable = nearby.intersection(&zone.whole);
            zone.size = zone.walkable.area();
            zone.reachable = nearby.offset(-CLEARANCE).intersection(&zone.whole);
            if nearby.rings().map(Vec::len).sum::<usize>() > INTRICATE {
                self.last_zone = Some((ground.clone(), zone.clone()));
            }
        }
        if zone.reachable.is_empty() {
            let cause = match zone.walkable.is_empty() {
                true => "is covered by a wall or lies outside the walkable area",
                false => "lies so close to walls that no body's centre can enter it",
            };
            let message = format!("the area at {} {cause}", Point::from(zone.centre()));
            self.error(field, message).place = Some((floor, zone.centre()));
        }
        zone
    }

    /// The point in `field`, for something that may be over furniture, or else the nearest walkable one.
    pub fn point_overhead(
        &mut self,
        field: &str,
        point: Point,
        floor: usize,
        floors: &[Floor],
    ) -> DVec2 {
        let at = DVec2::from(point);
        let ground = floors
            .get(floor)
            .filter(|floor| floor.shell.contains(at) && !floor.walkable.contains(at));
        let edges = ground.iter().flat_map(|floor| floor.walkable.edges());
        let beside = edges
            .map(|edge| edge.closest(at) + (edge.b - edge.a).normalize_or_zero().perp() * 0.02);
        let nearest = beside
            .filter(|&at| ground.is_some_and(|floor| floor.walkable.contains(at)))
            .min_by(|a, b| a.distance(at).total_cmp(&b.distance(at)));
        nearest.unwrap_or_else(|| self.walkable_point(field, point, floor, floors))
    }

    /// The point in `field`, which must be walkable.
    pub fn walkable_point(
        &mut self,
        field: &str,
        point: Point,
        floor: usize,
        floors: &[Floor],
    ) -> DVec2 {
        let before = self.problems.len();
        let at = self.point(field, point);
        let ground = floors.get(floor).filter(|floor| !floor.walkable.is_empty());
        if let Some(ground) = ground.filter(|_| self.problems.len() == before)
            && !ground.walkable.contains(at)
        {
            let place = if ground.shell.contains(at) {
                "in the furniture on"
            } else {
                "outside the walkable area of"
            };
            let message = format!("{point} is {place} `{}`", ground.name);
            self.error(field, message).place = Some((floor, at));
        }
        at
    }
}
