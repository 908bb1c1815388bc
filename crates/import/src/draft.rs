//! A one-floor place found in a file, and the scene that is written for it.

use throng_document::{Kind, Node};
use throng_geometry::{Line, Polygon, Region};

use super::Report;

#[derive(Debug, Default)]
pub(super) struct Draft {
    pub walkable: Region,
    pub obstacles: Vec<Region>,
    pub doors: Vec<Line>,
    pub exits: Vec<Region>,
    pub starts: Vec<Start>,
}

#[derive(Debug)]
pub(super) struct Start {
    pub area: Region,
    pub people: u32,
    pub radius: Option<f64>,
    /// An index into the exits.
    pub exit: Option<usize>,
}

impl Draft {
    pub(super) fn floor(&self) -> Region {
        self.walkable.difference(&Region::union(&self.obstacles))
    }

    /// Says what the scene holds, and what it lacks before it can run.
    pub(super) fn sum_up(&self, report: &mut Report) {
        let floor = self.floor();
        let size = floor.bounds().map(|(low, high)| high - low).unwrap_or_default();
        let people: u64 = self.starts.iter().map(|start| u64::from(start.people)).sum();
        report.summary = format!(
            "{:.1} m² walkable within {:.1} × {:.1} m; doors: {}, exits: {}, people: {people}",
            floor.area(),
            size.x,
            size.y,
            self.doors.len(),
            self.exits.len()
        );
        if !(2.0..=2000.0).contains(&size.max_element()) {
            report.warn("that is an unlikely size for a plan; check `--units`");
        }
        if let parts @ 2.. = floor.polygons().len() {
            report.warn(format!("the floor is in {parts} parts with no way between them"));
        }
        for (lacking, what) in
            [(self.exits.is_empty(), "exits"), (self.starts.is_empty(), "start areas")]
        {
            if lacking {
                report.warn(format!("the file has no {what}; draw them in the editor"));
            }
        }
    }

    pub(super) fn syntax_tree(&self, name: &str) -> Node {
        let (mut walkable, mut obstacles) = (Vec::new(), Vec::new());
        // Holes are easier to edit as obstacles, but those would cover any island within them.
        let has_islands = self.walkable.filled().polygons().len() < self.walkable.polygons().len();
        for polygon in self.walkable.polygons() {
            let (kept, holes) = polygon.split_at(if has_islands { polygon.len() } else { 1 });
            walkable.push(throng_scene::shape::node_of(&kept.to_vec()));
            obstacles
                .extend(holes.iter().map(|hole| throng_scene::shape::node_of(&vec![hole.clone()])));
        }
        obstacles.extend(
            self.obstacles.iter().flat_map(Region::polygons).map(throng_scene::shape::node_of),
        );
        let named = |kind: &str, index: usize| Node::string(format!("{kind} {}", index + 1));
        let doors = self.doors.iter().enumerate().map(|(index, door)| {
            Node::record([
                ("name", named("door", index)),
                ("from", Node::point(door.a)),
                ("to", Node::point(door.b)),
            ])
        });
        let exits = self.exits.iter().enumerate();
        let exits = exits.map(|(index, exit)| {
            Node::record([("name", named("exit", index)), ("area", largest(exit))])
        });
        let groups = self.starts.iter().enumerate().map(|(index, start)| {
            let place =
                Node::call("Scatter", [Node::number(start.people.into()), largest(&start.area)]);
            let radius =
                start.radius.map(|radius| ("radius", Node::call("Fixed", [Node::number(radius)])));
            let goal = start.exit.map(|exit| ("goal", Node::call("Exit", [named("exit", exit)])));
            Node::record(
                [("name", named("group", index)), ("place", place)]
                    .into_iter()
                    .chain(radius)
                    .chain(goal),
            )
        });
        let floor = filled_in([
            ("name", Node::string("ground")),
            ("walkable", Node::list(walkable)),
            ("obstacles", Node::list(obstacles)),
        ]);
        filled_in([
            ("version", Node::number(1.0)),
            ("name", Node::string(name)),
            ("floors", Node::list([floor])),
            ("doors", Node::list(doors)),
            ("exits", Node::list(exits)),
            ("groups", Node::list(groups)),
        ])
    }
}

/// Fields, less those that are empty lists.
pub(super) fn filled_in<'a>(fields: impl IntoIterator<Item = (&'a str, Node)>) -> Node {
    Node::record(
        fields
            .into_iter()
            .filter(|(_, value)| value.kind != Kind::Square || !value.items.is_empty()),
    )
}

fn largest(region: &Region) -> Node {
    let area = |polygon: &Polygon| Region::new([polygon.clone()]).area();
    let polygon = region.polygons().iter().max_by(|a, b| area(a).total_cmp(&area(b)));
    polygon.map(throng_scene::shape::node_of).unwrap_or_default()
}
