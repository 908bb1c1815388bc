//! Estimates from a sample of runs, each with its 95 % confidence interval.

use statrs::distribution::{Beta, Binomial, ContinuousCDF, DiscreteCDF, StudentsT};

/// The chance left on each side of an interval.
const TAIL: f64 = 0.025;

/// A value and its interval. A bound that the sample is too small to give is infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let add = |(sum, count), value| (sum + value, count + 1.0);
    let (sum, count) = values.into_iter().fold((0.0, 0.0), add);
    (count > 0.0).then(|| sum / count)
}

pub fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values
}

/// Interpolates between ranks. An infinite value, such as a run that never ended, keeps its rank.
pub fn quantile(sorted: &[f64], share: f64) -> Option<f64> {
    let rank = share * sorted.len().checked_sub(1)? as f64;
    let (below, above) = (sorted[rank.floor() as usize], sorted[rank.ceil() as usize]);
    Some(match below == above {
        true => below,
        false => below + (above - below) * rank.fract(),
    })
}

impl Estimate {
    /// The mean, by Student's t. Of differences seed by seed, this is the paired interval.
    pub fn mean(values: &[f64]) -> Option<Self> {
        let value = mean(values.iter().copied())?;
        let freedom = values.len() as f64 - 1.0;
        let squares: f64 = values.iter().map(|x| (x - value) * (x - value)).sum();
        let reach = StudentsT::new(0.0, 1.0, freedom).map_or(f64::INFINITY, |t| {
            t.inverse_cdf(1.0 - TAIL) * (squares / freedom / (freedom + 1.0)).sqrt()
        });
        Some(Self { value, low: value - reach, high: value + reach })
    }

    /// The mean of times or counts, whose interval stops at zero.
    pub fn mean_amount(values: &[f64]) -> Option<Self> {
        let mean = Self::mean(values)?;
        Some(Self { low: if mean.low.is_finite() { mean.low.max(0.0) } else { mean.low }, ..mean })
    }

    /// A quantile, between the two ranks that hold it whatever the distribution.
    pub fn quantile(sorted: &[f64], share: f64) -> Option<Self> {
        let value = quantile(sorted, share)?;
        let below = Binomial::new(share, sorted.len() as u64).ok()?;
        let ranks: Vec<_> = (0..sorted.len()).collect();
        let first_past = |chance| ranks.partition_point(|&rank| below.cdf(rank as u64) < chance);
        let low = first_past(TAIL).checked_sub(1).map(|rank| sorted[rank]);
        let high = sorted.get(first_past(1.0 - TAIL)).copied();
        Some(Self {
            value,
            low: low.unwrap_or(f64::NEG_INFINITY),
            high: high.unwrap_or(f64::INFINITY),
        })
    }

    /// The chance of something seen `hits` times in `trials`, after Clopper and Pearson.
    pub fn share(hits: usize, trials: usize) -> Self {
        let (hits, misses) = (hits as f64, (trials - hits) as f64);
        Self {
            value: hits / (hits + misses),
            low: Beta::new(hits, misses + 1.0).map_or(0.0, |beta| beta.inverse_cdf(TAIL)),
            high: Beta::new(hits + 1.0, misses).map_or(1.0, |beta| beta.inverse_cdf(1.0 - TAIL)),
        }
    }
}

/// The right values are from SciPy 1.17: `ttest_1samp`, `quantile_test` and `binomtest`.
#[cfg(test)]
mod tests {
    use super::*;

    const TIMES: [f64; 12] =
        [61.2, 58.4, 66.9, 59.7, 63.3, 71.8, 60.5, 62.1, 57.6, 64.8, 68.2, 61.9];
    const OPEN: f64 = f64::INFINITY;

    #[track_caller]
    fn assert_near(found: Estimate, right: [f64; 3]) {
        for (found, right) in [found.value, found.low, found.high].into_iter().zip(right) {
            assert!(found == right || (found - right).abs() < 1e-7, "{found} is not {right}");
        }
    }

    #[test]
    fn the_mean_agrees_with_scipy() {
        assert_near(Estimate::mean(&TIMES).unwrap(), [63.03333333, 60.35320772, 65.71345894]);
        assert_near(Estimate::mean(&[4.0]).unwrap(), [4.0, -OPEN, OPEN]);
        assert_eq!(Estimate::mean(&[]), None);
    }

    #[test]
    fn quantiles_agree_with_scipy() {
        assert_near(Estimate::quantile(&sorted(TIMES), 0.95).unwrap(), [69.82, 66.9, OPEN]);
        for (count, share, right) in [
            (5, 0.5, [3.0, -OPEN, OPEN]),
            (6, 0.5, [3.5, 1.0, 6.0]),
            (30, 0.5, [15.5, 10.0, 21.0]),
            (30, 0.95, [28.55, 26.0, OPEN]),
            (71, 0.95, [67.5, 63.0, OPEN]),
            (72, 0.95, [68.45, 64.0, 72.0]),
            (1000, 0.95, [950.05, 936.0, 964.0]),
        ] {
            let ranks = sorted((1..=count).map(f64::from));
            assert_near(Estimate::quantile(&ranks, share).unwrap(), right);
        }
    }

    #[test]
    fn shares_agree_with_scipy() {
        assert_near(Estimate::share(0, 30), [0.0, 0.0, 0.11570331]);
        assert_near(Estimate::share(3, 30), [0.1, 0.02111714, 0.26528845]);
        assert_near(Estimate::share(30, 30), [1.0, 0.88429669, 1.0]);
    }

    #[test]
    fn a_run_that_never_ended_pushes_the_high_quantiles_out_of_reach() {
        let times = [1.0, 2.0, 3.0, OPEN, OPEN];
        assert_eq!(quantile(&times, 0.5), Some(3.0));
        assert_eq!(quantile(&times, 0.6), Some(OPEN));
        assert_eq!(quantile(&times, 0.95), Some(OPEN));
    }
}
