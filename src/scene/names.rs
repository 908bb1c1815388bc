//! What the things of a scene are called.

use std::collections::BTreeMap;

use super::text::same_name;
use crate::model::intervention::Intervention;

/// A kind of named thing, as messages call it: "floor", "exit", "group".
pub(crate) type Kind = &'static str;

/// Doors, barriers and exits share their names, as the same interventions open and shut them.
pub(crate) const WAY: Kind = "door, barrier or exit";

/// Names by kind, in the order of the scene. Letter case does not tell names apart.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names(BTreeMap<Kind, Vec<String>>);

impl Names {
    pub fn of(&self, kind: &str) -> &[String] {
        self.0.get(kind).map_or(&[], Vec::as_slice)
    }

    pub fn add(&mut self, kind: Kind, name: &str) {
        self.0.entry(kind).or_default().push(name.into());
    }

    pub fn index(&self, kind: Kind, name: &str) -> Option<usize> {
        self.of(kind).iter().position(|known| same_name(known, name))
    }

    /// The index of a floor; by default the first.
    pub fn floor(&self, name: &Option<String>) -> usize {
        name.as_ref().and_then(|name| self.index("floor", name)).unwrap_or(0)
    }

    /// Adds the name of anything that `intervention` brings into being.
    pub fn learn(&mut self, intervention: &Intervention) {
        match intervention {
            Intervention::AddBarrier { name, .. } => self.add(WAY, name),
            Intervention::StartFire { name, .. } => self.add("fire", name),
            Intervention::PostStewards { name, .. } => self.add("post", name),
            Intervention::Threat { name, .. }
            | Intervention::Spill { name, .. }
            | Intervention::Flood { name, .. } => self.add("danger", name),
            _ => {}
        }
    }
}
