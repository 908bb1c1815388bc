//! What moves people's emotions, what they catch from others, and what that changes.

mod circumstances;
mod contagion;
mod effects;
mod feelings;
mod imposed;
mod tally;
mod turn;

use crate::prelude::*;
use crate::world::{BeatClock, Phase, Step};

pub use feelings::Feelings;

/// The seconds between one person's changes of mind. People take turns.
const THINK_INTERVAL: f32 = 0.4;

/// Where stimuli are taken in. What adds to them in the same phase runs before it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TakeIn;

/// Marks those who are trained to keep their heads.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Composed;

pub(super) fn plugin(app: &mut App) {
    let initialise = (feelings::initialise, circumstances::set_deadlines).chain();
    let in_turn = (circumstances::keep_deadlines, turn::show, turn::feel).chain().in_set(TakeIn);
    app.add_plugins((feelings::plugin, imposed::plugin, circumstances::plugin, tally::plugin))
        .init_resource::<turn::Shown>()
        .add_systems(Step, (initialise.in_set(Phase::Initialise), in_turn.in_set(Phase::Feel)));
}

/// The beats from one turn to the next, and the seconds that they make.
pub fn turn_length(clock: &BeatClock) -> (u64, f32) {
    let beats = clock.beats_in(THINK_INTERVAL);
    (beats, beats as f32 * clock.dt())
}
