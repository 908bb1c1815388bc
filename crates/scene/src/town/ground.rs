//! The ground that a town's people may walk on.

use glam::DVec2;
use throng_geometry::{Line, Polygon, Region, Ring, path};
use throng_model::town::Map;

/// Where a street runs through a building or over water, this much of it stays open, in metres.
const PASSAGE: f64 = 3.0;

/// Edges are straightened to within this, which halves the walls of a mapped town.
const TOLERANCE: f64 = 0.2;

/// An island of this many square metres or less between streets is paved over, unless it is built on.
const SLIVER: f64 = 30.0;

/// The largest connected part of the streets and squares, less the buildings and water; and the
/// square metres of the other parts.
pub fn ground(map: &Map) -> (Region, f64) {
    let strips = |widest: f64| {
        let legs = map
            .streets
            .iter()
            .flat_map(|street| path::legs(&street.along).map(|leg| (leg, street.width)));
        legs.filter(|(leg, _)| leg.a != leg.b)
            .map(move |(leg, width)| vec![strip(leg, width.min(widest))])
    };
    let paved = Region::new(strips(f64::INFINITY).chain(map.squares.iter().cloned()));
    let paved = tidied(&paved, SLIVER);
    let buildings = map.buildings.iter().map(|building| &building.outline);
    let solid = Region::new(buildings.chain(&map.waters).cloned());
    let all =
        tidied(&Region::union([&paved.difference(&solid), &Region::new(strips(PASSAGE))]), 1.0);
    let parts = all.polygons().iter().map(|part| Region::new([part.clone()]));
    let largest = parts.max_by_key(|part| part.area() as u64).unwrap_or_default();
    let cut_off = all.area() - largest.area();
    (largest, cut_off)
}

/// A leg with its ends rounded off to eight sides, so that legs join at any angle.
fn strip(leg: Line, width: f64) -> Ring {
    let ahead = (leg.b - leg.a) / leg.length() * width / 2.0;
    let end = |at: DVec2, ahead: DVec2| {
        let (side, short) = (ahead.perp(), std::f64::consts::SQRT_2 - 1.0);
        [
            at + ahead * short - side,
            at + ahead - side * short,
            at + ahead + side * short,
            at + ahead * short + side,
        ]
    };
    [end(leg.b, ahead), end(leg.a, -ahead)].concat()
}

/// With straighter edges, and without parts or holes of `least` square metres or less.
fn tidied(region: &Region, least: f64) -> Region {
    let area =
        |ring: &Ring| path::legs(ring).map(|edge| edge.side(ring[0])).sum::<f64>().abs() / 2.0;
    let tidy = |polygon: &Polygon| -> Polygon {
        let closed = |ring: &Ring| [ring, &ring[..1]].concat();
        let kept = polygon
            .iter()
            .enumerate()
            .filter(|(index, ring)| area(ring) > if *index == 0 { 1.0 } else { least });
        kept.map(|(_, ring)| path::simplified(&closed(ring), TOLERANCE).split_off(1)).collect()
    };
    Region::new(region.polygons().iter().map(tidy))
}
