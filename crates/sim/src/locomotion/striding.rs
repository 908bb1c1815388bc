//! People make the moves that they chose for this beat, a step at a time.
//!
//! Any part of a safe move is safe, so nothing is checked again unless an intervention falls between.

use rayon::prelude::*;
use throng_geometry::mesh::Place;
use throng_model::intervention::Intervention;

use crate::prelude::*;
use crate::world::columns::{IN_TABLES, column, in_chunks};
use crate::world::people::{Locomotion, Motion, Stride};
use crate::world::site::Site;
use crate::world::{Clock, HooksApp, Phase, Step};

pub(super) fn plugin(app: &mut App) {
    app.on_intervention(cut_short).add_systems(Step, stride.in_set(Phase::Stride));
}

fn stride(
    (site, clock): (Res<Site>, Res<Clock>),
    mut people: Query<(&mut Motion, &mut Stride, &Locomotion)>,
) {
    let (site, is_last) = (&*site, clock.ends_beat());
    for (motions, strides, locomotions) in people.contiguous_iter_mut().expect(IN_TABLES) {
        let chunks = in_chunks(column(motions)).zip(in_chunks(column(strides)));
        chunks.for_each(|((first, motions), (_, strides))| {
            for ((motion, stride), locomotion) in
                motions.iter_mut().zip(strides).zip(&locomotions[first..])
            {
                let Some(end) = stride.0 else { continue };
                if !is_last {
                    motion.place = halfway(site, motion.place, end);
                    continue;
                }
                stride.0 = None;
                // They may have gone down since they chose it.
                if !locomotion.is_lying() {
                    motion.place = end;
                }
            }
        });
    }
}

#[inline]
fn halfway(site: &Site, from: Place, to: Place) -> Place {
    let at = from.at.midpoint(to.at);
    match from.cell == to.cell {
        true => Place { at, ..from },
        false => Place { cell: site.mesh().trace(from, at, |_| true).cell, at },
    }
}

/// A door may have been locked across a move, or a barrier may have renumbered the cells.
fn cut_short(world: &mut World, _: &Intervention) {
    let site = world.resource::<Site>().clone();
    for (motion, mut stride) in world.query::<(&Motion, &mut Stride)>().iter_mut(world) {
        stride.0 = stride.0.and_then(|end| {
            let trace = site
                .mesh()
                .trace(motion.place, end.at, |crossing| !site.stops_feet(crossing.portal));
            trace.arrived.then_some(Place { cell: trace.cell, ..end })
        });
    }
}
