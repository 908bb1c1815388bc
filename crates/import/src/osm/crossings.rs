//! Ways across squares, so that trips cut over them as people do.

use std::collections::BTreeSet;

use glam::DVec2;
use throng_geometry::buckets::Buckets;
use throng_geometry::ring::{edges, enclose};
use throng_geometry::{Line, Polygon};
use throng_model::town::{Map, Street, point_key};

/// Each entrance is joined to this many of the nearest in sight, out of so many tried.
const JOINED: usize = 3;
const TRIED: usize = 12;
const MAX_ENTRANCES: usize = 500;
const MAX_LENGTH: f64 = 300.0;
const WIDTH: f64 = 3.0;

/// Straight streets between the points where other streets meet each square.
pub(super) fn crossings(map: &Map) -> Vec<Street> {
    let on_streets: BTreeSet<_> =
        map.streets.iter().flat_map(|street| &street.along).map(|&at| point_key(at)).collect();
    let solids = map.buildings.iter().map(|building| &building.outline).chain(&map.waters);
    let walls: Vec<Line> = solids
        .flatten()
        .flat_map(|ring| edges(ring))
        .filter(|wall| wall.length() < MAX_LENGTH)
        .collect();
    let mut nearby = Buckets::new(50.0);
    for (index, wall) in walls.iter().enumerate() {
        nearby.insert(index, wall.bounds());
    }
    let mut streets = Vec::new();
    for square in &map.squares {
        let corners = square.iter().flatten().copied();
        let entrances: Vec<DVec2> =
            corners.filter(|&at| on_streets.contains(&point_key(at))).take(MAX_ENTRANCES).collect();
        let clear = |way: Line| {
            let inner = Line::new(way.at(0.01), way.at(0.99));
            let mut walls = nearby.near(way.at(0.5), way.length() / 2.0).map(|index| walls[index]);
            way.length() < MAX_LENGTH
                && lies_within(inner, square)
                && walls.all(|wall| inner.crossing(wall).is_none())
        };
        let mut pairs = BTreeSet::new();
        for (from, &start) in entrances.iter().enumerate() {
            let mut others: Vec<_> =
                (0..entrances.len()).filter(|&to| entrances[to] != start).collect();
            others.sort_by(|&a, &b| {
                start.distance(entrances[a]).total_cmp(&start.distance(entrances[b]))
            });
            let seen =
                others.into_iter().take(TRIED).filter(|&to| clear(Line::new(start, entrances[to])));
            pairs.extend(seen.take(JOINED).map(|to| (from.min(to), from.max(to))));
        }
        streets.extend(
            pairs
                .into_iter()
                .map(|(a, b)| Street { width: WIDTH, along: vec![entrances[a], entrances[b]] }),
        );
    }
    streets
}

/// Inside the square, and not just along its edge.
fn lies_within(way: Line, square: &Polygon) -> bool {
    let middle = way.at(0.5);
    let mut edges = square.iter().flat_map(|ring| edges(ring));
    enclose(square, middle)
        && edges.all(|edge| way.crossing(edge).is_none() && edge.distance(middle) > WIDTH / 4.0)
}
