//! Other programs' files in, a scene or a field out.

mod building;
mod drawing;
mod dxf;
mod edges;
pub mod gpx;
mod ifc;
mod layers;
pub mod osm;
mod outlines;
mod plan;
mod report;
mod shapes;
mod survey;
#[cfg(test)]
mod tests;
mod town;
mod wkt;
mod writer;
mod xml;

use std::ops::RangeInclusive;
use std::path::Path;

use glam::DVec2;
pub use layers::{LayerRule, Role};
pub use report::{Overlay, Report};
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
    /// The head count of each start area or occupied room, in place of the file's or the default.
    pub people: Option<u32>,
    /// The part of an OpenStreetMap file to keep.
    pub bounds: Option<osm::Bounds>,
    /// The plans of a sheet to stack, from the lowest storey, each by its number from 1.
    pub plans: Vec<usize>,
    /// The height from each stacked plan to the next, in metres.
    pub storey: Option<f64>,
}

impl ImportOptions {
    /// What `gap` and `storey` may be.
    pub const GAPS: RangeInclusive<f64> = 0.0..=2.0;
    pub const STOREYS: RangeInclusive<f64> = 2.0..=20.0;
}

impl Default for ImportOptions {
    fn default() -> Self {
        Self {
            unit: None,
            layers: Vec::new(),
            gap: 0.15,
            people: None,
            bounds: None,
            plans: Vec::new(),
            storey: None,
        }
    }
}

pub struct Imported {
    pub scene: Node,
    pub report: Report,
}

/// The kinds of file that are imported.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Ifc,
    Dxf,
    Wkt,
    Osm,
}

impl Format {
    /// By a file's extension.
    pub fn of(path: &Path) -> Option<Self> {
        let is = |endings: [&str; 2]| endings.iter().any(|ending| has_extension(path, ending));
        [
            (Self::Ifc, is(["ifc", "ifczip"]) || has_extension(path, "zip")),
            (Self::Dxf, is(["dxf", "dwg"])),
            (Self::Wkt, is(["wkt", "txt"])),
            (Self::Osm, osm::is_named(path)),
        ]
        .into_iter()
        .find_map(|(format, fits)| fits.then_some(format))
    }
}

/// Makes a scene from a file, or from several drawings as the storeys of one building.
pub fn import(paths: &[impl AsRef<Path>], options: &ImportOptions) -> Result<Imported, FileError> {
    let mut report = Report::default();
    attempt(paths, options, &mut report).map(|scene| Imported { scene, report })
}

/// As [`import`], but a failure leaves the layers and the drawing in the report, for putting it right.
pub fn attempt(
    paths: &[impl AsRef<Path>],
    options: &ImportOptions,
    report: &mut Report,
) -> Result<Node, FileError> {
    let paths: Vec<&Path> = paths.iter().map(AsRef::as_ref).collect();
    let path = paths.first().copied().unwrap_or(Path::new(""));
    let failed = |cause: String| FileError::reading(path, cause);
    let format = Format::of(path).ok_or_else(|| {
        let endings = "`.ifc`, `.ifczip`, `.dxf`, `.wkt`, `.osm`, `.osm.gz` and `.osm.pbf`";
        failed(format!("only {endings} files can be imported"))
    })?;
    let is_no_drawing = |path: &&&Path| paths.len() > 1 && Format::of(path) != Some(Format::Dxf);
    if let Some(path) = paths.iter().find(is_no_drawing) {
        return Err(FileError::reading(path, "only DXF files can be stacked as storeys"));
    }
    use Format::*;
    for (option, is_given, formats) in [
        ("--units", options.unit.is_some(), &[Dxf, Wkt][..]),
        ("--layer", !options.layers.is_empty(), &[Dxf, Ifc]),
        ("--people", options.people.is_some(), &[Dxf, Ifc, Osm, Wkt]),
        ("--box", options.bounds.is_some(), &[Osm]),
        ("--plan", !options.plans.is_empty(), &[Dxf]),
        ("--storey", options.storey.is_some(), &[Dxf]),
    ] {
        if is_given && !formats.contains(&format) {
            report.warn(format!("`{option}` does nothing for this kind of file"));
        }
    }
    let mut building = match format {
        Osm => return town::import(path, options, report),
        Ifc => ifc::read(read_bytes(path)?, options, report).map_err(failed)?,
        Wkt => wkt::read(&read_text(path)?, options, report).map_err(failed)?,
        Dxf => {
            let files = paths.iter().map(|&path| Ok((path, read_bytes(path)?)));
            plan::read(&files.collect::<Result<Vec<_>, FileError>>()?, options, report)?
        }
    };
    building.people = options.people;
    Ok(writer::write(building, &path.file_stem().unwrap_or_default().to_string_lossy(), report))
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
