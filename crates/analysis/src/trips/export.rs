//! Trips as GPX and as GeoJSON.

use glam::DVec2;
use quick_xml::escape::escape;
use serde_json::json;
use throng_geometry::earth::{LatLon, Projection};
use throng_geometry::path;

/// Trips in plan coordinates, and what puts them on Earth.
pub struct Export<'a> {
    pub trips: &'a [Vec<DVec2>],
    pub projection: Projection,
    pub credit: &'a str,
}

impl Export<'_> {
    fn positions(&self, trip: &[DVec2]) -> Vec<LatLon> {
        let round = |degrees: f64| (degrees * 1e7).round() / 1e7 + 0.0;
        let positions = trip.iter().map(|&at| self.projection.unflatten(at));
        positions.map(|at| LatLon { lat: round(at.lat), lon: round(at.lon) }).collect()
    }

    pub fn gpx(&self) -> String {
        let credit = escape(self.credit.replace(char::is_control, " "));
        let mut text = format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
             <gpx version=\"1.1\" creator=\"Throng\" xmlns=\"http://www.topografix.com/GPX/1/1\">\n \
             <metadata><desc>{credit}</desc></metadata>\n"
        );
        for (index, trip) in self.trips.iter().enumerate() {
            text += &format!(" <trk>\n  <name>Trip {}</name>\n  <trkseg>\n", index + 1);
            for LatLon { lat, lon } in self.positions(trip) {
                text += &format!("   <trkpt lat=\"{lat:.7}\" lon=\"{lon:.7}\"/>\n");
            }
            text += "  </trkseg>\n </trk>\n";
        }
        text + "</gpx>\n"
    }

    pub fn geojson(&self) -> String {
        let feature = |(index, trip): (usize, &Vec<DVec2>)| {
            let coordinates: Vec<_> =
                self.positions(trip).iter().map(|at| [at.lon, at.lat]).collect();
            json!({
                "type": "Feature",
                "properties": { "name": format!("Trip {}", index + 1), "metres": path::length(trip).round() },
                "geometry": { "type": "LineString", "coordinates": coordinates },
            })
            .to_string()
        };
        let features: Vec<_> = self.trips.iter().enumerate().map(feature).collect();
        let (credit, features) = (json!(self.credit), features.join(",\n"));
        format!(
            "{{\"type\":\"FeatureCollection\",\"attribution\":{credit},\"features\":[\n{features}\n]}}\n"
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_formats_keep_their_own_order_of_axes_and_the_credit_as_text() {
        let projection = Projection::about(LatLon { lat: 60.0, lon: 25.0 }).unwrap();
        let export = Export {
            trips: &[path::through(&[(0, 0), (558, 0)])],
            projection,
            credit: "A & <\"B\">",
        };
        assert!(export.gpx().contains("<trkpt lat=\"60.0000000\" lon=\"25.0100000\"/>"));
        assert!(export.gpx().contains("A &amp; &lt;&quot;B&quot;&gt;"));
        let json: serde_json::Value = serde_json::from_str(&export.geojson()).unwrap();
        assert_eq!(json["features"][0]["geometry"]["coordinates"][1], json!([25.01, 60.0]));
        assert_eq!(json["attribution"], export.credit);
    }
}
