//! Smoke, heat and gases, carried between zones by the buoyancy of warm air.
//!
//! Each opening swaps equal volumes of air between its two zones, so whatever leaves one arrives
//! in the other, at any time step.

#[cfg(test)]
mod tests;
mod zones;

pub(super) use zones::Zones;

use throng_model::air::{Air, SOOT_EXTINCTION};
use throng_model::fuel::Fuel;
use throng_model::parameters::Smoke as SmokeParameters;

use zones::Link;

/// Of air at 20 °C, in kg/m³.
const AIR_DENSITY: f64 = 1.204;

/// Of air, in kJ per m³ and kelvin.
const HEAT_CAPACITY: f64 = 1.005 * AIR_DENSITY;

/// Gravity over the absolute temperature of fresh air, in m/s² per kelvin.
const BUOYANCY: f64 = 9.81 / 293.15;

/// Nearly every fuel gives this much heat for the oxygen that it uses, in kJ/kg (Huggett).
const HEAT_PER_OXYGEN: f64 = 13_100.0;

/// Air that has lost less oxygen than this, in kg/m³, is left alone, so that clean parts of a building cost nothing.
const TRACE: f64 = 1e-12;

const SOOT: usize = 0;
const CO: usize = 1;
const CO2: usize = 2;
const OXYGEN_USED: usize = 3;
const HEAT: usize = 4;

/// What fire has added to the air: kg of each substance, and kJ of heat.
type Load = [f64; 5];

/// A way for air to leave the building, with fresh air taking its place.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outlet {
    pub zone: usize,
    /// Open to the sky, in m².
    pub opening: f64,
    /// Drawn by a fan, in m³/s.
    pub fan: f64,
}

#[derive(Clone, Debug)]
pub(super) struct Smoke {
    /// For each zone, per m³.
    loads: Vec<Load>,
    /// Links are visited in each order by turns, so that no direction is favoured.
    backwards: bool,
}

impl Smoke {
    pub fn new(zones: &Zones) -> Self {
        Self { loads: vec![Load::default(); zones.volumes.len()], backwards: false }
    }

    pub fn heap_size(&self) -> usize {
        size_of_val(&self.loads[..])
    }

    /// Adds what burning `energy` kJ of `fuel` gives off. The share `radiated` does not warm the air.
    pub fn release(&mut self, zones: &Zones, zone: usize, fuel: &Fuel, energy: f64, radiated: f64) {
        let energy = energy / zones.volumes[zone];
        let burnt = energy / (1000.0 * fuel.heat);
        let load = &mut self.loads[zone];
        load[SOOT] += fuel.soot * burnt;
        load[CO] += fuel.co * burnt;
        load[CO2] += fuel.co2 * burnt;
        load[OXYGEN_USED] += energy / HEAT_PER_OXYGEN;
        load[HEAT] += energy * (1.0 - radiated);
    }

    /// Moves the air on by `dt` seconds. `openness` says how open each gate is, from 0 to 1.
    pub fn flow(
        &mut self,
        zones: &Zones,
        rules: &SmokeParameters,
        openness: impl Fn(u32) -> f32,
        dt: f64,
    ) {
        self.backwards = !self.backwards;
        let backwards = self.backwards;
        let exchange = |link: &Link| {
            let open = link.gate.map_or(1.0, &openness);
            self.exchange(zones, link, rules, f64::from(open) * dt);
        };
        if backwards {
            zones.links.iter().rev().for_each(exchange);
        } else {
            zones.links.iter().for_each(exchange);
        }
        let kept = 1.0 / (1.0 + f64::from(rules.cooling) * dt);
        self.loads.iter_mut().for_each(|load| load[HEAT] *= kept);
    }

    fn exchange(&mut self, zones: &Zones, link: &Link, rules: &SmokeParameters, dt: f64) {
        let [low, high] = link.zones.map(|zone| self.loads[zone]);
        if low[OXYGEN_USED].max(high[OXYGEN_USED]) < TRACE {
            return;
        }
        // Warm air below drives up a slope, and warm air above lies still.
        let stack = 1.0 + f64::from(rules.stack) * link.slope;
        let lift = if low[HEAT] >= high[HEAT] { stack } else { 1.0 / (stack * stack) };
        let current = current_speed(low[HEAT].max(high[HEAT]), link.height);
        let mixing =
            f64::from(rules.draught) + f64::from(rules.mixing) * link.height * current * lift;
        let [below, above] = link.zones.map(|zone| zones.volumes[zone]);
        // Implicit in time: however long the step, the two at most become equal.
        let flow = mixing * link.ease * dt;
        let swapped = flow / (1.0 + flow * (1.0 / below + 1.0 / above));
        for substance in 0..low.len() {
            let moved = swapped * (low[substance] - high[substance]);
            self.loads[link.zones[0]][substance] -= moved / below;
            self.loads[link.zones[1]][substance] += moved / above;
        }
    }

    /// Lets air out for `dt` seconds.
    pub fn vent(&mut self, zones: &Zones, outlet: Outlet, rules: &SmokeParameters, dt: f64) {
        let load = &mut self.loads[outlet.zone];
        let speed =
            f64::from(rules.breeze) + f64::from(rules.venting) * current_speed(load[HEAT], 1.0);
        let changes = (outlet.fan + outlet.opening * speed) * dt / zones.volumes[outlet.zone];
        *load = load.map(|amount| amount / (1.0 + changes));
    }

    pub fn air(&self, zone: usize) -> Air {
        let load = &self.loads[zone];
        let by_volume = |substance: usize, molar_mass: f64| {
            (load[substance] / AIR_DENSITY * 28.97 / molar_mass).min(1.0) as f32
        };
        Air {
            smoke: SOOT_EXTINCTION * load[SOOT] as f32,
            temperature: Air::FRESH.temperature + (load[HEAT] / HEAT_CAPACITY) as f32,
            co: 1e6 * by_volume(CO, 28.01),
            co2: Air::FRESH.co2 + 100.0 * by_volume(CO2, 44.01),
            o2: (Air::FRESH.o2 - 100.0 * by_volume(OXYGEN_USED, 32.0)).max(0.0),
            ..Air::FRESH
        }
    }
}

/// The speed of a gravity current of air that holds `heat` kJ/m³ and is `depth` metres deep.
fn current_speed(heat: f64, depth: f64) -> f64 {
    (BUOYANCY * depth * heat.max(0.0) / HEAT_CAPACITY).sqrt()
}
