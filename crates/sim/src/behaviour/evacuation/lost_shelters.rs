//! A compartment or a refuge is a place of safety until fire or smoke gets into it.

use std::collections::BTreeMap;
use std::sync::Arc;

use throng_geometry::lattice::Lattice;
use throng_geometry::mesh::Place;
use throng_scene::building::{self, Building};

use super::Shelter;
use crate::hazard::{Dangers, Hazards, Now};
use crate::prelude::*;
use crate::world::people::{Motion, Reasons};
use crate::world::site::Site;
use crate::world::{ActiveScene, BeatClock, HooksApp, SnapshotApp};

/// Each is judged once in this many seconds, at points about this many metres apart, or at this many.
const INTERVAL: f32 = 1.0;
const SPACING: f32 = 1.5;
const MOST_POINTS: f32 = 400.0;
/// It is lost once this share of it is untenable. A puff of smoke at its door is not enough.
const SPOILT: f32 = 0.1;

pub(super) fn plugin(app: &mut App) {
    let scene = app.world().resource::<ActiveScene>().clone();
    let points = |shelter: &building::Shelter| {
        let (zone, plan) = (&scene.zones[shelter.zone as usize], &scene.plan);
        let (low, high) = zone.walkable.bounds().unwrap_or_default();
        let spacing = SPACING.max(((high - low).element_product() as f32 / MOST_POINTS).sqrt());
        let lattice = Lattice::covering((plan.local(low), plan.local(high)), spacing);
        let (patch, squares) = (zone.patch(plan), lattice.cells());
        let places =
            squares.filter_map(|square| plan.mesh.locate(zone.floor, lattice.centre(square)));
        places.filter(|&place| patch.contains(place)).chain(patch.spread([0.5; 3])).collect()
    };
    let points = indoors(&scene.building).map(points).collect();
    app.insert_resource(LostShelters { points, since: BTreeMap::new(), is_danger_located: false })
        .snapshot_resource::<LostShelters>(|lost| lost.since.len() * size_of::<(u32, f64)>())
        .add_figures(|world, figures| {
            let (building, lost) =
                (&world.resource::<ActiveScene>().building, world.resource::<LostShelters>());
            for (kind, all) in
                [("compartments", &building.compartments), ("refuges", &building.refuges)]
            {
                for shelter in all {
                    figures.set(
                        &[kind, &shelter.name, "lost"],
                        lost.since.get(&shelter.zone).copied(),
                    );
                }
            }
        });
}

fn indoors(building: &Building) -> impl Iterator<Item = &building::Shelter> {
    building.compartments.iter().chain(&building.refuges)
}

#[derive(Resource, Clone)]
pub struct LostShelters {
    /// Those of each compartment and then of each refuge, in the plan's own mesh.
    points: Arc<[Vec<Place>]>,
    /// By zone.
    since: BTreeMap<u32, f64>,
    /// Until there is a danger somewhere, nobody can tell which compartment is clear of it.
    is_danger_located: bool,
}

impl LostShelters {
    pub fn contains(&self, zone: u32) -> bool {
        self.since.contains_key(&zone)
    }

    /// Whether the zone of a compartment or a refuge is known to be a place of safety.
    pub fn is_safe(&self, building: &Building, zone: u32) -> bool {
        !self.contains(zone) && (self.is_danger_located || building.compartment_of(zone).is_none())
    }
}

pub(super) fn judge(
    (scene, site, parameters, clock): (Res<ActiveScene>, Res<Site>, Res<Tuning>, Res<BeatClock>),
    (hazards, dangers): (Res<Hazards>, Res<Dangers>),
    lost: ResMut<LostShelters>,
    mut people: Query<(&Motion, &mut Shelter, &mut Reasons)>,
) {
    if !clock.tick.is_multiple_of(clock.beats_in(INTERVAL)) {
        return;
    }
    let LostShelters { points, since, is_danger_located } = lost.into_inner();
    let now = Now::new(&site, &parameters, &clock);
    let is_untenable =
        |place: Place| !hazards.at(now, place).untenable(&parameters.tenability).is_empty();
    *is_danger_located |= !dangers.0.is_empty();
    let exposed: Vec<u32> = (people.iter())
        .filter_map(|(motion, shelter, _)| {
            shelter.refuge().filter(|_| shelter.is_done() && is_untenable(motion.place))
        })
        .collect();
    for (shelter, points) in indoors(&scene.building).zip(&**points) {
        if since.contains_key(&shelter.zone) {
            continue;
        }
        let area = &site.ground.zones[shelter.zone as usize].inside;
        let places = || points.iter().filter_map(|&point| site.place_from_plan(point));
        let holds_danger =
            dangers.0.iter().filter_map(|it| site.locate(it.centre)).any(|it| area.contains(it));
        // Where only its smoke is known, as from FDS, the fire is where that first shows.
        let seems_on_fire = !*is_danger_located
            && scene.building.compartment_of(shelter.zone).is_some()
            && places().any(|place| hazards.shows_smoke(now, place));
        let spoilt = places().filter(|&place| is_untenable(place)).count() as f32;
        if holds_danger
            || seems_on_fire
            || spoilt > SPOILT * points.len() as f32
            || exposed.contains(&shelter.zone)
        {
            since.insert(shelter.zone, now.time);
            *is_danger_located = true;
            for (_, mut own, mut reasons) in &mut people {
                if own.refuge() == Some(shelter.zone) {
                    *own = Shelter::None;
                    reasons.note(now.time, format!("{} is no longer safe", shelter.name));
                }
            }
        }
    }
}
