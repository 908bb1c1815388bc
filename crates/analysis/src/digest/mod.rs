//! All that a report needs to know of one run, gathered from a live run or from a recording.

mod grid;
mod survey;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ordered_float::OrderedFloat;
use serde::{Deserialize, Serialize};
use throng_model::Figures;
use throng_model::account::{Account, Safety};
use throng_model::emotion::PerPair;
use throng_model::frame::{Frame, Posture};
use throng_model::tenability::MarginMap;

use super::sketch::{Sketch, name_in};
use super::standing::Standing;
pub(super) use grid::{Grid, WINDOW};
use survey::Survey;
pub(super) use survey::{Cell, QUEUE_DENSITY, QUEUE_SPEED};

/// How many of those who came to harm in a run are named.
const MOST_HARMED: usize = 20;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Digest {
    /// Those of `run --json` that depend on no clock, and a few under `maps`.
    pub results: Figures,
    /// The times at which people left, in order, by exit.
    pub exits: BTreeMap<String, Vec<f64>>,
    /// At each second, by personality.
    pub moods: BTreeMap<String, Vec<Option<MeanMood>>>,
    /// By floor, and then by stair.
    pub maps: Vec<Vec<Cell>>,
    /// The times at which people reached a refuge or an assembly point.
    #[serde(default)]
    pub sheltered: Vec<f64>,
    /// Empty if no hazard could harm.
    #[serde(default)]
    pub margins: Vec<MarginMap>,
    /// Those who fared worst, worst first.
    #[serde(default)]
    pub harmed: Vec<Account>,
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

    /// When everyone was safe, if they ever were.
    pub(super) fn all_safe(&self) -> Option<f64> {
        let everyone = self.count("safe") == self.count("people");
        everyone.then(|| self.results.number(&["last_safe"]).unwrap_or(0.0))
    }
}

/// Makes a digest from about one frame a second.
pub(super) struct Digester<'a> {
    sketch: &'a Sketch,
    surveys: Vec<Survey>,
    time: f64,
    queueing_seconds: f64,
    digest: Digest,
}

impl<'a> Digester<'a> {
    pub(super) fn new(sketch: &'a Sketch) -> Self {
        let surveys =
            sketch.surfaces().map(|(_, outline)| Survey::new(&outline.region())).collect();
        Self { sketch, surveys, time: -1.0, queueing_seconds: 0.0, digest: Digest::default() }
    }

    pub(super) fn observe(&mut self, frame: &Frame) {
        let seconds = frame.time - std::mem::replace(&mut self.time, frame.time);
        let mut by_surface = vec![Vec::new(); self.surveys.len()];
        let mut felt = BTreeMap::<_, (PerPair<f32>, f32)>::new();
        for person in &frame.people {
            if let Some(people) = by_surface.get_mut(person.surface as usize) {
                people.push((person.position, person.velocity.length()));
            }
            if person.posture != Posture::Down {
                let (sums, count) = felt.entry(person.personality).or_default();
                *sums = PerPair::from_fn(|pair| sums[pair] + person.emotions[pair]);
                *count += 1.0;
            }
        }
        for (survey, people) in self.surveys.iter_mut().zip(&by_surface) {
            self.queueing_seconds += seconds * survey.observe(seconds as f32, people) as f64;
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

    pub(super) fn finish(self, standing: &Standing) -> Digest {
        let Standing { results, departures, accounts, margins, .. } = standing;
        let mut results = results.clone();
        let mut digest = self.digest;
        for departure in departures {
            if let Some(exit) = self.sketch.exits.get(departure.exit as usize) {
                digest.exits.entry(exit.name.clone()).or_default().push(departure.time);
            }
        }
        let arrivals = accounts.iter().filter_map(|account| account.safe);
        let sheltered = arrivals.filter(|(_, place)| !matches!(place, Safety::Exit(_)));
        digest.sheltered = sheltered.map(|(time, _)| time).collect();
        digest.harmed = worst_off(accounts);
        digest.maps = self.surveys.into_iter().map(Survey::into_cells).collect();
        let cells = || digest.maps.iter().flatten();
        let rounded = |value: f64| (value * 100.0).round() / 100.0;
        let peak = cells().map(|cell| cell.peak_density).fold(0.0, f32::max);
        let queue = self.queueing_seconds / results.number(&["people"]).unwrap_or(0.0);
        results.remove("step_wall_seconds");
        results.set(&["maps", "peak_density"], rounded(peak.into()));
        results.set(&["maps", "mean_queue_time"], rounded(queue));
        if !margins.is_empty() {
            results.set(&["maps", "least_margin"], results.number(&["tenability", "margin"]));
        }
        Digest { results, margins: margins.clone(), ..digest }
    }
}

fn worst_off(accounts: &[Account]) -> Vec<Account> {
    let mut harmed: Vec<_> = accounts.iter().filter(|account| account.is_harmed()).collect();
    harmed.sort_by_key(|one| {
        let exposed = OrderedFloat(one.exposure.seconds);
        Reverse((one.is_down(), one.overcome.is_some(), one.safe.is_none(), exposed))
    });
    harmed.into_iter().take(MOST_HARMED).cloned().collect()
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
