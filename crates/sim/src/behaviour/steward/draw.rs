//! How stewards and their posts are marked.

use throng_model::prop::{Form, Prop, Rgb};

use super::Steward;
use crate::prelude::*;
use crate::world::HooksApp;
use crate::world::people::Motion;
use crate::world::site::Site;

pub(super) const VEST: Rgb = [214, 255, 40];

pub(super) fn plugin(app: &mut App) {
    app.add_props(props);
}

fn props(world: &World, props: &mut Vec<Prop>) {
    let site = world.resource::<Site>();
    let Some(mut stewards) = world.try_query::<(&Motion, &Steward)>() else {
        return;
    };
    for (motion, steward) in stewards.iter(world) {
        let floor = site.plan.floor_of(site.mesh().surface_of(motion.place.cell)) as u32;
        props.push(Prop::new(floor, Form::Ring { centre: motion.place.at, radius: 0.45 }, VEST));
        props.extend(
            steward.post.map(|post| Prop::new(post.surface, Form::Marker { at: post.at }, VEST)),
        );
    }
}
