//! What lifts show, and their figures.

use std::sync::Arc;

use throng_model::Figures;
use throng_model::prop::{Form, Prop, Rgb};

use crate::behaviour::Passenger;
use crate::prelude::*;
use crate::world::inspect::Inspection;
use crate::world::people::Aboard;
use crate::world::site::{Cars, Service};
use crate::world::{ActiveScene, HooksApp, SnapshotApp};

const IN_SERVICE: Rgb = [90, 140, 210];
const OUT_OF_SERVICE: Rgb = [150, 150, 155];
/// The height of a car, and the thickness of its frame.
const HEIGHT: f32 = 2.2;
const FRAME: f32 = 0.08;

pub(super) fn plugin(app: &mut App) {
    let lifts = app.world().resource::<ActiveScene>().building.lifts.len();
    app.insert_resource(Log(vec![Record::default(); lifts]))
        .snapshot_resource::<Log>(|log| size_of_val(&log.0[..]))
        .add_view(|world, person, view| {
            if let Some(&Aboard(lift)) = person.get() {
                view.height = world.resource::<Cars>()[lift as usize].height;
            }
        })
        .add_inspection(tell)
        .add_scenery(landings)
        .add_props(cars)
        .add_figures(figures);
}

/// By lift.
#[derive(Resource, Clone)]
pub(super) struct Log(pub Vec<Record>);

#[derive(Clone, Copy, Default)]
pub(super) struct Record {
    pub carried: u32,
    waits: Mean,
    round_trips: Mean,
    /// When it last stopped at its own floor, unless it has stood idle since.
    left_home: Option<f64>,
}

#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f64,
    count: u32,
}

impl Mean {
    fn add(&mut self, value: f64) {
        (self.sum, self.count) = (self.sum + value, self.count + 1);
    }

    fn value(self) -> Option<f64> {
        (self.count > 0).then(|| (self.sum / f64::from(self.count) * 1e3).round() / 1e3)
    }
}

impl Record {
    pub fn note_boarding(&mut self, waited: f64) {
        self.waits.add(waited);
    }

    pub fn note_stop(&mut self, is_home: bool, time: f64) {
        if is_home && let Some(before) = self.left_home.replace(time) {
            self.round_trips.add(time - before);
        }
    }

    pub fn note_rest(&mut self) {
        self.left_home = None;
    }
}

fn figures(world: &World, figures: &mut Figures) {
    let lifts = &world.resource::<ActiveScene>().building.lifts;
    for (lift, record) in lifts.iter().zip(&world.resource::<Log>().0) {
        figures.set(&["lifts", &lift.name, "count"], record.carried);
        figures.set(&["lifts", &lift.name, "wait"], record.waits.value());
        figures.set(&["lifts", &lift.name, "round_trip"], record.round_trips.value());
    }
}

fn tell(world: &World, person: EntityRef, inspection: &mut Inspection) {
    let scene = world.resource::<ActiveScene>();
    if let Some(trip) = person.get::<Passenger>().and_then(|passenger| passenger.trip) {
        let lift = &scene.building.lifts[trip.lift];
        let floor = &scene.plan.floors[lift.landings[trip.to].floor].name;
        inspection.facts.push(("By lift", format!("{} to {floor}", lift.name)));
    }
}

fn landings(world: &World, props: &mut Vec<Prop>) {
    let scene = world.resource::<ActiveScene>();
    for landing in scene.building.lifts.iter().flat_map(|lift| &lift.landings) {
        let area = Arc::new(scene.zones[landing.zone as usize].walkable.clone());
        props.push(Prop::new(landing.floor as u32, Form::Prism { area, height: 0.0 }, IN_SERVICE));
    }
}

/// Each is an open frame, so that its riders show. It belongs to the landing that it is at or above.
fn cars(world: &World, props: &mut Vec<Prop>) {
    let scene = world.resource::<ActiveScene>();
    for (lift, car) in scene.building.lifts.iter().zip(world.resource::<Cars>().iter()) {
        let below = lift.landings.iter().rfind(|landing| landing.elevation <= car.height);
        let landing = below.unwrap_or(&lift.landings[0]);
        let zone = &scene.zones[landing.zone as usize];
        let Some((low, high)) = zone.walkable.bounds() else { continue };
        let (centre, size) = (scene.plan.local(zone.centre()), (high - low).as_vec2());
        let colour = if car.answers_calls() { IN_SERVICE } else { OUT_OF_SERVICE };
        let block = |centre, size| {
            let lift = car.height - landing.elevation - FRAME + 0.02;
            Prop::new(
                landing.floor as u32,
                Form::Block { centre, size, heading: 0.0, lift },
                colour,
            )
        };
        let state = match car.service {
            Service::Normal | Service::Evacuating => "",
            Service::Recalled => ", recalled",
            Service::Off => ", out of service",
        };
        props.push(block(centre, size.extend(FRAME)).labelled(format!("{}{state}", lift.name)));
        for corner in [Vec2::ONE, Vec2::NEG_ONE, Vec2::ONE.perp(), Vec2::NEG_ONE.perp()] {
            let post = centre + corner * (size - FRAME) / 2.0;
            props.push(block(post, Vec2::splat(FRAME).extend(HEIGHT)));
        }
    }
}
