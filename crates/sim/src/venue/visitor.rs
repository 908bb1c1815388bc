//! What each person is doing at an event.

use super::queue::Errand;
use crate::inspect::Inspection;
use crate::people::Person;
use crate::prelude::*;
use crate::{HooksApp, Script, SnapshotApp};

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Person, Visitor>()
        .snapshot_component::<Visitor>()
        .hash_component(|visitor: &Visitor, digest| digest.with(visitor.errands.into()))
        .add_inspection(tell);
}

#[derive(Component, Clone, Copy, Debug, Default)]
pub(super) struct Visitor {
    pub doing: Doing,
    /// From 0 to 1.
    pub keenness: f32,
    /// How many errands they have ended.
    pub errands: u16,
    /// How many of the services on their way in they have passed.
    pub passed: u8,
    /// The phase that they are acting on.
    pub phase: Option<u8>,
    /// The focus that stewards sent them to, in place of their own.
    pub diverted: Option<u8>,
}

/// While they watch or run an errand their itinerary is `Staying`. Whatever changes it ends their visit.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Doing {
    #[default]
    Entering,
    /// About to choose what to do next.
    Undecided,
    /// Following their group's goal, until a phase gives them something to watch.
    Goal,
    /// Sent away, and taking no more part.
    Dismissed,
    Errand(Errand),
    Watching {
        focus: u8,
        stance: Stance,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Stance {
    /// On the way to the focus's area.
    Coming,
    /// Making for a spot in it. `nearest` is the least distance so far, reached at the time `since`.
    Seeking {
        spot: Vec2,
        nearest: f32,
        since: f32,
    },
    Standing(Vec2),
    /// Pressing towards the focus.
    Pressing,
}

fn tell(world: &World, person: EntityRef, inspection: &mut Inspection) {
    let venue = &world.resource::<Script>().venue;
    let Some(visitor) = person.get::<Visitor>() else {
        return;
    };
    match visitor.doing {
        Doing::Errand(errand) => {
            inspection
                .facts
                .push((errand.label(), venue.services[usize::from(errand.service)].name.clone()));
        }
        Doing::Watching { focus, .. } => inspection.facts.extend([
            ("Watching", venue.foci[usize::from(focus)].name.clone()),
            ("Keenness", format!("{:.2}", visitor.keenness)),
        ]),
        _ => {}
    }
}
