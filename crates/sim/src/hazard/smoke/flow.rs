//! The flow through openings. Each is cut into level strips, so that smoke can leave by its top
//! while air comes in below. The difference in pressure at a strip's height drives it.

use rayon::prelude::*;
use throng_model::parameters::Smoke as Rules;

use super::gas::{DENSITY, Gas};
use super::layers::{LOWER, Layers, UPPER};
use super::openings::{Airways, Opening, Shutter, VENT_DEPTH};
use super::zones::Zone;
use super::{Smoke, plume};
use crate::world::columns::in_parallel;

pub const STRIPS: usize = 8;
/// Their edges, as shares of the height down from the head. Smoke starts as a thin layer.
const EDGES: [f64; STRIPS + 1] = [0.0, 0.04, 0.1, 0.19, 0.3, 0.43, 0.58, 0.77, 1.0];

const GRAVITY: f64 = 9.81;
/// The discharge coefficient of a doorway (Steckler, Quintiere and Rinkinen).
const DOORWAY: f64 = 0.7;
/// That between two parts of a room, where a current keeps nearly all its speed. Fitted to the FDS room.
const WITHIN_ROOM: f64 = 4.0;
/// The share of its speed that air loses each second to the ceiling and the floor.
const FRICTION: f64 = 0.005;
/// A fan draws nothing against this many pascals of suction.
const STALL: f64 = 300.0;
/// What leaks through the fabric of a building, in m³/s for each pascal and m² of floor.
const LEAKAGE: f64 = 5e-5;

/// What a zone's air is like from an opening.
#[derive(Clone, Copy)]
struct Column {
    bottom: f64,
    interface: f64,
    densities: [f64; 2],
}

/// The elevations of its bottom and top.
#[derive(Clone, Copy)]
struct Strip {
    low: f64,
    high: f64,
    per_height: f64,
}

/// The speed of each strip after a step, as `coasting + response × the difference in pressure`.
#[derive(Default)]
struct Forecast {
    areas: [f64; STRIPS],
    coasting: [f64; STRIPS],
    response: [f64; STRIPS],
    /// On each side, the share of each strip that is in the upper layer.
    upper_shares: [[f64; STRIPS]; 2],
}

/// A volume that goes from one layer to the same layer of another zone. None is the outside.
struct Transfer {
    from: Option<usize>,
    to: Option<usize>,
    layer: usize,
    volume: f64,
    opening: Option<usize>,
}

impl Column {
    const OUTSIDE: Self = Self { bottom: 0.0, interface: 1e6, densities: [DENSITY; 2] };

    fn of(layers: &Layers, zone: &Zone) -> Self {
        let densities = layers.gas.each_ref().map(Gas::density);
        Self { bottom: zone.bottom, interface: zone.top - layers.depth(zone), densities }
    }

    /// The share of a strip that is in the upper layer.
    #[inline]
    fn upper_share(&self, Strip { high, per_height, .. }: Strip) -> f64 {
        ((high - self.interface) * per_height).clamp(0.0, 1.0)
    }

    /// The mean pressure over a strip that comes of the air's being lighter than outside.
    #[inline]
    fn buoyancy(&self, strip @ Strip { low, high, .. }: Strip) -> f64 {
        let [lower, upper] = self.densities;
        let in_upper =
            self.upper_share(strip) * ((high + low.max(self.interface)) / 2.0 - self.interface);
        GRAVITY
            * ((DENSITY - lower) * ((low + high) / 2.0 - self.bottom) + (lower - upper) * in_upper)
    }

    #[inline]
    fn density(&self, strip: Strip) -> f64 {
        let [lower, upper] = self.densities;
        lower + (upper - lower) * self.upper_share(strip)
    }
}

impl Opening {
    #[inline]
    fn strips(&self) -> [Strip; STRIPS] {
        let (height, per_height) = (self.head - self.sill, 1.0 / (self.head - self.sill));
        std::array::from_fn(|index| Strip {
            low: self.head - EDGES[index + 1] * height,
            high: self.head - EDGES[index] * height,
            per_height: per_height * (1.0 / (EDGES[index + 1] - EDGES[index])),
        })
    }

    fn sides(&self, columns: &[Column]) -> [Column; 2] {
        [columns[self.from], self.to.map_or(Column::OUTSIDE, |to| columns[to])]
    }

    /// Air has inertia, and loses its speed beyond the opening. At a steady speed, that is Bernoulli's law.
    fn forecast(
        &self,
        [here, there]: [Column; 2],
        speeds: &[f64; STRIPS],
        open: f64,
        dt: f64,
    ) -> Forecast {
        let discharge =
            if self.shutter == Shutter::None && !self.is_narrow { WITHIN_ROOM } else { DOORWAY };
        let inertia = DENSITY * self.length / dt;
        let (strips, per_discharge) = (self.strips(), 0.5 / (discharge * discharge));
        let upper_shares = [here, there].map(|side| strips.map(|strip| side.upper_share(strip)));
        let mut forecast = Forecast { upper_shares, ..Default::default() };
        for (index, (&speed, strip)) in speeds.iter().zip(strips).enumerate() {
            let upwind = if speed > 0.0 { here.density(strip) } else { there.density(strip) };
            let drag = upwind * speed.abs() * per_discharge;
            let response = 1.0 / (inertia * (1.0 + FRICTION * dt) + drag);
            forecast.areas[index] = open * self.width * (strip.high - strip.low);
            forecast.coasting[index] =
                (inertia * speed + here.buoyancy(strip) - there.buoyancy(strip)) * response;
            forecast.response[index] = response;
        }
        forecast
    }
}

impl Forecast {
    fn flow(&self, speeds: &[f64; STRIPS]) -> f64 {
        self.areas.iter().zip(speeds).map(|(area, speed)| area * speed).sum()
    }
}

impl Smoke {
    /// Moves the air on by `dt` seconds. `openness` is from 0 to 1.
    pub(super) fn flow(
        &mut self,
        airways: &Airways,
        rules: &Rules,
        openness: &(dyn Fn(Shutter) -> f64 + Sync),
        dt: f64,
    ) {
        let zones = &airways.zones.all;
        let columns: Vec<_> =
            self.layers.iter().zip(zones).map(|(layers, zone)| Column::of(layers, zone)).collect();
        let forecast = |(opening, speeds): (&Opening, _)| {
            opening.forecast(opening.sides(&columns), speeds, openness(opening.shutter), dt)
        };
        let forecasts: Vec<_> =
            in_parallel((&airways.openings, &self.speeds)).map(forecast).collect();
        let fans: Vec<_> = airways
            .fans
            .iter()
            .map(|fan| (fan.zone, fan.rate * openness(Shutter::Vent(fan.vent))))
            .collect();
        let pressures = self.pressures(airways, &forecasts, &fans, dt);

        let mut transfers = Vec::with_capacity(4 * airways.openings.len() + 2 * zones.len());
        let mut add = |from, to, volumes: [f64; 2], opening| {
            let layers = volumes.into_iter().enumerate().filter(|&(_, volume)| volume > 1e-12);
            transfers.extend(layers.map(|(layer, volume)| Transfer {
                from,
                to,
                layer,
                volume,
                opening,
            }));
        };
        for (index, (opening, forecast)) in airways.openings.iter().zip(&forecasts).enumerate() {
            let difference = pressures[opening.from] - opening.to.map_or(0.0, |to| pressures[to]);
            let stirring = opening
                .to
                .map_or(rules.breeze.into(), |_| f64::from(rules.draught) / opening.length);
            let mut volumes = [[0.0; 2]; 2];
            for (strip, speed) in self.speeds[index].iter_mut().enumerate() {
                *speed = forecast.coasting[strip] + forecast.response[strip] * difference;
                for ((upper_shares, volumes), onward) in
                    forecast.upper_shares.iter().zip(&mut volumes).zip([*speed, -*speed])
                {
                    let volume = forecast.areas[strip] * (onward.max(0.0) + stirring) * dt;
                    let upper = upper_shares[strip];
                    volumes[UPPER] += volume * upper;
                    volumes[LOWER] += volume * (1.0 - upper);
                }
            }
            add(Some(opening.from), opening.to, volumes[0], Some(index));
            add(opening.to, Some(opening.from), volumes[1], Some(index));
        }
        let mut draw = |zone: usize, volume: f64, depth: f64| {
            let high = zones[zone].top;
            let upper = columns[zone].upper_share(Strip {
                low: high - depth,
                high,
                per_height: 1.0 / depth,
            });
            add(Some(zone), None, [volume * (1.0 - upper), volume * upper], None);
            add(None, Some(zone), [-volume, 0.0], None);
        };
        fans.into_iter().for_each(|(zone, rate)| {
            draw(zone, rate * (1.0 + pressures[zone] / STALL) * dt, VENT_DEPTH)
        });
        for (index, (zone, pressure)) in zones.iter().zip(pressures).enumerate() {
            draw(index, leakage(zone) * pressure * dt, zone.height());
        }
        self.carry(airways, &columns, &transfers, dt);
    }

    /// By zone, at its bottom, in pascals above the outside's.
    fn pressures(
        &self,
        airways: &Airways,
        forecasts: &[Forecast],
        fans: &[(usize, f64)],
        dt: f64,
    ) -> Vec<f64> {
        let Airways { zones, openings, network, .. } = airways;
        let excess = |(layers, zone): (&Layers, &Zone)| (layers.volume() - zone.volume) / dt;
        let mut outflows: Vec<f64> = self.layers.iter().zip(&zones.all).map(excess).collect();
        let mut totals: Vec<f64> = zones.all.iter().map(leakage).collect();
        let mut conductances = vec![0.0; network.edge_count];
        for &(zone, rate) in fans {
            outflows[zone] -= rate;
            totals[zone] += rate / STALL;
        }
        for (index, (opening, forecast)) in openings.iter().zip(forecasts).enumerate() {
            let (coasting, conductance) =
                (forecast.flow(&forecast.coasting), forecast.flow(&forecast.response));
            outflows[opening.from] -= coasting;
            totals[opening.from] += conductance;
            if let Some(to) = opening.to {
                outflows[to] += coasting;
                totals[to] += conductance;
                conductances[network.edges[index]] += conductance;
            }
        }
        network.solve(conductances, totals, outflows)
    }

    /// No layer gives more than it holds. What that leaves in excess goes in the next step.
    fn carry(&mut self, airways: &Airways, columns: &[Column], transfers: &[Transfer], dt: f64) {
        let mut asked = vec![[0.0; 2]; self.layers.len()];
        for transfer in transfers {
            transfer
                .from
                .into_iter()
                .for_each(|zone| asked[zone][transfer.layer] += transfer.volume);
        }
        let given = |(layers, asked): (&Layers, [f64; 2])| {
            [LOWER, UPPER].map(|layer| {
                layers.gas[layer] * (1.0 / layers.gas[layer].volume().max(asked[layer]).max(1e-12))
            })
        };
        let given: Vec<[Gas; 2]> = self.layers.iter().zip(asked).map(given).collect();
        let mut entrained = vec![0.0; self.layers.len()];
        self.layers.iter_mut().for_each(|layers| layers.jet = 0.0);
        for &Transfer { from, to, layer, volume, opening } in transfers {
            let gas = from.map_or(Gas::fresh(1.0), |zone| given[zone][layer]) * volume;
            *self.holder(from, layer) -= gas;
            *self.holder(to, layer) += gas;
            let Some((to, opening)) = to.zip(opening.map(|index| &airways.openings[index])) else {
                continue;
            };
            let rise = columns[to].interface - opening.head;
            if layer == UPPER && rise > 0.0 {
                entrained[to] += plume::spill(gas.heat.max(0.0) / dt, opening.width, rise) * dt;
            } else if layer == LOWER && !matches!(opening.shutter, Shutter::None | Shutter::Vent(_))
            {
                self.layers[to].jet += gas.mass / dt;
            }
        }
        for (layers, mass) in self.layers.iter_mut().zip(entrained).filter(|&(_, mass)| mass > 0.0)
        {
            layers.entrain(mass);
        }
    }

    #[inline]
    fn holder(&mut self, zone: Option<usize>, layer: usize) -> &mut Gas {
        zone.map_or(&mut self.lost, |zone| &mut self.layers[zone].gas[layer])
    }
}

fn leakage(zone: &Zone) -> f64 {
    LEAKAGE * zone.volume / zone.clear_height
}
