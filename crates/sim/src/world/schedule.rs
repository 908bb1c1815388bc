//! The order of everything that happens in one step.

use bevy_ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor};

use crate::prelude::*;

/// The schedule that advances the simulation by one time step. Interventions apply between steps.
///
/// Two systems that touch the same data must be ordered, or the run would depend on chance.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step;

/// Where in a [`Step`] a plugin's systems run. Each is described by what is true when they do.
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

/// The simulation's own work. Each folder orders its systems within its phases.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    /// People enter.
    Arrive,
    /// Features give their components to those who have just entered.
    Initialise,
    /// The last step's conditions and dangers are forgotten, and standing orders reach newcomers.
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
    /// Directions become velocities, and people move.
    Move,
    /// Actors play their plans.
    Perform,
    /// Lifts travel, and people get in and out.
    Ride,
    /// Progress is noted.
    Watch,
    /// Those who have reached an exit leave.
    Leave,
}

pub(super) fn plugin(app: &mut App) {
    let mut step = Schedule::new(Step);
    // Systems run one after another, and each spreads its own work over the threads.
    step.set_executor(SingleThreadedExecutor::new());
    step.set_build_settings(ScheduleBuildSettings {
        ambiguity_detection: LogLevel::Error,
        ..Default::default()
    });
    let spawn = (Phase::Arrive, Phase::Initialise).chain();
    let the_rest = (
        Stage::Spawn,
        (Phase::Reset, Phase::Hazards, Stage::Hazards).chain(),
        (Phase::Perceive, Stage::Perceive).chain(),
        (Phase::Feel, Stage::Feel).chain(),
        (Phase::Respond, Phase::Propose, Stage::Decide, Phase::Arbitrate).chain(),
        (Phase::Route, Phase::Adjust, Phase::Marshal, Stage::Steer).chain(),
        (Phase::Move, Phase::Perform, Phase::Ride, Stage::Move).chain(),
        (Phase::Watch, Phase::Leave, Stage::Measure).chain(),
    );
    step.configure_sets(
        (spawn, the_rest.chain().run_if(not(resource_exists::<OnlySpawn>))).chain(),
    );
    app.add_schedule(step);
}

/// Present while the first people are placed, before time starts.
#[derive(Resource)]
pub struct OnlySpawn;
