//! Ground that people go round if they can: parked vehicles, and exits that are not theirs.

use glam::Vec2;
use throng_geometry::Segment;
use throng_geometry::mesh::{CellId, Portal};

use crate::perception::Blockage;
use crate::world::people::Target;
use crate::world::site::{Parked, Site};

/// What a metre under a vehicle costs besides, and a metre across an exit.
const UNDER_VEHICLE: f32 = 100.0;
const ACROSS_EXIT: f32 = 4.0;
/// The room that is left round either.
const MARGIN: f32 = 0.25;

pub struct Shunned {
    areas: Vec<Area>,
    /// The cells that each area touches, with its index. Ascending.
    cells: Vec<(CellId, usize)>,
}

struct Area {
    /// Convex, and anticlockwise.
    corners: Vec<Vec2>,
    is_solid: bool,
}

impl Shunned {
    pub fn new(site: &Site, blockages: &[Blockage], target: Option<Target>) -> Self {
        let mut shunned = Self { areas: Vec::new(), cells: Vec::new() };
        for blockage in blockages {
            if let &Blockage::Vehicle(parked) = blockage {
                shunned.add(
                    Area { corners: parked.corners().into(), is_solid: true },
                    cells_under(site, parked),
                );
            }
        }
        if let Some(Target::Exit(own)) = target {
            let exits = &site.ground.exits[..site.plan.ordinary_exits().len()];
            for (_, exit) in (0..).zip(exits).filter(|&(index, _)| index != own) {
                for triangle in &exit.inside.triangles {
                    let cells = exit.inside.pieces.iter().map(|piece| piece.cell);
                    shunned.add(Area { corners: triangle.0.into(), is_solid: false }, cells);
                }
            }
        }
        shunned.cells.sort_unstable();
        shunned.cells.dedup();
        shunned
    }

    pub fn cells(&self) -> impl Iterator<Item = CellId> {
        self.cells.iter().map(|&(cell, _)| cell)
    }

    fn add(&mut self, area: Area, cells: impl IntoIterator<Item = CellId>) {
        self.cells.extend(cells.into_iter().map(|cell| (cell, self.areas.len())));
        self.areas.push(area);
    }

    #[inline]
    fn in_cell(&self, cell: CellId) -> impl Iterator<Item = &Area> {
        let first = self.cells.partition_point(|&(other, _)| other < cell);
        let here = self.cells[first..].iter().take_while(move |&&(other, _)| other == cell);
        here.map(|&(_, index)| &self.areas[index])
    }

    /// What a leg within a cell costs besides its length.
    #[inline]
    pub fn toll(&self, cell: CellId, leg: Segment) -> f32 {
        let toll = |area: &Area| {
            let (enters, leaves) = area.span(leg);
            (leaves - enters).max(0.0)
                * leg.length()
                * if area.is_solid { UNDER_VEHICLE } else { ACROSS_EXIT }
        };
        self.in_cell(cell).map(toll).fold(0.0, f32::max)
    }

    /// Whether a leg runs into anything in a cell. Whoever is in an exit may walk straight out of it.
    #[inline]
    pub fn bars(&self, cell: CellId, leg: Segment) -> bool {
        let inside = |area: &Area| Some(area.span(leg)).filter(|(enters, leaves)| enters < leaves);
        let starts_in_exit = || {
            self.in_cell(cell)
                .any(|area| !area.is_solid && inside(area).is_some_and(|(enters, _)| enters == 0.0))
        };
        self.in_cell(cell)
            .any(|area| inside(area).is_some() && (area.is_solid || !starts_in_exit()))
    }
}

impl Area {
    /// The fractions along a leg at which it enters and leaves the margin. They are not in that order if it misses.
    fn span(&self, leg: Segment) -> (f32, f32) {
        let sides = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        let inwards = sides.map(|(&from, &to)| (from, (to - from).normalize_or_zero().perp()));
        // Without these, the margin would run far out from a sharp corner.
        let centre = self.corners.iter().sum::<Vec2>() / self.corners.len() as f32;
        let bevels =
            self.corners.iter().map(|&corner| (corner, (centre - corner).normalize_or_zero()));
        inwards.chain(bevels).fold((0.0, 1.0), |(enters, leaves), (point, inwards)| {
            let [start, end] = [leg.a, leg.b].map(|at| (at - point).dot(inwards) + MARGIN);
            match (start < 0.0, end < 0.0) {
                (true, true) => (1.0, 0.0),
                (true, false) => (f32::max(enters, start / (start - end)), leaves),
                (false, true) => (enters, f32::min(leaves, start / (start - end))),
                (false, false) => (enters, leaves),
            }
        })
    }
}

fn cells_under(site: &Site, parked: Parked) -> Vec<CellId> {
    let [corner, _, opposite, _] = parked.corners();
    let (centre, reach) = (corner.midpoint(opposite), corner.distance(opposite) / 2.0 + MARGIN);
    let is_near = |portal: &Portal| portal.segment.distance(centre) < reach;
    let nearest = site.mesh().nearest(parked.surface as usize, centre, reach);
    nearest.map_or(Vec::new(), |place| site.mesh().flood_nearby(place.cell, is_near))
}
