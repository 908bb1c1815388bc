//! The cap that a run puts on visibility. Its output does not state it, so the values must.

use super::reading::is_at;
use super::slice::Slice;

/// FDS's own cap, in metres, unless `MAXIMUM_VISIBILITY` sets another.
pub(super) const USUAL_CAP: f32 = 30.0;

/// Below this, a value that merely recurs is sooner smoke than a cap.
const LOWEST_LIKELY_CAP: f32 = 10.0;

/// The cap of these slices of visibility; infinite if no value is seen to be at it.
pub(super) fn cap_of(slices: &[&mut Slice]) -> f32 {
    let values = || slices.iter().flat_map(|slice| slice.values()).copied();
    let most = values().fold(0.0, f32::max);
    let is_most = |&value: &f32| is_at(value, most);
    let is_cap = if most >= LOWEST_LIKELY_CAP {
        values().filter(is_most).nth(1).is_some()
    } else {
        // A run that starts even and then darkens started in clear air.
        let starts_clear = |slice: &&mut Slice| {
            slice.timeline.first <= 0.0 && slice.first_frame().iter().all(is_most)
        };
        slices.iter().all(starts_clear) && !values().all(|value| is_most(&value))
    };
    if is_cap { most } else { f32::INFINITY }
}
