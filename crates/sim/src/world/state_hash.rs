//! One number that differs if anybody's state does.

use std::sync::Arc;

use postcard::ser_flavors::Flavor;
use rayon::prelude::*;
use throng_model::random::Digest;

use super::SnapshotApp;
use super::people::Person;
use crate::prelude::*;

/// Sums one component's digests over one person, or over everyone.
type Sum = Arc<dyn Fn(&World, Option<Entity>) -> u64 + Send + Sync>;

#[derive(Resource, Default)]
struct Sums(Vec<Sum>);

#[cfg(test)]
#[derive(Resource, Default)]
pub struct Covered(pub Vec<std::any::TypeId>);

pub trait StateApp {
    /// Makes a component part of each person's state: snapshots keep it, and the state hash covers
    /// every field of it.
    fn add_state<T: Component + Clone + Serialize>(&mut self) -> &mut Self;
    /// The same, for a component that every person starts with and that few ever change.
    fn add_rare_state<T: Component + Clone + Serialize + Default + PartialEq>(
        &mut self,
    ) -> &mut Self;
}

impl StateApp for App {
    fn add_state<T: Component + Clone + Serialize>(&mut self) -> &mut Self {
        self.snapshot_component::<T>().hash_component::<T>(mix_fields)
    }

    fn add_rare_state<T: Component + Clone + Serialize + Default + PartialEq>(
        &mut self,
    ) -> &mut Self {
        self.snapshot_rare_component::<T>().hash_component::<T>(mix_fields)
    }
}

pub fn mix_fields<T: Serialize>(value: &T, digest: Digest) -> Digest {
    postcard::serialize_with_flavor(value, Mixer { digest, word: 0, bytes: 0 })
        .expect("state is plain data")
}

/// Mixes in the bytes of a value, eight at a time.
struct Mixer {
    digest: Digest,
    word: u64,
    bytes: u64,
}

impl Flavor for Mixer {
    type Output = Digest;

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        (self.word, self.bytes) = (self.word << 8 | u64::from(byte), self.bytes + 1);
        if self.bytes.is_multiple_of(8) {
            self.digest = self.digest.with(self.word);
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<Digest> {
        Ok(self.digest.with(self.word).with(self.bytes))
    }
}

pub(super) fn add<T: Component>(app: &mut App, mix: fn(&T, Digest) -> Digest) {
    #[cfg(test)]
    app.world_mut().get_resource_or_init::<Covered>().0.push(std::any::TypeId::of::<T>());
    let sums = &mut app.world_mut().get_resource_or_init::<Sums>().into_inner().0;
    let kind = Digest(sums.len() as u64);
    let digest = move |(person, value): (&Person, &T)| mix(value, kind.with(person.id.0.into())).0;
    sums.push(Arc::new(move |world, one| match one {
        Some(one) => world.get(one).zip(world.get(one)).map_or(0, digest),
        None => world
            .try_query::<(&Person, &T)>()
            .map_or(0, |mut everyone| everyone.iter(world).map(digest).fold(0, u64::wrapping_add)),
    }));
}

/// A hash of one person's state. Like the next it is a sum, and so the same in any order of storage.
pub fn of_person(world: &World, person: Entity) -> u64 {
    world.resource::<Sums>().0.iter().map(|sum| sum(world, Some(person))).fold(0, u64::wrapping_add)
}

pub fn of_everyone(world: &World) -> u64 {
    let sums = world.resource::<Sums>().0.par_iter();
    sums.map(|sum| sum(world, None)).reduce(|| 0, u64::wrapping_add)
}
