//! Flames that creep over what can burn, from one small plot of ground to the next.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{IVec2, Vec2, ivec2};
use throng_geometry::mesh::{Mesh, Place};
use throng_model::fuel::Fuel;
use throng_scene::fire::Combustible;
use throng_scene::plan::Plan;

use crate::hazard::smoke::Zones;
use crate::world::site::Spot;

/// The side of a plot, in metres.
const PLOT: f32 = 0.5;
pub(super) const PLOT_AREA: f64 = (PLOT * PLOT) as f64;

/// Everything that can burn, cut into plots. It never changes.
#[derive(Default)]
pub(super) struct FuelBed {
    pub plots: Vec<Plot>,
    pub stacks: Vec<Stack>,
    by_square: BTreeMap<(u32, [i32; 2]), u32>,
}

pub(super) struct Plot {
    pub place: Place,
    pub stack: u32,
}

/// The plots of one combustible in one zone of air. They give off smoke, and are seen, as one.
pub(super) struct Stack {
    pub zone: usize,
    pub fuel: Fuel,
    pub plots: Vec<u32>,
    /// The plot nearest to their middle.
    pub centre: Spot,
}

impl FuelBed {
    /// Where combustibles overlap, the first has the ground.
    pub fn new(plan: &Plan, combustibles: &[Combustible], zones: &Zones) -> Self {
        let mut bed = Self::default();
        for Combustible { zone: ground, fuel } in combustibles {
            let surface = ground.floor as u32;
            let mut stacks = BTreeMap::new();
            for (square, at) in squares_in(&ground.walkable.triangles(plan.origin)) {
                let free = !bed.by_square.contains_key(&(surface, square));
                let Some(place) = plan.mesh.locate(ground.floor, at).filter(|_| free) else {
                    continue;
                };
                let zone = zones.of(place.cell);
                let stack = *stacks.entry(zone).or_insert_with(|| {
                    bed.stacks.push(Stack {
                        zone,
                        fuel: *fuel,
                        plots: Vec::new(),
                        centre: Spot { surface, at },
                    });
                    bed.stacks.len() as u32 - 1
                });
                bed.by_square.insert((surface, square), bed.plots.len() as u32);
                bed.stacks[stack as usize].plots.push(bed.plots.len() as u32);
                bed.plots.push(Plot { place, stack });
            }
        }
        for stack in &mut bed.stacks {
            let points = stack.plots.iter().map(|&plot| bed.plots[plot as usize].place.at);
            let middle = points.clone().sum::<Vec2>() / stack.plots.len() as f32;
            let nearest = points.min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
            stack.centre.at = nearest.unwrap_or(middle);
        }
        bed
    }

    pub fn stack_of(&self, plot: u32) -> &Stack {
        &self.stacks[self.plots[plot as usize].stack as usize]
    }

    /// The plots whose middles are within `radius` of a spot, walls aside.
    fn plots_near(&self, spot: Spot, radius: f32) -> impl Iterator<Item = u32> {
        let [low, high] = [spot.at - radius, spot.at + radius].map(square_of);
        let column =
            move |x| self.by_square.range((spot.surface, [x, low.y])..=(spot.surface, [x, high.y]));
        let plots = (low.x..=high.x).flat_map(column).map(|(_, &plot)| plot);
        plots.filter(move |&plot| self.plots[plot as usize].place.at.distance(spot.at) <= radius)
    }
}

fn square_of(at: Vec2) -> IVec2 {
    (at / PLOT).floor().as_ivec2()
}

/// The squares whose middles lie in the triangles, with those middles.
fn squares_in(triangles: &[throng_geometry::Triangle]) -> BTreeMap<[i32; 2], Vec2> {
    let mut squares = BTreeMap::new();
    for triangle in triangles {
        let (low, high) = triangle.bounds();
        let (low, high) = (square_of(low), square_of(high));
        for square in (low.x..=high.x).flat_map(|x| (low.y..=high.y).map(move |y| ivec2(x, y))) {
            let middle = (square.as_vec2() + 0.5) * PLOT;
            if triangle.contains(middle) {
                squares.insert(square.to_array(), middle);
            }
        }
    }
    squares
}

/// A plot that is alight.
#[derive(Clone, Copy)]
pub(super) struct Ember {
    pub plot: u32,
    /// The fire that it came from.
    pub fire: u32,
    /// For how many seconds it has burnt, counting those short of air as less.
    age: f32,
    /// Whether it has a neighbour left to light.
    at_front: bool,
}

/// How far the flames have come.
#[derive(Clone)]
pub(super) struct Spread {
    pub bed: Arc<FuelBed>,
    pub embers: Vec<Ember>,
    /// By plot: whether it burns, has burnt out or has been put out.
    used: Vec<bool>,
}

/// Whether flames pass from a place straight to a spot.
pub(super) type Passage<'a> = &'a dyn Fn(Place, Spot) -> bool;

impl Spread {
    pub fn new(bed: FuelBed) -> Self {
        Self { used: vec![false; bed.plots.len()], bed: Arc::new(bed), embers: Vec::new() }
    }

    pub fn heap_size(&self) -> usize {
        self.used.len() + size_of_val(&self.embers[..])
    }

    pub fn light(&mut self, plot: u32, fire: u32, age: f32) {
        if !std::mem::replace(&mut self.used[plot as usize], true) {
            self.embers.push(Ember { plot, fire, age, at_front: true });
        }
    }

    /// Lights what a disc of flame touches.
    pub fn light_around(
        &mut self,
        mesh: &Mesh,
        centre: Place,
        radius: f32,
        fire: u32,
        passes: Passage,
    ) {
        let (bed, surface) = (self.bed.clone(), mesh.cell(centre.cell).surface);
        for plot in bed.plots_near(Spot { surface, at: centre.at }, radius) {
            let at = bed.plots[plot as usize].place.at;
            if !self.used[plot as usize] && passes(centre, Spot { surface, at }) {
                self.light(plot, fire, 0.0);
            }
        }
    }

    /// Moves the flames on by `dt`. `vigour` says how well a zone's air feeds them, from 0 to 1.
    pub fn advance(&mut self, vigour: impl Fn(usize) -> f64, passes: Passage, dt: f64) {
        let bed = self.bed.clone();
        let mut caught = Vec::new();
        for ember in &mut self.embers {
            let (place, stack) = (bed.plots[ember.plot as usize].place, bed.stack_of(ember.plot));
            ember.age += (dt * vigour(stack.zone)) as f32;
            if !std::mem::take(&mut ember.at_front) {
                continue;
            }
            let surface = stack.centre.surface;
            for next in bed.plots_near(Spot { surface, at: place.at }, 1.5 * PLOT) {
                if !self.used[next as usize] {
                    ember.at_front = true;
                    let at = bed.plots[next as usize].place.at;
                    let late = ember.age
                        - at.distance(place.at) / bed.stack_of(next).fuel.front_speed() as f32;
                    if late >= 0.0 && passes(place, Spot { surface, at }) {
                        caught.push((next, ember.fire, late.min(dt as f32)));
                    }
                }
            }
        }
        caught.into_iter().for_each(|(plot, fire, age)| self.light(plot, fire, age));
        self.embers
            .retain(|ember| f64::from(ember.age) < bed.stack_of(ember.plot).fuel.burn_time());
    }
}
