//! Places that people keep out of, once they have noticed them.

use crate::prelude::*;
use crate::world::site::Spot;
use crate::world::{Phase, SnapshotApp, Step};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Dangers>()
        .snapshot_resource::<Dangers>(|dangers| size_of_val(&dangers.0[..]))
        .add_systems(Step, (|mut dangers: ResMut<Dangers>| dangers.0.clear()).in_set(Phase::Reset));
}

/// Every hazard lists its dangers here anew in each beat.
#[derive(Resource, Clone, Default)]
pub struct Dangers(pub Vec<Danger>);

impl Dangers {
    pub fn alarming(&self) -> impl Iterator<Item = &Danger> {
        self.0.iter().filter(|danger| danger.is_alarming)
    }
}

/// A disc that blocks the way. It stops at walls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Danger {
    /// What people call it, such as "fire".
    pub kind: &'static str,
    /// With the kind, it tells the danger from all others for as long as it lasts.
    pub id: u32,
    pub centre: Spot,
    pub radius: f32,
    /// Whether the sight of it is a cue to leave. A small flame is only kept clear of.
    pub is_alarming: bool,
}
