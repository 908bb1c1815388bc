//! Putting values into lanes.

use std::borrow::Cow;

use bytemuck::cast;
use glam::Vec2;

use super::{Floats, Ints, LANES, Mask, Processor, Set, Vectors};

/// The first values of a slice that is not empty, one to a lane. Spare lanes repeat the last.
#[inline(always)]
pub fn lanes_of<T: Copy>(values: &[T]) -> Cow<'_, [T; LANES]> {
    match values.first_chunk() {
        Some(lanes) => Cow::Borrowed(lanes),
        None => Cow::Owned(per_lane(|lane| values[lane.min(values.len() - 1)])),
    }
}

/// As `array::from_fn`, which is not always inlined.
#[inline(always)]
pub fn per_lane<T: Copy>(of_lane: impl Fn(usize) -> T) -> [T; LANES] {
    let mut values = [of_lane(0); LANES];
    for (lane, value) in values.iter_mut().enumerate() {
        *value = of_lane(lane);
    }
    values
}

impl<S: Set> Processor<S> {
    #[inline(always)]
    pub fn float(self, value: f32) -> Floats<S> {
        Floats(self, self.0.splat_f32s(value))
    }

    #[inline(always)]
    pub fn int(self, value: u32) -> Ints<S> {
        Ints(self, self.0.splat_u32s(value))
    }

    /// `first` in the first lane, and one more in each after it.
    #[inline(always)]
    pub fn counting_from(self, first: u32) -> Ints<S> {
        self.int(first) + self.ints(|lane| lane as u32)
    }

    #[inline(always)]
    pub fn vector(self, value: Vec2) -> Vectors<S> {
        Vectors::new(self.float(value.x), self.float(value.y))
    }

    #[inline(always)]
    pub fn floats(self, of_lane: impl Fn(usize) -> f32) -> Floats<S> {
        self.ints(
            #[inline(always)]
            |lane| of_lane(lane).to_bits(),
        )
        .to_floats()
    }

    #[inline(always)]
    pub fn vectors(self, of_lane: impl Fn(usize) -> Vec2) -> Vectors<S> {
        Vectors::new(self.floats(|lane| of_lane(lane).x), self.floats(|lane| of_lane(lane).y))
    }

    #[inline(always)]
    pub fn ints(self, of_lane: impl Fn(usize) -> u32) -> Ints<S> {
        Ints(self, cast(per_lane(of_lane)))
    }

    #[inline(always)]
    pub fn mask(self, of_lane: impl Fn(usize) -> bool) -> Mask<S> {
        !self.ints(|lane| of_lane(lane).into()).equals(self.int(0))
    }

    #[inline(always)]
    pub fn load(self, lanes: &[u32; LANES]) -> Ints<S> {
        Ints(self, cast(*lanes))
    }

    #[inline(always)]
    pub fn load_floats(self, lanes: &[f32; LANES]) -> Floats<S> {
        Floats(self, cast(*lanes))
    }

    /// The first numbers of all records, then the second, and so on. This is far quicker than four
    /// calls of [`floats`](Self::floats), if each record's numbers lie side by side in memory.
    #[inline(always)]
    pub fn records(self, of_lane: impl Fn(usize) -> [f32; 4]) -> [Floats<S>; 4] {
        let [a, b, c, d] = self.0.transposed(per_lane(of_lane));
        [Floats(self, a), Floats(self, b), Floats(self, c), Floats(self, d)]
    }
}
