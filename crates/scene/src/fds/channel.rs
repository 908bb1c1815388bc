//! All slices of one quantity, and which of them speaks best for a point.

use glam::DVec2;
use throng_geometry::bounds;
use throng_geometry::buckets::Buckets;

use super::quantity::Quantity;
use super::slice::{Head, Layer, Slice};

/// A slice speaks for points up to this far above or below it, in metres.
const VERTICAL_REACH: f64 = 1.2;

/// Within this, one height is as good as another.
pub(super) const NEAR: f64 = 0.5;

#[derive(Debug)]
pub(super) struct Channel {
    pub quantity: Quantity,
    /// For smoke, whose species add up.
    pub species: String,
    /// There are none if the run has the quantity only where people cannot be placed.
    pub slices: Vec<Slice>,
    by_place: Buckets,
}

/// A slice that speaks for a point.
#[derive(Clone, Copy)]
pub(super) struct Choice<'a> {
    pub slice: &'a Slice,
    pub layer: Layer,
}

impl Channel {
    pub fn new(quantity: Quantity, species: String, slices: Vec<Slice>) -> Self {
        let (low, high) = bounds::of_boxes(slices.iter().map(Slice::bounds))
            .unwrap_or((DVec2::ZERO, DVec2::ZERO));
        let mut by_place = Buckets::new(((high - low).max_element() / 16.0).max(1.0));
        for (index, slice) in slices.iter().enumerate() {
            by_place.insert(index, slice.bounds());
        }
        Self { quantity, species, slices, by_place }
    }

    /// The slice that is best placed in height and time, and the best on the finest mesh.
    /// They are usually one. A coarse mesh may know nothing of a fire in a fine one within it.
    pub fn choose(&self, head: Head, time: f32) -> Option<[Choice<'_>; 2]> {
        let at = head.at.truncate();
        let mut ranked = self.by_place.near(at, 0.0).filter_map(|index| {
            let slice = &self.slices[index];
            let layer = slice.layer_for(head).filter(|it| it.above.abs() <= VERTICAL_REACH)?;
            let distance = layer.above.abs();
            let coarseness = if layer.is_in_mesh { slice.coarseness } else { i32::MAX };
            let placing = (slice.timeline.staleness(time), distance.max(NEAR), slice.sparseness);
            let rest = (slice.reading.indirectness(), distance);
            let choice = Choice { slice, layer };
            Some((((placing, coarseness, rest), choice), ((coarseness, placing, rest), choice)))
        });
        let first = ranked.next()?;
        let (placed, fine) =
            ranked.fold(first, |best, next| (lesser(best.0, next.0), lesser(best.1, next.1)));
        Some([placed.1, fine.1])
    }
}

fn lesser<K: PartialOrd, T>(a: (K, T), b: (K, T)) -> (K, T) {
    if b.0 < a.0 { b } else { a }
}
