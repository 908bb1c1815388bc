//! Vehicles keep their timetables, and everyone else keeps out of their way.

mod dodge;

use throng_model::Figures;
use throng_model::prop::{Form, Prop};

use super::Moving;
use super::walkers::Walkers;
use crate::perception::Crowd;
use crate::prelude::*;
use crate::world::people::{Conditions, Destination, Gait, Intent, Route, Steering};
use crate::world::site::{Site, Spot};
use crate::world::{ActiveScene, BeatClock, Clock, HooksApp, SnapshotApp, Step};
use dodge::{Pedestrian, dodge};

/// The fastest that a vehicle shoves anybody, in metres a second.
const SHOVE: f32 = 4.0;

/// People within this many metres of a vehicle's side are watched for contact.
const WATCHED: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    let count = app.world().resource::<ActiveScene>().vehicles.len();
    if count > 0 {
        app.insert_resource(Closest(vec![f32::INFINITY; count]))
            .snapshot_resource::<Closest>(|closest| size_of_val(&closest.0[..]))
            .add_props(props)
            .add_figures(figures)
            .add_systems(Step, (give_way.in_set(Moving::Dodge), shove.in_set(Moving::Shove)));
    }
}

/// By vehicle, the least gap that there has been between it and anybody's body.
#[derive(Resource, Clone)]
struct Closest(Vec<f32>);

fn give_way(
    (scene, site, crowd): (Res<ActiveScene>, Res<Site>, Res<Crowd>),
    (clock, parameters): (Res<BeatClock>, Res<Tuning>),
    mut people: Query<(&Steering, &Conditions, &Route, &mut Intent)>,
) {
    let rules = &parameters.traffic;
    let forecasts = scene
        .vehicles
        .iter()
        .filter_map(|vehicle| vehicle.track.forecast(clock.time() as f32, rules.horizon));
    for forecast in forecasts {
        let (at, radius) = forecast.circle();
        let around = crowd.within(
            Spot { surface: forecast.surface, at },
            radius + rules.margin + dodge::BRISK * rules.horizon,
        );
        for member in around.map(|slot| &crowd.members[slot]).filter(|member| !member.ghost) {
            let Ok((steering, conditions, route, mut intent)) = people.get_mut(member.entity)
            else {
                continue;
            };
            let speed = steering.speed * conditions.pace;
            let pedestrian = Pedestrian {
                at: member.place.at,
                velocity: member.velocity,
                preferred: intent.direction * intent.effort * speed,
                arrives_in: match route.bound {
                    Destination::Stop(_) => intent.remaining / (intent.effort * speed).max(1e-3),
                    _ => f32::INFINITY,
                },
                speed,
                room: member.radius + rules.margin,
            };
            let can_go = |from: Vec2, to: Vec2| {
                let from =
                    site.mesh().locate(member.surface as usize, from).unwrap_or(member.place);
                site.is_clear(from, Spot { at: to, ..member.spot() })
            };
            // Somebody behind a wall has nothing to fear.
            let is_exposed = || {
                forecast.bodies.iter().any(|(_, body)| {
                    site.is_clear(member.place, Spot { at: body.centre, ..member.spot() })
                })
            };
            if let Some(velocity) = dodge(&forecast, &pedestrian, can_go).filter(|_| is_exposed()) {
                intent.direction = velocity.normalize_or(intent.direction);
                intent.effort = velocity.length() / speed.max(1e-3);
            }
        }
    }
}

/// Whoever would be touched after this beat is moved away, as far as walls and other bodies allow.
fn shove(
    (scene, crowd, clock): (Res<ActiveScene>, Res<Crowd>, Res<BeatClock>),
    mut walkers: ResMut<Walkers>,
    mut closest: ResMut<Closest>,
) {
    let [now, next] = [0, 1].map(|steps| clock.time_of(clock.tick + steps) as f32);
    for (vehicle, closest) in scene.vehicles.iter().zip(&mut closest.0) {
        let Some(((surface, before), (_, body))) =
            vehicle.track.at(now).zip(vehicle.track.at(next))
        else {
            continue;
        };
        for slot in crowd.within(Spot { surface, at: body.centre }, body.reach() + WATCHED) {
            let member = &crowd.members[slot];
            *closest = closest.min(before.clearance(member.place.at).0 - member.radius);
            if walkers.walkers[slot].gait != Gait::Scripted {
                let (clearance, away) =
                    body.clearance(member.place.at + walkers.velocities[slot] * clock.dt());
                walkers.velocities[slot] +=
                    away * ((member.radius - clearance) / clock.dt()).clamp(0.0, SHOVE);
            }
        }
    }
}

fn props(world: &World, props: &mut Vec<Prop>) {
    let time = world.resource::<Clock>().time() as f32;
    props.extend(world.resource::<ActiveScene>().vehicles.iter().filter_map(|vehicle| {
        let (floor, body) = vehicle.track.at(time)?;
        let heading = libm::atan2f(body.forward.y, body.forward.x);
        let block = Form::Block {
            centre: body.centre,
            size: (2.0 * body.half).extend(vehicle.height),
            heading,
            lift: 0.0,
        };
        Some(Prop::new(floor, block, [235, 200, 70]).labelled(&vehicle.name))
    }));
}

fn figures(world: &World, figures: &mut Figures) {
    for (vehicle, &gap) in
        world.resource::<ActiveScene>().vehicles.iter().zip(&world.resource::<Closest>().0)
    {
        figures.set(&["vehicles", &vehicle.name, "least_gap"], gap.min(WATCHED));
    }
}
