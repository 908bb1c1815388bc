//! Writing an outline by hand, for importers and the editor.

use bevy::math::DVec2;

use super::outline::{Kind, Node};
use crate::geometry::Polygon;
use crate::scene::wkt;

impl Node {
    /// A number to four decimals, which is a tenth of a millimetre.
    pub(crate) fn number(value: f64) -> Self {
        // Adding zero turns −0 into 0.
        Self::leaf(Kind::Word, (value * 1e4).round() / 1e4 + 0.0)
    }

    pub(crate) fn string(text: impl ToString) -> Self {
        Self::leaf(Kind::Text, text)
    }

    pub(crate) fn point(at: DVec2) -> Self {
        Self::call("", at.to_array().map(Self::number))
    }

    pub(crate) fn points<'a>(points: impl IntoIterator<Item = &'a DVec2>) -> Self {
        Self::list(points.into_iter().copied().map(Self::point))
    }

    pub(crate) fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::group(Kind::Square, "", items)
    }

    /// `Tag(a, b)`.
    pub(crate) fn call(tag: &str, items: impl IntoIterator<Item = Self>) -> Self {
        Self::group(Kind::Round, tag, items)
    }

    /// `(field: a, other: b)`.
    pub(crate) fn record<'a>(fields: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::call("", fields.into_iter().map(|(name, value)| value.keyed(name)))
    }

    /// The plainest shape that describes a polygon.
    pub(crate) fn shape(polygon: &Polygon) -> Self {
        let [outline] = &polygon[..] else {
            return Self::call("Wkt", [Self::string(wkt::write(polygon))]);
        };
        match outline[..] {
            [a, b, c, d] if [a.y, b.x, c.y, d.x] == [b.y, c.x, d.y, a.x] => {
                Self::call("Rect", [a, c].map(Self::point))
            }
            _ => Self::call("Polygon", [Self::points(outline)]),
        }
    }
}
