//! How far each person has got at an event.

use super::queue::Ticket;
use crate::prelude::*;
use crate::world::inspect::Inspection;
use crate::world::people::Person;
use crate::world::{ActiveScene, HooksApp, StateApp};

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Person, Visitor>()
        .add_state::<Visitor>()
        .add_inspection(tell);
}

#[derive(Component, Clone, Copy, Debug, Default, Serialize)]
pub struct Visitor {
    pub attendance: Attendance,
    /// From 0 to 1.
    pub keenness: f32,
    /// How many services they have been to, served or not.
    pub services_done: u16,
    /// How many of the services on their way in they have passed.
    pub passed: u8,
    /// The phase that they are acting on.
    pub phase: Option<u8>,
    /// The focus that stewards sent them to, in place of their own.
    pub diverted: Option<u8>,
}

/// While they watch or queue, their itinerary is `Staying`. Whatever changes it ends their visit.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub enum Attendance {
    #[default]
    Entering,
    /// About to choose what to do next.
    Undecided,
    /// Following their group's goal, until a phase gives them something to watch.
    Goal,
    /// Sent away, and taking no more part.
    Dismissed,
    Ticket(Ticket),
    Watching {
        focus: u8,
        standpoint: Standpoint,
    },
}

#[derive(Clone, Copy, Debug, Serialize)]
pub enum Standpoint {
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
    let venue = &world.resource::<ActiveScene>().venue;
    let Some(visitor) = person.get::<Visitor>() else {
        return;
    };
    match visitor.attendance {
        Attendance::Ticket(ticket) => {
            inspection
                .facts
                .push((ticket.label(), venue.services[usize::from(ticket.service)].name.clone()));
        }
        Attendance::Watching { focus, .. } => inspection.facts.extend([
            ("Watching", venue.foci[usize::from(focus)].name.clone()),
            ("Keenness", format!("{:.2}", visitor.keenness)),
        ]),
        _ => {}
    }
}
