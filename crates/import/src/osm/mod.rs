//! OpenStreetMap files: XML, gzipped XML and PBF.

mod areas;
mod crossings;
mod elements;
mod pbf;
mod survey;
mod tags;
#[cfg(test)]
mod tests;
mod xml;

use std::path::Path;

use throng_geometry::earth::LatLon;
use throng_model::files::{self, FileError};
use throng_model::town::Map;

/// The part of a map to keep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    south_west: LatLon,
    north_east: LatLon,
}

impl std::str::FromStr for Bounds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers: Result<Vec<f64>, _> =
            text.split(',').map(|part| part.trim().parse()).collect();
        let Ok(&[west, south, east, north]) = numbers.as_deref() else {
            return Err("expected WEST,SOUTH,EAST,NORTH in degrees".into());
        };
        let (south_west, north_east) = (LatLon::new(south, west)?, LatLon::new(north, east)?);
        if west >= east || south >= north {
            return Err("west must be less than east, and south less than north".into());
        }
        Ok(Self { south_west, north_east })
    }
}

/// A map, and what had to be left out of it.
#[derive(Debug, Default, PartialEq)]
pub struct Extract {
    pub map: Map,
    /// Streets that are broken where the file lacks their nodes.
    pub broken_streets: usize,
    /// Areas with an outline that does not close.
    pub open_areas: usize,
}

/// Whether a file's name says that it is an OpenStreetMap file.
pub fn is_named(path: &Path) -> bool {
    ["osm", "pbf", "gz", "bz2", "xml"].iter().any(|ending| files::has_extension(path, ending))
}

pub fn read(path: &Path, bounds: Option<Bounds>) -> Result<Extract, FileError> {
    parse(&files::read_bytes(path)?, bounds).map_err(|cause| FileError::reading(path, cause))
}

fn parse(bytes: &[u8], bounds: Option<Bounds>) -> Result<Extract, String> {
    let elements = if pbf::recognises(bytes) { pbf::parse(bytes) } else { xml::parse(bytes) };
    survey::survey(&elements?, bounds)
}
