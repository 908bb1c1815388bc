//! From how a person should come across to the parameters that make them so.
//!
//! Guy, Kim, Lin and Manocha (2011) fitted how viewers score a walker as a linear map of five
//! avoidance parameters. This runs that map backwards.

use super::presets::{Avoidance, CATALOGUE};
use super::{Personality, PersonalitySet, Temperament};

/// Keeps a parameter that barely shows near the middle, instead of at a limit.
const RIDGE: f32 = 0.002;
const SWEEPS: usize = 500;
/// About what a preset scores on its own trait, so this score takes on its whole temperament.
const FULL_SCORE: f32 = 0.5;

impl Personality {
    /// Someone who is perceived as nearly as can be with the given scores, each under the name of
    /// a preset. Choice, colour and temperament come from the presets that are scored highly.
    pub fn from_scores(scores: &[(&str, f32)], set: PersonalitySet) -> Self {
        let presets = Self::presets(set);
        let mut parts: Vec<(&Self, f32)> = presets
            .iter()
            .filter_map(|preset| {
                let (_, score) = scores.iter().find(|(name, _)| *name == preset.name)?;
                Some((preset, score.max(0.0) / FULL_SCORE))
            })
            .collect();
        let scored: f32 = parts.iter().map(|(_, weight)| weight).sum();
        parts.push((&presets[0], (1.0 - scored).max(0.0)));
        let strongest = parts.iter().max_by(|a, b| a.1.total_cmp(&b.1));
        let temperaments = parts.iter().map(|&(one, share)| (&one.temperament, share));
        Self {
            temperament: Temperament::blend(temperaments),
            ..strongest.map_or(&presets[0], |part| part.0).clone()
        }
        .with_avoidance(set.scale(fit(scores)))
    }
}

/// Least squares within the parameters' limits, by coordinate descent.
fn fit(scores: &[(&str, f32)]) -> Avoidance {
    let data = &*CATALOGUE;
    let rows: Vec<(Avoidance, f32)> =
        scores.iter().filter_map(|&(name, score)| Some((row(name)?, score))).collect();
    let mut x = [0.0; 5];
    for i in (0..5).cycle().take(5 * SWEEPS) {
        let (mut slope, mut curvature) = (RIDGE * x[i], RIDGE);
        for (row, score) in &rows {
            slope += row[i] * (dot(row, &x) - score);
            curvature += row[i] * row[i];
        }
        let [least, most] = [data.least, data.most].map(|limit| standardise(limit)[i]);
        x[i] = (x[i] - slope / curvature).clamp(least, most);
    }
    std::array::from_fn(|i| data.centre[i] + x[i] * data.unit[i])
}

fn row(name: &str) -> Option<Avoidance> {
    let preset = CATALOGUE.presets.iter().find(|one| one.name == name)?;
    preset.perceived
}

fn standardise(published: Avoidance) -> Avoidance {
    std::array::from_fn(|i| (published[i] - CATALOGUE.centre[i]) / CATALOGUE.unit[i])
}

fn dot(a: &Avoidance, b: &Avoidance) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[cfg(test)]
mod tests {
    use super::super::Choice;
    use super::*;

    fn score(name: &str, published: Avoidance) -> f32 {
        dot(&row(name).unwrap(), &standardise(published))
    }

    #[test]
    fn the_aggressive_preset_is_perceived_as_published() {
        let traits = ["aggressive", "assertive", "shy", "active", "tense", "impulsive"];
        let expected = [0.476, 0.433, -0.415, 0.369, 0.009, 0.095];
        for (name, expected) in traits.into_iter().zip(expected) {
            let found = score(name, CATALOGUE.presets[1].published);
            assert!((found - expected).abs() < 0.001, "{name}: {found}");
        }
    }

    #[test]
    fn fitted_parameters_are_perceived_as_asked() {
        let traits = [("aggressive", -0.4), ("shy", 0.5), ("tense", 0.1)];
        let pen = [("psychoticism", 0.3), ("extraversion", 0.4), ("neuroticism", -0.2)];
        for asked in [traits, pen] {
            let fitted = fit(&asked);
            for (name, wanted) in asked {
                assert!((score(name, fitted) - wanted).abs() < 0.04, "{name}");
            }
        }
    }

    #[test]
    fn scores_that_cannot_be_met_still_give_someone_who_can_walk() {
        let extreme = [("shy", 1.0), ("active", -1.0), ("impulsive", 1.0)];
        let odd = Personality::from_scores(&extreme, PersonalitySet::RealSized);
        assert!(odd.speed > 0.5 && odd.space > 0.1 && odd.neighbours > 0 && odd.horizon > 0.3);
    }

    #[test]
    fn the_highest_score_decides_how_ways_are_chosen() {
        let choice = |score| Personality::from_scores(&[("shy", score)], Default::default()).choice;
        assert_eq!(choice(0.5), Choice::Emptiest);
        assert_eq!(choice(0.1), Choice::Quickest);
    }
}
