//! How many are in an area, how fast they move and how long they stay.

use std::collections::BTreeMap;
use throng_scene::level::Level;

use glam::DVec2;
use throng_geometry::Region;

use super::{Among, Move, Readings};
use crate::statistics::mean;

#[derive(Clone)]
pub(super) struct AreaGauge {
    level: Level,
    region: Region,
    bounds: (DVec2, DVec2),
    /// The head count from each time at which it changed.
    counts: Vec<(f64, usize)>,
    now: f64,
    /// The strides made in it, gathered by the time of their middle.
    paces: Vec<Pace>,
    visits: BTreeMap<u32, Visit>,
}

#[derive(Clone)]
struct Pace {
    time: f64,
    speed_sum: f64,
    strides: f64,
}

#[derive(Clone)]
struct Visit {
    arrival: f64,
    stay: f64,
}

impl AreaGauge {
    pub(super) fn new(level: Level, region: Region) -> Self {
        Self {
            level,
            bounds: region.bounds().unwrap_or_default(),
            region,
            counts: Vec::new(),
            now: 0.0,
            paces: Vec::new(),
            visits: BTreeMap::new(),
        }
    }

    fn holds(&self, point: DVec2) -> bool {
        let (low, high) = self.bounds;
        point.cmpge(low).all() && point.cmple(high).all() && self.region.contains(point)
    }

    pub(super) fn observe(&mut self, time: f64, steps: &[Move], strides: &[Move]) {
        let mut count = 0;
        for step in steps {
            if self.level.holds(step.to.surface) && self.holds(step.to.at) {
                count += 1;
                let visit = Visit { arrival: time, stay: 0.0 };
                self.visits.entry(step.id).or_insert(visit).stay += time - step.from.time;
            }
        }
        if self.counts.last().is_none_or(|&(_, last)| last != count) {
            self.counts.push((time, count));
        }
        self.now = time;
        for stride in strides {
            let Move { from, to, .. } = stride;
            if !stride.is_on(&self.level) || !self.holds(from.at.midpoint(to.at)) {
                continue;
            }
            let time = from.time.midpoint(to.time);
            let speed = from.at.distance(to.at) / (to.time - from.time);
            match self.paces.last_mut() {
                Some(pace) if pace.time == time => {
                    pace.speed_sum += speed;
                    pace.strides += 1.0;
                }
                _ => self.paces.push(Pace { time, speed_sum: speed, strides: 1.0 }),
            }
        }
    }

    pub(super) fn arrivals(&self) -> Vec<(u32, f64)> {
        self.visits.iter().map(|(&id, visit)| (id, visit.arrival)).collect()
    }

    /// Each head count, with the times from and to which it held.
    fn spells(&self) -> impl Iterator<Item = (f64, f64, usize)> {
        let ends = self.counts.iter().skip(1).map(|&(time, _)| time).chain([self.now]);
        self.counts.iter().zip(ends).map(|(&(start, count), end)| (start, end, count))
    }

    pub(super) fn time_in_use(&self) -> Option<(f64, f64)> {
        let used = self.spells().filter(|&(_, _, count)| count > 0);
        let spans = used.map(|(start, end, _)| (start, end));
        spans.reduce(|(start, _), (_, end)| (start, end))
    }

    /// Means over the part of `period` that was observed. The peak is that of the whole run.
    pub(super) fn crowding(&self, period: Option<(f64, f64)>) -> Readings {
        let (from, to) = period.unwrap_or((f64::INFINITY, f64::NEG_INFINITY));
        let (mut seconds, mut person_seconds) = (0.0, 0.0);
        for (start, end, count) in self.spells() {
            let overlap = (end.min(to) - start.max(from)).max(0.0);
            seconds += overlap;
            person_seconds += overlap * count as f64;
        }
        let paces = self.paces.iter().filter(|pace| (from..=to).contains(&pace.time));
        let (speed_sum, strides) = paces.fold((0.0, 0.0), |(speed_sum, strides), pace| {
            (speed_sum + pace.speed_sum, strides + pace.strides)
        });
        let size = self.region.area();
        // With nothing observed these are NaN, which is stored as null.
        let (density, speed) = (person_seconds / seconds / size, speed_sum / strides);
        let peak = self.counts.iter().map(|&(_, count)| count).max().unwrap_or(0);
        vec![
            ("density", density.into()),
            ("speed", speed.into()),
            ("specific_flow", (density * speed).into()),
            ("peak_density", (peak as f64 / size).into()),
        ]
    }

    pub(super) fn visits(&self, among: Among) -> Readings {
        let visits = || self.visits.iter().filter(|&(&id, _)| among(id));
        vec![
            ("people", visits().count().into()),
            ("mean_stay", mean(visits().map(|(_, visit)| visit.stay)).into()),
        ]
    }
}
