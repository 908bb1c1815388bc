//! Who and what each person notices.

mod crowd;
mod hindrance;
mod loads;
mod telling;

use bevy::prelude::*;

pub(crate) use crowd::{Crowd, Member, Vicinity};
pub(crate) use hindrance::{Hindrance, Known};
pub(crate) use loads::{Burden, Loads};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((crowd::plugin, hindrance::plugin, telling::plugin));
}
