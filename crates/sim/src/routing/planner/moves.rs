//! Clips laid on a lattice of positions, headings and times, which makes the search exact.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{IVec2, Vec2};
use throng_model::behaviour::{Behaviour, Clip, Repertoire};

/// The distance between lattice points, in metres.
pub const PITCH: f32 = 0.25;

/// The unit of time, in seconds.
pub const TICK: f32 = 0.05;

/// On level ground a clip lasts a whole number of beats, each of this many ticks.
pub const BEAT: u32 = 5;

/// Costs are whole numbers, this many to 1, so that equal plans tie exactly.
pub const COST_UNITS: f32 = 10_000.0;

/// The steps to the eight lattice points around one, anticlockwise from east. A heading is an index.
pub const STEPS: [IVec2; 8] = [
    IVec2::new(1, 0),
    IVec2::new(1, 1),
    IVec2::new(0, 1),
    IVec2::new(-1, 1),
    IVec2::new(-1, 0),
    IVec2::new(-1, -1),
    IVec2::new(0, -1),
    IVec2::new(1, -1),
];

pub fn direction(heading: u8) -> Vec2 {
    STEPS[usize::from(heading)].as_vec2()
        * if heading.is_multiple_of(2) { 1.0 } else { FRAC_1_SQRT_2 }
}

/// The heading nearest to a vector.
pub fn heading_of(vector: Vec2) -> u8 {
    (0..8)
        .rev()
        .max_by(|&a, &b| direction(a).dot(vector).total_cmp(&direction(b).dot(vector)))
        .unwrap_or(0)
}

/// The cost of a lattice offset, when a straight step costs `rate[0]` and a diagonal one `rate[1]`.
pub fn stepwise(offset: IVec2, rate: [u32; 2]) -> u32 {
    let (long, short) = (offset.abs().max_element() as u32, offset.abs().min_element() as u32);
    (long - short).saturating_mul(rate[0]).saturating_add(short.saturating_mul(rate[1]))
}

/// One clip, begun at one heading.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move {
    pub behaviour: u8,
    pub offset: IVec2,
    pub heading: u8,
    pub ticks: u32,
    pub cost: u32,
}

impl Move {
    fn new(behaviour: usize, clip: &Clip, heading: u8) -> Self {
        let exact = direction(heading).rotate(Vec2::new(clip.forward, clip.left));
        let offset = (exact / PITCH).round().as_ivec2();
        // Where the lattice stretches a clip, it takes longer and costs more in proportion.
        let stretch = if offset == IVec2::ZERO {
            1.0
        } else {
            offset.as_vec2().length() * PITCH / exact.length()
        };
        Self {
            behaviour: behaviour as u8,
            offset,
            heading: (i32::from(heading) + (clip.turn / 45.0).round() as i32).rem_euclid(8) as u8,
            ticks: BEAT * (clip.seconds * stretch / (BEAT as f32 * TICK)).round().max(1.0) as u32,
            cost: (clip.cost * stretch * COST_UNITS).round().max(1.0) as u32,
        }
    }
}

/// Every move of a repertoire.
pub struct Moves {
    /// By the behaviour before, then by heading.
    following: Vec<[Vec<Move>; 8]>,
    /// The heights between which each behaviour's body lies.
    pub spans: Vec<[f32; 2]>,
    /// The least that a straight and a diagonal lattice step can cost.
    pub rate: [u32; 2],
    /// The least by which each behaviour's moves cost more than that; none if it does not travel.
    pub surcharges: Vec<Option<u32>>,
    /// The length of the longest move, in metres.
    pub longest: f32,
}

impl Moves {
    pub fn new(repertoire: &Repertoire) -> Self {
        let behaviours = &repertoire.behaviours;
        let own = |index: usize, heading: u8| {
            behaviours[index].clips.iter().map(move |clip| Move::new(index, clip, heading))
        };
        let all = |index: usize| (0..8).flat_map(move |heading| own(index, heading));
        let following = behaviours.iter().map(|before| {
            let next = (0..behaviours.len()).filter(|&index| before.leads_to(&behaviours[index]));
            std::array::from_fn(|heading| {
                next.clone().flat_map(|index| own(index, heading as u8)).collect()
            })
        });
        let travelling = |index: usize| all(index).filter(|step| step.offset != IVec2::ZERO);
        let every = (0..behaviours.len()).flat_map(travelling);
        let rate = least_rate(every.clone());
        let surcharge = |index| {
            travelling(index)
                .map(|step| step.cost.saturating_sub(stepwise(step.offset, rate)))
                .min()
        };
        Self {
            following: following.collect(),
            spans: behaviours.iter().map(Behaviour::span).collect(),
            rate,
            surcharges: (0..behaviours.len()).map(surcharge).collect(),
            longest: every.map(|step| step.offset.as_vec2().length() * PITCH).fold(0.0, f32::max),
        }
    }

    #[inline]
    pub fn after(&self, behaviour: u8, heading: u8) -> &[Move] {
        &self.following[usize::from(behaviour)][usize::from(heading)]
    }
}

fn least_rate(moves: impl Iterator<Item = Move>) -> [u32; 2] {
    let steps = |offset: IVec2| stepwise(offset, [10_000, 14_143]) as f32 / 10_000.0;
    let rate =
        moves.map(|step| step.cost as f32 / steps(step.offset)).reduce(f32::min).unwrap_or(0.0);
    [rate as u32, (rate / FRAC_1_SQRT_2) as u32]
}
