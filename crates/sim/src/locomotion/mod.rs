//! The next step: from a direction to a new place, by walking speed, ORCA and contact.

mod around;
mod contact;
mod crush;
mod escalators;
mod fatigue;
mod flow_limits;
mod hand_calculation;
mod held_lines;
mod lifts;
mod merging;
mod one_way;
mod seats;
mod selection;
mod slopes;
mod stall;
mod striding;
mod vehicles;
mod walkers;
mod walking;
mod yielding;

use crate::prelude::*;
use crate::world::{Phase, Step};

/// In the order in which they run.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Moving {
    /// Those in the way of a vehicle turn aside.
    Dodge,
    /// People sit down, get up, and keep to the seatway of their row.
    Sit,
    /// Those in lifts stand still.
    Stand,
    /// Slopes slow people.
    Climb,
    /// So does a long climb.
    Tire,
    /// Streams take turns on landings.
    Merge,
    /// Escalators take over those who are on them.
    Board,
    /// Directions become preferred velocities, and ORCA makes those safe.
    Avoid,
    /// Forces pass through a packed crowd, and sweep people along.
    Press,
    /// Stewards keep people from crossing their lines.
    Bar,
    /// Vehicles push aside those who have not got clear.
    Shove,
    /// One-way doors and escalators turn aside those who come from the wrong side.
    Deflect,
    /// Contact limits each move, and the navmesh carries it from cell to cell.
    Advance,
    Alight,
    /// Closed doors, and doors and stairs that limit flow, hold back those who came too soon.
    Meter,
}

pub(super) fn plugin(app: &mut App) {
    use Moving::*;
    let adjusting = (Dodge, Sit, Stand, Climb, Tire, Merge).chain().in_set(Phase::Adjust);
    let moving = (Board, Avoid, Press, Bar, Shove, Deflect, Advance, Alight, Meter)
        .chain()
        .in_set(Phase::Move);
    app.configure_sets(Step, (adjusting, moving)).add_plugins((
        vehicles::plugin,
        seats::plugin,
        lifts::plugin,
        slopes::plugin,
        fatigue::plugin,
        merging::plugin,
        hand_calculation::plugin,
        escalators::plugin,
        walkers::plugin,
        crush::plugin,
        held_lines::plugin,
        one_way::plugin,
        contact::plugin,
        flow_limits::plugin,
        striding::plugin,
    ));
}
