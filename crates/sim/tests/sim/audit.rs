//! Plays a scene and checks, at every step and from frames alone, what must always hold.

use std::collections::BTreeMap;

use bevy_platform::collections::HashMap;
use glam::{DVec2, IVec2};
use throng_model::frame::{Frame, PersonId, PersonView, Posture};
use throng_model::summary::Summary;
use throng_scene::Scene;
use throng_sim::Simulation;

/// The share of its radius that a body keeps.
const CORE: f64 = 0.75;

type Wall = [DVec2; 2];

pub struct Audit {
    pub simulation: Simulation,
    pub paths: BTreeMap<PersonId, Vec<PersonView>>,
    /// By floor and square metre, the walls within a metre.
    walls: HashMap<(u32, IVec2), Vec<Wall>>,
    before: Frame,
    /// Whom each helper moved when the present beat began.
    escorts: BTreeMap<PersonId, PersonId>,
    keeps_paths: bool,
}

impl Audit {
    pub fn new(scene: Scene) -> Self {
        let mut walls: HashMap<_, Vec<_>> = HashMap::new();
        for (floor, edges) in (0..).zip(floor_edges(&scene)) {
            for [a, b] in edges {
                squares(a.min(b) - 1.0, a.max(b) + 1.0)
                    .for_each(|square| walls.entry((floor, square)).or_default().push([a, b]));
            }
        }
        let simulation = Simulation::new(scene);
        Self {
            before: simulation.frame(),
            simulation,
            paths: BTreeMap::new(),
            walls,
            escorts: BTreeMap::new(),
            keeps_paths: true,
        }
    }

    pub fn without_paths(self) -> Self {
        Self { keeps_paths: false, ..self }
    }

    /// Plays to the end.
    pub fn finish(&mut self) -> Summary {
        self.play_until(f64::INFINITY)
    }

    pub fn play_until(&mut self, seconds: f64) -> Summary {
        let people = self.simulation.summary().people;
        while self.simulation.time() < seconds && !self.simulation.finished() {
            if self.simulation.steps().is_multiple_of(2) || self.simulation.scene().time_step > 0.05
            {
                let people = self.before.people.iter();
                self.escorts = people.filter_map(|it| Some((it.id, it.escorts?))).collect();
            }
            self.simulation.step();
            let frame = self.simulation.frame();
            self.check(&frame);
            self.before = frame;
        }
        let summary = self.simulation.summary();
        assert!(summary.people >= people, "somebody vanished");
        assert_eq!(summary.inside + summary.down, self.before.people.len() as u64);
        summary
    }

    /// Plays to the end, by which everyone must be out.
    pub fn empty(&mut self) -> Summary {
        let summary = self.empty_of_the_able();
        assert_eq!(summary.down, 0, "seed {}", summary.seed);
        summary
    }

    /// Plays to the end, by which everyone must be out or down.
    pub fn empty_of_the_able(&mut self) -> Summary {
        let summary = self.finish();
        let left: Vec<_> = self
            .before
            .people
            .iter()
            .take(8)
            .map(|person| (person.id.0, person.position))
            .collect();
        assert_eq!(
            summary.out + summary.down,
            summary.people,
            "seed {}, still inside: {left:.2?}",
            summary.seed
        );
        summary
    }

    fn earlier(&self, person: &PersonView) -> Option<&PersonView> {
        let people = &self.before.people;
        people.binary_search_by_key(&person.id, |other| other.id).ok().map(|index| &people[index])
    }

    fn check(&mut self, frame: &Frame) {
        let mut by_square: HashMap<(u32, IVec2), Vec<&PersonView>> = HashMap::new();
        for person in &frame.people {
            let (at, time) = (person.position, frame.time);
            assert!(at.is_finite() && person.velocity.is_finite(), "{person:?} at {time} s");
            // Getting into a lift or out of it is one stride.
            let earlier = self.earlier(person).filter(|it| it.is_in_lift == person.is_in_lift);
            let from = earlier.map_or(at, |earlier| earlier.position);
            let core = f64::from(person.radius) * CORE;
            let walls = self.walls.get(&(person.surface, at.floor().as_ivec2()));
            for &wall in walls.into_iter().flatten() {
                assert!(
                    !crosses([from, at], wall),
                    "{} crosses a wall at {at} at {time} s",
                    person.id
                );
                let allowed = least(core, distance(wall, from));
                assert!(
                    distance(wall, at) >= allowed,
                    "{} is pressed into a wall at {at} at {time} s",
                    person.id
                );
            }
            // Those who are down may be stepped over, and those in a lift are on no floor.
            if person.posture == Posture::Down || person.is_in_lift {
                continue;
            }
            for other in squares(at - 0.9, at + 0.9)
                .filter_map(|square| by_square.get(&(person.surface, square)))
                .flatten()
            {
                // Helpers lean over the one whom they move, and reach past each other.
                // One who lets go is not avoided until the next beat.
                let unit = |view: &PersonView| {
                    view.escorts.or(self.escorts.get(&view.id).copied()).unwrap_or(view.id)
                };
                if unit(person) == unit(other) {
                    continue;
                }
                let cores = core + f64::from(other.radius) * CORE;
                let earlier = self.earlier(person).zip(self.earlier(other));
                let allowed =
                    earlier.map_or(cores, |(a, b)| least(cores, a.position.distance(b.position)));
                assert!(
                    at.distance(other.position) >= allowed,
                    "{} is pressed into {} at {at} at {time} s",
                    person.id,
                    other.id
                );
            }
            by_square.entry((person.surface, at.floor().as_ivec2())).or_default().push(person);
        }
        if self.keeps_paths && frame.people.len() <= 300 {
            frame
                .people
                .iter()
                .for_each(|person| self.paths.entry(person.id).or_default().push(*person));
        }
    }

    /// The y at which each person first passes `x`, going east.
    pub fn crossings(&self, x: f64) -> Vec<f64> {
        let first = |path: &Vec<PersonView>| {
            path.iter().find(|view| view.position.x >= x).map(|view| view.position.y)
        };
        self.paths.values().filter_map(first).collect()
    }
}

/// Those who were placed too close may stay so, but come no closer.
fn least(limit: f64, before: f64) -> f64 {
    if before >= limit { limit } else { before - 1e-4 }
}

pub fn length(path: &[PersonView]) -> f64 {
    path.windows(2).map(|pair| pair[0].position.distance(pair[1].position)).sum()
}

fn squares(low: DVec2, high: DVec2) -> impl Iterator<Item = IVec2> {
    let [low, high] = [low, high].map(|corner| corner.floor().as_ivec2());
    (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
}

pub fn crosses(one: Wall, other: Wall) -> bool {
    let splits =
        |[a, b]: Wall, [c, d]: Wall| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0;
    splits(one, other) && splits(other, one)
}

pub fn distance([a, b]: Wall, point: DVec2) -> f64 {
    let fraction = ((point - a).dot(b - a) / (b - a).length_squared()).clamp(0.0, 1.0);
    a.lerp(b, fraction).distance(point)
}

/// The walls of each floor, straight from its shapes: every edge but those where a stair ends.
fn floor_edges(scene: &Scene) -> Vec<Vec<Wall>> {
    let ends: Vec<_> = (scene.plan.stairs.iter())
        .flat_map(|stair| stair.floors.into_iter().zip(stair.foot_and_head()))
        .collect();
    let walls = |(index, floor): (usize, &throng_scene::floor::Floor)| {
        let is_wall = |edge: &throng_geometry::Line| {
            ends.iter().all(|&(floor, end)| floor != index || edge.distance(end) > 0.01)
        };
        floor.walkable.edges().filter(is_wall).map(|edge| [edge.a, edge.b]).collect()
    };
    scene.plan.floors.iter().enumerate().map(walls).collect()
}
