//! Dead ends, such as a room with one door. No way between two other places goes through one.

use throng_geometry::mesh::{CellId, Mesh, PortalId};

/// The fewest cells worth setting apart, and the most that somebody's first look into them can afford.
const SIZES: std::ops::RangeInclusive<usize> = 4..=400;

/// The cells behind a portal that is the only way to them.
pub struct Pocket {
    pub mouth: PortalId,
    pub cells: Vec<CellId>,
}

/// What a depth-first search knows of a cell.
#[derive(Clone, Copy)]
struct Visit {
    /// Its place in the order of the search, and the earliest place that its subtree has a portal to.
    order: usize,
    earliest: usize,
}

/// The largest pockets, by Tarjan's search for bridges. None lies within another.
pub fn find(mesh: &Mesh) -> Vec<Pocket> {
    let mut visits: Vec<Option<Visit>> = vec![None; mesh.cells.len()];
    let (mut order, mut spans) = (Vec::new(), Vec::new());
    for root in 0..mesh.cells.len() as CellId {
        if visits[root as usize].is_some() {
            continue;
        }
        let mut path = vec![(root, None, 0)];
        while let Some((cell, entrance, side)) = path.pop() {
            let own = *visits[cell as usize].get_or_insert_with(|| {
                order.push(cell);
                Visit { order: order.len() - 1, earliest: order.len() - 1 }
            });
            let Some(opening) = mesh.cell(cell).openings.get(side) else {
                let Some((&(parent, ..), mouth)) = path.last().zip(entrance) else { continue };
                lower(&mut visits[parent as usize], own.earliest);
                if own.earliest == own.order && SIZES.contains(&(order.len() - own.order)) {
                    while spans.pop_if(|&mut (_, first, _)| first > own.order).is_some() {}
                    spans.push((mouth, own.order, order.len()));
                }
                continue;
            };
            path.push((cell, entrance, side + 1));
            let Some(opening) = opening.filter(|it| Some(it.portal) != entrance) else { continue };
            match visits[opening.into as usize] {
                Some(other) => lower(&mut visits[cell as usize], other.order),
                None => path.push((opening.into, Some(opening.portal), 0)),
            }
        }
    }
    let pocket = |(mouth, first, end)| Pocket { mouth, cells: order[first..end].to_vec() };
    spans.into_iter().map(pocket).collect()
}

fn lower(visit: &mut Option<Visit>, place: usize) {
    visit.iter_mut().for_each(|visit| visit.earliest = visit.earliest.min(place));
}
