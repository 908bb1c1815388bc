//! The phase of the event, and what it has each person do next.

use throng_model::intervention::Intervention;
use throng_scene::Scene;
use throng_scene::checker::LATEST;
use throng_scene::venue::phase::Want;

use super::queue::Ticket;
use super::visitor::{Attendance, Standpoint, Visitor};
use crate::behaviour::Directions;
use crate::prelude::*;
use crate::world::people::{Conditions, Itinerary, Motion, Person, Reasons};
use crate::world::site::Site;
use crate::world::{ActiveScene, BeatClock, Clock, HooksApp, SnapshotApp};

/// The seconds between one person's thoughts of a new phase or a trip.
const THOUGHT: f32 = 1.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Programme>().snapshot_resource::<Programme>(|_| 0).on_intervention(begin);
}

#[derive(Resource, Clone, Default)]
pub(super) struct Programme {
    pub phase: Option<u8>,
    began: f64,
}

fn begin(world: &mut World, intervention: &Intervention) {
    if let Intervention::BeginPhase(name) = intervention {
        let phase =
            world.resource::<ActiveScene>().names.index("phase", name).map(|phase| phase as u8);
        let began = world.resource::<Clock>().time();
        *world.resource_mut() = Programme { phase, began };
    }
}

impl Visitor {
    pub(super) fn want<'a>(&self, scene: &'a Scene, person: &Person) -> Option<&'a Want> {
        scene.venue.phases[usize::from(self.phase?)].wants.get(person.group as usize)
    }

    /// The focus that they would watch now.
    fn focus(&self, scene: &Scene, person: &Person) -> Option<u8> {
        let own = self.want(scene, person)?.watch?;
        Some(self.diverted.unwrap_or(own))
    }

    /// Whether what they are doing no longer fits what they want.
    fn is_at_odds(&self, wanted: Option<u8>) -> bool {
        match self.attendance {
            Attendance::Entering | Attendance::Undecided => true,
            Attendance::Dismissed => false,
            Attendance::Goal => wanted.is_some(),
            Attendance::Ticket(ticket) => ticket.is_trip && wanted.is_none() && !ticket.has_turn(),
            Attendance::Watching { focus, .. } => wanted != Some(focus),
        }
    }

    /// The service that somebody sets off for within `seconds`, if any. The keen go less often.
    fn trip(&self, want: &Want, person: &Person, tick: u64, seconds: f32) -> Option<usize> {
        let mut stream = person.stream_on("trip", tick);
        let mut trips = want.trips.iter();
        trips
            .find(|(_, every)| stream.uniform() * every < seconds * (1.5 - self.keenness))
            .map(|&(service, _)| service)
    }
}

type Follower = (
    &'static Person,
    &'static Motion,
    &'static Directions,
    &'static mut Visitor,
    &'static mut Itinerary,
    &'static mut Conditions,
    &'static mut Reasons,
);

pub(super) fn follow(
    (scene, site, clock, programme): (Res<ActiveScene>, Res<Site>, Res<BeatClock>, Res<Programme>),
    mut people: Query<Follower>,
) {
    let (now, interval) = (clock.time(), clock.beats_in(THOUGHT));
    for (person, motion, directions, visitor, mut itinerary, mut conditions, mut reasons) in
        &mut people
    {
        let (visitor, group) = (visitor.into_inner(), &scene.groups[person.group as usize]);
        let is_engaged = matches!(
            visitor.attendance,
            Attendance::Ticket(_) | Attendance::Watching { .. } | Attendance::Undecided
        );
        if directions.are_binding() || is_engaged && !matches!(*itinerary, Itinerary::Staying(_)) {
            visitor.attendance = Attendance::Dismissed;
        }
        let is_new = matches!(visitor.attendance, Attendance::Entering);
        if is_new {
            visitor.keenness =
                group.attendance.keenness.draw(&mut person.stream("keenness"), 0.0..=1.0);
            visitor.phase = programme.phase;
        }
        let is_thinking = person.is_turn(clock.tick, interval);
        if let Some(index) =
            programme.phase.filter(|_| is_thinking && visitor.phase != programme.phase)
        {
            let phase = &scene.venue.phases[usize::from(index)];
            let delay =
                phase.delay.draw(&mut person.stream_on("phase", index.into()), 0.0..=LATEST as f32);
            if now >= programme.began + f64::from(delay) {
                visitor.phase = programme.phase;
                reasons.note(now, format!("{} has begun", phase.name));
            }
        }
        let wanted = visitor.focus(&scene, person);
        if visitor.is_at_odds(wanted) {
            let here = site.spot(motion.place);
            visitor.attendance =
                match (group.attendance.through.get(usize::from(visitor.passed)), wanted) {
                    (Some(&service), _) => Attendance::Ticket(Ticket::new(service, false)),
                    (None, Some(focus)) => {
                        Attendance::Watching { focus, standpoint: Standpoint::Coming }
                    }
                    (None, None) => Attendance::Goal,
                };
            match visitor.attendance {
                Attendance::Goal if is_new => {}
                Attendance::Goal => *itinerary = Itinerary::new(&group.goal, here),
                _ => *itinerary = Itinerary::Staying(here),
            }
        }
        let Some(want) = visitor.want(&scene, person) else {
            continue;
        };
        match visitor.attendance {
            Attendance::Watching { standpoint: Standpoint::Standing(_), .. } if is_thinking => {
                if let Some(service) =
                    visitor.trip(want, person, clock.tick, interval as f32 * clock.dt())
                {
                    visitor.attendance = Attendance::Ticket(Ticket::new(service, true));
                    reasons.note(
                        now,
                        format!("a break: going to {}", scene.venue.services[service].name),
                    );
                }
            }
            Attendance::Watching { standpoint: Standpoint::Standing(_), .. }
            | Attendance::Dismissed => {}
            Attendance::Watching { .. } => {
                conditions.push = conditions.push.max(want.urge * visitor.keenness)
            }
            Attendance::Ticket(ticket) if ticket.is_trip || ticket.is_in_line() => {}
            _ => conditions.push = conditions.push.max(want.urge),
        }
    }
}
