//! People who walk about a town on human-like trips, and the stranger who only seems to.
//!
//! A stroller is led from point to point of their trip; the waypoint graph does the rest.

mod debrief;
mod streets;
mod stroller;
mod suspect;
mod trail;

use throng_scene::group::Group;

use super::{OwnBehaviourApp, Priority};
use crate::prelude::*;
use crate::world::ActiveScene;

pub(super) fn plugin(app: &mut App) {
    let scene = app.world().resource::<ActiveScene>().clone();
    if scene.groups.iter().all(|group| group.goal.stroll.is_none()) {
        return;
    }
    app.insert_resource(streets::Towns::new(&scene))
        .add_plugins(stroller::plugin)
        .add_own_behaviour(Priority::STROLL, stroller::stroll);
    if scene.groups.iter().any(Group::hides_a_stranger) {
        app.add_plugins((suspect::plugin, trail::plugin, debrief::plugin))
            .add_own_behaviour(Priority::STROLL, (suspect::act, trail::extend).chain());
    }
}
