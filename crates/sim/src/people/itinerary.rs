//! How far each person has got with their group's goal.

use rayon::prelude::*;
use throng_model::intervention::Intervention;
use throng_scene::checker::LATEST;
use throng_scene::goal::{Ending, Goal};

use super::{Destination, Motion, Person, Reasons, Target};
use crate::columns::{IN_TABLES, column, in_chunks};
use crate::prelude::*;
use crate::site::{Site, Spot};
use crate::{Clock, HooksApp, Pass, Script, SnapshotApp, Step};

pub(super) fn plugin(app: &mut App) {
    app.snapshot_component::<Itinerary>()
        .init_resource::<Redirections>()
        .snapshot_resource::<Redirections>(|_| 0)
        .on_intervention(redirect)
        .add_systems(Step, follow.in_set(Pass::Goals))
        .add_systems(Step, redirect_newcomers.in_set(Pass::Arrive).after(super::arrivals::admit));
}

#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub enum Itinerary {
    /// On the way to a stop. Visits are counted on through repeats.
    Heading {
        visit: u32,
    },
    /// At a stop, with a spot of their own in it.
    Visiting {
        visit: u32,
        spot: Spot,
        until: f32,
    },
    Staying(Spot),
    /// Bound for an exit. Nobody else leaves by one.
    Leaving(Target),
}

impl Default for Itinerary {
    fn default() -> Self {
        Self::Leaving(Target::AnyExit)
    }
}

impl Itinerary {
    pub fn new(goal: &Goal, here: Spot) -> Self {
        Self::after(goal, 0, here)
    }

    /// What follows once `visits` visits have been made.
    fn after(goal: &Goal, visits: u32, here: Spot) -> Self {
        match goal.ending {
            _ if (visits as usize) < goal.stops.len() => Self::Heading { visit: visits },
            Ending::Repeat => Self::Heading { visit: visits },
            Ending::AnyExit => Self::Leaving(Target::AnyExit),
            Ending::Exit(exit) => Self::Leaving(Target::Exit(exit)),
            Ending::Stay => Self::Staying(here),
        }
    }
}

fn follow(
    (scene, site, clock): (Res<Script>, Res<Site>, Res<Clock>),
    mut people: Query<(&Person, &Motion, &mut Itinerary, &mut Destination)>,
) {
    let now = clock.time() as f32;
    for (persons, motions, itineraries, destinations) in
        people.contiguous_iter_mut().expect(IN_TABLES)
    {
        let chunks = in_chunks(column(itineraries)).zip(in_chunks(column(destinations)));
        chunks.for_each(|((first, itineraries), (_, destinations))| {
            for ((row, itinerary), destination) in (first..).zip(itineraries).zip(destinations) {
                *destination = match *itinerary {
                    Itinerary::Leaving(target) => Destination::Target(target),
                    Itinerary::Staying(spot) => Destination::Stop(spot),
                    Itinerary::Heading { visit } => {
                        let (person, place) = (&persons[row], motions[row].place);
                        let stops = &scene.groups[person.group as usize].goal.stops;
                        let stop = stops[visit as usize % stops.len()];
                        let zone = &site.ground.zones[stop.zone as usize];
                        if zone.inside.contains(place) {
                            let mut stream = person.stream_on("stop", visit.into());
                            let own = zone.aim.spread(std::array::from_fn(|_| stream.uniform()));
                            let until = now + stop.wait.draw(&mut stream, 0.0..=LATEST as f32);
                            let spot = site.spot(own.unwrap_or(place));
                            *itinerary = Itinerary::Visiting { visit, spot, until };
                        }
                        Destination::Target(Target::Zone(stop.zone))
                    }
                    Itinerary::Visiting { visit, spot, until } => {
                        if now >= until {
                            let goal = &scene.groups[persons[row].group as usize].goal;
                            *itinerary = Itinerary::after(goal, visit + 1, spot);
                        }
                        Destination::Stop(spot)
                    }
                };
            }
        });
    }
}

/// By group, where its people have been sent. It holds for those who enter later too.
#[derive(Resource, Clone, Default)]
pub struct Redirections(Vec<Option<Target>>);

impl Redirections {
    /// Whether somebody has been sent out, and so neither waits for a cue nor stays for anything else.
    #[inline]
    pub fn includes(&self, person: &Person) -> bool {
        self.0.get(person.group as usize).is_some_and(Option::is_some)
    }
}

fn redirect(world: &mut World, intervention: &Intervention) {
    let Intervention::Redirect { group, exit } = intervention else {
        return;
    };
    let scene = world.resource::<Script>().clone();
    let group = group.as_ref().and_then(|name| scene.names.index("group", name));
    let is_meant = |other: usize| group.is_none_or(|group| group == other);
    let found = exit.as_ref().and_then(|name| scene.names.index("exit", name));
    let target = found.map_or(Target::AnyExit, |exit| Target::Exit(exit as u32));
    let sent = &mut world.resource_mut::<Redirections>().into_inner().0;
    sent.resize(scene.groups.len(), None);
    (0..sent.len()).filter(|&group| is_meant(group)).for_each(|group| sent[group] = Some(target));
    let now = world.resource::<Clock>().time();
    let reason = format!("redirected: making for {}", exit.as_deref().unwrap_or("any exit"));
    let mut people = world.query::<(&Person, &mut Itinerary, &mut Reasons)>();
    for (person, mut itinerary, mut reasons) in people.iter_mut(world) {
        if is_meant(person.group as usize) {
            *itinerary = Itinerary::Leaving(target);
            reasons.note(now, &reason);
        }
    }
}

fn redirect_newcomers(
    newcomers: Res<super::Newcomers>,
    sent: Res<Redirections>,
    mut people: Query<(&Person, &mut Itinerary)>,
) {
    let mut people = people.iter_many_mut(newcomers.iter());
    while let Some((person, mut itinerary)) = people.fetch_next() {
        if let Some(&Some(target)) = sent.0.get(person.group as usize) {
            *itinerary = Itinerary::Leaving(target);
        }
    }
}
