//! Well-known text, as databases, GIS programs and scripts write it.
//!
//! The `wkt` crate reads one geometry, ignores what follows it, recurses without a limit and names
//! no places. So the text is first checked, and cut into plain geometries of two dimensions.

use std::str::FromStr;

use glam::{DVec2, dvec2};
use throng_geometry::Polygon;
use wkt::Wkt;
use wkt::types::{LineString, Polygon as WktPolygon};

const MAX_DEPTH: usize = 32;
const MAX_CORNERS: usize = 1_000_000;
const TYPES: [&str; 7] = [
    "POINT",
    "LINESTRING",
    "POLYGON",
    "MULTIPOINT",
    "MULTILINESTRING",
    "MULTIPOLYGON",
    "GEOMETRYCOLLECTION",
];

/// All that a text holds, in the order written.
#[derive(Debug, Default, PartialEq)]
pub struct Shapes {
    pub polygons: Vec<Polygon>,
    pub lines: Vec<Vec<DVec2>>,
    pub points: usize,
    /// The two ends of each ring that does not return to its start. It counts as closed.
    pub left_open: Vec<(DVec2, DVec2)>,
}

/// Reads any number of geometries. An error starts with its line and column.
pub fn read(text: &str) -> Result<Shapes, String> {
    let place = |(at, cause): (usize, String)| {
        let line = text[..at].rsplit('\n').next().unwrap_or_default();
        let row = text[..at].matches('\n').count() + 1;
        format!("line {row}, column {}: {cause}", line.chars().count() + 1)
    };
    let mut shapes = Shapes::default();
    for (at, plain) in split(text).map_err(place)? {
        let geometry = Wkt::from_str(&plain)
            .map_err(|cause| place((at, format!("this geometry is malformed: {cause}"))))?;
        shapes.add(geometry);
    }
    Ok(shapes)
}

/// A polygon as text.
pub fn write(polygon: &Polygon) -> String {
    let rings = polygon.iter().map(|ring| {
        let corners = ring.iter().chain(ring.first());
        let corners: Vec<_> = corners.map(|at| format!("{} {}", at.x, at.y)).collect();
        format!("({})", corners.join(", "))
    });
    format!("POLYGON ({})", rings.collect::<Vec<_>>().join(", "))
}

/// Words and marks, each with its offset.
fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let ends_word = |c: char| c.is_whitespace() || "(),;\"".contains(c);
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = text[at..].trim_start();
        let start = text.len() - rest.len();
        let first = rest.chars().next()?.len_utf8();
        at = start + rest.find(ends_word).unwrap_or(rest.len()).max(first);
        Some((start, &text[start..at]))
    })
}

/// Each geometry with its offset, without heights, measures and what tables put between them.
fn split(text: &str) -> Result<Vec<(usize, String)>, (usize, String)> {
    let mut geometries = Vec::new();
    let mut current: Option<(usize, String)> = None;
    let (mut depth, mut corners) = (0, 0);
    // How many numbers this corner has, and how many the one before it had.
    let (mut numbers, mut dimensions) = (0, None);
    for (at, token) in tokens(text) {
        let refuse = |cause: &str| Err((at, cause.to_owned()));
        let word = token.to_ascii_uppercase();
        let word = word.trim_end_matches(['Z', 'M']);
        if matches!(token, "," | ")") && numbers > 0 {
            if numbers < 2 {
                return refuse("a corner is `x y`, and decimals are written with a point");
            } else if numbers > 4 || dimensions.replace(numbers).is_some_and(|n| n != numbers) {
                return refuse("this corner has more or fewer numbers than the one before");
            }
            (numbers, corners) = (0, corners + 1);
        }
        let kept = match word {
            "" => continue,
            "SRID=4326" => return refuse("these are degrees; project the plan to metres first"),
            "," | ";" | "\"" | "WKT" if current.is_none() => continue,
            _ if word.starts_with("SRID=") => continue,
            _ if TYPES.contains(&word) && (depth > 0 || current.is_none()) => {
                dimensions = None;
                current.get_or_insert((at, String::new()));
                word
            }
            "(" | ")" | "," | "EMPTY" if current.is_some() && (depth > 0 || word != ")") => word,
            _ if depth > 0 && token.parse().is_ok_and(f64::is_finite) => {
                numbers += 1;
                if numbers > 2 { "" } else { token }
            }
            _ => {
                let wanted = match depth {
                    0 if current.is_some() => "`(`",
                    0 => "a geometry such as `POLYGON ((0 0, 4 0, 4 3, 0 0))`",
                    _ => "a finite number",
                };
                let found = token[..token.floor_char_boundary(30)].escape_debug();
                return refuse(&format!("expected {wanted}, found `{found}`"));
            }
        };
        depth = depth + usize::from(kept == "(") - usize::from(kept == ")");
        if depth > MAX_DEPTH {
            return refuse(&format!("brackets nest more than {MAX_DEPTH} deep"));
        } else if corners > MAX_CORNERS {
            return refuse(&format!("there are more than {MAX_CORNERS} corners"));
        }
        if let Some((_, plain)) = &mut current {
            plain.extend([kept, " "]);
        }
        if depth == 0 && matches!(kept, ")" | "EMPTY") {
            geometries.extend(current.take());
        }
    }
    match current {
        Some((at, _)) => Err((at, "the text ends before this geometry is closed".into())),
        None => Ok(geometries),
    }
}

fn corners_of(line: &LineString) -> Vec<DVec2> {
    line.coords().iter().map(|at| dvec2(at.x, at.y)).collect()
}

impl Shapes {
    fn add(&mut self, geometry: Wkt) {
        match geometry {
            Wkt::Point(_) => self.points += 1,
            Wkt::MultiPoint(many) => self.points += many.points().len(),
            Wkt::LineString(line) => self.lines.push(corners_of(&line)),
            Wkt::MultiLineString(many) => {
                self.lines.extend(many.line_strings().iter().map(corners_of));
            }
            Wkt::Polygon(polygon) => self.add_polygon(&polygon),
            Wkt::MultiPolygon(many) => many.polygons().iter().for_each(|one| self.add_polygon(one)),
            Wkt::GeometryCollection(many) => {
                many.into_inner().0.into_iter().for_each(|one| self.add(one));
            }
        }
    }

    fn add_polygon(&mut self, polygon: &WktPolygon) {
        let mut rings: Polygon = polygon.rings().iter().map(corners_of).collect();
        for ring in &mut rings {
            match ring[..] {
                [first, .., last] if first == last => drop(ring.pop()),
                [first, .., last] => self.left_open.push((first, last)),
                _ => {}
            }
        }
        if !rings.is_empty() {
            self.polygons.push(rings);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PLAIN: &str = "POLYGON ((0 0, 4 0, 4 3.5, 0 0), (2 1, 3 1, 3 2, 2 1))";

    #[test]
    fn a_polygon_is_the_same_however_it_is_wrapped() {
        let plain = read(PLAIN).unwrap();
        assert_eq!(write(&plain.polygons[0]), PLAIN);
        for text in [
            PLAIN.to_lowercase().replace(", ", ",\n\t"),
            format!("SRID=25832;{PLAIN};"),
            format!("WKT\n\"{PLAIN}\"\n"),
            format!("GEOMETRYCOLLECTION (POLYGON EMPTY, GEOMETRYCOLLECTION ({PLAIN}))"),
            PLAIN.replace("POLYGON ", "MultiPolygon(") + ")",
            PLAIN.replace("3.5", "+35E-1"),
            "POLYGONZ ((0 0 9, 4 0 9, 4 3.5 9, 0 0 9), (2 1 9, 3 1 9, 3 2 9, 2 1 9))".into(),
        ] {
            assert_eq!(read(&text).as_ref(), Ok(&plain), "{text}");
        }
    }

    #[test]
    fn every_geometry_of_several_is_read() {
        let shapes = read(&format!("{PLAIN}\nPOINT (1 1)\nPOLYGON ((5 5, 6 5, 6 6))")).unwrap();
        assert_eq!((shapes.polygons.len(), shapes.points), (2, 1));
        assert_eq!(shapes.left_open, [(dvec2(5.0, 5.0), dvec2(6.0, 6.0))]);
    }

    #[test]
    fn an_error_names_its_place_and_cause() {
        for (text, cause) in [
            ("POLYGON ((0 0,\n4 NaN))", "line 2, column 3: expected a finite number"),
            ("POLYGON ((0 0, 4,5 0))", "decimals are written with a point"),
            ("POLYGON ((0 0, 4 0 4 3, 0 0))", "more or fewer numbers"),
            ("POLYGON ((0 0, 4 0", "line 1, column 1: the text ends"),
            ("POLYGON (0 0, 4 0)", "malformed"),
            ("SRID=4326;POINT (7 51)", "degrees"),
            ("CIRCLE (0 0, 1)", "found `CIRCLE`"),
            (&"GEOMETRYCOLLECTION (".repeat(100_000), "nest more than 32"),
        ] {
            let error = read(text).unwrap_err();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn a_mangled_text_is_refused_or_has_finite_corners() {
        let sample =
            format!("GEOMETRYCOLLECTION ({PLAIN}, MULTILINESTRING ((0 0, 1 1)), POINT Z (1 2 3))");
        let words = [
            "(", ")", ",", ";", " ", "EMPTY", "POLYGON", "ZM", "1e999", "-7", "nan", "é", "SRID=1",
        ];
        let texts = throng_testing::fuzz::mangled(&sample, &words, 20_000);
        let accepted: Vec<_> = texts.filter_map(|text| read(&text).ok()).collect();
        assert!(accepted.len() > 200);
        let rings = accepted.iter().flat_map(|shapes| shapes.polygons.iter().flatten());
        assert!(rings.flatten().all(|corner| corner.is_finite()));
    }
}
