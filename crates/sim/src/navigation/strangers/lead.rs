//! A stranger's best idea of how to find what they seek.

use crate::people::{Destination, Target};
use crate::site::{Site, Spot};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Lead {
    /// They have seen all that they can reach, and walk as one who knows the place.
    #[default]
    None,
    Found(Target),
    /// Each with the time at which they give up.
    Sign(Spot, f32),
    Follow(Spot, f32),
    Explore(Spot, f32),
}

impl Lead {
    pub fn destination(self) -> Option<Destination> {
        match self {
            Self::None => None,
            Self::Found(target) => Some(Destination::Target(target)),
            Self::Sign(spot, _) | Self::Follow(spot, _) | Self::Explore(spot, _) => {
                Some(Destination::Through(spot))
            }
        }
    }

    pub fn doing(self) -> &'static str {
        match self {
            Self::None => "has seen the whole place",
            Self::Found(_) => "knows the way",
            Self::Sign(..) => "following a sign",
            Self::Follow(..) => "following others",
            Self::Explore(..) => "exploring",
        }
    }

    /// What to note of a change from the lead `before`.
    pub fn reason(self, before: &Self, site: &Site) -> Option<String> {
        match self {
            Self::Found(Target::Exit(exit)) if self != *before => {
                Some(format!("knows of {}: making for it", site.plan.exits[exit as usize].name))
            }
            Self::None | Self::Found(_) => None,
            _ => (self.doing() != before.doing())
                .then(|| format!("does not know the way: {}", self.doing())),
        }
    }
}
