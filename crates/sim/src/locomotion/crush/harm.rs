//! What a load does to a person: they may fall, and under it for long they go down.

use throng_model::account::Cause;
use throng_model::frame::PersonId;
use throng_model::frame::Posture;
use throng_model::parameters::Crush;

use super::Press;
use super::gauge::Gauge;
use crate::perception::{Crowd, Member};
use crate::prelude::*;
use crate::world::BeatClock;
use crate::world::people::{Journey, Locomotion, Motion, Person, Reasons, Situation, Stimuli};

/// The seconds that getting up takes, at the least.
const GETTING_UP: f32 = 3.0;
/// Above this share of the safe load, people are swept along and the fallen cannot rise.
const PINNED: f32 = 0.4;
/// How far somebody reaches to help another up, in metres.
const REACH: f32 = 0.8;
/// Breathing stops at this many safe loads too many, so more does its harm no faster.
const WORST: f32 = 2.0;
/// The standard deviation of the logarithm of the harm that people can take.
const FRAILTY: f32 = 0.4;

/// The harm of one second under a load; negative while they recover.
fn harm_rate(load: f32, has_fallen: bool, rules: &Crush) -> f32 {
    let (bearable, factor) = if has_fallen { (PINNED, rules.fallen_harm) } else { (1.0, 1.0) };
    match load / rules.safe_load - bearable {
        excess @ 0.0.. => factor * excess.min(WORST) / rules.endurance,
        _ => -1.0 / rules.recovery,
    }
}

type Sufferer<'a> = (
    &'a Person,
    &'a Motion,
    &'a mut Press,
    &'a mut Locomotion,
    &'a mut Stimuli,
    (&'a mut Journey, &'a mut Reasons),
    Entity,
);

pub fn suffer(
    (clock, parameters): (Res<BeatClock>, Res<Tuning>),
    (crowd, mut gauge): (Res<Crowd>, ResMut<Gauge>),
    mut people: Query<Sufferer>,
) {
    let helped = helped_up(&crowd, &people, &parameters.crush);
    let (rules, now, dt) = (&parameters.crush, clock.time(), clock.dt());
    for (person, motion, mut press, mut locomotion, mut stimuli, (mut journey, mut reasons), _) in
        &mut people
    {
        if press.harm == 0.0 && !press.is_felt() {
            continue;
        }
        if locomotion.posture == Posture::Down {
            press.fell = None;
            continue;
        }
        let rate = harm_rate(press.load, press.fell.is_some(), rules);
        press.harm = (press.harm + rate * dt).max(0.0);
        let is_pinned = press.load > PINNED * rules.safe_load;
        if is_pinned {
            stimuli.add(Situation::Crush, (press.load / rules.safe_load).min(1.0) * dt);
        }
        let falls = || {
            let swept = (motion.velocity.length() - rules.stumble_speed) * dt;
            swept > 0.0
                && person.stream_on("fall", clock.tick).uniform() < swept * rules.fall_chance
        };
        if rate > 0.0
            && press.harm > libm::expf(FRAILTY * person.stream("frailty").normal().clamp(-2.5, 2.5))
        {
            journey.put_down((&mut locomotion, &mut reasons), Cause::Crush, now);
            gauge.crushed += 1;
        } else if press.fell.is_some_and(|fell| now as f32 > fell + GETTING_UP)
            && (!is_pinned || helped.contains(&person.id))
        {
            (press.fell, locomotion.posture) = (None, Posture::Upright);
            reasons.note(now, "room to rise: back on their feet");
        } else if press.fell.is_some() {
            locomotion.posture = Posture::Crawl;
        } else if is_pinned && locomotion.posture == Posture::Upright && falls() {
            (press.fell, locomotion.posture) = (Some(now as f32), Posture::Crawl);
            gauge.falls += 1;
            reasons.note(now, "swept along: fell");
        }
    }
}

/// The fallen whose load is bearable, and who have somebody within reach who is free to help.
fn helped_up(crowd: &Crowd, people: &Query<Sufferer>, rules: &Crush) -> Vec<PersonId> {
    let is_free = |member: &Member| {
        people.get(member.entity).is_ok_and(|(_, _, press, locomotion, ..)| {
            locomotion.posture == Posture::Upright && press.load <= PINNED * rules.safe_load
        })
    };
    let has_help = |entity: Entity, at: Vec2| {
        let near = crowd.near(crowd.slot_of(entity)).map(|slot| &crowd.members[slot]);
        near.take_while(|other| other.place.at.distance(at) < REACH).any(is_free)
    };
    let fallen = people
        .iter()
        .filter(|(_, _, press, ..)| press.fell.is_some() && press.load < rules.safe_load);
    fallen
        .filter(|(_, motion, .., entity)| has_help(*entity, motion.place.at))
        .map(|(person, ..)| person.id)
        .collect()
}

#[cfg(test)]
mod tests {
    use throng_model::parameters::Parameters;

    use super::*;

    #[test]
    fn twice_the_safe_load_is_borne_for_the_endurance_and_the_fallen_bear_less() {
        let rules = &Parameters::default().crush;
        assert!(
            (harm_rate(2.0 * rules.safe_load, false, rules) * rules.endurance - 1.0).abs() < 1e-6
        );
        assert!(harm_rate(0.9 * rules.safe_load, false, rules) < 0.0);
        assert!(harm_rate(0.9 * rules.safe_load, true, rules) > 0.0);
    }
}
