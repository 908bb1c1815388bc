//! Everyone in the place, in the one order that results may depend on.

use throng_model::frame::PersonId;

use crate::prelude::*;

/// In order of id. An `Entity` changes when a snapshot is restored, so state holds ids instead.
#[derive(Resource, Default)]
pub struct Roster(Vec<(PersonId, Entity)>);

impl Roster {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn entries(&self) -> &[(PersonId, Entity)] {
        &self.0
    }

    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.0.iter().map(|&(_, entity)| entity)
    }

    pub fn find(&self, id: PersonId) -> Option<Entity> {
        self.0.binary_search_by_key(&id, |&(id, _)| id).ok().map(|rank| self.0[rank].1)
    }

    pub fn extend(&mut self, people: impl IntoIterator<Item = (PersonId, Entity)>) {
        self.0.extend(people);
        self.0.sort_by_key(|&(id, _)| id);
    }

    /// `ids` must be ascending.
    pub fn remove(&mut self, ids: impl IntoIterator<Item = PersonId>) {
        let mut ids = ids.into_iter().peekable();
        self.0.retain(|(id, _)| ids.next_if_eq(id).is_none());
    }
}
