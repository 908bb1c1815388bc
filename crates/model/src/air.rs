//! What a person breathes and feels at head height, whichever source says so.

use serde::{Deserialize, Serialize};

/// Light extinction per unit of soot, in m²/kg (Mulholland and Croarkin 2000, as in FDS).
pub const SOOT_EXTINCTION: f32 = 8700.0;

/// Visibility times extinction, for things that reflect light (Jin).
pub const VISIBILITY_FACTOR: f32 = 3.0;

/// The same, for things that give off light.
pub const LIT_VISIBILITY_FACTOR: f32 = 8.0;

/// Where the air of a place is judged, whoever may be there, in metres above the floor.
pub const HEAD_HEIGHT: f32 = 1.8;

/// The conditions at one place.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Air {
    /// The extinction coefficient, per metre.
    pub smoke: f32,
    /// In °C.
    pub temperature: f32,
    /// Carbon monoxide, in parts per million.
    pub co: f32,
    /// Carbon dioxide, in per cent by volume.
    pub co2: f32,
    /// Oxygen, in per cent by volume.
    pub o2: f32,
    /// Hydrogen cyanide, in parts per million.
    pub hcn: f32,
    /// Nitric oxide and nitrogen dioxide together, in parts per million.
    pub nox: f32,
    /// Irritant gases, as the parts per million of hydrogen chloride that would be as deadly.
    pub irritants: f32,
    /// Radiant heat, in kW/m².
    pub radiation: f32,
}

impl Default for Air {
    fn default() -> Self {
        Self::FRESH
    }
}

impl Air {
    /// Clean air at 20 °C.
    pub const FRESH: Self = Self {
        smoke: 0.0,
        temperature: 20.0,
        co: 0.0,
        co2: 0.04,
        o2: 20.9,
        hcn: 0.0,
        nox: 0.0,
        irritants: 0.0,
        radiation: 0.0,
    };

    /// What reaches somebody who wears breathing apparatus: the heat alone.
    #[must_use]
    pub fn through_apparatus(self) -> Self {
        Self { temperature: self.temperature, radiation: self.radiation, ..Self::FRESH }
    }

    /// The worse of the two in every respect.
    pub fn worst(self, other: Self) -> Self {
        Self {
            smoke: self.smoke.max(other.smoke),
            temperature: self.temperature.max(other.temperature),
            co: self.co.max(other.co),
            co2: self.co2.max(other.co2),
            o2: self.o2.min(other.o2),
            hcn: self.hcn.max(other.hcn),
            nox: self.nox.max(other.nox),
            irritants: self.irritants.max(other.irritants),
            radiation: self.radiation.max(other.radiation),
        }
    }

    /// How far one sees, in metres; infinite in clear air.
    pub fn visibility(&self) -> f32 {
        VISIBILITY_FACTOR / self.smoke
    }
}
