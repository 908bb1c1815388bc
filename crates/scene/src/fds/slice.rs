//! One `.sf` file: a quantity on a plane or in a box of one mesh, frame after frame.

use glam::{DVec2, DVec3, dvec2};
use throng_model::random::Digest;

use super::HEAD_HEIGHT;
use super::index::{Entry, Layout, MeshAxes};
use super::reading::{NAME_LENGTH, Reading, same_name};
use super::records::Records;
use super::timeline::Timeline;

/// Where somebody breathes, in FDS's coordinates.
#[derive(Clone, Copy, Debug)]
pub(super) struct Head {
    pub at: DVec3,
    pub footing: Footing,
}

/// What they stand on, which says whether a terrain slice is about them.
#[derive(Clone, Copy, Debug)]
pub(super) enum Footing {
    Ground,
    /// On a bridge or a storey, over ground that is known.
    Aloft,
    /// On one of several level storeys, any of which may be the ground.
    Storey,
}

/// The layer of a slice that is nearest to a head.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layer {
    pub index: usize,
    /// How far above the head it is, in metres.
    pub above: f64,
    /// Whether the head is within the slice's mesh.
    pub is_in_mesh: bool,
}

#[derive(Debug)]
pub(super) struct Slice {
    pub reading: Reading,
    pub timeline: Timeline,
    /// Classes of the size of its mesh's cells and of the time between its frames; less is better.
    pub coarseness: i32,
    pub sparseness: i32,
    /// Whether the file ends within a frame, as it does if FDS is killed while writing.
    pub is_cut: bool,
    layout: Layout,
    /// The nodes that the slice spans along x and y.
    nodes: [Vec<f64>; 2],
    /// The bottom and the top of its mesh.
    mesh_heights: [f64; 2],
    /// The index and height of each layer of values, less any ghost layer.
    layers: Vec<(usize, f64)>,
    times: Vec<f32>,
    /// Frame after frame, with x fastest, in Throng's units.
    values: Vec<f32>,
}

impl Slice {
    pub fn digest(&self, so_far: Digest) -> Digest {
        so_far.with_floats(self.times.iter().chain(&self.values).copied())
    }

    /// Reads a slice file; a vertical slice says nothing about a floor, and gives none.
    pub fn parse(
        bytes: &[u8],
        entry: &Entry,
        mesh: &MeshAxes,
        reading: Reading,
    ) -> Result<Option<Self>, String> {
        let mut records = Records::new(bytes, NAME_LENGTH)?;
        let [(i1, i2), (j1, j2), (k1, k2)] = read_header(&mut records, entry, mesh)?;
        if i1 == i2 || j1 == j2 {
            return Ok(None);
        }
        let cell_centred = entry.layout == Layout::Cells;
        let z = &mesh[2];
        let height = |k: usize| {
            if cell_centred { (z[k.saturating_sub(1)] + z[k]) / 2.0 } else { z[k] }
        };
        let ghosts = usize::from(cell_centred && k1 < k2);
        let [dx, dy, _] = mesh
            .each_ref()
            .map(|nodes| (nodes[nodes.len() - 1] - nodes[0]) / (nodes.len() - 1) as f64);
        let mut slice = Self {
            reading,
            timeline: Timeline::default(),
            coarseness: (2.0 * libm::log2(dx * dy)).round() as i32,
            sparseness: i32::MAX,
            is_cut: false,
            layout: entry.layout,
            mesh_heights: [z[0], z[z.len() - 1]],
            nodes: [mesh[0][i1..=i2].to_vec(), mesh[1][j1..=j2].to_vec()],
            layers: (k1 + ghosts..=k2).map(|k| (k - k1, height(k))).collect(),
            times: Vec::new(),
            values: Vec::with_capacity(bytes.len() / 4),
        };
        let count = (i2 - i1 + 1).saturating_mul(j2 - j1 + 1).saturating_mul(k2 - k1 + 1);
        while !records.is_finished() {
            if !slice.times.is_empty() && records.ends_within([4, count.saturating_mul(4)]) {
                slice.is_cut = true;
                break;
            }
            slice.read_frame(&mut records, count)?;
        }
        if slice.times.is_empty() {
            return Err("it is cut off before its first frame".into());
        }
        slice.timeline = Timeline::new(&slice.times);
        if slice.times.len() > 1 {
            slice.sparseness = libm::log2f(slice.timeline.interval).round() as i32;
        }
        Ok(Some(slice))
    }

    fn read_frame(&mut self, records: &mut Records, count: usize) -> Result<(), String> {
        let frame = self.times.len();
        let time =
            f32::from_le_bytes(records.words(1, || format!("the time of frame {frame}"))?[0]);
        if !(-1e9..=1e9).contains(&time) || self.times.first().is_some_and(|&first| time < first) {
            return Err(format!(
                "the time of frame {frame}, {time} s, does not follow the one before"
            ));
        }
        // A restarted run goes back to its last checkpoint, and what it writes from there stands.
        let kept = self.times.partition_point(|&earlier| earlier < time);
        self.times.truncate(kept);
        self.values.truncate(kept * count);
        self.times.push(time);
        for &word in records.words(count, || format!("frame {frame} ({time} s)"))? {
            let value = f32::from_le_bytes(word);
            let converted = self.reading.convert(value);
            if !value.is_finite() || converted.abs() > 1e9 {
                return Err(format!(
                    "frame {frame} ({time} s) holds the impossible value {value:e}"
                ));
            }
            self.values.push(converted);
        }
        Ok(())
    }

    pub fn values(&self) -> &[f32] {
        &self.values
    }

    pub fn first_frame(&self) -> &[f32] {
        &self.values[..self.values.len() / self.times.len()]
    }

    pub fn map(&mut self, change: impl Fn(f32) -> f32) {
        self.values.iter_mut().for_each(|value| *value = change(*value));
    }

    pub fn bounds(&self) -> (DVec2, DVec2) {
        let [x, y] = &self.nodes;
        (dvec2(x[0], y[0]), dvec2(x[x.len() - 1], y[y.len() - 1]))
    }

    /// None if the slice does not pass over or under the head.
    pub fn layer_for(&self, Head { at, footing }: Head) -> Option<Layer> {
        let (low, high) = self.bounds();
        if !(at.truncate().cmpge(low) & at.truncate().cmple(high)).all() {
            return None;
        }
        let is_in_mesh = (self.mesh_heights[0]..=self.mesh_heights[1]).contains(&at.z);
        let (index, above) = match (self.layout, footing) {
            // Each of a stack of meshes has such a slice, whether or not the ground is in it.
            (Layout::Terrain(height), Footing::Ground) if is_in_mesh => (0, height - HEAD_HEIGHT),
            (Layout::Terrain(_), Footing::Ground | Footing::Aloft) => return None,
            // Among storeys, a terrain slice is level at the height that its first node has.
            _ => {
                let next = self.layers.partition_point(|layer| layer.1 < at.z);
                let around = self.layers[next.saturating_sub(1)..].iter().take(2);
                let around = around.map(|&(index, height)| (index, height - at.z));
                around.min_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?
            }
        };
        Some(Layer { index, above, is_in_mesh })
    }

    /// The value at a point that the slice spans: linear in time, and between nodes.
    pub fn sample(&self, at: DVec2, layer: usize, time: f32) -> f32 {
        let [(i, across), (j, up)] = [0, 1].map(|axis| bracket(&self.nodes[axis], at[axis]));
        let [columns, rows] = [0, 1].map(|axis| self.nodes[axis].len());
        let frame_length = self.values.len() / self.times.len();
        let in_frame = |frame: usize| {
            let corner = frame * frame_length + (layer * rows + j) * columns + i;
            let value = |right: usize, above: usize| self.values[corner + above * columns + right];
            if self.layout == Layout::Cells {
                // A cell has the index of the node that ends it.
                return value(1, 1);
            }
            blend(
                blend(value(0, 0), value(1, 0), across),
                blend(value(0, 1), value(1, 1), across),
                up,
            )
        };
        if self.times.len() == 1 {
            return in_frame(0);
        }
        let (frame, later) = bracket(&self.times, time);
        blend(in_frame(frame), in_frame(frame + 1), later)
    }
}

/// The first and last node on each axis, once the header is seen to agree with the index.
fn read_header(
    records: &mut Records,
    entry: &Entry,
    mesh: &MeshAxes,
) -> Result<[(usize, usize); 3], String> {
    let header = || "the header".to_string();
    let name = String::from_utf8_lossy(records.next(NAME_LENGTH, header)?);
    if !same_name(&name, &entry.quantity) {
        return Err(format!(
            "it holds {:?}, but the .smv file says {}",
            name.trim(),
            entry.quantity
        ));
    }
    records.next(NAME_LENGTH, header)?;
    records.next(NAME_LENGTH, header)?;
    let words = records.words(6, header)?;
    let bounds: [i32; 6] = std::array::from_fn(|index| i32::from_le_bytes(words[index]));
    if let Some(listed) = entry.bounds.filter(|&listed| listed != bounds) {
        return Err(format!("it spans the nodes {bounds:?}, but the .smv file says {listed:?}"));
    }
    let fits = |axis: usize| {
        let (first, last) = (bounds[2 * axis], bounds[2 * axis + 1]);
        0 <= first && first <= last && (last as usize) < mesh[axis].len()
    };
    if !(0..3).all(fits) {
        return Err(format!("it spans the nodes {bounds:?}, which mesh {} lacks", entry.mesh + 1));
    }
    Ok([0, 2, 4].map(|index| (bounds[index] as usize, bounds[index + 1] as usize)))
}

/// The interval of two or more rising `marks` that holds `at`, and how far through it that is.
fn bracket<T: Copy + Into<f64>>(marks: &[T], at: T) -> (usize, f32) {
    let at = at.into();
    let index = marks.partition_point(|&mark| mark.into() <= at).clamp(1, marks.len() - 1) - 1;
    let (low, high) = (marks[index].into(), marks[index + 1].into());
    (index, if at >= high { 1.0 } else { ((at - low) / (high - low)).max(0.0) as f32 })
}

fn blend(from: f32, to: f32, fraction: f32) -> f32 {
    from + (to - from) * fraction
}
