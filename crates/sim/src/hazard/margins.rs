//! ASET less RSET for each square of every floor and stair.

use std::sync::Arc;

use rayon::prelude::*;
use throng_geometry::lattice::Lattice;
use throng_geometry::mesh::Place;
use throng_model::tenability::{Margin, MarginMap};
use throng_scene::plan::Plan;

use super::sources::{Hazards, Now};
use crate::prelude::*;
use crate::world::BeatClock;
use crate::world::columns::in_parallel;
use crate::world::site::{Site, Spot};

/// The side of a square, in metres, unless that would make more than `MOST_SQUARES` in all.
const SQUARE: f32 = 1.0;
const MOST_SQUARES: f32 = 40_000.0;
/// Each square is judged once in this many seconds.
const INTERVAL: f32 = 1.0;
/// Where a square is judged, in sides from its middle: the first of these that is walkable.
const PROBES: [Vec2; 5] = [
    Vec2::ZERO,
    Vec2::new(0.35, 0.35),
    Vec2::new(-0.35, -0.35),
    Vec2::new(0.35, -0.35),
    Vec2::new(-0.35, 0.35),
];

/// Present if the scene has, or is given, a hazard that can harm.
#[derive(Resource, Clone)]
pub struct Margins {
    layout: Arc<Layout>,
    squares: Vec<Square>,
}

struct Layout {
    /// By surface, its squares and the index of its first.
    lattices: Vec<(Lattice, usize)>,
    /// Each square that has walkable ground, with a place on it in the plan's own navmesh.
    probes: Vec<(usize, Place)>,
}

#[derive(Clone, Copy, Default)]
struct Square {
    /// When somebody was last there.
    used: Option<f32>,
    /// While it is untenable, when it was last known not to be.
    untenable_since: Option<f32>,
    least: Option<f32>,
    is_partly_unknown: bool,
}

impl Square {
    fn lower(&mut self, margin: f32) {
        self.least = Some(self.least.map_or(margin, |least| least.min(margin)));
    }
}

impl Layout {
    fn new(plan: &Plan) -> Self {
        let local = |(low, high)| (plan.local(low), plan.local(high));
        let boxes: Vec<_> =
            plan.surfaces().map(|region| region.bounds().map(local).unwrap_or_default()).collect();
        let area: f32 = boxes.iter().map(|&(low, high)| (high - low).element_product()).sum();
        let side = (area / MOST_SQUARES).sqrt().max(SQUARE);
        let (mut layout, mut count) = (Self { lattices: Vec::new(), probes: Vec::new() }, 0);
        for (surface, bounds) in boxes.into_iter().enumerate() {
            let lattice = Lattice::covering(bounds, side);
            for (index, square) in (count..).zip(lattice.cells()) {
                let mut points =
                    PROBES.iter().map(|&offset| lattice.centre(square) + offset * side);
                let probe = points.find_map(|at| plan.mesh.locate(surface, at));
                layout.probes.extend(probe.map(|place| (index, place)));
            }
            layout.lattices.push((lattice, count));
            count += lattice.count();
        }
        layout
    }
}

impl Margins {
    pub(super) fn new(plan: &Plan) -> Self {
        let layout = Layout::new(plan);
        let count = layout.lattices.iter().map(|(lattice, _)| lattice.count()).sum();
        Self { layout: Arc::new(layout), squares: vec![Square::default(); count] }
    }

    pub(super) fn heap_size(&self) -> usize {
        size_of_val(&self.squares[..])
    }

    fn square(&mut self, spot: Spot) -> &mut Square {
        let (lattice, first) = self.layout.lattices[spot.surface as usize];
        &mut self.squares[first + lattice.nearest(spot.at)]
    }

    /// Notes that somebody is at a spot. The order of such calls does not matter.
    pub(super) fn visit(&mut self, spot: Spot, time: f32, is_partly_unknown: bool) {
        let square = self.square(spot);
        square.used = Some(time);
        square.is_partly_unknown |= is_partly_unknown;
    }

    /// Notes that somebody at a spot has been in untenable conditions from `since` to `until`.
    pub(super) fn expose(&mut self, spot: Spot, since: f32, until: f32) {
        let square = self.square(spot);
        square.lower(square.untenable_since.unwrap_or(since) - until);
    }

    /// The least of all margins; none if no place that was used became untenable.
    pub fn least(&self) -> Option<f32> {
        self.squares.iter().filter_map(|square| square.least).reduce(f32::min)
    }

    pub fn maps(&self, plan: &Plan) -> Vec<MarginMap> {
        let margin = |square: &Square| match (square.least, square.used) {
            (Some(least), _) if least < 0.0 || !square.is_partly_unknown => Margin::Seconds(least),
            (_, None) => Margin::Unused,
            _ if square.is_partly_unknown => Margin::NotAssessed,
            _ => Margin::Tenable,
        };
        let map = |(surface, &(lattice, first)): (u32, &(Lattice, usize))| MarginMap {
            surface,
            corner: plan.global(lattice.corner()),
            cell: lattice.cell,
            columns: lattice.columns(),
            margins: self.squares[first..][..lattice.count()].iter().map(margin).collect(),
        };
        (0..).zip(&self.layout.lattices).map(map).collect()
    }
}

pub(super) fn initialise(mut commands: Commands, site: Res<Site>, hazards: Res<Hazards>) {
    if hazards.are_harmful() {
        commands.insert_resource(Margins::new(&site.plan));
    }
}

/// Judges a share of the squares in each beat, whether or not anybody is there.
pub(super) fn judge(
    (site, parameters, clock): (Res<Site>, Res<Tuning>, Res<BeatClock>),
    hazards: Res<Hazards>,
    margins: ResMut<Margins>,
) {
    let (now, beats) = (Now::new(&site, &parameters, &clock), clock.beats_in(INTERVAL));
    let Margins { layout, squares } = margins.into_inner();
    // It may have turned at any time since its last turn, and the earliest is the safe guess.
    let last_judged = clock.time_of(clock.tick.saturating_sub(beats)) as f32;
    let share = layout.probes.len().div_ceil(beats as usize).max(1);
    let due = layout.probes.chunks(share).nth((clock.tick % beats) as usize).unwrap_or_default();
    let is_tenable = |&(_, probe): &(usize, Place)| {
        Some(
            hazards
                .at(now, site.place_from_plan(probe)?)
                .untenable(&parameters.tenability)
                .is_empty(),
        )
    };
    let verdicts: Vec<_> = in_parallel(due).map(is_tenable).collect();
    for (&(index, _), is_tenable) in due.iter().zip(verdicts) {
        let (square, Some(is_tenable)) = (&mut squares[index], is_tenable) else { continue };
        if is_tenable {
            square.untenable_since = None;
        } else if square.untenable_since.is_none() {
            square.untenable_since = Some(last_judged);
            // Whoever was really caught there has made the margin negative themselves.
            square.used.into_iter().for_each(|used| square.lower((last_judged - used).max(0.0)));
        }
    }
}
