//! The crowd at one moment, as the window draws it and a recording keeps it.

use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::emotion::{Emotion, Emotions};

/// A person's number in a run. Numbers start at 1 and follow the order of the scene's groups.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct PersonId(pub u32);

impl PersonId {
    /// True once in every `interval` steps, and at different steps for different people.
    #[inline]
    pub fn is_turn(self, tick: u64, interval: u64) -> bool {
        (tick as u32).wrapping_add(self.0).is_multiple_of(interval as u32)
    }
}

impl std::fmt::Display for PersonId {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(out)
    }
}

/// Everyone who is in the place, in order of id.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    /// Simulated seconds.
    pub time: f64,
    /// Those inside and those down.
    pub people: Vec<PersonView>,
}

/// One person in a [`Frame`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PersonView {
    /// Who it is.
    pub id: PersonId,
    /// An index into the scene's groups.
    pub group: u32,
    /// An index into the scene's personalities.
    pub personality: u32,
    /// An index into the scene's floors, followed by its stairs.
    pub surface: u32,
    /// In the scene's coordinates.
    pub position: DVec2,
    /// The height of the ground underfoot, in metres.
    pub height: f32,
    /// The unit vector that they face.
    pub heading: Vec2,
    /// In metres a second.
    pub velocity: Vec2,
    /// The body's radius, in metres.
    pub radius: f32,
    /// The body's height, in metres.
    pub stature: f32,
    /// What they feel.
    pub emotions: Emotions,
    /// Whether they ride a lift. Their surface is then the floor that they got in at.
    pub is_in_lift: bool,
    /// Whom they are holding or pushing.
    pub escorts: Option<PersonId>,
    /// How they hold themselves.
    pub posture: Posture,
    /// The harm taken, as a share of what puts the median person down.
    pub dose: f32,
    /// The force of other bodies on theirs, in newtons.
    pub load: f32,
    /// Whether they are on their way, at a fraction of their free speed.
    pub is_held_up: bool,
    /// The neighbour whose emotion draws them most, and that emotion.
    pub catching: Option<(PersonId, Emotion)>,
}

/// How a person holds themselves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Posture {
    /// Standing, walking or running.
    #[default]
    Upright,
    /// In a wheelchair.
    Seated,
    /// Incapacitated, on the ground.
    Down,
    /// Bent, to pass under something.
    Duck,
    /// On hands and knees.
    Crawl,
    /// In the air.
    Jump,
    /// In a seat.
    Sitting,
    /// In a bed.
    Lying,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turn_comes_whenever_the_interval_divides_the_step_and_the_id() {
        for interval in [1, 2, 7, 8, 20, 1000] {
            for tick in (0..50).chain(u64::from(u32::MAX) - 50..u64::from(u32::MAX) - 5) {
                assert_eq!(PersonId(5).is_turn(tick, interval), (tick + 5) % interval == 0);
            }
        }
    }
}
