//! The bodies that a group is drawn from.

use serde::{Deserialize, Serialize};

use super::distribution::Distribution;

/// The share of its radius to which a body gives way, under pressure or turned sideways.
pub const CORE: f32 = 0.75;

/// A mix of kinds of body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Population {
    pub name: String,
    pub kinds: Vec<Build>,
}

/// One kind of body. Speeds are those of a neutral personality, in metres a second.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Build {
    pub share: f64,
    pub speed: Distribution,
    /// The speed along the slope of a stair, as a share of that on the level.
    pub downstairs: f32,
    pub upstairs: f32,
    pub radius: Distribution,
    pub stature: Distribution,
    /// Whether they use a wheelchair, and so no stairs.
    pub wheelchair: bool,
    /// Whether they leave it to the adults of their party to lead it.
    pub child: bool,
}

impl Default for Build {
    /// An adult: Weidmann's speeds, with IMO 1533's ratio down stairs. The ratio up is fitted, and the sizes are ours.
    fn default() -> Self {
        Self {
            share: 1.0,
            speed: Distribution::Normal(1.34, 0.26),
            downstairs: 0.67,
            upstairs: 0.58,
            radius: Distribution::Fixed(0.2),
            stature: Distribution::Normal(1.72, 0.08),
            wheelchair: false,
            child: false,
        }
    }
}

impl Population {
    /// Those that ship, `adults` first.
    pub fn presets() -> Vec<Self> {
        ron::from_str(throng_assets::POPULATIONS).expect("the asset is tested")
    }
}
