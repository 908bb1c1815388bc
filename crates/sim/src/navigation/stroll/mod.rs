//! People who walk about a town on human-like trips, and the stranger who only seems to.
//!
//! A stroller is led from point to point of their trip; the waypoint graph does the rest.

mod debrief;
mod stranger;
mod streets;
mod stroller;
mod trail;

use throng_scene::group::Group;

use crate::prelude::*;
use crate::{Pass, Script, Step};

pub(super) fn plugin(app: &mut App) {
    let scene = app.world().resource::<Script>().clone();
    if scene.groups.iter().all(|group| group.goal.stroll.is_none()) {
        return;
    }
    app.insert_resource(streets::Towns::new(&scene)).add_plugins(stroller::plugin);
    if scene.groups.iter().any(Group::hides_a_stranger) {
        app.add_plugins((stranger::plugin, trail::plugin, debrief::plugin)).add_systems(
            Step,
            (stranger::act, trail::extend).chain().after(stroller::stroll).in_set(Pass::Stroll),
        );
    }
}
