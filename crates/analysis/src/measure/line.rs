//! Who crosses a line, when and where.

use std::collections::BTreeMap;
use throng_scene::level::Level;

use glam::DVec2;
use throng_geometry::Line;

use super::{Among, Move, Readings};
use crate::statistics::{mean, sorted};

/// Nearer than this, in metres, a point is on the line but for rounding.
const ON_LINE: f64 = 1e-7;

#[derive(Clone)]
pub(super) struct LineGauge {
    level: Level,
    line: Line,
    /// Each person counts once, so that swaying on the line adds nothing.
    first_crossings: BTreeMap<u32, Crossing>,
    /// For those who stand on the line, the crossing that it will be if they go on.
    touches: BTreeMap<u32, Crossing>,
}

#[derive(Clone)]
struct Crossing {
    time: f64,
    /// Metres from the line's start.
    position: f64,
    /// From the line's left to its right.
    forward: bool,
}

/// The ranks of the 20th and the 80th percentile among sorted times, if time passes between them.
fn steady_ranks(times: &[f64]) -> Option<(usize, usize)> {
    let (first, last) = (times.len() / 5, times.len() * 4 / 5);
    (times.get(last)? > &times[first]).then_some((first, last))
}

/// Persons a second between the 20th and the 80th percentile of sorted times.
pub fn steady_flow(times: &[f64]) -> Option<f64> {
    let (first, last) = steady_ranks(times)?;
    Some((last - first) as f64 / (times[last] - times[first]))
}

impl LineGauge {
    pub(super) fn new(level: Level, line: Line) -> Self {
        Self { level, line, first_crossings: BTreeMap::new(), touches: BTreeMap::new() }
    }

    pub(super) fn observe(&mut self, steps: &[Move]) {
        for step in steps {
            if step.is_on(&self.level)
                && let Some(crossing) = self.crossing_in(step)
            {
                self.first_crossings.entry(step.id).or_insert(crossing);
            }
        }
    }

    /// Only a move from one side to the other crosses, though it may pause on the line.
    fn crossing_in(&mut self, step: &Move) -> Option<Crossing> {
        let (line, path) = (self.line, Line::new(step.from.at, step.to.at));
        let crossing = |fraction: f64, forward| Crossing {
            time: step.from.time + fraction * (step.to.time - step.from.time),
            position: path.at(fraction).distance(line.a),
            forward,
        };
        let is_between_ends = |at| line.distance(at) <= 2.0 * ON_LINE;
        match (self.is_left(path.a), self.is_left(path.b)) {
            (Some(from), Some(to)) if from != to => Some(crossing(path.crossing(line)?, from)),
            (Some(from), None) => {
                self.touches.insert(step.id, crossing(1.0, from));
                None
            }
            (None, Some(to)) => {
                let touch = self.touches.remove(&step.id)?;
                let position = path.a.distance(line.a);
                (touch.forward != to && is_between_ends(path.a))
                    .then_some(Crossing { position, ..touch })
            }
            _ => None,
        }
    }

    /// None on the line, or in line with it.
    fn is_left(&self, at: DVec2) -> Option<bool> {
        let side = self.line.side(at);
        (side * side > ON_LINE * ON_LINE * self.line.a.distance_squared(self.line.b))
            .then_some(side > 0.0)
    }

    pub(super) fn arrivals(&self) -> Vec<(u32, f64)> {
        let crossings = self.first_crossings.iter();
        crossings.map(|(&id, crossing)| (id, crossing.time)).collect()
    }

    fn times(&self) -> Vec<f64> {
        sorted(self.first_crossings.values().map(|crossing| crossing.time))
    }

    pub(super) fn steady_time(&self) -> Option<(f64, f64)> {
        let times = self.times();
        steady_ranks(&times).map(|(first, last)| (times[first], times[last]))
    }

    pub(super) fn flow(&self) -> Readings {
        let flow = steady_flow(&self.times());
        let specific = flow.map(|flow| flow / self.line.length());
        vec![("flow", flow.into()), ("specific_flow", specific.into())]
    }

    pub(super) fn crossings(&self, among: Among) -> Readings {
        let picked = self.first_crossings.iter().filter(|&(&id, _)| among(id));
        let crossings: Vec<_> = picked.map(|(_, crossing)| crossing).collect();
        let times = || crossings.iter().map(|crossing| crossing.time);
        let forward = crossings.iter().filter(|crossing| crossing.forward).count();
        let position = mean(crossings.iter().map(|crossing| crossing.position));
        vec![
            ("count", crossings.len().into()),
            ("forward", forward.into()),
            ("backward", (crossings.len() - forward).into()),
            ("first", times().reduce(f64::min).into()),
            ("last", times().reduce(f64::max).into()),
            ("mean_time", mean(times()).into()),
            ("position", position.into()),
        ]
    }
}
