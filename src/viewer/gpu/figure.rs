//! The human figure, lofted from rings, at three levels of detail.
//!
//! It is 1.75 m tall and faces along x. `people.wgsl` bends it at the hips (0.92 m), knees (0.5 m),
//! shoulders (1.42 m) and elbows (1.13 m).

use std::f32::consts::TAU;

use bevy::math::vec3;
use bytemuck::{Pod, Zeroable};

use Material::{Hair, Shirt, Skin, Trousers};

pub const FIGURE_HEIGHT: f32 = 1.75;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detail {
    Near,
    Middle,
    Far,
}

impl Detail {
    pub const ALL: [Self; 3] = [Self::Near, Self::Middle, Self::Far];

    /// The detail that a figure needs when it is this many pixels tall.
    pub fn for_pixels(pixels: f32) -> Self {
        match pixels {
            22.0.. => Self::Near,
            9.0.. => Self::Middle,
            _ => Self::Far,
        }
    }
}

#[derive(Clone, Copy)]
enum Limb {
    Trunk,
    Leg,
    Arm,
}

#[derive(Clone, Copy)]
enum Material {
    Shirt,
    Skin,
    Hair,
    Trousers,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct FigureCorner {
    pub point: [f32; 3],
    pub normal: [f32; 3],
    part: [u32; 2],
}

#[derive(Default)]
pub struct Figure {
    pub corners: Vec<FigureCorner>,
    pub indices: Vec<u16>,
}

/// An ellipse: its height, how far forward it is, half its depth and half its width.
/// One of no size is a single point, which closes the loft.
type Ring = (f32, f32, f32, f32, Material);

const HEAD: &[Ring] = &[
    (1.46, 0.01, 0.04, 0.045, Skin),
    (1.57, 0.02, 0.115, 0.1, Skin),
    (1.67, 0.01, 0.125, 0.11, Skin),
    (1.71, 0.0, 0.115, 0.1, Hair),
    (1.77, -0.01, 0.0, 0.0, Hair),
];
const TRUNK: &[Ring] = &[
    (0.86, 0.0, 0.125, 0.19, Shirt),
    (1.1, 0.0, 0.12, 0.17, Shirt),
    (1.41, 0.0, 0.135, 0.25, Shirt),
    (1.51, 0.0, 0.0, 0.0, Shirt),
];
const LEG: &[Ring] = &[
    (0.0, 0.05, 0.16, 0.07, Trousers),
    (0.1, 0.0, 0.065, 0.06, Trousers),
    (0.5, 0.0, 0.085, 0.08, Trousers),
    (0.94, 0.0, 0.115, 0.1, Trousers),
];
const ARM: &[Ring] = &[
    (0.78, 0.0, 0.0, 0.0, Skin),
    (0.88, 0.0, 0.05, 0.045, Skin),
    (0.95, 0.0, 0.055, 0.05, Shirt),
    (1.13, 0.0, 0.06, 0.055, Shirt),
    (1.39, 0.0, 0.075, 0.065, Shirt),
    (1.45, 0.0, 0.0, 0.0, Shirt),
];
const PLAIN_HEAD: &[Ring] =
    &[(1.42, 0.0, 0.0, 0.0, Skin), (1.63, 0.01, 0.14, 0.13, Skin), (1.77, 0.0, 0.0, 0.0, Hair)];
const PLAIN_TRUNK: &[Ring] =
    &[(0.8, 0.0, 0.15, 0.25, Shirt), (1.4, 0.0, 0.18, 0.32, Shirt), (1.52, 0.0, 0.0, 0.0, Shirt)];
const PLAIN_LEG: &[Ring] = &[(0.0, 0.0, 0.07, 0.07, Trousers), (0.92, 0.0, 0.13, 0.12, Trousers)];
const SPINDLE: &[Ring] =
    &[(0.0, 0.0, 0.0, 0.0, Shirt), (1.25, 0.0, 0.33, 0.33, Shirt), (1.75, 0.0, 0.0, 0.0, Shirt)];

pub fn figure(detail: Detail) -> Figure {
    let mut figure = Figure::default();
    match detail {
        Detail::Near => {
            figure.loft(HEAD, 6, Limb::Trunk, 0.0);
            figure.loft(TRUNK, 8, Limb::Trunk, 0.0);
            for side in [-1.0, 1.0] {
                figure.loft(LEG, 4, Limb::Leg, side * 0.105);
                figure.loft(ARM, 4, Limb::Arm, side * 0.255);
            }
        }
        Detail::Middle => {
            figure.loft(PLAIN_HEAD, 4, Limb::Trunk, 0.0);
            figure.loft(PLAIN_TRUNK, 4, Limb::Trunk, 0.0);
            for side in [-1.0, 1.0] {
                figure.loft(PLAIN_LEG, 3, Limb::Leg, side * 0.11);
            }
        }
        Detail::Far => figure.loft(SPINDLE, 4, Limb::Trunk, 0.0),
    }
    figure
}

impl Figure {
    /// Joins `rings`, which go upwards, into a tube that stands `aside` from the middle.
    fn loft(&mut self, rings: &[Ring], sides: u16, limb: Limb, aside: f32) {
        let mut below: Option<(u16, u16)> = None;
        for (index, &(z, forward, depth, width, material)) in rings.iter().enumerate() {
            let (under, over) =
                (rings[index.saturating_sub(1)], rings[(index + 1).min(rings.len() - 1)]);
            let narrowing = (under.3 - over.3) / (over.0 - under.0);
            let ring = (self.corners.len() as u16, if width > 0.0 { sides } else { 1 });
            for side in 0..ring.1 {
                let (sin, cos) = (f32::from(side) * TAU / f32::from(sides)).sin_cos();
                let outwards = if width > 0.0 { 1.0 } else { 0.0 };
                // Hair covers the back of the head.
                let is_nape =
                    matches!((limb, material), (Limb::Trunk, Skin)) && cos < 0.0 && z > 1.6;
                self.corners.push(FigureCorner {
                    point: [forward + cos * depth, aside + sin * width, z],
                    normal: vec3(cos * outwards, sin * outwards, narrowing).normalize().into(),
                    part: [limb as u32, if is_nape { Hair } else { material } as u32],
                });
            }
            if let Some(below) = below {
                self.join(below, ring, sides);
            }
            below = Some(ring);
        }
    }

    /// Each ring is its first corner and its number of corners.
    fn join(&mut self, low: (u16, u16), high: (u16, u16), sides: u16) {
        let at = |(first, count): (u16, u16), side: u16| first + side % count;
        for side in 0..sides {
            if low.1 > 1 {
                self.indices.extend([at(low, side), at(low, side + 1), at(high, side + 1)]);
            }
            if high.1 > 1 {
                self.indices.extend([at(low, side), at(high, side + 1), at(high, side)]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::Vec3;

    use super::*;

    #[test]
    fn every_face_looks_outwards_and_each_level_is_far_simpler_than_the_last() {
        let figures = Detail::ALL.map(figure);
        for figure in &figures {
            for face in figure.indices.chunks(3) {
                let corners = [0, 1, 2].map(|corner| figure.corners[face[corner] as usize]);
                let [a, b, c] = corners.map(|corner| Vec3::from(corner.point));
                let normal: Vec3 = corners.iter().map(|corner| Vec3::from(corner.normal)).sum();
                assert!((b - a).cross(c - a).dot(normal) > 0.0, "{a} {b} {c}");
            }
        }
        assert!(figures.windows(2).all(|pair| pair[0].indices.len() > 3 * pair[1].indices.len()));
    }
}
