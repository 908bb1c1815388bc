//! The avoidance benchmarks' scene: people on a jittered square grid, each bound east or west.

use glam::Vec2;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use throng::internals::{
    CHUNK, Crowd, Disc, Grid, Instructions, LayeredPoint, Neighbours, Preference, Reach,
};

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
                spot: LayeredPoint {
                    at: (point + jitter - side as f32 / 2.0) * self.spacing,
                    layer: (index / on_storey) as u32,
                },
                velocity: Vec2::ZERO,
                preferred_now: Vec2::X * if random.random() { SPEED } else { -SPEED },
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
    pub spot: LayeredPoint,
    pub velocity: Vec2,
    pub preferred_now: Vec2,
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
    spots: Vec<LayeredPoint>,
    grid: Grid,
    reach: Vec<Reach>,
    discs: Vec<Disc>,
    neighbours: Neighbours,
    velocities: Vec<Vec2>,
    /// How far each one had to look.
    needed: Vec<f32>,
}

impl Avoidance {
    /// Everybody's next velocity. As in a step, preferences are made and used a chunk at a time.
    pub fn choose(&mut self, crowd: &[Walker], instructions: Instructions) -> &[Vec2] {
        let Self { spots, grid, reach, discs, neighbours, velocities, needed } = self;
        spots.clear();
        spots.extend(crowd.iter().map(|walker| walker.spot));
        grid.sort(spots);
        needed.resize(crowd.len(), 0.0);
        reach.resize(crowd.len(), Reach::default());
        discs.resize(crowd.len(), Disc::default());
        for ((&index, reach), own) in grid.order().iter().zip(&mut *reach).zip(&mut *discs) {
            let walker = &crowd[index as usize];
            *reach = walker.reach.after(needed[index as usize], TIME_STEP);
            *own = disc(walker);
        }
        neighbours.search(grid, reach, instructions);

        velocities.resize(crowd.len(), Vec2::ZERO);
        let avoiding = Crowd { discs, neighbours, time_step: TIME_STEP };
        let (mut preferences, mut chosen) = (Vec::new(), [Vec2::ZERO; CHUNK]);
        for (first, indices) in (0..).step_by(CHUNK).zip(grid.order().chunks(CHUNK)) {
            preferences.clear();
            preferences.extend(indices.iter().map(|&index| preferred(&crowd[index as usize])));
            avoiding.avoid(first, &preferences, instructions, &mut chosen[..indices.len()]);
            for ((slot, &index), &velocity) in (first..).zip(indices).zip(&chosen) {
                velocities[index as usize] = velocity;
                needed[index as usize] = neighbours.needed(slot);
            }
        }
        velocities
    }
}

#[inline]
fn disc(walker: &Walker) -> Disc {
    Disc { at: walker.spot.at, velocity: walker.velocity, radius: RADIUS, leaves: Disc::YIELDING }
}

#[inline]
fn preferred(walker: &Walker) -> Preference {
    Preference {
        velocity: walker.preferred_now,
        top_speed: TOP_SPEED,
        horizon: HORIZON,
        selected: u64::MAX,
        ..Preference::default()
    }
}
