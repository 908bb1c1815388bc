//! Who and what each person notices.

mod crowd;
mod hindrance;
mod telling;

use bevy::prelude::*;

pub(crate) use crowd::{Crowd, Member};
pub(crate) use hindrance::{Hindrance, Known};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((crowd::plugin, hindrance::plugin, telling::plugin));
}
