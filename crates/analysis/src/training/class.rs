//! A folder of attempts, as a table for each drill.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use throng_document::{Diagnostic, SceneError};
use throng_model::files::{FileError, has_extension};

use super::{Attempt, Mark};
use crate::report::page::{Block, Section, render};
use crate::spreadsheet::text_cell;

/// How deep in a folder attempts are looked for. Each trainee's may have been copied in whole.
const DEPTH: u32 = 3;
const MOST_MISTAKES: usize = 8;

pub struct Class {
    pub tables: Vec<Table>,
    /// The first error of each file that is left out.
    pub unread: Vec<Diagnostic>,
}

/// The attempts at one drill.
pub struct Table {
    pub drill: String,
    /// The objectives, and then the decisions.
    pub columns: Vec<String>,
    /// By trainee, each with its file.
    pub attempts: Vec<(PathBuf, Attempt)>,
}

impl Class {
    pub fn gather(folder: &Path) -> Result<Self, SceneError> {
        let mut paths = Vec::new();
        find(folder, DEPTH, &mut paths)
            .map_err(|error| Diagnostic::placeless(error.to_string()))?;
        if paths.is_empty() {
            let message = format!("there is no .{} file in `{}`", Attempt::KIND, folder.display());
            return Err(Diagnostic::placeless(message).into());
        }
        // Shorter names first, so that a tenth attempt follows the ninth.
        paths.sort_by_key(|path| (path.as_os_str().len(), path.clone()));
        let (mut by_drill, mut unread) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for path in paths {
            match Attempt::open(&path) {
                Ok(one) => by_drill.entry(one.drill.clone()).or_default().push((path, one)),
                Err(error) => unread.extend(error.0.into_iter().take(1)),
            }
        }
        Ok(Self { tables: by_drill.into_iter().map(Table::new).collect(), unread })
    }

    /// A sentence for each file that is left out.
    pub fn omissions(&self) -> impl Iterator<Item = String> {
        self.unread.iter().map(|error| format!("Left out: {}", error.plain()))
    }

    pub fn html(&self) -> String {
        let (mut marks, mut mistakes) = (Vec::new(), Vec::new());
        for table in &self.tables {
            let head = ["Trainee", "Seed", "Score"].map(String::from).into_iter();
            let head = head.chain(table.columns.clone()).chain(["Faults".into()]);
            let rows = table.attempts.iter().map(|(_, attempt)| {
                let cells =
                    table.marks_of(attempt).map(|mark| mark.map_or("–".into(), Mark::in_brief));
                let start = [
                    attempt.trainee.clone(),
                    attempt.seed.to_string(),
                    format!("{} %", attempt.marks.score()),
                ];
                start.into_iter().chain(cells).chain([faults_of(attempt)]).collect()
            });
            let heading = || Block::Heading(table.drill.clone());
            marks.extend([heading(), Block::Words(head.collect(), rows.collect())]);
            match table.commonest_mistakes() {
                none if none.is_empty() => mistakes.extend([heading(), Block::text("None.")]),
                list => mistakes.extend([heading(), Block::List(list)]),
            }
        }
        let sections = vec![
            Section { title: "Commonest mistakes", blocks: mistakes },
            Section { title: "Marks", blocks: marks },
        ];
        let answer = self.omissions().chain(self.tables.iter().map(Table::summary)).collect();
        let scoring = "An objective or a timely decision earns a point, and a late decision half. A fault fails the attempt.";
        render("Class results", scoring, (answer, self.unread.is_empty()), sections)
    }

    /// A row for each attempt. A mark's column holds its points, and is empty where it was not called for.
    pub fn csv(&self) -> Vec<u8> {
        let columns = distinct(self.tables.iter().flat_map(|table| &table.columns));
        let start = ["trainee", "drill", "seed", "score"].into_iter();
        let head = start.chain(columns.iter().map(String::as_str)).chain(["faults", "file"]);
        let mut rows = vec![head.map(String::from).collect::<Vec<_>>()];
        for (path, attempt) in self.tables.iter().flat_map(|table| &table.attempts) {
            let Attempt { trainee, drill, seed, marks, .. } = attempt;
            let points = |column: &String| {
                let mark = marks.all().find(|mark| mark.name == *column);
                mark.map_or(String::new(), |mark| mark.points.to_string())
            };
            let start =
                [trainee.clone(), drill.clone(), seed.to_string(), marks.score().to_string()];
            let end = [faults_of(attempt), path.display().to_string()];
            rows.push(start.into_iter().chain(columns.iter().map(points)).chain(end).collect());
        }
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in rows {
            writer.write_record(row.iter().map(|cell| text_cell(cell))).expect("memory takes it");
        }
        writer.into_inner().expect("memory takes it")
    }
}

impl Table {
    fn new((drill, mut attempts): (String, Vec<(PathBuf, Attempt)>)) -> Self {
        attempts.sort_by_key(|(_, attempt)| attempt.trainee.to_lowercase());
        let marks = || attempts.iter().map(|(_, attempt)| &attempt.marks);
        let objectives = marks().flat_map(|marks| &marks.objectives);
        let all = objectives.chain(marks().flat_map(|marks| &marks.decisions));
        Self { drill, columns: distinct(all.map(|mark| &mark.name)), attempts }
    }

    /// For each column.
    pub fn marks_of<'a>(&self, attempt: &'a Attempt) -> impl Iterator<Item = Option<&'a Mark>> {
        self.columns.iter().map(|column| attempt.marks.all().find(|mark| mark.name == *column))
    }

    pub fn summary(&self) -> String {
        let count = self.attempts.len();
        let total: u32 = self.attempts.iter().map(|(_, attempt)| attempt.marks.score()).sum();
        let (mean, plural) = (f64::from(total) / count as f64, if count == 1 { "" } else { "s" });
        format!("{}: {count} attempt{plural}, with a mean score of {mean:.0} %.", self.drill)
    }

    /// The commonest first, each with the number of attempts that made it.
    pub fn commonest_mistakes(&self) -> Vec<String> {
        let mut counts = BTreeMap::<_, usize>::new();
        for (_, Attempt { marks, .. }) in &self.attempts {
            let lapses = marks.decisions.iter().filter(|mark| mark.points < 1.0).map(|mark| {
                format!("{}: {}", if mark.points > 0.0 { "Late" } else { "Not done" }, mark.name)
            });
            let missed = marks.objectives.iter().filter(|mark| mark.points < 1.0);
            let faults = distinct(marks.faults.iter().map(|fault| &fault.cause));
            for mistake in
                lapses.chain(missed.map(|mark| format!("Not met: {}", mark.name))).chain(faults)
            {
                *counts.entry(mistake).or_default() += 1;
            }
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let words = |(mistake, count)| format!("{mistake} ({count} of {})", self.attempts.len());
        counts.into_iter().take(MOST_MISTAKES).map(words).collect()
    }
}

impl Mark {
    fn in_brief(&self) -> String {
        self.remark.split(':').next().unwrap_or_default().into()
    }
}

fn faults_of(attempt: &Attempt) -> String {
    let faults = attempt.marks.faults.iter();
    let words =
        faults.map(|fault| format!("{} ({}, at {:.0} s)", fault.cause, fault.order, fault.at));
    words.collect::<Vec<_>>().join("; ")
}

/// Each name once, in the order in which they first come.
fn distinct<'a>(names: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut seen = std::collections::BTreeSet::new();
    names.filter(|name| seen.insert(*name)).cloned().collect()
}

fn find(folder: &Path, depth: u32, found: &mut Vec<PathBuf>) -> Result<(), FileError> {
    let failed = |error| FileError::reading(folder, error);
    for entry in std::fs::read_dir(folder).map_err(failed)? {
        let entry = entry.map_err(failed)?;
        // Other systems leave hidden twins of files on a memory stick.
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        }
        match entry.path() {
            path if path.is_dir() && depth > 1 => find(&path, depth - 1, found)?,
            path if has_extension(&path, Attempt::KIND) => found.push(path),
            _ => {}
        }
    }
    Ok(())
}
