//! Finding the things that lie near a point, for things that do not move.

use bevy_platform::collections::HashMap;
use glam::{DVec2, IVec2};

/// A sparse grid of squares, each listing the items whose boxes touch it.
#[derive(Clone, Debug)]
pub struct Buckets {
    size: f64,
    items: HashMap<IVec2, Vec<u32>>,
}

impl Buckets {
    /// Squares of side `size`, which should be about that of an item.
    pub fn new(size: f64) -> Self {
        Self { size, items: HashMap::new() }
    }

    pub fn insert(&mut self, item: usize, (low, high): (DVec2, DVec2)) {
        for square in self.squares(low, high) {
            self.items.entry(square).or_default().push(item as u32);
        }
    }

    /// Every item that may be within `reach` of `point`, in a fixed order; some come twice.
    pub fn near(&self, point: DVec2, reach: f64) -> impl Iterator<Item = usize> {
        self.within(point - reach, point + reach)
    }

    /// Every item that may touch a box, in a fixed order; some come twice.
    pub fn within(&self, low: DVec2, high: DVec2) -> impl Iterator<Item = usize> {
        self.squares(low, high)
            .filter_map(|square| self.items.get(&square))
            .flatten()
            .map(|&item| item as usize)
    }

    fn squares(&self, low: DVec2, high: DVec2) -> impl Iterator<Item = IVec2> + use<> {
        let [low, high] = [low, high].map(|corner| (corner / self.size).floor().as_ivec2());
        (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec2::new(x, y)))
    }
}
