//! One run of a scene.

use std::sync::Arc;

use bevy_app::Plugins;
use throng_geometry::simd::Instructions;
use throng_model::intervention::Intervention;
use throng_model::parameters::Parameters;
use throng_scene::Scene;

use crate::behaviour::Ledger;
use crate::hazard::Hazards;
use crate::prelude::*;
use crate::world::hooks::Hooks;
use crate::world::people::Arrivals;
use crate::world::{
    ActiveScene, BeatClock, Clock, HooksApp, OnlySpawn, SimdLevel, Snapshot, SnapshotApp, Step,
    snapshot,
};

/// A scene being played. Its course depends on the scene, its seed and the interventions alone.
///
/// A step spreads its work over the rayon pool that it is called in.
pub struct Simulation {
    pub(super) world: World,
}

/// Why an intervention cannot be applied.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub(crate) String);

/// An intervention that has been applied.
#[derive(Clone, Debug, PartialEq)]
pub struct Applied {
    /// The number of steps taken before it.
    pub step: u64,
    pub time: f64,
    pub intervention: Intervention,
    /// Whether it is one of the scene's events, which a replay applies by itself.
    pub scripted: bool,
}

#[derive(Resource, Clone, Default)]
struct History {
    applied: Arc<Vec<Applied>>,
    events_done: usize,
}

impl Simulation {
    /// Places the first people, at time zero.
    pub fn new(scene: impl Into<Arc<Scene>>) -> Self {
        Self::with_plugins(scene, ())
    }

    /// As [`new`](Self::new), with plugins that add systems to [`Step`].
    pub fn with_plugins<M>(scene: impl Into<Arc<Scene>>, plugins: impl Plugins<M>) -> Self {
        let scene = scene.into();
        let mut app = App::empty();
        let clock = Clock { tick: 0, step: scene.time_step };
        app.insert_resource(clock)
            .insert_resource(clock.beats())
            .insert_resource(Tuning(scene.parameters.clone()))
            .insert_resource(ActiveScene(scene))
            .insert_resource(OnlySpawn)
            .init_resource::<SimdLevel>()
            .init_resource::<History>()
            .snapshot_resource::<ActiveScene>(|_| 0)
            .snapshot_resource::<Clock>(|_| 0)
            .snapshot_resource::<BeatClock>(|_| 0)
            .snapshot_resource::<Tuning>(|_| 0)
            .snapshot_resource::<History>(|_| 0)
            .on_intervention(set_parameter)
            .add_plugins(super::plugin)
            .add_plugins(plugins);
        app.finish();
        let mut world = std::mem::take(app.world_mut());
        world.run_schedule(Step);
        world.remove_resource::<OnlySpawn>();
        Self { world }
    }

    /// Applies the scene's events that are due, and advances by one time step.
    pub fn step(&mut self) {
        let scene = self.scene().clone();
        while let Some(event) = scene.events.get(self.world.resource::<History>().events_done)
            && event.at <= self.time()
        {
            self.world.resource_mut::<History>().events_done += 1;
            self.apply(event.action.clone(), true);
        }
        self.world.run_schedule(Step);
        let mut clock = self.world.resource_mut::<Clock>();
        clock.tick += 1;
        *self.world.resource_mut() = clock.beats();
        self.world.clear_trackers();
    }

    /// Steps until `seconds` of simulated time have passed since the start, or the run is finished.
    pub fn run_until(&mut self, seconds: f64) {
        while self.time() < seconds && !self.finished() {
            self.step();
        }
    }

    /// Changes the running scene at once.
    pub fn intervene(&mut self, intervention: Intervention) -> Result<(), Refusal> {
        self.consider(&intervention)?;
        self.apply(intervention, false);
        Ok(())
    }

    /// Says why an intervention would be refused now, if it would.
    pub fn consider(&self, intervention: &Intervention) -> Result<(), Refusal> {
        let mut check = self.scene().checker();
        for earlier in self.interventions() {
            check.names.learn(&earlier.intervention);
        }
        check.intervention(intervention, self.scene());
        let problem = check.problems.into_iter().find(|problem| !problem.warning);
        problem.map_or(Ok(()), |problem| Err(Refusal(problem.message)))
    }

    fn apply(&mut self, intervention: Intervention, scripted: bool) {
        for apply in self.world.resource::<Hooks>().interventions.clone() {
            apply(&mut self.world, &intervention);
        }
        let applied = Applied { step: self.steps(), time: self.time(), intervention, scripted };
        Arc::make_mut(&mut self.world.resource_mut::<History>().applied).push(applied);
    }

    /// Whether the time limit has come, or nobody is inside or still to come.
    pub fn finished(&self) -> bool {
        let events = &self.scene().events[self.world.resource::<History>().events_done..];
        let more_come =
            events.iter().any(|event| matches!(event.action, Intervention::AddPeople { .. }));
        let anyone_left = self.world.resource::<Arrivals>().waiting() > 0 || self.anyone_standing();
        let is_probed = !self.scene().fire.probes.is_empty()
            && self.world.get_resource::<Hazards>().is_some_and(Hazards::are_harmful);
        self.time() >= self.scene().time_limit || !(more_come || anyone_left || is_probed)
    }

    /// Simulated seconds since the start.
    pub fn time(&self) -> f64 {
        self.world.resource::<Clock>().time()
    }

    /// The number of steps taken.
    pub fn steps(&self) -> u64 {
        self.world.resource::<Clock>().tick
    }

    /// The scene that is being played.
    pub fn scene(&self) -> &Arc<Scene> {
        self.world.resource::<ActiveScene>()
    }

    /// The ECS world, for reading a plugin's own state.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// A copy of the whole state.
    pub fn snapshot(&self) -> Snapshot {
        snapshot::take(&self.world)
    }

    /// Returns to a snapshot of a simulation of the same scene, with the same plugins.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        snapshot::restore(&mut self.world, snapshot);
    }

    /// Uses the plain reference arithmetic in place of SIMD. The results are the same.
    pub fn without_simd(&mut self) {
        self.world.insert_resource(SimdLevel(Instructions::Scalar));
    }

    /// Every intervention so far, the scene's events included, in order.
    pub fn interventions(&self) -> &[Applied] {
        &self.world.resource::<History>().applied
    }

    /// Everyone who has left, in order of time and then of id.
    pub fn departures(&self) -> &[throng_model::summary::Departure] {
        &self.world.resource::<Ledger>().departures
    }

    pub fn parameters(&self) -> &Parameters {
        self.world.resource::<Tuning>()
    }
}

fn set_parameter(world: &mut World, intervention: &Intervention) {
    if let Intervention::SetParameter(path, value) = intervention {
        world.resource_mut::<Tuning>().set(path, *value);
    }
}
