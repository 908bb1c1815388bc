//! The order of everything that happens in one step.

use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor};

use super::clock::{begins_beat, ends_beat};
use crate::prelude::*;

/// The schedule that advances the simulation by one time step. Interventions apply between steps.
///
/// Two systems that touch the same data must be ordered, or the run would depend on chance.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step;

/// Where in a [`Step`] a plugin's systems run. Each is described by what is true when they do.
///
/// They run in every step. At a time step of 0.05 s or less, people enter, perceive and decide in every
/// second step, and in the others only move and leave.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Those who were due and found room have entered.
    Spawn,
    /// Fires and other dangers have grown, and done their harm.
    Hazards,
    /// Everyone knows their neighbours.
    Perceive,
    /// Emotions are up to date, and so are the steering parameters that they change.
    Feel,
    /// Behaviours have made their proposals, and the arbiter has yet to pick among them.
    Decide,
    /// Everyone has a direction to walk in, and has yet to avoid anyone.
    Steer,
    /// Everyone has moved.
    Move,
    /// Those who reached an exit have left.
    Measure,
}

/// The simulation's own work. Each folder orders its systems within its phases, which run in the first
/// step of a beat unless they say otherwise.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    /// People enter.
    Arrive,
    /// Features give their components to those who have just entered.
    Initialise,
    /// Before time starts, what the first step would otherwise stall on is worked out.
    Load,
    /// The last beat's conditions and dangers are forgotten, and standing orders reach newcomers.
    Reset,
    /// Hazards grow, slow people and harm them.
    Hazards,
    /// People find their neighbours, and learn of blocked ways.
    Perceive,
    /// Situations and other people move emotions, and emotions change steering.
    Feel,
    /// Alarms, stewards and dangers end people's pre-movement.
    Respond,
    /// Behaviours propose destinations, from the lowest priority up.
    Propose,
    /// The arbiter picks one proposal for each person.
    Arbitrate,
    /// Destinations become directions.
    Route,
    /// Vehicles turn people aside, and slopes slow them.
    Adjust,
    /// Lines of stewards hold people back, or send them elsewhere.
    Marshal,
    /// Directions become velocities, and people choose their strides.
    Move,
    /// Actors take theirs from their plans.
    Perform,
    /// In every step, people move along their strides.
    Stride,
    /// In the last step of a beat, lifts travel, and people get in and out.
    Ride,
    /// Progress is noted.
    Watch,
    /// In every step, those who have reached an exit leave.
    Leave,
    /// In the second step of a beat, work is done ahead for the next, so that steps cost alike.
    Prepare,
}

pub(super) fn plugin(app: &mut App) {
    let mut step = Schedule::new(Step);
    // Systems run one after another, and each spreads its own work over the threads.
    step.set_executor(SingleThreadedExecutor::new());
    step.set_build_settings(ScheduleBuildSettings {
        ambiguity_detection: LogLevel::Error,
        ..Default::default()
    });
    let spawn = (Phase::Arrive, Phase::Initialise);
    let the_rest = (
        Stage::Spawn,
        (Phase::Reset, Phase::Hazards, Stage::Hazards).chain(),
        (Phase::Perceive, Stage::Perceive).chain(),
        (Phase::Feel, Stage::Feel).chain(),
        (Phase::Respond, Phase::Propose, Stage::Decide, Phase::Arbitrate).chain(),
        (Phase::Route, Phase::Adjust, Phase::Marshal, Stage::Steer).chain(),
        (Phase::Move, Phase::Perform, Phase::Stride, Phase::Ride, Stage::Move).chain(),
        (Phase::Watch, Phase::Leave, Stage::Measure, Phase::Prepare).chain(),
    );
    step.configure_sets(
        (
            spawn.chain(),
            Phase::Load.run_if(resource_exists::<OnlySpawn>),
            the_rest.chain().run_if(not(resource_exists::<OnlySpawn>)),
        )
            .chain(),
    );
    let sensing = (Phase::Reset, Phase::Hazards, Phase::Perceive, Phase::Feel, Phase::Watch);
    let deciding = (Phase::Respond, Phase::Arbitrate, Phase::Route, Phase::Adjust, Phase::Marshal);
    step.configure_sets((
        (spawn, sensing, deciding, Phase::Move, Phase::Perform).run_if(begins_beat),
        Phase::Ride.run_if(ends_beat),
        Phase::Prepare.run_if(not(begins_beat)),
    ));
    app.add_schedule(step);
}

/// Present while the first people are placed, before time starts.
#[derive(Resource)]
pub struct OnlySpawn;
