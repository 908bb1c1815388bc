//! The grammar of claims, by recursive descent.

use std::str::FromStr;

use super::{Claim, Comparison, Operation, Reference, Relation, Term};

/// These bound the depth of recursion, in parsing and in evaluating.
const MAX_CHARACTERS: usize = 1000;
const MAX_DEPTH: usize = 8;

const RELATIONS: [(&str, Relation); 9] = [
    ("<=", Relation::AtMost),
    ("≤", Relation::AtMost),
    (">=", Relation::AtLeast),
    ("≥", Relation::AtLeast),
    ("==", Relation::Equal),
    ("!=", Relation::Unequal),
    ("=", Relation::Equal),
    ("<", Relation::Less),
    (">", Relation::More),
];
const SUMS: [(&str, Operation); 2] = [("+", Operation::Add), ("-", Operation::Subtract)];
const PRODUCTS: [(&str, Operation); 2] = [("*", Operation::Multiply), ("/", Operation::Divide)];

/// A hyphen joins a name, as in `north-east`, so a minus between names needs spaces.
pub(super) fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '-'
}

impl FromStr for Claim {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.chars().count() > MAX_CHARACTERS {
            return Err(format!("a claim has at most {MAX_CHARACTERS} characters"));
        }
        let mut parser = Parser { rest: text, depth: 0 };
        let mut comparisons = parser.chain()?;
        while parser.take("and ") {
            comparisons.extend(parser.chain()?);
        }
        let claim = Self(comparisons);
        if !parser.rest.trim().is_empty() {
            Err(parser.expected("`and` or the end"))
        } else if claim.references().is_empty() {
            Err("this claim names no figure, such as `last_out`".into())
        } else {
            Ok(claim)
        }
    }
}

struct Parser<'a> {
    rest: &'a str,
    depth: usize,
}

fn apply(operation: Operation, a: Term, b: Term) -> Term {
    Term::Apply(operation, Box::new([a, b]))
}

fn negated(term: Term) -> Term {
    apply(Operation::Subtract, Term::Number(0.0), term)
}

impl Parser<'_> {
    fn expected(&self, what: &str) -> String {
        match self.rest.trim() {
            "" => format!("expected {what} at the end"),
            rest => format!("expected {what} at `{}`", &rest[..rest.floor_char_boundary(30)]),
        }
    }

    fn take(&mut self, symbol: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(symbol);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn require(&mut self, symbol: &str) -> Result<(), String> {
        match self.take(symbol) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{symbol}`"))),
        }
    }

    fn one_of<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        let taken = choices.iter().find(|(symbol, _)| self.take(symbol));
        taken.map(|&(_, meaning)| meaning)
    }

    /// `a < b < c` is `a < b` and `b < c`.
    fn chain(&mut self) -> Result<Vec<Comparison>, String> {
        let mut comparisons = Vec::new();
        let mut left = self.sum()?;
        while let Some(relation) = self.one_of(&RELATIONS) {
            let right = self.sum()?;
            let left = std::mem::replace(&mut left, right.clone());
            comparisons.push(Comparison { left, relation, right });
        }
        match comparisons.is_empty() {
            true => Err(self.expected("a comparison such as `<`")),
            false => Ok(comparisons),
        }
    }

    fn sum(&mut self) -> Result<Term, String> {
        let mut term = self.product()?;
        while let Some(operation) = self.one_of(&SUMS) {
            term = apply(operation, term, self.product()?);
        }
        Ok(term)
    }

    fn product(&mut self) -> Result<Term, String> {
        let mut term = self.factor()?;
        while let Some(operation) = self.one_of(&PRODUCTS) {
            term = apply(operation, term, self.factor()?);
        }
        Ok(term)
    }

    fn factor(&mut self) -> Result<Term, String> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(format!("brackets nest more than {MAX_DEPTH} deep"));
        }
        let extremes = [("min(", Operation::Min), ("max(", Operation::Max)];
        let term = if self.take("-") {
            negated(self.factor()?)
        } else if self.take("(") {
            self.sum_before(")")?
        } else if self.take("abs(") {
            let term = self.sum_before(")")?;
            apply(Operation::Max, term.clone(), negated(term))
        } else if let Some(operation) = self.one_of(&extremes) {
            let mut term = self.sum()?;
            while self.take(",") {
                term = apply(operation, term, self.sum()?);
            }
            self.require(")")?;
            term
        } else {
            self.value()?
        };
        self.depth -= 1;
        Ok(term)
    }

    fn sum_before(&mut self, symbol: &str) -> Result<Term, String> {
        let term = self.sum()?;
        self.require(symbol).map(|()| term)
    }

    fn value(&mut self) -> Result<Term, String> {
        self.rest = self.rest.trim_start();
        let start = self.rest;
        let path = self.path()?;
        if self.take(":") {
            let (variant, path) = (Some(path.join(".")), self.path()?);
            return Ok(Term::Figure(Reference { variant, path }));
        }
        if !start.starts_with(|c: char| c.is_ascii_digit()) {
            return Ok(Term::Figure(Reference { variant: None, path }));
        }
        // The longest start that is a number: `1e-3` is one, and `1-x` holds one.
        let written = start.len() - self.rest.len();
        let number = |end| Some((start.get(..end)?.parse::<f64>().ok()?, end));
        match (1..=written).rev().find_map(number) {
            Some((number, end)) if number.is_finite() => {
                self.rest = &start[end..];
                Ok(Term::Number(number))
            }
            _ => Err(format!("`{}` is not a finite number", &start[..written])),
        }
    }

    fn path(&mut self) -> Result<Vec<String>, String> {
        let mut path = vec![self.name()?];
        while self.take(".") {
            path.push(self.name()?);
        }
        Ok(path)
    }

    fn name(&mut self) -> Result<String, String> {
        let (name, rest) = if self.take("'") {
            let parts = self.rest.split_once('\'');
            parts.ok_or("a name in single quotes is not closed")?
        } else {
            let text = self.rest.trim_start();
            text.split_at(text.find(|c| !is_in_name(c)).unwrap_or(text.len()))
        };
        if name.is_empty() {
            return Err(self.expected("a number or a figure's name"));
        }
        self.rest = rest;
        Ok(name.into())
    }
}
