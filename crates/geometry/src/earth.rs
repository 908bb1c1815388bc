//! From latitude and longitude to metres on a plan, and back.

use glam::{DVec2, dvec2};

/// The WGS 84 ellipsoid.
const EQUATOR_RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 6.694_379_990_14e-3;

/// Nearer a pole, a flat map with north up makes no sense.
const MAX_LATITUDE: f64 = 85.0;

/// A position on Earth, in degrees.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LatLon {
    pub lat: f64,
    pub lon: f64,
}

impl LatLon {
    pub fn new(lat: f64, lon: f64) -> Result<Self, String> {
        if !(-90.0..=90.0).contains(&lat) {
            Err(format!("latitude {lat} is not between -90 and 90"))
        } else if !(-180.0..=180.0).contains(&lon) {
            Err(format!("longitude {lon} is not between -180 and 180"))
        } else {
            Ok(Self { lat, lon })
        }
    }
}

/// A flat map of a town-sized area, x east and y north, exact in scale at its origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection {
    origin: LatLon,
    metres_a_degree: DVec2,
}

impl Projection {
    pub fn about(origin: LatLon) -> Result<Self, String> {
        if origin.lat.abs() > MAX_LATITUDE {
            return Err(format!("it lies beyond {MAX_LATITUDE}° of latitude"));
        }
        let (sin, cos) = libm::sincos(origin.lat.to_radians());
        let flattening = 1.0 - ECCENTRICITY_SQUARED * sin * sin;
        let across = EQUATOR_RADIUS / flattening.sqrt();
        let along = across * (1.0 - ECCENTRICITY_SQUARED) / flattening;
        Ok(Self { origin, metres_a_degree: dvec2(across * cos, along) * 1f64.to_radians() })
    }

    pub fn flatten(&self, position: LatLon) -> DVec2 {
        dvec2(wrap(position.lon - self.origin.lon), position.lat - self.origin.lat)
            * self.metres_a_degree
    }

    pub fn unflatten(&self, point: DVec2) -> LatLon {
        let degrees = point / self.metres_a_degree;
        LatLon { lat: self.origin.lat + degrees.y, lon: wrap(self.origin.lon + degrees.x) }
    }
}

/// The same longitude, from -180 to 180.
fn wrap(lon: f64) -> f64 {
    lon - 360.0 * (lon / 360.0).round()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_degree_at_sixty_north_has_its_tabulated_length() {
        let map = Projection::about(LatLon { lat: 60.0, lon: 25.0 }).unwrap();
        let point = map.flatten(LatLon { lat: 61.0, lon: 26.0 });
        assert!(point.distance(dvec2(55_800.0, 111_412.0)) < 1.0, "{point}");
    }

    #[test]
    fn a_map_is_whole_across_the_date_line() {
        let map = Projection::about(LatLon { lat: 0.0, lon: 179.999 }).unwrap();
        let point = map.flatten(LatLon { lat: 0.0, lon: -179.999 });
        assert!((point.x - 222.64).abs() < 0.01, "{point}");
        assert!((map.unflatten(point).lon + 179.999).abs() < 1e-9);
    }
}
