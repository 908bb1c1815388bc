//! Who fetches whom.
//!
//! Only a full crew is fixed. Those who wait for more helpers are shared out anew each time, so two
//! half crews never wait for each other.

use throng_scene::assistance::{Haven, Order};

use super::shift::{ChargeItem, Shift, StaffItem};
use super::{Setback, Stage};
use crate::behaviour::Part;
use crate::world::site::Spot;

impl Shift<'_, '_, '_> {
    pub fn dispatch(&mut self) {
        let mut crews = self.crews();
        for (charge, crew) in self.charges.iter().zip(&mut crews) {
            let has_set_off = matches!(charge.state.stage, Stage::Moving(_) | Stage::Parking(..));
            let goes_on = crew.len() as u32 == charge.state.helpers
                && (has_set_off || crew.iter().all(|&one| self.wants(&self.staff[one], charge)));
            if !goes_on && !charge.who.is_aboard {
                crew.drain(..).for_each(|one| self.staff[one].state.charge = None);
            }
        }
        let is_free = |&one: &usize| self.staff[one].is_free(self.at.now());
        let mut free: Vec<_> = (0..self.staff.len()).filter(is_free).collect();
        free.iter().for_each(|&one| self.staff[one].state.is_considered = true);
        while let Some(&first) = free.first() {
            let open = (0..self.charges.len()).filter(|&charge| crews[charge].is_empty());
            let Some(next) = self.next_for(&self.staff[first], open) else {
                free.remove(0);
                continue;
            };
            let (charge, crew) = (&self.charges[next], &mut crews[next]);
            crew.extend(free.iter().filter(|&&one| self.is_ready_for(&self.staff[one], charge)));
            crew.sort_by_cached_key(|&one| self.remoteness(&self.staff[one], charge).to_bits());
            crew.truncate(charge.state.helpers as usize);
            crew.iter().for_each(|&one| self.staff[one].take_on(charge.who.person.id));
            free.retain(|one| !crew.contains(one));
        }
    }

    /// Whether a helper would move somebody, now or once they may try again.
    pub fn wants(&self, helper: &StaffItem, charge: &ChargeItem) -> bool {
        let (team, id) = (self.at.team(helper), charge.who.person.id);
        let is_given_up = helper.state.retry_at(id).is_infinite();
        let is_borne = charge.companion.is_some_and(|own| own.part == Part::IsCarried)
            && charge.state.stage == Stage::Waiting;
        let (group, is_sheltered) = (helper.who.person.group, charge.is_sheltered(self.at.scene));
        let is_wanted = match charge.state.called {
            Some(called) if self.has_anyone(called) => called == group,
            _ if !team.may_fetch(charge.who.person.group) => false,
            _ if is_sheltered => {
                team.to == Haven::Outside
                    && charge.who.shelter.refuge().is_some()
                    && !charge.state.settled_by.contains(&group)
            }
            _ if charge.rolls_alone() => charge.state.cut_off_until > self.at.now(),
            // Where staff have been driven off, they leave it to any firefighters.
            _ => {
                team.firefighters
                    || charge.state.setback != Some(Setback::Danger)
                    || charge.state.stage != Stage::Waiting
                    || !self.are_enough(charge, |one| {
                        self.at.team(one).firefighters && self.is_ready_for(one, charge)
                    })
            }
        };
        is_wanted
            && (team.has_chairs || !charge.rolls_alone())
            && !is_given_up
            && !is_borne
            && !helper.state.is_withdrawn
    }

    fn has_anyone(&self, team: u32) -> bool {
        self.staff.iter().any(|one| one.who.person.group == team && !one.state.is_withdrawn)
    }

    fn is_ready_for(&self, helper: &StaffItem, charge: &ChargeItem) -> bool {
        helper.is_on_duty()
            && helper.state.retry_at(charge.who.person.id) <= self.at.now()
            && self.wants(helper, charge)
    }

    /// Whether as many as they need are such helpers.
    pub fn are_enough(&self, charge: &ChargeItem, counts: impl Fn(&StaffItem) -> bool) -> bool {
        self.staff.iter().filter(|one| counts(one)).nth(charge.state.helpers as usize - 1).is_some()
    }

    /// The first of `open`, in the order of a helper's team.
    fn next_for(&self, helper: &StaffItem, open: impl Iterator<Item = usize>) -> Option<usize> {
        let team = self.at.team(helper);
        let can_be_moved = |&charge: &usize| {
            let charge = &self.charges[charge];
            self.is_ready_for(helper, charge)
                && self.are_enough(charge, |one| self.is_ready_for(one, charge))
        };
        let order = |&charge: &usize| {
            let charge = &self.charges[charge];
            let place = match team.order {
                Order::NearestFire => self
                    .to_danger(charge)
                    .unwrap_or_else(|| self.remoteness(helper, charge))
                    .to_bits(),
                Order::AsListed => {
                    team.fetches.iter().take_while(|&&it| it != charge.who.person.group).count()
                        as u32
                }
            };
            let is_in_hand = charge.state.stage != Stage::Waiting;
            (charge.state.called.is_none(), !is_in_hand, charge.is_sheltered(self.at.scene), place)
        };
        open.filter(can_be_moved).min_by_key(order)
    }

    fn remoteness(&self, helper: &StaffItem, charge: &ChargeItem) -> f32 {
        self.at.site.remoteness(self.at.spot(&helper.who), self.at.spot(&charge.who))
    }

    /// How far they are from the nearest danger or, where only smoke is known, from a lost compartment.
    fn to_danger(&self, charge: &ChargeItem) -> Option<f32> {
        let (scene, here) = (self.at.scene, self.at.spot(&charge.who));
        let all = scene.building.compartments.iter();
        let lost = all.filter(|it| self.at.lost.contains(it.zone)).map(|compartment| {
            let zone = &scene.zones[compartment.zone as usize];
            Spot { surface: zone.floor as u32, at: scene.plan.local(zone.centre()) }
        });
        let away = |spot| self.at.site.remoteness(here, spot);
        let dangers = self.at.dangers.0.iter().map(|danger| away(danger.centre));
        dangers.reduce(f32::min).or_else(|| lost.map(away).reduce(f32::min))
    }
}
