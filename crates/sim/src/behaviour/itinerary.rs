//! Everyone follows their group's goal, unless something else comes first.

use rayon::prelude::*;
use throng_geometry::mesh::Place;

use super::stops::stay;
use super::{Headway, OwnBehaviourApp, Priority, Proposal, Proposals};
use crate::prelude::*;
use crate::world::columns::{IN_TABLES, column, in_chunks};
use crate::world::people::{Destination, Itinerary, Motion, Person, Reasons, Route, Target};
use crate::world::site::{Cars, Service, Site, Spot};
use crate::world::{ActiveScene, BeatClock};

pub(super) fn plugin(app: &mut App) {
    app.add_own_behaviour(Priority::ITINERARY, (give_up, follow).chain());
}

/// Somebody whom no door would let back to their goal, as beyond a one-way gate, leaves by any exit.
/// One who never had a way to it stays stranded, as that is a fault of the scene.
fn give_up(
    (site, clock, cars): (Res<Site>, Res<BeatClock>, Res<Cars>),
    mut people: Query<(&Route, &Headway, &mut Itinerary, &mut Reasons)>,
) {
    // A lift that is switched off may yet take them there.
    let may_yet = cars.iter().any(|car| car.service == Service::Off);
    if may_yet || !clock.tick.is_multiple_of(clock.beats_in(1.0)) {
        return;
    }
    let has_exits = !site.plan.ordinary_exits().is_empty();
    for (route, headway, mut itinerary, mut reasons) in &mut people {
        let is_bound_for_goal = match (*itinerary, route.bound) {
            (Itinerary::Leaving(exit @ Target::Exit(_)), Destination::Target(bound)) => {
                bound == exit
            }
            (
                Itinerary::Heading { .. } | Itinerary::Visiting { .. },
                Destination::Target(Target::Zone(_)),
            ) => has_exits,
            _ => false,
        };
        if is_bound_for_goal && route.beyond.is_infinite() && headway.has_had_way {
            *itinerary = Itinerary::Leaving(Target::AnyExit);
            reasons.note(clock.time(), "no way back to their goal: making for any exit");
        }
    }
}

fn follow(
    (scene, site, clock): (Res<ActiveScene>, Res<Site>, Res<BeatClock>),
    mut people: Query<(&Person, &Motion, &mut Itinerary, &mut Proposals)>,
) {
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
                    Itinerary::Heading { visit } | Itinerary::Visiting { visit, .. } => {
                        let (person, place) = (&persons[row], motions[row].place);
                        let goal = &scene.groups[person.group as usize].goal;
                        let zone = goal.stop(visit).zone;
                        let is_inside = site.ground.zones[zone as usize].inside.contains(place);
                        let mut next =
                            (Destination::Target(Target::Zone(zone)), "going to their next stop");
                        let is_done = match itinerary {
                            Itinerary::Visiting { spot, left, .. } if is_inside => {
                                (*left, next) = (
                                    *left - clock.dt(),
                                    (Destination::Stop(*spot), "visiting a stop"),
                                );
                                *left < 0.0
                            }
                            Itinerary::Heading { .. } => {
                                is_inside && stay(&scene, person, visit) == 0.0
                            }
                            _ => false,
                        };
                        if is_done {
                            let here = match *itinerary {
                                Itinerary::Visiting { spot, .. } => spot,
                                _ => own_spot(&site, person, zone, place),
                            };
                            *itinerary = Itinerary::after(goal, visit + 1, here);
                        }
                        next
                    }
                };
                proposals.offer(Proposal::new(Priority::ITINERARY, destination, reason));
            }
        });
    }
}

/// Where somebody would stay, of all the spots in a zone.
fn own_spot(site: &Site, person: &Person, zone: u32, here: Place) -> Spot {
    let mut stream = person.stream("last stop");
    let own = site.ground.zones[zone as usize].random_place(&mut stream);
    site.spot(own.unwrap_or(here))
}
