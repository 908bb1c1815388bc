//! What fire does to a building: doors burn through, and glass falls out.

use throng_geometry::mesh::Place;
use throng_scene::door::{Door, DoorState};

use super::{Hazards, Now};
use crate::prelude::*;
use crate::world::site::{Glazing, Site};
use crate::world::{BeatClock, HooksApp, SnapshotApp};

/// The seconds between checks.
const INTERVAL: f32 = 1.0;
/// Flames that radiate this many kW/m² do as much as hot air.
const SCORCHING: f32 = 20.0;
/// The air at a door is taken this many metres from it.
const FACE: f32 = 0.1;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Charring>()
        .snapshot_resource::<Charring>(|charring| size_of_val(&charring.0[..]))
        .add_figures(|world, figures| {
            for (door, charred) in
                world.resource::<Site>().doors.iter().zip(&world.resource::<Charring>().0)
            {
                charred
                    .failed
                    .into_iter()
                    .for_each(|time| figures.set(&["failed_doors", &door.name], time));
            }
        });
}

/// By door of the plan.
#[derive(Resource, Clone, Default)]
pub(super) struct Charring(Vec<Charred>);

#[derive(Clone, Copy, Default)]
struct Charred {
    seconds: f32,
    failed: Option<f64>,
}

pub(super) fn burn_through(
    (parameters, clock, hazards): (Res<Tuning>, Res<BeatClock>, Res<Hazards>),
    (site, mut charring): (ResMut<Site>, ResMut<Charring>),
) {
    let beats = clock.beats_in(INTERVAL);
    if !clock.tick.is_multiple_of(beats) {
        return;
    }
    let site = site.into_inner();
    let (now, plan, rules) =
        (Now::new(site, &parameters, &clock), site.plan.clone(), &parameters.fire);
    let is_over = |limit: f32, height: f32, place: Place| {
        let air = hazards.at_height(now, place, height).air;
        air.temperature >= limit || air.radiation >= SCORCHING
    };
    let locate = |floor: usize, at: Vec2| site.mesh().locate(floor, at);
    let is_attacked = |door: &Door| {
        let line = door.line.local(plan.origin);
        let aside = (line.b - line.a).normalize_or_zero().perp() * FACE;
        let mut faces = [aside, -aside]
            .into_iter()
            .filter_map(|aside| locate(door.floor, line.at(0.5) + aside));
        faces.any(|place| is_over(rules.door_burns, door.head, place))
    };
    charring.0.resize(plan.doors.len(), Charred::default());
    let mut failing = Vec::new();
    for (index, (door, charred)) in site.doors.iter().zip(&mut charring.0).enumerate() {
        if !door.low && !door.has_failed && is_attacked(door) {
            charred.seconds += beats as f32 * clock.dt();
            if charred.seconds > door.rating {
                charred.failed = Some(now.time);
                failing.push(index);
            }
        }
    }
    let breaks = |&index: &usize| {
        let window = &plan.windows[index];
        site.glazing[index] != Glazing::Broken
            && locate(window.floor, plan.local(window.inside))
                .is_some_and(|place| is_over(rules.glass_breaks, window.head, place))
    };
    let breaking: Vec<usize> = (0..plan.windows.len()).filter(breaks).collect();
    breaking.into_iter().for_each(|window| site.glazing[window] = Glazing::Broken);
    for door in failing {
        site.work_doors(|doors| {
            (doors[door].has_failed, doors[door].state) = (true, DoorState::Open)
        });
    }
}
