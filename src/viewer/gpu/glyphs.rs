//! The signs on badges, as strokes in a square from -1 to 1 with y upwards.

use bevy::math::{Vec2, vec2};
use throng_geometry::Segment;

use super::Texels;

/// The side of one glyph in the atlas, in texels.
const SIDE: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Glyph {
    Blank,
    Exclamation,
    Bolt,
    Smile,
    Frown,
    Wave,
    Dash,
    Cross,
    Runner,
}

impl Glyph {
    const ALL: [Self; 9] = [
        Self::Blank,
        Self::Exclamation,
        Self::Bolt,
        Self::Smile,
        Self::Frown,
        Self::Wave,
        Self::Dash,
        Self::Cross,
        Self::Runner,
    ];

    /// Half the width of its strokes, and the points that each runs through.
    #[rustfmt::skip]
    pub fn strokes(self) -> (f32, &'static [&'static [[f32; 2]]]) {
        match self {
            Self::Blank => (0.0, &[]),
            Self::Exclamation => (0.16, &[&[[0.0, 0.52], [0.0, 0.0]], &[[0.0, -0.48], [0.0, -0.5]]]),
            Self::Bolt => (0.13, &[&[[0.18, 0.56], [-0.26, 0.0], [0.26, 0.0], [-0.18, -0.56]]]),
            Self::Smile => (0.11, &[&[[-0.42, -0.14], [-0.18, -0.4], [0.18, -0.4], [0.42, -0.14]], &[[-0.26, 0.34], [-0.26, 0.24]], &[[0.26, 0.34], [0.26, 0.24]]]),
            Self::Frown => (0.11, &[&[[-0.38, -0.42], [-0.16, -0.2], [0.16, -0.2], [0.38, -0.42]], &[[-0.26, 0.34], [-0.26, 0.24]], &[[0.26, 0.34], [0.26, 0.24]]]),
            Self::Wave => (0.12, &[&[[-0.52, -0.12], [-0.2, 0.16], [0.2, -0.16], [0.52, 0.12]]]),
            Self::Dash => (0.13, &[&[[-0.42, 0.0], [0.42, 0.0]]]),
            Self::Cross => (0.18, &[&[[-0.44, 0.0], [0.44, 0.0]], &[[0.0, -0.44], [0.0, 0.44]]]),
            Self::Runner => (0.085, &[
                &[[0.2, 0.56], [0.26, 0.52], [0.22, 0.48]],
                &[[0.08, 0.28], [-0.08, -0.12], [0.22, -0.3], [0.2, -0.62]],
                &[[-0.08, -0.12], [-0.22, -0.42], [-0.54, -0.44]],
                &[[-0.42, 0.06], [-0.24, 0.28], [0.08, 0.28], [0.28, 0.06], [0.5, 0.08]],
            ]),
        }
    }

    /// From a point to the edge of the strokes; negative within them.
    fn distance(self, at: Vec2) -> f32 {
        let (half_width, strokes) = self.strokes();
        let legs = strokes.iter().flat_map(|points| points.array_windows());
        let gaps = legs.map(|&[a, b]| Segment::new(a.into(), b.into()).distance(at));
        gaps.fold(1.0, f32::min) - half_width
    }
}

/// The distance field of each glyph, one above the other. A half stands for the edge.
pub fn atlas() -> Texels {
    let texel = |glyph: Glyph, index: usize| {
        let at = (vec2((index % SIDE) as f32, (index / SIDE) as f32) + 0.5) / SIDE as f32;
        [((0.5 + glyph.distance(2.0 * at - 1.0)) * 255.0) as u8; 4]
    };
    let squares = Glyph::ALL.map(|glyph| (0..SIDE * SIDE).map(move |index| texel(glyph, index)));
    Texels { columns: SIDE, colours: squares.into_iter().flatten().collect() }
}
