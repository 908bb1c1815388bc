//! The linear programs, in lanes. Where the reference leaves a loop, a lane drops out of a mask.

use glam::Vec2;

use super::plane::Planes;
use crate::orca::program::{MOST_ROUNDS, SLACK};
use crate::simd::{Floats, Mask, Processor, Vectors};

#[derive(Clone, Copy)]
pub(super) struct Wishes {
    pub velocity: Vectors,
    pub top_speed: Floats,
}

pub(super) struct Solver {
    simd: Processor,
    /// The walls, then the half-planes added so far.
    added: Vec<Planes>,
    balanced: Vec<Planes>,
}

impl Solver {
    pub fn new(simd: Processor) -> Self {
        Self { simd, added: Vec::new(), balanced: Vec::new() }
    }

    #[inline(always)]
    pub fn solve(&mut self, preferred: Wishes, walls: &[Planes], planes: &[Planes]) -> Vectors {
        let simd = self.simd;
        let mut velocity = self.within_walls(preferred, walls);
        let mut stuck = simd.mask(|_| false);
        for _ in 0..MOST_ROUNDS {
            let (worst, breached) = most_breached(simd, planes, velocity, simd.float(0.0));
            let going = breached & !stuck;
            if !going.any() {
                break;
            }
            let (nearest, found) = nearest_on_edge(simd, worst, &self.added, preferred);
            velocity = (going & found).pick_vectors(nearest, velocity);
            stuck = stuck | (going & !found);
            self.added.push(worst.only(simd, going & found));
        }
        if stuck.any() {
            velocity = self.least_breach(preferred, walls.len(), planes, velocity, stuck);
        }
        velocity
    }

    #[inline(always)]
    fn within_walls(&mut self, preferred: Wishes, walls: &[Planes]) -> Vectors {
        let simd = self.simd;
        let speed = preferred.velocity.length();
        let scale =
            speed.above(preferred.top_speed).pick(preferred.top_speed / speed, simd.float(1.0));
        let mut velocity = preferred.velocity * scale;
        self.added.clear();
        for &wall in walls {
            let breached = wall.breach(velocity).above(simd.float(0.0));
            if breached.any() {
                let (nearest, found) = nearest_on_edge(simd, wall, &self.added, preferred);
                let nearest = found.pick_vectors(nearest, simd.vector(Vec2::ZERO));
                velocity = breached.pick_vectors(nearest, velocity);
            }
            self.added.push(wall);
        }
        velocity
    }

    #[inline(always)]
    fn least_breach(
        &mut self,
        preferred: Wishes,
        walls: usize,
        planes: &[Planes],
        mut velocity: Vectors,
        mut going: Mask,
    ) -> Vectors {
        let simd = self.simd;
        let mut accepted = simd.float(0.0);
        for _ in 0..MOST_ROUNDS {
            let (worst, breached) = most_breached(simd, planes, velocity, accepted);
            going = going & breached;
            if !going.any() {
                break;
            }
            self.balanced.clear();
            self.balanced.extend_from_slice(&self.added[..walls]);
            for &plane in &self.added[walls..] {
                self.balanced.push(no_worse(simd, plane, worst));
            }
            let best;
            (best, going) =
                farthest(simd, worst.normal, &self.balanced, preferred.top_speed, going);
            velocity = going.pick_vectors(best, velocity);
            accepted = worst.breach(velocity);
            self.added.push(worst);
        }
        velocity
    }
}

#[inline(always)]
fn most_breached(
    simd: Processor,
    planes: &[Planes],
    velocity: Vectors,
    accepted: Floats,
) -> (Planes, Mask) {
    let least = accepted + simd.float(SLACK);
    let mut most = least;
    let mut worst = Planes::zero(simd);
    for plane in planes {
        let breach = plane.breach(velocity);
        let worse = breach.above(most);
        most = most.raised_to(breach);
        worst.normal = worse.pick_vectors(plane.normal, worst.normal);
        worst.offset = worse.pick(plane.offset, worst.offset);
    }
    (worst, most.above(least))
}

#[inline(always)]
fn no_worse(simd: Processor, plane: Planes, worst: Planes) -> Planes {
    let normal = plane.normal - worst.normal;
    let length = normal.length();
    let scale = simd.float(1.0) / length;
    let planes = Planes { normal: normal * scale, offset: (plane.offset - worst.offset) * scale };
    planes.only(simd, length.above(simd.float(SLACK)))
}

#[inline(always)]
fn farthest(
    simd: Processor,
    direction: Vectors,
    planes: &[Planes],
    top_speed: Floats,
    mut going: Mask,
) -> (Vectors, Mask) {
    let zero = simd.float(0.0);
    let mut velocity = direction * top_speed;
    for (index, &plane) in planes.iter().enumerate() {
        let breached = going & plane.breach(velocity).above(zero);
        if breached.any() {
            let (low, high, found) = allowed_stretch(simd, plane, &planes[..index], top_speed);
            let end = plane.normal.perp_dot(direction).above(zero).pick(high, low);
            velocity = breached.pick_vectors(on_edge(plane, end), velocity);
            going = going & (found | !breached);
        }
    }
    (velocity, going)
}

#[inline(always)]
fn nearest_on_edge(
    simd: Processor,
    plane: Planes,
    others: &[Planes],
    preferred: Wishes,
) -> (Vectors, Mask) {
    let (low, high, found) = allowed_stretch(simd, plane, others, preferred.top_speed);
    let along = plane.normal.perp_dot(preferred.velocity);
    (on_edge(plane, high.lowered_to(low.raised_to(along))), found)
}

#[inline(always)]
fn allowed_stretch(
    simd: Processor,
    plane: Planes,
    others: &[Planes],
    top_speed: Floats,
) -> (Floats, Floats, Mask) {
    let slack = simd.float(SLACK);
    let half_chord_squared = top_speed * top_speed - plane.offset * plane.offset;
    let mut shut = half_chord_squared.below(simd.float(0.0));
    let mut high = half_chord_squared.sqrt();
    let mut low = -high;
    for other in others {
        let slope = plane.normal.perp_dot(other.normal);
        let shortfall = other.offset - plane.offset * plane.normal.dot(other.normal);
        let crossing = shortfall / slope;
        let (rising, falling) = (slope.above(slack), slope.below(-slack));
        low = rising.pick(low.raised_to(crossing), low);
        high = falling.pick(high.lowered_to(crossing), high);
        shut = shut | (!(rising | falling) & shortfall.above(slack));
    }
    (low, high, !shut & low.at_most(high))
}

#[inline(always)]
fn on_edge(plane: Planes, distance: Floats) -> Vectors {
    plane.normal * plane.offset + plane.normal.perp() * distance
}
