//! The mesh's cells gathered into well-mixed volumes of air, and the openings between them.
//!
//! The slivers beside a doorway hold too little air to pass on what flows through it, so cells
//! are merged, across their longest sides first. That leaves the narrow places as boundaries.

use std::collections::BTreeMap;

use glam::Vec3;
use throng_geometry::mesh::{CellId, Mesh, Place};

/// A zone smaller than this joins a neighbour, in m².
const SMALLEST_ZONE: f32 = 3.0;

/// Zones exchange air as if their centres were at least this far apart, in metres.
const SHORTEST_LINK: f32 = 1.0;

#[derive(Debug)]
pub(in crate::hazard) struct Zones {
    of_cell: Vec<u32>,
    /// In m³.
    pub(super) volumes: Vec<f64>,
    pub(super) links: Vec<Link>,
}

/// An opening between two zones.
#[derive(Debug)]
pub(super) struct Link {
    /// The lower zone first.
    pub zones: [usize; 2],
    /// The opening's area over the distance between the zones, in metres.
    pub ease: f64,
    /// From floor to ceiling, in metres.
    pub height: f64,
    /// The sine of the slope from the first zone to the second.
    pub slope: f64,
    pub gate: Option<u32>,
}

impl Zones {
    /// `ceiling` gives the clear height of a surface, and `level` the height of the floor at a place.
    pub fn new(mesh: &Mesh, ceiling: impl Fn(usize) -> f32, level: impl Fn(Place) -> f32) -> Self {
        let of_cell = merge_cells(mesh);
        let count = of_cell.iter().max().map_or(0, |&last| last as usize + 1);
        let mut volumes = vec![0.0; count];
        let mut centres = vec![(Vec3::ZERO, 0.0); count];
        for ((id, cell), &zone) in (0..).zip(&mesh.cells).zip(&of_cell) {
            let (area, at) = (cell.shape.area().max(1e-6), cell.shape.centre());
            volumes[zone as usize] += f64::from(area * ceiling(cell.surface as usize));
            centres[zone as usize].0 += at.extend(level(Place { cell: id, at })) * area;
            centres[zone as usize].1 += area;
        }
        let centres: Vec<Vec3> = centres.into_iter().map(|(sum, area)| sum / area).collect();

        let mut links = BTreeMap::new();
        for portal in &mesh.portals {
            let mut zones = portal.cells.map(|cell| of_cell[cell as usize] as usize);
            if zones[0] == zones[1] {
                continue;
            }
            zones.sort_by(|&a, &b| centres[a].z.total_cmp(&centres[b].z).then(a.cmp(&b)));
            let between = centres[zones[1]] - centres[zones[0]];
            let distance = between.length().max(SHORTEST_LINK);
            let [one, other] = portal.cells.map(|cell| ceiling(mesh.surface_of(cell)));
            let (height, slope) = (f64::from(one.min(other)), f64::from(between.z / distance));
            let closed = Link { zones, ease: 0.0, height, slope, gate: portal.gate };
            let link = links.entry((zones, portal.gate)).or_insert(closed);
            link.ease += height * f64::from(portal.segment.length() / distance);
        }
        Self { of_cell, volumes, links: links.into_values().collect() }
    }

    #[inline]
    pub fn of(&self, cell: CellId) -> usize {
        self.of_cell[cell as usize] as usize
    }
}

/// The zone of each cell, numbered from zero without gaps.
fn merge_cells(mesh: &Mesh) -> Vec<u32> {
    let mut parents: Vec<usize> = (0..mesh.cells.len()).collect();
    let mut areas: Vec<f32> = mesh.cells.iter().map(|cell| cell.shape.area()).collect();
    let mut portals: Vec<_> = mesh.portals.iter().filter(|portal| portal.gate.is_none()).collect();
    portals.retain(|portal| mesh.surface_of(portal.cells[0]) == mesh.surface_of(portal.cells[1]));
    portals.sort_by(|a, b| b.segment.length().total_cmp(&a.segment.length()));
    for portal in portals {
        let [a, b] = portal.cells.map(|cell| root(&mut parents, cell as usize));
        if a != b && areas[a].min(areas[b]) < SMALLEST_ZONE {
            parents[b] = a;
            areas[a] += areas[b];
        }
    }
    let mut numbers = BTreeMap::new();
    let number = |cell| {
        let next = numbers.len() as u32;
        *numbers.entry(root(&mut parents, cell)).or_insert(next)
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
