//! Copies of the whole state, through a registry that any plugin can join.

use std::any::Any;
use std::sync::Arc;

use bevy::prelude::*;

use super::people::{Person, Roster};
use crate::model::random::Digest;

type Part = Arc<dyn Any + Send + Sync>;
/// Copies one part of the state, and gives its size.
type Save = Arc<dyn Fn(&World) -> (Part, usize) + Send + Sync>;
type Mix = Arc<dyn Fn(EntityRef, Digest) -> Digest + Send + Sync>;

/// The state of a simulation between two steps.
#[derive(Clone)]
pub struct Snapshot {
    people: Arc<[Person]>,
    parts: Vec<(&'static str, Part)>,
    size: usize,
}

impl Snapshot {
    /// About how many bytes it holds, leaving out what it shares with the scene.
    pub fn size(&self) -> usize {
        self.size
    }
}

#[derive(Clone)]
struct Entry {
    name: &'static str,
    save: Save,
    restore: fn(&mut World, &Part),
}

#[derive(Resource, Default)]
pub(super) struct Registry {
    entries: Vec<Entry>,
    digests: Vec<Mix>,
}

/// Puts a plugin's state in snapshots, so that it is rewound with the rest.
pub trait SnapshotApp {
    /// Keeps a component of people.
    fn snapshot_component<T: Component + Clone>(&mut self) -> &mut Self;
    /// Keeps a resource, or its absence. `heap` gives the bytes that a copy allocates.
    fn snapshot_resource<T: Resource + Clone>(&mut self, heap: fn(&T) -> usize) -> &mut Self;
    /// Mixes a component of people into the state hash.
    fn hash_component<T: Component>(&mut self, mix: fn(&T, Digest) -> Digest) -> &mut Self;
}

impl SnapshotApp for App {
    fn snapshot_component<T: Component + Clone>(&mut self) -> &mut Self {
        let entry = Entry {
            name: std::any::type_name::<T>(),
            save: Arc::new(save_component::<T>),
            restore: restore_component::<T>,
        };
        self.world_mut().get_resource_or_init::<Registry>().entries.push(entry);
        self
    }

    fn snapshot_resource<T: Resource + Clone>(&mut self, heap: fn(&T) -> usize) -> &mut Self {
        let save = move |world: &World| {
            let value = world.get_resource::<T>();
            (Arc::new(value.cloned()) as Part, size_of::<T>() + value.map_or(0, heap))
        };
        let entry = Entry {
            name: std::any::type_name::<T>(),
            save: Arc::new(save),
            restore: restore_resource::<T>,
        };
        self.world_mut().get_resource_or_init::<Registry>().entries.push(entry);
        self
    }

    fn hash_component<T: Component>(&mut self, mix: fn(&T, Digest) -> Digest) -> &mut Self {
        let digest = move |person: EntityRef, digest| {
            person.get().map_or(digest, |value| mix(value, digest))
        };
        self.world_mut().get_resource_or_init::<Registry>().digests.push(Arc::new(digest));
        self
    }
}

/// The values of one component, in the roster's order.
struct Column<T> {
    /// The ranks of those who have it; none if everyone does.
    owners: Option<Vec<u32>>,
    values: Vec<T>,
}

fn save_component<T: Component + Clone>(world: &World) -> (Part, usize) {
    let roster = world.resource::<Roster>();
    let held = (0..)
        .zip(roster.entities())
        .filter_map(|(rank, entity)| Some((rank, world.get::<T>(entity)?.clone())));
    let (mut owners, mut values): (Vec<u32>, Vec<T>) = held.unzip();
    owners.shrink_to_fit();
    values.shrink_to_fit();
    let owners = (owners.len() < roster.len()).then_some(owners);
    let size = size_of_val(&values[..]) + owners.as_deref().map_or(0, size_of_val);
    (Arc::new(Column { owners, values }), size)
}

fn restore_component<T: Component + Clone>(world: &mut World, part: &Part) {
    let Some(Column::<T> { owners, values }) = part.downcast_ref() else {
        return;
    };
    let entities: Vec<Entity> = world.resource::<Roster>().entities().collect();
    let owner =
        |index: usize| entities[owners.as_ref().map_or(index, |owners| owners[index] as usize)];
    world.insert_batch(
        values.iter().enumerate().map(|(index, value)| (owner(index), value.clone())),
    );
}

fn restore_resource<T: Resource + Clone>(world: &mut World, part: &Part) {
    match part.downcast_ref::<Option<T>>() {
        Some(Some(value)) => world.insert_resource(value.clone()),
        _ => _ = world.remove_resource::<T>(),
    }
}

pub(super) fn take(world: &World) -> Snapshot {
    let entities = world.resource::<Roster>().entities();
    let people: Arc<[Person]> = entities.filter_map(|entity| world.get(entity).copied()).collect();
    let mut snapshot = Snapshot { size: size_of_val(&*people), people, parts: Vec::new() };
    for entry in &world.resource::<Registry>().entries {
        let (part, size) = (entry.save)(world);
        snapshot.parts.push((entry.name, part));
        snapshot.size += size;
    }
    snapshot
}

pub(super) fn restore(world: &mut World, snapshot: &Snapshot) {
    let present = std::mem::take(&mut *world.resource_mut::<Roster>());
    present.entities().for_each(|entity| _ = world.despawn(entity));
    let entities: Vec<Entity> = world.spawn_batch(snapshot.people.iter().copied()).collect();
    world
        .resource_mut::<Roster>()
        .extend(snapshot.people.iter().map(|person| person.id).zip(entities));
    for entry in world.resource::<Registry>().entries.clone() {
        if let Some((_, part)) = snapshot.parts.iter().find(|(name, _)| *name == entry.name) {
            (entry.restore)(world, part);
        }
    }
}

/// Mixes one person's state into `digest`.
pub(super) fn digest(world: &World, person: Entity, digest: Digest) -> Digest {
    let mixers = world.resource::<Registry>().digests.iter();
    mixers.fold(digest, |digest, mix| mix(world.entity(person), digest))
}
