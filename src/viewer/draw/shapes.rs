//! Builds triangles, with the sun's light already in their colours.

use std::f32::consts::TAU;
use std::sync::Arc;

use bevy::math::{Vec2, Vec3};
use throng_model::prop::Rgb;

use super::PAINT;
use crate::viewer::gpu::{Corner, Rgba, SUN, Triangles};
use crate::viewer::palette::SHADE;

#[derive(Default)]
pub struct Shapes(Vec<Corner>);

pub fn with_alpha([red, green, blue]: Rgb, alpha: u8) -> Rgba {
    [red, green, blue, alpha]
}

/// The colour of a face that looks along `normal`. One that looks up keeps its own.
pub fn lit(colour: Rgb, normal: Vec3) -> Rgba {
    let light = 0.8 + 0.04 * normal.z + 0.2 * normal.dot(SUN);
    with_alpha(colour.map(|part| (f32::from(part) * light) as u8), 255)
}

/// Points around a circle, anticlockwise, with the first again at the end.
pub fn circle(centre: Vec2, radius: f32, sides: u16) -> impl Iterator<Item = Vec2> {
    (0..=sides).map(move |side| {
        centre + radius * Vec2::from_angle(TAU * f32::from(side) / f32::from(sides))
    })
}

impl Shapes {
    pub fn finish(self) -> Triangles {
        Arc::new(self.0)
    }

    pub fn blend(&mut self, corners: [(Vec3, Rgba); 3]) {
        self.0.extend(corners.map(|(point, colour)| Corner { point: point.into(), colour }));
    }

    /// A lit face, seen from the side on which its corners run anticlockwise.
    pub fn face(&mut self, corners: &[Vec3], colour: Rgb) {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalize_or(Vec3::Z);
        self.flat(corners, lit(colour, normal));
    }

    /// A convex face of one colour.
    pub fn flat(&mut self, corners: &[Vec3], colour: Rgba) {
        for pair in corners[1..].windows(2) {
            self.blend([corners[0], pair[0], pair[1]].map(|point| (point, colour)));
        }
    }

    /// A band whose colour goes from one side's to the other's.
    pub fn fade(&mut self, ([a, b], from): ([Vec3; 2], Rgba), ([c, d], to): ([Vec3; 2], Rgba)) {
        self.blend([(a, from), (b, from), (d, to)]);
        self.blend([(a, from), (d, to), (c, to)]);
    }

    /// An upright face, seen from the right of the way from `a` to `b`, and darker at its foot.
    pub fn side(&mut self, a: Vec3, b: Vec3, height: f32, colour: Rgb) {
        let normal = (b - a).cross(Vec3::Z).normalize_or_zero();
        let foot = colour.map(|part| (f32::from(part) * 0.9) as u8);
        let up = Vec3::Z * height;
        self.fade(([a, b], lit(foot, normal)), ([a + up, b + up], lit(colour, normal)));
    }

    /// The shade at the foot of such a face, and its shadow if it looks away from the sun.
    pub fn cast_shadow(&mut self, a: Vec3, b: Vec3, height: f32) {
        let outwards = (b - a).cross(Vec3::Z).normalize_or_zero();
        let foot = [a, b].map(|end| end + Vec3::Z * PAINT);
        let mut spread = |reach: Vec3, near: u8, far: u8| {
            let rim = foot.map(|end| end + reach);
            self.fade((foot, with_alpha(SHADE, near)), (rim, with_alpha(SHADE, far)));
        };
        spread(outwards * (0.3 * height).min(0.35), 60, 0);
        if outwards.dot(SUN) < 0.0 {
            spread(-SUN.with_z(0.0) * (height * 0.8).min(5.0), 70, 25);
        }
    }

    /// A box that stands on the line from `a` to `b`.
    pub fn block(&mut self, a: Vec3, b: Vec3, width: f32, height: f32, colour: Rgb) {
        let base = strip(a, b, width);
        for corner in 0..4 {
            self.side(base[corner], base[(corner + 1) % 4], height, colour);
        }
        self.face(&base.map(|corner| corner + Vec3::Z * height), colour);
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = Vec3>, width: f32, colour: Rgba) {
        let mut last = None;
        for point in points {
            if let Some(last) = last.replace(point) {
                self.flat(&strip(last, point, width), colour);
            }
        }
    }

    pub fn ring(&mut self, centre: Vec3, radius: f32, width: f32, colour: Rgba) {
        let points = circle(centre.truncate(), radius, 32).map(|at| at.extend(centre.z));
        self.line(points, width, colour);
    }

    /// A disc that fades away towards its rim.
    pub fn glow(&mut self, centre: Vec3, radius: f32, colour: Rgb, alpha: u8) {
        let rim = circle(centre.truncate(), radius, 16)
            .map(|at| (at.extend(centre.z), with_alpha(colour, 0)));
        for pair in rim.collect::<Vec<_>>().windows(2) {
            self.blend([(centre, with_alpha(colour, alpha)), pair[0], pair[1]]);
        }
    }

    pub fn arrow(&mut self, from: Vec3, to: Vec3, colour: Rgba) {
        let (neck, length) = (from.lerp(to, 0.55), from.distance(to));
        let [right, _, _, left] = strip(neck, to, length * 0.55);
        self.flat(&strip(from, neck, length * 0.2), colour);
        self.flat(&[right, to, left], colour);
    }

    /// A cone that stands on its point.
    pub fn pin(&mut self, tip: Vec3, height: f32, colour: Rgb) {
        let rim: Vec<_> =
            circle(tip.truncate(), height * 0.3, 8).map(|at| at.extend(tip.z + height)).collect();
        for pair in rim.windows(2) {
            self.face(&[tip, pair[1], pair[0]], colour);
        }
        self.face(&rim[..8], colour);
    }
}

/// The corners, anticlockwise, of a level band along a line.
pub fn strip(a: Vec3, b: Vec3, width: f32) -> [Vec3; 4] {
    let left = ((b - a).truncate().perp().normalize_or_zero() * width / 2.0).extend(0.0);
    [a - left, b - left, b + left, a + left]
}
