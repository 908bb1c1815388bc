//! A mesh, with the scene's exits and zones laid over it.

use std::sync::Arc;
use throng_scene::plan::Plan;

use smallvec::SmallVec;
use throng_geometry::mesh::{CellId, Mesh, Patch, Place, Portal, PortalId};
use throng_geometry::{Region, Triangle};
use throng_model::random::Stream;
use throng_scene::Scene;
use throng_scene::door::{Door, DoorState};
use throng_scene::zone::Zone;

use super::bottlenecks::Bottlenecks;

/// How far from a stair's end people are noticed from across it.
const JOIN_REACH: f32 = 2.5;
/// A line is roped where it passes through a gap no wider than this.
const ROPED: f32 = 1.5;

#[derive(Clone)]
pub struct Ground {
    /// Its gaps allow for the doors and barriers that are now locked.
    pub mesh: Arc<Mesh>,
    /// The cells of the plan's own mesh, with such gaps. It is `mesh` until a barrier is put up.
    pub plan_mesh: Arc<Mesh>,
    pub exits: Vec<Overlay>,
    pub zones: Vec<Overlay>,
    /// Whether any exit touches each cell.
    pub has_exit: Vec<bool>,
    pub(super) has_steps: Vec<bool>,
    pub bottlenecks: Bottlenecks,
    /// The steps from cell to cell that go down a service's line, from its head. Ascending.
    down_lines: Vec<[CellId; 2]>,
    /// By gate, whether it runs beside a service's line.
    ropes: Vec<bool>,
    /// By cell, the ends of stairs on its surface that are a few steps away. Empty with no stairs.
    joins_near: Vec<Vec<PortalId>>,
}

/// One zone on the mesh.
#[derive(Clone)]
pub struct Overlay {
    pub surface: u32,
    /// Who is in here is in the zone.
    pub inside: Patch,
    /// The part to aim for: clear of the walls.
    pub aim: Patch,
}

impl Overlay {
    pub fn random_place(&self, stream: &mut Stream) -> Option<Place> {
        self.aim.spread(std::array::from_fn(|_| stream.uniform()))
    }

    /// The triangles to aim for, each with its surface.
    pub fn aims(&self) -> impl Iterator<Item = (usize, Triangle)> {
        self.aim.triangles.iter().map(|&shape| (self.surface as usize, shape))
    }
}

impl Ground {
    /// The exits, then the zones.
    pub fn areas(&self) -> impl Iterator<Item = &Overlay> {
        self.exits.iter().chain(&self.zones)
    }

    pub fn has_joins(&self) -> bool {
        !self.joins_near.is_empty()
    }

    #[inline]
    pub fn is_near_join(&self, cell: CellId) -> bool {
        self.joins_near.get(cell as usize).is_some_and(|joins| !joins.is_empty())
    }

    /// The other surfaces from which somebody near a stair's end is noticed, each once.
    #[inline]
    pub fn surfaces_across(&self, place: Place) -> impl Iterator<Item = u32> {
        let (mesh, joins) = (&*self.mesh, &self.joins_near[place.cell as usize]);
        let across = move |&join: &PortalId| {
            let portal = mesh.portal(join);
            (portal.segment.distance(place.at) < JOIN_REACH).then(|| {
                let surfaces = portal.cells.map(|cell| mesh.cell(cell).surface);
                surfaces[usize::from(surfaces[0] == mesh.cell(place.cell).surface)]
            })
        };
        let mut surfaces = SmallVec::<[u32; 4]>::new();
        for surface in joins.iter().filter_map(across) {
            if !surfaces.contains(&surface) {
                surfaces.push(surface);
            }
        }
        surfaces.into_iter()
    }

    /// `doors` are the plan's, followed by the barriers that have been put up since.
    pub(super) fn new(scene: &Scene, doors: &[Door]) -> Self {
        let plan_mesh = scene.plan.mesh.clone();
        let mesh = match doors.len() == scene.plan.doors.len() {
            true => plan_mesh.clone(),
            false => Arc::new(scene.plan.mesh_with(doors)),
        };
        let overlay = |zone: &Zone| {
            let patch = |area: &Region| Patch::new(&mesh, zone.floor, area, scene.plan.origin);
            Overlay {
                surface: zone.floor as u32,
                inside: patch(&zone.walkable),
                aim: patch(&zone.reachable),
            }
        };
        let exits: Vec<Overlay> = scene.plan.exits.iter().map(|exit| overlay(&exit.zone)).collect();
        let zones = scene.zones.iter().map(overlay).collect();
        let mut has_exit = vec![false; mesh.cells.len()];
        for piece in exits.iter().flat_map(|exit| &exit.inside.pieces) {
            has_exit[piece.cell as usize] = true;
        }
        let open = Self {
            joins_near: joins_near(&mesh),
            has_steps: super::slopes::steps(&scene.plan, &mesh),
            bottlenecks: Bottlenecks::new(&scene.plan, &mesh, doors, &exits),
            ropes: doors.iter().map(|door| is_rope(scene, door)).collect(),
            down_lines: down_lines(scene, &mesh),
            mesh,
            plan_mesh,
            exits,
            zones,
            has_exit,
        };
        open.with_states(&scene.plan, doors).unwrap_or(open)
    }

    /// The same ground once its doors are in these states; none if that changes no gap.
    pub(super) fn with_states(&self, plan: &Plan, doors: &[Door]) -> Option<Self> {
        let is_locked = |gate: u32| doors[gate as usize].state == DoorState::Locked;
        let changed = |mesh: &Mesh| mesh.with_shut(is_locked).map(Arc::new);
        let mesh = changed(&self.mesh);
        let plan_mesh = if self.has_plan_cells() { mesh.clone() } else { changed(&self.plan_mesh) };
        (mesh.is_some() || plan_mesh.is_some()).then(|| Self {
            bottlenecks: Bottlenecks::new(
                plan,
                mesh.as_ref().unwrap_or(&self.mesh),
                doors,
                &self.exits,
            ),
            mesh: mesh.unwrap_or_else(|| self.mesh.clone()),
            plan_mesh: plan_mesh.unwrap_or_else(|| self.plan_mesh.clone()),
            ..self.clone()
        })
    }

    /// Whether going through a portal into a cell is going the wrong way between a queue's ropes.
    #[inline]
    pub fn is_against_queue(&self, portal: &Portal, into: CellId) -> bool {
        let from = portal.cells[usize::from(portal.cells[0] == into)];
        portal.gap <= ROPED && self.down_lines.binary_search(&[from, into]).is_ok()
    }

    #[inline]
    pub fn is_rope(&self, gate: u32) -> bool {
        self.ropes[gate as usize]
    }

    pub fn has_plan_cells(&self) -> bool {
        Arc::ptr_eq(&self.mesh, &self.plan_mesh)
    }
}

fn joins_near(mesh: &Mesh) -> Vec<Vec<PortalId>> {
    let mut near = vec![Vec::new(); if mesh.joins.is_empty() { 0 } else { mesh.cells.len() }];
    for &join in mesh.joins.iter().flatten() {
        let Portal { segment, cells, .. } = *mesh.portal(join);
        for start in cells {
            let stays_near =
                |portal: &Portal| !mesh.is_join(portal) && portal.segment.gap(segment) < JOIN_REACH;
            mesh.flood(start, stays_near)
                .into_iter()
                .for_each(|cell| near[cell as usize].push(join));
        }
    }
    near
}

fn is_rope(scene: &Scene, door: &Door) -> bool {
    let services =
        scene.venue.services.iter().filter(|service| service.floor as usize == door.floor);
    let mut places = services.flat_map(|service| &service.queues).flat_map(|queue| &queue.places);
    door.low && places.any(|&place| door.line.local(scene.plan.origin).distance(place) < ROPED)
}

fn down_lines(scene: &Scene, mesh: &Mesh) -> Vec<[CellId; 2]> {
    let mut steps = Vec::new();
    for service in &scene.venue.services {
        for queue in service.queues.iter().filter(|queue| !queue.places.is_empty()) {
            let starts = std::iter::once(&queue.desk).chain(&queue.places);
            for (&from, &to) in starts.zip(&queue.places) {
                if let Some(from) = mesh.locate(service.floor as usize, from) {
                    mesh.trace(from, to, |crossing| {
                        steps.push([crossing.from, crossing.into]);
                        true
                    });
                }
            }
        }
    }
    steps.sort_unstable();
    steps
}
