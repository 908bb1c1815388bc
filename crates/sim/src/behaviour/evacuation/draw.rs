//! How a building's provisions for an emergency look.

use std::sync::Arc;

use throng_model::prop::{Form, Prop, Rgb};
use throng_scene::fire::Mounting;
use throng_scene::zone::Zone;

use super::{Alarm, LostShelters};
use crate::prelude::*;
use crate::world::site::{Glazing, Site};
use crate::world::{ActiveScene, Clock, HooksApp};

const SAFE: Rgb = [60, 160, 110];
const WATER: Rgb = [90, 140, 210];
const FUEL: Rgb = [150, 115, 80];
const FAN: Rgb = [150, 190, 205];
const GLASS: Rgb = [140, 200, 235];
const UNGLAZED: Rgb = [235, 170, 60];
const SIGNAL: Rgb = [230, 50, 40];

pub(super) fn plugin(app: &mut App) {
    app.add_scenery(scenery).add_props(props);
}

fn outlines(scene: &ActiveScene, zone: &Zone, colour: Rgb) -> impl Iterator<Item = Prop> {
    zone.walkable.rings().map(move |ring| {
        let points = ring.iter().chain(ring.first()).map(|&at| scene.plan.local(at)).collect();
        Prop::new(zone.floor as u32, Form::Line { points, width: 0.12 }, colour)
    })
}

fn scenery(world: &World, props: &mut Vec<Prop>) {
    let scene = world.resource::<ActiveScene>();
    let paint = |zone: &Zone, colour| {
        Prop::new(
            zone.floor as u32,
            Form::Prism { area: Arc::new(zone.walkable.clone()), height: 0.0 },
            colour,
        )
    };
    let zone = |index: u32| &scene.zones[index as usize];
    for each in &scene.fire.combustibles {
        match each.on {
            Mounting::Floor => props.push(paint(&each.zone, FUEL)),
            Mounting::Walls | Mounting::Ceiling => props.extend(outlines(scene, &each.zone, FUEL)),
        }
    }
    for set in &scene.fire.sprinklers {
        let ring = |centre| Form::Ring { centre, radius: 0.08 };
        props
            .extend(set.heads.iter().map(|head| Prop::new(set.floor as u32, ring(head.at), WATER)));
    }
    props.extend(
        scene
            .fire
            .vents
            .iter()
            .filter(|vent| vent.fan.is_some())
            .map(|vent| paint(&vent.zone, FAN)),
    );
    for shelter in scene.building.refuges.iter().chain(&scene.building.assembly_points) {
        props.push(paint(zone(shelter.zone), SAFE).labelled(&shelter.name));
    }
}

fn props(world: &World, props: &mut Vec<Prop>) {
    let (scene, site, alarm) =
        (world.resource::<ActiveScene>(), world.resource::<Site>(), world.resource::<Alarm>());
    let (plan, time) = (&scene.plan, world.resource::<Clock>().time());
    for detector in &scene.building.detectors {
        let pulse = if alarm.sounding[detector.floor] { time.fract() as f32 } else { 0.0 };
        let ring = Form::Ring { centre: plan.local(detector.at), radius: 0.15 + pulse };
        props.push(Prop::new(detector.floor as u32, ring, SIGNAL));
    }
    for (window, &glazing) in plan.windows.iter().zip(&site.glazing) {
        let along = (window.line.b - window.line.a).as_vec2();
        let (centre, heading) = (plan.local(window.line.at(0.5)), libm::atan2f(along.y, along.x));
        // Walls are drawn cut down, so a window is set into what is left of them.
        let size = Vec3::new(along.length(), 0.5, 0.7);
        let colour = if glazing == Glazing::Shut { GLASS } else { UNGLAZED };
        props.push(Prop::new(
            window.floor as u32,
            Form::Block { centre, size, heading, lift: 0.45 },
            colour,
        ));
    }
    let is_storey = |floor: u32| plan.floors[floor as usize].landing_of.is_none();
    for (floor, _) in
        (0..).zip(&alarm.sounding).filter(|&(floor, &sounding)| sounding && is_storey(floor))
    {
        let corner = plan.floors[floor as usize].walkable.rings().flatten().next();
        props.extend(corner.map(|&at| {
            Prop::new(floor, Form::Marker { at: plan.local(at) }, SIGNAL).labelled("Alarm")
        }));
    }
    for compartment in &scene.building.compartments {
        let (colour, state) = match world.resource::<LostShelters>().contains(compartment.zone) {
            true => (SIGNAL, ", not safe"),
            false => (SAFE, ""),
        };
        let mut lines = outlines(scene, &scene.zones[compartment.zone as usize], colour);
        props
            .extend(lines.next().map(|line| line.labelled(format!("{}{state}", compartment.name))));
        props.extend(lines);
    }
    let mut arrow = |floor: usize, at: Vec2, onward: Vec2| {
        props.push(Prop::new(
            floor as u32,
            Form::Arrow { from: at - onward / 2.0, to: at + onward / 2.0, lift: 0.05 },
            SAFE,
        ));
    };
    for door in site.doors.iter() {
        door.onward
            .into_iter()
            .for_each(|onward| arrow(door.floor, plan.local(door.line.at(0.5)), onward));
    }
    for (surface, stair) in (plan.floors.len()..).zip(&plan.stairs) {
        let Some(onward) = site.belt(surface).map(Vec2::normalize) else {
            continue;
        };
        let [foot, head] = stair.foot_and_head().map(|at| plan.local(at));
        let outward = (head - foot).normalize() * 0.6;
        arrow(stair.floors[0], foot - outward, onward);
        arrow(stair.floors[1], head + outward, onward);
    }
}
