//! A block of up to five storeys, with all that a building can have in it.
//!
//! On each storey a corridor runs east, with rooms to its north and a hall to its south. A dog-leg
//! stair stands at one end or at both. Whatever is shut opens again, and fires are put out.

use std::collections::BTreeMap;

use throng_model::random::Stream;

const STOREY: f32 = 3.2;
const WALL: f32 = 0.2;
/// The length of a flight, and the depth of the lobby before it.
const RUN: f32 = 2.6;
const LOBBY: f32 = 1.8;
/// Where the hall ends in the south, and the porches beyond it.
const HALL: f32 = -8.0;
const PORCH: f32 = -10.5;
pub const EXITS: [&str; 2] = ["front", "back"];

pub fn building(seed: u64) -> String {
    let mut block = Block::new(seed);
    (0..block.storeys).for_each(|storey| block.add_storey(storey));
    block.add_stairs();
    block.add_ways_out();
    block.add_attractions();
    block.add_people();
    let lists = block
        .lists
        .iter()
        .map(|(name, items)| format!("{name}: [\n    {},\n]", items.join(",\n    ")));
    format!("seed: {seed}, time_limit: 1800,\n{}", lists.collect::<Vec<_>>().join(",\n"))
}

/// West, south, east and north.
pub type Sides = [f32; 4];

pub fn rect([west, south, east, north]: Sides) -> String {
    format!("Rect(({west:.2}, {south:.2}), ({east:.2}, {north:.2}))")
}

fn span(from: (f32, f32), to: (f32, f32)) -> String {
    format!("from: {from:.2?}, to: {to:.2?}")
}

pub struct Block {
    pub stream: Stream,
    lists: BTreeMap<&'static str, Vec<String>>,
    pub storeys: usize,
    /// The same on every storey.
    pub rooms: Vec<Sides>,
    /// The storeys and rooms that can be left but not entered.
    pub one_way: Vec<(usize, usize)>,
    pub length: f32,
    pub corridor: f32,
    flight: f32,
    /// Where each stairwell starts, and whether it lies to the west or the east of that.
    wells: Vec<(f32, f32)>,
    pub has_desk: bool,
}

impl Block {
    fn new(seed: u64) -> Self {
        let mut stream = Stream::new(seed, "block");
        let (corridor, flight) = (stream.between(1.4, 2.6), stream.between(0.9, 1.6));
        let (count, width) = (3 + stream.below(2), stream.between(5.2, 6.2));
        let room = |index: usize| {
            let west = index as f32 * width;
            [west + WALL, corridor + WALL, west + width - WALL, corridor + 4.6]
        };
        let length = count as f32 * width;
        Self {
            storeys: 1 + stream.below(5),
            wells: [(0.0, -1.0), (length, 1.0)][..1 + stream.below(2)].into(),
            rooms: (0..count).map(room).collect(),
            lists: BTreeMap::new(),
            one_way: Vec::new(),
            has_desk: false,
            stream,
            length,
            corridor,
            flight,
        }
    }

    pub fn add(&mut self, list: &'static str, fields: String) {
        self.lists.entry(list).or_default().push(format!("({fields})"));
    }

    pub fn chance(&mut self, share: f32) -> bool {
        self.stream.uniform() < share
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.stream.below(choices.len())]
    }

    /// The text by some chance, and else nothing.
    pub fn maybe(&mut self, share: f32, text: impl Into<String>) -> String {
        if self.chance(share) { text.into() } else { String::new() }
    }

    pub fn any_floor(&mut self) -> String {
        format!(r#"floor: "{}""#, self.stream.below(self.storeys))
    }

    pub fn happen(&mut self, earliest: f32, latest: f32, action: &str) -> f32 {
        let at = self.stream.between(earliest, latest);
        self.add("events", format!("at: {at:.1}, do: {action}"));
        at
    }

    pub fn for_a_while(&mut self, action: &str, undoing: &str) {
        let start = self.happen(0.0, 35.0, action);
        self.happen(start + 5.0, start + 45.0, undoing);
    }

    /// A part of a stairwell, between two distances from its start.
    fn in_well(&self, (start, outwards): (f32, f32), near: f32, far: f32) -> Sides {
        let [near, far] = [near, far].map(|distance| start + outwards * distance);
        [near.min(far), 0.0, near.max(far), 2.0 * self.flight + WALL]
    }

    fn add_door(&mut self, name: &str, storey: usize, fields: String) {
        let (state, limit) = (
            self.pick(&["Open", "Closed"]),
            self.pick(&["", "", "", "flow_limit: 0.6,", "flow_limit: 1,"]),
        );
        self.add(
            "doors",
            format!(r#"name: "{name}", floor: "{storey}", state: {state}, {limit} {fields}"#),
        );
        if self.chance(0.3) {
            self.for_a_while(&format!(r#"Lock("{name}")"#), &format!(r#"Open("{name}")"#));
        }
    }

    fn add_storey(&mut self, storey: usize) {
        let (length, corridor) = (self.length, self.corridor);
        let mut ground = vec![[0.0, 0.0, length, corridor], [0.0, HALL, length, -WALL]];
        ground.extend([1.5, length - 3.2].map(|west| [west, -WALL, west + 1.5, 0.0]));
        for (index, room) in self.rooms.clone().into_iter().enumerate() {
            let west = (room[0] + self.stream.between(0.3, 3.0)).round();
            let (west, width) = (west.max(room[0].ceil()), self.pick(&[0.8, 0.9, 1.2]));
            ground.extend([room, [west, corridor - 0.1, west + width, room[1] + 0.1]]);
            if self.chance(0.4) {
                let middle = corridor + WALL / 2.0;
                let one_way = self.maybe(0.25, format!(", only_towards: ({west}, 0)"));
                self.one_way.extend((!one_way.is_empty()).then_some((storey, index)));
                let line = span((west, middle), (west + width, middle));
                self.add_door(&format!("room {storey}.{index}"), storey, line + &one_way);
            }
        }
        for (index, well) in self.wells.clone().into_iter().enumerate() {
            let lobby = self.in_well(well, 0.0, LOBBY);
            ground.push(lobby);
            if self.chance(0.35) {
                let line = span((well.0, 0.0), (well.0, corridor.min(lobby[3])));
                self.add_door(&format!("stair door {storey}.{index}"), storey, line);
            }
        }
        if self.chance(0.2) {
            let x = self.rooms[1][0] - WALL;
            self.add(
                "barriers",
                format!(
                    r#"name: "rope {storey}", floor: "{storey}", {}"#,
                    span((x, 0.0), (x, corridor))
                ),
            );
            self.happen(10.0, 70.0, &format!(r#"Open("rope {storey}")"#));
        }
        if storey == 0 {
            ground.extend(self.porches().map(|west| [west, PORCH, west + 1.8, HALL]));
        }
        self.add_floor(&storey.to_string(), storey as f32, ground);
    }

    fn add_floor(&mut self, name: &str, storey: f32, ground: Vec<Sides>) {
        let walkable = ground.into_iter().map(rect).collect::<Vec<_>>().join(", ");
        self.add(
            "floors",
            format!(r#"name: "{name}", elevation: {:.2}, walkable: [{walkable}]"#, storey * STOREY),
        );
    }

    fn add_stairs(&mut self) {
        let (has_escalators, has_signs) = (self.chance(0.4), self.chance(0.5));
        // Rounded as the floors are, so that flights meet them.
        let width = (self.flight * 100.0).floor() / 100.0 - 0.01;
        for lower in 0..self.storeys - 1 {
            let (half, upper) = (format!("{lower} and a half"), lower + 1);
            let landing = |&well: &(f32, f32)| {
                self.in_well(well, LOBBY + RUN, LOBBY + RUN + self.flight + 0.1)
            };
            self.add_floor(&half, lower as f32 + 0.5, self.wells.iter().map(landing).collect());
            for (index, (start, outwards)) in self.wells.clone().into_iter().enumerate() {
                let [near, far] = [LOBBY, LOBBY + RUN].map(|distance| start + outwards * distance);
                let [south, north] = [0.5 * self.flight, 1.5 * self.flight + WALL];
                let first = format!(
                    r#"lower: "{lower}", upper: "{half}", foot: {:.2?}, head: {:.2?}"#,
                    (near, south),
                    (far, south)
                );
                let second = format!(
                    r#"lower: "{half}", upper: "{upper}", foot: {:.2?}, head: {:.2?}"#,
                    (far, north),
                    (near, north)
                );
                for (part, ends) in [first, second].into_iter().enumerate() {
                    self.add(
                        "stairs",
                        format!(
                            r#"name: "flight {lower}.{index}.{part}", width: {width:.2}, {ends}"#
                        ),
                    );
                }
            }
            if has_escalators {
                let [foot, head] =
                    [[(6.0, -6.9), (11.5, -6.9)], [(11.5, -5.4), (6.0, -5.4)]][lower % 2];
                let (name, speed) =
                    (format!(r#"name: "escalator {lower}""#), self.pick(&[-0.5, -0.5, 0.5]));
                let ends = format!(
                    r#"lower: "{lower}", upper: "{upper}", foot: {foot:?}, head: {head:?}"#
                );
                self.add("stairs", format!("{name}, kind: Escalator({speed}), width: 1, {ends}"));
                if self.chance(0.3) {
                    let speed = self.pick(&[0.0, 0.5, -0.5]);
                    self.happen(5.0, 60.0, &format!("RunEscalator({name}, speed: {speed})"));
                }
            }
            if has_signs {
                let (middle, lobby) = (self.length / 2.0, "(-1, 1)");
                self.add(
                    "signs",
                    format!(r#"floor: "{upper}", at: ({middle:.2}, 0.7), to: {lobby}"#),
                );
                self.add(
                    "signs",
                    format!(r#"floor: "{upper}", at: {lobby}, to: {lobby}, to_floor: "{lower}""#),
                );
            }
        }
        if has_signs {
            self.add("signs", "at: (2.2, 0.7), to: (2, -9)".into());
        }
    }

    /// Their west sides.
    fn porches(&self) -> [f32; 2] {
        [1.0, (self.length - 3.0).round()]
    }

    fn add_ways_out(&mut self) {
        let [front, back] = self.porches();
        for (name, west) in EXITS.into_iter().zip([front, back]) {
            self.add(
                "exits",
                format!(
                    r#"name: "{name}", area: {}"#,
                    rect([west, PORCH, west + 1.8, PORCH + 0.8])
                ),
            );
        }
        let across = |west: f32| span((west, HALL - 0.4), (west + 1.8, HALL - 0.4));
        if self.chance(0.3) {
            self.add_door("gate", 0, format!("{}, only_towards: (2, -10)", across(front)));
        }
        if self.chance(0.3) {
            let exit = self.pick(&EXITS);
            self.for_a_while(&format!(r#"Close("{exit}")"#), &format!(r#"Open("{exit}")"#));
        }
        if self.chance(0.35) {
            self.add("posts", format!(r#"name: "post", {}, facing: ({back}, -4)"#, across(back)));
            let order = self.pick(&[
                r#"Hold("post")"#,
                r#"Meter("post", 0.5)"#,
                r#"Cordon("post")"#,
                r#"Divert("post", "front")"#,
            ]);
            self.for_a_while(order, r#"Release("post")"#);
        }
        if self.chance(0.35) {
            let (floor, [.., east, north]) = (self.any_floor(), self.pick(&self.rooms.clone()));
            let (at, fuel) = ((east - 0.7, north - 0.7), self.pick(&["medium", "fast"]));
            let (start, age) = (self.stream.below(20), self.pick(&[0, 30]));
            self.add("fires", format!(r#"name: "fire", {floor}, at: {at:.2?}, fuel: "{fuel}", start: {start}, age: {age}"#));
            self.happen(30.0, 80.0, r#"PutOut("fire")"#);
        }
    }

    fn add_attractions(&mut self) {
        self.has_desk = self.chance(0.35);
        if self.has_desk {
            let (floor, time) = (self.any_floor(), self.pick(&["Fixed(2)", "Exponential(2.5)"]));
            let (line, patience) = (
                self.maybe(0.5, "line: [(11, -1.3), (6, -1.3)]"),
                self.maybe(0.5, "patience: Uniform(30, 90)"),
            );
            let lanes =
                format!("[(at: (12, -1.3), {line}), (at: (12, -3), line: [(11, -3), (6, -3)])]");
            self.add(
                "services",
                format!(r#"name: "desk", {floor}, time: {time}, lanes: {lanes}, {patience}"#),
            );
        }
        if self.chance(0.25) {
            let (floor, ends) = (self.any_floor(), 30 + self.stream.below(50));
            let trips = if self.has_desk { r#"trips: [(to: "desk", every: 100)]"# } else { "" };
            self.add(
                "foci",
                format!(
                    r#"name: "stage", {floor}, at: (0.4, -4.5), area: Rect((0.7, -7), (4.5, -2))"#
                ),
            );
            self.add(
                "phases",
                format!(
                    r#"name: "show", at: 0, wants: [(group: "group 0", watch: "stage", {trips})]"#
                ),
            );
            self.add("phases", format!(r#"name: "over", at: {ends}, delay: Uniform(0, 10)"#));
        }
    }
}
