//! Those who cannot leave alone, and the teams that fetch them.

use serde::{Deserialize, Serialize};
use throng_model::aid::Aid;
use throng_model::distribution::Distribution;

use super::building::COMPARTMENT;
use super::checker::{Checker, LATEST};
use super::group::{Group, RawGroup};
use super::navigation::Navigation;

const MOST_HELPERS: u32 = 6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RawNeed {
    pub aid: Aid,
    #[serde(default)]
    pub helpers: Option<u32>,
    #[serde(default)]
    pub preparation: Option<Distribution>,
}

/// What it takes to move one of a group.
#[derive(Clone, Copy, Debug)]
pub struct Need {
    pub aid: Aid,
    pub helpers: u32,
    /// The seconds from when all the helpers are there to setting off.
    pub preparation: Distribution,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RawTeam {
    #[serde(default)]
    pub order: Order,
    #[serde(default)]
    pub to: Haven<String>,
    /// The only groups that it fetches.
    #[serde(default)]
    pub fetches: Vec<String>,
    #[serde(default)]
    pub firefighters: bool,
    #[serde(default)]
    pub evacuation_chairs: bool,
}

/// Whom a team fetches first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Order {
    #[default]
    NearestFire,
    AsListed,
}

/// Where a team takes people, if it can.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Haven<Which> {
    /// The nearest on the same floor, or else the outside, or else a refuge.
    #[default]
    NextCompartment,
    Compartment(Which),
    Refuge,
    Outside,
}

#[derive(Clone, Debug)]
pub struct Team {
    pub order: Order,
    /// With an index into the building's compartments.
    pub to: Haven<usize>,
    /// Indices into the scene's groups; empty if it fetches anybody.
    pub fetches: Vec<u32>,
    /// They need no cue, and wear breathing apparatus.
    pub firefighters: bool,
    /// Whether it can put a wheelchair user in an evacuation chair.
    pub has_chairs: bool,
    /// The names in `fetches`, which may be those of later groups.
    names: Vec<String>,
}

impl Need {
    pub(super) fn check(check: &mut Checker, group: &RawGroup) -> Option<Self> {
        let raw = group.needs.as_ref()?;
        if group.assists.is_some() || group.steward || !group.sweep.is_empty() {
            check.error("needs", "those who need help cannot be a team or stewards");
        }
        if group.navigation != Navigation::Waypoints {
            check.error("navigation", "those who need help are moved by `Waypoints`");
        }
        let preset = raw.aid.preset();
        Some(check.field("needs", |check| Self {
            aid: raw.aid,
            helpers: check.within(
                "helpers",
                raw.helpers.unwrap_or(preset.helpers),
                1..=MOST_HELPERS,
            ),
            preparation: check.distribution(
                "preparation",
                raw.preparation.unwrap_or(preset.preparation),
                0.0..=LATEST as f32,
            ),
        }))
    }
}

impl RawTeam {
    pub(super) fn check(&self, check: &mut Checker) -> Team {
        let to = match &self.to {
            Haven::NextCompartment => Haven::NextCompartment,
            Haven::Compartment(name) => {
                check.find("to", COMPARTMENT, name).map(Haven::Compartment).unwrap_or_default()
            }
            Haven::Refuge => {
                if check.names.of("refuge").is_empty() {
                    check.error("to", "the scene has no `refuges`");
                }
                Haven::Refuge
            }
            Haven::Outside => Haven::Outside,
        };
        let names = self.fetches.iter().map(|name| check.numbered(name)).collect();
        Team {
            order: self.order,
            to,
            fetches: Vec::new(),
            firefighters: self.firefighters,
            has_chairs: self.evacuation_chairs || self.firefighters,
            names,
        }
    }
}

impl Team {
    pub fn may_fetch(&self, group: u32) -> bool {
        self.fetches.is_empty() || self.fetches.contains(&group)
    }
}

/// Once all groups are known, finds whom each team fetches, and warns of those whom none can move.
pub(super) fn match_teams(check: &mut Checker, groups: &mut [Group]) {
    let before = check.problems.len();
    for (index, group) in groups.iter_mut().enumerate() {
        let Some(team) = &mut group.response.team else { continue };
        let find = |check: &mut Checker| {
            check.each("fetches", &team.names, |check, name| check.find("", "group", name))
        };
        let found = check.source_of("groups", index, |check| check.field("assists", find));
        team.fetches = found.into_iter().flatten().map(|group| group as u32).collect();
    }
    for (index, group) in groups.iter().enumerate() {
        let Some(need) = group.response.need.filter(|_| group.placement.count > 0) else {
            continue;
        };
        let comes = |other: &&Group| {
            other.response.team.as_ref().is_some_and(|team| team.may_fetch(index as u32))
        };
        let message = match groups.iter().filter(comes).map(|team| team.placement.count).sum() {
            0 => "nobody will come for them: give a group `assists`".into(),
            staff if staff < need.helpers => {
                format!("each needs {} helpers, and their teams have {staff}", need.helpers)
            }
            _ => continue,
        };
        check.source_of("groups", index, |check| _ = check.warn("needs", message));
    }
    check.drop_echoes(before);
}
