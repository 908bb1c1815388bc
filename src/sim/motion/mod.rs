//! From a direction to a new place: walking speed, ORCA and contact.

mod around;
mod contact;
mod courtesy;
mod heed;
mod vehicles;
mod walkers;
mod walking;

use bevy::prelude::*;

pub(crate) use walkers::{Stride, Walkers};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((walkers::plugin, contact::plugin, vehicles::plugin));
}
