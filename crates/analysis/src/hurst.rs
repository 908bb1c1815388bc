//! Long memory and roughness: the Hurst exponent of a series and the fractal dimension of a path.

use glam::DVec2;
use throng_geometry::path;
use throng_model::random::Stream;

use super::statistics::mean;

const SMALLEST_WINDOW: usize = 8;
const SHUFFLES: u64 = 8;

/// The slope of log(R/S) on log(window), with windows halving from the whole series down to 8.
///
/// None if fewer than three sizes of window fit, or if the series is constant.
pub fn hurst(series: &[f64]) -> Option<f64> {
    let windows = std::iter::successors(Some(series.len()), |window| Some(window / 2));
    let points = windows.take_while(|&window| window >= SMALLEST_WINDOW).filter_map(|window| {
        Some((window as f64, mean(series.chunks_exact(window).filter_map(rescaled_range))?))
    });
    log_slope(points)
}

/// The mean exponent of the same values in random orders: what no memory at all would give.
pub fn shuffled_hurst(series: &[f64]) -> Option<f64> {
    let mut shuffled = series.to_vec();
    let exponents = (0..SHUFFLES).map(|seed| {
        Stream::new(seed, "shuffle").shuffle(&mut shuffled);
        hurst(&shuffled)
    });
    mean(exponents.collect::<Option<Vec<_>>>()?)
}

fn rescaled_range(window: &[f64]) -> Option<f64> {
    let mean = mean(window.iter().copied())?;
    let (mut sum, mut low, mut high, mut squares) = (0.0, 0f64, 0f64, 0.0);
    for deviation in window.iter().map(|value| value - mean) {
        sum += deviation;
        (low, high) = (low.min(sum), high.max(sum));
        squares += deviation * deviation;
    }
    let spread = (squares / window.len() as f64).sqrt();
    // Rounding alone gives a constant series a tiny spread.
    (spread > 1e-9 * mean.abs()).then(|| (high - low) / spread)
}

/// By dividers: 1 for a smooth line, and towards 2 for a path that fills the plane.
///
/// The dividers' span halves from a quarter of the path's reach down to twice its mean step.
/// None if fewer than three spans fit.
pub fn fractal_dimension(points: &[DVec2]) -> Option<f64> {
    let reach = points.iter().map(|point| point.distance(points[0])).fold(0.0, f64::max);
    let finest = 2.0 * path::length(points) / points.len() as f64;
    let spans = std::iter::successors(Some(reach / 4.0), |span| Some(span / 2.0));
    let counts = spans.take_while(|&span| span > finest).map(|span| (span, strides(points, span)));
    log_slope(counts).map(|slope| -slope)
}

/// How many times dividers set to `span` are swung along a path.
fn strides(points: &[DVec2], span: f64) -> f64 {
    let (mut pivot, mut count) = (points[0], 0.0);
    for leg in path::legs(points) {
        while pivot.distance(leg.b) > span {
            // Where the leg leaves the circle about the pivot.
            let along = (leg.b - leg.a) / leg.length();
            let foot = leg.a + along * (pivot - leg.a).dot(along);
            pivot = foot + along * (span * span - foot.distance_squared(pivot)).max(0.0).sqrt();
            count += 1.0;
        }
    }
    count + pivot.distance(points[points.len() - 1]) / span
}

fn log_slope(points: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    let logs: Vec<_> = points.map(|(x, y)| DVec2::new(libm::log(x), libm::log(y))).collect();
    let centre = logs.iter().sum::<DVec2>() / logs.len() as f64;
    let sums: DVec2 = logs.iter().map(|&point| (point - centre) * (point.x - centre.x)).sum();
    (logs.len() >= 3).then(|| sums.y / sums.x)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Fractional Gaussian noise with exactly the right covariances, by Hosking's method.
    fn noise(exponent: f64, count: usize, seed: u64) -> Vec<f64> {
        let mut random = Stream::new(seed, "test");
        let power = |lag: f64| lag.abs().powf(2.0 * exponent);
        let covariance = |lag: f64| (power(lag + 1.0) - 2.0 * power(lag) + power(lag - 1.0)) / 2.0;
        let covariances: Vec<f64> = (0..=count).map(|lag| covariance(lag as f64)).collect();
        let (mut series, mut weights, mut variance) = (Vec::new(), Vec::<f64>::new(), 1f64);
        let against_latest = |weights: &[f64], values: &[f64]| {
            weights.iter().zip(values.iter().rev()).map(|(a, b)| a * b).sum::<f64>()
        };
        for lag in 1..=count {
            let normal = f64::from(random.normal());
            series.push(against_latest(&weights, &series) + variance.sqrt() * normal);
            let last =
                (covariances[lag] - against_latest(&weights, &covariances[..lag])) / variance;
            weights = weights
                .iter()
                .zip(weights.iter().rev())
                .map(|(a, b)| a - last * b)
                .chain([last])
                .collect();
            variance *= 1.0 - last * last;
        }
        series
    }

    #[test]
    fn known_exponents_are_recovered_within_the_stated_bias() {
        for (count, bias) in [(128, 0.15), (1024, 0.11)] {
            let mut last = 0.0;
            for exponent in [0.3, 0.5, 0.7, 0.9] {
                let found: Vec<_> =
                    (0..100).map(|seed| hurst(&noise(exponent, count, seed)).unwrap()).collect();
                let centre = mean(found.iter().copied()).unwrap();
                let spread =
                    mean(found.iter().map(|value| (value - centre).powi(2))).unwrap().sqrt();
                println!("{count} samples, H = {exponent}: {centre:.2} ± {spread:.2}");
                assert!(
                    (centre - exponent).abs() < bias && centre > last + 0.08,
                    "{count} {exponent} {centre}"
                );
                last = centre;
            }
        }
    }

    #[test]
    fn shuffling_destroys_memory() {
        let series = noise(0.9, 1024, 1);
        assert!(hurst(&series).unwrap() > 0.72);
        assert!((shuffled_hurst(&series).unwrap() - 0.55).abs() < 0.05);
    }

    #[test]
    fn short_or_constant_series_and_standing_still_have_no_figure() {
        assert_eq!(hurst(&noise(0.5, 31, 1)), None);
        assert_eq!(hurst(&[0.134; 500]), None);
        assert_eq!(fractal_dimension(&[DVec2::ONE; 500]), None);
        assert_eq!(fractal_dimension(&[]), None);
    }

    #[test]
    fn a_line_and_the_koch_curve_have_their_dimensions() {
        let line: Vec<_> = (0..500).map(|step| DVec2::new(0.3, 0.1) * f64::from(step)).collect();
        assert!((fractal_dimension(&line).unwrap() - 1.0).abs() < 1e-6);
        let mut koch = vec![DVec2::ZERO, DVec2::X];
        for _ in 0..7 {
            let peak =
                |leg: throng_geometry::Line| leg.at(0.5) + (leg.b - leg.a).perp() / 12f64.sqrt();
            let dented = path::legs(&koch)
                .flat_map(|leg| [leg.a, leg.at(1.0 / 3.0), peak(leg), leg.at(2.0 / 3.0)]);
            koch = dented.chain([DVec2::X]).collect();
        }
        let found = fractal_dimension(&koch).unwrap();
        assert!((found - 4f64.ln() / 3f64.ln()).abs() < 0.04, "{found}");
    }
}
