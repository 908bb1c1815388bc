//! Who has been sent to an exit, and so neither waits for a cue nor stays for anything else.

use bevy::prelude::*;

use crate::model::intervention::Intervention;
use crate::sim::people::Person;
use crate::sim::{HooksApp, Script, SnapshotApp};

pub(super) fn plugin(app: &mut App) {
    let groups = app.world().resource::<Script>().groups.len();
    app.insert_resource(Redirected(vec![false; groups]))
        .snapshot_resource::<Redirected>(|redirected| redirected.0.len())
        .on_intervention(note);
}

/// By group.
#[derive(Resource, Clone)]
pub(crate) struct Redirected(Vec<bool>);

impl Redirected {
    #[inline]
    pub fn includes(&self, person: &Person) -> bool {
        self.0[person.group as usize]
    }
}

fn note(world: &mut World, intervention: &Intervention) {
    let Intervention::Redirect { group, .. } = intervention else {
        return;
    };
    let names = &world.resource::<Script>().names;
    let group = group.as_ref().and_then(|name| names.index("group", name));
    let groups = &mut world.resource_mut::<Redirected>().into_inner().0;
    match group {
        Some(group) => groups[group] = true,
        None => groups.fill(true),
    }
}
