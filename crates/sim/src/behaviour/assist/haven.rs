//! Where somebody is taken, and where in that place they are left.

use std::f32::consts::TAU;

use throng_geometry::mesh::{Crossing, Place};
use throng_scene::assistance::{Haven, Team};
use throng_scene::building::Shelter as Provision;

use super::shift::{ChargeItem, Setting, Shift};
use crate::behaviour::Shelter;
use crate::behaviour::evacuation::{Occupancy, way_out};
use crate::prelude::*;
use crate::world::people::Target;
use crate::world::site::Spot;

/// Spots are tried in this many directions, and this many metres apart.
const DIRECTIONS: u16 = 48;
const SPACING: f32 = 0.4;
/// Nobody is left within this many metres of a door, or taken on through a gap as narrow.
const DOORWAY: f32 = 1.5;
/// A metre from the wall is as bad as this many short of the full depth.
const IN_THE_OPEN: f32 = 4.0;

impl Setting<'_> {
    /// Whether a compartment is safe. One that a team is told to use is, until it is lost.
    pub fn trusts(&self, compartment: usize) -> bool {
        let mut teams = self.scene.groups.iter().filter_map(|group| group.response.team.as_ref());
        self.compartments.is_safe(compartment)
            || self.compartments.lost[compartment].is_none()
                && teams.any(|team| team.to == Haven::Compartment(compartment))
    }

    pub fn holds(&self, zone: u32, place: Place) -> bool {
        self.site.ground.zones[zone as usize].inside.contains(place)
    }

    /// The zone of a safe compartment that a place is in.
    pub fn safe_compartment_at(&self, place: Place) -> Option<u32> {
        let all = self.scene.building.compartments.iter().enumerate();
        let around: Vec<_> = all.filter(|(_, it)| self.holds(it.zone, place)).collect();
        // Where they overlap, all must be safe.
        around.iter().all(|&(index, _)| self.trusts(index)).then(|| Some(around.first()?.1.zone))?
    }
}

impl Shift<'_, '_, '_> {
    /// Whether somebody could still be left at a target.
    pub fn is_open(&self, target: Target, charge: &ChargeItem) -> bool {
        let (scene, building) = (self.at.scene, &self.at.scene.building);
        let Target::Zone(zone) = target else { return true };
        if building.assembly_points.iter().any(|point| point.zone == zone) {
            return true;
        }
        let sheltered = self.charges.iter().map(|one| (&*one.who.shelter, one.who.body));
        building.compartment_of(zone).is_none_or(|index| self.at.trusts(index))
            && Occupancy::of(sheltered).has_room(scene, zone, charge.who.body)
    }

    /// The first place, in a team's order of preference, that has not been ruled out.
    pub fn haven_for(&self, team: &Team, charge: &ChargeItem) -> Option<Target> {
        let Setting { scene, site, .. } = self.at;
        let (building, here) = (&scene.building, self.at.spot(&charge.who));
        let by_distance = |all: &[Provision], is_meant: &dyn Fn(usize) -> bool| {
            let mut zones: Vec<u32> = all.iter().map(|one| one.zone).collect();
            zones.retain(|&zone| {
                is_meant(scene.zones[zone as usize].floor)
                    && !self.at.holds(zone, charge.who.motion.place)
            });
            zones.sort_by_cached_key(|&zone| {
                let area = &site.ground.zones[zone as usize];
                let at = area.aim.closest(here.at).unwrap_or(here.at);
                site.remoteness(here, Spot { surface: area.surface, at }).to_bits()
            });
            zones.into_iter().map(Target::Zone).collect::<Vec<_>>()
        };
        let storey = site.plan.storey_of(here.surface as usize);
        let beside = by_distance(&building.compartments, &|floor| floor == storey);
        let farther = by_distance(&building.compartments, &|floor| floor != storey);
        let refuges = by_distance(&building.refuges, &|_| true);
        let group = &scene.groups[charge.who.person.group as usize];
        let assembly =
            group.response.assembly.map(|it| Target::Zone(building.assembly_points[it].zone));
        let exits = [way_out(group), Target::AnyExit];
        let others = building.assembly_points.iter().map(|point| Target::Zone(point.zone));
        let outside: Vec<_> = assembly.into_iter().chain(exits).chain(others).collect();
        let named = |index: usize| vec![Target::Zone(building.compartments[index].zone)];
        let preferred = match team.to {
            Haven::NextCompartment => Vec::new(),
            Haven::Compartment(index) => named(index),
            Haven::Refuge => refuges.clone(),
            Haven::Outside => outside.clone(),
        };
        let all = [preferred, beside, outside, refuges, farther].concat();
        all.into_iter().find(|target| {
            !charge.state.ruled_out.contains(target) && self.is_open(*target, charge)
        })
    }

    /// A spot in a zone that they have just entered: well in, by a wall, and clear of doors and of others.
    pub fn parking_spot(&self, zone: u32, charge: &ChargeItem) -> Spot {
        let Setting { site, parameters, .. } = self.at;
        let (from, depth) = (charge.who.motion.place, parameters.assistance.depth);
        let reach = |one: &ChargeItem| one.long.map_or(one.who.body.radius, |long| long.half.x);
        let parked: Vec<_> = (self.charges.iter())
            .filter_map(|one| match *one.who.shelter {
                Shelter::InRefuge(own, spot, _) | Shelter::Assembled(own, spot, _)
                    if own == zone =>
                {
                    Some((spot.at, reach(one)))
                }
                _ => None,
            })
            .collect();
        let along = |direction: u16| {
            let (sine, cosine) = libm::sincosf(f32::from(direction) * TAU / f32::from(DIRECTIONS));
            (0..=(2.0 * depth / SPACING) as u16).map_while(move |step| {
                let length = f32::from(step) * SPACING;
                let at = from.at + Vec2::new(cosine, sine) * length;
                let passes = |crossing: Crossing| {
                    let is_door = crossing.portal.gate.is_some() || crossing.portal.gap < DOORWAY;
                    (!is_door || crossing.fraction * length < 1.0)
                        && !site.stops_feet(crossing.portal)
                        && !site.mesh().is_join(crossing.portal)
                };
                let trace = site.mesh().trace(from, at, passes);
                trace.arrived.then_some(Place { cell: trace.cell, at })
            })
        };
        let drawbacks = |place: &Place| {
            let overlap = |&(at, other): &(Vec2, f32)| {
                (reach(charge) + other - at.distance(place.at)).max(0.0)
            };
            let is_at_door = site.ground.bottlenecks.any_within(site.spot(*place), DOORWAY);
            let misplaced = (depth - place.at.distance(from.at)).abs()
                + IN_THE_OPEN * site.clearance(*place)
                + f32::from(is_at_door) * 2.0;
            (parked.iter().map(overlap).fold(0.0, f32::max).to_bits(), misplaced.to_bits())
        };
        let fits = |&place: &Place| {
            self.at.holds(zone, place) && site.clearance(place) >= charge.who.body.core() + 0.05
        };
        site.spot(
            (0..DIRECTIONS).flat_map(along).filter(fits).min_by_key(drawbacks).unwrap_or(from),
        )
    }
}
