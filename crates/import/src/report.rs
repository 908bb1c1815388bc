//! What an import used, what it skipped and why.

use std::collections::BTreeMap;

use super::Role;

/// More lines of one kind than this are only counted.
const MAX_LINES: usize = 40;

#[derive(Clone, Debug, Default)]
pub struct Report {
    /// What the scene holds, in one line.
    pub summary: String,
    /// The role that each layer of a drawing was given.
    pub layers: BTreeMap<String, Role>,
    used: Vec<String>,
    recovered: Vec<String>,
    skipped: Vec<String>,
    warnings: Vec<String>,
}

impl Report {
    pub(super) fn used(&mut self, what: impl Into<String>) {
        self.used.push(what.into());
    }

    /// A small slip in the file that has one evident remedy.
    pub(super) fn recovered(&mut self, what: impl Into<String>) {
        self.recovered.push(what.into());
    }

    pub(super) fn skipped(&mut self, what_and_why: impl Into<String>) {
        self.skipped.push(what_and_why.into());
    }

    /// Something that the designer should look at.
    pub(super) fn warn(&mut self, what: impl Into<String>) {
        self.warnings.push(what.into());
    }

    /// All but the warnings.
    pub fn account(&self) -> impl Iterator<Item = String> {
        let kinds = [("used", &self.used), ("mended", &self.recovered), ("skipped", &self.skipped)];
        kinds.into_iter().flat_map(|(kind, lines)| listed(kind, lines))
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        listed("warning", &self.warnings)
    }
}

fn listed(kind: &str, lines: &[String]) -> impl Iterator<Item = String> {
    let more = lines.get(MAX_LINES..).filter(|more| !more.is_empty());
    let more = more.map(|more| format!("and {} more", more.len()));
    let shown = lines.iter().take(MAX_LINES).cloned().chain(more);
    shown.map(move |line| format!("{kind}: {line}"))
}
