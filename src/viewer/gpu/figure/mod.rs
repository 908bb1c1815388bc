//! The meshes of people and of what they sit or lie in, lofted from rings.
//!
//! A figure is 1.75 m tall and faces along x. `people.wgsl` bends it at its joints.

mod aids;
mod body;

use std::f32::consts::TAU;

use bevy::math::{Affine3A, vec3};
use bytemuck::{Pod, Zeroable};

pub use aids::{bed, wheelchair};
pub use body::figure;

pub const FIGURE_HEIGHT: f32 = 1.75;
/// The heights of the joints that the legs bend at.
pub const HIP: f32 = 0.92;
pub const KNEE: f32 = 0.5;
pub const EYES: f32 = 1.64;
/// The height at which somebody lies in a bed.
pub const MATTRESS: f32 = 0.56;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Detail {
    /// With a face, hands and everything that is worn.
    Close,
    Near,
    Middle,
    /// Not posed.
    Far,
}

impl Detail {
    pub const ALL: [Self; 4] = [Self::Close, Self::Near, Self::Middle, Self::Far];

    /// The detail that a figure needs when it is this many pixels tall.
    pub fn for_pixels(pixels: f32, is_fine: bool) -> Self {
        let least = if is_fine { [36.0, 13.0, 9.0] } else { [80.0, 22.0, 9.0] };
        Self::ALL[least.iter().take_while(|&&least| pixels < least).count()]
    }
}

/// What not everybody has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Garment {
    ShortSleeves,
    Skirt,
    LongHair,
    Bun,
    Bag,
    Stick,
    Vest,
    /// Reflective bands on sleeves and trousers.
    Bands,
    Hat,
    /// It widens a hat into a helmet.
    Brim,
    Cylinder,
}

impl Garment {
    pub fn bit(self) -> u32 {
        1 << self as u32
    }
}

#[derive(Clone, Copy)]
enum Limb {
    Trunk,
    Leg,
    Arm,
    Head,
}

/// The first five are each person's own colours.
#[derive(Clone, Copy)]
enum Material {
    Top,
    Bottom,
    Skin,
    Hair,
    Outer,
    Dark,
    Bright,
    Absent,
}

/// A material, and the one that takes its place on whoever has the garment.
#[derive(Clone, Copy)]
struct Cloth(Material, Garment, Material);

const fn plain(material: Material) -> Cloth {
    Cloth(material, Garment::Hat, material)
}

const fn only_with(garment: Garment, material: Material) -> Cloth {
    Cloth(Material::Absent, garment, material)
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct FigureCorner {
    pub point: [f32; 3],
    pub normal: [f32; 3],
    /// The limb, and the three parts of a `Cloth`.
    part: [u8; 4],
}

#[derive(Default)]
pub struct Figure {
    pub corners: Vec<FigureCorner>,
    pub indices: Vec<u16>,
}

/// An ellipse: its height, how far forward it is, half its depth, half its width, and the cloth
/// from there up to the next. One of no size is a single point, which closes the loft.
type Ring = (f32, f32, f32, f32, Cloth);

impl Figure {
    /// Joins `rings`, which go upwards, into a tube that stands `aside` from the middle.
    fn loft(&mut self, rings: &[Ring], sides: u16, limb: Limb, aside: f32) {
        self.loft_at(rings, sides, limb, Affine3A::from_translation(vec3(0.0, aside, 0.0)));
    }

    /// The same for a tube that is turned and moved.
    fn loft_at(&mut self, rings: &[Ring], sides: u16, limb: Limb, place: Affine3A) {
        let mut below: Option<(u16, u16)> = None;
        for (index, &(z, forward, depth, width, cloth)) in rings.iter().enumerate() {
            let (under, over) =
                (rings[index.saturating_sub(1)], rings[(index + 1).min(rings.len() - 1)]);
            let ring = (self.corners.len() as u16, if width > 0.0 { sides } else { 1 });
            for side in 0..ring.1 {
                let (sin, cos) = (f32::from(side) * TAU / f32::from(sides)).sin_cos();
                let narrowing = (under.2 - over.2) * cos * cos + (under.3 - over.3) * sin * sin;
                let rise = if width > 0.0 { over.0 - under.0 } else { 0.0 };
                let normal = vec3(cos * rise, sin * rise, narrowing).normalize();
                let point = vec3(forward + cos * depth, sin * width, z);
                self.corners.push(FigureCorner {
                    point: place.transform_point3(point).into(),
                    normal: place.transform_vector3(normal).into(),
                    part: [limb as u8, cloth.0 as u8, cloth.1 as u8, cloth.2 as u8],
                });
            }
            if let Some(below) = below {
                self.join(below, ring, sides);
            }
            below = Some(ring);
        }
    }

    /// Each ring is its first corner and its number of corners. A face has the colour of its own
    /// first corner, which is on the lower ring.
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
        for figure in figures.iter().chain(&[bed(), wheelchair()]) {
            for face in figure.indices.chunks(3) {
                let corners = [0, 1, 2].map(|corner| figure.corners[face[corner] as usize]);
                let [a, b, c] = corners.map(|corner| Vec3::from(corner.point));
                let normal: Vec3 = corners.iter().map(|corner| Vec3::from(corner.normal)).sum();
                assert!((b - a).cross(c - a).dot(normal) > 0.0, "{a} {b} {c}");
            }
        }
        assert!(figures.windows(2).all(|pair| pair[0].indices.len() > 3 * pair[1].indices.len()));
    }

    #[test]
    fn a_bed_is_as_large_as_the_ground_that_it_takes() {
        let reach = bed()
            .corners
            .iter()
            .fold(Vec3::ZERO, |reach, corner| reach.max(Vec3::from(corner.point).abs()));
        assert!((2.0 * reach.truncate()).abs_diff_eq([2.1, 0.95].into(), 0.01), "{reach}");
    }
}
