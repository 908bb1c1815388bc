//! `throng export`: trajectories from a recording, for one floor or for all.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use miette::{Result, bail, miette};
use throng_analysis::recording::Recording;
use throng_document::{same_name, suggest};
use throng_model::files::has_extension;

use super::Outcome;
use super::arguments::keep_apart;

const EXAMPLES: &str = "\
Examples:
  throng export hall.sqlite -o walk.csv
  throng export hall.sqlite --floor ground -o ground.sqlite";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(super) struct Export {
    /// A recording made with `run --record`
    #[arg(value_hint = ValueHint::FilePath)]
    recording: PathBuf,
    /// Take only the people on this floor
    #[arg(long, value_name = "NAME")]
    floor: Option<String>,
    /// A .txt or .csv file, or a .sqlite file in JuPedSim's format
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: PathBuf,
}

impl Export {
    pub(super) fn run(self) -> Result<Outcome> {
        keep_apart(&self.recording, &self.output)?;
        if !["txt", "csv", "sqlite"].iter().any(|ending| has_extension(&self.output, ending)) {
            bail!("the name {} must end in .txt, .csv or .sqlite", self.output.display());
        }
        let recording = Recording::open(&self.recording)?;
        let floors: Vec<_> =
            recording.sketch.floors.iter().map(|floor| floor.name.as_str()).collect();
        let find = |name: String| {
            let found = floors.iter().position(|floor| same_name(floor, &name));
            found.ok_or_else(|| {
                miette!("the recording has no floor `{name}`; {}", suggest(&name, &floors))
            })
        };
        recording.export(self.floor.map(find).transpose()?, &self.output)?;
        Ok(Outcome::Done)
    }
}
