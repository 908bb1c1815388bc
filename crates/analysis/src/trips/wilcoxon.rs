//! Wilcoxon's signed-rank test.

/// With more pairs than this, the normal approximation is used.
const MAX_EXACT: usize = 100;

/// The two-sided p-value for paired differences being centred on zero. Zeros are dropped.
pub(super) fn p_value(differences: impl Iterator<Item = f64>) -> f64 {
    let mut differences: Vec<f64> = differences.filter(|&difference| difference != 0.0).collect();
    differences.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
    // Ranks are doubled, so that the mean rank of a tie is whole.
    let mut ranks = Vec::new();
    for tie in differences.chunk_by(|a, b| a.abs() == b.abs()) {
        ranks.extend(std::iter::repeat_n(2 * ranks.len() + tie.len() + 1, tie.len()));
    }
    let total: usize = ranks.iter().sum();
    let positive: usize =
        ranks.iter().zip(&differences).filter(|pair| *pair.1 > 0.0).map(|pair| pair.0).sum();
    let smaller = positive.min(total - positive);
    if ranks.len() > MAX_EXACT {
        let variance = ranks.iter().map(|&rank| rank as f64 * rank as f64).sum::<f64>() / 4.0;
        return libm::erfc((total as f64 / 2.0 - smaller as f64) / (2.0 * variance).sqrt());
    }
    let mut chances = vec![0.0; smaller + 1];
    chances[0] = 1.0;
    for rank in ranks {
        for sum in (0..=smaller).rev() {
            chances[sum] =
                (chances[sum] + sum.checked_sub(rank).map_or(0.0, |rest| chances[rest])) / 2.0;
        }
    }
    (2.0 * chances.iter().sum::<f64>()).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn darwins_maize_gives_the_p_value_that_scipy_does() {
        let heights = [6, 8, 14, 16, 23, 24, 28, 29, 41, -48, 49, 56, 60, -67, 75];
        assert_eq!(p_value(heights.into_iter().map(f64::from)), 0.041259765625);
    }

    #[test]
    fn ties_zeros_and_large_samples_are_handled() {
        assert_eq!(p_value([1.0, 1.0, 0.0, 1.0].into_iter()), 0.25);
        assert_eq!(p_value([0.0; 9].into_iter()), 1.0);
        let many = (1..=200).map(|rank| f64::from(if rank % 5 < 2 { -rank } else { rank }));
        assert!((p_value(many) - 0.014185).abs() < 1e-6);
    }
}
