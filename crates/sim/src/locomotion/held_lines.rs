//! Nobody is jostled or pressed across a line that stewards hold.

use super::Moving;
use super::walkers::Walkers;
use crate::behaviour::Lines;
use crate::perception::Crowd;
use crate::prelude::*;
use crate::world::{BeatClock, Step};

/// Nobody is pressed nearer to the line than this.
const ARMS: f32 = 0.2;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Step, bar.in_set(Moving::Bar));
}

fn bar(
    (crowd, clock, lines): (Res<Crowd>, Res<BeatClock>, Res<Lines>),
    mut walkers: ResMut<Walkers>,
) {
    for (slot, line) in lines.holding(&crowd) {
        let at = crowd.members[slot].place.at;
        let (towards, distance) = (line.closest(at) - at).normalize_and_length();
        let velocity = &mut walkers.velocities[slot];
        let excess = velocity.dot(towards) - (distance - ARMS).max(0.0) / clock.dt();
        if excess > 0.0 {
            *velocity -= towards * excess;
        }
    }
}
