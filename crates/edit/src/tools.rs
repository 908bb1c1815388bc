//! The drawing tools: what each asks of the pointer, and what it adds to the scene.

use std::path::Path;

use glam::DVec2;
use throng_document::{Kind, Node};
use throng_geometry::{Line, Region};

use super::figures::Trail;
use super::storeys::{Storeys, floor_names};
use super::things::{add_floor, append, unused_name};
use super::walls::{Ground, Opening};

/// In metres.
pub(super) const WALL_THICKNESS: f64 = 0.1;
/// Persons a square metre in a new group.
const DENSITY: f64 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    /// Two opposite corners by dragging, or any corners by clicking.
    Area,
    /// From the centre to the rim.
    Circle,
    Path,
    Line,
    Point,
}

#[derive(Debug, PartialEq)]
pub struct Tool {
    pub name: &'static str,
    pub help: &'static str,
    pub gesture: Gesture,
    /// The list that it adds to, in the floor or in the scene.
    pub list: &'static str,
    /// What it adds. Words in capitals stand for what was drawn.
    template: &'static str,
}

const fn tool(
    name: &'static str,
    gesture: Gesture,
    list: &'static str,
    template: &'static str,
    help: &'static str,
) -> Tool {
    Tool { name, help, gesture, list, template }
}

#[rustfmt::skip]
pub static TOOLS: &[Tool] = &[
    tool("Room", Gesture::Area, "walkable", "SHAPE", "Walkable ground, walled off from any that it meets."),
    tool("Ground", Gesture::Area, "walkable", "SHAPE", "Walkable ground that joins any that it meets."),
    tool("Wall", Gesture::Path, "obstacles", "SHAPE", "A wall along a line."),
    tool("Obstacle", Gesture::Area, "obstacles", "SHAPE", "Something to walk round."),
    tool("Pillar", Gesture::Circle, "obstacles", "SHAPE", "A round obstacle."),
    tool("Door", Gesture::Line, "doors", "(name: NAME, floor: FLOOR, from: FROM, to: TO)",
        "Drawn along a wall, it cuts its own opening. In an outer wall it is an exit."),
    tool("Barrier", Gesture::Line, "barriers", "(name: NAME, floor: FLOOR, from: FROM, to: TO)",
        "Stops feet but not sight, until it is opened."),
    tool("Stair", Gesture::Line, "stairs", "(name: NAME, lower: FLOOR, upper: ABOVE, foot: FROM, head: TO, width: 1.5)",
        "From its foot on this floor to its head on the next, which is added if need be."),
    tool("Exit", Gesture::Area, "exits", "(name: NAME, floor: FLOOR, area: SHAPE)", "Where people leave."),
    tool("Group", Gesture::Area, "groups", "(name: NAME, floor: FLOOR, place: Scatter(COUNT, SHAPE))",
        "People who are there from the start."),
    tool("Source", Gesture::Area, "groups", "(name: NAME, floor: FLOOR, place: Source(count: 100, area: SHAPE, rate: 1))",
        "People who arrive over time."),
    tool("Service", Gesture::Line, "services", "(name: NAME, floor: FLOOR, time: Exponential(6), lanes: [(at: FROM, line: [NEXT, TO])])",
        "A desk, then the far end of its queue. Groups that list it under `through` pass it."),
    tool("Sign", Gesture::Line, "signs", "(floor: FLOOR, at: FROM, to: TO)", "Where it stands, then where it sends strangers."),
    tool("Fire", Gesture::Point, "fires", "(name: NAME, floor: FLOOR, at: FROM)", "Where a fire starts."),
    tool("Waypoint", Gesture::Point, "waypoints", "(name: NAME, floor: FLOOR, at: FROM)",
        "A point for routes to pass through; join it to others under `links`."),
    tool("Count line", Gesture::Line, "measures", "Line(name: NAME, floor: FLOOR, from: FROM, to: TO)",
        "A measuring line: it gives the count and flow of those who cross it."),
    tool("Count area", Gesture::Area, "measures", "Area(name: NAME, floor: FLOOR, area: SHAPE)",
        "A measuring area: it gives density and speed."),
];

/// Takes a line and adds nothing: the picture is scaled by it.
pub static RULER: Tool = tool(
    "Scale picture",
    Gesture::Line,
    "",
    "",
    "Mark two points of the picture whose distance you know.",
);

impl Gesture {
    pub fn help(self) -> &'static str {
        match self {
            Self::Area => "Drag a rectangle, or click each corner and then the last again.",
            Self::Circle => "Drag from the centre.",
            Self::Path => "Drag, or click each corner and then the last again.",
            Self::Line => "Drag, or click both ends.",
            Self::Point => "Click.",
        }
    }

    /// The corners of the area that the points of an `Area` gesture stand for.
    pub fn ring(points: &[DVec2]) -> Vec<DVec2> {
        match *points {
            [a, b] => vec![a, DVec2::new(b.x, a.y), b, DVec2::new(a.x, b.y)],
            _ => points.into(),
        }
    }

    fn shape(self, points: &[DVec2]) -> Option<Node> {
        let corners = || Node::points(points);
        Some(match (self, points) {
            (Self::Point, [_]) | (Self::Line, [_, _]) => Node::default(),
            (Self::Circle, &[centre, rim]) => {
                Node::call("Circle", [Node::point(centre), Node::number(centre.distance(rim))])
            }
            (Self::Path, [_, _, ..]) => {
                Node::call("Wall", [corners(), Node::number(WALL_THICKNESS)])
            }
            (Self::Area, &[a, b]) if a.x != b.x && a.y != b.y => {
                Node::call("Rect", [a.min(b), a.max(b)].map(Node::point))
            }
            (Self::Area, [_, _, _, ..]) => Node::call("Polygon", [corners()]),
            _ => return None,
        })
    }
}

impl Tool {
    pub fn named(name: &str) -> Option<&'static Self> {
        TOOLS.iter().find(|tool| tool.name == name)
    }

    /// Adds what `points` describe, and returns its trail; nothing, if they are too few.
    pub fn apply(
        &self,
        root: &mut Node,
        floor: usize,
        points: &[DVec2],
        folder: &Path,
    ) -> Option<Trail> {
        self.gesture.shape(points)?;
        match (self.name, points) {
            ("Room", _) => Ground::of(root, floor, folder)?
                .wall_off(root, &Region::from_ring(Gesture::ring(points))),
            ("Door", &[from, to]) => {
                return match Ground::of(root, floor, folder)?.open(root, Line::new(from, to)) {
                    Opening::Between(line) => self.add(root, floor, &[line.a, line.b]),
                    Opening::Out(corners) => Self::named("Exit")?.add(root, floor, &corners),
                };
            }
            ("Stair", _) if floor + 1 == floor_names(root).len() => drop(add_floor(root)),
            _ => {}
        }
        self.add(root, floor, points)
    }

    fn add(&self, root: &mut Node, floor: usize, points: &[DVec2]) -> Option<Trail> {
        let (shape, floors) = (self.gesture.shape(points)?, Storeys::of(root));
        let stem = self.name.rsplit(' ').next()?.to_lowercase();
        let mut thing = Node::parse(self.template).ok()?;
        if floor == 0 {
            thing.take("floor");
        }
        thing.walk(&mut |node| {
            let value = match node.word.as_str() {
                _ if node.kind != Kind::Word => None,
                "NAME" => Some(Node::string(unused_name(root, &stem))),
                "FLOOR" => floors.end_of(floor, self.list == "stairs").map(Node::string),
                "ABOVE" => floors.end_of(floor + 1, false).map(Node::string),
                "FROM" => points.first().copied().map(Node::point),
                "TO" => points.last().copied().map(Node::point),
                "NEXT" => points.last().map(|&end| {
                    Node::point(
                        points[0].move_towards(end, 1.0_f64.min(points[0].distance(end) / 2.0)),
                    )
                }),
                "SHAPE" => Some(shape.clone()),
                "COUNT" => {
                    let area = Region::from_ring(Gesture::ring(points)).area();
                    Some(Node::number((area * DENSITY).round().clamp(1.0, 1000.0)))
                }
                _ => None,
            };
            value.into_iter().for_each(|value| node.assign(value));
        });
        match self.list {
            "walkable" | "obstacles" => {
                append(root, &[root.position("floors")?, floor], self.list, thing)
            }
            _ => append(root, &[], self.list, thing),
        }
    }
}
