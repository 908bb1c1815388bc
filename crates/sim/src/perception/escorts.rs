//! Somebody who is being moved, and their helpers, neither avoid nor bar each other.

use super::Crowd;
use crate::prelude::*;
use crate::world::people::{Escort, Roster};

impl Crowd {
    /// Whether two slots hold people who move as one.
    #[inline]
    pub fn are_joined(&self, slot: usize, other: usize) -> bool {
        let unit = |slot: usize| self.units.get(&self.members[slot].id);
        !self.units.is_empty() && unit(slot).is_some() && unit(slot) == unit(other)
    }
}

pub(super) fn join(roster: Res<Roster>, crowd: ResMut<Crowd>, escorts: Query<(Entity, &Escort)>) {
    let crowd = crowd.into_inner();
    crowd.units.clear();
    let mut slots = Vec::new();
    for (entity, &Escort(leader)) in &escorts {
        for entity in roster.find(leader).into_iter().chain([entity]) {
            let slot = *slots.push_mut(crowd.slot_of(entity));
            crowd.units.insert(crowd.members[slot].id, leader);
        }
    }
    for slot in slots {
        let others = crowd.neighbours.of(slot).enumerate();
        let joined = others.filter(|&(_, other)| crowd.are_joined(slot, other));
        let ranks = joined.map(|(rank, _)| 1 << rank).sum();
        crowd.overlook(slot, ranks);
    }
}
