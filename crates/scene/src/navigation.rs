//! How a group finds its way, and what its actors can do.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use throng_document::same_name;
use throng_model::behaviour::{Behaviour, Clip, Repertoire};
use throng_model::frame::Posture;

use super::checker::Checker;

/// The most actors in one run.
pub const MOST_ACTORS: u32 = 1000;
const MOST_BEHAVIOURS: usize = 64;
const MOST_CLIPS: usize = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Navigation {
    /// Each chooses among waypoints, and avoids others by ORCA.
    #[default]
    Waypoints,
    /// Down a potential field, with nothing but contact between people.
    Continuum,
    /// Down a potential field, avoiding others by ORCA.
    ContinuumWithOrca,
    /// By a planned sequence of clips.
    Planner,
    /// As `Waypoints`, by a path that shuns turns and walls.
    Aesthetic,
}

impl Navigation {
    pub fn is_continuum(self) -> bool {
        matches!(self, Self::Continuum | Self::ContinuumWithOrca)
    }
}

/// The shipped behaviours, with the scene's own in place of those of the same name or after them.
pub(super) fn check_behaviours(check: &mut Checker, own: &[Behaviour]) -> Repertoire {
    let mut repertoire = Repertoire::default();
    let mut names: Vec<&str> = Vec::new();
    check.each("behaviours", own, |check, behaviour| {
        if behaviour.name.trim().is_empty()
            || names.iter().any(|name| same_name(name, &behaviour.name))
        {
            check.error("name", "each behaviour needs a name of its own");
        }
        names.push(&behaviour.name);
        check_behaviour(check, behaviour);
        match repertoire.behaviours.iter_mut().find(|known| same_name(&known.name, &behaviour.name))
        {
            Some(known) => *known = behaviour.clone(),
            None => repertoire.behaviours.push(behaviour.clone()),
        }
    });
    if repertoire.behaviours.len() > MOST_BEHAVIOURS {
        check.error("behaviours", format!("there can be at most {MOST_BEHAVIOURS} behaviours"));
    }
    repertoire
        .behaviours
        .iter()
        .for_each(|behaviour| check.names.add("behaviour", &behaviour.name));
    check.each("behaviours", own, |check, behaviour| {
        check.each("next", &behaviour.next, |check, name| check.find("", "behaviour", name));
        let follows =
            |before: &Behaviour| before.name != behaviour.name && before.leads_to(behaviour);
        if !repertoire.behaviours.iter().any(follows) {
            check.warn(
                "name",
                "no other behaviour has this one in its `next`, so it is never chosen",
            );
        }
    });
    repertoire
}

fn check_behaviour(check: &mut Checker, behaviour: &Behaviour) {
    if matches!(behaviour.posture, Posture::Down | Posture::Sitting | Posture::Lying) {
        let message =
            format!("nobody moves who is `{:?}`; use `Crawl` or `Duck`", behaviour.posture);
        check.error("posture", message);
    }
    check.within("lift", behaviour.lift, 0.0..=5.0);
    check.within("height", behaviour.height, 0.1..=5.0);
    if behaviour.clips.len() > MOST_CLIPS {
        check.error("clips", format!("a behaviour has at most {MOST_CLIPS} clips"));
    }
    check.each("clips", &behaviour.clips, |check, &Clip { forward, left, turn, seconds, cost }| {
        check.within("forward", forward, -10.0..=10.0);
        check.within("left", left, -10.0..=10.0);
        check.within("seconds", seconds, 0.25..=60.0);
        check.within("cost", cost, 0.01..=100.0);
        if check.within("turn", turn, -180.0..=180.0) % 45.0 != 0.0 {
            check.error("turn", format!("{turn} is not a multiple of 45 degrees"));
        }
        if (1e-6..0.0625).contains(&(forward * forward + left * left)) {
            check.error("forward", "a clip stays on the spot or goes at least 0.25 m");
        }
    });
}

/// What each behaviour's costs are multiplied by, from a group's `costs`.
pub(super) fn check_costs(
    check: &mut Checker,
    costs: &BTreeMap<String, f32>,
    navigation: Navigation,
) -> Vec<(usize, f32)> {
    if !costs.is_empty() && navigation != Navigation::Planner {
        check.warn("costs", "costs count only with `navigation: Planner`");
    }
    check.field("costs", |check| {
        let factor = |(name, &factor): (&String, _)| {
            Some((check.find(name, "behaviour", name)?, check.within(name, factor, 0.01..=100.0)))
        };
        costs.iter().filter_map(factor).collect()
    })
}
