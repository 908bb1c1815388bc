//! `throng replay`: simulate the people of a trajectory file, and compare their times with the real ones.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::{Args, ValueHint};
use miette::{Result, miette};
use throng_analysis::experiment::Experiment;

use super::Outcome;
use super::arguments::{self, Changes, SceneArgs};
use super::output::{say, say_json};
use super::summary::figure_lines;
use super::tracks::Scale;

const EXAMPLES: &str = "\
Examples:
  throng replay walk.txt --scene hall
  throng replay walk.txt --scene hall --seeds 1..2 --each --json";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(super) struct Replay {
    /// Trajectory text, CSV, or a recording of Throng's or JuPedSim's
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
    /// The place, with an exit wherever people leave the picture. People are like its first group
    #[arg(long, value_hint = ValueHint::FilePath)]
    scene: PathBuf,
    #[command(flatten)]
    changes: Changes,
    /// Take the mean over these seeds, both ends included
    #[arg(long, value_name = "A..B", value_parser = arguments::seeds, default_value = "1..5")]
    seeds: RangeInclusive<u64>,
    #[command(flatten)]
    scale: Scale,
    /// Give each person's times too
    #[arg(long)]
    each: bool,
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
}

impl Replay {
    pub(super) fn run(self) -> Result<Outcome> {
        let place = SceneArgs { scene: self.scene, seed: None, changes: self.changes }.load()?;
        let (tracks, fps, unit) = self.scale.read(&self.file)?;
        let experiment = Experiment::new(&place, &tracks, fps, unit)
            .map_err(|cause| miette!("{}: {cause}", self.file.display()))?;
        let results = experiment.compare(&Vec::from_iter(self.seeds), self.each);
        match self.json {
            true => say_json(&results)?,
            false => say(figure_lines(&results).join("\n"))?,
        }
        Ok(Outcome::Done)
    }
}
