//! `throng run`: runs a scene without the window.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use miette::{Result, bail};
use throng_analysis::{RunOptions, run};
use throng_model::frame::PersonId;

use super::Outcome;
use super::arguments::{SceneArgs, keep_apart, seconds, spare_sources};
use super::output::{note, progress, say, say_json};
use super::summary::{explanation_lines, figure_lines, head_lines, warning_lines};

const EXAMPLES: &str = "\
Examples:
  throng run hall --seed 3 --json
  throng run hall --set 'groups.guests.speed=Fixed(1.1)' --trajectories walk.txt
  throng run hall --until 30 --record hall.sqlite";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(super) struct Run {
    #[command(flatten)]
    scene: SceneArgs,
    /// Stop at this time, in place of the scene's limit
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    until: Option<f64>,
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
    /// Write everyone's positions to a .txt or .csv file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    trajectories: Option<PathBuf>,
    /// Write a recording, which the window, PedPy and JuPedSim open
    #[arg(long, value_name = "FILE.sqlite", value_hint = ValueHint::FilePath)]
    record: Option<PathBuf>,
    /// Frames a second in those files
    #[arg(long, value_name = "N", default_value_t = RunOptions::default().fps)]
    fps: f64,
    /// Write a table with a row a person: when they were alerted, set off and were safe, and what they suffered
    #[arg(long, value_name = "FILE.csv", value_hint = ValueHint::FilePath)]
    people: Option<PathBuf>,
    /// List one person's decisions and changes of mood, each with its cause
    #[arg(long, value_name = "ID", value_parser = clap::value_parser!(u32).range(1..))]
    explain: Option<u32>,
}

impl Run {
    pub(super) fn run(self) -> Result<Outcome> {
        let Self { until, trajectories, record, people, fps, .. } = self;
        let outputs: Vec<_> = [&record, &trajectories, &people].into_iter().flatten().collect();
        for (index, output) in outputs.iter().enumerate() {
            if outputs[..index].contains(output) {
                bail!("--record, --trajectories and --people need different files");
            }
        }
        for output in record.iter().chain(&people) {
            keep_apart(&self.scene.scene, output)?;
            spare_sources(output)?;
        }
        let scene = self.scene.load()?;
        let bar = progress(until.unwrap_or(scene.time_limit) as u64, "s");
        let options = RunOptions {
            until,
            trajectories,
            record,
            people,
            fps,
            explain: self.explain.map(PersonId),
            ..RunOptions::default()
        };
        let results = run(&scene, options, |summary| {
            bar.set_position(summary.time as u64);
            bar.set_message(format!("{} of {} safe", summary.safe, summary.people));
        })?;
        drop(bar);
        if let Some(stranded) = results.number(&["stranded"]).filter(|&count| count > 0.0) {
            note(format!("warning: {stranded} of those inside know of no way out"));
        }
        warning_lines(&results).for_each(note);
        if let Some(id) = self.explain.filter(|_| results.get(&["explanation"]).is_none()) {
            let people = results.number(&["people"]).unwrap_or(0.0);
            bail!("--explain: person {id} never entered; ids run from 1 to {people}");
        }
        match self.json {
            true => say_json(&results)?,
            false => say([
                head_lines(scene.name(), &results),
                figure_lines(&results),
                explanation_lines(&results),
            ]
            .concat()
            .join("\n"))?,
        }
        Ok(Outcome::Done)
    }
}
