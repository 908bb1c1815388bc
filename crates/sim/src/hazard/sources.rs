//! The one interface to every hazard, whether modelled here or read from a file.

use rayon::prelude::*;
use std::sync::Arc;

use throng_document::same_name;
use throng_geometry::mesh::Place;
use throng_model::air::{Air, HEAD_HEIGHT};
use throng_model::intervention::Intervention;
use throng_model::parameters::{Parameters, Tenability};
use throng_model::prop::Prop;
use throng_model::tenability::{Criteria, Criterion, Unknown};
use throng_scene::door::DoorState;
use throng_scene::fire::RawFire;

use super::fire::Fires;
use super::smoke::{HotLayer, Shutter};
use super::{Danger, Dangers, others};
use crate::prelude::*;
use crate::world::columns::across_tables;
use crate::world::people::{Body, Motion};
use crate::world::site::{Glazing, Site, SwitchedOff};
use crate::world::{ActiveScene, BeatClock, Clock, HooksApp, SnapshotApp};

/// Hazards change, and each person feels them, once in this many seconds.
pub(super) const INTERVAL: f32 = 0.25;

/// No ceiling is as high as this.
const UNDER_CEILING: f32 = 1e3;

/// A closed door stands open while somebody's body is this near to it, in metres.
const DOOR_SWING: f32 = 0.1;

pub(super) fn plugin(app: &mut App) {
    app.snapshot_resource::<Hazards>(|hazards| hazards.fires.as_ref().map_or(0, Fires::heap_size))
        .on_intervention(intervene)
        .add_props(draw)
        .add_figures(|world, figures| {
            let hazards = world.get_resource::<Hazards>();
            Fires::figures(
                hazards.and_then(|hazards| hazards.fires.as_ref()),
                world.resource::<ActiveScene>(),
                figures,
            );
        });
    let scene = app.world().resource::<ActiveScene>().clone();
    let is_foreseen = scene.events.iter().any(|event| event.action.brings_hazard());
    let mut hazards = Hazards { is_foreseen, ..Hazards::default() };
    for fire in &scene.fire.fires {
        hazards.fires.get_or_insert_with(|| Fires::new(&scene)).light(&scene.plan, fire.clone());
    }
    if scene.fire.fds.is_some() {
        hazards.others.push((String::new(), Arc::new(others::Fds(scene.fire.clone()))));
    }
    if hazards.are_harmful() {
        app.insert_resource(hazards);
    }
}

/// What there is at a place that can harm or hinder.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Environment {
    pub air: Air,
    /// The depth of water, in metres.
    pub water: f32,
    /// What some source cannot say of the place.
    pub unknown: Unknown,
}

impl Environment {
    /// The criteria by which it is known to be untenable.
    pub fn untenable(&self, limits: &Tenability) -> Criteria {
        let air = &self.air;
        let is_toxic = air.co > limits.co
            || air.co2 > limits.co2
            || air.hcn > limits.hcn
            || air.irritants > limits.irritants;
        let judged = [
            (Criterion::Sight, air.visibility() < limits.visibility),
            (Criterion::Heat, air.temperature > limits.temperature),
            (Criterion::Radiation, air.radiation > limits.radiation),
            (Criterion::ToxicGas, is_toxic),
            (Criterion::Oxygen, air.o2 < limits.oxygen),
            (Criterion::Water, self.water > limits.water),
        ];
        judged.into_iter().filter(|&(_, is_past)| is_past).map(|(criterion, _)| criterion).collect()
    }
}

/// What a hazard needs to know of the present.
#[derive(Clone, Copy)]
pub struct Now<'a> {
    pub site: &'a Site,
    pub parameters: &'a Parameters,
    pub time: f64,
}

impl<'a> Now<'a> {
    pub fn new(site: &'a Site, parameters: &'a Parameters, clock: &BeatClock) -> Self {
        Self { site, parameters, time: clock.time() }
    }

    pub(super) fn of(world: &'a World) -> Self {
        let time = world.resource::<Clock>().time();
        Self { site: world.resource(), parameters: world.resource::<Tuning>(), time }
    }
}

pub(super) trait Hazard: Send + Sync {
    /// Makes `here` as much worse as this hazard makes a place, at a height above the floor.
    fn affect(&self, now: Now, place: Place, height: f32, here: &mut Environment) {
        self.affect_air(now, place, height, here);
    }

    /// The same, for those who ask only about the air.
    fn affect_air(&self, _now: Now, _place: Place, _height: f32, _here: &mut Environment) {}

    /// Whether it can make any place untenable.
    fn is_harmful(&self) -> bool {
        true
    }

    /// Adds the discs that people keep out of.
    fn list_dangers(&self, _now: Now, _dangers: &mut Vec<Danger>) {}

    /// Adds what shows of it, besides smoke and water.
    fn draw(&self, _now: Now, _props: &mut Vec<Prop>) {}
}

/// Absent until there is a hazard, so that a scene with none pays nothing.
#[derive(Resource, Clone, Default)]
pub struct Hazards {
    /// All fires share one body of air.
    fires: Option<Fires>,
    others: Vec<(String, Arc<dyn Hazard>)>,
    /// Whether an event of the scene brings one. Its margins count from when people left before it.
    is_foreseen: bool,
}

impl Hazards {
    fn all(&self) -> impl Iterator<Item = &dyn Hazard> {
        let fires = self.fires.iter().map(|fires| fires as &dyn Hazard);
        fires.chain(self.others.iter().map(|(_, hazard)| &**hazard))
    }

    pub fn are_harmful(&self) -> bool {
        self.is_foreseen || self.all().any(Hazard::is_harmful)
    }

    /// At the height at which a place is judged.
    pub fn at(&self, now: Now, place: Place) -> Environment {
        self.at_height(now, place, HEAD_HEIGHT)
    }

    /// So many metres above the floor, or under the ceiling if that is lower.
    pub fn at_height(&self, now: Now, place: Place, height: f32) -> Environment {
        let mut here = Environment::default();
        self.all().for_each(|hazard| hazard.affect(now, place, height, &mut here));
        here
    }

    /// The same, but without the radiation of flames, which is dear to find.
    pub fn air_at(&self, now: Now, place: Place, height: f32) -> Air {
        let mut here = Environment::default();
        self.all().for_each(|hazard| hazard.affect_air(now, place, height, &mut here));
        here.air
    }

    /// Where Throng's own smoke has reached.
    pub fn hot_layer(&self, now: Now, place: Place) -> Option<HotLayer> {
        self.fires.as_ref()?.hot_layer(now, place)
    }

    /// Whether there is smoke enough under the ceiling to be noticed.
    pub fn shows_smoke(&self, now: Now, place: Place) -> bool {
        self.air_at(now, place, UNDER_CEILING).smoke >= now.parameters.response.noticed_smoke
    }

    /// The extinction along a clear line of sight, times its length. Each end has its height.
    pub fn optical_depth(
        &self,
        now: Now,
        (mut place, eye): (Place, f32),
        (to, height): (Vec2, f32),
    ) -> f32 {
        let (from, mut depth) = (place.at, 0.0);
        let length = (to - from).extend(height - eye).length();
        let count = length.ceil().max(1.0);
        for share in (0..count as u32).map(|index| (index as f32 + 0.5) / count) {
            let at = from.lerp(to, share);
            place = Place { cell: now.site.mesh().trace_over(place, at, |_| true).cell, at };
            depth += self.air_at(now, place, eye.lerp(height, share)).smoke * length / count;
        }
        depth
    }

    /// The names of the fires that burn, with their floors and where they started.
    pub fn burning(&self, time: f64) -> impl Iterator<Item = &throng_scene::fire::Fire> {
        self.fires.iter().flat_map(move |fires| fires.burning(time))
    }
}

pub(super) fn advance(
    (site, parameters, clock): (Res<Site>, Res<Tuning>, Res<BeatClock>),
    (mut hazards, mut dangers): (ResMut<Hazards>, ResMut<Dangers>),
    (scene, switches): (Res<ActiveScene>, Res<SwitchedOff>),
    people: Query<(&Motion, &Body)>,
) {
    let now = Now::new(&site, &parameters, &clock);
    let beats = clock.beats_in(INTERVAL);
    if let Some(fires) = hazards.fires.as_mut().filter(|_| clock.tick.is_multiple_of(beats)) {
        let doors = door_openness(now, &people);
        let openness = |shutter| match shutter {
            Shutter::None => 1.0,
            Shutter::Door(door) => doors[door].into(),
            Shutter::Exit(exit) if site.shut_exits[exit] => parameters.smoke.door_leak.into(),
            Shutter::Exit(_) => 1.0,
            Shutter::Window(window) => (site.glazing[window] != Glazing::Shut).into(),
            Shutter::Vent(vent) => (!switches.contains(&scene.fire.vents[vent].name)).into(),
        };
        fires.advance(now, &openness, &switches, beats as f64 * clock.beat);
    }
    hazards.all().for_each(|hazard| hazard.list_dangers(now, &mut dangers.0));
}

/// How open each door is to air, from 0 to 1.
fn door_openness(now: Now, people: &Query<(&Motion, &Body)>) -> Vec<f32> {
    let doors = &now.site.doors;
    let leak = now.parameters.smoke.door_leak;
    let is_open = |door: &throng_scene::door::Door| door.low || door.state == DoorState::Open;
    let mut openness: Vec<f32> =
        doors.iter().map(|door| if is_open(door) { 1.0 } else { leak }).collect();
    if now.site.has_closed_doors() {
        let held = |(&Motion { place, .. }, &Body { radius, .. }): (&Motion, &Body)| {
            now.site.mesh().walls_near(place.cell).iter().filter_map(move |wall| {
                let gate = wall.gate.filter(|&gate| now.site.is_closed(gate))?;
                (wall.segment.distance(place.at) < radius + DOOR_SWING).then_some(gate)
            })
        };
        let gates: Vec<_> = across_tables(people.contiguous_iter()).flat_map_iter(held).collect();
        gates.into_iter().for_each(|gate| openness[gate as usize] = 1.0);
    }
    openness
}

fn intervene(world: &mut World, intervention: &Intervention) {
    let scene = world.resource::<ActiveScene>().clone();
    let clock = *world.resource::<Clock>();
    if let Some(raw) = RawFire::lit_by(intervention, clock.time()) {
        let fire = scene.fire.fire(&mut scene.checker(), &raw, &scene.plan.floors);
        let fires = &mut world.get_resource_or_init::<Hazards>().into_inner().fires;
        fires.get_or_insert_with(|| Fires::new(&scene)).light(&scene.plan, fire);
    }
    if let Some(named) = others::started_by(intervention, &scene, &clock) {
        world.get_resource_or_init::<Hazards>().others.push(named);
    }
    let extinguisher = world.resource::<Tuning>().fire.extinguisher.into();
    let Some(mut hazards) = world.get_resource_mut::<Hazards>() else {
        return;
    };
    match intervention {
        Intervention::PutOut(name) => {
            // One that has yet to start never does.
            hazards
                .fires
                .iter_mut()
                .for_each(|fires| fires.put_out(name, f64::INFINITY, f64::INFINITY))
        }
        Intervention::Extinguish(name) => hazards
            .fires
            .iter_mut()
            .for_each(|fires| fires.put_out(name, extinguisher, clock.time())),
        Intervention::EndDanger(name) => {
            hazards.others.retain(|(other, _)| !same_name(other, name))
        }
        _ => {}
    }
}

fn draw(world: &World, props: &mut Vec<Prop>) {
    let hazards = world.get_resource::<Hazards>().into_iter().flat_map(Hazards::all);
    hazards.for_each(|hazard| hazard.draw(Now::of(world), props));
}
