//! Whether a place can be borne, and by how much people were out of it in time.

use glam::DVec2;
use serde::{Deserialize, Serialize};

/// One respect in which a place can be untenable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Criterion {
    Sight,
    Heat,
    Radiation,
    ToxicGas,
    Oxygen,
    Water,
}

impl Criterion {
    pub const ALL: [Self; 6] =
        [Self::Sight, Self::Heat, Self::Radiation, Self::ToxicGas, Self::Oxygen, Self::Water];

    /// Its name in figures and tables.
    pub fn key(self) -> &'static str {
        ["sight", "heat", "radiation", "toxic_gas", "oxygen", "water"][self as usize]
    }

    /// Its name in a sentence.
    pub fn words(self) -> &'static str {
        ["sight", "heat", "radiation", "toxic gas", "oxygen", "water"][self as usize]
    }
}

/// A set of criteria.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Criteria(u8);

impl Criteria {
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, criterion: Criterion) -> bool {
        self.0 >> criterion as u8 & 1 == 1
    }

    pub fn iter(self) -> impl Iterator<Item = Criterion> {
        Criterion::ALL.into_iter().filter(move |&criterion| self.contains(criterion))
    }

    #[must_use]
    pub fn with(self, others: impl Into<Self>) -> Self {
        Self(self.0 | others.into().0)
    }

    #[must_use]
    pub fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }
}

impl From<Criterion> for Criteria {
    fn from(criterion: Criterion) -> Self {
        Self(1 << criterion as u8)
    }
}

impl FromIterator<Criterion> for Criteria {
    fn from_iter<T: IntoIterator<Item = Criterion>>(criteria: T) -> Self {
        criteria.into_iter().fold(Self::default(), Self::with)
    }
}

/// What a source of hazards, such as FDS output, cannot say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Unknown {
    /// Those that it gives nothing to judge by.
    pub criteria: Criteria,
    /// Whether it lacks a part of the dose that it gives at other places or times.
    pub has_gap: bool,
}

impl Unknown {
    #[must_use]
    pub fn with(self, other: Self) -> Self {
        Self { criteria: self.criteria.with(other.criteria), has_gap: self.has_gap | other.has_gap }
    }
}

/// How one square of ground fared: ASET less RSET, where both are known.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Margin {
    /// Nobody was there.
    Unused,
    /// It was used, and stayed tenable by every criterion until the run ended.
    Tenable,
    /// It was used, no known criterion was passed, and some were not known.
    NotAssessed,
    /// The least time by which anyone left it before it became untenable. Negative if they did not.
    Seconds(f32),
}

impl Margin {
    /// Lateness is worse than doubt, and doubt is worse than any time to spare.
    #[must_use]
    pub fn worse(self, other: Self) -> Self {
        let rank = |margin| match margin {
            Self::Seconds(seconds) if seconds < 0.0 => (0, seconds),
            Self::NotAssessed => (1, 0.0),
            Self::Seconds(seconds) => (2, seconds),
            Self::Tenable => (3, 0.0),
            Self::Unused => (4, 0.0),
        };
        if rank(other) < rank(self) { other } else { self }
    }
}

/// The margins over one floor or stair.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MarginMap {
    pub surface: u32,
    /// The south-west corner, in the scene's coordinates.
    pub corner: DVec2,
    /// The side of a square, in metres.
    pub cell: f32,
    pub columns: usize,
    /// In rows from the corner.
    pub margins: Vec<Margin>,
}
