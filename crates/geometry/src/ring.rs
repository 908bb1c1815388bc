//! Closed outlines through a list of corners.

use glam::DVec2;

use super::Line;

/// The corners of a closed outline; the first is not repeated at the end.
pub type Ring = Vec<DVec2>;

pub fn edges(ring: &[DVec2]) -> impl Iterator<Item = Line> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&a, &b)| Line::new(a, b))
}

/// Positive if anticlockwise. Measured from the first corner, so that huge coordinates do not swamp it.
pub fn signed_area(ring: &[DVec2]) -> f64 {
    edges(ring).map(|edge| edge.side(ring[0])).sum::<f64>() / 2.0
}

/// Whether `point` is inside an odd number of `rings`.
pub fn enclose<'a>(rings: impl IntoIterator<Item = &'a Ring>, point: DVec2) -> bool {
    let passes_on_the_right = |edge: &Line| {
        let rises = edge.b.y > point.y;
        (edge.a.y > point.y) != rises && (edge.side(point) > 0.0) == rises
    };
    rings.into_iter().flat_map(|ring| edges(ring)).filter(passes_on_the_right).count() % 2 == 1
}

/// The outline that reaches `aside` to either side of a line.
pub fn strip(Line { a, b }: Line, aside: DVec2) -> Ring {
    vec![a - aside, b - aside, b + aside, a + aside]
}

/// A strip round a line, which reaches past both ends too.
pub fn around(Line { a, b }: Line, thickness: f64) -> Ring {
    let along = (b - a).normalize_or(DVec2::X) * thickness / 2.0;
    strip(Line::new(a - along, b + along), along.perp())
}
