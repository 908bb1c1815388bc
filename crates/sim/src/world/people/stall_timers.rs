//! How somebody's walking has been going, as each beat's move leaves it.

use throng_model::frame::PersonId;

use crate::prelude::*;

#[derive(Component, Clone, Copy, Debug, Default, Serialize)]
#[repr(C)]
pub struct StallTimers {
    /// For about how many seconds they have been held up, up to a few.
    pub held: f32,
    /// For about how many seconds they have tried to move and could not.
    pub thwarted: f32,
    /// Which way they tried to move.
    pub pressing: Vec2,
    /// The persons a square metre that they feel just ahead.
    pub density: f32,
    /// The claim that they pass on for somebody else, or have from being cornered.
    pub claim: Option<Claim>,
}

/// A claim to the right of way. The lesser of two comes first.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize)]
pub struct Claim {
    /// The metres that its owner has to go or, below zero, the time at which they were cornered.
    pub rank: f32,
    pub owner: PersonId,
    /// How often it has been passed on.
    pub hands: u8,
    /// Whether its holder is making way, rather than going their own.
    pub yields: bool,
}
