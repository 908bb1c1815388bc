//! Fires: growing discs of flame.

use bevy::prelude::*;

use super::{Danger, Dangers};
use crate::model::intervention::Intervention;
use crate::model::prop::{Form, Prop};
use crate::scene::fire::{Fire, usual_radius};
use crate::scene::text::same_name;
use crate::sim::site::Spot;
use crate::sim::{Clock, HooksApp, Pass, Script, SnapshotApp, Step};

/// The radius at ignition, and its growth a second. Both are ours.
const FIRST_RADIUS: f32 = 0.3;
const GROWTH: f32 = 0.05;

pub(super) fn plugin(app: &mut App) {
    let fires = app
        .world()
        .resource::<Script>()
        .fires
        .iter()
        .cloned()
        .map(Some)
        .collect();
    app.insert_resource(Fires(fires))
        .snapshot_resource::<Fires>(|_| 0)
        .on_intervention(light_or_put_out)
        .add_props(draw)
        .add_systems(Step, burn.in_set(Pass::Fire));
}

/// None where a fire has been put out, so that the others keep their numbers.
#[derive(Resource, Clone)]
struct Fires(Vec<Option<Fire>>);

impl Fires {
    fn burning(&self, scene: &Script, time: f64) -> impl Iterator<Item = Danger> {
        (0..).zip(&self.0).filter_map(move |(id, fire)| {
            let fire = fire.as_ref().filter(|fire| fire.start <= time)?;
            Some(Danger {
                kind: "fire",
                id,
                centre: Spot {
                    surface: fire.floor as u32,
                    at: scene.plan.local(fire.at),
                },
                radius: (FIRST_RADIUS + GROWTH * (time - fire.start) as f32).min(fire.radius),
            })
        })
    }
}

fn burn(fires: Res<Fires>, scene: Res<Script>, clock: Res<Clock>, mut dangers: ResMut<Dangers>) {
    dangers.0.extend(fires.burning(&scene, clock.time()));
}

fn light_or_put_out(world: &mut World, intervention: &Intervention) {
    match intervention {
        Intervention::StartFire { name, at, floor } => {
            let fire = Fire {
                name: name.clone(),
                floor: world.resource::<Script>().names.floor(floor),
                at: (*at).into(),
                start: world.resource::<Clock>().time(),
                radius: usual_radius(),
            };
            world.resource_mut::<Fires>().0.push(Some(fire));
        }
        Intervention::PutOut(name) => {
            for fire in &mut world.resource_mut::<Fires>().0 {
                fire.take_if(|fire| same_name(&fire.name, name));
            }
        }
        _ => {}
    }
}

fn draw(world: &World, props: &mut Vec<Prop>) {
    let burning = world
        .resource::<Fires>()
        .burning(world.resource(), world.resource::<Clock>().time());
    props.extend(burning.map(|Danger { centre, radius, .. }| {
        let flame = Form::Flame {
            centre: centre.at,
            radius,
            height: 1.0 + radius / 2.0,
        };
        Prop::new(centre.surface, flame, [255, 120, 20])
    }));
}
