//! The drawing tools: what each asks of the pointer, and what it adds to the scene.

mod adding;
mod sizing;

use glam::DVec2;
use throng_document::Node;
use throng_document::probe::Form;

use super::Probe;
pub(super) use adding::Drawn;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gesture {
    /// Two opposite corners by dragging, or any corners by clicking.
    Area,
    /// As `Area`, but a click inside a room takes all of it.
    Zone,
    /// Two opposite corners, of which the first has a meaning.
    Box,
    /// From the centre to the rim.
    Circle,
    Path,
    Line,
    /// A point or a line, on a wall.
    Opening,
    /// A line, and then a depth.
    Block,
    Point,
}

#[derive(Debug, PartialEq)]
pub struct Tool {
    pub name: &'static str,
    pub help: &'static str,
    pub gesture: Gesture,
    /// The list that it adds to, in the floor or in the scene.
    pub list: &'static str,
    /// What it adds. Words in capitals stand for what was drawn or chosen.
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

/// Under their headings.
#[rustfmt::skip]
pub static TOOLS: &[(&str, &[Tool])] = &[
    ("Building", &[
        tool("Room", Gesture::Area, "rooms", "(name: NAME, floor: FLOOR, area: SHAPE, use: CHOICE)",
            "Ground with walls all round. Rooms that touch share a wall."),
        tool("Wall", Gesture::Path, "walls", "(name: NAME, floor: FLOOR, along: POINTS)", "A wall that stands by itself."),
        tool("Door", Gesture::Opening, "doors", "(name: NAME, floor: FLOOR, from: FROM, to: TO)",
            "It stays in its wall. In an outer wall at street level it is an exit."),
        tool("Window", Gesture::Opening, "windows", "(name: NAME, floor: FLOOR, from: FROM, to: TO)", "In an outer wall."),
        tool("Stairwell", Gesture::Box, "stairwells", "(name: NAME, lower: TOP, upper: HIGHEST, form: CHOICE)",
            "A stair that turns, up through the floors. One is added if need be. Start at the corner by the bottom step."),
        tool("Stair", Gesture::Line, "stairs", "(name: NAME, lower: TOP, upper: ABOVE, kind: CHOICE, foot: FROM, head: TO, width: 1.5)",
            "One flight, from its foot on this floor to its head on the next, which is added if need be."),
        tool("Seats", Gesture::Block, "seating", "(name: NAME, floor: FLOOR, from: FROM, to: NEXT)", "Rows of seats, with an aisle at each end."),
        tool("Furniture", Gesture::Zone, "furniture", "(floor: FLOOR, kind: CHOICE, area: SHAPE)",
            "People walk round it. A large area is filled with pieces."),
        tool("Lift", Gesture::Area, "lifts", "(name: NAME, area: SHAPE, serves: OTHERS, on_alarm: CHOICE)",
            "Where people step in and out. A second floor is added if there is none."),
        tool("Pillar", Gesture::Circle, "obstacles", "SHAPE", "A round obstacle."),
        tool("Ground", Gesture::Area, "walkable", "SHAPE", "Walkable ground with no walls of its own, such as a yard."),
        tool("Obstacle", Gesture::Area, "obstacles", "SHAPE", "Something solid from floor to ceiling."),
        tool("Barrier", Gesture::Line, "barriers", "(name: NAME, floor: FLOOR, from: FROM, to: TO)",
            "Stops feet but not sight, until it is opened."),
        tool("Exit", Gesture::Area, "exits", "(name: NAME, floor: FLOOR, area: SHAPE)", "Where people leave open ground."),
    ]),
    ("People", &[
        tool("Group", Gesture::Zone, "groups", "(name: NAME, floor: FLOOR, place: PLACE)",
            "People who are there from the start. They fill a room by its use, or take every seat. They wait for any alarm."),
        tool("Source", Gesture::Zone, "groups", "(name: NAME, floor: FLOOR, place: Source(count: 100, area: SHAPE, rate: 1))",
            "People who arrive over time."),
        tool("Dependants", Gesture::Zone, "groups", "(name: NAME, floor: FLOOR, place: Scatter(1, SHAPE), needs: (aid: CHOICE))",
            "People who cannot leave alone, and wait for a team."),
        tool("Team", Gesture::Zone, "groups", "(name: NAME, floor: FLOOR, place: Scatter(2, SHAPE), assists: (order: CHOICE))",
            "Staff who fetch those who cannot leave alone."),
        tool("Service", Gesture::Line, "services", "(name: NAME, floor: FLOOR, time: Exponential(6), lanes: [(at: FROM, line: [STEP, TO])])",
            "A desk, then the far end of its queue. Groups that list it under “Through” pass it."),
        tool("Waypoint", Gesture::Point, "waypoints", "(name: NAME, floor: FLOOR, at: FROM)",
            "A point for routes to pass through; join it to others under “Links”."),
        tool("Count line", Gesture::Line, "measures", "Line(name: NAME, floor: FLOOR, from: FROM, to: TO)",
            "A measuring line: it gives the count and flow of those who cross it."),
        tool("Count area", Gesture::Zone, "measures", "Area(name: NAME, floor: FLOOR, area: SHAPE)",
            "A measuring area: it gives density and speed."),
    ]),
    ("Emergency", &[
        tool("Fire", Gesture::Point, "fires", "(name: NAME, floor: FLOOR, at: FROM)", "Where a fire starts."),
        tool("Detector", Gesture::Point, "detectors", "(name: NAME, floor: FLOOR, at: FROM, delay: 5)", "It sounds the alarm when smoke reaches it."),
        tool("Alarm", Gesture::Point, "alarms", "(name: NAME, floor: FLOOR, at: FROM, start: 10)", "A call point that is pressed at a set time."),
        tool("Sprinklers", Gesture::Zone, "sprinklers", "(name: NAME, floor: FLOOR, area: SHAPE)", "Heads over an area."),
        tool("Assembly", Gesture::Zone, "assembly_points", "(name: NAME, floor: FLOOR, area: SHAPE)",
            "An assembly point, on ground outside. Groups go there on the alarm."),
        tool("Refuge", Gesture::Zone, "refuges", "(name: NAME, floor: FLOOR, area: SHAPE)", "Where those who cannot take the stairs wait."),
        tool("Compartment", Gesture::Zone, "compartments", "(name: NAME, floor: FLOOR, area: SHAPE)",
            "A part of a floor behind fire doors. It is a place of safety until fire or smoke gets in."),
        tool("Sign", Gesture::Line, "signs", "(floor: FLOOR, at: FROM, to: TO)", "Where it stands, then where it sends strangers."),
    ]),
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
            Self::Zone => "Click inside a room, or drag a rectangle.",
            Self::Box => "Drag a rectangle.",
            Self::Circle => "Drag from the centre.",
            Self::Path => "Drag, or click each corner and then the last again.",
            Self::Line => "Drag, or click both ends.",
            Self::Opening => "Click on a wall, or drag along it for another width.",
            Self::Block => "Drag along the front row, then click where the back row is.",
            Self::Point => "Click.",
        }
    }

    /// Whether a drag marks the opposite corners of a rectangle.
    pub fn drags_a_rectangle(self) -> bool {
        matches!(self, Self::Area | Self::Zone | Self::Box)
    }

    /// The corners of the area that the points of such a gesture stand for.
    pub fn ring(points: &[DVec2]) -> Vec<DVec2> {
        match *points {
            [a, b] => vec![a, DVec2::new(b.x, a.y), b, DVec2::new(a.x, b.y)],
            _ => points.into(),
        }
    }
}

impl Tool {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        TOOLS.iter().flat_map(|(_, tools)| *tools)
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|tool| tool.name == name)
    }

    /// The field that is chosen before drawing, and its keywords, of which the first is the usual one.
    pub fn choices(&self) -> Option<(String, &'static [&'static str])> {
        let thing = Node::parse(self.template).ok()?;
        let trail = trail_to_choice(&thing)?;
        let field = thing.at(&trail)?.key()?.into();
        let (root, trail) =
            (Node::record([(self.list, Node::list([thing]))]), [&[0, 0], &trail[..]].concat());
        match Probe::new(&root, &trail).form()? {
            Form::Enum(keywords) => Some((field, keywords)),
            _ => None,
        }
    }
}

fn trail_to_choice(node: &Node) -> Option<Vec<usize>> {
    node.items.iter().enumerate().find_map(|(index, item)| match item.word == "CHOICE" {
        true => Some(vec![index]),
        false => Some([vec![index], trail_to_choice(item)?].concat()),
    })
}
