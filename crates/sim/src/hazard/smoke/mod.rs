//! Smoke, heat and gases, in a hot upper layer and a cool lower one.
//!
//! Plumes lift air into the upper layer, and buoyancy and expansion drive it through openings.
//! Whatever leaves one layer arrives in another, or is counted as lost to the walls and the outside.

mod flow;
mod gas;
mod layers;
mod openings;
mod plume;
mod pressure;
#[cfg(test)]
mod tests;
mod zones;

pub use layers::HotLayer;
pub(super) use layers::black_body_rise;
pub(super) use openings::{Airways, Shutter};
pub(super) use plume::flame_height;
pub(super) use zones::Zones;

use std::collections::BTreeMap;

use throng_model::air::Air;
use throng_model::fuel::Fuel;
use throng_model::parameters::Parameters;

use gas::Gas;
use layers::{Layers, UPPER};
use plume::Plume;

/// Fuel gives more carbon monoxide below the second of these shares of oxygen in the upper layer,
/// in per cent, and the most at the first.
const VITIATED: [f32; 2] = [8.0, 15.0];
/// A doorway's jet adds at most this many times what the plume draws by itself.
const MOST_JET: f64 = 2.0;

#[derive(Clone, Debug)]
pub(super) struct Smoke {
    /// By zone.
    layers: Vec<Layers>,
    /// By opening, from its first zone, in m/s.
    speeds: Vec<[f64; flow::STRIPS]>,
    /// What has gone to the walls and the outside, less the fresh air that has come in.
    lost: Gas,
}

/// Something that burns in a zone.
#[derive(Clone, Copy)]
pub(super) struct Burning {
    pub zone: usize,
    pub fuel: Fuel,
    /// In kW and in m².
    pub power: f64,
    pub area: f64,
    /// The elevation from which its plume rises.
    pub base: f64,
}

impl Smoke {
    pub fn new(airways: &Airways) -> Self {
        Self {
            layers: airways.zones.all.iter().map(Layers::fresh).collect(),
            speeds: vec![Default::default(); airways.openings.len()],
            lost: Gas::default(),
        }
    }

    pub fn heap_size(&self) -> usize {
        size_of_val(&self.layers[..]) + size_of_val(&self.speeds[..])
    }

    /// Moves on by `dt` seconds. `openness` is from 0 to 1.
    pub fn advance(
        &mut self,
        airways: &Airways,
        parameters: &Parameters,
        fires: impl Iterator<Item = Burning>,
        openness: &(dyn Fn(Shutter) -> f64 + Sync),
        dt: f64,
    ) {
        let rules = &parameters.smoke;
        self.burn(&airways.zones, parameters, fires, dt);
        for (layers, zone) in self.layers.iter_mut().zip(&airways.zones.all) {
            if !layers.is_clean() {
                self.lost.heat += layers.cool(zone, rules, dt);
                layers.settle(zone, rules, dt);
            }
        }
        self.flow(airways, rules, openness, dt);
    }

    fn burn(
        &mut self,
        zones: &Zones,
        parameters: &Parameters,
        fires: impl Iterator<Item = Burning>,
        dt: f64,
    ) {
        let (radiated, mut plumes) = (f64::from(parameters.smoke.radiated), BTreeMap::new());
        for Burning { zone, fuel, power, area, base } in fires {
            let [most, least] = VITIATED;
            let shortage = ((least - self.upper_air(zone).o2) / (least - most)).clamp(0.0, 1.0);
            let co = fuel.co
                + (f64::from(parameters.fire.starved_co) - fuel.co).max(0.0) * f64::from(shortage);
            let (plume, products) =
                plumes.entry(zone).or_insert((Plume::default(), Gas::default()));
            plume.add(power, area, base);
            *products += Gas::products(&fuel, power * dt, co);
        }
        for (index, (plume, products)) in plumes {
            let (layers, zone) = (&mut self.layers[index], &zones.all[index]);
            let free =
                plume.entrainment(1.0 - radiated, zone.bottom, zone.top - layers.depth(zone));
            let blown = (f64::from(parameters.smoke.door_jet) * layers.jet).min(MOST_JET * free);
            layers.entrain((free + blown) * dt);
            let escaping = products.heat * radiated * (1.0 - layers.absorbs(zone));
            layers.gas[UPPER] += Gas { heat: products.heat - escaping, ..products };
            self.lost.heat += escaping;
        }
    }

    /// Cools the upper layer of a zone with water that takes so many kJ for each kelvin.
    pub fn spray(&mut self, zone: usize, per_kelvin: f64) {
        self.lost.heat += self.layers[zone].lose_heat(UPPER, per_kelvin);
    }

    #[inline]
    pub fn is_clean(&self, zone: usize) -> bool {
        self.layers[zone].is_clean()
    }

    pub fn air_at(
        &self,
        zones: &Zones,
        zone: usize,
        elevation: f64,
        parameters: &Parameters,
    ) -> Air {
        self.layers[zone].air_at(&zones.all[zone], elevation, &parameters.smoke)
    }

    pub fn upper_air(&self, zone: usize) -> Air {
        self.layers[zone].gas[UPPER].air()
    }

    /// The share of the radiation of flames between two elevations that the upper layer stops.
    pub fn veil(&self, zones: &Zones, zone: usize, [low, high]: [f64; 2]) -> f64 {
        let (layers, zone) = (&self.layers[zone], &zones.all[zone]);
        let depth = layers.depth(zone);
        layers.emissivity(depth) * ((high - (zone.top - depth)) / (high - low)).clamp(0.0, 1.0)
    }

    /// The upper layer over ground at an elevation.
    pub fn hot_layer(&self, zones: &Zones, zone: usize, ground: f64) -> HotLayer {
        let own = &zones.all[zone];
        let height = (own.top - self.layers[zone].depth(own) - ground).clamp(0.0, own.clear_height);
        HotLayer {
            height: height as f32,
            depth: (own.clear_height - height) as f32,
            air: self.upper_air(zone),
        }
    }
}
