//! The phase of the event, and what it has each person do next.

use throng_model::intervention::Intervention;
use throng_scene::Scene;
use throng_scene::checker::LATEST;
use throng_scene::venue::phase::Want;

use super::queue::Errand;
use super::visitor::{Doing, Stance, Visitor};
use crate::people::{Conditions, Itinerary, Motion, Person, Reasons, Redirections};
use crate::prelude::*;
use crate::site::Site;
use crate::{Clock, HooksApp, Script, SnapshotApp};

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
        let phase = world.resource::<Script>().names.index("phase", name).map(|phase| phase as u8);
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
        match self.doing {
            Doing::Entering | Doing::Undecided => true,
            Doing::Dismissed => false,
            Doing::Goal => wanted.is_some(),
            Doing::Errand(errand) => errand.is_trip && wanted.is_none() && !errand.has_turn(),
            Doing::Watching { focus, .. } => wanted != Some(focus),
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
    &'static mut Visitor,
    &'static mut Itinerary,
    &'static mut Conditions,
    &'static mut Reasons,
);

pub(super) fn follow(
    (scene, site, clock, programme): (Res<Script>, Res<Site>, Res<Clock>, Res<Programme>),
    redirected: Res<Redirections>,
    mut people: Query<Follower>,
) {
    let (now, interval) = (clock.time(), clock.steps_in(THOUGHT));
    for (person, motion, visitor, mut itinerary, mut conditions, mut reasons) in &mut people {
        let (visitor, group) = (visitor.into_inner(), &scene.groups[person.group as usize]);
        let is_engaged =
            matches!(visitor.doing, Doing::Errand(_) | Doing::Watching { .. } | Doing::Undecided);
        if redirected.includes(person) || is_engaged && !matches!(*itinerary, Itinerary::Staying(_))
        {
            visitor.doing = Doing::Dismissed;
        }
        let is_new = matches!(visitor.doing, Doing::Entering);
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
            visitor.doing =
                match (group.attendance.through.get(usize::from(visitor.passed)), wanted) {
                    (Some(&service), _) => Doing::Errand(Errand::new(service, false)),
                    (None, Some(focus)) => Doing::Watching { focus, stance: Stance::Coming },
                    (None, None) => Doing::Goal,
                };
            match visitor.doing {
                Doing::Goal if is_new => {}
                Doing::Goal => *itinerary = Itinerary::new(&group.goal, here),
                _ => *itinerary = Itinerary::Staying(here),
            }
        }
        let Some(want) = visitor.want(&scene, person) else {
            continue;
        };
        match visitor.doing {
            Doing::Watching { stance: Stance::Standing(_), .. } if is_thinking => {
                if let Some(service) =
                    visitor.trip(want, person, clock.tick, interval as f32 * clock.dt())
                {
                    visitor.doing = Doing::Errand(Errand::new(service, true));
                    reasons.note(
                        now,
                        format!("a break: going to {}", scene.venue.services[service].name),
                    );
                }
            }
            Doing::Watching { stance: Stance::Standing(_), .. } | Doing::Dismissed => {}
            Doing::Watching { .. } => {
                conditions.push = conditions.push.max(want.urge * visitor.keenness)
            }
            Doing::Errand(errand) if errand.is_trip || errand.is_in_line() => {}
            _ => conditions.push = conditions.push.max(want.urge),
        }
    }
}
