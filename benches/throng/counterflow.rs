//! The avoidance benchmarks' scene: people on a jittered square grid, each bound east or west.

use bevy::math::Vec2;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use throng::internals::{Disc, Grid, Instructions, Neighbours, Reach, Spot, Wish, avoid};

pub const TIME_STEP: f32 = 0.1;
pub const RADIUS: f32 = 0.2;
pub const TOP_SPEED: f32 = 1.6;
pub const HORIZON: f32 = 2.0;
const SPEED: f32 = 1.34;
/// How far somebody starts from their grid point along each axis, as a share of the spacing.
const JITTER: f32 = 0.15;

#[derive(Clone, Copy)]
pub struct Layout {
    pub people: usize,
    /// Metres between grid points.
    pub spacing: f32,
    pub storeys: usize,
    pub range: f32,
    /// Each person draws one of these numbers of neighbours.
    pub counts: &'static [u8],
}

impl Layout {
    pub const USUAL: Self =
        Self { people: 10_000, spacing: 1.0, storeys: 1, range: 5.0, counts: &[10] };

    /// Mostly the usual ten neighbours, among the numbers that other personalities watch.
    pub const MIXED: Self =
        Self { range: 15.0, counts: &[10, 10, 10, 10, 10, 10, 2, 7, 20, 63], ..Self::USUAL };

    pub fn crowd(self) -> Vec<Walker> {
        let mut random = Pcg32::seed_from_u64(1);
        let on_storey = self.people.div_ceil(self.storeys);
        let side = (on_storey - 1).isqrt() + 1;
        let walker = |index: usize| {
            let place = index % on_storey;
            let point = Vec2::new((place % side) as f32, (place / side) as f32);
            let jitter = Vec2::from([(); 2].map(|()| random.random_range(-JITTER..JITTER)));
            Walker {
                spot: Spot {
                    at: (point + jitter - side as f32 / 2.0) * self.spacing,
                    layer: (index / on_storey) as u32,
                },
                velocity: Vec2::ZERO,
                wished: Vec2::X * if random.random() { SPEED } else { -SPEED },
                reach: Reach::new(
                    self.range,
                    self.counts[random.random_range(0..self.counts.len())],
                ),
            }
        };
        (0..self.people).map(walker).collect()
    }
}

pub struct Walker {
    pub spot: Spot,
    pub velocity: Vec2,
    pub wished: Vec2,
    pub reach: Reach,
}

pub fn walk(crowd: &mut [Walker], velocities: &[Vec2]) {
    for (walker, &velocity) in crowd.iter_mut().zip(velocities) {
        walker.velocity = velocity;
        walker.spot.at += velocity * TIME_STEP;
    }
}

/// Throng's avoidance, with the copying into and out of spatial order that it needs.
#[derive(Default)]
pub struct Avoidance {
    spots: Vec<Spot>,
    grid: Grid,
    reach: Vec<Reach>,
    discs: Vec<Disc>,
    wishes: Vec<Wish>,
    neighbours: Neighbours,
    by_slot: Vec<Vec2>,
    velocities: Vec<Vec2>,
    /// How far away each one's last neighbour was.
    needed: Vec<f32>,
}

impl Avoidance {
    /// Everybody's next velocity.
    pub fn choose(&mut self, crowd: &[Walker], instructions: Instructions) -> &[Vec2] {
        refill(&mut self.spots, crowd.iter().map(|walker| walker.spot));
        self.grid.sort(&self.spots);
        let sorted = || self.grid.order().iter().map(|&index| &crowd[index as usize]);
        self.needed.resize(crowd.len(), 0.0);
        let reach = |&index: &u32| Reach {
            needed_before: self.needed[index as usize],
            ..crowd[index as usize].reach
        };
        refill(&mut self.reach, self.grid.order().iter().map(reach));
        refill(&mut self.discs, sorted().map(disc));
        refill(&mut self.wishes, sorted().map(wish));
        self.neighbours.search(&self.grid, &self.reach, instructions);
        avoid(
            &self.discs,
            &self.wishes,
            &self.neighbours,
            TIME_STEP,
            instructions,
            &mut self.by_slot,
        );
        self.velocities.resize(crowd.len(), Vec2::ZERO);
        for (slot, &index) in self.grid.order().iter().enumerate() {
            self.velocities[index as usize] = self.by_slot[slot];
            let last = self.neighbours.list(slot).last().map_or(slot, |&last| last as usize);
            self.needed[index as usize] = self.discs[last].at.distance(self.discs[slot].at);
        }
        &self.velocities
    }
}

#[inline]
fn disc(walker: &Walker) -> Disc {
    Disc { at: walker.spot.at, velocity: walker.velocity, radius: RADIUS, yields: true }
}

#[inline]
fn wish(walker: &Walker) -> Wish {
    Wish {
        velocity: walker.wished,
        top_speed: TOP_SPEED,
        horizon: HORIZON,
        heeded: u64::MAX,
        ..Wish::default()
    }
}

fn refill<T>(list: &mut Vec<T>, items: impl Iterator<Item = T>) {
    list.clear();
    list.extend(items);
}
