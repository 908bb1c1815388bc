//! Trajectories as text for PedPy, or as CSV.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use throng_model::emotion::Pair;
use throng_model::files::{FileError, Spool, has_extension};
use throng_model::frame::Frame;

use crate::sketch::{Sketch, name_in};
use crate::spreadsheet::text_cell;

/// Nothing replaces an earlier file until [`finish`](Self::finish).
pub struct TrajectoryWriter<'a> {
    path: PathBuf,
    file: BufWriter<Spool>,
    /// What names things, in CSV.
    sketch: Option<&'a Sketch>,
}

/// A name as one cell of CSV.
fn cell(name: &str) -> String {
    match text_cell(name) {
        text if text.contains([',', ';', '"', '\t', '\r', '\n']) => {
            format!("\"{}\"", text.replace('"', "\"\""))
        }
        text => text,
    }
}

impl<'a> TrajectoryWriter<'a> {
    /// The name's ending picks the format.
    pub fn create(path: &Path, sketch: &'a Sketch, fps: f64) -> Result<Self, FileError> {
        let is_csv = has_extension(path, "csv");
        if !is_csv && !has_extension(path, "txt") {
            return Err(FileError::writing(path, "a trajectory file's name ends in .txt or .csv"));
        }
        let mut file = BufWriter::new(Spool::new(path)?);
        let written = match is_csv {
            true => {
                let pairs = Pair::ALL.map(Pair::name).join(",");
                writeln!(
                    file,
                    "id,frame,x,y,z,time,floor,group,personality,speed,radius,{pairs},dose"
                )
            }
            false => writeln!(file, "# framerate: {fps} fps\n# id frame x/m y/m z/m"),
        };
        written.map_err(|cause| FileError::writing(path, cause))?;
        Ok(Self { path: path.into(), file, sketch: is_csv.then_some(sketch) })
    }

    pub fn write(&mut self, index: u32, frame: &Frame) -> Result<(), FileError> {
        self.write_rows(index, frame).map_err(|cause| FileError::writing(&self.path, cause))
    }

    fn write_rows(&mut self, index: u32, frame: &Frame) -> io::Result<()> {
        let time = (frame.time * 1e9).round() / 1e9;
        for person in &frame.people {
            let (id, [x, y], z) = (person.id, person.position.to_array(), person.height);
            let Some(sketch) = self.sketch else {
                writeln!(self.file, "{id}\t{index}\t{x:.3}\t{y:.3}\t{z:.3}")?;
                continue;
            };
            write!(
                self.file,
                "{id},{index},{x:.3},{y:.3},{z:.3},{time},{},{},{},{:.3},{:.3}",
                cell(sketch.surface_name(person.surface)),
                cell(name_in(&sketch.groups, person.group)),
                cell(name_in(&sketch.personalities, person.personality)),
                person.velocity.length(),
                person.radius,
            )?;
            for pair in Pair::ALL {
                write!(self.file, ",{:.3}", person.emotions[pair])?;
            }
            writeln!(self.file, ",{:.4}", person.dose)?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<(), FileError> {
        let file = self.file.into_inner();
        file.map_err(|cause| FileError::writing(&self.path, cause.error()))?.commit()
    }
}
