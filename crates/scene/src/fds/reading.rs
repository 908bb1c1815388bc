//! What a slice's label says that it holds, and how its values turn into Throng's units.

use throng_model::air::{Air, SOOT_EXTINCTION, VISIBILITY_FACTOR};

use super::index::{Entry, Index};
use super::quantity::{Gas, Quantity};

/// FDS cuts names to this many characters in a slice file, and older versions do in the index.
pub(super) const NAME_LENGTH: usize = 30;

/// In g/mol. Smoke that people survive differs from it by a per cent or two.
const AIR_MOLAR_MASS: f32 = 28.85;

/// Air's density times its temperature, in kg·K/m³, at sea level.
const AIR_DENSITY_KELVIN: f32 = 101.325 * AIR_MOLAR_MASS / 8.314_46;

const FREEZING: f32 = 273.15;

/// What surroundings at 20 °C send to a surface, in kW/m².
const AMBIENT_FLUX: f32 = 0.4187;

/// The share of a flame's integrated intensity that falls on a surface facing it.
const FACING: f32 = 0.78;

/// How a slice's values are read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Reading {
    pub quantity: Quantity,
    pub conversion: Conversion,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Conversion {
    Times(f32),
    /// These two are finished where a value is sampled, with the temperature there.
    TimesAirDensity(f32),
    OverAirDensity(f32),
    FromIntensity,
    /// This waits until the run's cap on visibility is known.
    FromVisibility,
}

impl Reading {
    /// The value that is stored.
    pub fn convert(self, value: f32) -> f32 {
        let converted = match self.conversion {
            Conversion::Times(factor)
            | Conversion::TimesAirDensity(factor)
            | Conversion::OverAirDensity(factor) => value * factor,
            // Even surroundings put a quarter of their intensity on a surface; a flame is on one side.
            Conversion::FromIntensity => {
                (value / 4.0).max(AMBIENT_FLUX + FACING * (value - 4.0 * AMBIENT_FLUX))
            }
            Conversion::FromVisibility => value,
        };
        // The solver undershoots a little at a front.
        if self.quantity == Quantity::Temperature { converted } else { converted.max(0.0) }
    }

    /// What a stored value comes to at a temperature, and whether that can be relied on.
    pub fn finish(self, stored: f32, temperature: Option<f32>) -> (f32, bool) {
        let kelvin = temperature.unwrap_or(Air::FRESH.temperature) + FREEZING;
        let density = AIR_DENSITY_KELVIN / kelvin.max(100.0);
        match self.conversion {
            // Hot air is thinner, so taking it for cool errs towards more smoke.
            Conversion::TimesAirDensity(_) => (stored * density, true),
            // Heat alone would pass for a lack of oxygen.
            Conversion::OverAirDensity(_)
                if temperature.is_none() && self.quantity == Quantity::Gas(Gas::O2) =>
            {
                (Air::FRESH.o2 / 100.0, false)
            }
            Conversion::OverAirDensity(_) => (stored / density, temperature.is_some()),
            _ => (stored, true),
        }
    }

    /// Lower for a form that says more, or needs less to be assumed.
    pub fn indirectness(self) -> u8 {
        match self.conversion {
            Conversion::Times(_) | Conversion::FromIntensity => 0,
            Conversion::TimesAirDensity(_) | Conversion::OverAirDensity(_) => 1,
            Conversion::FromVisibility => 2,
        }
    }
}

/// The extinction that a visibility stands for. At its cap it is that of clear air.
pub(super) fn extinction(visibility: f32, cap: f32) -> f32 {
    if is_at(visibility, cap) { 0.0 } else { VISIBILITY_FACTOR / visibility.max(0.01) }
}

/// Allows for the rounding of cells' values into nodes'.
pub(super) fn is_at(visibility: f32, cap: f32) -> bool {
    visibility >= cap * (1.0 - 1e-4)
}

/// Whether two names agree as far as FDS keeps them.
pub(super) fn same_name(a: &str, b: &str) -> bool {
    let kept =
        |name: &str| name.chars().take(NAME_LENGTH).collect::<String>().trim().to_uppercase();
    kept(a) == kept(b)
}

#[derive(Clone, Copy)]
enum Form {
    Extinction,
    OpticalDensity,
    Visibility,
    VolumeFraction,
    MassFraction,
    Density,
}

/// What may follow a species in a label, with its unit.
const FORMS: [(&str, &str, Form); 6] = [
    ("EXTINCTION COEFFICIENT", "1/m", Form::Extinction),
    ("OPTICAL DENSITY", "1/m", Form::OpticalDensity),
    ("VISIBILITY", "m", Form::Visibility),
    ("VOLUME FRACTION", "mol/mol", Form::VolumeFraction),
    ("MASS FRACTION", "kg/kg", Form::MassFraction),
    ("DENSITY", "kg/m3", Form::Density),
];

/// The species before `form` in a label, which may have lost its end.
fn species_in<'a>(label: &'a str, form: &str) -> Option<&'a str> {
    let may_be_cut = (NAME_LENGTH - 1..=NAME_LENGTH).contains(&label.len());
    let starts = std::iter::once(0).chain(label.match_indices(' ').map(|(at, _)| at + 1));
    let mut parts = starts.map(|start| label.split_at(start));
    let found = parts.find(|(_, end)| *end == form || may_be_cut && form.starts_with(end));
    found.map(|(species, _)| species.trim())
}

/// The light extinction of a species in m²/kg, if it is smoke.
fn mass_extinction(species: &str, index: &Index) -> Option<f32> {
    let is_its = |label: &str| {
        let label = label.to_uppercase();
        FORMS.iter().any(|(form, ..)| species_in(&label, form) == Some(species))
    };
    let listed = index.smokes.iter().find(|(label, _)| is_its(label)).map(|smoke| smoke.1);
    let is_smoke = species.contains("SOOT") || species.contains("SMOKE");
    listed.or(is_smoke.then_some(SOOT_EXTINCTION)).filter(|_| !species.is_empty())
}

fn of_species(species: &str, form: Form, index: &Index) -> Option<Reading> {
    use Conversion::{FromVisibility, OverAirDensity, Times, TimesAirDensity};
    let by_mass = |gas: Gas| AIR_MOLAR_MASS / gas.molar_mass();
    let (quantity, conversion) = match (form, Gas::named(species)) {
        (Form::Extinction, _) => (Quantity::Smoke, Times(1.0)),
        (Form::OpticalDensity, _) => (Quantity::Smoke, Times(std::f32::consts::LN_10)),
        (Form::Visibility, _) => (Quantity::Smoke, FromVisibility),
        (Form::VolumeFraction, gas) => (Quantity::Gas(gas?), Times(1.0)),
        (Form::MassFraction, Some(gas)) => (Quantity::Gas(gas), Times(by_mass(gas))),
        (Form::Density, Some(gas)) => (Quantity::Gas(gas), OverAirDensity(by_mass(gas))),
        (Form::MassFraction, None) => {
            (Quantity::Smoke, TimesAirDensity(mass_extinction(species, index)?))
        }
        (Form::Density, None) => (Quantity::Smoke, Times(mass_extinction(species, index)?)),
    };
    Some(Reading { quantity, conversion })
}

/// How to read a slice that is of use, and for smoke the name of its species.
pub(super) fn reading(entry: &Entry, index: &Index) -> Result<Option<(Reading, String)>, String> {
    let label = entry.quantity.to_uppercase();
    let plain = |quantity, conversion, unit| (Reading { quantity, conversion }, "", unit);
    let meanings: Vec<_> = match label.as_str() {
        "TEMPERATURE" => vec![plain(Quantity::Temperature, Conversion::Times(1.0), "C")],
        "INTEGRATED INTENSITY" => {
            vec![plain(Quantity::Radiation, Conversion::FromIntensity, "kW/m2")]
        }
        _ => Vec::from_iter(FORMS.iter().filter_map(|&(name, unit, form)| {
            let species = species_in(&label, name)?;
            let reading = of_species(species, form, index)?;
            // What is left of a label that was cut may begin another quantity's name too.
            let is_whole = label.ends_with(name) || reading.quantity != Quantity::Smoke;
            (is_whole || same_name(unit, &entry.unit)).then_some((reading, species, unit))
        })),
    };
    let Some(&(reading, species, unit)) = meanings.first() else { return Ok(None) };
    if !same_name(unit, &entry.unit) {
        let Entry { line, quantity: name, unit: found, .. } = entry;
        return Err(format!(
            "line {}: {name} is in {found:?}, but only {unit} is supported",
            line + 4
        ));
    }
    let species = match (reading.quantity, species) {
        (Quantity::Smoke, "") => "SOOT",
        (Quantity::Smoke, named) => named,
        _ => "",
    };
    Ok(Some((reading, species.into())))
}
