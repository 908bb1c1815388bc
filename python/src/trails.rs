//! The ways that a sample of people have taken, for a notebook's picture. Its memory is bounded.

use std::collections::BTreeMap;

use glam::Vec2;
use throng_sim::Simulation;

/// In seconds.
const EVERY: f64 = 0.5;
/// In metres. Somebody who stands or shuffles adds no point.
const SHORTEST_LEG: f32 = 0.4;
const MOST_POINTS: usize = 20_000;
const MOST_PEOPLE: usize = 400;

/// A surface, and a point in metres from the plan's origin.
type Mark = (u32, Vec2);

#[derive(Clone, Default)]
pub struct Trails {
    next: f64,
    /// How often the sample has been halved.
    halvings: u32,
    /// By id.
    pub of: BTreeMap<u32, Vec<Mark>>,
}

impl Trails {
    fn is_sampled(id: u32, halvings: u32) -> bool {
        id.trailing_zeros() >= halvings
    }

    pub fn look(&mut self, simulation: &Simulation) {
        if simulation.time() < self.next {
            return;
        }
        self.next = simulation.time() + EVERY;
        for person in simulation.glances() {
            if Self::is_sampled(person.id.0, self.halvings) {
                let at = simulation.scene().plan.local(person.position);
                let trail = self.of.entry(person.id.0).or_default();
                if trail.last().is_none_or(|&(_, last)| last.distance(at) > SHORTEST_LEG) {
                    trail.push((person.surface, at));
                }
            }
        }
        let points =
            |trails: &BTreeMap<u32, Vec<Mark>>| trails.values().map(Vec::len).sum::<usize>();
        while self.of.len() > MOST_PEOPLE || points(&self.of) > MOST_POINTS {
            self.halvings += 1;
            self.of.retain(|&id, _| Self::is_sampled(id, self.halvings));
        }
    }
}
