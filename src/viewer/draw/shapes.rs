//! Builds triangles, with the sun's light already in their colours.

use std::f32::consts::TAU;
use std::sync::Arc;

use bevy::math::{FloatExt, Vec2, Vec3};
use throng_geometry::Segment;
use throng_model::prop::Rgb;

use super::{Levels, PAINT};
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

    pub fn append(&mut self, mut other: Self) {
        self.0.append(&mut other.0);
    }

    /// What a section leaves of them.
    pub fn cropped(self, levels: Levels) -> Self {
        let Some(corners) = levels.section().map(|section| section.corners()) else {
            return self;
        };
        let mut kept = Self::default();
        for triangle in self.0.chunks(3) {
            let sides = (0..4).map(|side| Segment::new(corners[side], corners[(side + 1) % 4]));
            let face = sides.fold(triangle.to_vec(), |face, side| left_of(side, &face));
            kept.0.extend(face.windows(2).skip(1).flat_map(|pair| [face[0], pair[0], pair[1]]));
        }
        kept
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

    /// A square one.
    pub fn post(&mut self, foot: Vec3, width: f32, height: f32, colour: Rgb) {
        let half = Vec3::X * width / 2.0;
        self.block(foot - half, foot + half, width, height, colour);
    }

    /// An arrow that bows upwards and aside, and lies flat to an eye that looks along `sight`.
    pub fn arc(&mut self, [from, to]: [Vec3; 2], width: f32, sight: Vec3, colour: Rgba) {
        let way = to - from;
        let bow =
            (Vec3::Z + way.cross(Vec3::Z).normalize_or_zero() * 0.6) * (1.6 + 0.5 * way.length());
        let point = |share: f32| from + way * share + bow * share * (1.0 - share);
        let edges = |share: f32, width: f32| {
            let aside = (way + bow * (1.0 - 2.0 * share)).cross(sight).normalize_or_zero();
            [-0.5, 0.5].map(|side| point(share) + aside * side * width)
        };
        let neck = 1.0 - (2.6 * width / (way - bow).length()).min(0.4);
        for leg in (0..5u8).map(f32::from) {
            let [tail, head] =
                [leg, leg + 1.0].map(|end| edges(neck * end / 5.0, width * (0.4 + end / 8.0)));
            self.fade((tail, colour), (head, colour));
        }
        let [left, right] = edges(neck, 3.0 * width);
        self.flat(&[left, right, to], colour);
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

/// The part of a convex face that is on the left of an upright plane.
fn left_of(plane: Segment, face: &[Corner]) -> Vec<Corner> {
    let mut kept = Vec::new();
    for (&a, &b) in face.iter().zip(face.iter().cycle().skip(1)) {
        let [from, to] = [a, b].map(|corner| Vec3::from(corner.point));
        let [near, far] =
            [from, to].map(|end| (plane.b - plane.a).perp_dot(end.truncate() - plane.a));
        kept.extend((near >= 0.0).then_some(a));
        if (near >= 0.0) != (far >= 0.0) {
            let share = near / (near - far);
            let blend =
                |part: usize| f32::from(a.colour[part]).lerp(b.colour[part].into(), share) as u8;
            kept.push(Corner {
                point: from.lerp(to, share).into(),
                colour: [0, 1, 2, 3].map(blend),
            });
        }
    }
    kept
}

/// The corners, anticlockwise, of a level band along a line.
pub fn strip(a: Vec3, b: Vec3, width: f32) -> [Vec3; 4] {
    let left = ((b - a).truncate().perp().normalize_or_zero() * width / 2.0).extend(0.0);
    [a - left, b - left, b + left, a + left]
}
