//! `throng report`: one HTML page about a recording or a study.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use miette::Result;
use throng_analysis::recording::Recording;
use throng_analysis::study::Study;
use throng_model::files::write_atomically;

use super::Outcome;
use super::arguments::{keep_apart, spare_sources};
use super::output::say;

const EXAMPLES: &str = "\
Examples:
  throng report runs -o study.html
  throng report hall.sqlite -o run.html";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(super) struct Report {
    /// A recording, or the folder of a study
    #[arg(value_hint = ValueHint::AnyPath)]
    path: PathBuf,
    /// The page to write
    #[arg(short, long, value_name = "FILE.html", value_hint = ValueHint::FilePath)]
    output: PathBuf,
}

impl Report {
    pub(super) fn run(self) -> Result<Outcome> {
        keep_apart(&self.path, &self.output)?;
        spare_sources(&self.output)?;
        let report = match self.path.is_dir() {
            true => Study::open(&self.path)?.report()?,
            false => Recording::open(&self.path)?.report()?,
        };
        write_atomically(&self.output, report.html())?;
        say(report.answer().join("\n"))?;
        Ok(Outcome::Done)
    }
}
