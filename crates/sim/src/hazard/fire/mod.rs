//! Fires. Each has a seat that grows as t², and lights whatever can burn around it.

mod draw;
mod spread;

use std::collections::BTreeMap;
use std::f32::consts::PI;
use std::sync::Arc;

use throng_document::same_name;
use throng_geometry::mesh::{Patch, Place};
use throng_model::prop::Prop;
use throng_scene::Scene;
use throng_scene::fire::Fire;
use throng_scene::plan::Plan;
use throng_scene::zone::Zone;

use super::Danger;
use super::smoke::{Outlet, Smoke, Zones};
use super::sources::{Environment, Hazard, Now};
use crate::world::site::{Spot, SwitchedOff};
use spread::{FuelBed, PLOT_AREA, Spread};

/// Flames weaken below the second of these shares of oxygen, in per cent, and die at the first.
const STARVING: [f32; 2] = [10.0, 15.0];

/// Radiant heat weaker than this, in kW/m², is not worth a line of sight.
const FAINT: f32 = 0.2;

/// Every fire of a run, and the air that they share. Places are in the plan's own mesh.
#[derive(Clone)]
pub(super) struct Fires {
    airways: Arc<Airways>,
    smoke: Smoke,
    seats: Vec<Seat>,
    spread: Spread,
    flames: Vec<Flame>,
}

struct Airways {
    zones: Zones,
    exits: Vec<Vec<Outlet>>,
    vents: Vec<(String, Vec<Outlet>)>,
}

#[derive(Clone)]
struct Seat {
    fire: Fire,
    place: Place,
    /// The heat that it has yet to give, in kJ.
    left: f64,
    radius: f32,
    put_out: bool,
}

/// A seat, or a stack of fuel, as it now burns.
#[derive(Clone, Copy)]
struct Flame {
    source: Source,
    centre: Spot,
    radius: f32,
    /// In kW.
    power: f32,
}

#[derive(Clone, Copy)]
enum Source {
    Seat(u32),
    Stack(u32),
}

impl Fires {
    pub fn new(scene: &Scene) -> Self {
        let plan = &scene.plan;
        let level =
            |place: Place| plan.height(plan.mesh.surface_of(place.cell), plan.global(place.at));
        let zones =
            Zones::new(&plan.mesh, |surface| plan.floors[plan.floor_of(surface)].ceiling, level);
        let outlets = |zone: &Zone, fan: Option<f64>| outlets(plan, &zones, zone, fan);
        let exits = plan.exits.iter().map(|exit| outlets(&exit.zone, None)).collect();
        let vents = scene
            .fire
            .vents
            .iter()
            .map(|vent| (vent.name.clone(), outlets(&vent.zone, vent.fan)))
            .collect();
        Self {
            smoke: Smoke::new(&zones),
            spread: Spread::new(FuelBed::new(plan, &scene.fire.combustibles, &zones)),
            airways: Arc::new(Airways { zones, exits, vents }),
            seats: Vec::new(),
            flames: Vec::new(),
        }
    }

    pub fn heap_size(&self) -> usize {
        self.smoke.heap_size() + self.spread.heap_size() + size_of_val(&self.flames[..])
    }

    pub fn light(&mut self, plan: &Plan, fire: Fire) {
        let Some(place) = plan.mesh.nearest(fire.floor, plan.local(fire.at), 1.0) else {
            return;
        };
        let left = fire.fuel.peak * fire.fuel.burn_time();
        let radius = fire.fuel.radius_for(fire.fuel.power_at(fire.age)) as f32;
        self.seats.push(Seat { fire, place, left, radius, put_out: false });
    }

    pub fn put_out(&mut self, name: &str) {
        self.seats.iter_mut().for_each(|seat| seat.put_out |= same_name(&seat.fire.name, name));
        self.spread.embers.retain(|ember| !self.seats[ember.fire as usize].put_out);
    }

    pub fn burning(&self, time: f64) -> impl Iterator<Item = &Fire> {
        let lit = self.seats.iter().filter(move |seat| !seat.put_out && seat.fire.start <= time);
        lit.map(|seat| &seat.fire)
    }

    /// The heat release of all flames, in kW.
    pub fn power(&self) -> f64 {
        // An empty `sum` is -0.0, which would be printed as such.
        self.flames.iter().fold(0.0, |sum, flame| sum + f64::from(flame.power))
    }

    /// Moves on by `dt` seconds. `openness` is by door, from 0 to 1.
    pub fn advance(&mut self, now: Now, openness: &[f32], off: &SwitchedOff, dt: f64) {
        let (site, rules) = (now.site, &now.parameters.smoke);
        let passes = |from: Place, to: Spot| {
            site.plan
                .mesh
                .reaches(from, to.surface, to.at, |crossing| !site.stops_sight(crossing.portal))
        };
        self.flames.clear();
        self.burn_seats(now, &passes, dt);
        self.spread.advance(|zone| vigour(&self.smoke, zone), &passes, dt);
        self.flash_over(now.time);
        self.burn_stacks(now, dt);

        let Airways { zones, exits, vents } = &*self.airways;
        self.smoke.flow(zones, rules, |gate| openness[gate as usize], dt);
        let exits =
            exits.iter().zip(&site.shut_exits).filter(|(_, shut)| !**shut).map(|(exit, _)| exit);
        let vents = vents.iter().filter(|(name, _)| !off.contains(name)).map(|(_, vent)| vent);
        exits.chain(vents).flatten().for_each(|&outlet| self.smoke.vent(zones, outlet, rules, dt));
    }

    fn burn_seats(&mut self, now: Now, passes: spread::Passage, dt: f64) {
        let (zones, mesh) = (&self.airways.zones, &now.site.plan.mesh);
        for (index, seat) in (0..).zip(&mut self.seats) {
            let Fire { fuel, start, age, floor, .. } = &seat.fire;
            if seat.put_out || seat.left <= 0.0 || now.time < *start {
                continue;
            }
            let (zone, free) =
                (zones.of(seat.place.cell), fuel.power_at(age + now.time + dt / 2.0 - start));
            let power = free * vigour(&self.smoke, zone);
            seat.radius = fuel.radius_for(free) as f32;
            seat.left -= power * dt;
            self.smoke.release(zones, zone, fuel, power * dt, now.parameters.smoke.radiated.into());
            self.spread.light_around(mesh, seat.place, seat.radius, index, passes);
            let centre = Spot { surface: *floor as u32, at: seat.place.at };
            self.flames.push(Flame {
                source: Source::Seat(index),
                centre,
                radius: seat.radius,
                power: power as f32,
            });
        }
    }

    /// Air that is hot enough lights all that it covers.
    fn flash_over(&mut self, time: f64) {
        let Some(fire) =
            self.seats.iter().position(|seat| !seat.put_out && seat.fire.start <= time)
        else {
            return;
        };
        for stack in &self.spread.bed.clone().stacks {
            if f64::from(self.smoke.air(stack.zone).temperature) >= stack.fuel.ignites {
                stack.plots.iter().for_each(|&plot| self.spread.light(plot, fire as u32, 0.0));
            }
        }
    }

    fn burn_stacks(&mut self, now: Now, dt: f64) {
        let bed = &self.spread.bed;
        let mut areas = BTreeMap::new();
        for ember in &self.spread.embers {
            let (plot, seat) = (&bed.plots[ember.plot as usize], &self.seats[ember.fire as usize]);
            // The seat's own power counts the ground that it covers.
            if seat.left <= 0.0 || plot.place.at.distance(seat.place.at) > seat.radius {
                *areas.entry(plot.stack).or_insert(0.0) += PLOT_AREA;
            }
        }
        for (index, area) in areas {
            let stack = &bed.stacks[index as usize];
            let power = area * stack.fuel.intensity * vigour(&self.smoke, stack.zone);
            let radiated = now.parameters.smoke.radiated.into();
            self.smoke.release(&self.airways.zones, stack.zone, &stack.fuel, power * dt, radiated);
            let radius = ((stack.plots.len() as f64 * PLOT_AREA) as f32 / PI).sqrt();
            self.flames.push(Flame {
                source: Source::Stack(index),
                centre: stack.centre,
                radius,
                power: power as f32,
            });
        }
    }
}

impl Hazard for Fires {
    fn affect(&self, now: Now, place: Place, here: &mut Environment) {
        let mut air = self.smoke.air(self.airways.zones.of(now.site.plan_cell(place)));
        let surface = now.site.spot(place).surface;
        for flame in self.flames.iter().filter(|flame| flame.centre.surface == surface) {
            // A point source, which is felt no more strongly within the flames than at their edge.
            let distance = flame.centre.at.distance(place.at).max(flame.radius).max(0.3);
            let flux =
                now.parameters.smoke.radiated * flame.power / (4.0 * PI * distance * distance);
            if flux > FAINT && now.site.sees(place, flame.centre) {
                air.radiation += flux;
            }
        }
        here.air = here.air.worst(air);
    }

    fn list_dangers(&self, now: Now, dangers: &mut Vec<Danger>) {
        let (smoke, harm) = (&now.parameters.smoke, &now.parameters.harm);
        dangers.extend(self.flames.iter().map(|&Flame { source, centre, radius, power }| {
            match source {
                Source::Seat(id) => {
                    let scorching = (smoke.radiated * power / (4.0 * PI * harm.keep_off)).sqrt();
                    Danger { kind: "fire", id, centre, radius: radius.max(scorching) }
                }
                Source::Stack(id) => Danger { kind: "flames", id, centre, radius },
            }
        }));
    }

    fn draw(&self, now: Now, props: &mut Vec<Prop>) {
        draw::flames(self, now, props);
    }
}

/// How well the air of a zone feeds flames, from 0 to 1.
fn vigour(smoke: &Smoke, zone: usize) -> f64 {
    let [dead, full] = STARVING;
    ((smoke.air(zone).o2 - dead) / (full - dead)).clamp(0.0, 1.0).into()
}

/// An area's way out for air, shared among the zones under it: a fan's, or else the open sky.
fn outlets(plan: &Plan, zones: &Zones, area: &Zone, fan: Option<f64>) -> Vec<Outlet> {
    let mut areas = BTreeMap::new();
    for piece in Patch::new(&plan.mesh, area.floor, &area.walkable, plan.origin).pieces {
        *areas.entry(zones.of(piece.cell)).or_insert(0.0) += f64::from(piece.shape.area());
    }
    let all: f64 = areas.values().sum();
    let outlet = |(zone, area): (usize, f64)| match fan {
        Some(fan) => Outlet { zone, opening: 0.0, fan: fan * area / all },
        None => Outlet { zone, opening: area, fan: 0.0 },
    };
    areas.into_iter().map(outlet).collect()
}
