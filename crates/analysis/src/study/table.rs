//! A study's results as one table, with a row a run.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use throng_model::Figures;

use super::variations::Entry;
use crate::spreadsheet::text_cell;

/// These lead, and the other figures follow in alphabetical order.
const FIRST: [&str; 8] = ["seed", "people", "out", "inside", "waiting", "down", "last_out", "time"];

pub(super) fn csv(runs: &[(&Entry, Figures)]) -> csv::Result<Vec<u8>> {
    let paths: BTreeSet<_> =
        runs.iter().flat_map(|(_, results)| results.leaves()).map(|(path, _)| path).collect();
    let mut paths = Vec::from_iter(paths);
    paths.sort_by_key(|path| FIRST.iter().position(|name| path == &[*name]).unwrap_or(FIRST.len()));
    let figures: Vec<_> = paths.iter().map(|path| path.join(".")).collect();
    let varied = runs.iter().take(1).flat_map(|(entry, _)| &entry.settings).map(|(path, _)| {
        match figures.contains(path) {
            true => format!("set.{path}"),
            false => path.clone(),
        }
    });
    let mut table = csv::Writer::from_writer(Vec::new());
    let head = ["scene".to_owned()].into_iter().chain(varied).chain(figures.iter().cloned());
    table.write_record(head.map(|name| text_cell(&name)))?;
    for (entry, results) in runs {
        let values: BTreeMap<_, _> = results.leaves().into_iter().collect();
        let cell = |path| match values.get(path) {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(text)) => text_cell(text),
            Some(other) => other.to_string(),
        };
        let settings =
            [&entry.source].into_iter().chain(entry.settings.iter().map(|(_, value)| value));
        table.write_record(settings.map(|text| text_cell(text)).chain(paths.iter().map(cell)))?;
    }
    table.into_inner().map_err(|error| error.into_error().into())
}
