//! One of a party, as the others see them when they confer.

use bevy_ecs::query::QueryData;
use throng_model::frame::Posture;
use throng_model::parameters::Parameters;

use super::{Companion, Part};
use crate::behaviour::evacuation::{ALARMING, PreMovement};
use crate::behaviour::steward::Steward;
use crate::behaviour::venue::visitor::Visitor;
use crate::behaviour::wayfinding::Stranger;
use crate::behaviour::{Directions, Priority, Proposals};
use crate::emotion::turn_length;
use crate::hazard::Exposure;
use crate::perception::Crowd;
use crate::prelude::*;
use crate::world::BeatClock;
use crate::world::people::{
    Body, Intent, Itinerary, Locomotion, Motion, Person, Route, Steering, Stimuli,
};
use crate::world::site::{Site, Spot};

/// It is crowded with this many outsiders within this many metres.
const CROWDED: (usize, f32) = (2, 1.5);
/// Nobody can pass somebody who is this near a wall on both sides, or this near a bottleneck.
const NARROW: f32 = 0.6;
const DOORWAY: f32 = 1.5;

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Member {
    pub entity: Entity,
    pub person: &'static Person,
    pub body: &'static Body,
    pub steering: &'static Steering,
    pub motion: &'static Motion,
    pub intent: &'static Intent,
    pub route: &'static Route,
    pub proposals: &'static Proposals,
    directions: &'static Directions,
    visitor: Option<&'static Visitor>,
    exposure: Option<&'static Exposure>,
    is_steward: Has<Steward>,
    pub stranger: Option<&'static mut Stranger>,
    pub pre_movement: Option<&'static mut PreMovement>,
    pub companion: &'static mut Companion,
    pub locomotion: &'static mut Locomotion,
    pub itinerary: &'static mut Itinerary,
    pub stimuli: &'static mut Stimuli,
}

/// How far somebody has got: the services that they have passed, and then their visits.
pub type Stage = Option<(u8, u32)>;

impl MemberItem<'_, '_> {
    pub fn is_down(&self) -> bool {
        self.locomotion.posture == Posture::Down
    }

    pub fn is_leaving(&self) -> bool {
        matches!(*self.itinerary, Itinerary::Leaving(_))
    }

    pub fn is_at_venue(&self) -> bool {
        self.proposals.leading().priority == Priority::VENUE
    }

    /// Whether they are on a journey that the party can share.
    pub fn travels(&self) -> bool {
        let own = self.proposals.leading();
        own.destination.is_journey() && own.priority <= Priority::SHELTER && !self.is_down()
    }

    pub fn gets_ready(&self) -> bool {
        self.pre_movement.as_ref().is_some_and(|own| own.alerted.is_some() && !own.gone)
    }

    /// Whether they are in a queue, at a stop, or getting ready to leave, and will come on after.
    pub fn is_delayed(&self) -> bool {
        let own = self.proposals.leading();
        let will_come = self.gets_ready()
            || own.is_under_way
            || matches!(*self.itinerary, Itinerary::Visiting { .. });
        will_come && !own.destination.is_journey() && !self.is_down()
    }

    /// The least for one who knows no way on, so that the others wait for them.
    pub fn stage(&self) -> Stage {
        let visits = match *self.itinerary {
            Itinerary::Staying(_) => 0,
            Itinerary::Heading { visit } | Itinerary::Visiting { visit, .. } => visit,
            Itinerary::Leaving(_) => u32::MAX,
        };
        // Those who are sent out pass no more services.
        let passed =
            self.visitor.filter(|_| !self.is_leaving()).map_or(u8::MAX, |visitor| visitor.passed);
        (!self.route.stranded).then_some((passed, visits))
    }

    /// The greatest leads. The way of a wheelchair suits everyone, and nobody else's need suit it.
    pub fn fitness_to_lead(&self, was_leading: bool) -> impl Ord + use<> {
        let knows_way = self.stranger.as_ref().is_none_or(|stranger| stranger.knows_way());
        let standing = [
            self.body.wheelchair,
            self.directions.is_followed,
            knows_way,
            self.is_steward,
            !self.body.child,
            was_leading,
        ];
        // Distances are positive, so their bits sort as they do.
        let to_go = self.companion.to_go.map_or(u32::MAX, f32::to_bits);
        (standing, std::cmp::Reverse((to_go, self.person.id)))
    }

    pub fn is_alarmed(&self) -> bool {
        self.exposure.is_some_and(|exposure| exposure.menace >= ALARMING)
    }

    pub fn play(&mut self, part: Part) {
        self.companion.part = part;
    }
}

/// What is the same for every party in one beat.
pub struct Meeting<'a> {
    pub site: &'a Site,
    pub crowd: &'a Crowd,
    pub clock: &'a BeatClock,
    pub parameters: &'a Parameters,
}

impl Meeting<'_> {
    pub fn seconds(&self) -> f32 {
        turn_length(self.clock).1
    }

    pub fn spot(&self, member: &MemberItem) -> Spot {
        self.site.spot(member.motion.place)
    }

    /// A metre of height counts for two.
    pub fn distance(&self, one: &MemberItem, other: &MemberItem) -> f32 {
        let plan = &self.site.plan;
        let [one, other] = [self.spot(one), self.spot(other)].map(|Spot { surface, at }| {
            at.extend(2.0 * plan.height(surface as usize, plan.global(at)))
        });
        one.distance(other)
    }

    pub fn is_within(&self, range: f32, one: &MemberItem, other: &MemberItem) -> bool {
        self.distance(one, other) < range && self.site.is_clear(one.motion.place, self.spot(other))
    }

    pub fn is_crowded(&self, member: &MemberItem, party: &[MemberItem]) -> bool {
        let near = self
            .crowd
            .near(self.crowd.slot_of(member.entity))
            .map(|slot| &self.crowd.members[slot]);
        let close =
            near.take_while(|other| other.place.at.distance(member.motion.place.at) < CROWDED.1);
        close.filter(|other| party.iter().all(|own| own.entity != other.entity)).count()
            >= CROWDED.0
    }

    /// Whether others could get past them if they stood still.
    pub fn has_room(&self, member: &MemberItem, party: &[MemberItem]) -> bool {
        let (site, spot) = (self.site, self.spot(member));
        let aside = member.companion.onward.perp() * NARROW;
        let is_free =
            |side: Vec2| site.is_clear(member.motion.place, Spot { at: spot.at + side, ..spot });
        site.plan.stair(spot.surface as usize).is_none()
            && !site.ground.bottlenecks.any_within(spot, DOORWAY)
            && (is_free(aside * 1.5) || is_free(-aside * 1.5) || is_free(aside) && is_free(-aside))
            && !self.is_crowded(member, party)
    }

    /// Counts this turn against their patience, and gives whether any is left.
    pub fn bears_with(&self, member: &mut MemberItem) -> bool {
        member.companion.waited += self.seconds();
        member.companion.waited <= self.parameters.company.patience
    }
}
