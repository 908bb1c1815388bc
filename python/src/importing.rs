//! Scenes from other programs' files, as `throng import` makes them.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use pyo3::prelude::*;
use throng_document::{print, suggest};
use throng_import::{ImportOptions, Imported, Unit, import};

use crate::failure::{Failure, Fallible};
use crate::scene::Scene;
use crate::threads::long_job;

/// The flags of `throng import`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Flags {
    units: Option<String>,
    layers: Vec<String>,
    gap: Option<f64>,
    people: Option<u32>,
    bounds: Option<String>,
    plans: Vec<usize>,
    storey: Option<f64>,
}

fn within(name: &str, value: Option<f64>, range: RangeInclusive<f64>) -> Fallible<Option<f64>> {
    match value.filter(|value| !range.contains(value)) {
        Some(wrong) => Err(Failure::Argument(format!(
            "{name}: expected a number from {} to {}, found {wrong}",
            range.start(),
            range.end()
        ))),
        None => Ok(value),
    }
}

fn parsed<T: FromStr<Err = String>>(name: &str, text: &str) -> Fallible<T> {
    text.parse().map_err(|cause| Failure::Argument(format!("{name}: `{text}`: {cause}")))
}

fn unit(symbol: &str) -> Fallible<Unit> {
    let found = Unit::ALL.into_iter().find(|unit| unit.symbol().eq_ignore_ascii_case(symbol));
    let advice = || suggest(symbol, &Unit::ALL.map(Unit::symbol));
    found.ok_or_else(|| Failure::Argument(format!("units: `{symbol}` is unknown; {}", advice())))
}

impl Flags {
    fn checked(self) -> Fallible<ImportOptions> {
        Ok(ImportOptions {
            unit: self.units.as_deref().map(unit).transpose()?,
            layers: self
                .layers
                .iter()
                .map(|rule| parsed("layers", rule))
                .collect::<Fallible<_>>()?,
            gap: within("gap", self.gap, ImportOptions::GAPS)?
                .unwrap_or(ImportOptions::default().gap),
            people: self.people,
            bounds: self.bounds.map(|bounds| parsed("box", &bounds)).transpose()?,
            plans: self.plans,
            storey: within("storey", self.storey, ImportOptions::STOREYS)?,
        })
    }
}

/// The scene, the lines of the import's report, and its warnings.
#[pyfunction]
pub fn import_files(
    py: Python,
    paths: Vec<PathBuf>,
    flags: Flags,
) -> PyResult<(Scene, Vec<String>, Vec<String>)> {
    let options = flags.checked()?;
    long_job(py, move |_| {
        let Imported { scene, report } = import(&paths, &options)?;
        let scene = Scene::load(&Scene::read(&print(&scene), Path::new(""))?, Default::default())?;
        let lines = [report.summary.clone()].into_iter().chain(report.findings());
        Ok((scene, lines.chain(report.account()).collect(), report.warnings().collect()))
    })
}
