//! Personality and emotion: what moves people, what they catch from others, and what it changes.

mod aggression;
mod circumstances;
mod contagion;
mod feelings;
mod manner;
mod party;
mod situation;
mod stewards;
mod tally;
mod turn;

use crate::prelude::*;

pub use feelings::Feelings;
pub use situation::{Situation, Stimuli};
pub use stewards::Steward;

use super::{Clock, Pass, Step};

/// The seconds between one person's changes of mind. People take turns.
const THINK_INTERVAL: f32 = 0.4;

pub(super) fn plugin(app: &mut App) {
    let in_turn = (stewards::calm, circumstances::keep_deadlines, turn::show, turn::feel).chain();
    let welcome = (feelings::welcome, party::welcome, circumstances::set_deadlines).chain();
    app.add_plugins((
        feelings::plugin,
        stewards::plugin,
        circumstances::plugin,
        tally::plugin,
        party::plugin,
        aggression::plugin,
    ))
    .init_resource::<turn::Shown>()
    .add_systems(Step, (welcome.in_set(Pass::Awaken), in_turn.in_set(Pass::Feel)));
}

/// The steps from one turn to the next, and the seconds that they make.
fn turn_length(clock: &Clock) -> (u64, f32) {
    let steps = clock.steps_in(THINK_INTERVAL);
    (steps, steps as f32 * clock.dt())
}
