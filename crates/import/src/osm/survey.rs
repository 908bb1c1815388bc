//! From elements to a map.

use glam::{DVec2, dvec2};
use throng_geometry::earth::{LatLon, Projection};
use throng_geometry::{Polygon, Region, Ring, bounds, path};
use throng_model::town::{Building, Map, Street, rounded};

use super::elements::{Elements, Group, Id};
use super::tags::{Cover, Tags};
use super::{Bounds, Extract, areas, crossings};

const CREDIT: &str = "© OpenStreetMap contributors (ODbL)";

/// Relations can name the same long ways again and again; this many nodes are followed in all.
const MAX_OUTLINE_NODES: usize = 20_000_000;

struct Survey<'a> {
    elements: &'a Elements,
    projection: Projection,
    /// The corners of what is kept.
    limits: (DVec2, DVec2),
    outline_nodes: usize,
    found: Extract,
}

pub(super) fn survey(elements: &Elements, cut: Option<Bounds>) -> Result<Extract, String> {
    let all = walkable_bounds(elements)
        .ok_or("it has no street, path or square that people may walk on")?;
    let Bounds { south_west, north_east } = cut.unwrap_or(all);
    let middle = |a: f64, b: f64| ((a + b) * 5e5).round() / 1e6;
    let origin = LatLon {
        lat: middle(south_west.lat, north_east.lat),
        lon: middle(south_west.lon, north_east.lon),
    };
    let projection = Projection::about(origin)?;
    let corners = (projection.flatten(south_west), projection.flatten(north_east));
    if corners.1.abs().max_element() > Map::REACH {
        return Err(format!(
            "the area is more than {} km across; cut it with --box",
            Map::REACH / 500.0
        ));
    }
    let limits =
        if cut.is_some() { corners } else { (DVec2::splat(-Map::REACH), DVec2::splat(Map::REACH)) };
    let mut survey =
        Survey { elements, projection, limits, outline_nodes: 0, found: Extract::default() };
    survey.add_everything()?;
    let map = &mut survey.found.map;
    (map.origin, map.credit) = (origin, CREDIT.into());
    if map.streets.is_empty() && map.squares.is_empty() {
        let Bounds { south_west: low, north_east: high } = all;
        let all = format!("{},{},{},{}", low.lon, low.lat, high.lon, high.lat);
        return Err(format!(
            "no whole street or square is in the area; its streets lie within {all}"
        ));
    }
    if map.street_length() > Map::MAX_STREET_LENGTH {
        return Err(format!(
            "it has more than {} km of streets; cut it with --box",
            Map::MAX_STREET_LENGTH / 1e3
        ));
    }
    map.streets.extend(crossings::crossings(map));
    Ok(survey.found)
}

fn walkable_bounds(elements: &Elements) -> Option<Bounds> {
    let walkable = |way: &&Group| {
        way.tags.street_width().is_some() || way.tags.cover(false) == Some(Cover::Square)
    };
    let nodes = elements.ways.values().filter(walkable).flat_map(|way| &way.members);
    let degrees = nodes.filter_map(|id| elements.nodes.get(id)).map(|at| dvec2(at.lon, at.lat));
    let (low, high) = bounds::of_points(degrees)?;
    let [south_west, north_east] = [low, high].map(|at| LatLon { lat: at.y, lon: at.x });
    Some(Bounds { south_west, north_east })
}

impl Survey<'_> {
    fn add_everything(&mut self) -> Result<(), String> {
        let Elements { node_tags, ways, relations, .. } = self.elements;
        for (id, tags) in node_tags {
            self.add_place(tags, self.point(id));
        }
        for way in ways.values() {
            self.add_way(way);
        }
        for relation in relations.values() {
            let mut members = relation.members.clone();
            members.sort_unstable();
            members.dedup();
            let known: Vec<&[Id]> =
                members.iter().filter_map(|id| Some(&ways.get(id)?.members[..])).collect();
            self.outline_nodes += known.iter().map(|way| way.len()).sum::<usize>();
            if self.outline_nodes > MAX_OUTLINE_NODES {
                return Err("its multipolygons are too large; export a smaller area".into());
            }
            self.add_area(&relation.tags, relation.tags.cover(true), &known);
        }
        Ok(())
    }

    fn point(&self, id: &Id) -> Option<DVec2> {
        self.elements.nodes.get(id).map(|&at| rounded(self.projection.flatten(at)))
    }

    fn keeps(&self, point: DVec2) -> bool {
        point.cmpge(self.limits.0).all() && point.cmple(self.limits.1).all()
    }

    fn add_place(&mut self, tags: &Tags, at: Option<DVec2>) {
        if let Some(at) = at.filter(|&at| self.keeps(at)) {
            for class in tags.classes() {
                self.found.map.places[class as usize].push(rounded(at));
            }
        }
    }

    fn add_way(&mut self, way: &Group) {
        let closed = way.members.len() > 3 && way.members.first() == way.members.last();
        let cover = way.tags.cover(false).filter(|_| closed);
        if let Some(width) = way.tags.street_width().filter(|_| cover != Some(Cover::Square)) {
            self.add_street(width, &way.members);
        }
        if closed {
            self.add_area(&way.tags, cover, &[&way.members]);
        } else {
            self.add_place(
                &way.tags,
                way.members.get(way.members.len() / 2).and_then(|id| self.point(id)),
            );
        }
    }

    fn add_street(&mut self, width: f64, nodes: &[Id]) {
        let points: Vec<_> = nodes.iter().map(|id| self.point(id)).collect();
        self.found.broken_streets += usize::from(points.contains(&None));
        // A line straight over the missing nodes could run through anything.
        for run in points.split(Option::is_none) {
            let run: Vec<DVec2> = run.iter().flatten().copied().collect();
            for part in path::clipped(&run, self.limits) {
                let mut along: Vec<DVec2> = part.into_iter().map(rounded).collect();
                along.dedup();
                if along.len() > 1 {
                    self.found.map.streets.push(Street { width, along });
                }
            }
        }
    }

    fn add_area(&mut self, tags: &Tags, cover: Option<Cover>, ways: &[&[Id]]) {
        if cover.is_none() && tags.classes().next().is_none() {
            return;
        }
        let (loops, whole) = areas::loops(ways);
        let rings: Vec<Ring> =
            loops.iter().filter_map(|ids| ids.iter().map(|id| self.point(id)).collect()).collect();
        let complete = whole && !rings.is_empty() && rings.len() == loops.len();
        // With its outline missing, a courtyard would be taken for the building.
        let polygons = if complete { areas::nest(rings) } else { Vec::new() };
        self.add_place(tags, polygons.first().map(|largest| areas::centroid(&largest[0])));
        let Some(cover) = cover else { return };
        self.found.open_areas += usize::from(!complete);
        let kept: Vec<Polygon> =
            polygons.into_iter().flat_map(|polygon| self.cut(polygon)).collect();
        let map = &mut self.found.map;
        match cover {
            Cover::Building { height } => {
                map.buildings.extend(kept.into_iter().map(|outline| Building { height, outline }))
            }
            Cover::Square => map.squares.extend(kept),
            Cover::Green => map.greens.extend(kept),
            Cover::Water => map.waters.extend(kept),
        }
    }

    fn cut(&self, polygon: Polygon) -> Vec<Polygon> {
        if polygon.iter().flatten().all(|&at| self.keeps(at)) {
            return vec![polygon];
        }
        let (low, high) = self.limits;
        let frame = Region::from_ring(vec![low, dvec2(high.x, low.y), high, dvec2(low.x, high.y)]);
        let mut parts = Region::new([polygon]).intersection(&frame).polygons().to_vec();
        parts.iter_mut().flatten().flatten().for_each(|at| *at = rounded(*at));
        parts
    }
}
