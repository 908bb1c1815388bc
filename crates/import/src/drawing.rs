//! A CAD drawing before it has a meaning: lines and labels on layers, in metres.

use std::collections::BTreeMap;
use std::fmt;

use glam::DVec2;

pub(super) use throng_geometry::slips::SAME_CORNER;
use throng_geometry::{Line, path};
use throng_scene::shape::FARTHEST;

#[derive(Debug, Default)]
pub(super) struct Drawing {
    pub strokes: Vec<Stroke>,
    pub labels: Vec<Label>,
    /// How many elements were left out, by layer, reason and kind.
    pub skipped: BTreeMap<(String, &'static str, String), usize>,
}

impl Drawing {
    pub(super) fn skip(&mut self, element: &Element, why: &'static str) {
        let key = (element.layer.clone(), why, element.kind.clone());
        *self.skipped.entry(key).or_default() += 1;
    }
}

/// What to call a thing so that its author can find it.
#[derive(Clone, Debug)]
pub(super) struct Element {
    pub kind: String,
    pub layer: String,
    pub line: usize,
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} on layer `{}` (line {})", self.kind, self.layer, self.line)
    }
}

#[derive(Debug)]
pub(super) struct Label {
    pub element: Element,
    pub at: DVec2,
    pub text: String,
}

/// A line through some corners. A closed one ends where it starts.
#[derive(Clone, Debug)]
pub(super) struct Stroke {
    pub element: Element,
    pub corners: Vec<DVec2>,
}

impl Stroke {
    pub(super) fn new(
        element: Element,
        corners: impl Iterator<Item = DVec2>,
    ) -> Result<Self, String> {
        let mut corners: Vec<_> = corners.collect();
        if !corners.iter().all(|&corner| is_on_earth(corner)) {
            return Err(format!("{element} reaches past {FARTHEST:e} m"));
        }
        corners.dedup_by(|next, kept| next.distance(*kept) < SAME_CORNER);
        Ok(Self { element, corners })
    }

    /// Its first and last corners.
    pub(super) fn ends(&self) -> Line {
        Line::new(self.corners[0], self.corners[self.corners.len() - 1])
    }

    pub(super) fn edges(&self) -> impl Iterator<Item = Line> + '_ {
        path::legs(&self.corners)
    }
}

pub(super) fn is_on_earth(corner: DVec2) -> bool {
    corner.x.abs() <= FARTHEST && corner.y.abs() <= FARTHEST
}

/// A point as messages give it.
pub(super) fn place(at: DVec2) -> String {
    format!("({:.2}, {:.2})", at.x + 0.0, at.y + 0.0)
}
