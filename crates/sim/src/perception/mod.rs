//! Who and what each person notices.

mod crowd;
mod hindrance;
mod loads;
mod telling;

use crate::prelude::*;

pub use crowd::{Crowd, Member, Vicinity};
pub use hindrance::{Hindrance, Known};
pub use loads::{Burden, Loads};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((crowd::plugin, hindrance::plugin, telling::plugin));
}
