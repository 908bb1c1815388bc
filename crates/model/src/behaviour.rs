//! What an actor can do: a state machine of behaviours, each with clips.

use serde::{Deserialize, Serialize};

use super::frame::Posture;

/// The behaviours that an actor has. They start and rest in the first.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(transparent)]
pub struct Repertoire {
    pub behaviours: Vec<Behaviour>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Behaviour {
    pub name: String,
    #[serde(default)]
    pub posture: Posture,
    /// From the floor to the lowest part of the body, in metres.
    #[serde(default)]
    pub lift: f32,
    /// From the lowest part of the body to the highest, in metres.
    #[serde(default = "standing_height")]
    pub height: f32,
    /// The behaviours that may follow.
    pub next: Vec<String>,
    pub clips: Vec<Clip>,
}

/// One piece of movement, as seen by the actor at its start.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Clip {
    #[serde(default)]
    pub forward: f32,
    #[serde(default)]
    pub left: f32,
    /// Degrees anticlockwise, a multiple of 45.
    #[serde(default)]
    pub turn: f32,
    pub seconds: f32,
    pub cost: f32,
}

impl Repertoire {
    /// The same, with the costs of some behaviours multiplied.
    pub fn with_costs(&self, factors: &[(usize, f32)]) -> Self {
        let mut repertoire = self.clone();
        for &(behaviour, factor) in factors {
            repertoire.behaviours[behaviour].clips.iter_mut().for_each(|clip| clip.cost *= factor);
        }
        repertoire
    }
}

impl Behaviour {
    /// The heights between which the body lies.
    pub fn span(&self) -> [f32; 2] {
        [self.lift, self.lift + self.height]
    }

    pub fn leads_to(&self, other: &Self) -> bool {
        self.next.iter().any(|name| name.to_lowercase() == other.name.to_lowercase())
    }
}

fn standing_height() -> f32 {
    1.8
}

impl Default for Repertoire {
    fn default() -> Self {
        ron::from_str(throng_assets::BEHAVIOURS).expect("the shipped behaviours are valid")
    }
}
