//! How many people are in each cell: the "detectors" of Sinclair and Lui.

use throng_geometry::mesh::{CellId, Mesh, Place};
use throng_model::parameters::Walking;

use super::Member;
use crate::prelude::*;

#[derive(Default)]
pub struct Loads {
    /// By cell, the head count and the sum of velocities.
    cells: Vec<(f32, Vec2)>,
    occupied: Vec<CellId>,
}

/// What the crowd on a stretch of way means for a walker.
#[derive(Clone, Copy, Debug, Default)]
pub struct Burden {
    /// The time lost, as metres of free walking.
    pub delay: f32,
    /// The people met, a metre of width. Those who keep pace count for less.
    pub people: f32,
}

impl Loads {
    pub(super) fn count(&mut self, mesh: &Mesh, members: &[Member]) {
        self.cells.resize(mesh.cells.len().max(self.cells.len()), Default::default());
        self.occupied.drain(..).for_each(|cell| self.cells[cell as usize] = Default::default());
        for member in members.iter().filter(|member| !member.ghost) {
            let (count, velocity) = &mut self.cells[member.place.cell as usize];
            if *count == 0.0 {
                self.occupied.push(member.place.cell);
            }
            *count += 1.0;
            *velocity += member.velocity;
        }
    }

    /// The density and mean velocity about a cell. A small cell borrows from those beside it.
    #[inline(always)]
    fn about(&self, mesh: &Mesh, cell: CellId) -> (f32, Vec2) {
        let ((mut count, mut velocity), mut area) =
            (self.cells[cell as usize], mesh.cell(cell).shape.area());
        if area < 2.0 {
            for opening in mesh.cell(cell).openings.iter().flatten() {
                count += self.cells[opening.into as usize].0;
                velocity += self.cells[opening.into as usize].1;
                area += mesh.cell(opening.into).shape.area();
            }
        }
        (count / area.max(1.0), velocity / count.max(1.0))
    }

    /// The density in a cell and those beside it, less one person.
    pub fn others_about(&self, mesh: &Mesh, cell: CellId) -> f32 {
        let cells =
            mesh.cell(cell).openings.iter().flatten().map(|opening| opening.into).chain([cell]);
        let count: f32 = cells.clone().map(|cell| self.cells[cell as usize].0).sum();
        (count - 1.0) / cells.map(|cell| mesh.cell(cell).shape.area()).sum::<f32>().max(1.0)
    }

    /// Adds the burden of a straight stretch, for somebody whose free speed is `speed`.
    pub fn weigh(
        &self,
        mesh: &Mesh,
        walking: &Walking,
        (from, to): (Place, Vec2),
        speed: f32,
        burden: &mut Burden,
    ) {
        let (direction, length) = (to - from.at).normalize_and_length();
        let mut done = 0.0;
        let mut add = |cell, fraction: f32| {
            let stretch = (fraction - std::mem::replace(&mut done, fraction)) * length;
            let (density, velocity) = self.about(mesh, cell);
            if density > 0.0 {
                let carried = (velocity.dot(direction) / speed).min(1.0);
                let pace = walking.pace_at(density).max(carried);
                burden.delay += stretch * (1.0 / pace - 1.0);
                burden.people += stretch * density * (1.0 - carried).clamp(0.15, 1.0);
            }
        };
        let trace = mesh.trace(from, to, |crossing| {
            add(crossing.from, crossing.fraction);
            true
        });
        add(trace.cell, trace.fraction);
    }
}
