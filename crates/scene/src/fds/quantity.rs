//! Which of FDS's quantities matter to people, and how each turns into Throng's units.

use throng_model::air::{Air, SOOT_EXTINCTION, VISIBILITY_FACTOR};

use super::index::{Entry, Layout};

/// FDS reports no visibility above this, in metres, however clear the air.
const CLEAR_VISIBILITY: f32 = 30.0;

/// FDS cuts names to this many characters.
pub(super) const NAME_LENGTH: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Quantity {
    Smoke,
    Temperature,
    Co,
    Co2,
    O2,
    Radiation,
}

impl Quantity {
    pub const ALL: [Self; 6] =
        [Self::Smoke, Self::Temperature, Self::Co, Self::Co2, Self::O2, Self::Radiation];

    pub fn of(self, air: &mut Air) -> &mut f32 {
        match self {
            Self::Smoke => &mut air.smoke,
            Self::Temperature => &mut air.temperature,
            Self::Co => &mut air.co,
            Self::Co2 => &mut air.co2,
            Self::O2 => &mut air.o2,
            Self::Radiation => &mut air.radiation,
        }
    }
}

/// How a slice's values are read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Reading {
    pub quantity: Quantity,
    pub conversion: Conversion,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Conversion {
    Times(f32),
    FromVisibility,
}

impl Reading {
    pub fn convert(self, value: f32) -> f32 {
        let converted = match self.conversion {
            Conversion::Times(factor) => value * factor,
            Conversion::FromVisibility if value >= CLEAR_VISIBILITY - 1e-3 => 0.0,
            Conversion::FromVisibility => VISIBILITY_FACTOR / value.max(0.01),
        };
        // The solver undershoots a little at a front.
        if self.quantity == Quantity::Temperature { converted } else { converted.max(0.0) }
    }
}

/// FDS's name and unit for each quantity that is read.
const KNOWN: [(&str, &str, Quantity, Conversion); 12] = {
    use Conversion::{FromVisibility, Times};
    use Quantity::{Co, Co2, O2, Radiation, Smoke, Temperature};
    [
        ("SOOT EXTINCTION COEFFICIENT", "1/m", Smoke, Times(1.0)),
        ("EXTINCTION COEFFICIENT", "1/m", Smoke, Times(1.0)),
        ("SOOT OPTICAL DENSITY", "1/m", Smoke, Times(std::f32::consts::LN_10)),
        ("OPTICAL DENSITY", "1/m", Smoke, Times(std::f32::consts::LN_10)),
        ("SOOT DENSITY", "kg/m3", Smoke, Times(SOOT_EXTINCTION)),
        ("SOOT VISIBILITY", "m", Smoke, FromVisibility),
        ("VISIBILITY", "m", Smoke, FromVisibility),
        ("TEMPERATURE", "C", Temperature, Times(1.0)),
        ("CARBON MONOXIDE VOLUME FRACTION", "mol/mol", Co, Times(1e6)),
        ("CARBON DIOXIDE VOLUME FRACTION", "mol/mol", Co2, Times(100.0)),
        ("OXYGEN VOLUME FRACTION", "mol/mol", O2, Times(100.0)),
        // Intensity summed over all directions is four times the mean flux on a small body.
        ("INTEGRATED INTENSITY", "kW/m2", Radiation, Times(0.25)),
    ]
};

/// Whether two names agree as far as FDS keeps them.
pub(super) fn same_name(a: &str, b: &str) -> bool {
    let kept =
        |name: &str| name.chars().take(NAME_LENGTH).collect::<String>().trim().to_uppercase();
    kept(a) == kept(b)
}

/// How to read the slice, or else a description of a slice that is of no use.
pub(super) fn reading(entry: &Entry) -> Result<Result<Reading, String>, String> {
    let Entry { line, quantity: name, unit: found, .. } = entry;
    let Some(&(_, unit, quantity, conversion)) =
        KNOWN.iter().find(|known| same_name(known.0, name))
    else {
        return Ok(Err(name.clone()));
    };
    if entry.layout == Layout::Other {
        return Ok(Err(format!("{name} (on terrain, faces or cut cells)")));
    }
    if !same_name(unit, found) {
        return Err(format!(
            "line {}: {name} is in {found:?}, but only {unit} is supported",
            line + 4
        ));
    }
    Ok(Ok(Reading { quantity, conversion }))
}
