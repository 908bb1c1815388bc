//! Density, crowd pressure and load around each person, once a second, and the warnings that they draw.

use glam::{BVec4A, Vec4};
use rayon::prelude::*;
use throng_model::Figures;
use throng_model::parameters::Crush;
use throng_model::shape::Point;

use super::{AnyonePressed, Press};
use crate::perception::{Crowd, Member};
use crate::prelude::*;
use crate::world::columns::in_parallel;
use crate::world::site::Spot;
use crate::world::{ActiveScene, BeatClock};

const INTERVAL: f32 = 1.0;
/// The radius of Helbing's Gaussian weight, and the distance past which 1 % of it is dropped.
const RADIUS: f32 = 1.0;
const CUT_OFF: f32 = 2.15;
const AREA: f32 = std::f32::consts::PI * RADIUS * RADIUS;
/// The densities that time is counted above, in persons a square metre.
const LEVELS: [u8; 6] = [2, 3, 4, 5, 6, 7];

/// What is measured, in this order: its name in figures, its name in words, and its unit.
pub const QUANTITIES: [(&str, &str, &str); 3] = [
    ("density", "Local density", "/m²"),
    ("pressure", "Crowd pressure", "/s²"),
    ("load", "Load on bodies", "N"),
];

/// The values of [`QUANTITIES`] at which warnings are given.
pub fn limits(rules: &Crush) -> [f32; 3] {
    [rules.warning_density, rules.warning_pressure, rules.safe_load]
}

#[derive(Clone, Copy)]
pub struct Reading {
    pub spot: Spot,
    pub values: [f32; 3],
}

#[derive(Resource, Clone, Default)]
pub struct Gauge {
    pub falls: u32,
    pub crushed: u32,
    /// The latest, of those who are above the lowest level or under a load.
    pub readings: Vec<Reading>,
    records: [Record; 3],
    /// By level: the seconds for which anyone was above it, and those summed over people.
    above: [(f64, f64); LEVELS.len()],
}

/// The history of one quantity.
#[derive(Clone, Copy, Default)]
struct Record {
    peak: f32,
    /// When and where it first passed its limit.
    first: Option<(f64, Spot)>,
    seconds_over: f64,
}

impl Gauge {
    /// The latest reading that is highest in a quantity.
    pub fn worst(&self, quantity: usize) -> Option<&Reading> {
        self.readings.iter().max_by(|a, b| a.values[quantity].total_cmp(&b.values[quantity]))
    }
}

/// The Gaussian weights at four squared distances. Up to the cut-off, the series is within 0.0001 of them.
#[inline(always)]
fn weights(squares: Vec4) -> Vec4 {
    let x = squares / (8.0 * RADIUS * RADIUS);
    let root = 1.0 - x * (1.0 - x * (0.5 - x * (1.0 / 6.0 - x * (1.0 / 24.0))));
    let fourth = (root * root) * (root * root);
    fourth * fourth
}

/// Weighted sums over those around a point, four at a time.
#[derive(Default)]
struct Moments {
    weights: Vec4,
    /// Of the two components of velocity, and of its square.
    sums: [Vec4; 3],
}

impl Moments {
    #[inline(always)]
    fn add(&mut self, weights: Vec4, velocities: [Vec2; 4]) {
        let [east, north] = [0, 1].map(|axis| Vec4::from(velocities.map(|it| it[axis])));
        self.weights += weights;
        for (sum, term) in self.sums.iter_mut().zip([east, north, east * east + north * north]) {
            *sum += weights * term;
        }
    }

    fn variance(&self) -> f32 {
        let [east, north, square] = self.sums.map(|sum| total(sum) / total(self.weights));
        (square - east * east - north * north).max(0.0)
    }
}

/// In one order on every processor.
fn total(values: Vec4) -> f32 {
    values.to_array().iter().sum()
}

/// Visits those around somebody in fours, with their weights.
#[inline(always)]
fn weigh(crowd: &Crowd, own: &Member, mut visit: impl FnMut(Vec4, [&Member; 4])) {
    crowd.visit_within(own.spot(), CUT_OFF, |four, mut counts, squares| {
        if crowd.has_levels {
            counts &= BVec4A::from(four.map(|other| !own.is_on_other_level(other)));
        }
        visit(Vec4::select(counts, weights(squares), Vec4::ZERO), four);
    });
}

pub fn measure(
    (crowd, clock, parameters): (Res<Crowd>, Res<BeatClock>, Res<Tuning>),
    pressed: Res<AnyonePressed>,
    gauge: ResMut<Gauge>,
    people: Query<&Press>,
) {
    let (interval, rules, gauge) =
        (clock.beats_in(INTERVAL), &parameters.crush, gauge.into_inner());
    if !clock.tick.is_multiple_of(interval) {
        return;
    }
    let load = |own: &Member| {
        let press = pressed.0.then(|| people.get(own.entity).ok()).flatten();
        press.map_or(0.0, |press| press.load)
    };
    let read = |own: &Member| {
        if own.ghost {
            return Reading { spot: own.spot(), values: [0.0; 3] };
        }
        let (mut sum, mut moments) = (Vec4::ZERO, Moments::default());
        weigh(&crowd, own, |weights, _| sum += weights);
        let density = total(sum) / AREA;
        // In a thinner crowd, ordinary counterflow would count as turbulence.
        let pressure = if density > rules.warning_density {
            weigh(&crowd, own, |weights, four| moments.add(weights, four.map(|it| it.velocity)));
            density * moments.variance()
        } else {
            0.0
        };
        Reading { spot: own.spot(), values: [density, pressure, load(own)] }
    };
    // A filter would have the readings collected twice over, which a million people cannot spare.
    in_parallel(&crowd.members).map(read).collect_into_vec(&mut gauge.readings);
    let seconds = interval as f64 * clock.beat;
    for (quantity, limit) in limits(rules).into_iter().enumerate() {
        let Some(&Reading { spot, values }) = gauge.worst(quantity) else {
            return;
        };
        let record = &mut gauge.records[quantity];
        record.peak = record.peak.max(values[quantity]);
        if values[quantity] > limit {
            record.first.get_or_insert((clock.time(), spot));
            record.seconds_over += seconds;
        }
    }
    for (level, (any, all)) in LEVELS.into_iter().zip(&mut gauge.above) {
        let count =
            gauge.readings.iter().filter(|reading| reading.values[0] > level.into()).count();
        *any += seconds * count.min(1) as f64;
        *all += seconds * count as f64;
    }
    gauge.readings.retain(|Reading { values: [density, _, load], .. }| {
        *density > LEVELS[0].into() || *load > 0.0
    });
    gauge.readings.shrink_to_fit();
}

pub fn figures(world: &World, figures: &mut Figures) {
    let (gauge, plan) = (world.resource::<Gauge>(), &world.resource::<ActiveScene>().plan);
    figures.set(&["crowding", "falls"], gauge.falls);
    figures.set(&["crowding", "crushed"], gauge.crushed);
    for (level, (any, all)) in LEVELS.into_iter().zip(gauge.above) {
        figures.set(&["crowding", &format!("above_{level}"), "seconds"], any);
        figures.set(&["crowding", &format!("above_{level}"), "person_seconds"], all);
    }
    let limits = limits(&world.resource::<Tuning>().crush);
    for (((name, words, unit), record), limit) in
        QUANTITIES.into_iter().zip(gauge.records).zip(limits)
    {
        figures.set(&["crowding", name, "peak"], f64::from(record.peak));
        figures.set(&["crowding", name, "seconds_over"], record.seconds_over);
        figures.set(&["crowding", name, "first_over"], record.first.map(|(time, _)| time));
        if let Some((time, spot)) = record.first {
            let (at, floor) = (
                Point::from(plan.global(spot.at)),
                &plan.floors[plan.floor_of(spot.surface as usize)].name,
            );
            let warning = format!(
                "{} was over {limit} {unit} for {:.0} s, first at {time:.0} s near {at} on `{floor}`",
                words.to_lowercase(),
                record.seconds_over
            );
            figures.set(&["warnings", name], warning);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Six people a square metre, with a velocity by column.
    fn grid(velocity: impl Fn(i32) -> Vec2) -> (f32, f32) {
        let cells = (-8..=8).flat_map(|x| (-8..=8).map(move |y| IVec2::new(x, y)));
        let mut moments = Moments::default();
        for cell in cells {
            let square = cell.as_vec2().length_squared() / 6.0;
            let weight =
                if square < CUT_OFF * CUT_OFF { weights(Vec4::splat(square)).x } else { 0.0 };
            moments.add(Vec4::X * weight, [velocity(cell.x); 4]);
        }
        (total(moments.weights) / AREA, moments.variance())
    }

    #[test]
    fn a_crowd_that_moves_as_one_has_its_density_and_no_pressure() {
        let (density, variance) = grid(|_| Vec2::X);
        assert!((density - 6.0).abs() < 0.1, "{density}");
        assert!(variance < 1e-5);
    }

    #[test]
    fn opposed_columns_have_the_square_of_their_speed_as_variance() {
        let (_, variance) = grid(|column| Vec2::Y * if column % 2 == 0 { 0.2 } else { -0.2 });
        assert!((variance - 0.04).abs() < 1e-3, "{variance}");
    }
}
