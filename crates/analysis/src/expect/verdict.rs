//! Holding one expectation against the results of runs.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use serde::Serialize;
use throng_model::Figures;
use throng_scene::claim::{Reference, brief};
use throng_scene::expect::{Expectation, Quorum};

use crate::statistics::mean;

/// Gives the results that a figure is read from, for a seed.
pub(super) type Results<'a> = &'a dyn Fn(&Reference, u64) -> &'a Figures;

/// How an expectation fared.
#[derive(Clone, Debug, Serialize)]
pub struct Verdict {
    pub expectation: String,
    /// The variant that it was held against.
    pub variant: Option<String>,
    pub passed: bool,
    pub seeds: u64,
    /// In how many seeds the claim held, where each is judged alone.
    pub held: Option<u64>,
    /// The mean of each figure that the claim reads.
    pub values: BTreeMap<String, Option<f64>>,
    pub failures: Vec<Failure>,
}

/// A seed in which a claim did not hold, or, without a seed, the means for which it did not.
#[derive(Clone, Debug, Serialize)]
pub struct Failure {
    pub seed: Option<u64>,
    pub cause: String,
    pub values: BTreeMap<String, Option<f64>>,
    /// The commands that repeat it.
    pub repeat: Vec<String>,
}

impl Verdict {
    pub fn name(&self) -> String {
        match &self.variant {
            Some(variant) => format!("{variant}: {}", self.expectation),
            None => self.expectation.clone(),
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let when = self.seed.map_or("on average".into(), |seed| format!("seed {seed}"));
        write!(f, "{when}: {} ({})", self.cause, list_values(&self.values))?;
        self.repeat.iter().try_for_each(|command| write!(f, "\n  repeat: {command}"))
    }
}

/// Figures as `name = value`, joined by commas.
pub fn list_values(values: &BTreeMap<String, Option<f64>>) -> String {
    let entry = |(name, value): (&String, &Option<f64>)| match value {
        Some(value) => format!("{name} = {}", brief(*value)),
        None => format!("{name} has no value"),
    };
    values.iter().map(entry).collect::<Vec<_>>().join(", ")
}

/// Fails if the claim reads a figure that no run has. One that some lack has no value in those.
pub(super) fn judge(
    expectation: &Expectation,
    seeds: RangeInclusive<u64>,
    results: Results,
) -> Result<Verdict, String> {
    let claim = &expectation.claim;
    let read = |reference: &Reference, seed| reference.look_up(results(reference, seed));
    for reference in claim.references() {
        let found = seeds.clone().map(|seed| read(reference, seed)).reduce(Result::or);
        if let Some(Err(advice)) = found {
            return Err(format!("{expectation}: there is no figure `{reference}`: {advice}"));
        }
    }
    // A seed without a value leaves the mean without one: it is never averaged away.
    let mean_over = |seeds: RangeInclusive<u64>, reference: &Reference| {
        let values: Option<Vec<_>> = seeds.map(|seed| read(reference, seed).ok()?).collect();
        mean(values?)
    };
    let values = |seeds: RangeInclusive<u64>| {
        let entry =
            |reference: &Reference| (reference.to_string(), mean_over(seeds.clone(), reference));
        claim.references().into_iter().map(entry).collect()
    };
    let failure = |seed: Option<u64>| {
        let seeds = seed.map_or(seeds.clone(), |seed| seed..=seed);
        let cause = claim.breach(&|reference| mean_over(seeds.clone(), reference))?;
        Some(Failure { seed, cause, values: values(seeds), repeat: Vec::new() })
    };
    let count = seeds.end() - seeds.start() + 1;
    let (failures, held): (Vec<_>, _) = match expectation.quorum {
        Quorum::Mean { .. } => (failure(None).into_iter().collect(), None),
        _ => {
            let failures: Vec<_> = seeds.clone().filter_map(|seed| failure(Some(seed))).collect();
            let held = count - failures.len() as u64;
            (failures, Some(held))
        }
    };
    let passed = match (expectation.quorum, held) {
        (Quorum::AtLeast { needed, seeds }, Some(held)) => {
            held * u64::from(seeds) >= count * u64::from(needed)
        }
        _ => failures.is_empty(),
    };
    Ok(Verdict {
        expectation: expectation.to_string(),
        variant: None,
        passed,
        seeds: count,
        held,
        values: values(seeds.clone()),
        failures,
    })
}

#[cfg(test)]
mod tests {
    use throng_scene::expect::RawExpectation::{self, *};

    use super::*;

    /// A run for each time, from seed 0; a run with none left somebody inside.
    fn verdict(written: RawExpectation, times: &[Option<f64>]) -> Result<Verdict, String> {
        let run = |time: &Option<f64>| {
            let mut figures = Figures::default();
            figures.set(&["people"], 1);
            figures.set(&["out"], u8::from(time.is_some()));
            figures.set(&["last_out"], *time);
            figures.set(&["exits", "East", "count"], 1);
            figures
        };
        let runs: Vec<_> = times.iter().map(run).collect();
        judge(&written.checked()?, 0..=runs.len() as u64 - 1, &|_, seed| &runs[seed as usize])
    }

    #[test]
    fn all_out_fails_in_each_seed_that_is_late_or_leaves_someone() {
        let verdict = verdict(AllOutWithin(20.0), &[Some(20.0), Some(21.0), None]).unwrap();
        let failures: Vec<_> =
            verdict.failures.iter().map(|failure| (failure.seed, &*failure.cause)).collect();
        assert!(!verdict.passed);
        assert_eq!(failures, [(Some(1), "21 is more than 20"), (Some(2), "0 is not 1")]);
    }

    #[test]
    fn a_mean_forgives_one_slow_run_but_not_one_without_a_value() {
        let passes = |times| verdict(OnAverage(2, "last_out < 20".into()), times).unwrap().passed;
        assert!(passes(&[Some(10.0), Some(29.0)]));
        assert!(!passes(&[Some(10.0), Some(31.0)]));
        assert!(!passes(&[Some(10.0), None]));
    }

    #[test]
    fn a_share_of_seeds_scales_to_the_seeds_that_were_run() {
        let passes = |late: usize| {
            let times = [vec![Some(30.0); late], vec![Some(10.0); 10 - late]].concat();
            verdict(InSeeds(18, 20, "last_out < 20".into()), &times).unwrap().passed
        };
        assert_eq!([0, 1, 2].map(passes), [true, true, false]);
    }

    #[test]
    fn a_wrong_path_is_an_error_with_advice() {
        let judged = |claim: &str| verdict(Always(claim.into()), &[Some(1.0)]);
        assert!(judged("Exits.east.count == 1").unwrap().passed);
        for (claim, advice) in [
            ("exits.est.count > 0", "did you mean `East`?"),
            ("exits.east > 0", "add one of `count`"),
            ("people-out == 0", "spaces around a minus"),
        ] {
            let error = judged(claim).unwrap_err();
            assert!(error.contains(advice), "{error}");
        }
    }
}
