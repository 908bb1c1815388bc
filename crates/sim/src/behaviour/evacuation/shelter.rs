//! Assembly points, and the refuges and compartments of those who cannot take stairs.

use std::collections::BTreeMap;

use rayon::prelude::*;
use throng_geometry::mesh::{Place, Portal, passable_gap};
use throng_model::account::Safety;
use throng_model::aid::Aid;
use throng_scene::Scene;
use throng_scene::building::{self, Building};
use throng_scene::group::Group;

use super::{LostShelters, PreMovement};
use crate::behaviour::{Authority, Directions, Priority, Proposal, Proposals};
use crate::prelude::*;
use crate::world::people::{Body, Destination, Itinerary, Motion, Person, Reasons, Route, Target};
use crate::world::rows::in_turn;
use crate::world::site::{Site, Spot};
use crate::world::{ActiveScene, BeatClock, StateApp};

/// How often somebody with no way out looks for a refuge, in seconds.
const SEARCH_INTERVAL: f32 = 1.0;

/// How often somebody who can reach neither changes between their assembly point and the exits.
const RETHINK_INTERVAL: f32 = 5.0;

pub(super) fn plugin(app: &mut App) {
    app.add_state::<Shelter>();
}

/// Where somebody who is leaving goes in place of an exit. The numbers are those of zones.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum Shelter {
    #[default]
    None,
    Assemble(u32),
    /// A compartment serves as a refuge too.
    ToRefuge(u32),
    /// They have been at a spot in the zone since a time.
    Assembled(u32, Spot, f64),
    InRefuge(u32, Spot, f64),
}

impl Shelter {
    /// Where a group goes once it has set off.
    pub fn of(group: &Group, building: &Building) -> Self {
        let point = group.response.assembly.map(|point| &building.assembly_points[point]);
        point.map_or(Self::None, |point| Self::Assemble(point.zone))
    }

    /// The refuge or the compartment that they are in, or make for.
    pub fn refuge(self) -> Option<u32> {
        if let Self::ToRefuge(zone) | Self::InRefuge(zone, ..) = self { Some(zone) } else { None }
    }

    /// Whether they are where they will stay.
    pub fn is_done(&self) -> bool {
        matches!(self, Self::Assembled(..) | Self::InRefuge(..))
    }

    /// Where they are sheltered, and since when.
    pub fn safety(self, building: &Building) -> Option<(f64, Safety)> {
        let index =
            |places: &[building::Shelter], zone| places.iter().position(|place| place.zone == zone);
        match self {
            Self::Assembled(zone, _, time) => {
                Some((time, Safety::AssemblyPoint(index(&building.assembly_points, zone)? as u32)))
            }
            Self::InRefuge(zone, _, time) => {
                let refuge = index(&building.refuges, zone).map(|it| Safety::Refuge(it as u32));
                let compartment =
                    building.compartment_of(zone).map(|it| Safety::Compartment(it as u32));
                Some((time, refuge.or(compartment)?))
            }
            _ => None,
        }
    }

    fn destination(self, building: &Building) -> Option<(Destination, &'static str)> {
        let to = |zone| Destination::Target(Target::Zone(zone));
        let is_compartment = |zone| building.compartment_of(zone).is_some();
        Some(match self {
            Self::None => return None,
            Self::Assemble(zone) => (to(zone), "making for the assembly point"),
            Self::ToRefuge(zone) if is_compartment(zone) => {
                (to(zone), "making for a safe compartment")
            }
            Self::ToRefuge(zone) => (to(zone), "making for a refuge"),
            Self::Assembled(_, spot, _) => {
                (Destination::Stop(spot), "waiting at the assembly point")
            }
            Self::InRefuge(zone, spot, _) if is_compartment(zone) => {
                (Destination::Stop(spot), "waiting in a safe compartment")
            }
            Self::InRefuge(_, spot, _) => (Destination::Stop(spot), "waiting in a refuge"),
        })
    }
}

/// The floor space of one wheelchair in a refuge, in m²: 0.9 by 1.4 m.
const WHEELCHAIR_SPACE: f64 = 1.26;

/// By zone, how many wheelchairs' room is taken in each refuge.
pub struct Occupancy(BTreeMap<u32, u32>);

impl Occupancy {
    pub fn of<'a>(people: impl Iterator<Item = (&'a Shelter, &'a Body)>) -> Self {
        let mut counts = BTreeMap::new();
        for (shelter, body) in people {
            if let Shelter::InRefuge(zone, ..) = shelter {
                *counts.entry(*zone).or_default() += Self::room_for(body);
            }
        }
        Self(counts)
    }

    fn room_for(body: &Body) -> u32 {
        if body.aid == Some(Aid::Bed) { 2 } else { 1 }
    }

    /// The smallest refuge holds one person, unless they are in a bed.
    pub fn has_room(&self, scene: &Scene, zone: u32, body: &Body) -> bool {
        let places = (scene.zones[zone as usize].size / WHEELCHAIR_SPACE + 1e-3) as u32;
        self.0.get(&zone).unwrap_or(&0) + Self::room_for(body) <= places.max(1)
    }
}

type Seeker<'a> =
    ((&'a Body, &'a Motion, &'a Route, &'a Itinerary), &'a mut Shelter, &'a mut Reasons);

/// Wheelchair users with no way out, on the level or by lift, make for a refuge or a safe compartment.
pub(super) fn seek(
    (scene, site, clock): (Res<ActiveScene>, Res<Site>, Res<BeatClock>),
    lost: Res<LostShelters>,
    mut people: Query<(&Person, Seeker)>,
) {
    let building = &scene.building;
    if building.refuges.is_empty() && building.compartments.is_empty() {
        return;
    }
    let interval = clock.beats_in(SEARCH_INTERVAL);
    let occupancy = Occupancy::of(people.iter().map(|(_, (own, shelter, _))| (shelter, own.0)));
    let all = building.compartments.iter().chain(&building.refuges).map(|shelter| shelter.zone);
    let zones: Vec<u32> = all.filter(|&zone| lost.is_safe(building, zone)).collect();
    let due = in_turn(people.contiguous_iter_mut(), (clock.tick, interval));
    due.for_each(|(_, ((body, motion, route, itinerary), shelter, reasons))| {
        if !body.wheelchair || body.aid.is_some() {
            return;
        }
        let has_room = |zone| occupancy.has_room(&scene, zone, body);
        let is_stuck = match *shelter {
            Shelter::None | Shelter::Assemble(_) => {
                route.stranded && matches!(itinerary, Itinerary::Leaving(_))
            }
            Shelter::ToRefuge(zone) => route.stranded || !has_room(zone),
            _ => false,
        };
        let open = zones.iter().copied().filter(|&zone| has_room(zone));
        match is_stuck.then(|| nearest_on_the_level(&site, body, motion.place, open)).flatten() {
            Some(zone) => {
                *shelter = Shelter::ToRefuge(zone);
                reasons.note(clock.time(), "no way out without steps: making for a refuge");
            }
            None if matches!(*shelter, Shelter::ToRefuge(zone) if !has_room(zone)) => {
                *shelter = Shelter::None;
                reasons.note(clock.time(), "the refuge is full");
            }
            None => {}
        }
    });
}

/// People give up their assembly point for an exit if they are sent to one, or know no way there.
pub(super) fn reconsider(
    (scene, clock): (Res<ActiveScene>, Res<BeatClock>),
    mut people: Query<(&Person, &Route, &PreMovement, &mut Directions, &mut Shelter, &mut Reasons)>,
) {
    if scene.building.assembly_points.is_empty() || scene.plan.ordinary_exits().is_empty() {
        return;
    }
    let interval = clock.beats_in(RETHINK_INTERVAL);
    for (person, route, pre_movement, mut directions, mut shelter, mut reasons) in &mut people {
        let Some(point) = scene.groups[person.group as usize].response.assembly else {
            continue;
        };
        let is_stuck = route.stranded && person.is_turn(clock.tick, interval);
        match *shelter {
            Shelter::Assemble(_) | Shelter::Assembled(..) if directions.is_followed => {
                *shelter = Shelter::None;
            }
            Shelter::Assemble(_) if is_stuck => {
                *shelter = Shelter::None;
                reasons.note(clock.time(), "no way to the assembly point: making for an exit");
            }
            Shelter::None
                if is_stuck && pre_movement.gone && !directions.came_from(Authority::Redirect) =>
            {
                directions.is_followed = false;
                *shelter = Shelter::Assemble(scene.building.assembly_points[point].zone);
                reasons.note(clock.time(), "no way to an exit: making for the assembly point");
            }
            _ => {}
        }
    }
}

fn nearest_on_the_level(
    site: &Site,
    body: &Body,
    from: Place,
    zones: impl Iterator<Item = u32> + Clone,
) -> Option<u32> {
    let mesh = site.mesh();
    let rolls = |portal: &Portal| {
        portal.gap >= passable_gap(body.core())
            && !site.stops_feet(portal)
            && !portal.cells.iter().any(|&cell| site.has_steps(cell))
    };
    // A flood reaches cells roughly in order of distance.
    mesh.flood(from.cell, rolls).into_iter().find_map(|cell| {
        let holds =
            |&zone: &u32| site.ground.zones[zone as usize].aim.pieces_in(cell).next().is_some();
        zones.clone().find(holds)
    })
}

pub(super) fn take_shelter(
    (scene, site, clock): (Res<ActiveScene>, Res<Site>, Res<BeatClock>),
    mut people: Query<(Entity, &Person, &Body, &Motion, &mut Shelter, &mut Proposals)>,
) {
    let (time, mut arrivals) = (clock.time(), Vec::new());
    for (entity, person, _, motion, shelter, mut proposals) in &mut people {
        if let Some((destination, reason)) = shelter.destination(&scene.building) {
            proposals.offer(Proposal::new(Priority::SHELTER, destination, reason));
        }
        let (zone, arrive): (u32, fn(u32, Spot, f64) -> Shelter) = match *shelter {
            Shelter::Assemble(zone) => (zone, Shelter::Assembled),
            Shelter::ToRefuge(zone) => (zone, Shelter::InRefuge),
            _ => continue,
        };
        let overlay = &site.ground.zones[zone as usize];
        if overlay.inside.contains(motion.place) {
            // Each goes on to a spot of their own, which leaves the edge free for the next.
            let mut stream = person.stream("shelter");
            let own = overlay.random_place(&mut stream);
            arrivals.push((
                person.id,
                entity,
                arrive(zone, site.spot(own.unwrap_or(motion.place)), time),
            ));
        }
    }
    arrivals.sort_by_key(|&(id, ..)| id);
    for (_, entity, arrived) in arrivals {
        let has_room = |zone| {
            let everyone = people.iter().map(|(_, _, body, _, shelter, _)| (shelter, body));
            let (_, _, body, ..) = people.get(entity).expect("they were just seen");
            Occupancy::of(everyone).has_room(&scene, zone, body)
        };
        if arrived.refuge().is_none_or(has_room) {
            *people.get_mut(entity).expect("they were just seen").4 = arrived;
        }
    }
}
