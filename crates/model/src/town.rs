//! A town's map, and what draws people to its places.

use glam::DVec2;
use serde::{Deserialize, Serialize};
use throng_geometry::Polygon;
use throng_geometry::earth::LatLon;

/// The six classes of place in Zonta et al., named after their OpenStreetMap keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Class {
    Building,
    Amenity,
    Natural,
    Office,
    Shop,
    Sport,
}

impl Class {
    pub const ALL: [Self; 6] =
        [Self::Building, Self::Amenity, Self::Natural, Self::Office, Self::Shop, Self::Sport];

    pub fn name(self) -> &'static str {
        ["building", "amenity", "natural", "office", "shop", "sport"][self as usize]
    }
}

/// The multiplier of each class, in the order of [`Class::ALL`].
pub type Tastes = [f64; 6];

pub const MAX_TASTE: f64 = 1000.0;

/// The share of a trip over which attraction gives way to finishing, as in Zonta et al.
pub const USUAL_ALPHA: f64 = 0.5;

/// How much trips differ from one another. Ours.
pub const USUAL_VARIETY: f64 = 0.5;

/// The lengths of trip that may be asked for, in metres.
pub const TRIP_LENGTHS: std::ops::RangeInclusive<f64> = 20.0..=100_000.0;

/// How a trip is searched for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Method {
    /// Drawn by places alone
    Attraction,
    /// Drawn by places, and shaped like real tracks
    #[default]
    Feature,
}

/// A town in plan coordinates.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Map {
    /// Where on Earth (0, 0) is.
    pub origin: LatLon,
    /// Whose data this is.
    pub credit: String,
    pub streets: Vec<Street>,
    pub squares: Vec<Polygon>,
    pub buildings: Vec<Building>,
    pub greens: Vec<Polygon>,
    pub waters: Vec<Polygon>,
    /// The points of interest of each class.
    pub places: [Vec<DVec2>; 6],
}

/// A street or path. Streets meet where they share a point.
#[derive(Clone, Debug, PartialEq)]
pub struct Street {
    pub width: f64,
    pub along: Vec<DVec2>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Building {
    pub height: f64,
    pub outline: Polygon,
}

impl Map {
    /// The farthest that anything may be from the origin, along either axis.
    pub const REACH: f64 = 25_000.0;

    /// The most metres of street, which bounds the memory that trips need.
    pub const MAX_STREET_LENGTH: f64 = 10e6;

    pub fn street_length(&self) -> f64 {
        self.streets.iter().map(|street| throng_geometry::path::length(&street.along)).sum()
    }
}

/// To the centimetre, which is OpenStreetMap's own precision.
pub fn rounded(point: DVec2) -> DVec2 {
    (point * 100.0).round() / 100.0 + 0.0
}

/// What two points that are the same to the centimetre have in common.
pub fn point_key(point: DVec2) -> [i64; 2] {
    (point * 100.0).round().as_i64vec2().to_array()
}
