//! One person's decisions and changes of mood, over a whole run.

use serde_json::json;
use throng_model::Figures;
use throng_model::frame::PersonId;
use throng_sim::Simulation;

/// The reasons that somebody has had since `last`, oldest first.
pub(crate) fn reasons_since(
    simulation: &Simulation,
    id: PersonId,
    last: Option<&(f32, String)>,
) -> Vec<(f32, String)> {
    let notes = simulation.notes(id).map_or(&[][..], |(_, notes)| notes);
    let known = notes
        .iter()
        .rposition(|(time, text)| last.is_some_and(|last| (last.0, &*last.1) == (*time, &**text)));
    let new = &notes[known.map_or(0, |index| index + 1)..];
    new.iter().map(|(time, text)| (*time, text.to_string())).collect()
}

/// People keep only their last few reasons, so these are collected as they come.
pub(super) struct Explainer {
    id: PersonId,
    /// Their group and personality, once they have entered.
    kinds: Option<[u32; 2]>,
    reasons: Vec<(f32, String)>,
}

impl Explainer {
    pub(super) fn new(id: PersonId) -> Self {
        Self { id, kinds: None, reasons: Vec::new() }
    }

    pub(super) fn look(&mut self, simulation: &Simulation) {
        let Some((person, _)) = simulation.notes(self.id) else {
            return;
        };
        if self.kinds.replace([person.group, person.personality]).is_none() {
            // People enter as a step begins, and are first seen when it has ended.
            let entered = (simulation.time() - simulation.scene().time_step).max(0.0);
            self.reasons.push((entered as f32, "enters".into()));
        }
        self.reasons.extend(reasons_since(simulation, self.id, self.reasons.last()));
    }

    /// Adds `explanation`, unless the person never entered.
    pub(super) fn report(mut self, simulation: &Simulation, results: &mut Figures) {
        let (Some([group, personality]), scene) = (self.kinds, simulation.scene()) else {
            return;
        };
        if let Some(left) = simulation.departures().iter().find(|left| left.id == self.id) {
            let exit = &scene.plan.exits[left.exit as usize].name;
            self.reasons.push((left.time as f32, format!("leaves by {exit}")));
        }
        let rounded = |time: f32| (f64::from(time) * 1e3).round() / 1e3;
        let reasons =
            self.reasons.iter().map(|(time, text)| json!({"time": rounded(*time), "text": text}));
        let explanation = json!({
            "person": self.id.0,
            "group": scene.groups[group as usize].name,
            "personality": scene.personalities[personality as usize].name,
            "reasons": reasons.collect::<Vec<_>>(),
        });
        results.set(&["explanation"], explanation);
    }
}
