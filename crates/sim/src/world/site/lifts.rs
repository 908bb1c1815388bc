//! Where the lifts' cars are, and what they are doing.

use throng_scene::lift::Lift;

use crate::prelude::*;
use crate::world::{ActiveScene, SnapshotApp};

pub(super) fn plugin(app: &mut App) {
    let park = |lift: &Lift| Car {
        height: lift.landings[lift.home].elevation,
        service: Service::Normal,
        task: Task::Idle,
        stops_due: 0,
    };
    let cars = app.world().resource::<ActiveScene>().building.lifts.iter().map(park).collect();
    app.insert_resource(Cars(cars)).snapshot_resource::<Cars>(|cars| size_of_val(&cars[..]));
}

/// By lift.
#[derive(Resource, Clone, Deref, DerefMut)]
pub struct Cars(Vec<Car>);

#[derive(Clone, Copy, Debug)]
pub struct Car {
    pub height: f32,
    pub service: Service,
    pub task: Task,
    /// At how many landings its riders get out.
    pub stops_due: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Service {
    Normal,
    /// The alarm sounds, and it is an evacuation lift.
    Evacuating,
    Recalled,
    /// It sets down its riders, and answers no calls.
    Off,
}

/// Landings are given by their indices in the lift's own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Task {
    Idle,
    Moving {
        to: usize,
    },
    Stopped {
        at: usize,
        since: f64,
        /// How many have stepped in or out.
        transfers: u32,
    },
}

impl Car {
    pub fn answers_calls(&self) -> bool {
        matches!(self.service, Service::Normal | Service::Evacuating)
    }
}
