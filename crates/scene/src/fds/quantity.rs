//! The quantities that matter to people, and what each adds to the air that they breathe.

use throng_model::air::Air;
use throng_model::tenability::Criterion;

/// The lethal dose of hydrogen chloride, in ppm·min, which other irritants are weighed against.
const HCL_DOSE: f32 = 114_000.0;

/// Temperature is first, as other quantities may need it.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Quantity {
    Temperature,
    Smoke,
    Radiation,
    Gas(Gas),
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Gas {
    Co,
    Co2,
    O2,
    Hcn,
    No,
    No2,
    Hcl,
    Hbr,
    Hf,
    So2,
    Acrolein,
    Formaldehyde,
}

/// Each gas in order, with FDS's name for it, its formula, and its molar mass in g/mol.
const GASES: [(Gas, &str, &str, f32); 12] = [
    (Gas::Co, "carbon monoxide", "CO", 28.01),
    (Gas::Co2, "carbon dioxide", "CO2", 44.01),
    (Gas::O2, "oxygen", "O2", 32.0),
    (Gas::Hcn, "hydrogen cyanide", "HCN", 27.03),
    (Gas::No, "nitric oxide", "NO", 30.01),
    (Gas::No2, "nitrogen dioxide", "NO2", 46.01),
    (Gas::Hcl, "hydrogen chloride", "HCl", 36.46),
    (Gas::Hbr, "hydrogen bromide", "HBr", 80.91),
    (Gas::Hf, "hydrogen fluoride", "HF", 20.01),
    (Gas::So2, "sulfur dioxide", "SO2", 64.06),
    (Gas::Acrolein, "acrolein", "C3H4O", 56.06),
    (Gas::Formaldehyde, "formaldehyde", "CH2O", 30.03),
];

impl Gas {
    pub fn named(species: &str) -> Option<Self> {
        let species = species.replace('_', " ");
        let is_it = |name: &str| name.eq_ignore_ascii_case(&species);
        GASES.iter().find(|gas| is_it(gas.1) || is_it(gas.2)).map(|gas| gas.0)
    }

    pub fn molar_mass(self) -> f32 {
        GASES[self as usize].3
    }

    /// Purser's lethal dose of an irritant, in ppm·min.
    fn lethal_dose(self) -> Option<f32> {
        match self {
            Self::Hcl | Self::Hbr => Some(HCL_DOSE),
            Self::Hf => Some(87_000.0),
            Self::So2 => Some(12_000.0),
            Self::No2 => Some(1_900.0),
            Self::Acrolein => Some(4_500.0),
            Self::Formaldehyde => Some(22_500.0),
            Self::Co | Self::Co2 | Self::O2 | Self::Hcn | Self::No => None,
        }
    }

    fn add(self, volume_fraction: f32, air: &mut Air) {
        let (per_cent, ppm) = (100.0 * volume_fraction, 1e6 * volume_fraction);
        match self {
            Self::Co => air.co = ppm,
            Self::Co2 => air.co2 = per_cent,
            Self::O2 => air.o2 = per_cent,
            Self::Hcn => air.hcn = ppm,
            Self::No | Self::No2 => air.nox += ppm,
            _ => {}
        }
        if let Some(dose) = self.lethal_dose() {
            air.irritants += ppm * (HCL_DOSE / dose);
        }
    }
}

impl Quantity {
    pub fn words(self) -> &'static str {
        match self {
            Self::Temperature => "temperature",
            Self::Smoke => "smoke",
            Self::Radiation => "radiation",
            Self::Gas(gas) => GASES[gas as usize].1,
        }
    }

    /// What cannot be judged where it is missing.
    pub fn criterion(self) -> Criterion {
        match self {
            Self::Temperature => Criterion::Heat,
            Self::Smoke => Criterion::Sight,
            Self::Radiation => Criterion::Radiation,
            Self::Gas(Gas::O2) => Criterion::Oxygen,
            Self::Gas(_) => Criterion::ToxicGas,
        }
    }

    pub fn worse(self, a: f32, b: f32) -> f32 {
        if self == Self::Gas(Gas::O2) { a.min(b) } else { a.max(b) }
    }

    /// A gas comes as its volume fraction, and the rest in the units of [`Air`].
    pub fn add(self, value: f32, air: &mut Air) {
        match self {
            Self::Temperature => air.temperature = value,
            Self::Smoke => air.smoke += value,
            Self::Radiation => air.radiation = value,
            Self::Gas(gas) => gas.add(value, air),
        }
    }
}
