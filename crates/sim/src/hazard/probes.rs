//! The air at the scene's probes: when it became untenable, and how it is at the end.

use throng_geometry::mesh::Place;
use throng_model::Figures;
use throng_model::tenability::Criterion;
use throng_scene::probe::Probe;

use super::sources::INTERVAL;
use super::{Environment, Hazards, Now};
use crate::prelude::*;
use crate::world::site::{Site, Spot};
use crate::world::{ActiveScene, BeatClock, HooksApp, SnapshotApp};

/// Clear air is reported as this many metres of visibility.
const CLEAR: f32 = 1000.0;

pub(super) fn plugin(app: &mut App) {
    let count = app.world().resource::<ActiveScene>().fire.probes.len();
    app.insert_resource(Onsets(vec![Default::default(); count]))
        .snapshot_resource::<Onsets>(|onsets| size_of_val(&onsets.0[..]))
        .add_figures(figures);
}

/// By probe and criterion, when it was first passed.
#[derive(Resource, Clone)]
pub(super) struct Onsets(Vec<[Option<f64>; Criterion::ALL.len()]>);

fn locate(site: &Site, probe: &Probe) -> Option<Place> {
    site.locate(Spot { surface: probe.floor as u32, at: site.plan.local(probe.at) })
}

pub(super) fn watch(
    (scene, site, parameters, clock): (Res<ActiveScene>, Res<Site>, Res<Tuning>, Res<BeatClock>),
    (hazards, mut onsets): (Res<Hazards>, ResMut<Onsets>),
) {
    if !clock.tick.is_multiple_of(clock.beats_in(INTERVAL)) {
        return;
    }
    let now = Now::new(&site, &parameters, &clock);
    for (probe, onsets) in scene.fire.probes.iter().zip(&mut onsets.0) {
        let here = locate(&site, probe).map(|place| hazards.at_height(now, place, probe.height));
        for criterion in here.unwrap_or_default().untenable(&parameters.tenability).iter() {
            onsets[criterion as usize].get_or_insert(now.time);
        }
    }
}

fn figures(world: &World, figures: &mut Figures) {
    let (scene, now) = (world.resource::<ActiveScene>(), Now::of(world));
    for (probe, onsets) in scene.fire.probes.iter().zip(&world.resource::<Onsets>().0) {
        let found = world.get_resource::<Hazards>().zip(locate(now.site, probe));
        let hot_layer = found.and_then(|(hazards, place)| hazards.hot_layer(now, place));
        let Environment { air, unknown, .. } = found
            .map(|(hazards, place)| hazards.at_height(now, place, probe.height))
            .unwrap_or_default();
        let mut set = |key: &[&str], value: Option<f64>| {
            figures.set(&[&["probes", &probe.name], key].concat(), value)
        };
        set(&["untenable"], onsets.iter().flatten().copied().reduce(f64::min));
        for (criterion, &onset) in Criterion::ALL.into_iter().zip(onsets) {
            set(&["by", criterion.key()], onset);
        }
        set(&["layer_height"], hot_layer.map(|layer| layer.height.into()));
        set(&["layer_temperature"], hot_layer.map(|layer| layer.air.temperature.into()));
        for (key, criterion, value) in [
            ("visibility", Criterion::Sight, air.visibility().min(CLEAR)),
            ("temperature", Criterion::Heat, air.temperature),
            ("radiation", Criterion::Radiation, air.radiation),
            ("co", Criterion::ToxicGas, air.co),
            ("hcn", Criterion::ToxicGas, air.hcn),
            ("o2", Criterion::Oxygen, air.o2),
        ] {
            set(&[key], (!unknown.criteria.contains(criterion)).then_some(value.into()));
        }
    }
}
