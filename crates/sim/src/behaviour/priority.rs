//! The one order of precedence among behaviours.

use bevy_ecs::system::ScheduleSystem;

use crate::prelude::*;
use crate::world::{Phase, Step, begins_beat};

/// Of all that is proposed to somebody, they do what has the highest priority. The numbers leave
/// room for other behaviours in between.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Priority(pub u8);

impl Priority {
    /// Following the group's goal, which everyone always proposes.
    pub const ITINERARY: Self = Self(10);
    /// Walking about a town.
    pub const STROLL: Self = Self(20);
    /// Queueing for a service, or watching a show.
    pub const VENUE: Self = Self(30);
    /// A stranger's search for where a lower priority sends them.
    pub const WAYFINDING: Self = Self(40);
    /// Making for an assembly point, a refuge or a compartment, and staying there.
    pub const SHELTER: Self = Self(50);
    /// A steward's post or rounds.
    pub const STEWARD: Self = Self(60);
    /// Drifting about a stop, towards one's like.
    pub const MINGLE: Self = Self(70);
    /// Climbing out of a window, when all else has failed.
    pub const WINDOW: Self = Self(75);
    /// Keeping a party together, and helping one of it who is down.
    pub const PARTY: Self = Self(80);
    /// Waiting for help and being moved, or fetching those who need it.
    pub const ASSIST: Self = Self(85);
    /// Going by lift to where a lower priority sends them.
    pub const LIFT: Self = Self(90);
    /// Above all else.
    pub const OVERRIDE: Self = Self(u8::MAX);
}

/// Adds behaviours to a simulation.
pub trait BehaviourApp {
    /// Adds systems that make proposals of some priority. They run after the behaviours of lower
    /// priority, and after those of the same that were added earlier.
    fn add_behaviour<M>(
        &mut self,
        priority: Priority,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self;
}

pub trait OwnBehaviourApp: BehaviourApp {
    /// As `add_behaviour`, for the simulation's own, which run once a beat.
    fn add_own_behaviour<M>(
        &mut self,
        priority: Priority,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self {
        self.add_behaviour(priority, systems.run_if(begins_beat))
    }
}

impl OwnBehaviourApp for App {}

/// A behaviour's priority, and how many were added before it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Rank(Priority, usize);

#[derive(Resource, Default)]
struct Ranks(Vec<Rank>);

impl BehaviourApp for App {
    fn add_behaviour<M>(
        &mut self,
        priority: Priority,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> &mut Self {
        let ranks = &mut self.world_mut().get_resource_or_init::<Ranks>().into_inner().0;
        let (rank, others) = (Rank(priority, ranks.len()), ranks.clone());
        ranks.push(rank);
        for other in others {
            self.configure_sets(Step, rank.max(other).after(rank.min(other)));
        }
        self.add_systems(Step, systems.in_set(rank).in_set(Phase::Propose))
    }
}
