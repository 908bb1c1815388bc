//! Studies: a folder with a file for each run, so that they can be split, killed and resumed.

mod manifest;
mod shard;
mod table;
mod variations;

use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use miette::{IntoDiagnostic, Result, bail, miette};
use throng_model::Figures;
use throng_model::files::{FileError, write_atomically};

use super::digest::Digest;
use super::format_1::{self, Harm};
use super::report::{Case, Report};
use super::statistics::Estimate;
use super::{parallel, run};
use manifest::{Manifest, read_json, write_json};
pub use shard::Shard;
use variations::Variation;
pub use variations::{Axis, variations, variations_of};

const MANIFEST: &str = "study.json";
const TABLE: &str = "results.csv";
/// A study that may stop early looks at its intervals after each so many seeds.
const SEEDS_A_ROUND: usize = 10;

pub struct Study {
    folder: PathBuf,
    manifest: Manifest,
    stop: Arc<AtomicBool>,
}

impl Study {
    pub fn open(folder: &Path) -> Result<Self> {
        if !folder.join(MANIFEST).exists() {
            bail!("{} is not a study: it has no {MANIFEST}", folder.display());
        }
        Ok(Self {
            folder: folder.into(),
            manifest: read_json::<Manifest>(&folder.join(MANIFEST))?.checked()?,
            stop: Arc::default(),
        })
    }

    /// Starts a study, or takes up the one in `folder` if it differs in nothing but its seeds.
    pub fn begin(
        folder: &Path,
        variations: &[Variation],
        seeds: RangeInclusive<u64>,
    ) -> Result<Self> {
        let variations = variations.iter().map(|variation| variation.entry.clone()).collect();
        let manifest = Manifest {
            format: Some(manifest::FORMAT),
            version: env!("CARGO_PKG_VERSION").into(),
            build: crate::build(),
            seeds,
            variations,
        }
        .checked()?;
        if folder.join(MANIFEST).exists() {
            if let Some(other) = manifest.clash(&Self::open(folder)?.manifest) {
                let help = "give another --out, or delete that folder";
                return Err(miette!(help = help, "{} holds a study {other}", folder.display()));
            }
        } else if folder.join(TABLE).exists() {
            bail!(
                "{} belongs to no study, and would be replaced; give another --out",
                folder.join(TABLE).display()
            );
        }
        fs::create_dir_all(folder.join("runs"))
            .map_err(|cause| FileError::writing(folder, cause))?;
        write_json(&folder.join(MANIFEST), &manifest)?;
        let study = Self { folder: folder.into(), manifest, stop: Arc::default() };
        if !study.missing(Shard::default()).is_empty() {
            // A table from fewer seeds would pass for this study's. There is usually none.
            let _ = fs::remove_file(folder.join(TABLE));
        }
        Ok(study)
    }

    /// Once `stop` is set, the runs under way fail within a step. Those that are done are kept.
    #[must_use]
    pub fn stopped_by(self, stop: Arc<AtomicBool>) -> Self {
        Self { stop, ..self }
    }

    /// The name holds the fingerprint, so a run of another scene or build is never read.
    fn file(&self, variation: usize, seed: u64) -> PathBuf {
        let fingerprint = self.manifest.variations[variation].fingerprint;
        self.folder.join("runs").join(format!("{fingerprint:016x}-{seed}.json"))
    }

    fn digest(&self, variation: usize, seed: u64) -> Result<Digest, FileError> {
        read_json(&self.file(variation, seed))
    }

    /// The variation and seed of each run that a shard has yet to do, earliest seed first.
    pub fn missing(&self, shard: Shard) -> Vec<(usize, u64)> {
        let Manifest { seeds, variations, .. } = &self.manifest;
        // Numbered seed by seed within a variation, so that no shard gets all of a slow one.
        let runs = (0..variations.len())
            .flat_map(|variation| seeds.clone().map(move |seed| (variation, seed)));
        let own = (0..).zip(runs).filter(|&(number, _)| shard.holds(number)).map(|(_, run)| run);
        let mut missing: Vec<_> =
            own.filter(|&(variation, seed)| !self.file(variation, seed).is_file()).collect();
        missing.sort_by_key(|&(variation, seed)| (seed, variation));
        missing
    }

    pub fn run(
        &self,
        shard: Shard,
        variations: &[Variation],
        after_each_run: impl Fn() + Sync,
    ) -> Result<()> {
        let work = |&(index, seed): &(usize, u64)| -> Result<()> {
            let Variation { entry, scene } = &variations[index];
            write_json(
                &self.file(index, seed),
                &run::digest(&scene.with_seed(seed), &entry.sketch, &self.stop)?,
            )?;
            after_each_run();
            Ok(())
        };
        parallel::each(&self.missing(shard), work).map(drop)
    }

    /// Adds seeds until each variation's mean time is known to within `seconds`, and says if it is.
    /// A variation that leaves someone short of safety has no mean, and so takes all the seeds.
    pub fn run_until_within(
        &mut self,
        seconds: f64,
        variations: &[Variation],
        after_each_run: impl Fn() + Sync,
    ) -> Result<bool> {
        let all = self.manifest.seeds.clone();
        let mut times = vec![Vec::new(); variations.len()];
        for first in all.clone().step_by(SEEDS_A_ROUND) {
            let last = first.saturating_add(SEEDS_A_ROUND as u64 - 1).min(*all.end());
            self.manifest.seeds = first..=last;
            self.run(Shard::default(), variations, &after_each_run)?;
            self.manifest.seeds = *all.start()..=last;
            for (variation, times) in times.iter_mut().enumerate() {
                for seed in first..=last {
                    times.push(self.digest(variation, seed)?.all_safe().unwrap_or(f64::INFINITY));
                }
            }
            if times.iter().all(|times| {
                Estimate::mean(times).is_some_and(|mean| mean.high - mean.value <= seconds)
            }) {
                write_json(&self.folder.join(MANIFEST), &self.manifest)?;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The variation and the results of each run of a complete study, by variation and then by seed.
    pub fn results(&self) -> Result<Vec<(usize, Figures)>> {
        let mut runs = Vec::new();
        for variation in 0..self.manifest.variations.len() {
            for seed in self.manifest.seeds.clone() {
                runs.push((variation, self.digest(variation, seed)?.results));
            }
        }
        Ok(runs)
    }

    /// Writes the CSV of a complete study, and gives its path.
    pub fn write_table(&self) -> Result<PathBuf> {
        let entries = &self.manifest.variations;
        let with_entry = |(variation, results): (usize, Figures)| (&entries[variation], results);
        let runs: Vec<_> = self.results()?.into_iter().map(with_entry).collect();
        let path = self.folder.join(TABLE);
        write_atomically(&path, table::csv(&runs).into_diagnostic()?)?;
        Ok(path)
    }

    /// Of an incomplete study, it takes the seeds that every variation has run.
    pub fn report(&self) -> Result<Report> {
        let Manifest { format, version, seeds, variations, .. } = &self.manifest;
        let is_in = |&seed: &u64| {
            (0..variations.len()).all(|variation| self.file(variation, seed).is_file())
        };
        let (done, planned): (Vec<_>, _) =
            (seeds.clone().filter(is_in).collect(), seeds.clone().count());
        if done.is_empty() {
            bail!(
                "no seed of the study in {} has been run for every variation yet",
                self.folder.display()
            );
        }
        let mut cases = Vec::new();
        for (variation, entry) in variations.iter().enumerate() {
            let mut case =
                Case::new(entry.label.clone(), entry.sketch.clone(), entry.scene.clone());
            let old_grids = format.is_none().then(|| format_1::grids(&entry.sketch));
            for &seed in &done {
                let mut digest = self.digest(variation, seed)?;
                if let Some(grids) = &old_grids {
                    read_json::<Harm>(&self.file(variation, seed))?.complete(
                        &mut digest,
                        grids,
                        &entry.scene,
                    );
                }
                case.add(digest);
            }
            cases.push(case);
        }
        let caveat = (done.len() < planned).then(|| {
            format!("This study is incomplete: {} of its {planned} seeds are in.", done.len())
        });
        Ok(Report {
            version: version.clone(),
            cases,
            caveat,
            is_format_1: format.is_none(),
            timeline: Vec::new(),
        })
    }
}
