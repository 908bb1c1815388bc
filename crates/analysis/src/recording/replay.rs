//! Going through a recording's frames, to measure it, report on it or export it.

use std::path::Path;

use throng_geometry::Region;
use throng_model::Figures;
use throng_model::files::{FileError, has_extension};
use throng_model::frame::Frame;
use throng_scene::measure::Measure;

use super::Recording;
use super::store::Store;
use crate::digest::Digester;
use crate::format_1::{self, Harm};
use crate::measure::Meter;
use crate::report::Report;
use crate::sketch::Outline;
use crate::trajectory::TrajectoryWriter;

impl Recording {
    pub fn measure(&self, measures: &[Measure]) -> Result<Figures, FileError> {
        let mut figures = Figures::default();
        let mut meter = Meter::new(measures, &self.sketch);
        let departures = self.departures()?;
        for index in 0..self.frames {
            let frame = self.frame(index)?;
            meter.observe(
                &frame,
                &departures[..departures.partition_point(|left| left.time <= frame.time + 1e-9)],
            );
            figures.set(&["time"], frame.time);
        }
        figures.set(&["people"], meter.people());
        meter.report(&mut figures);
        Ok(figures)
    }

    pub fn report(&self) -> Result<Report, FileError> {
        let mut digester = Digester::new(&self.sketch);
        let mut old = (self.format == 1).then(|| (Harm::default(), format_1::grids(&self.sketch)));
        let mut next_second = 0;
        for index in 0..self.frames {
            let second = (f64::from(index) / self.fps + 1e-9) as u32;
            if second >= next_second {
                let frame = self.frame(index)?;
                digester.observe(&frame);
                if let Some((harm, grids)) = &mut old {
                    harm.observe(grids, &frame, &self.hazards(second)?);
                }
                next_second = second + 1;
            }
        }
        let mut digest = digester.finish(&self.standing()?);
        if let Some((harm, grids)) = old {
            harm.complete(&mut digest, &grids, &self.scene);
        }
        let caveat =
            (!self.finished).then(|| "This recording was cut off before its run ended.".into());
        let report = Report::of_one(&self.version, &self.sketch, &self.scene, digest, &self.acts);
        Ok(Report { caveat, is_format_1: self.format == 1, ..report })
    }

    /// Writes the people on one floor, or on all, as text, CSV or SQLite in JuPedSim's format alone.
    pub fn export(&self, floor: Option<usize>, path: &Path) -> Result<(), FileError> {
        let picked = |index| {
            let mut frame = self.frame(index)?;
            frame
                .people
                .retain(|person| floor.is_none() || self.sketch.floor(person.surface) == floor);
            Ok::<Frame, FileError>(frame)
        };
        if !has_extension(path, "sqlite") {
            let mut writer = TrajectoryWriter::create(path, &self.sketch, self.fps)?;
            (0..self.frames).try_for_each(|index| writer.write(index, &picked(index)?))?;
            return writer.finish();
        }
        let floors = self.sketch.floors.iter().map(|floor| &floor.walkable);
        let outlines: Vec<_> = match floor {
            Some(floor) => floors.skip(floor).take(1).map(Outline::region).collect(),
            None => floors
                .chain(self.sketch.stairs.iter().map(|stair| &stair.outline))
                .map(Outline::region)
                .collect(),
        };
        let store = Store::create(path, &Region::union(&outlines), self.fps, false)?;
        for index in 0..self.frames {
            store.write(index, &picked(index)?).map_err(|cause| store.failed(cause))?;
        }
        store.finish()
    }
}
