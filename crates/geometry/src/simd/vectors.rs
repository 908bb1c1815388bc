//! A `Vec2` for each lane, with the same order of operations.

use std::ops::{Add, Mul, Neg, Sub};

use glam::Vec2;

use super::processor::Wide;
use super::{Floats, LANES, Set, per_lane};

#[derive(Clone, Copy)]
pub struct Vectors<S: Set = Wide> {
    pub x: Floats<S>,
    pub y: Floats<S>,
}

impl<S: Set> Vectors<S> {
    #[inline(always)]
    pub fn new(x: Floats<S>, y: Floats<S>) -> Self {
        Self { x, y }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Floats<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn perp_dot(self, other: Self) -> Floats<S> {
        self.x * other.y - self.y * other.x
    }

    #[inline(always)]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    #[inline(always)]
    pub fn length_squared(self) -> Floats<S> {
        self.dot(self)
    }

    #[inline(always)]
    pub fn length(self) -> Floats<S> {
        self.length_squared().sqrt()
    }

    #[inline(always)]
    pub fn normalize_or_zero(self) -> Self {
        let scale = 1.0 / self.length();
        let has_direction = scale.exceeds(0.0) & scale.is_under(f32::INFINITY);
        Self::new((self.x * scale).only(has_direction), (self.y * scale).only(has_direction))
    }

    #[inline(always)]
    pub fn move_towards(self, target: Self, distance: Floats<S>) -> Self {
        let gap = target - self;
        let length = gap.length();
        let moved = self + Self::new(gap.x / length, gap.y / length) * distance;
        length.at_most(distance.floored_at(1e-4)).pick_vectors(target, moved)
    }

    #[inline(always)]
    pub fn to_array(self) -> [Vec2; LANES] {
        let (x, y) = (self.x.to_array(), self.y.to_array());
        per_lane(|lane| Vec2::new(x[lane], y[lane]))
    }
}

impl<S: Set> Add for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl<S: Set> Sub for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl<S: Set> Mul<Floats<S>> for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: Floats<S>) -> Self {
        Self::new(self.x * scale, self.y * scale)
    }
}

impl<S: Set> Neg for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}
