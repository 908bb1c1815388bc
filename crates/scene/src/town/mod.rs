//! A floor's town: streets, buildings and places, drawn, imported or generated.

mod generate;
mod ground;
pub mod stroll;

use std::sync::Arc;

use glam::DVec2;
use serde::{Deserialize, Serialize};
use throng_geometry::earth::{LatLon, Projection};
use throng_geometry::{Polygon, Region};
use throng_model::shape::{Point, Shape};
use throng_model::town::{Building, Class, Map, Street};

use super::checker::Checker;
use super::shape::{WIDEST, bounds_fit};
pub use generate::generate;
pub use ground::ground;

/// The most metres of street in a scene, which bounds its mesh.
pub const MAX_STREET_LENGTH: f64 = 1e6;

/// The most blocks along each side of a generated town.
const MAX_BLOCKS: u32 = 40;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RawTown {
    /// A made-up town, to which the other fields add.
    pub generate: Option<Recipe>,
    pub credit: String,
    /// Of the plan's (0, 0).
    pub latitude: f64,
    pub longitude: f64,
    pub streets: Vec<RawStreet>,
    pub squares: Vec<Shape>,
    pub buildings: Vec<RawBuilding>,
    pub greens: Vec<Shape>,
    pub waters: Vec<Shape>,
    pub places: Vec<RawPlaces>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    /// East and north.
    pub blocks: (u32, u32),
    /// The town's own, so that every run has the same streets.
    #[serde(default)]
    pub seed: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RawStreet {
    pub width: f64,
    pub along: Vec<Point>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RawBuilding {
    pub height: f64,
    pub area: Shape,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RawPlaces {
    pub class: Class,
    pub at: Vec<Point>,
}

impl RawTown {
    /// Gives the map, and adds its ground to `walkable`.
    pub(super) fn check(&self, check: &mut Checker, walkable: &mut Region) -> Arc<Map> {
        let before = check.errors();
        let map = self.map(check);
        let areas = map.buildings.iter().map(|building| &building.outline);
        let areas = areas.chain(&map.squares).chain(&map.greens).chain(&map.waters).flatten();
        if !bounds_fit(
            areas.chain(walkable.rings()).chain(map.streets.iter().map(|street| &street.along)),
        ) {
            check.error("", format!("the town is more than {WIDEST} m across"));
        } else if map.street_length() > MAX_STREET_LENGTH {
            check.error(
                "streets",
                format!("a town has at most {} km of streets", MAX_STREET_LENGTH / 1e3),
            );
        }
        if check.errors() > before {
            return Arc::default();
        }
        let (paved, cut_off) = ground(&map);
        if cut_off > paved.area() / 10.0 {
            check.warn(
                "streets",
                format!("{cut_off:.0} m² of ground has no way to the rest, and is left out"),
            );
        }
        *walkable = Region::union([&*walkable, &paved]);
        Arc::new(map)
    }

    fn map(&self, check: &mut Checker) -> Map {
        let mut map =
            self.generate.as_ref().map_or_else(Map::default, |&Recipe { blocks, seed }| {
                let [east, north] = [blocks.0, blocks.1].map(|count| {
                    check.field("generate", |check| check.within("blocks", count, 2..=MAX_BLOCKS))
                });
                generate((east, north), seed)
            });
        map.credit = self.credit.clone();
        match LatLon::new(self.latitude, self.longitude)
            .and_then(|origin| Projection::about(origin).and(Ok(origin)))
        {
            Ok(origin) => map.origin = origin,
            Err(cause) => _ = check.error("", cause),
        }
        let points = |check: &mut Checker, field, points: &[Point]| -> Vec<DVec2> {
            check.each(field, points, |check, &at| check.point("", at))
        };
        map.streets.extend(check.each("streets", &self.streets, |check, street| {
            if street.along.iter().all(|&at| at == street.along[0]) {
                check.error("along", "a street needs at least two different points");
            }
            Street {
                width: check.within("width", street.width, 1.5..=100.0),
                along: points(check, "along", &street.along),
            }
        }));
        let polygons = |check: &mut Checker, field, shape: &Shape| -> Vec<Polygon> {
            check.region(field, shape).polygons().to_vec()
        };
        check.each("buildings", &self.buildings, |check, building| {
            let height = check.within("height", building.height, 0.1..=1000.0);
            map.buildings.extend(
                polygons(check, "area", &building.area)
                    .into_iter()
                    .map(|outline| Building { height, outline }),
            );
        });
        for (field, shapes, areas) in [
            ("squares", &self.squares, &mut map.squares),
            ("greens", &self.greens, &mut map.greens),
            ("waters", &self.waters, &mut map.waters),
        ] {
            check.each(field, shapes, |check, shape| areas.extend(polygons(check, "", shape)));
        }
        check.each("places", &self.places, |check, places| {
            map.places[places.class as usize].extend(points(check, "at", &places.at));
        });
        map
    }
}
