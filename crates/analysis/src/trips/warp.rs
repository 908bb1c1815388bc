//! Dynamic time warping: how far apart two paths run, whatever their pace.

use glam::DVec2;

/// The least sum of distances over matchings that keep both paths in order, per point of the longer.
pub(super) fn distance(a: &[DVec2], b: &[DVec2]) -> f64 {
    let mut row = vec![f64::INFINITY; b.len() + 1];
    row[0] = 0.0;
    for from in a {
        let mut diagonal = std::mem::replace(&mut row[0], f64::INFINITY);
        for (index, to) in b.iter().enumerate() {
            let best = diagonal.min(row[index]).min(row[index + 1]);
            diagonal = std::mem::replace(&mut row[index + 1], best + from.distance(*to));
        }
    }
    row[b.len()] / a.len().max(b.len()) as f64
}

#[cfg(test)]
mod tests {
    use throng_geometry::path::through;

    use super::*;

    #[test]
    fn lingering_costs_nothing_and_running_aside_costs_the_gap() {
        let walk = through(&[(0, 0), (10, 0), (20, 0)]);
        assert_eq!(distance(&walk, &through(&[(0, 0), (0, 0), (10, 0), (10, 0), (20, 0)])), 0.0);
        assert_eq!(distance(&walk, &through(&[(0, 3), (10, 3), (20, 3)])), 3.0);
        assert_eq!(distance(&walk, &through(&[(0, 0), (20, 0)])), 10.0 / 3.0);
    }
}
