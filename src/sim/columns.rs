//! Components as slices, which rayon can split among threads.

use bevy::ecs::change_detection::ContiguousMut;

/// What to say if a query cannot be read as slices.
pub(crate) const IN_TABLES: &str = "people's components are stored in tables";

/// One table's values of a component. Nothing in the simulation asks what has changed.
#[inline]
pub(crate) fn column<T>(values: ContiguousMut<'_, T>) -> &mut [T] {
    ContiguousMut::bypass_change_detection_split(values).0
}
