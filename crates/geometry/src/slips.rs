//! Edges so short that they are usually slips of the mouse.

use glam::DVec2;

use super::{Line, Ring};

/// In metres.
pub const SHORT_EDGE: f64 = 0.03;
/// Any shorter is only rounding.
pub const SAME_CORNER: f64 = 0.001;

/// The edge of an outline that leaves a corner, if it is short and is not the end of a thin wall.
fn slip_after(ring: &[DVec2], corner: usize) -> Option<Line> {
    let [before, a, b, after] =
        [ring.len() - 1, 0, 1, 2].map(|step| ring[(corner + step) % ring.len()]);
    let turns_back = (a - before).normalize_or_zero().dot((after - b).normalize_or_zero()) < -0.9;
    (a.distance(b) < SHORT_EDGE - SAME_CORNER && !turns_back).then_some(Line::new(a, b))
}

pub fn slips(ring: &[DVec2]) -> impl Iterator<Item = Line> {
    let short = (0..ring.len()).filter_map(|corner| slip_after(ring, corner));
    short.filter(|edge| edge.length() >= SAME_CORNER)
}

/// Drops one end of each slip: the one whose loss changes the area less.
pub fn without_slips(mut ring: Ring) -> Ring {
    let loss = |ring: &Ring, corner: usize| {
        let [before, at, after] =
            [ring.len() - 1, 0, 1].map(|step| ring[(corner + step) % ring.len()]);
        Line::new(before, after).side(at).abs()
    };
    let mut corner = 0;
    while corner < ring.len() && ring.len() > 3 {
        if slip_after(&ring, corner).is_some() {
            let next = (corner + 1) % ring.len();
            ring.remove(if loss(&ring, corner) < loss(&ring, next) { corner } else { next });
            corner = corner.saturating_sub(2);
        } else {
            corner += 1;
        }
    }
    ring
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_of_two_centimetres_is_a_slip_and_the_end_of_a_thin_wall_is_not() {
        let step = [(0.0, 0.0), (3.0, 0.0), (3.0, 0.02), (4.0, 0.02), (4.0, 3.0)].map(DVec2::from);
        assert_eq!(slips(&step).map(|edge| edge.a).collect::<Vec<_>>(), [step[1]]);
        assert_eq!(without_slips(step.into()), [step[0], step[1], step[3], step[4]]);
        let wall = [(0.0, 0.0), (3.0, 0.0), (3.0, 0.02), (0.0, 0.02)].map(DVec2::from);
        assert_eq!(slips(&wall).count(), 0);
    }
}
