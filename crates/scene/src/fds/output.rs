//! The slices of one run, and the conditions that they give at any point and time.

use std::collections::BTreeSet;
use std::path::Path;

use throng_model::air::{Air, VISIBILITY_FACTOR};
use throng_model::files::{self, FileError};
use throng_model::random::Digest;
use throng_model::tenability::{Criteria, Unknown};

use super::channel::{Channel, Choice};
use super::index::{self, Layout};
use super::quantity::{Gas, Quantity};
use super::reading::{self, Conversion};
use super::slice::{Head, Slice};
use super::visibility;

/// The most values held from all slices together: 2 GiB of them.
const MOST_VALUES: usize = 1 << 29;

/// Without one of these, its criterion cannot be judged anywhere.
pub(super) const NEEDED: [Quantity; 5] = [
    Quantity::Smoke,
    Quantity::Temperature,
    Quantity::Radiation,
    Quantity::Gas(Gas::Co),
    Quantity::Gas(Gas::O2),
];

/// The slices of one FDS run that say something about people's safety.
#[derive(Debug)]
pub(super) struct FdsOutput {
    /// In the order of their quantities.
    pub channels: Vec<Channel>,
    /// The time of the last frame, in seconds.
    pub end: f32,
    /// The most that slices of visibility tell, in metres; infinite if they reach no cap.
    pub visibility_cap: f32,
    /// The names of the files that end within a frame.
    pub cut_files: Vec<String>,
    never_known: Criteria,
}

/// A quantity, its species if it is smoke, and its slices.
type Group = (Quantity, String, Vec<Slice>);

impl FdsOutput {
    /// Reads the index at `path`, and the slice files that it names.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let refuse = |cause: String| FileError::reading(path, cause);
        if files::has_extension(path, "sf") || files::has_extension(path, "fds") {
            return Err(refuse("name the .smv file that FDS wrote, which lists the slices".into()));
        }
        let index = index::parse(&files::read_text(path)?).map_err(refuse)?;
        let mut groups: Vec<Group> = Vec::new();
        let (mut unused, mut cut_files, mut values) = (BTreeSet::new(), Vec::new(), 0);
        for entry in &index.slices {
            let Some((reading, species)) = reading::reading(entry, &index).map_err(refuse)? else {
                unused.insert(entry.quantity.clone());
                continue;
            };
            let slices = slices_of(&mut groups, reading.quantity, species);
            if entry.layout == Layout::Other {
                unused.insert(format!("{} (on faces or cut cells)", entry.quantity));
                continue;
            }
            let file = files::named_in(files::folder_of(path), &entry.file);
            let bytes = files::read_bytes(&file)?;
            let slice = Slice::parse(&bytes, entry, &index.meshes[entry.mesh], reading)
                .map_err(|cause| FileError::reading(&file, cause))?;
            let Some(slice) = slice else {
                unused.insert(format!("{} (vertical)", entry.quantity));
                continue;
            };
            values += slice.values().len();
            if values > MOST_VALUES {
                return Err(refuse("its slices hold more than 2 GiB; raise DT_SLCF".into()));
            }
            cut_files.extend(slice.is_cut.then(|| entry.file.clone()));
            slices.push(slice);
        }
        match values {
            0 => Err(refuse(nothing_usable(&unused))),
            _ => Ok(Self::new(groups, cut_files)),
        }
    }

    fn new(mut groups: Vec<Group>, cut_files: Vec<String>) -> Self {
        let slices = groups.iter_mut().flat_map(|group| &mut group.2);
        let mut visibilities: Vec<_> = slices.filter(|slice| is_visibility(slice)).collect();
        let visibility_cap = visibility::cap_of(&visibilities);
        for slice in &mut visibilities {
            slice.map(|visibility| reading::extinction(visibility, visibility_cap));
        }
        groups.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal));
        let ends = groups.iter().flat_map(|group| &group.2).map(|slice| slice.timeline.last);
        let absent = NEEDED.into_iter().filter(|&it| groups.iter().all(|group| group.0 != it));
        Self {
            end: ends.fold(f32::MIN, f32::max),
            never_known: absent.map(Quantity::criterion).collect(),
            channels: groups.into_iter().map(|(a, b, slices)| Channel::new(a, b, slices)).collect(),
            visibility_cap,
            cut_files,
        }
    }

    pub fn digest(&self, so_far: Digest) -> Digest {
        self.channels.iter().fold(so_far, |digest, channel| {
            let digest = digest.with_text(channel.quantity.words());
            channel.slices.iter().fold(digest, |digest, slice| slice.digest(digest))
        })
    }

    /// The conditions at a point, and what is not known of them. Outside a slice's frames the
    /// nearest one holds, so that smoke does not vanish. Sight is judged against `least_sight` metres.
    pub fn sample(&self, head: Head, time: f32, least_sight: f32) -> (Air, Unknown) {
        let mut air = Air::FRESH;
        let mut unknown = Unknown { criteria: self.never_known, has_gap: false };
        let mut temperature = None;
        for channel in &self.channels {
            let quantity = channel.quantity;
            let read = |Choice { slice, layer }: Choice| {
                let stored = slice.sample(head.at.truncate(), layer.index, time);
                let (value, is_sure) = slice.reading.finish(stored, temperature);
                let is_past_cap = is_visibility(slice)
                    && self.visibility_cap < least_sight
                    && value <= VISIBILITY_FACTOR / self.visibility_cap;
                (value, is_sure && !is_past_cap && slice.timeline.speaks_for(time, self.end))
            };
            let found = channel.choose(head, time).map(|[placed, fine]| {
                let one = read(placed);
                let other = if std::ptr::eq(placed.slice, fine.slice) { one } else { read(fine) };
                (quantity.worse(one.0, other.0), one.1 && other.1)
            });
            if let Some((value, _)) = found {
                quantity.add(value, &mut air);
                temperature = temperature.or((quantity == Quantity::Temperature).then_some(value));
            }
            if !found.is_some_and(|(_, is_known)| is_known) {
                unknown.criteria = unknown.criteria.with(quantity.criterion());
                unknown.has_gap |= quantity != Quantity::Smoke;
            }
        }
        (air, unknown)
    }
}

fn is_visibility(slice: &Slice) -> bool {
    slice.reading.conversion == Conversion::FromVisibility
}

fn slices_of(groups: &mut Vec<Group>, quantity: Quantity, species: String) -> &mut Vec<Slice> {
    match groups.iter().position(|group| group.0 == quantity && group.1 == species) {
        Some(index) => &mut groups[index].2,
        None => &mut groups.push_mut((quantity, species, Vec::new())).2,
    }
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
