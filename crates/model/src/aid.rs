//! What those who cannot leave alone are moved with.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::distribution::Distribution;
use super::frame::Posture;
use super::population::Build;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Aid {
    /// They walk, on a helper's arm.
    Arm,
    Wheelchair,
    /// It can be taken on stairs.
    EvacuationChair,
    Bed,
}

/// What goes with an aid, unless a scene says otherwise.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Preset {
    pub helpers: u32,
    pub preparation: Distribution,
    /// The size and speeds of the person and the aid together.
    pub body: Option<Build>,
}

impl Aid {
    pub fn preset(self) -> Preset {
        let all: BTreeMap<Self, Preset> =
            ron::from_str(throng_assets::AIDS).expect("the asset is tested");
        all[&self]
    }

    pub fn posture(self) -> Posture {
        match self {
            Self::Arm => Posture::Upright,
            Self::Wheelchair | Self::EvacuationChair => Posture::Seated,
            Self::Bed => Posture::Lying,
        }
    }

    pub fn words(self) -> &'static str {
        ["an arm", "a wheelchair", "an evacuation chair", "a bed"][self as usize]
    }
}
