//! Timed events, and the check that every intervention passes.

use serde::{Deserialize, Serialize};
use throng_document::suggest;
use throng_model::intervention::Intervention;
use throng_model::parameters::Parameters;

use super::Scene;
use super::checker::Checker;
use super::group::Group;
use super::names::WAY;
use super::navigation::{MOST_ACTORS, Navigation};
use super::placement::MOST_PEOPLE;

/// Parameters that scenes of format 1 may set, and that the model no longer has.
const RETIRED: [&str; 4] = ["smoke.mixing", "smoke.stack", "smoke.cooling", "smoke.venting"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Event {
    /// In seconds.
    pub at: f64,
    #[serde(rename = "do")]
    pub action: Intervention,
}

/// The events in order of time; those at one time keep their order.
pub(super) fn check_all(check: &mut Checker, events: &[Event], scene: &Scene) -> Vec<Event> {
    for event in events {
        check.names.learn(&event.action);
    }
    let mut events = check.each("events", events, |check, event| {
        check.field("do", |check| check.intervention(&event.action, scene));
        Event { at: check.seconds("at", event.at), action: event.action.clone() }
    });
    events.extend(
        check.each("alarms", &scene.file.alarms, |check, alarm| alarm.check(check)).concat(),
    );
    events.sort_by(|a, b| a.at.total_cmp(&b.at));
    events
}

impl Checker {
    pub fn intervention(&mut self, intervention: &Intervention, scene: &Scene) {
        let floors = &scene.plan.floors;
        match intervention {
            Intervention::BeginPhase(_)
            | Intervention::OpenLane(..)
            | Intervention::CloseLane(..)
            | Intervention::Surge { .. }
            | Intervention::PostStewards { .. }
            | Intervention::Hold(_)
            | Intervention::Meter(..)
            | Intervention::Cordon(_)
            | Intervention::Divert(..)
            | Intervention::Release(_) => self.venue_intervention(intervention, scene),
            Intervention::Open(name) | Intervention::Close(name) | Intervention::Lock(name) => {
                self.find("", WAY, name);
            }
            Intervention::AddBarrier { from, to, floor, .. } => {
                self.floor(floor);
                let line = self.line(*from, *to);
                let (low, high) = scene.plan.bounds();
                if line.bounds().0.cmpgt(high).any() || line.bounds().1.cmplt(low).any() {
                    self.error("from", "this line lies outside the plan");
                }
            }
            Intervention::AddPeople { count, area, group, floor } => {
                let like = group
                    .as_ref()
                    .and_then(|name| scene.groups.get(self.names.index("group", name)?));
                let are_actors = like.is_some_and(|group| group.navigation == Navigation::Planner);
                self.within(
                    "count",
                    *count,
                    1..=if are_actors { MOST_ACTORS } else { MOST_PEOPLE },
                );
                self.find_if_given("group", group);
                let floor = self.floor_under(floor, area);
                self.zone("area", area, floor, floors);
            }
            Intervention::Redirect { group, exit } => {
                self.find_if_given("group", group);
                self.find_if_given("exit", exit);
            }
            Intervention::Accuse(_) if !scene.groups.iter().any(Group::hides_a_stranger) => {
                self.error("", "no group has a `stranger` to find");
            }
            Intervention::Collapse(id) | Intervention::Accuse(id) => {
                _ = self.within("", *id, 1..=MOST_PEOPLE)
            }
            Intervention::Stir { amount, group, area, floor, .. } => {
                self.within("amount", *amount, 0.0..=1.0);
                self.find_if_given("group", group);
                let floor = self.floor_under(floor, area);
                if let Some(area) = area {
                    self.zone("area", area, floor, floors);
                }
            }
            Intervention::StirOne(id, _, amount) => {
                self.within("", *id, 1..=MOST_PEOPLE);
                self.within("", *amount, 0.0..=1.0);
            }
            Intervention::Recast { personality, share, group } => {
                self.find("personality", "personality", personality);
                self.within("share", *share, 0.0..=1.0);
                self.find_if_given("group", group);
            }
            Intervention::SetParameter(path, value) => self.parameter(path, *value),
            _ => self.emergency(intervention, scene),
        }
    }

    /// Looks up the name in the field `kind`, if there is one.
    pub fn find_if_given(&mut self, kind: &'static str, name: &Option<String>) -> Option<usize> {
        self.find(kind, kind, name.as_ref()?)
    }

    pub(super) fn parameter(&mut self, path: &str, value: f32) {
        let knobs = Parameters::default().list();
        if let Some((knob, _)) =
            knobs.iter().find(|(knob, _)| knob.path().eq_ignore_ascii_case(path))
        {
            self.within("", value, knob.range.clone());
            return;
        }
        if RETIRED.iter().any(|old| old.eq_ignore_ascii_case(path)) {
            self.warn("", format!("`{path}` has no part in smoke of two layers; remove it"));
            return;
        }
        let paths: Vec<String> = knobs.iter().map(|(knob, _)| knob.path()).collect();
        let advice = suggest(path, &paths.iter().map(String::as_str).collect::<Vec<_>>());
        self.error("", format!("there is no parameter `{path}`; {advice}"));
    }
}
