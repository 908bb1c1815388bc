//! Spots that are out of everybody's way: well in, by a wall, and clear of doors and of others.

use std::f32::consts::TAU;

use throng_geometry::mesh::{Crossing, Place};

use super::shift::{ChargeItem, CommonItem, Shift, StaffItem};
use crate::behaviour::Shelter;
use crate::prelude::*;
use crate::world::site::Spot;

/// Spots are tried in this many directions, and this many metres apart.
const DIRECTIONS: u16 = 48;
const SPACING: f32 = 0.4;
/// Nobody is left within this many metres of a door, or taken on through a gap as narrow.
const DOORWAY: f32 = 1.5;
/// A door within this many metres is the one that they have come to, and may be passed.
const AT_HAND: f32 = 2.0;
/// A metre from the wall is as bad as this many short of the full depth, and a door as this many.
const IN_THE_OPEN: f32 = 4.0;
const AT_A_DOOR: f32 = 2.0;
/// A helper stands by this many metres from where they were.
const ASIDE: f32 = 4.0;

impl Shift<'_, '_, '_> {
    /// Where somebody is left in a zone that they have just entered.
    pub fn parking_spot(&self, zone: u32, charge: &ChargeItem) -> Spot {
        let reach = |one: &ChargeItem| one.long.map_or(one.who.body.radius, |long| long.half.x);
        let parked = self.charges.iter().filter_map(|one| match *one.who.shelter {
            Shelter::InRefuge(own, spot, _) | Shelter::Assembled(own, spot, _) if own == zone => {
                Some((spot.at, reach(one) + reach(charge)))
            }
            _ => None,
        });
        let depth = self.at.parameters.assistance.depth;
        self.spot_aside(&charge.who, depth, parked.collect(), |place| self.at.holds(zone, place))
    }

    pub fn standby_spot(&self, helper: &StaffItem) -> Spot {
        let taken = self.staff.iter().filter_map(|one| Some((one.state.stands_at?.at, 0.6)));
        let charges = self.charges.iter().map(|one| (one.who.motion.place.at, DOORWAY));
        self.spot_aside(&helper.who, ASIDE, taken.chain(charges).collect(), |_| true)
    }

    /// `taken` are points, each with how far to keep from it.
    fn spot_aside(
        &self,
        who: &CommonItem,
        depth: f32,
        taken: Vec<(Vec2, f32)>,
        is_allowed: impl Fn(Place) -> bool,
    ) -> Spot {
        let (site, from) = (self.at.site, who.motion.place);
        let along = |direction: u16| {
            let (sine, cosine) = libm::sincosf(f32::from(direction) * TAU / f32::from(DIRECTIONS));
            (0..=(2.0 * depth / SPACING) as u16).map_while(move |step| {
                let length = f32::from(step) * SPACING;
                let at = from.at + Vec2::new(cosine, sine) * length;
                let passes = |Crossing { portal, fraction, .. }: Crossing| {
                    let is_door = portal.gate.is_some() || portal.gap < DOORWAY;
                    (!is_door || fraction * length < AT_HAND)
                        && !site.stops_feet(portal)
                        && !site.mesh().is_join(portal)
                };
                let trace = site.mesh().trace(from, at, passes);
                trace.arrived.then_some(Place { cell: trace.cell, at })
            })
        };
        let drawbacks = |place: &Place| {
            let overlaps = taken.iter().map(|&(at, apart)| apart - at.distance(place.at));
            let is_at_door = site.ground.bottlenecks.any_within(site.spot(*place), DOORWAY);
            let misplaced = (depth - place.at.distance(from.at)).abs()
                + IN_THE_OPEN * site.clearance(*place)
                + AT_A_DOOR * f32::from(is_at_door);
            (overlaps.fold(0.0, f32::max).to_bits(), misplaced.to_bits())
        };
        let fits =
            |&place: &Place| is_allowed(place) && site.clearance(place) >= who.body.core() + 0.05;
        let best = (0..DIRECTIONS).flat_map(along).filter(fits).min_by_key(drawbacks);
        site.spot(best.unwrap_or(from))
    }
}
