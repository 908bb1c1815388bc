//! Families, friends and classes. One of a party leads, and the others make for the same place.
//!
//! Each finds their own way there, so a party passes wherever single people do. Only those who are
//! ahead ever wait, for those behind, and only where they are in nobody's way.

mod care;
mod formation;
mod member;
mod parts;

use throng_model::frame::PersonId;
use throng_scene::mind::Party;

use super::{OwnBehaviourApp, Priority, Proposal, Proposals};
use crate::emotion::turn_length;
use crate::perception::Crowd;
use crate::prelude::*;
use crate::world::people::{Destination, Motion, Newcomers, Person, Steering};
use crate::world::site::{Site, Spot};
use crate::world::{ActiveScene, BeatClock, Phase, StateApp, Step};
use member::{Meeting, Member, MemberItem};

/// The parties of a group are made up along strips this wide, so that they start near each other.
const STRIP: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    app.add_state::<Companion>()
        .add_systems(Step, initialise.in_set(Phase::Initialise))
        .add_own_behaviour(Priority::PARTY, (confer, play_parts).chain());
}

#[derive(Component, Clone, Copy, Debug, Default, Serialize)]
pub struct Companion {
    /// The same for all of one party.
    pub party: (u32, u32),
    pub part: Part,
    /// Where the party is going. Routing finds the metres to go; none if they know no way there.
    pub bound: Destination,
    pub to_go: Option<f32>,
    /// The exit that a leader's present way ends at.
    pub exit: Option<u32>,
    /// The direction that keeps them beside the others, where there is room for that.
    pub abreast: Option<Vec2>,
    /// The speed that keeps them from drawing ahead.
    speed: Option<f32>,
    /// For how many seconds they have waited for the others, or gone to them, since they were together.
    waited: f32,
    /// For how many seconds they have tried in vain to move one who is down.
    tended: f32,
    /// The way that they last walked.
    onward: Vec2,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum Part {
    #[default]
    Alone,
    Leads,
    Follows {
        leader: PersonId,
        is_behind: bool,
    },
    Waits,
    Joins(Spot),
    Helps(Spot),
    IsCarried,
}

impl Companion {
    pub fn confers_at(&self, clock: &BeatClock) -> bool {
        PersonId(self.party.1).is_turn(clock.tick, turn_length(clock).0)
    }

    /// The share of a free speed that keeps them with their party.
    pub fn share_of(&self, free_speed: f32) -> f32 {
        self.speed.map_or(1.0, |speed| (speed / free_speed).min(1.0))
    }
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
        // Those with seats are in the order of their rows.
        if scene.groups[group[0].1.group as usize].seats.is_none() {
            group.sort_by_key(|(_, _, motion)| along_strips(motion));
        }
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

fn confer(
    (site, crowd, clock, parameters): (Res<Site>, Res<Crowd>, Res<BeatClock>, Res<Tuning>),
    mut people: Query<Member>,
) {
    let meeting = Meeting { site: &site, crowd: &crowd, clock: &clock, parameters: &parameters };
    let mut due: Vec<MemberItem> =
        people.iter_mut().filter(|one| one.companion.confers_at(&clock)).collect();
    due.sort_unstable_by_key(|one| (one.companion.party, one.person.id));
    for party in due.chunk_by_mut(|a, b| a.companion.party == b.companion.party) {
        meeting.share_out_parts(party);
    }
}

fn play_parts(parameters: Res<Tuning>, mut people: Query<(&Companion, &Steering, &mut Proposals)>) {
    for (companion, steering, mut proposals) in &mut people {
        let own = *proposals.leading();
        let offer = |destination, reason| {
            Proposal::new(Priority::PARTY, destination, reason).at_pace(own.pace)
        };
        proposals.offer(match companion.part {
            Part::Helps(spot) => offer(Destination::Through(spot), "helping one who cannot go on"),
            Part::Alone => continue,
            // They may have reached a stop or a queue since they conferred.
            _ if !own.destination.is_journey() => continue,
            Part::Waits => offer(Destination::Nowhere, "waiting for their party").serving(&own),
            Part::Joins(spot) => {
                offer(Destination::Through(spot), "going to their party").serving(&own)
            }
            Part::IsCarried => offer(own.destination, "being carried")
                .at_pace(parameters.company.carrying_speed / steering.speed),
            // Each has their own place in a queue or an audience.
            _ if own.priority == Priority::VENUE => continue,
            Part::Leads => offer(own.destination, "leading their party"),
            Part::Follows { .. } => offer(companion.bound, "walking with their party"),
        });
    }
}
