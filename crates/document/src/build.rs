//! Writing a syntax tree by hand, for importers and the editor.

use glam::DVec2;

use super::syntax::{Kind, Node};

impl Node {
    /// A number to four decimals, which is a tenth of a millimetre.
    pub fn number(value: f64) -> Self {
        // Adding zero turns −0 into 0.
        Self::leaf(Kind::Word, (value * 1e4).round() / 1e4 + 0.0)
    }

    pub fn string(text: impl ToString) -> Self {
        Self::leaf(Kind::Text, text)
    }

    pub fn point(at: DVec2) -> Self {
        Self::call("", at.to_array().map(Self::number))
    }

    pub fn points<'a>(points: impl IntoIterator<Item = &'a DVec2>) -> Self {
        Self::list(points.into_iter().copied().map(Self::point))
    }

    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self::group(Kind::Square, "", items)
    }

    /// `Tag(a, b)`.
    pub fn call(tag: &str, items: impl IntoIterator<Item = Self>) -> Self {
        Self::group(Kind::Round, tag, items)
    }

    /// `(field: a, other: b)`.
    pub fn record<'a>(fields: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        Self::call("", fields.into_iter().map(|(name, value)| value.keyed(name)))
    }
}
