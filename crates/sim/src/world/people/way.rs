//! Where somebody is going, how far their route has got, and which way they walk.

use crate::prelude::*;
use crate::world::site::{BottleneckId, Spot};

/// Where somebody is going.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum Destination {
    /// They stand, and step aside for others.
    #[default]
    Nowhere,
    /// Somewhere that many go to; routes to it are shared.
    Target(Target),
    /// A spot of their own, which they stop at. It is searched for if it is out of sight.
    Stop(Spot),
    /// As `Stop`, at full speed.
    Through(Spot),
    /// No place, but a direction that needs no route.
    Steer(Intent),
}

impl Destination {
    /// Whether it has them on their way to somewhere, rather than standing or shuffling.
    pub const fn is_journey(self) -> bool {
        matches!(self, Self::Target(_) | Self::Through(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub enum Target {
    AnyExit,
    /// Indices into the scene's exits and zones.
    Exit(u32),
    Zone(u32),
}

/// Which way somebody wants to walk.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[repr(C)]
pub struct Intent {
    /// A unit vector; zero for one who stands about, and steps aside for walkers.
    pub direction: Vec2,
    /// The share of their free speed. With a direction and no effort, they hold their place in a queue.
    pub effort: f32,
    /// Metres still to go. Of two who block each other, the one with farther to go gives way.
    pub remaining: f32,
}

/// Routing keeps it. Behaviours read it, to learn that a destination is out of reach.
#[derive(Component, Clone, Copy, Debug, Default, Serialize)]
pub struct Route {
    /// Whether they know of no open way to their destination.
    pub stranded: bool,
    /// Whether they stand at the spot that they were bound for.
    pub arrived: bool,
    /// What the rest was worked out for.
    pub bound: Destination,
    /// The point that they walk at, and the metres from there on.
    pub aim: Vec2,
    pub beyond: f32,
    /// Whether they stand before a blockage.
    pub waiting: bool,
    /// The next bottlenecks on their way, each tighter than the one before.
    pub bottlenecks: [Option<BottleneckId>; 2],
    /// The seconds that they last expected to lose in queues there.
    pub wait: f32,
    /// The beat at which they next look, and whether that can wait until they have moved on.
    pub next_look: u32,
    pub is_settled: bool,
}
