//! A floor from the polygons of a WKT file.

use throng_geometry::{Line, Region, self_crossing};
use throng_scene::wkt;

use super::draft::Draft;
use super::drawing::place;
use super::outlines::{drop_short_edges, left_open};
use super::{Report, Unit, check_extent};

pub(super) fn read(text: &str, unit: Option<Unit>, report: &mut Report) -> Result<Draft, String> {
    let mut shapes = wkt::read(text)?;
    let metres = unit.map_or(1.0, Unit::metres);
    shapes.polygons.iter_mut().flatten().flatten().for_each(|corner| *corner *= metres);
    check_extent(shapes.polygons.iter().flatten().flatten())?;
    for (first, last) in shapes.left_open {
        let ends = Line::new(first * metres, last * metres);
        report.warn(left_open("a ring", ends, "a straight line closes it"));
    }
    for (number, polygon) in (1..).zip(&mut shapes.polygons) {
        for (index, ring) in polygon.iter_mut().enumerate() {
            let name = match index {
                0 => format!("polygon {number}"),
                _ => format!("hole {index} of polygon {number}"),
            };
            ring.extend(ring.first().copied());
            drop_short_edges(&name, ring, report);
            ring.pop();
            if let Some(knot) = self_crossing(ring) {
                report.warn(format!(
                    "{name} crosses itself at {}; all that it encloses is used",
                    place(knot)
                ));
            }
        }
    }
    let holes: usize = shapes.polygons.iter().map(|polygon| polygon.len() - 1).sum();
    report.used(format!(
        "polygons: {}, holes: {holes}; one unit is {metres} m",
        shapes.polygons.len()
    ));
    for (count, kind) in [(shapes.lines, "lines"), (shapes.points, "points")] {
        if count > 0 {
            report.skipped(format!("{count} {kind}: only polygons make a floor"));
        }
    }
    let walkable = Region::new(shapes.polygons);
    if walkable.is_empty() {
        return Err("it holds no polygon with an area in metres".into());
    }
    Ok(Draft { walkable, ..Draft::default() })
}
