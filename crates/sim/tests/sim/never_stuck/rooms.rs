//! Rooms of any size, angle and place, with narrow doors and commands that shut them.

use glam::{DVec2, dvec2};
use throng_model::random::Stream;

/// By this time the commands have stopped and every way is open again.
const ALL_OPEN: f64 = 40.0;
const PERSONALITIES: [&str; 7] =
    ["neutral", "neutral", "aggressive", "impulsive", "shy", "tense", "active"];
const POPULATIONS: [&str; 5] = ["adults", "adults", "children", "elderly", "imo"];

pub fn building(seed: u64) -> String {
    Builder::new(seed).fields(seed)
}

/// Rooms on a grid, joined by the doorways of a spanning tree and a few more, at any angle and place.
struct Builder {
    stream: Stream,
    origin: DVec2,
    east: DVec2,
    rooms: Vec<[DVec2; 2]>,
    walkable: Vec<String>,
    obstacles: Vec<String>,
    doors: Vec<String>,
}

impl Builder {
    fn new(seed: u64) -> Self {
        let mut stream = Stream::new(seed, "building");
        let origin = [DVec2::ZERO, dvec2(32_467_828.0, 5_763_400.0)][stream.below(2)];
        let east = DVec2::from_angle([0.0, f64::from(stream.between(0.0, 6.0))][stream.below(2)]);
        let (rooms, walkable, obstacles, doors) = Default::default();
        let mut builder = Self { stream, origin, east, rooms, walkable, obstacles, doors };
        builder.add_rooms();
        builder
    }

    fn draw(&mut self, low: f64, high: f64) -> f64 {
        self.stream.between(low as f32, high as f32).into()
    }

    fn point(&self, at: DVec2) -> String {
        let at = self.origin + self.east.rotate(at);
        format!("({:.3}, {:.3})", at.x, at.y)
    }

    fn shape(&self, [a, b]: [DVec2; 2]) -> String {
        let corners = [a, dvec2(b.x, a.y), b, dvec2(a.x, b.y)].map(|corner| self.point(corner));
        format!("Polygon([{}])", corners.join(", "))
    }

    fn any_room(&mut self) -> [DVec2; 2] {
        self.rooms[self.stream.below(self.rooms.len())]
    }

    fn add_rooms(&mut self) {
        let wall = self.draw(0.05, 0.8);
        let [xs, ys] = [(); 2].map(|()| {
            let mut lines = vec![0.0];
            for _ in 0..=self.stream.below(3) + 1 {
                lines.push(lines[lines.len() - 1] + wall + self.draw(2.2, 7.0));
            }
            lines
        });
        for (row, y) in ys.windows(2).enumerate() {
            for (column, x) in xs.windows(2).enumerate() {
                let room = [dvec2(x[0], y[0]), dvec2(x[1], y[1]) - wall];
                self.rooms.push(room);
                self.walkable.push(self.shape(room));
                if (room[1] - room[0]).min_element() > 4.0 {
                    let (middle, radius) =
                        (self.point(room[0].midpoint(room[1])), self.draw(0.05, 0.8));
                    self.obstacles.push(format!("Circle({middle}, {radius})"));
                }
                let pick = self.stream.below(3);
                if column > 0 && (row == 0 || pick != 0) {
                    self.add_doorway(room, DVec2::Y, wall);
                }
                if row > 0 && (column == 0 || pick != 1) {
                    self.add_doorway(room, DVec2::X, wall);
                }
            }
        }
    }

    /// In the room's wall that runs `along` from its south-west corner.
    fn add_doorway(&mut self, [low, high]: [DVec2; 2], along: DVec2, wall: f64) {
        let (width, inwards) = (self.draw(0.55, 1.8), DVec2::ONE - along);
        let from = low + along * self.draw(0.0, (high - low).dot(along) - width);
        let to = from + along * width;
        self.walkable.push(self.shape([from - inwards * (wall + 0.1), to + inwards * 0.1]));
        let [a, b] = [from - along * 0.02, to + along * 0.02]
            .map(|end| self.point(end - inwards * wall / 2.0));
        self.doors.push(format!(r#"(name: "door {}", from: {a}, to: {b})"#, self.doors.len()));
    }

    fn group(&mut self, index: usize, exits: usize) -> String {
        let room = self.any_room();
        let most = ((room[1] - room[0]).element_product() * 2.0).min(40.0);
        let (count, area) = (self.draw(1.0, most) as u32, self.shape(room));
        let place = match self.stream.below(4) {
            0 => format!("Source(count: {count}, area: {area}, rate: 3)"),
            _ => format!("Scatter({count}, {area})"),
        };
        let stop = self.any_room();
        let goal = match self.stream.below(4) {
            0 => "AnyExit".into(),
            1 => format!("Visit(stops: [(area: {}, wait: Uniform(0, 10))])", self.shape(stop)),
            _ => format!(r#"Exit("exit {}")"#, self.stream.below(exits)),
        };
        let (personality, population) =
            (PERSONALITIES[self.stream.below(7)], POPULATIONS[self.stream.below(5)]);
        format!(
            r#"(name: "group {index}", place: {place}, goal: {goal}, personality: "{personality}", population: "{population}")"#
        )
    }

    /// A command, and what undoes it.
    fn events(&mut self, index: usize, exits: usize) -> String {
        let (at, room) = (self.draw(0.0, ALL_OPEN), self.any_room());
        let (door, exit) = (self.stream.below(self.doors.len()), self.stream.below(exits));
        let (action, shut) = match self.stream.below(5) {
            0 => (format!(r#"Lock("door {door}")"#), format!("door {door}")),
            1 => (format!(r#"Close("exit {exit}")"#), format!("exit {exit}")),
            2 => {
                let [from, to] = [room[0], room[0].lerp(room[1], self.draw(0.3, 1.0))]
                    .map(|end| self.point(end));
                (
                    format!(r#"AddBarrier(name: "fence {index}", from: {from}, to: {to})"#),
                    format!("fence {index}"),
                )
            }
            3 => {
                return format!("(at: {at}, do: AddPeople(count: 10, area: {}))", self.shape(room));
            }
            _ => return format!(r#"(at: {at}, do: Redirect(exit: "exit {exit}"))"#),
        };
        format!(r#"(at: {at}, do: {action}), (at: {ALL_OPEN}, do: Open("{shut}"))"#)
    }

    /// A loft west of the first room, with people on their way down and others on their way up.
    fn loft(&mut self) -> (String, [String; 2]) {
        let width = self.draw(0.7, 1.8);
        let middle = self.draw(0.0, self.rooms[0][1].y - width - 0.2) + width / 2.0 + 0.1;
        let landing = dvec2(0.8, width / 2.0 + 0.1);
        self.walkable
            .push(self.shape([dvec2(-0.7, middle) - landing, dvec2(-0.7, middle) + landing]));
        let loft = self.shape([dvec2(-12.0, middle - 2.0), dvec2(-5.8, middle + 2.0)]);
        let [foot, head] = [-1.3, -6.0].map(|x| self.point(dvec2(x, middle)));
        let [down, up] = [(); 2].map(|()| self.draw(1.0, 20.0) as u32);
        let start = self.shape(self.rooms[0]);
        (
            format!(
                r#"(name: "loft", elevation: 3, walkable: [{loft}])],
                stairs: [(name: "stair", lower: "ground", upper: "loft", foot: {foot}, head: {head}, width: {width})"#
            ),
            [
                format!(r#"(name: "down", floor: "loft", place: Scatter({down}, {loft}))"#),
                format!(
                    r#"(name: "up", place: Source(count: {up}, area: {start}, rate: 1), goal: Visit(stops: [(floor: "loft", area: {loft})]))"#
                ),
            ],
        )
    }

    fn fields(mut self, seed: u64) -> String {
        let count = 1 + self.stream.below(3);
        let mut exits = Vec::new();
        for index in 0..count {
            let corner = self.any_room()[1];
            exits.push(format!(
                r#"(name: "exit {index}", area: {})"#,
                self.shape([corner - 0.8, corner])
            ));
        }
        let mut groups: Vec<_> =
            (0..=self.stream.below(4)).map(|index| self.group(index, count)).collect();
        let events: Vec<_> =
            (0..self.stream.below(5)).map(|index| self.events(index, count)).collect();
        let step = [0.05, 0.05, 0.1, 0.2][self.stream.below(4)];
        let mut upstairs = String::new();
        if self.stream.below(3) == 0 {
            let visitors;
            (upstairs, visitors) = self.loft();
            groups.extend(visitors);
        }
        let [walkable, obstacles, doors, exits, groups, events] =
            [self.walkable, self.obstacles, self.doors, exits, groups, events]
                .map(|list| list.join(",\n"));
        format!(
            "seed: {seed}, time_limit: 1500, time_step: {step},\nfloors: [(name: \"ground\", walkable: [{walkable}], obstacles: [{obstacles}]), {upstairs}],\n\
             doors: [{doors}],\nexits: [{exits}],\ngroups: [{groups}],\nevents: [{events}]"
        )
    }
}
