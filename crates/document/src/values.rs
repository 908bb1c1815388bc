//! Reading single values of a syntax tree, without decoding the whole.

use glam::{DVec2, dvec2};

use crate::parse::parse;
use crate::{Diagnostic, Kind, Node};

impl Node {
    /// Any one value, from its text.
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        let mut errors = Vec::new();
        let value = parse("value", text, &mut errors)?;
        errors.into_iter().next().map_or(Ok(value), Err)
    }

    pub fn as_number(&self) -> Option<f64> {
        let word = (self.kind == Kind::Word).then(|| self.word.replace('_', ""))?;
        word.parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// A pair of numbers, whatever it stands for.
    pub fn as_point(&self) -> Option<DVec2> {
        let is_bare =
            self.kind == Kind::Round && (self.word.is_empty() || self.is_keyword("Point"));
        match &self.items[..] {
            [x, y] if is_bare && x.key.is_none() => Some(dvec2(x.as_number()?, y.as_number()?)),
            _ => None,
        }
    }
}
