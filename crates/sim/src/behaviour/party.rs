//! Families and friends. The slowest finds the way and sets the pace; the others walk beside them.

use bevy_ecs::query::QueryData;
use throng_model::frame::{PersonId, Posture};
use throng_model::parameters::Company;
use throng_scene::mind::Party;

use super::evacuation::Shelter;
use super::{BehaviourApp, Priority, Proposal, Proposals};
use crate::emotion::turn_length;
use crate::prelude::*;
use crate::world::people::{
    Body, Destination, Gait, Intent, Itinerary, Locomotion, Motion, Newcomers, Person, Route,
    Situation, Steering, Stimuli,
};
use crate::world::site::{Site, Spot};
use crate::world::{ActiveScene, Clock, Phase, StateApp, Step};

/// The distance between those who walk abreast and between rows, and how far ahead of their place they aim.
const SPACING: Vec2 = Vec2::new(0.9, 0.65);
const AIM_AHEAD: f32 = 1.5;
/// Somebody who is down is carried while a helper is this near.
const ARMS_LENGTH: f32 = 1.3;
/// The parties of a group are made up along strips this wide, so that they start near each other.
const STRIP: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    app.add_state::<Companion>()
        .add_systems(Step, initialise.in_set(Phase::Initialise))
        .add_behaviour(Priority::PARTY, (confer, play_parts).chain());
}

#[derive(Component, Clone, Copy, Debug, Default, Serialize)]
struct Companion {
    /// The same for all of one party.
    party: (u32, u32),
    part: Part,
    /// For how many seconds they have been parted from the slowest, or stuck with them.
    parted: f32,
    /// The way that they last walked.
    onward: Vec2,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
enum Part {
    #[default]
    Alone,
    /// With the share of their own speed.
    Lead(f32),
    Beside(Spot, f32),
    Wait,
    Join(Spot),
    Help(Spot),
}

fn initialise(
    mut commands: Commands,
    (scene, newcomers): (Res<ActiveScene>, Res<Newcomers>),
    people: Query<(Entity, &Person, &Motion)>,
) {
    let party_of = |person: &Person| scene.groups[person.group as usize].mind.party;
    let mut joining: Vec<_> =
        people.iter_many(newcomers.iter()).filter(|one| party_of(one.1).is_some()).collect();
    joining.sort_by_key(|(_, person, _)| (person.group, person.index));
    for group in joining.chunk_by_mut(|a, b| a.1.group == b.1.group) {
        let first = group[0].1.index;
        let along_strips = |motion: &Motion| {
            let strip = (motion.place.at.y / STRIP).floor() as i32;
            (strip, (motion.place.at.x * if strip % 2 == 0 { 100.0 } else { -100.0 }) as i64)
        };
        group.sort_by_key(|(_, _, motion)| along_strips(motion));
        for (rank, &mut (entity, person, _)) in (first..).zip(group) {
            let party = match party_of(person) {
                Some(Party::Of(size)) => (person.group, rank / size),
                Some(Party::Named(name)) => (u32::MAX, name),
                None => continue,
            };
            commands.entity(entity).insert(Companion { party, ..Default::default() });
        }
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
struct PartyMember {
    person: &'static Person,
    body: &'static Body,
    steering: &'static Steering,
    motion: &'static Motion,
    intent: &'static Intent,
    route: &'static Route,
    proposals: &'static Proposals,
    shelter: Option<&'static Shelter>,
    companion: &'static mut Companion,
    locomotion: &'static mut Locomotion,
    itinerary: &'static mut Itinerary,
    stimuli: &'static mut Stimuli,
}

impl PartyMemberItem<'_, '_> {
    fn is_down(&self) -> bool {
        self.locomotion.posture == Posture::Down
    }

    fn is_leaving(&self) -> bool {
        matches!(*self.itinerary, Itinerary::Leaving(_))
    }

    fn is_under_way(&self) -> bool {
        (self.is_leaving() || matches!(*self.itinerary, Itinerary::Heading { .. }))
            && !self.shelter.is_some_and(Shelter::is_done)
    }
}

fn confer(
    (site, clock, parameters): (Res<Site>, Res<Clock>, Res<Tuning>),
    mut people: Query<PartyMember>,
) {
    let (steps, _) = turn_length(&clock);
    let in_turn =
        |member: &PartyMemberItem| PersonId(member.companion.party.1).is_turn(clock.tick, steps);
    let mut due: Vec<_> = people.iter_mut().filter(in_turn).collect();
    // Speeds are positive, so their bits sort as they do.
    due.sort_unstable_by_key(|one| {
        (one.companion.party, !one.is_down(), one.body.speed.to_bits(), one.person.id)
    });
    for party in due.chunk_by_mut(|a, b| a.companion.party == b.companion.party) {
        if let [slowest, others @ ..] = party {
            agree_on_goal(slowest, others);
            share_out_parts(slowest, others, (&site, &clock, &parameters.company));
        }
    }
}

/// The slowest says where their own group goes. One who is down goes out with whoever is leaving.
fn agree_on_goal(slowest: &mut PartyMemberItem, others: &mut [PartyMemberItem]) {
    let stays = |member: &PartyMemberItem| matches!(*member.itinerary, Itinerary::Staying(_));
    for other in others.iter_mut().filter(|other| !other.is_down()) {
        if other.is_leaving() {
            if slowest.is_down() && !slowest.is_leaving() {
                *slowest.itinerary = *other.itinerary;
            }
        // A stay is not passed on: that of the slowest may be a queue, which ends for them alone.
        } else if other.person.group == slowest.person.group && !stays(other) && !stays(slowest) {
            *other.itinerary = *slowest.itinerary;
        }
    }
}

fn share_out_parts(
    slowest: &mut PartyMemberItem,
    others: &mut [PartyMemberItem],
    (site, clock, rules): (&Site, &Clock, &Company),
) {
    let (_, seconds) = turn_length(clock);
    let (here, spot) = (slowest.motion.place, site.spot(slowest.motion.place));
    let onward = slowest.intent.direction.normalize_or(slowest.companion.onward);
    slowest.companion.onward = onward;
    let is_under_way = slowest.is_under_way();
    let is_held = !slowest.proposals.leading().destination.is_journey();
    let (mut lag, mut is_helped) = (0.0f32, false);
    for (rank, other) in others.iter_mut().enumerate() {
        if other.is_down() {
            // A party carries one member at a time.
            other.locomotion.gait = Gait::Avoiding;
            continue;
        }
        let offset = other.motion.place.at - here.at;
        let rise = |at: &Motion| {
            site.plan.height(site.mesh().surface_of(at.place.cell), site.plan.global(at.place.at))
        };
        let distance = offset.extend(2.0 * (rise(other.motion) - rise(slowest.motion))).length();
        let is_near = distance < rules.straggle && site.is_clear(other.motion.place, spot);
        let is_parted =
            if is_under_way { !is_near || slowest.route.stranded } else { slowest.is_down() };
        other.companion.parted = if is_parted { other.companion.parted + seconds } else { 0.0 };
        if distance > 2.0 * rules.straggle {
            other.stimuli.add(Situation::Separation, seconds);
        }
        let along = offset.dot(onward);
        let part = if !is_under_way && !slowest.is_down() || other.companion.parted > rules.patience
        {
            Part::Alone
        } else if slowest.is_down() {
            is_helped |= is_near && distance < ARMS_LENGTH;
            let behind = Spot { at: here.at - onward * 0.3, ..spot };
            Part::Help(if site.is_clear(here, behind) { behind } else { spot })
        } else if along > 1.0 && distance < 3.0 * rules.straggle || is_held && is_near {
            // Going back for the slowest would mean pushing against everyone else.
            Part::Wait
        } else {
            lag = lag.max(distance);
            let place =
                Vec2::new(-((rank / 2) as f32), if rank % 2 == 0 { 1.0 } else { -1.0 }) * SPACING;
            let aim = Spot { at: here.at + onward.rotate(place + Vec2::X * AIM_AHEAD), ..spot };
            let speed = slowest.steering.speed * (1.0 + 0.5 * (place.x - along)).max(0.3);
            match is_near && site.is_clear(here, aim) && site.is_clear(other.motion.place, aim) {
                true => Part::Beside(aim, (speed / other.steering.speed).min(1.0)),
                false => Part::Join(spot),
            }
        };
        other.companion.part = part;
    }
    let part = match lag / rules.straggle {
        _ if slowest.is_down() => {
            slowest.locomotion.gait = if is_helped { Gait::Carried } else { Gait::Avoiding };
            if is_helped {
                Part::Lead(rules.carrying_speed / slowest.steering.speed)
            } else {
                Part::Wait
            }
        }
        _ if others.is_empty() || !is_under_way => Part::Alone,
        2.0.. => Part::Wait,
        lag => Part::Lead(if lag > 1.0 { 0.5 } else { 1.0 }),
    };
    slowest.companion.part = part;
}

fn play_parts(mut people: Query<(&Companion, &mut Proposals)>) {
    for (companion, mut proposals) in &mut people {
        let own = *proposals.leading();
        let (destination, pace, reason) = match companion.part {
            Part::Help(spot) => (Destination::Through(spot), 1.0, "helping one who cannot go on"),
            Part::Alone => continue,
            // Whoever has yet to set off, or is in some queue, stays there.
            _ if !own.destination.is_journey() => continue,
            Part::Lead(pace) => (own.destination, pace, "leading their party"),
            Part::Beside(spot, pace) => {
                (Destination::Through(spot), pace, "walking with their party")
            }
            Part::Wait => (Destination::Nowhere, 1.0, "waiting for their party"),
            Part::Join(spot) => (Destination::Through(spot), 1.0, "going to their party"),
        };
        proposals.offer(
            Proposal::new(Priority::PARTY, destination, reason)
                .serving(&own)
                .at_pace(own.pace * pace)
                .under_way(),
        );
    }
}
