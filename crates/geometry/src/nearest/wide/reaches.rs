//! How far the people of a shared scan look, and for how many: [`Reach`] in lanes.

use super::ranking::DEPTH;
use crate::nearest::{Reach, Spacing, TIE_BITS};
use crate::simd::{Floats, Mask, Processor, lanes_of};

/// Somebody who wants more would widen the shared scan too far for the rest.
const MOST_SHARED: f32 = 3.0 * DEPTH as f32;

pub(super) struct Reaches {
    /// Zero in a lane that takes no part.
    pub wanted: Floats,
    /// The squared radius to search. In a lane that takes no part, no squared distance meets it.
    pub limits: Floats,
    pub range_squared: Floats,
    /// Those who take no part because they want so many.
    pub too_many: Mask,
    /// Whether anybody's radius had to be guessed from the spacing.
    pub any_guessed: bool,
}

impl Reaches {
    /// Of the first `people`.
    #[inline(always)]
    pub fn new(simd: Processor, reach: &[Reach], people: usize, spacing: Spacing) -> Self {
        let reach = &*lanes_of(reach);
        let range = simd.floats(|lane| reach[lane].range);
        let expected = simd.floats(|lane| reach[lane].expected);
        let is_present = simd.counting_from(0).below(simd.int(people as u32));
        let count = simd.floats(|lane| reach[lane].count.into());
        let count = count.only(is_present & simd.float(0.0).at_most(range));
        let too_many = count.exceeds(MOST_SHARED);
        let wanted = count.only(!too_many);

        // The guess is wider than one person's, as width is cheap here and falling short is dear.
        let is_known = expected.exceeds(0.0);
        let guess = is_known.pick(expected * expected, (wanted * 1.2 + 8.0) * spacing.0);
        let range_squared = (range * range).capped_at(f32::MAX);
        let limits = (guess.capped_at(f32::MAX).to_bits() | simd.int(TIE_BITS)).to_floats();
        Self {
            wanted,
            limits: wanted.exceeds(0.0).pick(limits.lowered_to(range_squared), simd.float(-1.0)),
            range_squared,
            too_many,
            any_guessed: (count.exceeds(0.0) & !is_known).any(),
        }
    }
}
