//! The model's numbers. Each has a unit, a range and a sentence; its value is in `assets/parameters`.

mod assistance;
mod company;
mod continuum;
mod crush;
mod emergency;
mod emotion;
mod fire;
mod knowledge;
mod lifts;
mod personality;
mod planner;
mod routing;
mod seats;
mod slopes;
mod stairs;
mod strolling;
mod tenability;
mod traffic;
mod venue;
mod walking;

use std::ops::RangeInclusive;

pub use assistance::Assistance;
pub use company::Company;
pub use continuum::Continuum;
pub use crush::Crush;
pub use emergency::{Harm, Response};
pub use emotion::Feeling;
pub use fire::{Fire, Smoke};
pub use knowledge::Knowledge;
pub use lifts::Lifts;
pub use personality::Character;
pub use planner::Planner;
pub use routing::Routing;
pub use seats::Seats;
pub use slopes::Slopes;
pub use stairs::Stairs;
pub use strolling::Strolling;
pub use tenability::Tenability;
pub use traffic::Traffic;
pub use venue::Venue;
pub use walking::Walking;

/// What is known of a parameter besides its value.
#[derive(Clone, Debug, PartialEq)]
pub struct Knob {
    pub section: &'static str,
    pub name: &'static str,
    pub unit: &'static str,
    pub range: RangeInclusive<f32>,
    pub help: &'static str,
}

impl Knob {
    /// What scenes and interventions call it.
    pub fn path(&self) -> String {
        format!("{}.{}", self.section, self.name)
    }
}

/// Declares one section. Each field is `/// One line of help.` and `name: "unit", low..=high;`.
macro_rules! tunable {
    ($(#[$doc:meta])* $section:ident { $(#[doc = $help:literal] $name:ident: $unit:literal, $range:expr;)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct $section {
            $(#[doc = $help] pub $name: f32,)*
        }

        impl $section {
            pub(super) fn knobs(&mut self, section: &'static str) -> Vec<(super::Knob, &mut f32)> {
                vec![$((
                    super::Knob {
                        section,
                        name: stringify!($name),
                        unit: $unit,
                        range: $range,
                        help: $help.trim(),
                    },
                    &mut self.$name,
                ),)*]
            }
        }
    };
}
use tunable;

fn section<T: serde::de::DeserializeOwned>(name: &str) -> T {
    let asset = throng_assets::PARAMETERS.iter().find(|(section, _)| *section == name);
    ron::from_str(asset.expect("the asset is listed").1).expect("the asset is tested")
}

macro_rules! sections {
    ($($name:ident: $section:ident,)*) => {
        /// Every parameter, by section.
        #[derive(Clone, Debug, PartialEq)]
        pub struct Parameters {
            $(pub $name: $section,)*
        }

        impl Default for Parameters {
            fn default() -> Self {
                Self { $($name: section(stringify!($name)),)* }
            }
        }

        impl Parameters {
            fn knobs(&mut self) -> impl Iterator<Item = (Knob, &mut f32)> {
                [$(self.$name.knobs(stringify!($name)),)*].into_iter().flatten()
            }
        }
    };
}

sections! {
    walking: Walking,
    stairs: Stairs,
    seats: Seats,
    personality: Character,
    emotion: Feeling,
    company: Company,
    knowledge: Knowledge,
    routing: Routing,
    strolling: Strolling,
    venue: Venue,
    crush: Crush,
    fire: Fire,
    smoke: Smoke,
    harm: Harm,
    tenability: Tenability,
    response: Response,
    assistance: Assistance,
    lifts: Lifts,
    slopes: Slopes,
    traffic: Traffic,
    continuum: Continuum,
    planner: Planner,
}

impl Parameters {
    /// Each parameter, with its value.
    pub fn list(&self) -> Vec<(Knob, f32)> {
        self.clone().knobs().map(|(knob, value)| (knob, *value)).collect()
    }

    /// Sets the parameter at `path`, if there is one, keeping it in its range.
    pub fn set(&mut self, path: &str, wanted: f32) {
        for (knob, value) in self.knobs() {
            if knob.path().eq_ignore_ascii_case(path) {
                *value = wanted.clamp(*knob.range.start(), *knob.range.end());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_default_lies_in_its_range() {
        for (knob, value) in Parameters::default().list() {
            assert!(knob.range.contains(&value), "{}", knob.path());
        }
    }
}
