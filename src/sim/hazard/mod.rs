//! Fire and other dangers.

mod danger;
mod fire;

use bevy::prelude::*;

pub(crate) use danger::{Danger, Dangers};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((danger::plugin, fire::plugin));
}
