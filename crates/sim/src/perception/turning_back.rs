//! People turn back from thick smoke, great heat and deep water, and go through only if there is no other way.

use rayon::prelude::*;
use throng_geometry::mesh::Place;
use throng_model::frame::Posture;
use throng_model::parameters::Parameters;

use super::{Blockage, Crowd, KnownBlockages};
use crate::hazard::{Environment, Exposure, Hazards, Now};
use crate::prelude::*;
use crate::world::people::{Intent, Locomotion, Motion, Person, Reasons, StallTimers};
use crate::world::rows::in_turn;
use crate::world::site::{Site, Spot};
use crate::world::{BeatClock, SnapshotApp};

/// How often people look, in seconds, and how far ahead and behind, in metres.
const INTERVAL: f32 = 0.5;
const REACH: f32 = 3.0;

/// People turn back only towards somewhere that is at most this share as bad.
const BETTER: f32 = 0.6;

/// People turn back from this many kW/m², which hurts within seconds.
const SEARING: f32 = 5.0;

/// After turning back this often, people press on.
const MOST_TURNS: usize = 3;

/// Somebody who has turned back, and is held up for this many seconds by somebody oncoming within
/// this many metres, goes with the crowd after all. On a stair, the two would otherwise never pass.
const HELD: f32 = 2.0;
const ONCOMING: f32 = 1.0;

/// So does somebody who is still at the place this many seconds after turning back from it.
const LINGERING: f32 = 10.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SmokyPlaces>()
        .snapshot_resource::<SmokyPlaces>(|smoky_places| size_of_val(&smoky_places.0[..]));
}

/// The places that people have turned back from. Naming them alike lets people share their routes.
#[derive(Resource, Clone, Default)]
pub(super) struct SmokyPlaces(Vec<Blockage>);

type Onlooker<'a> = (
    Entity,
    (&'a Motion, &'a Intent, &'a StallTimers, &'a Locomotion),
    &'a mut Exposure,
    &'a mut KnownBlockages,
    &'a mut Reasons,
);

pub(super) fn look_ahead(
    (site, parameters, clock): (Res<Site>, Res<Tuning>, Res<BeatClock>),
    (hazards, mut smoky_places): (Res<Hazards>, ResMut<SmokyPlaces>),
    (crowd, intents): (Res<Crowd>, Query<&Intent>),
    mut people: Query<(&Person, Onlooker)>,
) {
    let now = Now::new(&site, &parameters, &clock);
    let beats = clock.beats_in(INTERVAL);
    let due = in_turn(people.contiguous_iter_mut(), (clock.tick, beats));
    let turning = due.filter_map(|(person, (&entity, walking, exposure, known, reasons))| {
        let (motion, intent, timers, locomotion) = walking;
        let is_down = locomotion.posture == Posture::Down;
        if intent.direction == Vec2::ZERO || exposure.presses_on || is_down {
            return None;
        }
        let since = known.blocked_at.map_or(0, |tick| clock.tick as u32 - tick);
        let lingers = since as f32 * clock.dt() > LINGERING
            && known_smoke(known).any(|smoke| covers(&site, smoke, motion.place, 1.5));
        let is_opposed = timers.held > HELD
            && known_smoke(known).next().is_some()
            && meets_oncoming(&crowd, &intents, entity, intent.direction);
        if lingers || is_opposed {
            Vec::from_iter(known_smoke(known)).into_iter().for_each(|smoke| known.forget(smoke));
            exposure.presses_on = true;
            reasons.note(now.time, "no better way: pressing on");
            return None;
        }
        let ahead = probe(&site, motion.place, intent.direction * REACH.min(intent.remaining));
        let (bad, cause) = badness(&hazards.at(now, ahead), &parameters);
        let is_known = known_smoke(known).find(|&smoke| covers(&site, smoke, ahead, 1.0));
        if let Some(cleared) = is_known.filter(|_| bad < BETTER * BETTER) {
            let centre = cleared.disc().and_then(|(centre, _)| site.locate(centre));
            if centre
                .is_some_and(|centre| badness(&hazards.at(now, centre), &parameters).0 < BETTER)
            {
                known.forget(cleared);
                reasons.note(now.time, "the way has cleared");
            }
        } else if bad > 1.0 && is_known.is_none() && known_smoke(known).count() < MOST_TURNS {
            let behind = probe(&site, motion.place, -intent.direction * REACH);
            if badness(&hazards.at(now, behind), &parameters).0 < BETTER * bad {
                return Some((person.id, ahead, cause, known, reasons));
            }
        }
        None
    });
    let mut turning: Vec<_> = turning.collect();
    turning.sort_unstable_by_key(|turn| turn.0);
    for (_, ahead, cause, known, reasons) in turning {
        known.learn(smoky_places.name(&site, ahead));
        known.blocked_at = Some(clock.tick as u32);
        reasons.note(now.time, format!("{cause} ahead: looking for another way"));
    }
}

fn known_smoke(known: &KnownBlockages) -> impl Iterator<Item = Blockage> {
    known.blockages().iter().copied().filter(|known| matches!(known, Blockage::Smoke { .. }))
}

fn meets_oncoming(
    crowd: &Crowd,
    intents: &Query<&Intent>,
    person: Entity,
    direction: Vec2,
) -> bool {
    let slot = crowd.slot_of(person);
    let near = crowd.near(slot).map(|other| &crowd.members[other]);
    near.take_while(|other| other.place.at.distance(crowd.members[slot].place.at) < ONCOMING).any(
        |other| {
            intents.get(other.entity).is_ok_and(|theirs| theirs.direction.dot(direction) < -0.3)
        },
    )
}

impl SmokyPlaces {
    fn name(&mut self, site: &Site, place: Place) -> Blockage {
        let named = self.0.iter().copied().find(|&smoke| covers(site, smoke, place, 0.6));
        named.unwrap_or_else(|| *self.0.push_mut(Blockage::smoke(site.spot(place))))
    }
}

/// Whether a place is within a `share` of a blockage's radius, with no wall between.
fn covers(site: &Site, blockage: Blockage, place: Place, share: f32) -> bool {
    let covers = |(centre, radius): (Spot, f32)| {
        centre.at.distance(place.at) < share * radius && site.is_clear(place, centre)
    };
    blockage.disc().is_some_and(covers)
}

/// Where a straight walk would end, a little short of any wall.
pub(super) fn probe(site: &Site, from: Place, walk: Vec2) -> Place {
    let trace =
        site.mesh().trace(from, from.at + walk, |crossing| !site.stops_feet(crossing.portal));
    let shape = site.mesh().cell(trace.cell).shape;
    let end = from.at + walk * trace.fraction;
    Place {
        cell: trace.cell,
        at: if trace.arrived { end } else { end.move_towards(shape.centre(), 0.3) },
    }
}

/// How forbidding a place is, where people turn back at 1, and why.
fn badness(here: &Environment, parameters: &Parameters) -> (f32, &'static str) {
    let smoke = parameters.harm.turn_back / here.air.visibility();
    let water = here.water / parameters.harm.wading;
    let heat = here.air.radiation / SEARING;
    let worse = |one: (f32, _), other: (f32, _)| if other.0 > one.0 { other } else { one };
    [(water, "deep water"), (heat, "great heat")].into_iter().fold((smoke, "thick smoke"), worse)
}
