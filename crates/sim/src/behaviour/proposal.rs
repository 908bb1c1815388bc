//! What behaviours ask of the arbiter.

use super::Priority;
use crate::prelude::*;
use crate::world::people::{Destination, Target};

/// Something for a person to do in this beat.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Proposal {
    pub priority: Priority,
    pub destination: Destination,
    /// The target that it brings them nearer to, even if by another destination.
    pub target: Option<Target>,
    /// What they would be doing, such as "making for an exit".
    pub reason: &'static str,
    /// The share of their speed at which they would go.
    pub pace: f32,
    /// Whether they would be trying to get somewhere, and so can be stuck.
    pub is_under_way: bool,
    /// Whether they would stay in the place even on reaching an exit.
    pub stays_in: bool,
}

impl Proposal {
    /// What somebody does before anything has been proposed.
    pub(super) const NONE: Self = Self::new(Priority(0), Destination::Nowhere, "");

    pub const fn new(priority: Priority, destination: Destination, reason: &'static str) -> Self {
        let target = match destination {
            Destination::Target(target) => Some(target),
            _ => None,
        };
        Self {
            priority,
            destination,
            target,
            reason,
            pace: 1.0,
            is_under_way: destination.is_journey(),
            stays_in: false,
        }
    }

    #[must_use]
    pub fn at_pace(self, pace: f32) -> Self {
        Self { pace, ..self }
    }

    /// As a part of another proposal's journey.
    #[must_use]
    pub fn serving(self, other: &Self) -> Self {
        Self { target: other.target, ..self }
    }

    #[must_use]
    pub fn staying_in(self, stays_in: bool) -> Self {
        Self { stays_in, ..self }
    }

    /// For those who stand, but only because they wait to go on.
    #[must_use]
    pub fn under_way(self) -> Self {
        Self { is_under_way: true, ..self }
    }
}

/// The best of what has been proposed to somebody since the arbiter last picked.
#[derive(Component)]
pub struct Proposals {
    leading: Proposal,
    /// The priority and the reason of the best with another reason.
    second: (Priority, &'static str),
}

impl Default for Proposals {
    #[inline]
    fn default() -> Self {
        Self { leading: Proposal::NONE, second: (Priority(0), "") }
    }
}

impl Proposals {
    /// Of equals, the last offered leads.
    #[inline]
    pub fn offer(&mut self, mut proposal: Proposal) {
        if proposal.priority >= self.leading.priority {
            std::mem::swap(&mut self.leading, &mut proposal);
        }
        if proposal.priority >= self.second.0 && proposal.reason != self.leading.reason {
            self.second = (proposal.priority, proposal.reason);
        }
    }

    /// What they would do if nothing more were proposed.
    #[inline]
    pub fn leading(&self) -> &Proposal {
        &self.leading
    }

    pub(super) fn second_reason(&self) -> Option<&'static str> {
        Some(self.second.1).filter(|&reason| !reason.is_empty() && reason != self.leading.reason)
    }
}
