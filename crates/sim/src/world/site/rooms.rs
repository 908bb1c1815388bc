//! Which room a place is in, and how full each room has been.

use throng_geometry::Triangle;
use throng_geometry::mesh::{CellId, Patch, Place};
use throng_model::Figures;
use throng_scene::plan::Plan;

use super::Site;
use crate::prelude::*;
use crate::world::people::{Aboard, Motion};
use crate::world::{BeatClock, Clock, HooksApp, Phase, SnapshotApp, Step};

/// How often the rooms are counted, in seconds.
const COUNTED_EVERY: f32 = 0.2;

pub(super) fn plugin(app: &mut App) {
    let rooms = app.world().resource::<Site>().plan.rooms.len();
    if rooms > 0 {
        app.insert_resource(Occupancy(vec![Occupied::default(); rooms]))
            .snapshot_resource::<Occupancy>(|occupancy| size_of_val(&occupancy.0[..]))
            .add_systems(Step, count.in_set(Phase::Watch))
            .add_figures(report);
    }
}

/// The pieces of the rooms in the plan's own mesh, each with its room, in order of cell.
pub(super) struct RoomPieces(Vec<(CellId, Triangle, usize)>);

impl RoomPieces {
    pub fn new(plan: &Plan) -> Self {
        let mut all = Vec::new();
        for (index, room) in plan.rooms.iter().enumerate() {
            let pieces = Patch::new(&plan.mesh, room.floor, &room.area, plan.origin).pieces;
            all.extend(pieces.into_iter().map(|piece| (piece.cell, piece.shape, index)));
        }
        all.sort_by_key(|&(cell, ..)| cell);
        Self(all)
    }
}

impl Site {
    /// An index into the plan's rooms.
    pub fn room_at(&self, place: Place) -> Option<usize> {
        let (pieces, cell) = (&self.rooms.0, self.plan_cell(place));
        let own = &pieces[pieces.partition_point(|piece| piece.0 < cell)..];
        let mut own = own.iter().take_while(|piece| piece.0 == cell);
        own.find(|(_, shape, _)| shape.contains(place.at)).map(|&(.., room)| room)
    }

    fn head_counts<'a>(&self, people: impl IntoIterator<Item = &'a Motion>) -> Vec<u32> {
        let mut counts = vec![0; self.plan.rooms.len()];
        people
            .into_iter()
            .filter_map(|motion| self.room_at(motion.place))
            .for_each(|room| counts[room] += 1);
        counts
    }
}

#[derive(Resource, Clone)]
struct Occupancy(Vec<Occupied>);

#[derive(Clone, Copy, Default)]
struct Occupied {
    most: u32,
    /// The first count after the last that found somebody.
    until: f64,
}

fn count(
    (site, clock): (Res<Site>, Res<BeatClock>),
    mut occupancy: ResMut<Occupancy>,
    people: Query<&Motion, Without<Aboard>>,
) {
    let interval = clock.beats_in(COUNTED_EVERY);
    if clock.tick.is_multiple_of(interval) {
        let until = clock.time() + (interval + 1) as f64 * clock.beat;
        let counts = occupancy.0.iter_mut().zip(site.head_counts(people));
        for (room, count) in counts.filter(|&(_, count)| count > 0) {
            *room = Occupied { most: room.most.max(count), until };
        }
    }
}

fn report(world: &World, figures: &mut Figures) {
    let (site, time) = (world.resource::<Site>(), world.resource::<Clock>().time());
    let mut people = world.try_query_filtered::<&Motion, Without<Aboard>>();
    let counts = site.head_counts(people.iter_mut().flat_map(|people| people.iter(world)));
    let rooms = site.plan.rooms.iter().zip(&world.resource::<Occupancy>().0);
    for ((room, occupied), inside) in rooms.zip(counts) {
        let cleared = (occupied.most > 0 && inside == 0)
            .then(|| (occupied.until.min(time) * 1e3).round() / 1e3);
        figures.set(&["rooms", &room.name, "most"], occupied.most.max(inside));
        figures.set(&["rooms", &room.name, "inside"], inside);
        figures.set(&["rooms", &room.name, "cleared"], cleared);
    }
}
