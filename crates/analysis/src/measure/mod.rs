//! Flow, density, speed and travel time, by the same code for simulated and real crowds.

mod area;
mod line;
mod meter;
mod paths;
#[cfg(test)]
mod tests;

use bevy_platform::collections::HashMap;
use glam::DVec2;
use serde_json::Value;
use throng_model::Figures;
use throng_scene::level::Level;
use throng_scene::measure::{Measure, MeasureKind, Period};

use super::statistics::mean;
use area::AreaGauge;
use line::LineGauge;
pub use line::steady_flow;
pub use meter::Meter;
use paths::PathGauge;

/// Speed is taken over this many seconds, which smooths the sway of tracked heads.
const STRIDE: f64 = 0.5;

/// Where someone is seen, in plan coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sighting {
    pub id: u32,
    /// `None` once they have left.
    pub surface: Option<usize>,
    pub at: DVec2,
}

/// A person's move between two sightings.
struct Move {
    id: u32,
    from: Moment,
    to: Moment,
}

#[derive(Clone, Copy)]
struct Moment {
    time: f64,
    surface: Option<usize>,
    at: DVec2,
}

impl Move {
    fn is_on(&self, level: &Level) -> bool {
        level.holds_move(self.from.surface, self.to.surface)
    }
}

#[derive(Clone)]
struct Trail {
    last: Moment,
    stride_start: Moment,
}

#[derive(Clone)]
enum Gauge {
    Line(LineGauge),
    Area(AreaGauge, Period),
    Paths(PathGauge),
    Travel { from: usize, to: usize },
}

/// Picks the people that a figure is about, by id.
type Among<'a> = &'a dyn Fn(u32) -> bool;
type Readings = Vec<(&'static str, Value)>;

/// A set of measures, fed one moment at a time.
#[derive(Clone)]
pub struct Gauges {
    names: Vec<String>,
    gauges: Vec<Gauge>,
    trails: HashMap<u32, Trail>,
}

impl Gauges {
    pub fn new(measures: &[Measure]) -> Self {
        let gauge = |measure: &Measure| match measure.kind {
            MeasureKind::Line { ref level, line } => {
                Gauge::Line(LineGauge::new(level.clone(), line))
            }
            MeasureKind::Area { ref level, ref region, period } => {
                Gauge::Area(AreaGauge::new(level.clone(), region.clone()), period)
            }
            MeasureKind::Paths { ref level, ref region } => {
                Gauge::Paths(PathGauge::new(level.clone(), region.clone()))
            }
            MeasureKind::Travel { from, to } => Gauge::Travel { from, to },
        };
        Self {
            names: measures.iter().map(|measure| measure.name.clone()).collect(),
            gauges: measures.iter().map(gauge).collect(),
            trails: HashMap::default(),
        }
    }

    /// Takes everyone who is seen at `time`, which must be later at each call.
    pub fn observe(&mut self, time: f64, people: &[Sighting]) {
        let (mut steps, mut strides) = (Vec::with_capacity(people.len()), Vec::new());
        for &Sighting { id, surface, at } in people {
            let to = Moment { time, surface, at };
            let trail = self.trails.entry(id).or_insert(Trail { last: to, stride_start: to });
            let from = std::mem::replace(&mut trail.last, to);
            steps.push(Move { id, from, to });
            if time - trail.stride_start.time > STRIDE - 1e-4 {
                let from = std::mem::replace(&mut trail.stride_start, to);
                strides.push(Move { id, from, to });
            }
        }
        for gauge in &mut self.gauges {
            match gauge {
                Gauge::Line(line) => line.observe(&steps),
                Gauge::Area(area, _) => area.observe(time, &steps, &strides),
                Gauge::Paths(paths) => paths.observe(&steps, &strides),
                Gauge::Travel { .. } => {}
            }
        }
    }

    /// Adds `measures.NAME.FIGURE` for the whole crowd.
    pub fn report(&self, figures: &mut Figures) {
        self.report_among(&[], &|_| true, figures);
        for (name, gauge) in self.names.iter().zip(&self.gauges) {
            let readings = match gauge {
                Gauge::Line(line) => line.flow(),
                Gauge::Area(area, period) => area.crowding(match *period {
                    Period::InUse => area.time_in_use(),
                    Period::Seconds(from, to) => Some((from, to)),
                    Period::Steady(index) => match &self.gauges[index] {
                        Gauge::Line(line) => line.steady_time(),
                        _ => None,
                    },
                }),
                Gauge::Paths(_) | Gauge::Travel { .. } => continue,
            };
            for (key, value) in readings {
                figures.set(&["measures", name, key], value);
            }
        }
    }

    /// Adds the figures that make sense for part of a crowd, under `measures.NAME.BRANCH`.
    pub fn report_among(&self, branch: &[&str], among: Among, figures: &mut Figures) {
        for (name, gauge) in self.names.iter().zip(&self.gauges) {
            let readings = match gauge {
                Gauge::Line(line) => line.crossings(among),
                Gauge::Area(area, _) => area.visits(among),
                Gauge::Paths(paths) => paths.shapes(among),
                Gauge::Travel { from, to } => self.travel(*from, *to, among),
            };
            for (key, value) in readings {
                figures.set(&[&["measures", name], branch, &[key]].concat(), value);
            }
        }
    }

    /// When each person first reached a line or an area, in order of id.
    fn arrivals(&self, index: usize) -> Vec<(u32, f64)> {
        match &self.gauges[index] {
            Gauge::Line(line) => line.arrivals(),
            Gauge::Area(area, _) => area.arrivals(),
            Gauge::Paths(_) | Gauge::Travel { .. } => Vec::new(),
        }
    }

    fn travel(&self, from: usize, to: usize, among: Among) -> Readings {
        let ends: HashMap<_, _> = self.arrivals(to).into_iter().collect();
        let starts = self.arrivals(from).into_iter().filter(|&(id, _)| among(id));
        let times: Vec<_> = starts
            .filter_map(|(id, start)| Some(ends.get(&id)? - start))
            .filter(|&time| time >= 0.0)
            .collect();
        let times = || times.iter().copied();
        vec![
            ("count", times().count().into()),
            ("mean", mean(times()).into()),
            ("min", times().reduce(f64::min).into()),
            ("max", times().reduce(f64::max).into()),
        ]
    }
}
