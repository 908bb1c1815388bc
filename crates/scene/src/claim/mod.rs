//! Claims: comparisons over a run's figures, such as `26 <= last_out <= 34 and down == 0`.

mod parse;
#[cfg(test)]
mod tests;

use std::fmt;

use serde_json::Value;
use throng_document::{same_name, suggest};
use throng_model::Figures;

/// Comparisons that must all hold.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim(Vec<Comparison>);

#[derive(Clone, Debug, PartialEq)]
struct Comparison {
    left: Term,
    relation: Relation,
    right: Term,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    More,
}

#[derive(Clone, Debug, PartialEq)]
enum Term {
    Number(f64),
    Figure(Reference),
    Apply(Operation, Box<[Term; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
}

/// A figure of the scene under test, or of one of its variants.
#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    pub variant: Option<String>,
    pub path: Vec<String>,
}

impl Reference {
    /// The number at its path in any letter case, or advice if the path leads to none.
    pub fn look_up(&self, figures: &Figures) -> Result<Option<f64>, String> {
        let mut found: Vec<&str> = Vec::new();
        for step in &self.path {
            let names = figures.names(&found);
            let exact = names.iter().find(|name| *name == step);
            match exact.or_else(|| names.iter().find(|name| same_name(name, step))) {
                Some(name) => found.push(name),
                None if names.is_empty() => {
                    return Err(format!("`{}` has no parts", found.join(".")));
                }
                None if names.iter().any(|name| step.starts_with(&format!("{name}-"))) => {
                    return Err("put spaces around a minus sign".into());
                }
                None => {
                    return Err(format!("nothing is named `{step}`; {}", suggest(step, &names)));
                }
            }
        }
        match figures.get(&found) {
            Some(Value::Number(number)) => Ok(number.as_f64()),
            Some(Value::Null) => Ok(None),
            Some(Value::Object(_)) => {
                Err(format!("add one of `{}`", figures.names(&found).join("`, `")))
            }
            _ => Err("it is not a number".into()),
        }
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let written = |name: &String| match name.chars().all(parse::is_in_name) {
            true => name.clone(),
            false => format!("'{name}'"),
        };
        if let Some(variant) = &self.variant {
            write!(f, "{}:", written(variant))?;
        }
        let steps: Vec<_> = self.path.iter().map(written).collect();
        f.write_str(&steps.join("."))
    }
}

/// Gives a figure's value, or `None` where it has none.
pub type Lookup<'a> = &'a dyn Fn(&Reference) -> Option<f64>;

impl Claim {
    /// The figures that it reads, each once, in the order written.
    pub fn references(&self) -> Vec<&Reference> {
        let mut found = Vec::new();
        for comparison in &self.0 {
            comparison.left.gather(&mut found);
            comparison.right.gather(&mut found);
        }
        found
    }

    /// The first comparison that does not hold, in numbers; `None` if the claim holds.
    pub fn breach(&self, lookup: Lookup) -> Option<String> {
        self.0.iter().find_map(|comparison| {
            let sides = comparison.left.value(lookup).zip(comparison.right.value(lookup));
            let Some((left, right)) = sides else {
                return Some("one side has no value".into());
            };
            let (holds, words) = match comparison.relation {
                Relation::Less => (left < right, "is not less than"),
                Relation::AtMost => (left <= right, "is more than"),
                Relation::Equal => (left == right, "is not"),
                Relation::Unequal => (left != right, "equals"),
                Relation::AtLeast => (left >= right, "is less than"),
                Relation::More => (left > right, "is not more than"),
            };
            (!holds).then(|| match (brief(left), brief(right)) {
                (a, b) if a == b => format!("{left} {words} {right}"),
                (a, b) => format!("{a} {words} {b}"),
            })
        })
    }
}

impl Term {
    fn gather<'a>(&'a self, found: &mut Vec<&'a Reference>) {
        match self {
            Self::Figure(reference) if !found.contains(&reference) => found.push(reference),
            Self::Apply(_, terms) => terms.iter().for_each(|term| term.gather(found)),
            _ => {}
        }
    }

    fn value(&self, lookup: Lookup) -> Option<f64> {
        let value = match self {
            Self::Number(number) => *number,
            Self::Figure(reference) => lookup(reference)?,
            Self::Apply(operation, terms) => {
                let (a, b) = (terms[0].value(lookup)?, terms[1].value(lookup)?);
                match operation {
                    Operation::Add => a + b,
                    Operation::Subtract => a - b,
                    Operation::Multiply => a * b,
                    Operation::Divide => a / b,
                    Operation::Min => a.min(b),
                    Operation::Max => a.max(b),
                }
            }
        };
        (!value.is_nan()).then_some(value)
    }
}

/// A number to four significant digits, without trailing zeros. Whole digits are all kept.
pub fn brief(number: f64) -> String {
    let magnitude = libm::log10(number.abs()).floor();
    let decimals = (3.0 - magnitude).clamp(0.0, 9.0) as usize;
    let text = format!("{:.decimals$}", number + 0.0);
    match text.contains('.') {
        true => text.trim_end_matches('0').trim_end_matches('.').into(),
        false => text,
    }
}
