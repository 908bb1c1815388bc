//! Other programs' files in, a scene or a field out.

mod draft;
mod drawing;
mod dxf;
pub mod gpx;
mod layers;
pub mod osm;
mod outlines;
mod plan;
mod report;
mod rooms;
mod sorting;
#[cfg(test)]
mod tests;
mod town;
mod wkt;
mod xml;

use std::path::Path;

use glam::DVec2;
pub use layers::{LayerRule, Role};
pub use report::Report;
use throng_document::Node;
use throng_geometry::bounds;
use throng_model::files::{FileError, has_extension, read_bytes, read_text};

/// The widest plan, in metres.
const MAX_EXTENT: f64 = 20_000.0;

/// A drawing's unit of length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    M,
    Cm,
    Mm,
    Ft,
    In,
}

impl Unit {
    pub const ALL: [Self; 5] = [Self::M, Self::Cm, Self::Mm, Self::Ft, Self::In];

    pub fn symbol(self) -> &'static str {
        ["m", "cm", "mm", "ft", "in"][self as usize]
    }

    fn metres(self) -> f64 {
        match self {
            Self::M => 1.0,
            Self::Cm => 0.01,
            Self::Mm => 0.001,
            Self::Ft => 0.3048,
            Self::In => 0.0254,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ImportOptions {
    /// In place of the file's own.
    pub unit: Option<Unit>,
    pub layers: Vec<LayerRule>,
    /// The widest gap between lines that is closed, in metres.
    pub gap: f64,
    /// The head count of each start area, in place of the file's or the default.
    pub people: Option<u32>,
    /// The part of an OpenStreetMap file to keep.
    pub bounds: Option<osm::Bounds>,
}

impl Default for ImportOptions {
    fn default() -> Self {
        Self { unit: None, layers: Vec::new(), gap: 0.15, people: None, bounds: None }
    }
}

pub struct Imported {
    pub scene: Node,
    pub report: Report,
}

/// Makes a scene from a file, by its extension.
pub fn import(path: &Path, options: &ImportOptions) -> Result<Imported, FileError> {
    let is_map = osm::is_named(path);
    let is_drawing = has_extension(path, "dxf") || has_extension(path, "dwg");
    let mut report = Report::default();
    for (option, is_given, applies) in [
        ("--units", options.unit.is_some(), !is_map),
        ("--layer", !options.layers.is_empty(), is_drawing),
        ("--people", options.people.is_some(), is_map || is_drawing),
        ("--box", options.bounds.is_some(), is_map),
    ] {
        if is_given && !applies {
            report.warn(format!("`{option}` does nothing for this kind of file"));
        }
    }
    if is_map {
        return town::import(path, options, report);
    }
    let draft = if is_drawing {
        let drawing = dxf::read(&read_bytes(path)?, options.unit, &mut report);
        drawing.and_then(|drawing| plan::interpret(drawing, options, &mut report))
    } else if has_extension(path, "wkt") || has_extension(path, "txt") {
        wkt::read(&read_text(path)?, options.unit, &mut report)
    } else {
        Err("only `.dxf`, `.wkt`, `.osm`, `.osm.gz` and `.osm.pbf` files can be imported".into())
    };
    let draft = draft.map_err(|cause| FileError::reading(path, cause))?;
    draft.sum_up(&mut report);
    let scene = draft.syntax_tree(&path.file_stem().unwrap_or_default().to_string_lossy());
    Ok(Imported { scene, report })
}

fn check_extent<'a>(corners: impl Iterator<Item = &'a DVec2>) -> Result<(), String> {
    let (low, high) = bounds::of_points(corners.copied()).unwrap_or_default();
    if (high - low).max_element() <= MAX_EXTENT && drawing::is_on_earth(low) {
        return Ok(());
    }
    Err(format!(
        "it reaches from ({:.3e}, {:.3e}) to ({:.3e}, {:.3e}) m, and a plan is at most {} km across; check `--units`",
        low.x,
        low.y,
        high.x,
        high.y,
        MAX_EXTENT / 1e3
    ))
}

/// The roles of a drawing's layers, for putting right when they make no plan.
pub fn layers_of(
    path: &Path,
    options: &ImportOptions,
) -> Option<std::collections::BTreeMap<String, Role>> {
    let mut report = Report::default();
    let drawing = dxf::read(&read_bytes(path).ok()?, options.unit, &mut report).ok()?;
    plan::interpret(drawing, options, &mut report).err().map(|_| report.layers)
}
