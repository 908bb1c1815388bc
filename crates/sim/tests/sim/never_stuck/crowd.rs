//! The people in a block, and what is said and done to them.

use super::block::{Block, EXITS, rect};

const PERSONALITIES: [&str; 10] = [
    "neutral",
    "aggressive",
    "impulsive",
    "shy",
    "assertive",
    "active",
    "tense",
    "psychoticism",
    "extraversion",
    "neuroticism",
];

impl Block {
    pub fn add_people(&mut self) {
        let has_alarm = self.chance(0.6);
        let count = self.rooms.len();
        let mut homes: Vec<_> =
            (0..self.storeys * count).map(|index| (index / count, index % count)).collect();
        self.stream.shuffle(&mut homes);
        let stops: Vec<_> =
            homes.iter().copied().filter(|home| !self.one_way.contains(home)).collect();
        homes.truncate(2 + self.stream.below(4));
        let largest = self.pick(&[6, 14, 30]);
        for (index, home) in homes.into_iter().enumerate() {
            self.add_group(index, home, largest, &stops, has_alarm);
        }
        let has_lift = self.storeys > 1 && self.chance(0.45);
        if has_lift {
            self.add_lift();
        }
        if has_alarm {
            self.happen(0.0, 30.0, "SoundAlarm()");
        }
        if has_alarm && self.chance(0.5) {
            let storey = self.stream.below(self.storeys);
            let rooms = stops.iter().filter(|stop| stop.0 == storey);
            let sweep: String =
                rooms.map(|stop| format!("(area: {}), ", rect(self.rooms[stop.1]))).collect();
            let exit = self.pick(&EXITS);
            let directs = self.maybe(0.4, format!(r#"directs_to: "{exit}""#));
            let duty =
                format!("steward: true, pre_movement: Uniform(2, 8), sweep: [{sweep}], {directs}");
            self.add(
                "groups",
                format!(r#"name: "warden", floor: "{storey}", place: At([(3, 0.7)]), {duty}"#),
            );
        }
        if self.chance(0.2) {
            let exit = self.pick(&[r#"exit: "front""#, r#"exit: "back""#, ""]);
            self.happen(10.0, 70.0, &format!("Announce({exit})"));
        }
        if self.chance(0.1) {
            self.happen(5.0, 50.0, "Collapse(1)");
        }
        if has_lift {
            self.add_ordinary_lifts();
        }
        if has_alarm && self.chance(0.6) {
            self.add_dependants(&stops, has_lift);
        }
    }

    fn any_navigation(&mut self) -> &'static str {
        match self.chance(0.7) {
            true => "Waypoints",
            false => self.pick(&["Continuum", "ContinuumWithOrca", "Planner", "Aesthetic"]),
        }
    }

    fn add_group(
        &mut self,
        index: usize,
        (storey, room): (usize, usize),
        largest: usize,
        stops: &[(usize, usize)],
        has_alarm: bool,
    ) {
        let (navigation, area) = (self.any_navigation(), rect(self.rooms[room]));
        let count = 2 + self.stream.below(if navigation == "Planner" { 2 } else { largest });
        let place = match self.chance(0.8) {
            true => format!("Scatter({count}, {area})"),
            false => format!("Source(count: {count}, area: {area}, rate: 1)"),
        };
        let (exit, size) = (self.pick(&EXITS), 2 + self.stream.below(4));
        let goal = match self.stream.below(4) {
            0 => format!(r#"Exit("{exit}")"#),
            1 if !stops.is_empty() => {
                let ((floor, room), side) = (self.pick(stops), self.pick(&[1.5, 4.0]));
                let [.., east, north] = self.rooms[room];
                let area = rect([east - side, north - side, east, north]);
                format!(r#"Visit(stops: [(floor: "{floor}", area: {area}, wait: Uniform(1, 10))])"#)
            }
            _ => "AnyExit".into(),
        };
        let knowledge = match self.stream.below(10) {
            0..3 => "stranger: true,".into(),
            3 => format!(r#"familiar: {{"{exit}": {}}},"#, self.pick(&[0.5, 1.0])),
            _ => String::new(),
        };
        let party = match self.stream.below(10) {
            0..4 => format!("party: Of({size}),"),
            4 => r#"party: Named("outing"),"#.into(),
            _ => String::new(),
        };
        let delay = self.pick(&["Uniform(0, 25)", "LogNormal(2.3, 0.5)"]);
        let delay =
            self.maybe(if has_alarm { 0.6 } else { 0.0 }, format!("pre_movement: {delay},"));
        let through = self.maybe(if self.has_desk { 0.4 } else { 0.0 }, r#"through: ["desk"],"#);
        let (personality, population) = (
            self.pick(&PERSONALITIES),
            self.pick(&["adults", "adults", "adults", "children", "elderly"]),
        );
        let who = format!(
            r#"personality: "{personality}", population: "{population}", navigation: {navigation}"#
        );
        let how = format!("goal: {goal}, {knowledge} {party} {delay} {through}");
        self.add(
            "groups",
            format!(r#"name: "group {index}", floor: "{storey}", place: {place}, {who}, {how}"#),
        );
    }

    fn upper_floors(&self) -> String {
        (1..self.storeys).map(|storey| format!(r#""{storey}", "#)).collect()
    }

    /// Up to two more, in a bank at the other end of the hall.
    fn add_ordinary_lifts(&mut self) {
        let (serves, role) = (self.upper_floors(), self.pick(&["Recall", "EvacuateAll"]));
        for index in 0..self.stream.below(3) {
            let (south, capacity) = (-6.0 + 2.0 * index as f32, self.pick(&[4, 8, 13]));
            let car = rect([0.0, south, 1.6, south + 1.6]);
            let fields = format!("capacity: {capacity}, on_alarm: {role}, stop_time: 4, speed: 2");
            self.add(
                "lifts",
                format!(r#"name: "car {index}", area: {car}, serves: [{serves}], {fields}"#),
            );
        }
    }

    /// Beds are in the hall, as the rooms' doors are too narrow for them. `rooms` can be entered.
    fn add_dependants(&mut self, rooms: &[(usize, usize)], has_lift: bool) {
        for index in 0..(1 + self.stream.below(3)).min(rooms.len()) {
            let (storey, room) = self.pick(rooms);
            let aids = ["Arm", "EvacuationChair", "Wheelchair", "Bed"];
            let aid = self.pick(&aids[..if has_lift || storey == 0 { 4 } else { 2 }]);
            let area = rect(if aid == "Bed" {
                [4.0, -6.5, self.length - 4.0, -2.0]
            } else {
                self.rooms[room]
            });
            let place =
                format!("Source(count: {}, area: {area}, rate: 1)", 1 + self.stream.below(2));
            let needs = format!("(aid: {aid}, preparation: Uniform(2, 15))");
            self.add("groups", format!(r#"name: "residents {index}", floor: "{storey}", place: {place}, needs: {needs}"#));
        }
        for team in 0..1 + self.stream.below(2) {
            let (floor, count) = (self.any_floor(), 2 + self.stream.below(2));
            let place =
                format!("Source(count: {count}, area: {}, rate: 1)", rect([2.0, -3.0, 6.0, -1.0]));
            let assists =
                self.pick(&["order: NearestFire", "order: AsListed", "firefighters: true"]);
            self.add(
                "groups",
                format!(r#"name: "team {team}", {floor}, place: {place}, assists: ({assists})"#),
            );
        }
    }

    fn add_lift(&mut self) {
        let serves = self.upper_floors();
        let car = rect([self.length - 2.0, -5.0, self.length, -3.0]);
        self.add(
            "lifts",
            format!(r#"name: "lift", area: {car}, serves: [{serves}], stop_time: 6, capacity: 17"#),
        );
        let (storey, room) =
            (1 + self.stream.below(self.storeys - 1), rect(self.pick(&self.rooms.clone())));
        let party = self.maybe(0.5, r#"party: Named("carers"),"#);
        let from = |count: usize| {
            format!(
                r#"floor: "{storey}", place: Source(count: {count}, area: {room}, rate: 1), {party}"#
            )
        };
        let (count, navigation, stranger) =
            (1 + self.stream.below(3), self.any_navigation(), self.chance(0.3));
        let who = format!(
            r#"population: "wheelchair users", navigation: {navigation}, stranger: {stranger}"#
        );
        self.add("groups", format!(r#"name: "chairs", {} {who}"#, from(count)));
        if !party.is_empty() {
            self.add("groups", format!(r#"name: "carers", {}"#, from(2)));
        }
        if self.chance(0.3) {
            self.for_a_while(
                r#"Switch(name: "lift", on: false)"#,
                r#"Switch(name: "lift", on: true)"#,
            );
        }
    }
}
