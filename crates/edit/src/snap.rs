//! Where a click lands: on a corner, on an edge, or on the grid.

use glam::DVec2;
use throng_geometry::Line;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Snapped {
    pub at: DVec2,
    /// Whether something drawn caught it, and not the grid.
    pub caught: bool,
}

/// The nearest end of an edge within `reach`, or else the nearest edge, or else the grid.
pub fn snap(at: DVec2, edges: impl Iterator<Item = Line>, reach: f64, grid: f64) -> Snapped {
    let on_grid = (at / grid).round() * grid;
    let near: Vec<_> = edges.filter(|edge| edge.distance(at) <= reach).collect();
    let nearer = |a: &DVec2, b: &DVec2| a.distance(at).total_cmp(&b.distance(at));
    let ends = near.iter().flat_map(|edge| [edge.a, edge.b]);
    let corner = ends.filter(|end| end.distance(at) <= reach).min_by(nearer);
    // Along a wall that follows the grid, lengths stay round.
    let on_edge = || {
        let edge = near.iter().min_by(|a, b| nearer(&a.closest(at), &b.closest(at)))?;
        Some(edge.closest(on_grid))
    };
    let caught = corner.or_else(on_edge);
    Snapped { at: caught.unwrap_or(on_grid), caught: caught.is_some() }
}

#[cfg(test)]
mod tests {
    use glam::dvec2;

    use super::*;

    #[test]
    fn corners_catch_before_edges_and_edges_before_the_grid() {
        let wall = Line::new(dvec2(0.13, 1.07), dvec2(5.0, 1.07));
        let landing = |x, y| snap(dvec2(x, y), [wall].into_iter(), 0.2, 0.5).at;
        assert_eq!(landing(0.25, 1.0), wall.a);
        assert!(landing(2.1, 1.2).abs_diff_eq(dvec2(2.0, 1.07), 1e-9));
        assert_eq!(landing(2.1, 1.4), dvec2(2.0, 1.5));
    }
}
