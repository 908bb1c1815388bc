//! The building work that comes with drawing: walls round a room, and the opening for a door.

use std::path::Path;

use glam::DVec2;
use throng_document::Node;
use throng_geometry::{Line, Region};

use super::figures::{Figure, Outline, Trail, figures};
use super::things::append;
use super::tools::WALL_THICKNESS;

/// The thickest wall that a door cuts through, in centimetres.
const THICKEST: u32 = 80;
/// How far inside its door an exit reaches, in metres.
const EXIT_DEPTH: f64 = 0.5;
/// A step to one side of an edge, in metres.
const HAIR: f64 = 0.005;

/// One floor as it is drawn.
pub(super) struct Ground {
    trail: Trail,
    walkable: Region,
    obstacles: Vec<(Figure, Region)>,
}

pub(super) enum Opening {
    /// Where the door stands.
    Between(Line),
    /// The corners of the exit that it is instead.
    Out([DVec2; 4]),
}

impl Ground {
    pub(super) fn of(root: &Node, floor: usize, folder: &Path) -> Option<Self> {
        let trail = vec![root.position("floors")?, floor];
        let (mut walkable, mut obstacles) = (Vec::new(), Vec::new());
        for figure in
            figures(root, folder).into_iter().filter(|figure| figure.trail.starts_with(&trail))
        {
            match (figure.kind.as_str(), figure.outline.clone()) {
                ("walkable", Outline::Area(region)) => walkable.push(region),
                ("obstacles", Outline::Area(region)) => obstacles.push((figure, region)),
                _ => {}
            }
        }
        Some(Self { trail, walkable: Region::union(&walkable), obstacles })
    }

    fn is_free(&self, at: DVec2) -> bool {
        self.walkable.contains(at) && !self.obstacles.iter().any(|(_, region)| region.contains(at))
    }

    /// Builds a wall wherever a new room's edge has walkable ground outside it.
    pub(super) fn wall_off(&self, root: &mut Node, room: &Region) {
        for edge in room.edges() {
            let outward = -(edge.b - edge.a).normalize_or_zero().perp() * HAIR;
            let outside = Line::new(edge.a + outward, edge.b + outward);
            let crossings = self.walkable.edges().filter_map(|other| outside.crossing(other));
            let mut cuts: Vec<_> = crossings.chain([0.0, 1.0]).collect();
            cuts.sort_by(f64::total_cmp);
            for &[from, to] in cuts.array_windows() {
                if (to - from) * edge.length() > WALL_THICKNESS
                    && self.is_free(outside.at(from.midpoint(to)))
                {
                    let ends = Node::list([from, to].map(|end| Node::point(edge.at(end))));
                    append(
                        root,
                        &self.trail,
                        "obstacles",
                        Node::call("Wall", [ends, Node::number(WALL_THICKNESS)]),
                    );
                }
            }
        }
    }

    /// Clears the way through a door drawn along a wall.
    pub(super) fn open(&self, root: &mut Node, door: Line) -> Opening {
        let across = (door.b - door.a).normalize_or_zero().perp();
        let strip = |from: f64, to: f64| {
            [
                door.a + across * from,
                door.b + across * from,
                door.b + across * to,
                door.a + across * to,
            ]
        };
        let free_at = |side: f64| {
            let mut distances = (0..THICKEST).map(|step| side * (HAIR + f64::from(step) / 100.0));
            distances.find(|&distance| self.is_free(door.at(0.5) + across * distance))
        };
        let (left, right) = match (free_at(1.0), free_at(-1.0)) {
            (Some(left), Some(right)) if left - right > 3.0 * HAIR => (left + HAIR, right - HAIR),
            (Some(inside), None) | (None, Some(inside)) => {
                return Opening::Out(strip(
                    0.0,
                    inside - HAIR * inside.signum() + EXIT_DEPTH * inside.signum(),
                ));
            }
            _ => return Opening::Between(door),
        };
        let passage = Region::from_ring(strip(left, right).into());
        // From the last, so that the trails of the others hold.
        for (figure, region) in self.obstacles.iter().rev() {
            if region.intersection(&passage).area() > HAIR * door.length() {
                let rest = split_wall(root, figure, door).unwrap_or_else(|| {
                    region
                        .difference(&passage)
                        .polygons()
                        .iter()
                        .map(throng_scene::shape::node_of)
                        .collect()
                });
                replace(root, &figure.trail, rest);
            }
        }
        if passage.difference(&self.walkable).area() > HAIR * door.length() {
            for polygon in passage.polygons() {
                append(root, &self.trail, "walkable", throng_scene::shape::node_of(polygon));
            }
        }
        Opening::Between(door)
    }
}

/// The stretches of a `Wall` on either side of a door that lies along one of its legs.
fn split_wall(root: &Node, wall: &Figure, door: Line) -> Option<Vec<Node>> {
    let thickness = root.at(&wall.trail).filter(|node| node.is_keyword("Wall"))?.items.get(1)?;
    let reach = thickness.as_number()? + WALL_THICKNESS;
    let corners: Vec<_> = wall.corners.iter().map(|&(_, at)| at).collect();
    let mut legs = corners.array_windows().map(|&[a, b]| Line::new(a, b)).enumerate();
    let (index, leg) =
        legs.find(|(_, leg)| leg.distance(door.a).max(leg.distance(door.b)) <= reach)?;
    let [a, b] = [door.a, door.b].map(|end| leg.closest_fraction(end));
    let before = [&corners[..=index], &[leg.at(a.min(b))]].concat();
    let after = [&[leg.at(a.max(b))], &corners[index + 1..]].concat();
    let stretch = |mut corners: Vec<DVec2>| {
        corners.dedup_by(|next, kept| next.distance(*kept) < WALL_THICKNESS / 2.0);
        let is_left = corners.len() > 1;
        is_left.then(|| Node::call("Wall", [Node::points(&corners), thickness.clone()]))
    };
    Some([before, after].into_iter().filter_map(stretch).collect())
}

/// Puts some items in the place of one, whose comments the first of them takes.
fn replace(root: &mut Node, item: &[usize], mut others: Vec<Node>) -> Option<()> {
    let (&index, list) = item.split_last()?;
    let items = &mut root.at_mut(list)?.items;
    if let Some(first) = others.first_mut() {
        first.comments = items.get_mut(index)?.comments.take();
    }
    items.splice(index..=index, others);
    Some(())
}
