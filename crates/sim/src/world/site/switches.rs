//! Opening and shutting ways, and putting up barriers.

use std::sync::Arc;

use throng_document::same_name;
use throng_geometry::Line;
use throng_model::intervention::Intervention;
use throng_scene::door::{Door, DoorState};
use throng_scene::window::Window;

use super::{Ground, Site};
use crate::prelude::*;
use crate::world::people::Motion;
use crate::world::{ActiveScene, BeatClock};

/// Whether a window lets air through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Glazing {
    Shut,
    Open,
    Broken,
}

impl Glazing {
    pub(super) fn at_first(window: &Window) -> Self {
        if window.open { Self::Open } else { Self::Shut }
    }
}

pub(super) fn apply(world: &mut World, intervention: &Intervention) {
    match intervention {
        Intervention::Open(name) => switch(world, name, DoorState::Open),
        Intervention::Close(name) => switch(world, name, DoorState::Closed),
        Intervention::Lock(name) => switch(world, name, DoorState::Locked),
        Intervention::AddBarrier { name, from, to, floor } => {
            let floor = world.resource::<ActiveScene>().names.floor(floor);
            add_barrier(world, Door::barrier(name, floor, Line::new((*from).into(), (*to).into())));
        }
        _ => {}
    }
}

impl Site {
    /// Changes the states of doors, and with them the gaps that locked ones leave.
    pub fn work_doors(&mut self, work: impl FnOnce(&mut [Door])) {
        let locks = |doors: &[Door]| -> Vec<bool> {
            doors.iter().map(|door| door.state == DoorState::Locked).collect()
        };
        let before = locks(&self.doors);
        let doors = Arc::make_mut(&mut self.doors);
        work(doors);
        doors
            .iter_mut()
            .filter(|door| door.has_failed)
            .for_each(|door| door.state = DoorState::Open);
        if locks(&self.doors) != before
            && let Some(ground) = self.ground.with_states(&self.plan, &self.doors)
        {
            self.ground = Arc::new(ground);
        }
    }
}

fn switch(world: &mut World, name: &str, state: DoorState) {
    let site = world.resource_mut::<Site>().into_inner();
    site.work_doors(|doors| {
        for door in doors.iter_mut().filter(|door| same_name(&door.name, name)) {
            // Nobody pushes through a barrier.
            door.state =
                if door.low && state == DoorState::Closed { DoorState::Locked } else { state };
        }
    });
    for (exit, shut) in site.plan.exits.iter().zip(&mut site.shut_exits) {
        if same_name(&exit.name, name) && !exit.has_door {
            *shut = state == DoorState::Locked || state == DoorState::Closed && !exit.is_window;
        }
    }
    for (window, glazing) in site.plan.windows.iter().zip(&mut site.glazing) {
        if same_name(&window.name, name) && *glazing != Glazing::Broken {
            *glazing = if state == DoorState::Open { Glazing::Open } else { Glazing::Shut };
        }
    }
}

/// Cuts the mesh anew along the barrier, so that routes go round its ends as they do round walls.
pub fn add_barrier(world: &mut World, barrier: Door) {
    let scene = world.resource::<ActiveScene>().clone();
    let beat = world.resource::<BeatClock>().tick;
    let mut site = world.resource_mut::<Site>();
    site.recut_at = Some(beat);
    Arc::make_mut(&mut site.doors).push(barrier);
    let ground = Arc::new(Ground::new(&scene, &site.doors));
    let mesh = ground.mesh.clone();
    let before = std::mem::replace(&mut site.ground, ground);
    for mut motion in world.query::<&mut Motion>().iter_mut(world) {
        let (surface, at) = (before.mesh.surface_of(motion.place.cell), motion.place.at);
        let place = mesh.locate(surface, at).or_else(|| mesh.nearest(surface, at, 5.0));
        motion.place = place.expect("both meshes cover the same ground");
    }
}
