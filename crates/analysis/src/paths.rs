//! The long memory and roughness of people's paths.

use std::collections::BTreeMap;

use glam::DVec2;
use throng_geometry::path;
use throng_model::Figures;

use super::hurst::{fractal_dimension, hurst, shuffled_hurst};
use super::statistics::{quantile, sorted};

/// Each person's positions, frame after frame.
pub type Paths = BTreeMap<u32, Vec<DVec2>>;

const FIGURES: [&str; 5] =
    ["hurst_pace", "hurst_pace_shuffled", "hurst_sway", "hurst_sway_shuffled", "fractal_dimension"];

/// Sets `paths.FIGURE` to the median over the people who have it, and `paths.each.ID.FIGURE` if asked.
pub fn report(paths: &Paths, each: bool, figures: &mut Figures) {
    let measured: Vec<_> = paths.iter().map(|(id, path)| (id.to_string(), measure(path))).collect();
    figures.set(
        &["paths", "measured"],
        measured.iter().filter(|(_, own)| own.iter().any(Option::is_some)).count(),
    );
    for (index, name) in FIGURES.into_iter().enumerate() {
        let values = sorted(measured.iter().filter_map(|(_, own)| own[index]));
        figures.set(&["paths", name], quantile(&values, 0.5));
        for (id, own) in measured.iter().filter(|_| each) {
            figures.set(&["paths", "each", id, name], own[index]);
        }
    }
}

/// Pace is the length of each step, and sway its part across the line from first point to last.
fn measure(points: &[DVec2]) -> [Option<f64>; 5] {
    let ends = points.first().zip(points.last());
    let across =
        ends.map_or(DVec2::Y, |(&first, &last)| (last - first).normalize_or(DVec2::X).perp());
    let pace: Vec<f64> = path::legs(points).map(|step| step.length()).collect();
    // A straight walk has no sway, only rounding.
    let noise = 1e-9 * path::length(points);
    let sway = path::legs(points).map(|step| (step.b - step.a).dot(across));
    let sway: Vec<f64> = sway.map(|part| if part.abs() > noise { part } else { 0.0 }).collect();
    [
        hurst(&pace),
        shuffled_hurst(&pace),
        hurst(&sway),
        shuffled_hurst(&sway),
        fractal_dimension(points),
    ]
}

#[cfg(test)]
mod tests {
    use throng_model::random::Stream;

    use super::*;

    #[test]
    fn a_random_walk_has_no_memory_and_a_steady_line_no_exponent() {
        let mut random = Stream::new(1, "test");
        let step =
            |&at: &DVec2| Some(at + DVec2::new(random.normal().into(), random.normal().into()));
        let walk = std::iter::successors(Some(DVec2::ZERO), step).take(20_000).collect();
        let line = (0..500).map(|step| DVec2::new(0.1, 0.07) * f64::from(step)).collect();
        let mut figures = Figures::default();
        report(&Paths::from([(1, walk), (2, line)]), true, &mut figures);
        let of = |id, name| figures.number(&["paths", "each", id, name]);
        assert!((of("1", "hurst_sway").unwrap() - 0.53).abs() < 0.08);
        assert!(of("1", "fractal_dimension").unwrap() > 1.6);
        assert_eq!((of("2", "hurst_pace"), of("2", "hurst_sway")), (None, None));
    }
}
