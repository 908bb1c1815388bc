//! Cuts lines and triangles small enough to follow hills.

use throng_geometry::{Segment, Triangle};

pub fn halve(segment: Segment, grain: f32) -> impl Iterator<Item = Segment> {
    let count = ((segment.length() / grain).ceil() as u32).next_power_of_two();
    let point = move |index: u32| segment.at(index as f32 / count as f32);
    (0..count).map(move |index| Segment::new(point(index), point(index + 1)))
}

/// Halves edges until none is longer than `grain`. Neighbours split their shared edge alike.
pub fn refine(mut coarse: Vec<Triangle>, grain: f32) -> Vec<Triangle> {
    let mut fine = Vec::new();
    while let Some(Triangle([a, b, c])) = coarse.pop() {
        let turns = [[a, b, c], [b, c, a], [c, a, b]].into_iter();
        let longest = turns.max_by(|x, y| x[0].distance(x[1]).total_cmp(&y[0].distance(y[1])));
        match longest.filter(|[a, b, _]| a.distance(*b) > grain) {
            Some([a, b, c]) => {
                coarse.extend([[a, a.midpoint(b), c], [a.midpoint(b), b, c]].map(Triangle))
            }
            None => fine.push(Triangle([a, b, c])),
        }
    }
    fine
}
