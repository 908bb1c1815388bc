//! The mesh's cells gathered into zones: parts of rooms, a few metres across, that each hold two layers.
//!
//! Cells are merged across their longest sides first. That leaves the narrow places as boundaries.

use glam::Vec2;
use throng_geometry::mesh::{CellId, Mesh, Patch};
use throng_scene::atrium::Atrium;
use throng_scene::plan::Plan;

/// Zones grow to this many m², or to what keeps a plan near the second number of them.
const LARGEST: f32 = 20.0;
const MOST_ZONES: f32 = 3000.0;
/// One with less than this share of that holds too little air to pass on what flows through it.
const SLIVER: f32 = 0.1;
/// A gap narrower than this share of the zones on its sides keeps them apart.
const NARROW: f32 = 0.5;

#[derive(Debug)]
pub struct Zones {
    of_cell: Vec<u32>,
    pub all: Vec<Zone>,
    /// By atrium, its zone.
    pub atria: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Zone {
    /// In m², on plan and of its walls.
    pub area: f64,
    pub wall_area: f64,
    pub volume: f64,
    /// The elevations of its lowest floor and its highest ceiling.
    pub bottom: f64,
    pub top: f64,
    /// From floor to ceiling at any one point.
    pub clear_height: f64,
    pub centre: Vec2,
}

impl Zone {
    #[inline]
    pub fn height(&self) -> f64 {
        self.top - self.bottom
    }
}

impl Zones {
    pub fn new(plan: &Plan, atria: &[Atrium]) -> Self {
        let mesh = &*plan.mesh;
        let wells: Vec<_> = atria.iter().map(|atrium| cells_under(plan, atrium)).collect();
        let of_cell = merge_cells(mesh, &wells);
        let count = of_cell.iter().max().map_or(0, |&last| last as usize + 1);
        let mut heights = vec![0.0; count];
        for (cell, &zone) in mesh.cells.iter().zip(&of_cell) {
            heights[zone as usize] = plan.floors[plan.floor_of(cell.surface as usize)].ceiling;
        }
        let zone_of =
            |well: &Vec<CellId>| well.first().map_or(0, |&cell| of_cell[cell as usize] as usize);
        let of_atria: Vec<usize> = wells.iter().map(zone_of).collect();
        for (&zone, atrium) in of_atria.iter().zip(atria) {
            heights[zone] = heights[zone].max(atrium.height);
        }
        let empty = |height: f32| Zone {
            area: 0.0,
            wall_area: 0.0,
            volume: 0.0,
            bottom: f64::INFINITY,
            top: f64::NEG_INFINITY,
            clear_height: height.into(),
            centre: Vec2::ZERO,
        };
        let mut all: Vec<Zone> = heights.into_iter().map(empty).collect();
        for (id, (cell, &zone)) in (0..).zip(mesh.cells.iter().zip(&of_cell)) {
            let (zone, area) = (&mut all[zone as usize], f64::from(cell.shape.area().max(1e-6)));
            zone.area += area;
            zone.centre = zone.centre.lerp(cell.shape.centre(), (area / zone.area) as f32);
            for side in cell.shape.sides() {
                let level = f64::from(plan.level(cell.surface as usize, side.a));
                (zone.bottom, zone.top) =
                    (zone.bottom.min(level), zone.top.max(level + zone.clear_height));
            }
            for wall in mesh.walls_of(id) {
                zone.wall_area += f64::from(wall.length()) * zone.clear_height;
            }
        }
        // A sliver between two doors is given room for one step's flow.
        all.iter_mut().for_each(|zone| zone.volume = zone.area.max(1.0) * zone.clear_height);
        Self { of_cell, all, atria: of_atria }
    }

    #[inline]
    pub fn of(&self, cell: CellId) -> usize {
        self.of_cell[cell as usize] as usize
    }
}

/// The cells whose middles lie in an atrium, or else the one that has the most of it.
fn cells_under(plan: &Plan, atrium: &Atrium) -> Vec<CellId> {
    let (zone, mesh) = (&atrium.zone, &plan.mesh);
    let pieces = Patch::new(mesh, zone.floor, &zone.walkable, plan.origin).pieces;
    let mut cells: Vec<CellId> = pieces.iter().map(|piece| piece.cell).collect();
    cells.dedup();
    cells.retain(|&cell| zone.walkable.contains(plan.global(mesh.cell(cell).shape.centre())));
    if cells.is_empty() {
        cells.extend(
            pieces
                .iter()
                .max_by(|a, b| a.shape.area().total_cmp(&b.shape.area()))
                .map(|piece| piece.cell),
        );
    }
    cells
}

/// The zone of each cell, numbered from zero without gaps. The cells of each of `wells` are one.
fn merge_cells(mesh: &Mesh, wells: &[Vec<CellId>]) -> Vec<u32> {
    let mut parents: Vec<usize> = (0..mesh.cells.len()).collect();
    let mut areas: Vec<f32> = mesh.cells.iter().map(|cell| cell.shape.area()).collect();
    let largest = (areas.iter().sum::<f32>() / MOST_ZONES).max(LARGEST);
    for well in wells {
        for &cell in well {
            let [first, own] = [well[0], cell].map(|cell| root(&mut parents, cell as usize));
            (parents[own], areas[first]) = (first, f32::INFINITY);
        }
    }
    let portals =
        mesh.portals.iter().filter(|portal| portal.gate.is_none() && !mesh.is_join(portal));
    let rims = mesh.rims.iter().map(|rim| (rim.segment.length(), rim.cells));
    let mut sides: Vec<_> =
        portals.map(|portal| (portal.segment.length(), portal.cells)).chain(rims).collect();
    sides.sort_by(|a, b| b.0.total_cmp(&a.0));
    for takes_slivers in [false, true] {
        for &(length, cells) in &sides {
            let [a, b] = cells.map(|cell| root(&mut parents, cell as usize));
            let smaller = areas[a].min(areas[b]);
            let merges = match takes_slivers {
                true => smaller < SLIVER * largest,
                false => areas[a] + areas[b] <= largest && length >= NARROW * smaller.sqrt(),
            };
            if a != b && merges {
                parents[b] = a;
                areas[a] += areas[b];
            }
        }
    }
    let (mut numbers, mut count) = (vec![None; parents.len()], 0);
    let number = |cell| {
        *numbers[root(&mut parents, cell)].get_or_insert_with(|| {
            count += 1;
            count - 1
        })
    };
    (0..mesh.cells.len()).map(number).collect()
}

fn root(parents: &mut [usize], mut cell: usize) -> usize {
    while parents[cell] != cell {
        parents[cell] = parents[parents[cell]];
        cell = parents[cell];
    }
    cell
}
