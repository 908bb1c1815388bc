//! Escalators carry those who are on them.

use throng_model::frame::Posture;

use super::Moving;
use crate::prelude::*;
use crate::world::Step;
use crate::world::people::{Body, Conditions, Gait, Intent, Locomotion, Motion, Steering};
use crate::world::site::Site;

pub(super) fn plugin(app: &mut App) {
    let has_belts = |site: Res<Site>| !site.belts.is_empty();
    let ride = (carry.in_set(Moving::Board), set_down.in_set(Moving::Alight));
    app.init_resource::<Riders>().add_systems(Step, ride.distributive_run_if(has_belts));
}

/// Those whom an escalator carries in this beat, with the gaits that they go back to.
#[derive(Resource, Default)]
struct Riders(Vec<(Entity, Gait)>);

type Rider<'a> = (
    Entity,
    &'a Motion,
    (&'a Body, &'a Steering),
    &'a mut Intent,
    &'a mut Conditions,
    &'a mut Locomotion,
);

/// People stand on a running escalator, and move at its speed whatever their own.
fn carry(site: Res<Site>, mut riders: ResMut<Riders>, mut people: Query<Rider>) {
    for (entity, motion, (body, steering), mut intent, mut conditions, mut locomotion) in
        &mut people
    {
        if let Some(belt) = site.belt(site.mesh().surface_of(motion.place.cell)) {
            *intent = Intent { direction: belt.normalize(), effort: 1.0, ..*intent };
            conditions.pace = body.speed / steering.speed;
            let gait =
                if locomotion.posture == Posture::Down { Gait::Carried } else { Gait::Direct };
            riders.0.push((entity, std::mem::replace(&mut locomotion.gait, gait)));
        }
    }
}

fn set_down(mut riders: ResMut<Riders>, mut people: Query<&mut Locomotion>) {
    for (entity, gait) in riders.0.drain(..) {
        people.get_mut(entity).into_iter().for_each(|mut locomotion| locomotion.gait = gait);
    }
}
