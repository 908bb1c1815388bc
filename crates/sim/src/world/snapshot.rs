//! Copies of the whole state, through a registry that any plugin can join.

use std::any::Any;
use std::sync::Arc;

use throng_model::random::Digest;

use super::people::{Motion, Person, Roster};
use super::site::Site;
use super::state_hash;
use crate::prelude::*;

type Part = Arc<dyn Any + Send + Sync>;
/// Copies one part of the state, given the people in the snapshot's order, and gives its size.
type Save = Arc<dyn Fn(&World, &[Entity]) -> (Part, usize) + Send + Sync>;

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
    restore: fn(&mut World, &[Entity], &Part),
}

#[derive(Resource, Default)]
pub(super) struct Registry {
    entries: Vec<Entry>,
}

/// Puts a plugin's state in snapshots, so that it is rewound with the rest.
pub trait SnapshotApp {
    /// Keeps a component of people.
    fn snapshot_component<T: Component + Clone>(&mut self) -> &mut Self;
    /// Keeps a component that every person starts with, for those in whom it is not the default.
    fn snapshot_rare_component<T: Component + Clone + Default + PartialEq>(&mut self) -> &mut Self;
    /// Keeps a resource, or its absence. `heap` gives the bytes that a copy allocates.
    fn snapshot_resource<T: Resource + Clone>(&mut self, heap: fn(&T) -> usize) -> &mut Self;
    /// Mixes a component of people into the state hash.
    fn hash_component<T: Component>(&mut self, mix: fn(&T, Digest) -> Digest) -> &mut Self;
}

impl SnapshotApp for App {
    fn snapshot_component<T: Component + Clone>(&mut self) -> &mut Self {
        keep_component::<T>(self, |_| true)
    }

    fn snapshot_rare_component<T: Component + Clone + Default + PartialEq>(&mut self) -> &mut Self {
        keep_component::<T>(self, |value| *value != T::default())
    }

    fn snapshot_resource<T: Resource + Clone>(&mut self, heap: fn(&T) -> usize) -> &mut Self {
        let save = move |world: &World, _: &[Entity]| {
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
        state_hash::add(self, mix);
        self
    }
}

fn keep_component<T: Component + Clone>(app: &mut App, is_kept: fn(&T) -> bool) -> &mut App {
    let entry = Entry {
        name: std::any::type_name::<T>(),
        save: Arc::new(move |world, people| save_component(world, people, is_kept)),
        restore: restore_component::<T>,
    };
    app.world_mut().get_resource_or_init::<Registry>().entries.push(entry);
    app
}

/// The values of one component, in the order of the snapshot's people.
struct Column<T> {
    /// The ranks of those who have it; none if everyone does.
    owners: Option<Vec<u32>>,
    values: Vec<T>,
}

fn save_component<T: Component + Clone>(
    world: &World,
    people: &[Entity],
    is_kept: fn(&T) -> bool,
) -> (Part, usize) {
    let held = (0..).zip(people).filter_map(|(rank, &entity)| {
        Some((rank, world.get::<T>(entity).filter(|value| is_kept(value))?.clone()))
    });
    let (mut owners, mut values): (Vec<u32>, Vec<T>) = held.unzip();
    owners.shrink_to_fit();
    values.shrink_to_fit();
    let owners = (owners.len() < people.len()).then_some(owners);
    let size = size_of_val(&values[..]) + owners.as_deref().map_or(0, size_of_val);
    (Arc::new(Column { owners, values }), size)
}

fn restore_component<T: Component + Clone>(world: &mut World, people: &[Entity], part: &Part) {
    let Some(Column::<T> { owners, values }) = part.downcast_ref() else {
        return;
    };
    let owner =
        |index: usize| people[owners.as_ref().map_or(index, |owners| owners[index] as usize)];
    world.insert_batch(
        values.iter().enumerate().map(|(index, value)| (owner(index), value.clone())),
    );
}

fn restore_resource<T: Resource + Clone>(world: &mut World, _: &[Entity], part: &Part) {
    match part.downcast_ref::<Option<T>>() {
        Some(Some(value)) => world.insert_resource(value.clone()),
        _ => _ = world.remove_resource::<T>(),
    }
}

pub fn take(world: &World) -> Snapshot {
    let site = world.resource::<Site>();
    let mut entities: Vec<Entity> = world.resource::<Roster>().entities().collect();
    entities.sort_by_cached_key(|&entity| {
        world.get(entity).map(|motion: &Motion| site.storage_order(motion.place))
    });
    let people: Arc<[Person]> =
        entities.iter().filter_map(|&entity| world.get(entity).copied()).collect();
    let mut snapshot = Snapshot { size: size_of_val(&*people), people, parts: Vec::new() };
    for entry in &world.resource::<Registry>().entries {
        let (part, size) = (entry.save)(world, &entities);
        snapshot.parts.push((entry.name, part));
        snapshot.size += size;
    }
    snapshot
}

pub fn restore(world: &mut World, snapshot: &Snapshot) {
    let present = std::mem::take(&mut *world.resource_mut::<Roster>());
    present.entities().for_each(|entity| _ = world.despawn(entity));
    let entities: Vec<Entity> = world.spawn_batch(snapshot.people.iter().copied()).collect();
    world
        .resource_mut::<Roster>()
        .extend(snapshot.people.iter().map(|person| person.id).zip(entities.iter().copied()));
    for entry in world.resource::<Registry>().entries.clone() {
        if let Some((_, part)) = snapshot.parts.iter().find(|(name, _)| *name == entry.name) {
            (entry.restore)(world, &entities, part);
        }
    }
}
