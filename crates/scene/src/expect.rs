//! Expectations, which make a scene a test.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::checker::Checker;
use super::claim::Claim;

const MAX_SEEDS: u32 = 10_000;

/// An entry of `expect`, as written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum RawExpectation {
    /// Everyone leaves within this many seconds, in every run.
    AllOutWithin(f64),
    /// The claim holds in every run.
    Always(String),
    /// The claim holds for the means of its figures over this many seeds.
    OnAverage(u32, String),
    /// The claim holds in at least the first number of seeds, out of the second.
    InSeeds(u32, u32, String),
}

/// A checked expectation. It displays as it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct Expectation {
    written: RawExpectation,
    pub claim: Claim,
    pub quorum: Quorum,
}

/// How a claim is held against several seeds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quorum {
    Every,
    Mean { seeds: u32 },
    AtLeast { needed: u32, seeds: u32 },
}

impl Quorum {
    /// How many seeds it asks for, if it says.
    pub fn seeds(self) -> Option<u32> {
        match self {
            Self::Every => None,
            Self::Mean { seeds } | Self::AtLeast { seeds, .. } => Some(seeds),
        }
    }
}

impl RawExpectation {
    pub fn checked(&self) -> Result<Expectation, String> {
        let (claim, quorum) = match *self {
            Self::AllOutWithin(seconds) if seconds.is_finite() && seconds > 0.0 => {
                (format!("out == people and last_out <= {seconds}"), Quorum::Every)
            }
            Self::AllOutWithin(_) => return Err("the time must be more than 0".into()),
            Self::Always(ref claim) => (claim.clone(), Quorum::Every),
            Self::OnAverage(seeds, ref claim) => (claim.clone(), Quorum::Mean { seeds }),
            Self::InSeeds(needed, seeds, _) if needed == 0 || needed > seeds => {
                return Err(format!("the first number must be from 1 to the second, {seeds}"));
            }
            Self::InSeeds(needed, seeds, ref claim) => {
                (claim.clone(), Quorum::AtLeast { needed, seeds })
            }
        };
        if quorum.seeds().is_some_and(|seeds| !(1..=MAX_SEEDS).contains(&seeds)) {
            return Err(format!("the number of seeds must be from 1 to {MAX_SEEDS}"));
        }
        Ok(Expectation { written: self.clone(), claim: claim.parse()?, quorum })
    }
}

pub(super) fn check_all(check: &mut Checker, expect: &[RawExpectation]) -> Vec<Expectation> {
    let checked = check.each("expect", expect, |check, written| {
        written.checked().map_err(|cause| _ = check.error("", cause))
    });
    checked.into_iter().flatten().collect()
}

impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.written {
            RawExpectation::AllOutWithin(seconds) => write!(f, "AllOutWithin({seconds})"),
            // The others print in Rust as they are written in RON.
            written => write!(f, "{written:?}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::RawExpectation::*;

    #[test]
    fn an_expectation_that_cannot_fail_or_cannot_pass_is_refused() {
        let claim = || "out > 0".to_owned();
        assert!(InSeeds(18, 20, claim()).checked().is_ok());
        for wrong in [
            InSeeds(0, 20, claim()),
            InSeeds(21, 20, claim()),
            OnAverage(0, claim()),
            AllOutWithin(-1.0),
        ] {
            assert!(wrong.checked().is_err(), "{wrong:?}");
        }
    }
}
