//! From a direction to a new place: walking speed, ORCA and contact.

mod around;
mod contact;
mod courtesy;
mod heed;
mod stride;
mod vehicles;
mod walkers;
mod walking;

use crate::prelude::*;

pub use stride::Stride;
pub use walkers::Walkers;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((walkers::plugin, contact::plugin, vehicles::plugin));
}
