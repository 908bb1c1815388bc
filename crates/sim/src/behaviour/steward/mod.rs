//! Stewards. They calm those who see them, rouse and direct everyone in earshot, stand at posts and
//! sweep rooms. Along a line, they hold a crowd back or divert it.

mod calming;
mod draw;
mod line;
mod rounds;

use std::sync::Arc;

use throng_model::frame::{PersonId, Posture};
use throng_model::intervention::Intervention;
use throng_scene::placement::{Placement, Spots, Timing};

use super::evacuation::{GiveCues, is_alert};
use super::{OwnBehaviourApp, Priority};
use crate::emotion::{Composed, TakeIn};
use crate::prelude::*;
use crate::world::people::{Arrivals, Locomotion, Motion, Newcomers, Person};
use crate::world::site::{Site, Spot};
use crate::world::{ActiveScene, Clock, HooksApp, Phase, SnapshotApp, StateApp, Step};

pub use line::Lines;
pub(super) use rounds::rouse;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Summons>()
        .snapshot_resource::<Summons>(|_| 0)
        .add_state::<Steward>()
        .on_intervention(send)
        .add_plugins((line::plugin, draw::plugin))
        .add_systems(Step, initialise.in_set(Phase::Initialise))
        .add_systems(Step, calming::calm.in_set(Phase::Feel).before(TakeIn))
        .add_systems(Step, rouse.run_if(is_alert).in_set(GiveCues))
        .add_own_behaviour(Priority::STEWARD, rounds::do_rounds.run_if(is_alert));
}

#[derive(Component, Clone, Copy, Debug, Default, Serialize)]
#[require(Composed)]
pub struct Steward {
    /// The exit that they send people to.
    exit: Option<u32>,
    /// Where they have been sent to stand, before any rooms.
    post: Option<Spot>,
    /// How many of their group's rooms they have cleared.
    cleared: u32,
    /// The person, or the spot, that they walk to in the present room.
    aim: Option<Spot>,
    /// When they last had somebody to tell.
    busy_at: f32,
}

/// Stewards who have been called in, and have yet to enter.
#[derive(Resource, Clone, Default)]
struct Summons(Vec<(PersonId, Steward)>);

fn initialise(
    mut commands: Commands,
    (scene, newcomers, mut summons): (Res<ActiveScene>, Res<Newcomers>, ResMut<Summons>),
    people: Query<(Entity, &Person)>,
) {
    for (entity, person) in people.iter_many(newcomers.iter()) {
        let group = &scene.groups[person.group as usize];
        let (response, is_steward) =
            (&group.response, group.mind.steward || group.response.has_duty());
        let called =
            summons.0.extract_if(.., |(id, _)| *id == person.id).next().map(|(_, steward)| steward);
        if let Some(steward) = called
            .or(is_steward.then(|| Steward { exit: response.directs_to, ..Default::default() }))
        {
            commands.entity(entity).insert(steward);
        }
    }
}

/// Posts the nearest steward who has no post, or a new one.
fn send(world: &mut World, intervention: &Intervention) {
    let Intervention::SendSteward { at, floor, exit } = intervention else {
        return;
    };
    let (scene, site) = (world.resource::<ActiveScene>().clone(), world.resource::<Site>().clone());
    let (floor, time) = (scene.names.floor(floor), world.resource::<Clock>().time());
    let post = Spot { surface: floor as u32, at: scene.plan.local(*at) };
    let exit =
        exit.as_ref().and_then(|name| scene.names.index("exit", name)).map(|exit| exit as u32);
    let distance = |motion: &Motion| site.remoteness(site.spot(motion.place), post);
    let mut stewards = world.query::<(&Person, &Motion, &Locomotion, &mut Steward)>();
    let free = stewards.iter_mut(world).filter(|(.., locomotion, steward)| {
        locomotion.posture != Posture::Down && steward.post.is_none()
    });
    let nearest =
        free.min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)).then(a.0.id.cmp(&b.0.id)));
    let posted = |steward: Steward| Steward {
        exit: exit.or(steward.exit),
        post: Some(post),
        busy_at: time as f32,
        ..steward
    };
    if let Some((.., mut steward)) = nearest {
        *steward = posted(*steward);
        return;
    }
    let placement = Placement {
        count: 1,
        floor,
        spots: Spots::Given(Arc::new([(*at).into()])),
        timing: Timing::AtOnce,
    };
    let mut arrivals = world.resource_mut::<Arrivals>();
    let id = arrivals.next_id();
    arrivals.add(&scene, scene.groups.len() as u32 - 1, placement, time);
    world.resource_mut::<Summons>().0.push((id, posted(Steward::default())));
}
