//! Gathers every problem of a scene, each with the path of its field.
//!
//! A check that fails still gives a harmless value, so that checking goes on.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use throng_document::{MAX_DIAGNOSTICS, suggest};
use throng_geometry::Region;
use throng_model::distribution::Distribution;

use super::fabric::room::Room;
use super::names::{Kind, Names};
use super::zone::Zone;

/// No time in a scene is later than this: a week, in seconds.
pub const LATEST: f64 = 604_800.0;

/// One step of the path to a value.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// A field of a struct, or a key of a map.
    Field(String),
    /// An item of a list.
    Index(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub path: Vec<Step>,
    pub message: String,
    /// Whether the scene runs all the same.
    pub warning: bool,
    /// The floor and the point of the plan that it is about.
    pub place: Option<(usize, glam::DVec2)>,
}

pub struct Checker {
    pub names: Names,
    pub problems: Vec<Problem>,
    /// What `File(…)` is relative to.
    pub folder: PathBuf,
    /// What `Room(…)` can name.
    pub rooms: Arc<[Room]>,
    /// By block, how many of its seats the groups so far have.
    pub(super) booked: BTreeMap<usize, usize>,
    /// The last zone made, with the ground that it was made on. Many groups often share one area.
    pub(super) last_zone: Option<(Region, Zone)>,
    pub(super) path: Vec<Step>,
    /// What `{n}` stands for, within a repeated item.
    pub(super) number: Option<i32>,
    /// How many the shapes checked so far have.
    pub(super) corners: usize,
    /// How often a shape's corners count: the first copy of an item counts for all its copies.
    pub(super) weight: usize,
    /// For each list with repeats, the index in the text of each checked item.
    pub(super) sources: BTreeMap<&'static str, Vec<usize>>,
}

impl Checker {
    pub fn new(names: Names, folder: &Path) -> Self {
        Self {
            last_zone: None,
            names,
            problems: Vec::new(),
            folder: folder.into(),
            rooms: Arc::default(),
            booked: BTreeMap::new(),
            path: Vec::new(),
            number: None,
            corners: 0,
            weight: 1,
            sources: BTreeMap::new(),
        }
    }

    /// Runs `check` on a field of the present value.
    pub fn field<T>(&mut self, name: &str, check: impl FnOnce(&mut Self) -> T) -> T {
        self.at(Step::Field(name.into()), check)
    }

    /// Runs `check` on each item of the list in `field`.
    pub fn each<'a, T, U>(
        &mut self,
        field: &str,
        items: &'a [T],
        mut check: impl FnMut(&mut Self, &'a T) -> U,
    ) -> Vec<U> {
        self.field(field, |this| {
            let numbered = items.iter().enumerate();
            numbered
                .map(|(index, item)| this.at(Step::Index(index), |this| check(this, item)))
                .collect()
        })
    }

    pub fn at<T>(&mut self, step: Step, check: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(step);
        let checked = check(self);
        self.path.pop();
        checked
    }

    /// Reports an error in `field`, or in the present value if that is empty.
    pub fn error(&mut self, field: &str, message: impl Into<String>) -> &mut Problem {
        let field = (!field.is_empty()).then(|| Step::Field(field.into()));
        let path = self.path.iter().cloned().chain(field).collect();
        self.problems.push_mut(Problem {
            path,
            message: message.into(),
            warning: false,
            place: None,
        })
    }

    pub fn warn(&mut self, field: &str, message: impl Into<String>) -> &mut Problem {
        let problem = self.error(field, message);
        problem.warning = true;
        problem
    }

    pub fn errors(&self) -> usize {
        self.problems.iter().filter(|problem| !problem.warning).count()
    }

    /// `value`, if it is in `range`. NaN never is.
    pub fn within<T: PartialOrd + Copy + Display>(
        &mut self,
        field: &str,
        value: T,
        range: RangeInclusive<T>,
    ) -> T {
        if range.contains(&value) {
            return value;
        }
        let (low, high) = range.into_inner();
        self.error(field, format!("{value} is not between {low} and {high}"));
        low
    }

    pub fn seconds(&mut self, field: &str, value: f64) -> f64 {
        self.within(field, value, 0.0..=LATEST)
    }

    /// `given`, if its usual values are in `range`. Its tails are cut off when it is drawn from.
    pub fn distribution(
        &mut self,
        field: &str,
        given: Distribution,
        range: RangeInclusive<f32>,
    ) -> Distribution {
        let before = self.problems.len();
        match given {
            Distribution::Uniform(a, b) => {
                self.within(field, a, range.clone());
                self.within(field, b, range.clone());
            }
            Distribution::Normal(_, spread) | Distribution::LogNormal(_, spread)
                if !(spread >= 0.0 && spread.is_finite()) =>
            {
                self.error(field, format!("the standard deviation {spread} must be 0 or more"));
            }
            _ => _ = self.within(field, given.typical(), range.clone()),
        }
        if self.problems.len() == before { given } else { Distribution::Fixed(*range.start()) }
    }

    /// The index of the thing called `name`, among those of its kind.
    pub fn find(&mut self, field: &str, kind: Kind, name: &str) -> Option<usize> {
        let name = &self.numbered(name);
        let found = self.names.index(kind, name);
        if found.is_none() {
            let mut message = format!("there is no {kind} `{name}`");
            // Advice takes a pass over all names, and later errors are only counted.
            if self.errors() < MAX_DIAGNOSTICS {
                let known: Vec<_> = self.names.of(kind).iter().map(String::as_str).collect();
                message += &format!("; {}", suggest(name, &known));
            }
            self.error(field, message);
        }
        found
    }

    /// The index of the floor named in the field `floor`; by default the first.
    pub fn floor(&mut self, name: &Option<String>) -> usize {
        name.as_ref().and_then(|name| self.find("floor", "floor", name)).unwrap_or(0)
    }

    /// Notes the `name` field of the present value, which must be the only one of its kind.
    pub fn declare(&mut self, kind: Kind, name: &str) {
        let name = &self.numbered(name);
        if name.trim().is_empty() {
            self.error("name", format!("each {kind} needs a name"));
        } else if self.names.index(kind, name).is_some() {
            self.error("name", format!("there is already a {kind} `{name}`"));
        }
        self.names.add(kind, name);
    }
}
