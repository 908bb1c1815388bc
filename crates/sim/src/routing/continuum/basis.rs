//! What every solution on one mesh shares.

use std::sync::Arc;

use throng_geometry::Triangle;
use throng_geometry::mesh::{overlap, passable_gap};
use throng_model::parameters::{Parameters, Slopes};
use throng_model::population::{Build, CORE};
use throng_scene::Scene;

use super::goal::{Seed, seeds};
use super::grid::{Grid, SIDES};
use crate::prelude::*;
use crate::world::people::Body;
use crate::world::site::{Ground, Site};

/// Cells grow on a plan that would otherwise need more than about this many.
const MOST_CELLS: f32 = 4e6;

pub(super) struct Basis {
    pub grid: Grid,
    /// What slopes and stairs leave of the speed at each node, towards each side.
    pub paces: Vec<[f32; 4]>,
    /// The seeds of each of the ground's areas.
    pub seeds: Vec<Vec<Seed>>,
    /// For each of the scene's areas of discomfort, its nodes and the share of each that it covers.
    pub painted: Vec<Vec<(usize, f32)>>,
    ground: Arc<Ground>,
    made_for: (f32, Slopes),
    belts: Arc<[f32]>,
}

impl Basis {
    pub fn new(scene: &Scene, site: &Site, parameters: &Parameters) -> Self {
        let (mesh, plan) = (site.mesh(), &scene.plan);
        let boxes =
            plan.surfaces().map(|surface| surface.bounds().unwrap_or((plan.origin, plan.origin)));
        let boxes: Vec<_> = boxes.map(|(low, high)| (plan.local(low), plan.local(high))).collect();
        let area: f32 = boxes.iter().map(|(low, high)| (high - low).element_product()).sum();
        let cell = parameters.continuum.cell_size.max((area / MOST_CELLS).sqrt());
        let crowds = scene.groups.iter().filter(|group| group.navigation.is_continuum());
        let radius = crowds
            .flat_map(|group| &group.builds)
            .map(|build| build.radius.typical())
            .fold(0.0, f32::max);
        let grid = Grid::new(mesh, &boxes, cell, passable_gap(radius * CORE));

        let Build { upstairs, downstairs, .. } = Build::default();
        let adult = Body {
            speed: parameters.continuum.free_speed,
            upstairs,
            downstairs,
            ..Default::default()
        };
        let paces = |&place| {
            SIDES.map(|side| site.ground_pace(&parameters.slopes, &adult, place, side).min(1.0))
        };
        let painted = scene.discomfort.iter().map(|area| {
            covered(&grid, area.zone.floor, &area.zone.walkable.triangles(plan.origin))
        });
        Self {
            paces: grid.places.iter().map(paces).collect(),
            seeds: site.ground.areas().map(|area| seeds(&grid, mesh, area.aims())).collect(),
            painted: painted.collect(),
            grid,
            ground: site.ground.clone(),
            belts: site.belts.clone(),
            made_for: (parameters.continuum.cell_size, parameters.slopes),
        }
    }

    pub fn fits(&self, site: &Site, parameters: &Parameters) -> bool {
        Arc::ptr_eq(&self.ground, &site.ground)
            && self.belts == site.belts
            && self.made_for == (parameters.continuum.cell_size, parameters.slopes)
    }
}

/// The share of each cell that an area covers, so that a strip narrower than a cell still counts.
fn covered(grid: &Grid, surface: usize, area: &[Triangle]) -> Vec<(usize, f32)> {
    let mut shares = Vec::new();
    for shape in area {
        for (node, at) in grid.nodes_within(surface, shape.bounds()) {
            let [a, b, c, d] = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
                .map(|corner| at + Vec2::from(corner) * grid.cell);
            let halves = [[a, b, c], [a, c, d]].map(Triangle);
            let common: f32 =
                halves.iter().flat_map(|half| overlap(half, shape)).map(|piece| piece.area()).sum();
            shares.extend(
                (common > 0.0).then_some((node as usize, common / (grid.cell * grid.cell))),
            );
        }
    }
    shares
}
