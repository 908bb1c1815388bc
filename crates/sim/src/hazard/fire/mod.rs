//! Fires. Each has a seat that grows as t², and lights whatever can burn around it.

mod bed;
mod draw;
mod growth;
mod seat;
mod spread;
mod sprinklers;

use std::f32::consts::PI;
use std::sync::Arc;

use rayon::prelude::*;
use throng_document::same_name;
use throng_geometry::mesh::Place;
use throng_model::Figures;
use throng_model::air::{Air, HEAD_HEIGHT};
use throng_model::prop::Prop;
use throng_scene::Scene;
use throng_scene::fire::{Fire, Mounting};
use throng_scene::plan::Plan;

use super::Danger;
use super::smoke::{Airways, Burning, HotLayer, Shutter, Smoke, Zones};
use super::sources::{Environment, Hazard, Now};
use crate::world::columns::in_parallel;
use crate::world::site::{Spot, SwitchedOff};
use bed::FuelBed;
use seat::Seat;
use spread::Spread;
use sprinklers::Sprinklers;

/// Radiant heat weaker than this, in kW/m², is not worth a line of sight.
const FAINT: f32 = 0.2;

/// A layer that radiates this many kW/m² to the floor has flashed over.
const FLASHOVER: f32 = 20.0;

/// Every fire of a run, and the air that they share. Places are in the plan's own mesh.
#[derive(Clone)]
pub(super) struct Fires {
    airways: Arc<Airways>,
    smoke: Smoke,
    /// By zone, the air where places are judged. Most questions are about that.
    at_head_height: Vec<Air>,
    seats: Vec<Seat>,
    spread: Spread,
    /// By stack, how many kelvin warmer than fresh air its surface is.
    warmth: Vec<f64>,
    sprinklers: Sprinklers,
    /// The heads that give water.
    sprays: Vec<Spot>,
    /// By zone, how well its flames are fed, from 0 to 1.
    vigours: Vec<f64>,
    flames: Vec<Flame>,
    /// When a room first flashed over.
    flashover: Option<f64>,
    peak_power: f64,
}

/// A seat, or a stack of fuel, as it now burns.
#[derive(Clone, Copy)]
struct Flame {
    source: Source,
    /// The seat that it came from.
    fire: u32,
    centre: Spot,
    radius: f32,
    /// The share of its radiation that the smoke around it lets through.
    unveiled: f32,
    burning: Burning,
}

#[derive(Clone, Copy)]
enum Source {
    Seat,
    Stack(u32, Mounting),
}

impl Fires {
    pub fn new(scene: &Scene) -> Self {
        let airways = Arc::new(Airways::new(scene));
        let bed = FuelBed::new(&scene.plan, &scene.fire.combustibles, &airways.zones);
        Self {
            smoke: Smoke::new(&airways),
            at_head_height: vec![Air::FRESH; airways.zones.all.len()],
            warmth: vec![0.0; bed.stacks.len()],
            spread: Spread::new(bed),
            sprinklers: Sprinklers::new(scene, &airways.zones),
            sprays: Vec::new(),
            vigours: vec![1.0; airways.zones.all.len()],
            airways,
            seats: Vec::new(),
            flames: Vec::new(),
            flashover: None,
            peak_power: 0.0,
        }
    }

    pub fn heap_size(&self) -> usize {
        self.smoke.heap_size()
            + size_of_val(&self.at_head_height[..])
            + self.spread.heap_size()
            + self.sprinklers.heap_size()
            + size_of_val(&self.flames[..])
            + size_of_val(&self.warmth[..])
            + size_of_val(&self.vigours[..])
    }

    pub fn light(&mut self, plan: &Plan, fire: Fire) {
        let place = plan.mesh.nearest(fire.floor, plan.local(fire.at), 1.0);
        self.seats.extend(place.map(|place| Seat::new(fire, place)));
    }

    /// Puts out the fire of this name, if it is lit and gives at most `largest` kW.
    pub fn put_out(&mut self, name: &str, largest: f64, time: f64) {
        let is_named = |seat: &Seat| same_name(&seat.fire.name, name);
        let own = self.flames.iter().filter(|flame| is_named(&self.seats[flame.fire as usize]));
        // A fire that is short of air is no smaller for it.
        let size: f64 = own.map(|flame| flame.burning.area * flame.burning.fuel.intensity).sum();
        // One that is lit in this beat has no flames yet.
        let just_lit = self.seats.iter().filter(|seat| is_named(seat) && seat.fire.start >= time);
        if just_lit.map(|seat| seat.fire.fuel.power_at(seat.fire.age)).fold(size, f64::max)
            <= largest
        {
            self.seats
                .iter_mut()
                .for_each(|seat| seat.is_put_out |= is_named(seat) && seat.fire.start <= time);
            self.spread.embers.retain(|ember| !self.seats[ember.fire as usize].is_put_out);
        }
    }

    pub fn burning(&self, time: f64) -> impl Iterator<Item = &Fire> {
        self.seats.iter().filter(move |seat| seat.is_lit(time)).map(|seat| &seat.fire)
    }

    /// The heat release of all flames, in kW.
    fn power(&self) -> f64 {
        // An empty `sum` is -0.0, which would be printed as such.
        self.flames.iter().fold(0.0, |sum, flame| sum + flame.burning.power)
    }

    pub fn figures(fires: Option<&Self>, scene: &Scene, figures: &mut Figures) {
        figures.set(&["heat_release"], fires.map_or(0.0, Self::power));
        figures.set(&["peak_heat_release"], fires.map_or(0.0, |fires| fires.peak_power));
        figures.set(&["flashover"], fires.and_then(|fires| fires.flashover));
        if scene.fire.sprinklers.is_empty() {
            return;
        }
        figures.set(&["sprinklers", "first"], fires.and_then(|fires| fires.sprinklers.first));
        figures.set(&["sprinklers", "opened"], fires.map_or(0, |fires| fires.sprinklers.opened()));
        figures.set(&["sprinklers", "running"], fires.map_or(0, |fires| fires.sprays.len()));
    }

    /// Moves on by `dt` seconds. `openness` is from 0 to 1.
    pub fn advance(
        &mut self,
        now: Now,
        openness: &(dyn Fn(Shutter) -> f64 + Sync),
        off: &SwitchedOff,
        dt: f64,
    ) {
        if self.seats.iter().all(|seat| seat.fire.start > now.time) {
            return;
        }
        let site = now.site;
        let passes = |from: Place, to: Spot| {
            site.plan.mesh.reaches_over(from, to.surface, to.at, |crossing| {
                !site.stops_sight(crossing.portal)
            })
        };
        let spray = self.sprinklers.spray(off, &passes);
        self.grow(now, &spray, &passes, dt);
        self.peak_power = self.peak_power.max(self.power());
        self.sprays = spray.spots();
        spray.cool(&mut self.smoke, dt);
        let fires = self.flames.iter().map(|flame| flame.burning);
        self.smoke.advance(&self.airways, now.parameters, fires, openness, dt);
        let (smoke, zones) = (&self.smoke, &self.airways.zones);
        in_parallel(&mut self.at_head_height).enumerate().for_each(|(zone, air)| {
            if !smoke.is_clean(zone) {
                *air = smoke.air_at(zones, zone, head_level(zones, zone), now.parameters);
            }
        });
        self.sprinklers.warm(
            (&self.smoke, &self.airways.zones),
            &self.flames,
            &passes,
            now.time,
            dt,
        );
        let has_flashed = |flame: &Flame| {
            let Burning { zone, base, .. } = flame.burning;
            self.smoke.air_at(&self.airways.zones, zone, base, now.parameters).radiation
                >= FLASHOVER
        };
        if self.flashover.is_none() && self.flames.iter().any(has_flashed) {
            self.flashover = Some(now.time);
        }
    }

    pub fn hot_layer(&self, now: Now, place: Place) -> Option<HotLayer> {
        let (zones, ground) = (&self.airways.zones, f64::from(now.site.level(place)));
        let zone = zones.of(now.site.plan_cell(place));
        (!self.smoke.is_clean(zone)).then(|| self.smoke.hot_layer(zones, zone, ground))
    }

    /// What flames in view radiate to a point, in kW/m².
    fn radiation(&self, now: Now, place: Place, elevation: f64) -> f32 {
        let (surface, mut sum) = (now.site.spot(place).surface, 0.0);
        for flame in self.flames.iter().filter(|flame| flame.centre.surface == surface) {
            let above = match flame.source {
                Source::Stack(_, Mounting::Ceiling) => (flame.burning.base - elevation) as f32,
                _ => 0.0,
            };
            // A point source, which is felt no more strongly within the flames than at their edge.
            let distance =
                (flame.centre.at - place.at).extend(above).length().max(flame.radius).max(0.3);
            let flux = now.parameters.smoke.radiated * flame.burning.power as f32 * flame.unveiled
                / (4.0 * PI * distance * distance);
            // Many small flames may add up to what none gives alone.
            if flux * self.flames.len() as f32 > FAINT && now.site.sees(place, flame.centre) {
                sum += flux;
            }
        }
        sum
    }
}

fn head_level(zones: &Zones, zone: usize) -> f64 {
    zones.all[zone].bottom + f64::from(HEAD_HEIGHT)
}

impl Hazard for Fires {
    fn affect(&self, now: Now, place: Place, height: f32, here: &mut Environment) {
        self.affect_air(now, place, height, here);
        let surface = now.site.spot(place).surface;
        if self.flames.iter().any(|flame| flame.centre.surface == surface) {
            here.air.radiation +=
                self.radiation(now, place, f64::from(now.site.level(place) + height));
        }
    }

    fn affect_air(&self, now: Now, place: Place, height: f32, here: &mut Environment) {
        let zone = self.airways.zones.of(now.site.plan_cell(place));
        if self.smoke.is_clean(zone) {
            return;
        }
        let (zones, elevation) = (&self.airways.zones, f64::from(now.site.level(place) + height));
        let air = match (elevation - head_level(zones, zone)).abs() < 1e-3 {
            true => self.at_head_height[zone],
            false => self.smoke.air_at(zones, zone, elevation, now.parameters),
        };
        here.air = here.air.worst(air);
    }

    fn list_dangers(&self, now: Now, dangers: &mut Vec<Danger>) {
        let (smoke, harm) = (&now.parameters.smoke, &now.parameters.harm);
        let is_alarming = self.peak_power >= now.parameters.fire.alarming.into();
        dangers.extend(self.flames.iter().filter_map(
            |&Flame { source, fire, centre, radius, burning, .. }| {
                match source {
                    Source::Seat => {
                        let scorching = (smoke.radiated * burning.power as f32
                            / (4.0 * PI * harm.keep_off))
                            .sqrt();
                        Some(Danger {
                            kind: "fire",
                            id: fire,
                            centre,
                            radius: radius.max(scorching),
                            is_alarming,
                        })
                    }
                    // People do run under a burning ceiling.
                    Source::Stack(_, Mounting::Ceiling) => None,
                    Source::Stack(id, _) => {
                        Some(Danger { kind: "flames", id, centre, radius, is_alarming })
                    }
                }
            },
        ));
    }

    fn draw(&self, now: Now, props: &mut Vec<Prop>) {
        draw::flames(self, now, props);
        draw::sprays(self, now, props);
    }
}
