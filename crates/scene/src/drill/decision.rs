//! The orders that a drill looks for, and what answers or takes back one.

use std::mem::discriminant;

use serde::{Deserialize, Serialize};
use throng_document::same_name;
use throng_model::intervention::Intervention;
use throng_model::shape::Shape;

use crate::Scene;
use crate::checker::Checker;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Decision {
    pub name: String,
    /// Orders of the same kind, to the same thing, answer it.
    pub any_of: Vec<Intervention>,
    /// The fire, inject or case that calls for it; the start of the run, if none.
    #[serde(default)]
    pub cue: Option<String>,
    /// The seconds after the cue within which it is in time.
    #[serde(default)]
    pub within: Option<f64>,
}

/// What an order works. Of two orders to the same control, the later one holds.
#[derive(PartialEq)]
enum Control {
    Way(String),
    Post(String),
    Switch(String),
    Alarm,
    Announcement,
}

impl Decision {
    /// When it is called for in this run, if it is at all.
    pub fn cue_time(&self, scene: &Scene) -> Option<f64> {
        let Some(cue) = &self.cue else { return Some(0.0) };
        scene.cues().into_iter().find(|(name, _)| same_name(name, cue)).map(|(_, at)| at)
    }

    pub fn is_answered_by(&self, order: &Intervention) -> bool {
        self.any_of.iter().any(|wanted| match (wanted, order) {
            (Intervention::Switch { on: a, .. }, Intervention::Switch { on: b, .. }) if a != b => {
                false
            }
            _ => {
                discriminant(wanted) == discriminant(order)
                    && subject(wanted).is_none_or(|wanted| {
                        subject(order).is_some_and(|named| same_name(wanted, named))
                    })
            }
        })
    }

    /// Whether `later` takes back the `order` that answered it.
    pub fn is_taken_back(&self, order: &Intervention, later: &Intervention) -> bool {
        control(order).is_some() && control(order) == control(later) && !self.is_answered_by(later)
    }

    pub(super) fn check(&self, check: &mut Checker, scene: &Scene) {
        check.find_if_given("cue", &self.cue);
        if let Some(within) = self.within {
            check.seconds("within", within);
        }
        if self.any_of.is_empty() {
            check.error("any_of", "name at least one order");
        }
        check.each("any_of", &self.any_of, |check, order| check.intervention(order, scene));
    }
}

/// The name of what an order is about.
fn subject(order: &Intervention) -> Option<&str> {
    use Intervention::*;
    match order {
        Open(name) | Close(name) | Lock(name) | PutOut(name) | Extinguish(name) => Some(name),
        Hold(name) | Meter(name, _) | Cordon(name) | Divert(name, _) | Release(name) => Some(name),
        SoundAlarmIn(name) | BeginPhase(name) | EndDanger(name) => Some(name),
        OpenLane(name, _) | CloseLane(name, _) | SendTeam { area: Shape::Room(name), .. } => {
            Some(name)
        }
        Switch { name, .. } | RunEscalator { name, .. } | LimitFlow { door: name, .. } => {
            Some(name)
        }
        Announce { exit, .. } | Redirect { exit, .. } | SendSteward { exit, .. } => exit.as_deref(),
        SoundAlarm { floor } => floor.as_deref(),
        _ => None,
    }
}

fn control(order: &Intervention) -> Option<Control> {
    use Intervention::*;
    let name = || subject(order).map(str::to_lowercase);
    match order {
        Open(_) | Close(_) | Lock(_) => name().map(Control::Way),
        Hold(_) | Meter(..) | Cordon(_) | Divert(..) | Release(_) => name().map(Control::Post),
        Switch { .. } => name().map(Control::Switch),
        SoundAlarm { .. } | SilenceAlarm => Some(Control::Alarm),
        Announce { area: None, floor: None, .. } => Some(Control::Announcement),
        _ => None,
    }
}
