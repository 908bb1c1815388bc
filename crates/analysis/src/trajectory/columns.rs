//! What the names in a header say of the columns under them.

use super::cells::{cells, number};
use super::tracks::Unit;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Id,
    Frame,
    Time,
    X,
    Y,
    Z,
}

impl Role {
    pub const ALL: [Self; 6] = [Self::Id, Self::Frame, Self::Time, Self::X, Self::Y, Self::Z];

    pub fn words(self) -> &'static str {
        ["the id", "the frame", "the time", "x", "y", "z"][self as usize]
    }

    /// How well a name fits, if at all; less is better.
    fn fit(self, words: &[String]) -> Option<Fit> {
        let name = words.concat();
        let is = |names: &[&str]| names.contains(&name.as_str());
        let around = |core: &str, others: &[&str]| {
            let other = name.strip_prefix(core).or_else(|| name.strip_suffix(core));
            other.is_some_and(|other| others.contains(&other))
        };
        let (stems, is_other_name): (&[&str], bool) = match self {
            Self::Id => {
                if ["id", "nr", "no", "number"].iter().any(|core| around(core, &PEOPLE)) {
                    return Some(Fit::Plain);
                }
                (&["id", "persid", "person", "agent", "pedestrian"], is(&PEOPLE) || is(&["pid"]))
            }
            Self::Frame => {
                let counts = ["id", "nr", "no", "num", "number", "index", "idx"];
                (&["frame", "fr"], around("frame", &counts) || is(&["frames", "step"]))
            }
            Self::Time => {
                (&["time", "t"], around("time", &["sim", "simulation", "stamp", "elapsed"]))
            }
            Self::X | Self::Y | Self::Z => {
                let kinds = ["pos", "position", "coord", "coordinate", "loc", "location", "world"];
                (&[self.words()], around(self.words(), &kinds))
            }
        };
        if is(&stems[..if self == Self::Id { 1 } else { stems.len() }]) {
            return Some(if self == Self::Id { Fit::Usual } else { Fit::Plain });
        }
        let stem = words.iter().find(|word| *word != "pos");
        let has_stem = stem.is_some_and(|stem| stems.contains(&stem.as_str()));
        if is_other_name { Some(Fit::Other) } else { has_stem.then_some(Fit::Loose) }
    }
}

/// What a person may be called.
const PEOPLE: [&str; 10] = [
    "person",
    "pers",
    "pedestrian",
    "ped",
    "agent",
    "occupant",
    "track",
    "trajectory",
    "particle",
    "object",
];

/// Units that the reader does not convert. Other words after a name are taken for part of it.
const ODD_UNITS: [&str; 10] =
    ["px", "pixel", "pixels", "in", "inch", "inches", "dm", "km", "yd", "deg"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Plain,
    /// A bare `id`, which beside a `person_id` numbers the rows.
    Usual,
    Other,
    /// It only begins with the right word.
    Loose,
}

/// The seconds in a unit of time.
pub(super) fn seconds_in(unit: &str) -> Option<f64> {
    match unit {
        "s" | "sec" | "secs" | "second" | "seconds" => Some(1.0),
        "ms" | "msec" | "millisecond" | "milliseconds" => Some(1e-3),
        "us" | "µs" | "microseconds" => Some(1e-6),
        "ns" | "nanoseconds" => Some(1e-9),
        "min" | "minute" | "minutes" => Some(60.0),
        "h" | "hour" | "hours" => Some(3600.0),
        _ => None,
    }
}

fn is_unit(word: &str) -> bool {
    word.parse::<Unit>().is_ok() || seconds_in(word).is_some() || ODD_UNITS.contains(&word)
}

pub(super) fn words_of(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

/// The heading of one column.
#[derive(Clone, Debug)]
pub(super) struct Heading {
    pub text: String,
    pub unit: Option<String>,
    words: Vec<String>,
}

impl Heading {
    /// Parts `x (m)`, `x/m`, `x_m` and `x in m` into a name and a unit.
    fn new(text: String) -> Self {
        let mut words = words_of(&text);
        let has_unit = words.len() > 1 && words.last().is_some_and(|word| is_unit(word));
        // In `x (m/s)` the last word is not the whole unit.
        let has_unit = has_unit
            && (words.len() < 3
                || !is_unit(&words[words.len() - 2])
                || words[words.len() - 2] == "in");
        let unit = words.pop_if(|_| has_unit);
        words.pop_if(|word| has_unit && word == "in");
        Self { text, unit, words }
    }
}

/// A line that names columns.
#[derive(Clone, Debug)]
pub(super) struct Header {
    pub line: usize,
    pub delimiter: u8,
    pub is_comment: bool,
    /// Whether it starts with one blank, as it does over an index that has no name.
    pub starts_blank: bool,
    pub headings: Vec<Heading>,
    /// For each of [`Role::ALL`], the columns that fit it, best first.
    fits: [Vec<(Fit, usize)>; 6],
}

impl Header {
    /// Reads a line with the delimiter that makes the most sense of it.
    pub fn new(text: &str, line: usize) -> Self {
        let comment = text.trim_start().trim_start_matches('"').strip_prefix(['#', '%']);
        let names = comment.map_or(text, |rest| rest.trim_start_matches(['#', '%']).trim());
        // Such as `columns: id frame x y`.
        let unlabelled = names.split_once(':').filter(|(label, _)| {
            !label.contains([',', ';', '\t', '|']) && label.split_whitespace().count() <= 3
        });
        let names = unlabelled.filter(|_| comment.is_some()).map_or(names, |parts| parts.1.trim());
        let read = |delimiter| {
            let headings: Vec<_> = split(names, delimiter).into_iter().map(Heading::new).collect();
            let fits = Role::ALL.map(|role| {
                let fit = |(column, it): (usize, &Heading)| Some((role.fit(&it.words)?, column));
                let mut fits: Vec<_> = headings.iter().enumerate().filter_map(fit).collect();
                fits.sort();
                fits
            });
            let starts_blank = text.starts_with(' ') && !text.starts_with("  ");
            Self { line, delimiter, is_comment: comment.is_some(), starts_blank, headings, fits }
        };
        // Blanks come last, as a name such as `x (m)` may hold one.
        b"\t,| ".iter().map(|&delimiter| read(delimiter)).fold(read(b';'), |best, next| {
            if !best.is_whole() && next.roles() > best.roles() { next } else { best }
        })
    }

    pub fn column(&self, role: Role) -> Option<usize> {
        self.fits[role as usize].first().map(|fit| fit.1)
    }

    pub fn unit(&self, role: Role) -> Option<&str> {
        self.headings[self.column(role)?].unit.as_deref()
    }

    /// How many of the roles have a column.
    pub fn roles(&self) -> usize {
        self.fits.iter().filter(|fits| !fits.is_empty()).count()
    }

    /// What a trajectory needs and no column gives.
    pub fn missing(&self) -> Vec<&'static str> {
        let lacks = |role| self.column(role).is_none();
        let needs = [
            (lacks(Role::Id), "id"),
            (lacks(Role::Frame) && lacks(Role::Time), "frame or time"),
            (lacks(Role::X), "x"),
            (lacks(Role::Y), "y"),
        ];
        needs.into_iter().filter(|need| need.0).map(|need| need.1).collect()
    }

    pub fn is_whole(&self) -> bool {
        self.missing().is_empty()
    }

    /// Takes the units from a row such as `s,,m,m` under the names, if `text` is one.
    pub fn take_units(&mut self, text: &str) -> bool {
        let units = cells(text.trim_start_matches('#'), self.delimiter);
        let unit = |column: usize| Some(words_of(units.get(column)?).join("/"));
        let is_unit_at = |role| self.column(role).and_then(unit).is_some_and(|it| is_unit(&it));
        let is_row = [Role::X, Role::Time].into_iter().any(is_unit_at)
            && units.iter().all(|cell| number(cell).is_none())
            && (self.delimiter != b' ' || units.len() == self.headings.len());
        for (column, heading) in self.headings.iter_mut().enumerate().filter(|_| is_row) {
            heading.unit = unit(column).filter(|unit| is_unit(unit)).or(heading.unit.take());
        }
        is_row
    }

    /// A note on the choice of a role's column, if it is not plain; an error if there is no choosing.
    pub fn doubt(&self, role: Role) -> Result<Option<String>, String> {
        let name = |column: usize| &self.headings[column].text;
        let what = role.words();
        match self.fits[role as usize][..] {
            [(best, a), (next, b), ..] if best == next => Err(format!(
                "line {}: both `{}` and `{}` could be {what}; rename or remove one",
                self.line,
                name(a),
                name(b)
            )),
            [(_, a), (next, b), ..] if next != Fit::Loose => {
                Ok(Some(format!("taking `{}` for {what}, and not `{}`", name(a), name(b))))
            }
            [(Fit::Loose, a), ..] => Ok(Some(format!("taking `{}` for {what}", name(a)))),
            _ => Ok(None),
        }
    }
}

/// Between blanks, a unit in brackets and the `id` of `person id` belong to the name before.
fn split(text: &str, delimiter: u8) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for name in cells(text, delimiter) {
        let continues = |last: &&mut String| {
            let is_id = name.eq_ignore_ascii_case("id") && PEOPLE.contains(&&*last.to_lowercase());
            let is_open = last.rfind(['(', '[']) > last.rfind([')', ']']);
            delimiter == b' ' && (is_id || is_open || name.starts_with(['(', '[']))
        };
        match names.last_mut().filter(continues) {
            Some(last) => *last += &format!(" {name}"),
            None => names.push(name),
        }
    }
    names.truncate(names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1));
    names
}
