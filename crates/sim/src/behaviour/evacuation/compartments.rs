//! A compartment is a place of safety until fire or smoke gets into it.

use std::sync::Arc;

use throng_geometry::lattice::Lattice;
use throng_geometry::mesh::Place;
use throng_scene::building;

use super::Shelter;
use crate::hazard::{Dangers, Hazards, Now};
use crate::prelude::*;
use crate::world::people::{Motion, Reasons};
use crate::world::site::Site;
use crate::world::{ActiveScene, Clock, HooksApp, SnapshotApp};

/// Each is judged once in this many seconds, at points about this many metres apart, or at this many.
const INTERVAL: f32 = 1.0;
const SPACING: f32 = 1.5;
const MOST_POINTS: f32 = 400.0;
/// It is lost once this share of it is untenable. A puff of smoke at its door is not enough.
const SPOILT: f32 = 0.1;

pub(super) fn plugin(app: &mut App) {
    let scene = app.world().resource::<ActiveScene>().clone();
    let points = |compartment: &building::Shelter| {
        let (zone, plan) = (&scene.zones[compartment.zone as usize], &scene.plan);
        let (low, high) = zone.walkable.bounds().unwrap_or_default();
        let spacing = SPACING.max(((high - low).element_product() as f32 / MOST_POINTS).sqrt());
        let lattice = Lattice::covering((plan.local(low), plan.local(high)), spacing);
        let (patch, squares) = (zone.patch(plan), lattice.cells());
        let places =
            squares.filter_map(|square| plan.mesh.locate(zone.floor, lattice.centre(square)));
        places.filter(|&place| patch.contains(place)).chain(patch.spread([0.5; 3])).collect()
    };
    let all = &scene.building.compartments;
    app.insert_resource(Compartments {
        points: all.iter().map(points).collect(),
        lost: vec![None; all.len()],
        is_danger_located: false,
    })
    .snapshot_resource::<Compartments>(|compartments| size_of_val(&compartments.lost[..]))
    .add_figures(|world, figures| {
        let all = &world.resource::<ActiveScene>().building.compartments;
        for (compartment, &lost) in all.iter().zip(&world.resource::<Compartments>().lost) {
            figures.set(&["compartments", &compartment.name, "lost"], lost);
        }
    });
}

#[derive(Resource, Clone)]
pub struct Compartments {
    /// In the plan's own mesh.
    points: Arc<[Vec<Place>]>,
    /// When each stopped being a place of safety.
    pub lost: Vec<Option<f64>>,
    /// Until there is a danger somewhere, nobody can tell which of them is clear of it.
    is_danger_located: bool,
}

impl Compartments {
    pub fn is_safe(&self, index: usize) -> bool {
        self.is_danger_located && self.lost[index].is_none()
    }
}

pub(super) fn judge(
    (scene, site, parameters, clock): (Res<ActiveScene>, Res<Site>, Res<Tuning>, Res<Clock>),
    (hazards, dangers): (Res<Hazards>, Res<Dangers>),
    compartments: ResMut<Compartments>,
    mut people: Query<(&Motion, &mut Shelter, &mut Reasons)>,
) {
    if scene.building.compartments.is_empty()
        || !clock.tick.is_multiple_of(clock.steps_in(INTERVAL))
    {
        return;
    }
    let Compartments { points, lost, is_danger_located } = compartments.into_inner();
    let now = Now::new(&site, &parameters, &clock);
    let is_untenable =
        |place: Place| !hazards.at(now, place).untenable(&parameters.tenability).is_empty();
    *is_danger_located |= !dangers.0.is_empty();
    for ((compartment, points), lost) in scene.building.compartments.iter().zip(&**points).zip(lost)
    {
        if lost.is_some() {
            continue;
        }
        let area = &site.ground.zones[compartment.zone as usize].inside;
        let places = || points.iter().filter_map(|&point| site.place_from_plan(point));
        let is_in = |shelter: &Shelter| shelter.refuge() == Some(compartment.zone);
        let is_lost = dangers.0.iter().filter_map(|it| site.locate(it.centre)).any(|it| area.contains(it))
            // Where only its smoke is known, as from FDS, the fire is where that first shows.
            || !*is_danger_located && places().any(|place| hazards.shows_smoke(now, place))
            || places().filter(|&place| is_untenable(place)).count() as f32 > SPOILT * points.len() as f32
            || people.iter().any(|(motion, shelter, _)| {
                is_in(shelter) && shelter.is_done() && is_untenable(motion.place)
            });
        if is_lost {
            (*lost, *is_danger_located) = (Some(now.time), true);
            for (_, mut shelter, mut reasons) in people.iter_mut().filter(|one| is_in(&one.1)) {
                *shelter = Shelter::None;
                reasons.note(now.time, format!("{} is no longer safe", compartment.name));
            }
        }
    }
}
