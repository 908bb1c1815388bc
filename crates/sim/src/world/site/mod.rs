//! The place as it now is: its mesh, and what is open and shut.

mod bottlenecks;
mod ground;
mod lifts;
mod machinery;
mod parking;
mod rooms;
mod slopes;
mod switches;
mod terrain;
mod town;
mod walls;

use std::sync::Arc;

use crate::prelude::*;

pub use bottlenecks::{Bottleneck, BottleneckId, Constriction};
pub use ground::{Ground, Overlay};
pub use lifts::{Car, Cars, Service, Task};
pub use machinery::SwitchedOff;
pub use parking::Parked;
pub use switches::{Glazing, add_barrier};

use throng_geometry::mesh::{CellId, Mesh, Place, Portal};
use throng_geometry::nearest;
use throng_scene::door::{Door, DoorState};
use throng_scene::plan::Plan;

use super::people::Target;
use super::{ActiveScene, HooksApp, SnapshotApp};

pub(super) fn plugin(app: &mut App) {
    let scene = app.world().resource::<ActiveScene>();
    let site = Site {
        plan: scene.plan.clone(),
        ground: Arc::new(Ground::new(scene, &scene.plan.doors)),
        doors: Arc::new(scene.plan.doors.clone()),
        belts: slopes::first_belts(&scene.plan),
        shut_exits: scene.plan.exits.iter().map(|exit| exit.shut).collect(),
        glazing: scene.plan.windows.iter().map(Glazing::at_first).collect(),
        parked: Vec::new(),
        recut_at: None,
        rooms: Arc::new(rooms::RoomPieces::new(&scene.plan)),
    };
    app.insert_resource(site)
        .snapshot_resource::<Site>(|_| 0)
        .on_intervention(switches::apply)
        .add_plugins((
            town::plugin,
            machinery::plugin,
            lifts::plugin,
            parking::plugin,
            rooms::plugin,
        ));
}

/// A point on a surface. Unlike a `Place`, it outlasts a change of mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Spot {
    pub surface: u32,
    pub at: Vec2,
}

impl From<Spot> for nearest::LayeredPoint {
    #[inline]
    fn from(spot: Spot) -> Self {
        Self { at: spot.at, layer: spot.surface }
    }
}

#[derive(Resource, Clone)]
pub struct Site {
    pub plan: Arc<Plan>,
    /// Replaced when a barrier or a lock changes it. Only `Motion` and `Stride` may keep a cell from beat to beat.
    pub ground: Arc<Ground>,
    /// By gate of the mesh.
    pub doors: Arc<Vec<Door>>,
    pub shut_exits: Vec<bool>,
    /// By window.
    pub glazing: Vec<Glazing>,
    /// By stair, the speed at which it carries people up; empty if there are no escalators.
    pub belts: Arc<[f32]>,
    pub parked: Vec<Parked>,
    /// The beat in which the last barrier went up.
    pub recut_at: Option<u64>,
    rooms: Arc<rooms::RoomPieces>,
}

impl Site {
    #[inline]
    pub fn mesh(&self) -> &Mesh {
        &self.ground.mesh
    }

    #[inline]
    pub fn spot(&self, place: Place) -> Spot {
        Spot { surface: self.mesh().cell(place.cell).surface, at: place.at }
    }

    /// The elevation of the ground.
    #[inline]
    pub fn level(&self, place: Place) -> f32 {
        self.plan.level(self.mesh().surface_of(place.cell), place.at)
    }

    /// People who are stored in this order are near in memory to those whom they are near.
    pub fn storage_order(&self, place: Place) -> impl Ord + Send + use<> {
        nearest::LayeredPoint::from(self.spot(place)).order()
    }

    /// The walkable place at a spot, or within a metre of it.
    pub fn locate(&self, spot: Spot) -> Option<Place> {
        let (mesh, surface) = (self.mesh(), spot.surface as usize);
        mesh.locate(surface, spot.at).or_else(|| mesh.nearest(surface, spot.at, 1.0))
    }

    /// The cell of the plan's own mesh, which never changes, that holds a place.
    pub fn plan_cell(&self, place: Place) -> CellId {
        if self.ground.has_plan_cells() {
            return place.cell;
        }
        let found = self.plan.mesh.nearest(self.mesh().surface_of(place.cell), place.at, 0.1);
        found.map_or(0, |place| place.cell)
    }

    /// The reverse: where a place of the plan's own mesh now is.
    pub fn place_from_plan(&self, place: Place) -> Option<Place> {
        match self.ground.has_plan_cells() {
            true => Some(place),
            false => {
                self.locate(Spot { surface: self.plan.mesh.cell(place.cell).surface, at: place.at })
            }
        }
    }

    #[inline]
    pub fn is_locked(&self, gate: u32) -> bool {
        self.doors[gate as usize].state == DoorState::Locked
    }

    #[inline]
    pub fn is_closed(&self, gate: u32) -> bool {
        self.doors[gate as usize].state == DoorState::Closed
    }

    #[inline]
    pub fn stops_feet(&self, portal: &Portal) -> bool {
        portal.gate.is_some_and(|gate| self.is_locked(gate))
    }

    #[inline]
    pub fn stops_sight(&self, portal: &Portal) -> bool {
        let is_opaque = |door: &Door| !door.low && door.state != DoorState::Open;
        portal.gate.is_some_and(|gate| is_opaque(&self.doors[gate as usize]))
    }

    /// Whether no wall or shut door hides `to`. Range and smoke are the caller's concern.
    #[inline]
    pub fn sees(&self, from: Place, to: Spot) -> bool {
        self.mesh()
            .reaches_over(from, to.surface, to.at, |crossing| !self.stops_sight(crossing.portal))
    }

    /// Whether no wall, locked door or barrier lies on the straight line to `to`.
    #[inline]
    pub fn is_clear(&self, from: Place, to: Spot) -> bool {
        self.mesh().reaches(from, to.surface, to.at, |crossing| !self.stops_feet(crossing.portal))
    }

    /// Where a straight walk ends; none if a wall, a locked door or a barrier is in the way.
    pub fn walk(&self, from: Place, by: Vec2) -> Option<Place> {
        let at = from.at + by;
        let trace = self.mesh().trace(from, at, |crossing| !self.stops_feet(crossing.portal));
        trace.arrived.then_some(Place { cell: trace.cell, at })
    }

    /// How far apart two spots are, roughly as a walk goes. A metre of height counts for ten.
    pub fn remoteness(&self, one: Spot, other: Spot) -> f32 {
        let level = |spot: Spot| self.plan.level(spot.surface as usize, spot.at);
        one.at.distance(other.at) + 10.0 * (level(one) - level(other)).abs()
    }

    /// The zone that a target is, or those of its exits that are open, each with its place in [`Ground::areas`].
    pub fn goals(&self, target: Target) -> impl Iterator<Item = (usize, &Overlay)> {
        let is_meant = move |&exit: &usize| {
            let is_any = target == Target::AnyExit && !self.plan.exits[exit].is_window;
            !self.shut_exits[exit] && (is_any || target == Target::Exit(exit as u32))
        };
        let zone = if let Target::Zone(zone) = target {
            Some(self.ground.exits.len() + zone as usize)
        } else {
            None
        };
        (0..self.ground.exits.len())
            .filter(is_meant)
            .chain(zone)
            .map(|index| (index, self.ground.areas().nth(index).expect("targets are checked")))
    }

    pub fn has_closed_doors(&self) -> bool {
        self.doors.iter().any(|door| door.state == DoorState::Closed)
    }

    pub fn has_anything_shut(&self) -> bool {
        self.shut_exits.contains(&true)
            || !self.parked.is_empty()
            || self.doors.iter().any(|door| door.state == DoorState::Locked)
    }
}
