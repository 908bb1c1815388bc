//! Outlines from ways: joining a multipolygon's pieces, and telling holes from islands.

use std::collections::BTreeMap;

use glam::DVec2;
use throng_geometry::ring::{edges, enclose, signed_area};
use throng_geometry::{Polygon, Ring, bounds};

use super::elements::Id;

/// Sorting rings into holes and islands takes the square of their number.
const MAX_RINGS: usize = 2000;

/// The closed loops that `ways` form end to end, and whether every way found its place in one.
pub(super) fn loops(ways: &[&[Id]]) -> (Vec<Vec<Id>>, bool) {
    let mut ends: BTreeMap<Id, Vec<usize>> = BTreeMap::new();
    for (index, way) in ways.iter().enumerate() {
        if let [first, .., last] = **way
            && first != last
        {
            ends.entry(first).or_default().push(index);
            ends.entry(last).or_default().push(index);
        }
    }
    let mut used = vec![false; ways.len()];
    let (mut loops, mut whole) = (Vec::new(), true);
    for start in 0..ways.len() {
        if std::mem::replace(&mut used[start], true) {
            continue;
        }
        let mut chain = ways[start].to_vec();
        while let [first, .., last] = chain[..]
            && first != last
            && let Some(next) = ends.get_mut(&last).and_then(Vec::pop)
        {
            match ways[next] {
                _ if std::mem::replace(&mut used[next], true) => {}
                [from, rest @ ..] if *from == last => chain.extend(rest),
                backwards => chain.extend(backwards.iter().rev().skip(1)),
            }
        }
        if chain.len() > 3 && chain.first() == chain.last() && loops.len() < MAX_RINGS {
            chain.pop();
            loops.push(chain);
        } else {
            whole = false;
        }
    }
    (loops, whole)
}

/// Polygons with holes. Roles are often wrong, so a ring is a hole if it lies just inside an outline.
pub(super) fn nest(mut rings: Vec<Ring>) -> Vec<Polygon> {
    rings.sort_by_cached_key(|ring| {
        std::cmp::Reverse(ordered_float::OrderedFloat(signed_area(ring).abs()))
    });
    let mut polygons: Vec<Polygon> = Vec::new();
    for ring in rings {
        // Rings may touch at a corner, so most of three corners decide.
        let probes = [0, 1, 2].map(|third| ring[third * ring.len() / 3]);
        let holds = |polygon: &&mut Polygon| {
            probes.iter().filter(|&&at| enclose(&**polygon, at)).count() > 1
        };
        match polygons.iter_mut().find(holds) {
            Some(polygon) => polygon.push(ring),
            None => polygons.push(vec![ring]),
        }
    }
    polygons
}

/// The centre of an outline's area, or of its corners if it has none.
pub(super) fn centroid(ring: &[DVec2]) -> DVec2 {
    let area = signed_area(ring);
    if area.abs() < 1.0 {
        return ring.iter().sum::<DVec2>() / ring.len() as f64;
    }
    let moments = edges(ring).map(|edge| (ring[0] + edge.a + edge.b) * edge.side(ring[0]));
    let (low, high) = bounds::of_points(ring.iter().copied()).unwrap_or_default();
    // An outline that crosses itself can have its centroid anywhere.
    (moments.sum::<DVec2>() / (6.0 * area)).clamp(low, high)
}
