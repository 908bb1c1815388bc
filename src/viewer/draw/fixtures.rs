//! The details that make a piece of furniture known for what it is.

use bevy::math::{Vec2, Vec3};
use throng_model::prop::Rgb;
use throng_scene::fabric::furniture::FurnitureKind;

use super::shapes::Shapes;
use crate::viewer::palette::{SHADE, SIGN, STEEL, WALL, mix};

pub const WOOD: Rgb = [186, 150, 108];
const SCREEN: Rgb = [44, 52, 66];
const BOOKS: [Rgb; 4] = [[150, 70, 60], [70, 100, 140], [200, 180, 120], [80, 120, 90]];
const CURTAIN: Rgb = [132, 28, 44];
const LAMPS: [Rgb; 3] = [[255, 220, 120], [240, 110, 200], [110, 200, 255]];
const LIVERY: Rgb = [200, 44, 44];
/// The most that a row of like details has, however long it is.
const MOST_IN_A_ROW: f32 = 60.0;

/// The rectangle round one piece, on the ground.
pub struct Footprint {
    /// At the height of its highest corner, and how far the lowest is below that.
    middle: Vec3,
    fall: f32,
    /// From the middle to an end, and to the front.
    along: Vec2,
    ahead: Vec2,
}

impl Footprint {
    /// Its length lies along the longest edge, and its front is the side that is nearer to `hall`.
    pub fn of(corners: &[Vec3], hall: Vec2) -> Self {
        let edges =
            (0..corners.len()).map(|index| corners[(index + 1) % corners.len()] - corners[index]);
        let longest = edges.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or(Vec3::X);
        let along = longest.truncate().normalize_or(Vec2::X);
        let framed =
            |at: &Vec3| Vec3::new(along.dot(at.truncate()), along.perp_dot(at.truncate()), at.z);
        let bounds = |(low, high): (Vec3, Vec3), at: Vec3| (low.min(at), high.max(at));
        let (low, high) = corners.iter().map(framed).fold((Vec3::MAX, Vec3::MIN), bounds);
        let (middle, half) = (along.rotate(low.midpoint(high).truncate()), (high - low) / 2.0);
        let ahead = along.perp() * half.y * along.perp_dot(hall - middle).signum();
        Self { middle: middle.extend(high.z), fall: high.z - low.z, along: along * half.x, ahead }
    }

    /// Shares from -1 to 1 along it and towards its front, and metres up.
    fn at(&self, along: f32, ahead: f32, up: f32) -> Vec3 {
        self.middle + (self.along * along + self.ahead * ahead).extend(up)
    }

    /// The middles of the equal parts of its length that are nearest to `pitch` metres, and half of one.
    fn parts(&self, pitch: f32) -> impl Iterator<Item = (usize, f32, f32)> + use<> {
        let count = (2.0 * self.along.length() / pitch).round().clamp(1.0, MOST_IN_A_ROW);
        (0..count as usize)
            .map(move |part| (part, (2.0 * part as f32 + 1.0) / count - 1.0, 1.0 / count))
    }

    /// A box between two shares of its length, `width` metres across, between two heights.
    fn bar(
        &self,
        solid: &mut Shapes,
        ends: [f32; 2],
        (ahead, width): (f32, f32),
        up: [f32; 2],
        colour: Rgb,
    ) {
        let [a, b] = ends.map(|along| self.at(along, ahead, up[0]));
        solid.block(a, b, width, up[1] - up[0], colour);
    }

    /// What stands on, or is set into, a piece that is `height` tall.
    pub fn details(&self, solid: &mut Shapes, kind: FurnitureKind, height: f32) {
        let depth = 2.0 * self.ahead.length();
        match kind {
            FurnitureKind::Desk => {
                for (_, middle, half) in self.parts(1.5).filter(|_| depth > 0.7) {
                    let ends = |share: f32| [middle - share * half, middle + share * half];
                    self.bar(solid, ends(0.08), (0.0, 0.1), [height, height + 0.12], STEEL);
                    self.bar(solid, ends(0.38), (0.0, 0.05), [height + 0.1, height + 0.42], SCREEN);
                    self.bar(solid, ends(0.25), (0.6, 0.16), [height, height + 0.02], WALL);
                }
            }
            FurnitureKind::Counter => {
                self.bar(solid, [-1.0, 1.0], (0.0, depth + 0.08), [height, height + 0.04], WOOD)
            }
            FurnitureKind::Bed => {
                self.bar(solid, [-1.0, 0.4], (0.0, depth + 0.02), [0.2, height + 0.03], BOOKS[1]);
                self.bar(solid, [0.55, 0.9], (0.0, 0.6 * depth), [height, height + 0.09], WALL);
                self.bar(solid, [0.96, 1.0], (0.0, depth + 0.02), [0.0, height + 0.35], WOOD);
            }
            FurnitureKind::Shelves => {
                for shelf in 0..(height / 0.4).min(8.0) as usize {
                    for (part, middle, half) in self.parts(0.6) {
                        let (ends, foot) =
                            ([middle - 0.85 * half, middle + 0.85 * half], 0.4 * shelf as f32);
                        let colour = BOOKS[(part * 3 + shelf) % BOOKS.len()];
                        self.bar(
                            solid,
                            ends,
                            (0.0, depth + 0.03),
                            [foot + 0.08, foot + 0.34],
                            colour,
                        );
                    }
                }
            }
            FurnitureKind::Gates => {
                self.bar(
                    solid,
                    [-0.45, 0.45],
                    (0.0, depth + 0.02),
                    [height, height + 0.05],
                    SCREEN,
                );
                for ends in [[-0.9, -0.6], [0.6, 0.9]] {
                    self.bar(solid, ends, (0.0, 0.8 * depth), [height, height + 0.06], SIGN);
                }
            }
            FurnitureKind::Table
            | FurnitureKind::Bench
            | FurnitureKind::Stage
            | FurnitureKind::Train => {}
        }
    }

    /// Boards `deck` metres up, a backcloth, and a truss of lamps over the front.
    pub fn stage(&self, solid: &mut Shapes, deck: f32, height: f32) {
        let (depth, girder) = (2.0 * self.ahead.length(), 0.05 * height);
        self.bar(solid, [-1.0, 1.0], (0.0, depth), [-self.fall, deck - 0.01], SCREEN);
        for (plank, middle, half) in self.parts(0.6) {
            let colour = mix(WOOD, SHADE, 0.2 + 0.07 * (plank % 2) as f32);
            self.bar(
                solid,
                [middle - half, middle + half],
                (0.0, depth),
                [deck - 0.01, deck],
                colour,
            );
        }
        for (fold, middle, half) in self.parts(0.12 * height) {
            let (tuck, ends) = ((fold % 2) as f32, [middle - half, middle + half]);
            let colour = mix(CURTAIN, SHADE, 0.25 * tuck);
            self.bar(
                solid,
                ends,
                (-1.0, girder * (1.0 - 0.5 * tuck)),
                [deck, 0.7 * height],
                colour,
            );
        }
        self.bar(solid, [-1.0, 1.0], (1.0, girder), [height - girder, height], SCREEN);
        for end in [-1.0, 1.0] {
            solid.post(self.at(end, 1.0, deck), girder, height - deck, SCREEN);
        }
        for (lamp, middle, _) in self.parts(0.35 * height) {
            let foot = self.at(middle, 1.0, height - 2.4 * girder);
            solid.post(foot, 1.5 * girder, 1.5 * girder, LAMPS[lamp % LAMPS.len()]);
        }
    }

    /// Carriages of about 17 m, with windows and doors.
    pub fn train(&self, solid: &mut Shapes, height: f32) {
        let width = 2.0 * self.ahead.length();
        self.bar(solid, [-0.98, 0.98], (0.0, 0.8 * width), [-0.6, 0.8 * height], SCREEN);
        for (_, middle, half) in self.parts(17.0) {
            let mut bar = |[from, to]: [f32; 2], wider: f32, up: [f32; 2], colour| {
                let ends = [middle + from * half, middle + to * half];
                self.bar(solid, ends, (0.0, width + wider), up.map(|share| share * height), colour);
            };
            bar([-0.97, 0.97], 0.0, [0.0, 0.88], mix(WALL, STEEL, 0.15));
            bar([-0.972, 0.972], 0.02, [0.0, 0.16], BOOKS[1]);
            bar([-0.95, 0.95], -0.3 * width, [0.88, 1.0], STEEL);
            bar([-0.975, 0.975], -0.25 * width, [0.42, 0.72], SCREEN);
            for door in [-0.62, 0.0, 0.62] {
                bar([door - 0.085, door + 0.085], 0.04, [0.0, 0.76], LIVERY);
                bar([door - 0.06, door + 0.06], 0.06, [0.4, 0.68], SCREEN);
            }
            for [from, to] in [[-0.92, -0.75], [-0.49, -0.13], [0.13, 0.49], [0.75, 0.92]] {
                bar([from, to], 0.03, [0.38, 0.7], SCREEN);
            }
        }
    }
}
