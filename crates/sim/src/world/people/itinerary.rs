//! How far each person has got with their group's goal.

use throng_scene::goal::{Ending, Goal};

use super::Target;
use crate::prelude::*;
use crate::world::site::Spot;

#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Itinerary {
    /// On the way to a stop. Visits are counted on through repeats.
    Heading {
        visit: u32,
    },
    /// At a stop, with a spot of their own in it, and the seconds that they have yet to spend there.
    Visiting {
        visit: u32,
        spot: Spot,
        left: f32,
    },
    Staying(Spot),
    /// Bound for an exit.
    Leaving(Target),
}

impl Default for Itinerary {
    fn default() -> Self {
        Self::Leaving(Target::AnyExit)
    }
}

impl Itinerary {
    pub fn new(goal: &Goal, here: Spot) -> Self {
        Self::after(goal, 0, here)
    }

    /// What follows once `visits` visits have been made.
    pub fn after(goal: &Goal, visits: u32, here: Spot) -> Self {
        match goal.ending {
            _ if (visits as usize) < goal.stops.len() => Self::Heading { visit: visits },
            Ending::Repeat => Self::Heading { visit: visits },
            Ending::AnyExit => Self::Leaving(Target::AnyExit),
            Ending::Exit(exit) => Self::Leaving(Target::Exit(exit)),
            Ending::Stay => Self::Staying(here),
        }
    }
}
