//! Terrain: layers of height that add up to the shape of a floor.

mod picture;

use std::sync::Arc;

use glam::DVec2;
use noise::{NoiseFn, Perlin};
use serde::{Deserialize, Serialize};
use throng_geometry::Region;
use throng_geometry::relief::Relief;
use throng_model::shape::Point;

use super::checker::Checker;
use super::floor::RawFloor;
use super::plan::Plan;
use picture::{Picture, Shades};

const HEIGHTS: std::ops::RangeInclusive<f64> = -1e4..=1e4;
const SIZES: std::ops::RangeInclusive<f64> = 1.0..=1e5;

/// Each layer is sampled up to a million times.
const MOST_LAYERS: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Layer {
    /// Rolling ground between 0 and `height`, with hills about `spacing` apart.
    Noise {
        height: f64,
        spacing: f64,
        #[serde(default)]
        seed: u32,
        /// Each adds detail of half the size and half the height.
        #[serde(default = "two")]
        octaves: u8,
    },
    /// A round hill, or a hollow if its height is negative.
    Hill { at: Point, radius: f64, height: f64 },
    /// A picture with north at the top, stretched between two opposite corners; by default the floor's.
    Image {
        picture: Picture,
        /// The heights of black and of white.
        #[serde(default)]
        low: f64,
        high: f64,
        #[serde(default)]
        corners: Option<(Point, Point)>,
    },
}

fn two() -> u8 {
    2
}

type Height = Box<dyn Fn(DVec2) -> f64>;

/// Gives each floor of the plan its relief.
pub(super) fn shape_floors(check: &mut Checker, raw: &[RawFloor], plan: &mut Plan) {
    let mut floors = plan.floors.iter_mut();
    check.each_repeated(
        "floors",
        raw,
        |raw| raw.repeat,
        |check, raw| {
            if let Some(floor) = floors.next() {
                floor.relief =
                    relief(check, &raw.terrain, &floor.walkable, plan.origin).map(Arc::new);
            }
        },
    );
}

fn relief(check: &mut Checker, layers: &[Layer], floor: &Region, origin: DVec2) -> Option<Relief> {
    if layers.len() > MOST_LAYERS {
        check.error("terrain", format!("a floor has at most {MOST_LAYERS} layers of terrain"));
        return None;
    }
    let bounds = floor.bounds().filter(|_| !layers.is_empty())?;
    let before = check.errors();
    let layers = check.each("terrain", layers, |check, layer| layer.check(check, bounds));
    let [low, high] = [bounds.0, bounds.1].map(|corner| (corner - origin).as_vec2());
    (check.errors() == before).then(|| {
        Relief::new((low, high), |at| {
            layers.iter().map(|layer| layer(at.as_dvec2() + origin)).sum::<f64>() as f32
        })
    })
}

impl Layer {
    fn check(&self, check: &mut Checker, floor: (DVec2, DVec2)) -> Height {
        match *self {
            Self::Noise { height, spacing, seed, octaves } => {
                let (height, spacing) = (
                    check.within("height", height, HEIGHTS),
                    check.within("spacing", spacing, SIZES),
                );
                let (octaves, noise) = (check.within("octaves", octaves, 1..=8), Perlin::new(seed));
                Box::new(move |at| height * rolling(&noise, at / spacing, octaves))
            }
            Self::Hill { at: top, radius, height } => {
                let (top, radius) = (check.point("at", top), check.within("radius", radius, SIZES));
                let height = check.within("height", height, HEIGHTS);
                Box::new(move |at| {
                    let nearness = (1.0 - at.distance(top) / radius).max(0.0);
                    height * nearness * nearness * (3.0 - 2.0 * nearness)
                })
            }
            Self::Image { ref picture, low, high, corners } => {
                let (low, high) =
                    (check.within("low", low, HEIGHTS), check.within("high", high, HEIGHTS));
                let (one, other) = corners
                    .map_or(floor, |(a, b)| (check.point("corners", a), check.point("corners", b)));
                let (south_west, size) = (one.min(other), (other - one).abs());
                if corners.is_some() && size.min_element() < 0.01 {
                    check.error("corners", "these corners enclose no area");
                }
                let shades = picture.read(&check.folder).unwrap_or_else(|cause| {
                    check.error("picture", cause);
                    Shades::default()
                });
                Box::new(move |at| low + (high - low) * shades.at((at - south_west) / size))
            }
        }
    }
}

/// From 0 to 1.
fn rolling(noise: &Perlin, at: DVec2, octaves: u8) -> f64 {
    let (mut sum, mut total) = (0.0, 0.0);
    for octave in 0..octaves {
        let scale = f64::from(1_u32 << octave);
        // Perlin noise is zero at whole numbers, so each octave is shifted off the others' zeros.
        sum += noise.get((at * scale + 0.37 * f64::from(octave + 1)).to_array()) / scale;
        total += 1.0 / scale;
    }
    (0.5 + 0.5 * sum / total).clamp(0.0, 1.0)
}
