//! Rows of seats: people sit down, get up, sidle past those who still sit, and take the aisles' steps.

use throng_model::frame::Posture;
use throng_model::parameters::Seats;
use throng_scene::fabric::seating::{InRows, Rows};
use throng_scene::stair::ease;

use super::Moving;
use crate::behaviour::Activity;
use crate::perception::Crowd;
use crate::prelude::*;
use crate::world::people::{
    Body, Conditions, Destination, Gait, Intent, Locomotion, Motion, Person, Route, StallTimers,
};
use crate::world::site::Site;
use crate::world::{ActiveScene, BeatClock, StateApp, Step};

/// People sit down this near the middle of their seat, in metres; or this near, if they get no nearer.
const IN_SEAT: f32 = 0.08;
const ON_EDGE: f32 = 0.3;
/// They turn in to their seat from this far along the row.
const ABREAST: f32 = 0.15;
/// How hard they make for the seatway, for each metre that they are behind it.
const SEATWAY_PULL: f32 = 6.0;
/// After pressing in vain for this many seconds, they use the whole depth of the row.
const SQUEEZES_AFTER: f32 = 0.5;
/// A sitter gets up for somebody who has pressed against them in vain for this many seconds, and stays up for this many.
const WEDGED: f32 = 1.2;
const STAYS_UP: f32 = 4.0;
/// They are passing a sitter who is this near.
const PASSING: f32 = 0.55;

pub(super) fn plugin(app: &mut App) {
    if !app.world().resource::<ActiveScene>().plan.seating.is_empty() {
        app.register_required_components::<Person, Rising>()
            .add_state::<Rising>()
            .add_systems(Step, (sit, walk_rows).chain().in_set(Moving::Sit));
    }
}

/// For how many seconds somebody has been getting up. Below zero, they stay up for somebody who is wedged.
#[derive(Component, Clone, Copy, Default, Serialize)]
struct Rising(f32);

type Sitter<'a> = (
    (Entity, &'a Person, &'a Body, &'a Activity, &'a StallTimers),
    (&'a mut Motion, &'a mut Locomotion, &'a mut Intent, &'a mut Rising),
);

fn sit(
    (scene, site): (Res<ActiveScene>, Res<Site>),
    (clock, parameters): (Res<BeatClock>, Res<Tuning>),
    (crowd, others): (Res<Crowd>, Query<(&StallTimers, &Route)>),
    mut people: Query<Sitter>,
) {
    // The timers of one who sits have stopped.
    let is_wedged =
        |(timers, route): (&StallTimers, &Route)| timers.thwarted > WEDGED && !route.arrived;
    for (
        (entity, person, body, activity, timers),
        (mut motion, mut locomotion, mut intent, mut rising),
    ) in &mut people
    {
        if locomotion.posture == Posture::Sitting {
            rising.0 = if intent.effort > 0.0 { rising.0 + clock.dt() } else { 0.0 };
            let near = crowd.near(crowd.slot_of(entity)).map(|slot| &crowd.members[slot]);
            let mut touching = near.take_while(|other| {
                other.place.at.distance(motion.place.at) < body.radius + other.radius
            });
            if rising.0 > parameters.seats.rising {
                (*locomotion, rising.0) = Default::default();
            } else if touching.any(|other| others.get(other.entity).is_ok_and(is_wedged)) {
                (*locomotion, rising.0) = (Locomotion::default(), -STAYS_UP);
            } else {
                *intent = Intent { remaining: intent.remaining, ..Intent::default() };
            }
            continue;
        }
        if rising.0 < 0.0 {
            rising.0 = (rising.0 + clock.dt()).min(0.0);
            continue;
        }
        let Destination::Stop(spot) = activity.destination() else { continue };
        let Some((seat, facing)) =
            person.seat(&scene).filter(|&(seat, _)| seat.at.distance(spot.at) < ON_EDGE)
        else {
            continue;
        };
        let (offset, is_on_foot) =
            (seat.at - motion.place.at, locomotion.posture == Posture::Upright);
        // Routing stops people short of a spot, and has them back away from a danger that is near it.
        let is_last_step =
            offset.length() < 0.7 && intent.direction.dot(offset) >= 0.0 && intent.remaining < 0.7;
        if !is_on_foot || body.wheelchair || !is_last_step || !site.is_clear(motion.place, seat) {
            continue;
        }
        let (distance, along) = (offset.length(), offset.reject_from_normalized(facing));
        if distance < IN_SEAT || distance < ON_EDGE && timers.thwarted > SQUEEZES_AFTER {
            (*locomotion, *intent) = (Locomotion::SITTING, Intent::default());
            (motion.velocity, motion.heading) = (Vec2::ZERO, facing);
        } else {
            let way = if along.length() > ABREAST { along } else { offset };
            *intent = Intent { direction: way.normalize(), effort: 0.5, remaining: distance };
        }
    }
}

type RowWalker<'a> = (
    Entity,
    (&'a Body, &'a Motion, &'a Locomotion, &'a StallTimers),
    (&'a mut Intent, &'a mut Conditions),
);

fn walk_rows(
    (site, parameters, crowd): (Res<Site>, Res<Tuning>, ResMut<Crowd>),
    postures: Query<&Locomotion>,
    mut people: Query<RowWalker>,
) {
    let crowd = crowd.into_inner();
    for (entity, (body, motion, locomotion, timers), (mut intent, mut conditions)) in &mut people {
        if locomotion.gait == Gait::Scripted || intent.direction == Vec2::ZERO {
            continue;
        }
        let here = site.spot(motion.place);
        let Some((rows, place)) =
            site.plan.in_rows(here.surface as usize, site.plan.global(here.at))
        else {
            continue;
        };
        // Sitters draw in their knees, so they are squeezed past and not steered round.
        let (slot, mut sitters, mut is_passing) = (crowd.slot_of(entity), 0u64, false);
        for (rank, other) in
            crowd.neighbours.of(slot).map(|other| &crowd.members[other]).enumerate()
        {
            if postures.get(other.entity).is_ok_and(|other| other.posture == Posture::Sitting) {
                let is_in_row = crowd.vicinities[slot].unobstructed >> rank & 1 == 1;
                sitters |= 1 << rank;
                is_passing |= is_in_row && other.place.at.distance(here.at) < PASSING;
            }
        }
        crowd.vicinities[slot].unobstructed &= !sitters;
        conditions.pace *=
            pace(&site, &parameters.seats, (rows, place), (body, intent.direction), is_passing);
        if let Some(behind) = place
            .off_seatway
            .filter(|_| intent.remaining > 0.7 && (is_passing || timers.thwarted < SQUEEZES_AFTER))
        {
            let pull = place.back.as_vec2() * -SEATWAY_PULL * (behind as f32).max(0.0);
            intent.direction = (intent.direction + pull).normalize_or(intent.direction);
        }
    }
}

/// The share of their speed at which somebody goes in a direction.
fn pace(
    site: &Site,
    rules: &Seats,
    (rows, place): (&Rows, InRows),
    (body, direction): (&Body, Vec2),
    is_passing: bool,
) -> f32 {
    if place.off_seatway.is_some() {
        return rules.row_pace * if is_passing { rules.passing_pace } else { 1.0 };
    }
    rows.going().map_or(1.0, |going| {
        let along_slope =
            site.step_pace(body, direction.dot(place.back.as_vec2()) > 0.0) * ease(going);
        (along_slope * going / libm::hypotf(going, 1.0)).min(1.0)
    })
}
