//! A stranger's best idea of how to find what they seek.

use serde::Serialize;

use crate::world::people::{Destination, Target};
use crate::world::site::Spot;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum Lead {
    /// They have seen all that they can reach, and walk as one who knows the place.
    #[default]
    None,
    Found(Target),
    /// Each with the time at which they give up.
    Sign(Spot, f32),
    Explore(Spot, f32),
    Follow(Trail),
}

/// Going where somebody else goes. It is not walking at them, which would hem them in.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Trail {
    pub target: Target,
    /// The speed that keeps them from passing the other, if they are close enough to.
    pub speed: Option<f32>,
    /// How many followers are between them and one who knows the way. It falls along any chain, so none is a ring.
    pub removes: u8,
    /// When they will have passed the spot where they last saw the other.
    pub until: f32,
}

impl Lead {
    pub fn destination(self) -> Option<Destination> {
        match self {
            Self::None => None,
            Self::Found(target) | Self::Follow(Trail { target, .. }) => {
                Some(Destination::Target(target))
            }
            Self::Sign(spot, _) | Self::Explore(spot, _) => Some(Destination::Through(spot)),
        }
    }

    /// How they search, if they have to.
    pub fn search(self) -> Option<&'static str> {
        match self {
            Self::None | Self::Found(_) => None,
            Self::Sign(..) => Some("following a sign"),
            Self::Follow(..) => Some("following others"),
            Self::Explore(..) => Some("exploring"),
        }
    }

    pub fn knowledge(self) -> &'static str {
        match self {
            Self::None => "has seen the whole place",
            Self::Found(_) => "knows the way",
            _ => "does not know the way",
        }
    }
}
