//! Reading a trajectory file, with the rate and the unit that it may leave out.

use std::path::Path;

use clap::Args;
use miette::{Result, bail, miette};
use throng_analysis::trajectory::{self, Tracks, Unit};

use super::output::note;

#[derive(Args, Debug)]
pub(super) struct Scale {
    /// The file's frames a second, if it does not say
    #[arg(long, value_name = "N")]
    pub fps: Option<f64>,
    /// The file's unit of length, if it does not say
    #[arg(long, value_name = "m|cm|mm|ft")]
    pub unit: Option<Unit>,
}

impl Scale {
    /// The tracks, their frames a second and their unit. It says what had to be assumed.
    pub(super) fn read(&self, path: &Path) -> Result<(Tracks, f64, Unit)> {
        let (tracks, file) = (trajectory::read(path)?, path.display());
        tracks.notes.iter().for_each(|assumed| note(format!("{file}: {assumed}")));
        if tracks.is_timed && self.fps.is_some() {
            note(format!("warning: {file} has times and no frames, so --fps does nothing"));
        }
        let fps = self
            .fps
            .filter(|_| !tracks.is_timed)
            .or(tracks.fps)
            .ok_or_else(|| miette!("{file} does not give its frame rate; add --fps"))?;
        if !(0.001..=1e5).contains(&fps) {
            if tracks.is_timed {
                bail!(
                    "{file} has rows {} s apart; name its unit of time, as in `time (ms)`",
                    1.0 / fps
                );
            }
            bail!("the frame rate must be from 0.001 to 100000, not {fps}");
        }
        if let Some(own) = tracks.fps.filter(|&own| own != fps) {
            note(format!("warning: {file} gives {own} frames a second; using {fps}"));
        }
        let unit = match (self.unit, tracks.unit) {
            (Some(unit), Some(own)) if unit != own => {
                note(format!(
                    "warning: {file} gives its unit as {}; using {}",
                    own.symbol(),
                    unit.symbol()
                ));
                unit
            }
            (Some(unit), _) | (None, Some(unit)) => unit,
            (None, None) => {
                let unit = tracks
                    .likely_unit(fps)
                    .ok_or_else(|| miette!("{file} does not give its unit; add --unit"))?;
                note(format!("{file} gives no unit; by its speeds it is {}", unit.symbol()));
                unit
            }
        };
        Ok((tracks, fps, unit))
    }
}
