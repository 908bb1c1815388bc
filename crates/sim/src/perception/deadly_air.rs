//! Nobody walks into air that would kill them, or opens a door on to it, while their own is bearable.

use rayon::prelude::*;
use throng_geometry::mesh::Place;
use throng_model::frame::Posture;

use super::turning_back::probe;
use super::{Blockage, KnownBlockages};
use crate::hazard::{Hazards, Now, seconds_to_overcome};
use crate::prelude::*;
use crate::world::BeatClock;
use crate::world::people::{Body, Intent, Locomotion, Motion, Person, Reasons};
use crate::world::rows::in_turn;
use crate::world::site::Site;

/// How often people heed the air, in seconds, and how far ahead, in metres.
const INTERVAL: f32 = 0.5;
const REACH: f32 = 3.0;
/// Where it begins is found to this many metres, and at most the second many around are shunned.
const STEP: f32 = 0.25;
const RADIUS: f32 = 1.0;
/// Air is deadly if it would overcome the median person within this many seconds.
const DEADLY: f32 = 20.0;
/// They hold back only while their own air does less than this share of that harm.
const BETTER: f32 = 0.3;
/// They keep this many deadly places in mind.
const REMEMBERED: usize = 6;

type Onlooker<'a> =
    ((&'a Body, &'a Locomotion, &'a Motion, &'a Intent), (&'a mut KnownBlockages, &'a mut Reasons));

pub(super) fn feel_ahead(
    (site, parameters, clock, hazards): (Res<Site>, Res<Tuning>, Res<BeatClock>, Res<Hazards>),
    mut people: Query<(&Person, Onlooker)>,
) {
    let (now, beats) = (Now::new(&site, &parameters, &clock), clock.beats_in(INTERVAL));
    let due = in_turn(people.contiguous_iter_mut(), (clock.tick, beats));
    due.for_each(|(_, ((body, locomotion, motion, intent), (known, reasons)))| {
        if locomotion.posture == Posture::Down {
            return;
        }
        let harm = |place: Place| {
            let air = hazards.air_at(now, place, body.face_height(locomotion));
            DEADLY
                / seconds_to_overcome(&if body.is_masked { air.through_apparatus() } else { air })
        };
        let is_bearable = harm(motion.place) < BETTER;
        let is_past = |deadly: &Blockage| {
            !is_bearable
                || deadly
                    .disc()
                    .and_then(|(centre, _)| site.locate(centre))
                    .is_none_or(|place| harm(place) < BETTER)
        };
        for deadly in Vec::from_iter(known.deadly_air().filter(is_past)) {
            known.forget(deadly);
        }
        if !is_bearable || intent.effort == 0.0 || known.deadly_air().count() >= REMEMBERED {
            return;
        }
        // Actors give no distance to go.
        let reach = if intent.remaining > 0.0 { intent.remaining.clamp(1.0, REACH) } else { REACH };
        let ahead = |metres: f32| {
            Some(probe(&site, motion.place, intent.direction * metres))
                .filter(|&place| harm(place) >= 1.0)
        };
        let Some(farthest) = ahead(reach) else {
            return;
        };
        let place = (1..(reach / STEP) as u8)
            .find_map(|step| ahead(f32::from(step) * STEP))
            .unwrap_or(farthest);
        // It stops short of them, or they would count as in it already.
        let radius = (10.0 * (place.at.distance(motion.place.at) - 0.4).clamp(0.3, RADIUS)) as u32;
        let centre = (place.at * 10.0).round().as_ivec2().to_array();
        let covers = |deadly: Blockage| {
            deadly
                .disc()
                .is_some_and(|(centre, radius)| centre.at.distance(place.at) < radius / 2.0)
        };
        if !known.deadly_air().any(covers) {
            let mut gate = None;
            site.mesh().trace(motion.place, place.at, |crossing| {
                gate = crossing.portal.gate.or(gate);
                true
            });
            known.learn(Blockage::DeadlyAir {
                surface: site.spot(place).surface,
                centre,
                radius,
                gate,
            });
            known.blocked_at = Some(clock.tick as u32);
            reasons.note(now.time, "deadly air ahead: holding back");
        }
    });
}
