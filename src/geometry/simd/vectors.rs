//! A `Vec2` for each lane, with the same order of operations.

use std::ops::{Add, Mul, Neg, Sub};

use super::Floats;

#[derive(Clone, Copy)]
pub struct Vectors {
    pub x: Floats,
    pub y: Floats,
}

impl Vectors {
    #[inline(always)]
    pub fn new(x: Floats, y: Floats) -> Self {
        Self { x, y }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> Floats {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn perp_dot(self, other: Self) -> Floats {
        self.x * other.y - self.y * other.x
    }

    #[inline(always)]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    #[inline(always)]
    pub fn length_squared(self) -> Floats {
        self.dot(self)
    }
}

impl Add for Vectors {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vectors {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<Floats> for Vectors {
    type Output = Self;

    #[inline(always)]
    fn mul(self, scale: Floats) -> Self {
        Self::new(self.x * scale, self.y * scale)
    }
}

impl Neg for Vectors {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}
