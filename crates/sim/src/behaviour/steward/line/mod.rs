//! Lines of stewards, and their orders.

mod draw;
mod orders;

use throng_document::same_name;
use throng_geometry::Segment;
use throng_model::frame::PersonId;
use throng_model::intervention::Intervention;
use throng_scene::Scene;
use throng_scene::door::{Door, DoorState};
use throng_scene::venue::post::{Post, RawPost};

use crate::prelude::*;
use crate::world::site::{Site, add_barrier};
use crate::world::{ActiveScene, HooksApp, Phase, SnapshotApp, Step};

pub(super) fn plugin(app: &mut App) {
    let scene = app.world().resource::<ActiveScene>();
    let posts =
        Lines(scene.venue.posts.iter().map(|post| StewardLine::new(scene, post.clone())).collect());
    app.insert_resource(posts)
        .snapshot_resource::<Lines>(|posts| size_of_val(&posts.0[..]))
        .on_intervention(apply)
        .add_props(draw::props)
        .add_figures(draw::figures)
        .add_systems(Step, orders::instruct.in_set(Phase::Marshal));
}

#[derive(Resource, Clone)]
pub struct Lines(Vec<StewardLine>);

/// The stewards at one post.
#[derive(Clone)]
struct StewardLine {
    post: Post,
    line: Segment,
    order: Order,
    /// The gate of their barrier, once they have formed a cordon.
    gate: Option<usize>,
    /// How many people they may let through now.
    credit: f32,
    /// Those waved through, each with the time at which that lapses.
    waved: Vec<(PersonId, f64)>,
    /// How many wait for them now, and the most that ever did.
    held: usize,
    peak_held: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Order {
    Release,
    Hold,
    /// In persons a second.
    Meter(f32),
    Cordon,
    /// Indices into the scene's exits and foci.
    ToExit(u32),
    ToFocus(u8),
}

impl StewardLine {
    fn new(scene: &Scene, post: Post) -> Self {
        Self {
            line: post.line.local(scene.plan.origin),
            post,
            order: Order::Release,
            gate: None,
            credit: 0.0,
            waved: Vec::new(),
            held: 0,
            peak_held: 0,
        }
    }
}

fn apply(world: &mut World, intervention: &Intervention) {
    let scene = world.resource::<ActiveScene>().clone();
    if let Some(raw) = RawPost::set_up_by(intervention) {
        let stewards = StewardLine::new(&scene, raw.check(&mut scene.checker(), &scene.plan));
        // Stewards who are posted again leave their old line.
        give(world, &raw.name, Order::Release);
        let posts = &mut world.resource_mut::<Lines>().into_inner().0;
        posts.retain(|other| !same_name(&other.post.name, &raw.name));
        posts.push(stewards);
    }
    match intervention {
        Intervention::Release(post) => give(world, post, Order::Release),
        Intervention::Hold(post) => give(world, post, Order::Hold),
        Intervention::Meter(post, rate) => give(world, post, Order::Meter(*rate)),
        Intervention::Cordon(post) => give(world, post, Order::Cordon),
        Intervention::Divert(post, to) => {
            let exit = scene.names.index("exit", to).map(|exit| Order::ToExit(exit as u32));
            let focus = scene.names.index("focus", to).map(|focus| Order::ToFocus(focus as u8));
            give(world, post, exit.or(focus).unwrap_or(Order::Release));
        }
        _ => {}
    }
}

fn give(world: &mut World, name: &str, order: Order) {
    world.resource_scope(|world, mut posts: Mut<Lines>| {
        let Some(stewards) =
            posts.0.iter_mut().find(|stewards| same_name(&stewards.post.name, name))
        else {
            return;
        };
        (stewards.order, stewards.held) = (order, 0);
        // A cordon is a barrier, so that people who see it look for another way.
        if order == Order::Cordon && stewards.gate.is_none() {
            let Post { name, floor, line, .. } = &stewards.post;
            stewards.gate = Some(world.resource::<Site>().doors.len());
            add_barrier(world, Door::barrier(&format!("the cordon at {name}"), *floor, *line));
        }
        if let Some(gate) = stewards.gate {
            let state = if order == Order::Cordon { DoorState::Locked } else { DoorState::Open };
            world.resource_mut::<Site>().work_doors(|doors| doors[gate].state = state);
        }
    });
}
