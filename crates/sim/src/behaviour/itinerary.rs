//! Everyone follows their group's goal, unless something else comes first.

use rayon::prelude::*;
use throng_scene::checker::LATEST;

use super::{BehaviourApp, Priority, Proposal, Proposals};
use crate::prelude::*;
use crate::world::columns::{IN_TABLES, column, in_chunks};
use crate::world::people::{Destination, Itinerary, Motion, Person, Target};
use crate::world::site::Site;
use crate::world::{ActiveScene, Clock};

pub(super) fn plugin(app: &mut App) {
    app.add_behaviour(Priority::ITINERARY, follow);
}

fn follow(
    (scene, site, clock): (Res<ActiveScene>, Res<Site>, Res<Clock>),
    mut people: Query<(&Person, &Motion, &mut Itinerary, &mut Proposals)>,
) {
    let now = clock.time() as f32;
    for (persons, motions, itineraries, proposals) in people.contiguous_iter_mut().expect(IN_TABLES)
    {
        let chunks = in_chunks(column(itineraries)).zip(in_chunks(column(proposals)));
        chunks.for_each(|((first, itineraries), (_, proposals))| {
            for ((row, itinerary), proposals) in (first..).zip(itineraries).zip(proposals) {
                let (destination, reason) = match *itinerary {
                    Itinerary::Leaving(target) => {
                        (Destination::Target(target), "making for an exit")
                    }
                    Itinerary::Staying(spot) => (Destination::Stop(spot), "staying put"),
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
                        (Destination::Target(Target::Zone(stop.zone)), "going to their next stop")
                    }
                    Itinerary::Visiting { visit, spot, until } => {
                        if now >= until {
                            let goal = &scene.groups[persons[row].group as usize].goal;
                            *itinerary = Itinerary::after(goal, visit + 1, spot);
                        }
                        (Destination::Stop(spot), "visiting a stop")
                    }
                };
                proposals.offer(Proposal::new(Priority::ITINERARY, destination, reason));
            }
        });
    }
}
