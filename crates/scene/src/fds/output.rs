//! The slices of one run, and the conditions that they give at any point and time.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use glam::DVec3;
use throng_model::air::Air;
use throng_model::files::{self, FileError};
use throng_model::random::Digest;

use super::index;
use super::quantity::{self, Quantity};
use super::slice::Slice;

/// A slice speaks for points up to this far above or below it, in metres.
const VERTICAL_REACH: f64 = 1.2;

/// The most values held from all slices together: 2 GiB of them.
const MOST_VALUES: usize = 1 << 29;

/// The slices of one FDS run that say something about people's safety.
#[derive(Debug)]
pub struct FdsOutput {
    /// The slices of each of [`Quantity::ALL`].
    slices: [Vec<Slice>; Quantity::ALL.len()],
    /// The time of the last frame, in seconds.
    pub end: f32,
}

impl FdsOutput {
    /// Reads the index at `path`, and the slice files that it names.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let refuse = |cause: String| FileError::reading(path, cause);
        if files::has_extension(path, "sf") || files::has_extension(path, "fds") {
            return Err(refuse("name the .smv file that FDS wrote, which lists the slices".into()));
        }
        let index = index::parse(&files::read_text(path)?).map_err(refuse)?;
        let mut output = Self { slices: Default::default(), end: 0.0 };
        let mut first_file: Option<PathBuf> = None;
        let mut unused = BTreeSet::new();
        let mut values = 0;
        for entry in &index.slices {
            let reading = match quantity::reading(entry).map_err(refuse)? {
                Ok(reading) => reading,
                Err(description) => {
                    unused.insert(description);
                    continue;
                }
            };
            let file = files::named_in(files::folder_of(path), &entry.file);
            let bytes = files::read_bytes(&file)?;
            let slice = Slice::parse(&bytes, entry, &index.meshes[entry.mesh], reading)
                .map_err(|cause| FileError::reading(&file, cause))?;
            let Some(slice) = slice else {
                unused.insert(format!("{} (vertical)", entry.quantity));
                continue;
            };
            values += slice.len();
            if values > MOST_VALUES {
                return Err(refuse("its slices hold more than 2 GiB; raise DT_SLCF".into()));
            }
            match &first_file {
                None => (first_file, output.end) = (Some(file), slice.end()),
                Some(first) => same_end([(first, output.end), (&file, slice.end())])?,
            }
            output.slices[reading.quantity as usize].push(slice);
        }
        if first_file.is_none() {
            return Err(refuse(nothing_usable(&unused)));
        }
        // Among slices equally near, sampling takes the first.
        output.slices.iter_mut().for_each(|slices| slices.sort_by_key(Slice::is_indirect));
        Ok(output)
    }

    pub fn digest(&self, so_far: Digest) -> Digest {
        self.slices.iter().flatten().fold(so_far, |digest, slice| slice.digest(digest))
    }

    /// The conditions at a point. Before the first frame and after the last, that frame holds.
    pub fn sample(&self, at: DVec3, time: f32) -> Air {
        let mut air = Air::FRESH;
        for (quantity, slices) in Quantity::ALL.into_iter().zip(&self.slices) {
            if let Some((slice, layer)) = nearest_layer(slices, at) {
                *quantity.of(&mut air) = slice.sample(at.truncate(), layer, time);
            }
        }
        air
    }

    /// Whether any slice speaks for the point.
    pub fn covers(&self, at: DVec3) -> bool {
        self.slices.iter().any(|slices| nearest_layer(slices, at).is_some())
    }
}

fn nearest_layer(slices: &[Slice], at: DVec3) -> Option<(&Slice, usize)> {
    slices
        .iter()
        .filter(|slice| slice.spans(at.truncate()))
        .map(|slice| (slice, slice.layer_nearest(at.z)))
        .filter(|(_, (_, distance))| *distance <= VERTICAL_REACH)
        .min_by(|(_, (_, a)), (_, (_, b))| a.total_cmp(b))
        .map(|(slice, (layer, _))| (slice, layer))
}

/// FDS writes all slices at the same times, so one that ends sooner was cut between two frames.
fn same_end(mut files: [(&Path, f32); 2]) -> Result<(), FileError> {
    files.sort_by(|a, b| a.1.total_cmp(&b.1));
    let [(short, cut), (long, end)] = files;
    if end - cut <= 1e-3 * end.abs() {
        return Ok(());
    }
    let cause =
        format!("it is cut off: it ends at {cut} s, but {} runs to {end} s", long.display());
    Err(FileError::reading(short, cause))
}

fn nothing_usable(unused: &BTreeSet<String>) -> String {
    let found = match unused.len() {
        0 => "it lists no slices, or is cut off before them".to_string(),
        _ => format!("it lists only {}", Vec::from_iter(unused.iter().cloned()).join(", ")),
    };
    format!(
        "{found}; Throng needs a horizontal or 3D slice of smoke, temperature or gas, such as \
         &SLCF PBZ=1.8, QUANTITY='EXTINCTION COEFFICIENT' /"
    )
}
