//! What a study's folder says of itself, and how its files are read and written.

use std::ops::RangeInclusive;
use std::path::Path;

use miette::{Result, bail};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use throng_model::files::{FileError, read_bytes, write_atomically};

use super::variations::Entry;

/// Every earlier one must go on opening.
pub(super) const FORMAT: u32 = 2;
const MAX_RUNS: u64 = 1_000_000;

#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    /// The first format has no number.
    pub format: Option<u32>,
    pub version: String,
    #[serde(default)]
    pub build: String,
    pub seeds: RangeInclusive<u64>,
    pub variations: Vec<Entry>,
}

pub(super) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, FileError> {
    let damaged = |cause| {
        FileError::reading(
            path,
            format!("it is damaged ({cause}); delete it and run the study again"),
        )
    };
    serde_json::from_slice(&read_bytes(path)?).map_err(damaged)
}

pub(super) fn write_json(path: &Path, value: &impl Serialize) -> Result<(), FileError> {
    write_atomically(
        path,
        serde_json::to_vec(value).map_err(|cause| FileError::writing(path, cause))?,
    )
}

impl Manifest {
    pub(super) fn checked(self) -> Result<Self> {
        if let Some(format) = self.format.filter(|&format| format > FORMAT) {
            bail!(
                "the study has format {format}, and this program reads format {FORMAT}; a newer Throng is needed"
            );
        }
        let seeds = self
            .seeds
            .end()
            .checked_sub(*self.seeds.start())
            .map_or(0, |more| more.saturating_add(1));
        match seeds.saturating_mul(self.variations.len() as u64) {
            1..=MAX_RUNS => Ok(self),
            _ => bail!("a study has from 1 to {MAX_RUNS} runs"),
        }
    }

    /// How an earlier study differs, if its runs cannot serve this one.
    pub(super) fn clash(&self, earlier: &Self) -> Option<String> {
        let fingerprint = |entry: &Entry| entry.fingerprint;
        let same =
            earlier.variations.iter().map(fingerprint).eq(self.variations.iter().map(fingerprint));
        match earlier.version == self.version {
            false => Some(format!("made by Throng {}", earlier.version)),
            true if earlier.build != self.build => {
                Some(format!("made by another build of Throng {}", earlier.version))
            }
            true => (!same).then(|| "of a different scene, or of different variations".into()),
        }
    }
}
