//! What a stranger has seen of the place, and where they have yet to look.
//!
//! It is kept in the cells of the plan's own mesh, which outlast any barrier that is put up.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use bevy_platform::collections::HashSet;
use serde::Serialize;
use throng_geometry::mesh::{CellId, Mesh, Opening, Place};

/// A bit for each cell. Snapshots share it until it changes.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Map(Arc<Vec<u64>>);

impl Map {
    #[inline]
    pub fn has(&self, cell: CellId) -> bool {
        self.0.get(cell as usize / 64).is_some_and(|word| word >> (cell % 64) & 1 == 1)
    }

    pub fn add(&mut self, cell: CellId) {
        if !self.has(cell) {
            let (words, index) = (Arc::make_mut(&mut self.0), cell as usize / 64);
            words.resize(words.len().max(index + 1), 0);
            words[index] |= 1 << (cell % 64);
        }
    }

    /// Takes in what somebody else has seen.
    pub fn merge(&mut self, other: &Self) {
        let own = self.0.iter().chain(std::iter::repeat(&0));
        if other.0.iter().zip(own).any(|(theirs, own)| theirs & !own != 0) {
            let words = Arc::make_mut(&mut self.0);
            words.resize(words.len().max(other.0.len()), 0);
            words.iter_mut().zip(other.0.iter()).for_each(|(own, theirs)| *own |= theirs);
        }
    }

    /// Adds the cells within `range` whose middles are in view.
    pub fn look_round(
        &mut self,
        mesh: &Mesh,
        here: Place,
        range: f32,
        sees: impl Fn(Place) -> bool,
    ) {
        self.add(here.cell);
        let (mut open, mut tried) = (vec![here.cell], HashSet::from([here.cell]));
        while let Some(cell) = open.pop() {
            for &Opening { into, portal } in mesh.cell(cell).openings.iter().flatten() {
                let side = mesh.portal(portal).segment;
                if side.distance(here.at) > range || !tried.insert(into) {
                    continue;
                }
                let is_seen = self.has(into) || sees(middle(mesh, into));
                if is_seen {
                    self.add(into);
                }
                // A view through a doorway may cross cells without showing their middles.
                if is_seen || sees(Place { cell, at: side.at(0.5).move_towards(here.at, 0.01) }) {
                    open.push(into);
                }
            }
        }
    }

    /// The middle of the unseen cell with the least sum of the walk to it, over cells that they have
    /// seen, and its `reluctance`, which is never negative. The length of that walk comes with it.
    pub fn frontier(
        &self,
        mesh: &Mesh,
        here: Place,
        passes: impl Fn(Opening) -> bool,
        reluctance: impl Fn(Place) -> f32,
    ) -> Option<(Place, f32)> {
        // Costs are not negative, so their bits sort as they do.
        let entry =
            |cost: f32, walk: f32, cell: CellId| Reverse((cost.to_bits(), walk.to_bits(), cell));
        let (mut open, mut done) = (BinaryHeap::from([entry(0.0, 0.0, here.cell)]), HashSet::new());
        while let Some(Reverse((_, walk, cell))) = open.pop() {
            let (walk, from) =
                (f32::from_bits(walk), if cell == here.cell { here } else { middle(mesh, cell) });
            if !self.has(cell) {
                return Some((from, walk));
            }
            if !done.insert(cell) {
                continue;
            }
            let openings = mesh.cell(cell).openings.into_iter().flatten();
            for opening in
                openings.filter(|&opening| !done.contains(&opening.into) && passes(opening))
            {
                let to = middle(mesh, opening.into);
                let walk = walk + from.at.distance(to.at);
                open.push(entry(
                    if self.has(to.cell) { walk } else { walk + reluctance(to) },
                    walk,
                    to.cell,
                ));
            }
        }
        None
    }
}

fn middle(mesh: &Mesh, cell: CellId) -> Place {
    Place { cell, at: mesh.cell(cell).shape.centre() }
}
