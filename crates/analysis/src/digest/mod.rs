//! All that a report needs to know of one run, gathered from a live run or from a recording.

mod grid;
mod survey;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use throng_model::Figures;
use throng_model::emotion::PerPair;
use throng_model::frame::{Frame, PersonId, Posture};
use throng_model::summary::Departure;

use super::hazards::Hazards;
use super::sketch::{Sketch, name_in};
pub(super) use grid::{Grid, WINDOW};
use survey::Survey;
pub(super) use survey::{Cell, QUEUE_DENSITY, QUEUE_SPEED};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Digest {
    /// Those of `run --json` that depend on no clock, and a few under `maps`.
    pub results: Figures,
    /// The times at which people left, in order, by exit.
    pub exits: BTreeMap<String, Vec<f64>>,
    /// At each second, by personality.
    pub moods: BTreeMap<String, Vec<Option<MeanMood>>>,
    pub had_fire: bool,
    /// The highest dose of each person who took one.
    pub doses: Vec<f32>,
    /// By floor.
    pub maps: Vec<Vec<Cell>>,
}

/// The mean of each pair. A study stores it as a list, which is short of any pair added since.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<f32>", into = "Vec<f32>")]
pub(super) struct MeanMood(pub PerPair<f32>);

impl From<Vec<f32>> for MeanMood {
    fn from(values: Vec<f32>) -> Self {
        Self(PerPair::default().with_leading(values))
    }
}

impl From<MeanMood> for Vec<f32> {
    fn from(MeanMood(mood): MeanMood) -> Self {
        mood.values().into()
    }
}

impl Digest {
    /// A whole number at the top of the results.
    pub(super) fn count(&self, name: &str) -> usize {
        self.results.get(&[name]).and_then(|value| value.as_u64()).unwrap_or(0) as usize
    }

    pub(super) fn end(&self) -> f64 {
        self.results.number(&["time"]).unwrap_or(0.0)
    }

    /// When everyone was out, if they ever were.
    pub(super) fn all_out(&self) -> Option<f64> {
        let everyone = self.count("out") == self.count("people");
        everyone.then(|| self.results.number(&["last_out"]).unwrap_or(0.0))
    }
}

/// Makes a digest from about one frame a second.
pub(super) struct Digester<'a> {
    sketch: &'a Sketch,
    surveys: Vec<Survey>,
    doses: BTreeMap<PersonId, f32>,
    time: f64,
    queueing_seconds: f64,
    digest: Digest,
}

impl<'a> Digester<'a> {
    pub(super) fn new(sketch: &'a Sketch) -> Self {
        let surveys =
            sketch.floors.iter().map(|floor| Survey::new(&floor.walkable.region())).collect();
        Self {
            sketch,
            surveys,
            doses: BTreeMap::new(),
            time: -1.0,
            queueing_seconds: 0.0,
            digest: Digest::default(),
        }
    }

    pub(super) fn observe(&mut self, frame: &Frame, hazards: &Hazards) {
        let seconds = frame.time - std::mem::replace(&mut self.time, frame.time);
        let mut by_floor = vec![Vec::new(); self.surveys.len()];
        let mut felt = BTreeMap::<_, (PerPair<f32>, f32)>::new();
        for person in &frame.people {
            if person.dose > 0.0 {
                let dose = self.doses.entry(person.id).or_default();
                *dose = dose.max(person.dose);
            }
            if let Some(floor) = self.sketch.floor(person.surface) {
                by_floor[floor].push((person.position, person.velocity.length()));
            }
            if person.posture != Posture::Down {
                let (sums, count) = felt.entry(person.personality).or_default();
                *sums = PerPair::from_fn(|pair| sums[pair] + person.emotions[pair]);
                *count += 1.0;
            }
        }
        let burning = !hazards.is_empty();
        self.digest.had_fire |= burning;
        for (floor, (survey, people)) in self.surveys.iter_mut().zip(&by_floor).enumerate() {
            self.queueing_seconds +=
                seconds * survey.observe(frame.time as f32, seconds as f32, people) as f64;
            if burning {
                survey.mark_untenable(frame.time as f32, |point| hazards.untenable(floor, point));
            }
        }
        for (personality, (sums, count)) in felt {
            let series = self
                .digest
                .moods
                .entry(name_in(&self.sketch.personalities, personality).into())
                .or_default();
            series.resize(frame.time.round() as usize, None);
            series.push(Some(MeanMood(sums.map(|sum| (sum / count * 1e3).round() / 1e3))));
        }
    }

    pub(super) fn finish(self, mut results: Figures, departures: &[Departure]) -> Digest {
        let mut digest = self.digest;
        for departure in departures {
            if let Some(exit) = self.sketch.exits.get(departure.exit as usize) {
                digest.exits.entry(exit.name.clone()).or_default().push(departure.time);
            }
        }
        digest.doses = self.doses.into_values().collect();
        digest.maps = self.surveys.into_iter().map(Survey::into_cells).collect();
        let cells = || digest.maps.iter().flatten();
        let rounded = |value: f64| (value * 100.0).round() / 100.0;
        let peak = cells().map(|cell| cell.peak_density).fold(0.0, f32::max);
        let queue = self.queueing_seconds / results.number(&["people"]).unwrap_or(0.0);
        results.remove("step_wall_seconds");
        results.set(&["maps", "peak_density"], rounded(peak.into()));
        results.set(&["maps", "mean_queue_time"], rounded(queue));
        if digest.had_fire {
            let least = cells().filter_map(Cell::margin).fold(f32::INFINITY, f32::min);
            results.set(&["maps", "least_margin"], rounded(least.into()));
        }
        Digest { results, ..digest }
    }
}

#[cfg(test)]
mod tests {
    use throng_model::emotion::Pair;

    use super::*;

    #[test]
    fn a_mood_from_a_study_with_fewer_pairs_has_the_others_at_rest() {
        let mood: MeanMood = serde_json::from_str("[0.5, -0.25]").unwrap();
        assert_eq!((mood.0[Pair::Stress], mood.0[Pair::Anger]), (-0.25, 0.0));
        assert!(serde_json::to_string(&mood).unwrap().starts_with("[0.5,-0.25,0.0"));
    }
}
