//! The scene that is written for a building.

mod pockets;
mod proof;
mod rooms;
mod summary;

use throng_document::{Kind, Node};
use throng_geometry::Region;
use throng_scene::shape::node_of;
use throng_scene::stair::stairwell::RawStairwell;

use crate::building::{Building, Flight, Lift, Namer, Storey};
use crate::shapes::{Shapes, to_millimetre};
pub(crate) use proof::write;
pub(crate) use rooms::WIDEST_STUB;

/// The lists that each storey adds to.
#[derive(Default)]
struct Lists {
    floors: Vec<Node>,
    rooms: Vec<Node>,
    walls: Vec<Node>,
    doors: Vec<Node>,
    exits: Vec<Node>,
    groups: Vec<Node>,
    names: Namer,
}

fn syntax_tree(building: &Building, name: &str) -> Node {
    let mut lists = Lists::default();
    let occupied = building.storeys.iter().flat_map(|storey| &storey.rooms);
    occupied.filter(|room| room.is_occupied).for_each(|room| drop(lists.names.unique(&room.name)));
    for storey in &building.storeys {
        let floor = (building.storeys.len() > 1).then(|| ("floor", Node::string(&storey.name)));
        lists.add(storey, floor, building.people);
    }
    filled_in([
        ("version", Node::number(1.0)),
        ("name", Node::string(name)),
        ("floors", Node::list(lists.floors)),
        ("rooms", Node::list(lists.rooms)),
        ("walls", Node::list(lists.walls)),
        ("stairwells", Node::list(building.stairwells.iter().map(stairwell))),
        ("stairs", Node::list(building.flights.iter().map(flight))),
        ("lifts", Node::list(building.lifts.iter().map(lift))),
        ("doors", Node::list(lists.doors)),
        ("exits", Node::list(lists.exits)),
        ("groups", Node::list(lists.groups)),
    ])
}

type Field = (&'static str, Node);

/// A thing on a floor.
fn thing(name: &str, floor: &Option<Field>, rest: impl IntoIterator<Item = Field>) -> Node {
    filled_in([("name", Node::string(name))].into_iter().chain(floor.clone()).chain(rest))
}

impl Lists {
    fn add(&mut self, storey: &Storey, floor: Option<Field>, people: Option<u32>) {
        let (mut walkable, mut obstacles) = (Vec::new(), rooms::write(storey, &floor, self));
        let ground =
            if storey.is_landing { &storey.walkable.tidied(0.002) } else { &storey.walkable };
        // Holes are easier to edit as obstacles, but those would cover any island within them.
        let has_islands = ground.filled().polygons().len() < ground.polygons().len();
        for polygon in ground.polygons() {
            let (kept, holes) = polygon.split_at(if has_islands { polygon.len() } else { 1 });
            walkable.push(node_of(&kept.to_vec()));
            obstacles.extend(holes.iter().map(|hole| node_of(&vec![hole.clone()])));
        }
        obstacles.extend(storey.obstacles.iter().flat_map(Region::polygons).map(node_of));
        let heights = [floor.as_ref().and(Some(storey.elevation)), storey.ceiling];
        let heights = ["elevation", "ceiling"].into_iter().zip(heights);
        let heights = heights.filter_map(|(field, height)| Some((field, length(height?))));
        let shapes = [("walkable", Node::list(walkable)), ("obstacles", Node::list(obstacles))];
        self.floors.push(thing(&storey.name, &None, heights.chain(shapes)));

        for door in &storey.thresholds {
            let ends = [("from", Node::point(door.a)), ("to", Node::point(door.b))];
            self.doors.push(thing(&self.names.numbered("door"), &floor, ends));
        }
        let exits: Vec<String> = storey.exits.iter().map(|_| self.names.numbered("exit")).collect();
        for (name, area) in exits.iter().zip(&storey.exits) {
            self.exits.push(thing(name, &floor, [("area", largest(area))]));
        }
        for start in &storey.starts {
            let place =
                Node::call("Scatter", [Node::number(start.people.into()), largest(&start.area)]);
            let radius = start.radius.map(|it| ("radius", Node::call("Fixed", [Node::number(it)])));
            let goal =
                start.exit.map(|it| ("goal", Node::call("Exit", [Node::string(&exits[it])])));
            let rest = [("place", place)].into_iter().chain(radius).chain(goal);
            self.groups.push(thing(&self.names.numbered("group"), &floor, rest));
        }
        for room in storey.rooms.iter().filter(|room| room.is_occupied) {
            let all = Node::call("Room", [Node::string(&room.name)]);
            let place = match people {
                Some(people) => Node::call("Scatter", [Node::number(people.into()), all]),
                None => all,
            };
            self.groups.push(thing(&room.name, &None, [("place", place)]));
        }
    }
}

fn flight(flight: &Flight) -> Node {
    let kind = flight.is_ramp.then(|| ("kind", word("Ramp")));
    let fields = [
        ("lower", Node::string(&flight.floors[0])),
        ("upper", Node::string(&flight.floors[1])),
        ("foot", Node::point(to_millimetre(flight.shape.axis.a))),
        ("head", Node::point(to_millimetre(flight.shape.axis.b))),
        ("width", length(flight.shape.width)),
    ];
    thing(&flight.name, &kind, fields)
}

fn stairwell(stair: &RawStairwell) -> Node {
    let fields = [
        ("lower", Node::string(&stair.lower)),
        ("upper", Node::string(&stair.upper)),
        ("form", word(&format!("{:?}", stair.form))),
        ("foot", Node::point(stair.foot.into())),
        ("back", Node::point(stair.back.into())),
        ("width", length(stair.width)),
        ("turn", word(&format!("{:?}", stair.turn))),
        ("well", length(stair.well)),
    ];
    thing(&stair.name, &None, fields)
}

fn lift(lift: &Lift) -> Node {
    let serves = ("serves", Node::list(lift.serves.iter().map(Node::string)));
    // A drawing does not say that a lift may be used in a fire.
    let on_alarm = ("on_alarm", Node::leaf(Kind::Word, "Recall"));
    let floor = Some(("floor", Node::string(&lift.discharge)));
    thing(&lift.name, &floor, [("area", largest(&lift.lobby)), serves, on_alarm])
}

/// Fields, less those that are empty lists.
pub(crate) fn filled_in<'a>(fields: impl IntoIterator<Item = (&'a str, Node)>) -> Node {
    let is_empty = |value: &Node| value.kind == Kind::Square && value.items.is_empty();
    Node::record(fields.into_iter().filter(|(_, value)| !is_empty(value)))
}

fn word(word: &str) -> Node {
    Node::leaf(Kind::Word, word)
}

/// To the millimetre.
fn length(metres: f64) -> Node {
    Node::number((metres * 1e3).round() / 1e3)
}

fn largest(region: &Region) -> Node {
    let part = region.parts().into_iter().max_by(|a, b| a.area().total_cmp(&b.area()));
    part.and_then(|part| part.polygons().first().map(node_of)).unwrap_or_default()
}
