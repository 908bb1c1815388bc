//! Open lines through a list of points.

use glam::DVec2;

use super::Line;

pub fn legs(path: &[DVec2]) -> impl Iterator<Item = Line> {
    path.windows(2).map(|pair| Line::new(pair[0], pair[1]))
}

pub fn length(path: &[DVec2]) -> f64 {
    legs(path).map(Line::length).sum()
}

/// The part between two distances from the start; shorter if the path ends first.
pub fn between(path: &[DVec2], from: f64, to: f64) -> Vec<DVec2> {
    let mut part = Vec::new();
    let mut end = 0.0;
    for leg in legs(path).filter(|leg| leg.a != leg.b) {
        let (start, length) = (end, leg.length());
        end += length;
        if start >= to {
            break;
        }
        if end > from {
            if part.is_empty() {
                part.push(leg.at((from - start).max(0.0) / length));
            }
            part.push(if end > to { leg.at((to - start) / length) } else { leg.b });
        }
    }
    part
}

/// Both ends, and a point after each `gap()` metres between them.
pub fn spaced(path: &[DVec2], mut gap: impl FnMut() -> f64) -> Vec<DVec2> {
    let mut points: Vec<DVec2> = path.first().into_iter().copied().collect();
    let mut next = gap();
    for leg in legs(path) {
        let length = leg.length();
        while next < length {
            points.push(leg.at(next / length));
            next += gap();
        }
        next -= length;
    }
    points.extend(path.last());
    points.dedup();
    points
}

/// The indices of the points without which the path would move by more than `tolerance`,
/// both ends among them (Douglas and Peucker).
pub fn corners(path: &[DVec2], tolerance: f64) -> Vec<usize> {
    if path.len() < 3 {
        return (0..path.len()).collect();
    }
    let mut kept = vec![0];
    let mut ends = vec![path.len() - 1];
    while let (Some(&start), Some(&end)) = (kept.last(), ends.last()) {
        let chord = Line::new(path[start], path[end]);
        let strays = (start + 1..end).map(|index| (index, chord.distance(path[index])));
        match strays.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((index, stray)) if stray > tolerance => ends.push(index),
            _ => kept.extend(ends.pop()),
        }
    }
    kept
}

/// The path through its [`corners`].
pub fn simplified(path: &[DVec2], tolerance: f64) -> Vec<DVec2> {
    corners(path, tolerance).into_iter().map(|index| path[index]).collect()
}

/// The parts of a path that lie inside a box.
pub fn clipped(path: &[DVec2], (low, high): (DVec2, DVec2)) -> Vec<Vec<DVec2>> {
    let mut parts: Vec<Vec<DVec2>> = Vec::new();
    for leg in legs(path) {
        let (mut enter, mut leave) = (0f64, 1f64);
        for axis in 0..2 {
            let (start, run) = (leg.a[axis], leg.b[axis] - leg.a[axis]);
            if run != 0.0 {
                let (a, b) = ((low[axis] - start) / run, (high[axis] - start) / run);
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            } else if !(low[axis]..=high[axis]).contains(&start) {
                leave = -1.0;
            }
        }
        if enter < leave {
            let (a, b) = (leg.at(enter), if leave < 1.0 { leg.at(leave) } else { leg.b });
            match parts.last_mut() {
                Some(part) if part.last() == Some(&a) => part.push(b),
                _ => parts.push(vec![a, b]),
            }
        }
    }
    parts
}

/// The corners of the smallest convex outline round some points, anticlockwise.
pub fn convex_hull(mut points: Vec<DVec2>) -> Vec<DVec2> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    points.dedup();
    if points.len() < 3 {
        return points;
    }
    let mut hull = Vec::new();
    for _ in 0..2 {
        let mut chain: Vec<DVec2> = Vec::new();
        for &point in &points {
            while matches!(chain[..], [.., a, b] if Line::new(a, b).side(point) <= 0.0) {
                chain.pop();
            }
            chain.push(point);
        }
        hull.extend(&chain[..chain.len() - 1]);
        points.reverse();
    }
    hull
}

/// A path through points in whole metres.
pub fn through(points: &[(i32, i32)]) -> Vec<DVec2> {
    points.iter().map(|&(x, y)| DVec2::new(x.into(), y.into())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_keeps_the_corners_between_its_ends() {
        let path = through(&[(0, 0), (10, 0), (10, 0), (10, 10)]);
        assert_eq!(between(&path, 5.0, 15.0), through(&[(5, 0), (10, 0), (10, 5)]));
        assert_eq!(between(&path, 15.0, 99.0), through(&[(10, 5), (10, 10)]));
        assert_eq!(spaced(&path, || 8.0), through(&[(0, 0), (8, 0), (10, 6), (10, 10)]));
    }

    #[test]
    fn simplifying_drops_wobbles_and_keeps_a_turn_back() {
        let path = through(&[(0, 0), (10, 1), (20, 0), (5, 0)]);
        assert_eq!(corners(&path, 1.5), [0, 2, 3]);
    }

    #[test]
    fn a_path_that_leaves_a_box_and_returns_is_cut_in_two() {
        let path = through(&[(2, 2), (18, 2), (18, 4), (2, 4), (2, 6)]);
        let parts = clipped(&path, (DVec2::ZERO, DVec2::splat(10.0)));
        assert_eq!(parts, [through(&[(2, 2), (10, 2)]), through(&[(10, 4), (2, 4), (2, 6)])]);
    }

    #[test]
    fn a_hull_leaves_out_inner_points() {
        let points = through(&[(4, 4), (0, 0), (1, 2), (2, 0), (4, 0), (0, 4)]);
        assert_eq!(convex_hull(points), through(&[(0, 0), (4, 0), (4, 4), (0, 4)]));
    }
}
