//! How a run stands: the head counts, and who left when.

use std::collections::BTreeMap;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::account::Account;
use super::frame::PersonId;
use super::tenability::Unknown;

/// The results of a run so far. Times are simulated seconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Summary {
    /// The program's version.
    pub version: String,
    /// The run's seed.
    pub seed: u64,
    /// The sum of `waiting`, `inside`, `out` and `down`.
    pub people: u64,
    /// Those yet to enter.
    pub waiting: u64,
    /// Those in the place who are not down.
    pub inside: u64,
    /// Those who have left.
    pub out: u64,
    /// Those who were overcome, and have not been brought to safety.
    pub down: u64,
    /// Those of `inside` who know of no open way to where they are bound.
    pub stranded: u64,
    /// Those of `inside` who want to move, know a way, wait for nothing that is being served, and
    /// have gained under a metre in the last minute.
    pub stuck: u64,
    /// Those who are out or sheltered.
    pub safe: u64,
    /// When the last of them got there.
    pub last_safe: Option<f64>,
    /// Those who went down: the sum of `down` and `rescued`.
    pub overcome: u64,
    /// Those who went down, and were then brought to safety.
    pub rescued: u64,
    /// Those known to have been in untenable conditions. The figures have it as `tenability.exposed`.
    #[serde(skip)]
    pub exposed: u64,
    /// What was not known, on anybody's way.
    #[serde(skip)]
    pub unknown: Unknown,
    /// When the alarm first sounded. The figures have it as `alarm`.
    #[serde(skip)]
    pub alarm: Option<f64>,
    /// The time now.
    pub time: f64,
    /// When the last person left.
    pub last_out: Option<f64>,
    /// By name.
    pub exits: BTreeMap<String, ExitTally>,
    /// By name.
    pub groups: BTreeMap<String, Tally>,
    /// By name; only those that somebody has.
    pub personalities: BTreeMap<String, Tally>,
    /// The steps taken, summed over people.
    pub person_steps: u64,
    /// Differs if anyone's state differs now, or did when they left.
    pub state_hash: String,
}

impl Summary {
    /// Adds one person to the counts of who was safe and who came to harm.
    pub fn count(&mut self, account: &Account) {
        self.safe += u64::from(account.safe.is_some());
        self.last_safe = self.last_safe.into_iter().chain(account.safe_at()).reduce(f64::max);
        self.overcome += u64::from(account.overcome.is_some());
        self.rescued += u64::from(account.is_rescued());
        self.down += u64::from(account.is_down());
        self.stranded += u64::from(account.is_stranded);
        self.stuck += u64::from(account.stuck.is_some());
        self.exposed += u64::from(account.exposure.first.is_some());
        self.unknown = self.unknown.with(account.exposure.unknown);
    }
}

/// The use of one exit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExitTally {
    /// Those who left by it.
    pub count: u64,
    /// When the last of them did.
    pub last: Option<f64>,
}

/// The fate of a group, or of those with one personality.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    /// All of them, entered or not.
    pub people: u64,
    /// Those who have left.
    pub out: u64,
    /// The mean time at which they left.
    pub mean_time_out: Option<f64>,
}

/// Somebody's leaving.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Departure {
    pub id: PersonId,
    pub group: u32,
    pub personality: u32,
    /// An index into the scene's exits.
    pub exit: u32,
    pub time: f64,
    /// In the scene's coordinates.
    pub position: DVec2,
}
