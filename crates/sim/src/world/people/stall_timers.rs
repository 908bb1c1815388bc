//! How somebody's walking has been going, as each step's move leaves it.

use crate::prelude::*;

#[derive(Component, Clone, Copy, Debug, Default, Serialize)]
#[repr(C)]
pub struct StallTimers {
    /// For about how many seconds they have been held up, up to a few.
    pub held: f32,
    /// For how many seconds they have tried to move and could not.
    pub thwarted: f32,
    /// The metres that they had to go when they last made headway, and the seconds since.
    pub mark: f32,
    pub stalled: f32,
    /// Which way they tried to move.
    pub pressing: Vec2,
    /// The persons a square metre that they feel just ahead.
    pub density: f32,
    /// Above zero while they back out of a narrow place, or make room for those who do.
    pub retreat: f32,
}
