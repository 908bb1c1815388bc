//! `throng study`: many runs, over seeds and variations.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::{Args, ValueHint};
use miette::{Result, bail};
use throng_analysis::study::{Axis, Shard, Study, variations};

use super::Outcome;
use super::arguments::{Changes, seconds, seeds};
use super::output::{note, progress, say};

const EXAMPLES: &str = "\
Examples:
  throng study hall --seeds 1..20 --out runs
  throng study narrow-passage --seeds 1..30 --vary variant=2m,3m --out widths --shard 1/4";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(super) struct StudyArgs {
    /// A scene file or the name of a shipped scene; several are compared
    #[arg(required = true, value_name = "SCENE", value_hint = ValueHint::FilePath)]
    scenes: Vec<PathBuf>,
    /// The seeds that every variation runs on, both ends included
    #[arg(long, value_name = "A..B", value_parser = seeds)]
    seeds: RangeInclusive<u64>,
    /// The study's folder; runs that it already holds are not repeated
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: PathBuf,
    /// Try each of these values, or of the scene's variants if PATH is `variant`; may be repeated
    #[arg(long, value_name = "PATH=V1,V2")]
    vary: Vec<Axis>,
    #[command(flatten)]
    changes: Changes,
    /// Do only the K-th of N shares of the runs, counting from 1
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Stop early, once each mean time to get out is known to within this many seconds
    #[arg(long, value_name = "SECONDS", value_parser = seconds, conflicts_with = "shard")]
    within: Option<f64>,
}

impl StudyArgs {
    pub(super) fn run(self) -> Result<Outcome> {
        if self.changes.variant.is_some() && self.vary.iter().any(Axis::is_variant) {
            bail!("give --variant or --vary variant=…, not both");
        }
        let variations = variations(&self.scenes, &self.changes.options(None), &self.vary)?;
        let mut study = Study::begin(&self.out, &variations, self.seeds)?;
        let shard = self.shard.unwrap_or_default();
        let bar = progress(study.missing(shard).len() as u64, "runs");
        let precise = match self.within {
            Some(within) => study.run_until_within(within, &variations, || bar.inc(1))?,
            None => study.run(shard, &variations, || bar.inc(1)).map(|()| true)?,
        };
        drop(bar);
        if !precise {
            note("warning: the seeds ran out before every mean was known that closely");
        }
        match study.missing(Shard::default()).len() {
            0 => {
                let table = study.write_table()?;
                say(study.report()?.answer().join("\n"))?;
                note(format!(
                    "Wrote {}. For the report: throng report {} -o report.html",
                    table.display(),
                    self.out.display()
                ));
            }
            left => note(format!("This shard is done. Other shards still owe {left} of the runs.")),
        }
        Ok(Outcome::Done)
    }
}
