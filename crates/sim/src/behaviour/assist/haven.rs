//! Where somebody is taken.

use throng_geometry::mesh::Place;
use throng_scene::assistance::{Haven, Team};
use throng_scene::building::Shelter as Provision;

use super::shift::{ChargeItem, Setting, Shift};
use crate::behaviour::evacuation::{Occupancy, way_out};
use crate::world::people::Target;
use crate::world::site::Spot;

impl Setting<'_> {
    /// Whether a compartment or a refuge is safe. One that a team is told to use is, until it is lost.
    fn trusts(&self, zone: u32) -> bool {
        let building = &self.scene.building;
        let named = building.compartment_of(zone).map(Haven::Compartment);
        let mut teams = self.scene.groups.iter().filter_map(|group| group.response.team.as_ref());
        self.lost.is_safe(building, zone)
            || !self.lost.contains(zone) && teams.any(|team| Some(team.to) == named)
    }

    pub fn is_outside(&self, target: Target) -> bool {
        let Target::Zone(zone) = target else { return true };
        self.scene.building.assembly_points.iter().any(|point| point.zone == zone)
    }

    pub fn holds(&self, zone: u32, place: Place) -> bool {
        self.site.ground.zones[zone as usize].inside.contains(place)
    }

    /// The zone of a safe compartment that a place is in.
    pub fn safe_compartment_at(&self, place: Place) -> Option<u32> {
        let all = self.scene.building.compartments.iter().map(|compartment| compartment.zone);
        let mut around = all.filter(|&zone| self.holds(zone, place));
        // Where they overlap, all must be safe.
        around.clone().all(|zone| self.trusts(zone)).then(|| around.next())?
    }
}

impl Shift<'_, '_, '_> {
    /// Whether somebody could still be left at a target.
    pub fn is_open(&self, target: Target, charge: &ChargeItem) -> bool {
        let (scene, false, Target::Zone(zone)) =
            (self.at.scene, self.at.is_outside(target), target)
        else {
            return true;
        };
        let sheltered = self.charges.iter().map(|one| (&*one.who.shelter, &*one.who.body));
        self.at.trusts(zone) && Occupancy::of(sheltered).has_room(scene, zone, &charge.who.body)
    }

    /// The first place, in a team's order of preference, that has not been ruled out.
    pub fn haven_for(&self, team: &Team, charge: &ChargeItem) -> Option<Target> {
        let Setting { scene, site, .. } = self.at;
        let (building, here) = (&scene.building, self.at.spot(&charge.who));
        let by_distance = |all: &[Provision], is_meant: &dyn Fn(usize) -> bool| {
            let mut zones: Vec<u32> = all.iter().map(|one| one.zone).collect();
            zones.retain(|&zone| {
                is_meant(scene.zones[zone as usize].floor)
                    && charge.who.shelter.refuge() != Some(zone)
            });
            zones.sort_by_cached_key(|&zone| {
                let area = &site.ground.zones[zone as usize];
                let at = area.aim.closest(here.at).unwrap_or(here.at);
                site.remoteness(here, Spot { surface: area.surface, at }).to_bits()
            });
            zones.into_iter().map(Target::Zone).collect::<Vec<_>>()
        };
        let storey = site.plan.storey_of(here.surface as usize);
        let mut beside = by_distance(&building.compartments, &|floor| floor == storey);
        beside.retain(
            |&it| !matches!(it, Target::Zone(zone) if self.at.holds(zone, charge.who.motion.place)),
        );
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
        // One who is safe is moved only to the better place that the team came for.
        let all = match charge.is_sheltered(scene) && charge.state.called.is_none() {
            true => preferred,
            false => [preferred, beside, outside, refuges, farther].concat(),
        };
        all.into_iter().find(|target| {
            !charge.state.ruled_out.contains(target) && self.is_open(*target, charge)
        })
    }
}
