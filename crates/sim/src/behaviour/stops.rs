//! A stop holds as many as can stand in it. The others wait outside, and the nearest goes in next.

use throng_geometry::mesh::Place;
use throng_scene::checker::LATEST;

use super::{OwnBehaviourApp, Priority, Proposal, Proposals};
use crate::perception::Crowd;
use crate::prelude::*;
use crate::world::people::{Body, Destination, Itinerary, Motion, Person, ServedAt, Taken};
use crate::world::site::{Overlay, Site, Spot};
use crate::world::{ActiveScene, BeatClock, StateApp};

/// The seconds between looks for a free place.
const INTERVAL: f32 = 0.25;
/// People look for one from this many metres outside, and wait as far behind another who does.
const NEAR: f32 = 0.9;
/// How many places they try at a look, and the share of two bodies' radii that they want between them.
const TRIES: usize = 10;
const SPACING: f32 = 1.15;

pub(super) fn plugin(app: &mut App) {
    let groups = &app.world().resource::<ActiveScene>().groups;
    if groups.iter().any(|group| !group.goal.stops.is_empty()) {
        app.register_required_components::<Person, WaitsForRoom>()
            .add_rare_state::<WaitsForRoom>()
            .add_own_behaviour(Priority::ITINERARY, (admit, hold_back).chain());
    }
}

/// The nearest point of the stop that somebody waits at, and how far it is.
#[derive(Component, Clone, Copy, Default, PartialEq, Serialize)]
struct WaitsForRoom(Option<(Vec2, f32)>);

/// The seconds that somebody stays on one of their visits.
pub(super) fn stay(scene: &ActiveScene, person: &Person, visit: u32) -> f32 {
    let stop = scene.groups[person.group as usize].goal.stop(visit);
    stop.wait.draw(&mut person.stream_on("stop", visit.into()), 0.0..=LATEST as f32)
}

fn admit(
    (scene, site, crowd, clock): (Res<ActiveScene>, Res<Site>, Res<Crowd>, Res<BeatClock>),
    mut people: Query<(Entity, &Person, &Body, &Motion, &mut Itinerary, &mut WaitsForRoom)>,
) {
    if !clock.tick.is_multiple_of(clock.beats_in(INTERVAL)) {
        return;
    }
    let (mut coming, mut waiting) = (Vec::new(), Vec::new());
    for (entity, person, _, motion, itinerary, _) in &people {
        let &Itinerary::Heading { visit } = itinerary else {
            continue;
        };
        let stop = scene.groups[person.group as usize].goal.stop(visit);
        let zone = &site.ground.zones[stop.zone as usize];
        let Some(edge) =
            zone.aim.closest(motion.place.at).map(|at| Spot { surface: zone.surface, at })
        else {
            continue;
        };
        let distance = edge.at.distance(motion.place.at);
        let mut close = crowd.near(crowd.slot_of(entity)).map(|slot| &crowd.members[slot]);
        // Each waits only behind one who is nearer to the same stop, so nobody waits in a ring.
        let is_before = |(theirs, away): (Vec2, f32)| {
            away < distance && zone.aim.closest(theirs).is_some_and(|at| at.distance(theirs) < NEAR)
        };
        let ahead = close.find(|other| {
            other.place.at.distance(motion.place.at) < NEAR
                && other.place.at.distance(edge.at) < distance
                && people
                    .get(other.entity)
                    .is_ok_and(|(.., theirs)| theirs.0.is_some_and(is_before))
        });
        let is_near = zone.inside.contains(motion.place)
            || distance < NEAR && site.is_clear(motion.place, edge);
        if (is_near || ahead.is_some()) && stay(&scene, person, visit) > 0.0 {
            let wait = (entity, (edge.at, distance));
            match is_near {
                true => coming.push((distance.to_bits(), person.id, wait, visit, zone)),
                false if site.is_clear(motion.place, edge) => waiting.push(wait),
                false => {}
            }
        }
    }
    let mut taken = Taken::default();
    for (_, _, body, _, itinerary, mut waits) in &mut people {
        waits.0 = None;
        if let (&Itinerary::Visiting { spot, .. }, false) = (&*itinerary, coming.is_empty()) {
            taken.add(spot, body.radius);
        }
    }
    coming.sort_unstable_by_key(|&(distance, id, ..)| (distance, id));
    for (.., wait @ (entity, _), visit, zone) in coming {
        let (_, person, body, motion, mut itinerary, _) =
            people.get_mut(entity).expect("they were just seen");
        match free_spot(&site, &clock, &taken, zone, (person, body, motion.place)) {
            Some(spot) => {
                taken.add(spot, body.radius);
                *itinerary = Itinerary::Visiting { visit, spot, left: stay(&scene, person, visit) };
            }
            None => waiting.push(wait),
        }
    }
    for (entity, edge) in waiting {
        people.get_mut(entity).expect("they were just seen").5.0 = Some(edge);
    }
}

/// Somewhere in the stop at random or, failing that, where they already stand in it.
fn free_spot(
    site: &Site,
    clock: &BeatClock,
    taken: &Taken,
    zone: &Overlay,
    (person, body, here): (&Person, &Body, Place),
) -> Option<Spot> {
    let mut stream = person.stream_on("place at a stop", clock.tick);
    let places = (0..TRIES).filter_map(|_| zone.random_place(&mut stream));
    let own = zone.inside.contains(here).then_some((here, 1.0));
    let mut spots = places
        .map(|place| (place, SPACING))
        .chain(own)
        .map(|(place, scale)| (site.spot(place), scale));
    spots.find(|&(spot, scale)| taken.is_free(spot, body.radius, scale)).map(|(spot, _)| spot)
}

fn hold_back(
    clock: Res<BeatClock>,
    mut people: Query<(&WaitsForRoom, &Itinerary, &mut Proposals, &mut ServedAt)>,
) {
    for (waits, itinerary, mut proposals, mut served) in &mut people {
        if waits.0.is_some() && matches!(itinerary, Itinerary::Heading { .. }) {
            let reason = "waiting for room at a stop";
            proposals.offer(
                Proposal::new(Priority::ITINERARY, Destination::Nowhere, reason).under_way(),
            );
            served.0 = clock.time() as f32;
        }
    }
}
