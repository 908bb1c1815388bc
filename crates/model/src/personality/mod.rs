//! Who a person is: how they avoid others, how they pick a way and how readily they feel.

mod ocean;
mod presets;
mod scores;
mod temperament;

use serde::{Deserialize, Serialize};

pub use ocean::{Ocean, OceanWeights};
pub use temperament::Temperament;

/// A kind of person, shared by everyone of that kind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Personality {
    pub name: String,
    /// In sRGB.
    pub colour: [u8; 3],
    /// How far away others are heeded, in metres.
    pub sight: f32,
    /// How many of the nearest others are heeded.
    pub neighbours: u8,
    /// How far ahead collisions are avoided, in seconds.
    pub horizon: f32,
    /// The radius of personal space, in metres. Unlike the body, it yields.
    pub space: f32,
    /// Free walking speed when at rest emotionally, in metres a second.
    pub speed: f32,
    /// From -1, for one who holds back in a crowd, to 1, for one who presses on regardless.
    pub push: f32,
    /// From -1, for one who cuts past those ahead, to 1, for one who falls in behind them.
    pub trailing: f32,
    pub choice: Choice,
    pub temperament: Temperament,
}

/// How a person picks among ways that really differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Choice {
    /// The shortest way, whoever is on it.
    Nearest,
    /// Another door or side than the shortest, if there is one.
    Alternative,
    /// The way with the fewest people, even if it is a detour.
    Emptiest,
    /// The way that takes the least time, counting the queues in sight.
    #[default]
    Quickest,
}

/// Which numbers the ten presets take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum PersonalitySet {
    /// Sized for real crowds, in the published order around a neutral adult.
    #[default]
    RealSized,
    /// As Guy and others published them, with the radii halved as Sinclair and Lui do.
    Published,
}
