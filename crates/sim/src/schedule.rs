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
    /// Emotions are up to date, and so is each person's manner.
    Feel,
    /// Everyone has a destination, and has yet to find the way there.
    Decide,
    /// Everyone has a direction to walk in, and has yet to avoid anyone.
    Steer,
    /// Everyone has moved.
    Move,
    /// Those who reached an exit have left.
    Measure,
}

/// The simulation's own work, one job a pass.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pass {
    /// People enter.
    Arrive,
    /// Those who just entered get their feelings and their parts to play.
    Awaken,
    /// Features equip those who just entered.
    Welcome,
    /// Stewards who just entered take up their duties.
    Appoint,
    /// Those of them who plan their moves become actors.
    Cast,
    /// Last step's conditions and dangers are forgotten.
    Clear,
    /// Hazards grow, slow people and harm them.
    Fire,
    Neighbours,
    /// People tell those near them of blocked ways.
    Tell,
    /// People turn back from thick smoke and deep water.
    TurnBack,
    /// Situations and other people move emotions, and emotions change each person's manner.
    Feel,
    /// Alarms, stewards and dangers start people leaving.
    Respond,
    /// Itineraries set destinations. Later passes may overrule them, for this step.
    Goals,
    /// Strollers make for the next point of their trip.
    Stroll,
    /// Phases, queues and shows give people other destinations.
    Venue,
    /// Strangers go where they think that their goal may be.
    Search,
    /// Shelters, lifts and stewards' rounds overrule destinations.
    Errands,
    /// Those bound for somewhere take the waypoints placed by hand.
    PlacedWaypoints,
    /// Continuum crowds take their directions from their fields.
    Continuum,
    /// Actors who need a plan search for one.
    Plan,
    /// Those who mingle drift towards their like.
    Mingle,
    /// Parties wait for, join and help each other.
    KeepTogether,
    /// Those who like an aesthetic path make for its next bend.
    Aesthetic,
    /// Destinations become directions.
    Navigate,
    /// Those in the way of a vehicle turn aside.
    Dodge,
    Slopes,
    /// Lines of stewards hold people back, or send them elsewhere.
    Stewards,
    /// Escalators take over those who are on them.
    Ride,
    /// Everyone's intent and manner are gathered by slot.
    Walk,
    /// Directions become the velocities that people wish for, and those become safe ones.
    Avoid,
    /// Forces pass through a packed crowd, and sweep people along.
    Press,
    /// Stewards keep people from crossing their lines.
    Bar,
    /// Vehicles push aside those who have not got clear.
    Shove,
    Move,
    /// Doors that limit flow hold back those who came too soon.
    Meter,
    /// Actors play their plans.
    Perform,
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
    let spawn = (Pass::Arrive, Pass::Awaken, Pass::Welcome, Pass::Appoint, Pass::Cast).chain();
    let the_rest = (
        Stage::Spawn,
        (Pass::Clear, Pass::Fire, Stage::Hazards).chain(),
        (Pass::Neighbours, Pass::Tell, Pass::TurnBack, Stage::Perceive).chain(),
        (Pass::Feel, Stage::Feel).chain(),
        (
            Pass::Respond,
            Pass::Goals,
            Pass::Stroll,
            Pass::Venue,
            Pass::Search,
            Pass::Errands,
            Pass::PlacedWaypoints,
            Pass::Mingle,
            Pass::KeepTogether,
            Pass::Aesthetic,
            Stage::Decide,
        )
            .chain(),
        (
            Pass::Continuum,
            Pass::Plan,
            Pass::Navigate,
            Pass::Dodge,
            Pass::Slopes,
            Pass::Stewards,
            Stage::Steer,
            Pass::Ride,
        )
            .chain(),
        (Pass::Walk, Pass::Avoid, Pass::Press, Pass::Bar, Pass::Shove).chain(),
        (Pass::Move, Pass::Meter, Pass::Perform, Stage::Move).chain(),
        (Pass::Leave, Stage::Measure).chain(),
    );
    step.configure_sets(
        (spawn, the_rest.chain().run_if(not(resource_exists::<OnlySpawn>))).chain(),
    );
    app.add_schedule(step);
}

/// Present while the first people are placed, before time starts.
#[derive(Resource)]
pub(super) struct OnlySpawn;
