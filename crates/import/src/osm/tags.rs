//! What an element's tags mean to someone on foot. The default sizes are ours.

use throng_model::town::Class;

/// Other keys are dropped as they are read.
const KEYS: &[&str] = &[
    "access",
    "amenity",
    "area",
    "building",
    "building:levels",
    "foot",
    "height",
    "highway",
    "indoor",
    "landuse",
    "layer",
    "leisure",
    "level",
    "location",
    "motorroad",
    "natural",
    "office",
    "place",
    "shop",
    "sidewalk",
    "sport",
    "tunnel",
    "type",
    "waterway",
    "width",
];

/// No value that matters is longer.
const MAX_VALUE_CHARS: usize = 24;

const STOREY_HEIGHT: f64 = 3.2;
const METRES_A_FOOT: f64 = 0.3048;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Tags(Vec<(&'static str, Box<str>)>);

/// What an outline encloses.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cover {
    Building { height: f64 },
    Square,
    Green,
    Water,
}

impl Tags {
    pub(super) fn add(&mut self, key: &str, value: &str) {
        if let Some(&key) = KEYS.iter().find(|&&known| known == key)
            && self.get(key).is_none()
        {
            let value: String = value.chars().take(MAX_VALUE_CHARS).collect();
            self.0.push((key, value.trim().into()));
        }
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|tag| tag.0 == key).map(|tag| &*tag.1)
    }

    pub(super) fn is(&self, key: &str, values: &[&str]) -> bool {
        self.get(key).is_some_and(|value| values.contains(&value))
    }

    fn has(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| value != "no")
    }

    fn number(&self, key: &str) -> Option<f64> {
        self.get(key)?.parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// A length such as `12`, `12,5 m`, `40 ft` or `7'4"`, in metres.
    fn metres(&self, key: &str) -> Option<f64> {
        let text = self.get(key)?.replace(',', ".");
        let number = |text: &str| text.trim().parse::<f64>().ok();
        let metres = match text.split_once('\'').or_else(|| text.split_once("ft")) {
            Some((feet, inches)) => {
                (number(feet)? + number(inches.trim_end_matches('"')).unwrap_or(0.0) / 12.0)
                    * METRES_A_FOOT
            }
            None => number(text.trim_end_matches('m'))?,
        };
        (metres.is_finite() && metres > 0.0).then_some(metres)
    }

    fn underground(&self) -> bool {
        let below = |key| self.number(key).is_some_and(|level| level < 0.0);
        let covered = self.has("building") || self.is("tunnel", &["yes", "culvert"]);
        self.is("location", &["underground"]) || below("level") || (below("layer") && covered)
    }

    fn open_on_foot(&self) -> bool {
        let shut = match self.get("foot") {
            Some(foot) => matches!(foot, "no" | "private"),
            None => self.is("access", &["no", "private"]) || self.has("motorroad"),
        };
        !shut && !self.underground() && !self.has("indoor")
    }

    /// The width of a street or path that people may walk along.
    pub(super) fn street_width(&self) -> Option<f64> {
        let invited = self.is("foot", &["yes", "designated", "permissive"])
            || self.is("sidewalk", &["both", "left", "right", "yes"]);
        let usual = match self.get("highway")? {
            "primary" | "secondary" => 12.0,
            "trunk" | "trunk_link" if invited => 12.0,
            "tertiary" => 10.0,
            "residential" | "unclassified" | "living_street" | "pedestrian" | "road" => 8.0,
            "primary_link" | "secondary_link" | "tertiary_link" => 6.0,
            "service" => 5.0,
            "footway" | "cycleway" | "platform" => 4.0,
            "path" | "track" | "steps" | "bridleway" => 3.0,
            _ => return None,
        };
        self.open_on_foot()
            .then(|| self.metres("width").map_or(usual, |width| width.clamp(2.0, 40.0)))
    }

    /// What the element covers, if it is an area: a closed way, or else a multipolygon.
    pub(super) fn cover(&self, multipolygon: bool) -> Option<Cover> {
        let paved = self.street_width().is_some() && (multipolygon || self.is("area", &["yes"]));
        if self.underground() {
            None
        } else if self.has("building") && !self.is("building", &["roof", "carport"]) {
            Some(Cover::Building { height: self.height() })
        } else if paved
            || (self.is("place", &["square"]) || self.is("amenity", &["marketplace"]))
                && self.open_on_foot()
        {
            Some(Cover::Square)
        } else if self.is("natural", &["water"])
            || self.is("waterway", &["riverbank", "dock"])
            || self.is("landuse", &["basin", "reservoir"])
        {
            Some(Cover::Water)
        } else if self.is("leisure", &["park", "garden", "pitch"])
            || self.is("landuse", &["grass", "forest", "meadow", "cemetery", "village_green"])
            || self.is("natural", &["wood", "scrub", "heath", "grassland"])
        {
            Some(Cover::Green)
        } else {
            None
        }
    }

    fn height(&self) -> f64 {
        let small = self.is(
            "building",
            &["kiosk", "shed", "hut", "garage", "garages", "service", "entrance", "toilets"],
        );
        let usual = if small {
            1.0
        } else if self.is("building", &["house", "detached", "terrace"]) {
            2.0
        } else {
            4.0
        };
        let storeys = self.number("building:levels").unwrap_or(usual);
        let height = self.metres("height").unwrap_or(storeys * STOREY_HEIGHT);
        (height.clamp(2.0, 1000.0) * 10.0).round() / 10.0
    }

    pub(super) fn classes(&self) -> impl Iterator<Item = Class> {
        Class::ALL.into_iter().filter(|class| self.has(class.name()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tags(text: &str) -> Tags {
        let mut tags = Tags::default();
        for (key, value) in text.split(';').filter_map(|tag| tag.split_once('=')) {
            tags.add(key, value);
        }
        tags
    }

    #[test]
    fn heights_are_read_in_the_units_that_mappers_use() {
        for (written, metres) in [
            ("height=12,5 m", 12.5),
            ("height=100 ft", 30.5),
            ("height=10'6\"", 3.2),
            ("height=tall;building:levels=5", 16.0),
            ("height=NaN;building=shed", 3.2),
        ] {
            assert_eq!(tags(written).height(), metres, "{written}");
        }
    }

    #[test]
    fn nobody_walks_on_motorways_private_drives_or_underground() {
        for shut in [
            "highway=motorway",
            "highway=trunk",
            "highway=service;access=private",
            "highway=primary;foot=no",
            "highway=footway;tunnel=yes;layer=-1",
        ] {
            assert_eq!(tags(shut).street_width(), None, "{shut}");
        }
        assert_eq!(tags("highway=service;access=private;foot=yes").street_width(), Some(5.0));
        assert_eq!(
            tags("highway=footway;tunnel=building_passage;width=2.5").street_width(),
            Some(2.5)
        );
    }
}
