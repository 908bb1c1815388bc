//! What became of one person. Every figure about people's safety is made from these.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::frame::PersonId;
use super::tenability::{Criteria, Criterion, Unknown};

/// One person's run so far. Times are simulated seconds since the start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Account {
    pub id: PersonId,
    /// Indices into the scene's groups and personalities.
    pub group: u32,
    pub personality: u32,
    pub entered: f64,
    /// Their first cue: the alarm, smoke, a steward and so on.
    pub alerted: Option<f64>,
    /// When they first made for safety.
    pub set_off: Option<f64>,
    /// When they reached it, and where. Somebody who goes down in a shelter is no longer safe.
    pub safe: Option<(f64, Safety)>,
    /// The floors and stairs that they have left, each with when they last did, in the order reached.
    pub passed: Vec<(u32, f64)>,
    /// The surface that they are on, or left by.
    pub surface: u32,
    /// Where they are, or left, in the scene's coordinates.
    pub position: DVec2,
    pub exposure: Exposure,
    /// When they went down, and why.
    pub overcome: Option<(f64, Cause)>,
    /// If they are stuck, what they are trying to do.
    pub stuck: Option<String>,
    /// Whether they know of no open way to where they are bound.
    pub is_stranded: bool,
}

/// Each with its index among the scene's things of that kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Safety {
    Exit(u32),
    AssemblyPoint(u32),
    Refuge(u32),
    Compartment(u32),
}

/// What put somebody down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    Fumes,
    Heat,
    Water,
    Crush,
    /// The `Collapse` intervention, or a plugin.
    Collapse,
}

impl Cause {
    pub fn name(self) -> &'static str {
        ["fumes", "heat", "water", "crush", "collapse"][self as usize]
    }

    /// Whether it comes of untenable conditions.
    pub fn is_hazard(self) -> bool {
        matches!(self, Self::Fumes | Self::Heat | Self::Water)
    }
}

/// What hazards have done to somebody.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Exposure {
    /// The fractional effective doses (FED), of what is known.
    pub toxic: f32,
    pub heat: f32,
    /// When they were first in untenable conditions, for how long in all, and by which criteria.
    pub first: Option<f32>,
    pub seconds: f32,
    pub criteria: Criteria,
    /// What was not known, somewhere on their way.
    pub unknown: Unknown,
}

impl Exposure {
    /// The greater of the two doses, which do not add. Unknown parts could only raise it.
    pub fn least_dose(&self) -> f32 {
        self.toxic.max(self.heat)
    }

    /// None if it cannot be known. With no word of toxic gas, only a dose that incapacitates is telling.
    pub fn dose(&self) -> Option<f32> {
        let lacks_gas = self.unknown.criteria.contains(Criterion::ToxicGas);
        Some(self.least_dose()).filter(|&dose| !self.unknown.has_gap && (!lacks_gas || dose >= 1.0))
    }
}

/// The required safe egress time of one person, in its three parts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Rset {
    /// Until their first cue, or until they set off with none.
    pub detection: f64,
    pub pre_movement: f64,
    pub travel: f64,
    pub total: f64,
}

impl Account {
    pub fn safe_at(&self) -> Option<f64> {
        self.safe.map(|(time, _)| time)
    }

    pub fn is_rescued(&self) -> bool {
        self.overcome.is_some() && self.safe.is_some()
    }

    pub fn is_down(&self) -> bool {
        self.overcome.is_some() && self.safe.is_none()
    }

    /// Whether they were overcome or exposed, or are stuck or stranded.
    pub fn is_harmed(&self) -> bool {
        self.overcome.is_some()
            || self.exposure.first.is_some()
            || self.stuck.is_some()
            || self.is_stranded
    }

    /// Without the safety, fall and exposure that came after `time`, and not yet stuck or stranded.
    pub fn as_of(&self, time: f64) -> Self {
        let first = self.exposure.first.filter(|&first| f64::from(first) <= time);
        Self {
            safe: self.safe.filter(|&(reached, _)| reached <= time),
            overcome: self.overcome.filter(|&(fell, _)| fell <= time),
            exposure: Exposure { first, ..self.exposure },
            stuck: None,
            is_stranded: false,
            ..self.clone()
        }
    }

    /// None until they are safe.
    pub fn rset(&self) -> Option<Rset> {
        let total = self.safe_at()?;
        let set_off = self.set_off.unwrap_or(total).min(total);
        let detection = self.alerted.unwrap_or(set_off).min(set_off);
        Some(Rset { detection, pre_movement: set_off - detection, travel: total - set_off, total })
    }
}
