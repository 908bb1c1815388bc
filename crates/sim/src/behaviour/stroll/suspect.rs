//! The one who does not stroll. They are of the same group as the rest, with the same kind of body.

use glam::DVec2;
use throng_model::frame::PersonId;
use throng_model::parameters::Strolling;
use throng_model::random::Stream;
use throng_model::town::Class;
use throng_scene::Scene;
use throng_scene::group::Group;
use throng_scene::town::stroll::Oddity;
use throng_trips::NodeId;

use super::streets::{Streets, Towns};
use super::stroller::{Stroller, is_strolling};
use crate::behaviour::{Priority, Proposal, Proposals};
use crate::perception::KnownBlockages;
use crate::prelude::*;
use crate::world::people::{Body, Destination, Itinerary, Motion, Person, Roster};
use crate::world::site::{Site, Spot};
use crate::world::{ActiveScene, BeatClock, SnapshotApp};

/// A follower who has fallen behind outpaces their quarry by this much at most, so as not to be seen to.
const HURRY: f32 = 1.15;

pub(super) fn plugin(app: &mut App) {
    let suspect = Suspect::cast(app.world().resource::<ActiveScene>());
    app.insert_resource(suspect).snapshot_resource::<Suspect>(|_| 0);
}

#[derive(Resource, Clone, Debug)]
pub(super) struct Suspect {
    group: u32,
    index: u32,
    pub oddity: Oddity,
    /// Known once they have entered.
    pub id: Option<PersonId>,
    pub quarry: Option<PersonId>,
    /// The place that they loiter at or circle, and the node nearest to it.
    pub haunt: Option<(DVec2, NodeId)>,
}

impl Suspect {
    /// Who it is and what they do depend on the seed alone.
    fn cast(scene: &Scene) -> Self {
        let group = scene.groups.iter().position(Group::hides_a_stranger).unwrap_or_default();
        let oddities =
            scene.groups[group].goal.stroll.as_ref().map_or(&[][..], |stroll| &stroll.stranger);
        let mut random = Stream::new(scene.seed, "stranger");
        Self {
            group: group as u32,
            index: random.below(scene.groups[group].placement.count as usize) as u32,
            oddity: oddities[random.below(oddities.len())],
            id: None,
            quarry: None,
            haunt: None,
        }
    }

    /// Gives them their next way round or about their haunt.
    fn lead(
        &mut self,
        person: &Person,
        own: &mut Stroller,
        (streets, here): (Streets, Spot),
        now: f32,
        numbers: &Strolling,
    ) {
        let Some((place, node)) = self.haunt else {
            return;
        };
        if self.oddity == Oddity::Circle {
            match streets.network.circuit(node, place) {
                Some(way) => return own.take(way),
                None => self.oddity = Oddity::Loiter,
            }
        }
        let mut random = person.stream_on("loiter", own.trips.into());
        let near = streets.network.near(streets.network.point(node), numbers.loiter_range.into());
        if streets.spot(node).at.distance(here.at) < 2.0 * numbers.loiter_range {
            own.rest = Some((here, now + numbers.loiter_pause * random.between(0.3, 1.7)));
        }
        own.take(vec![near[random.below(near.len())]]);
    }
}

/// The nearest shop or amenity, or failing that the nearest building, that has a street near it.
fn choose_haunt(streets: Streets, here: Spot) -> Option<(DVec2, NodeId)> {
    let plan = &streets.site.plan;
    let (map, here) =
        (plan.floors.get(here.surface as usize)?.town.as_ref()?, plan.global(here.at));
    let nearest = |classes: &[Class]| {
        let places = classes.iter().flat_map(|&class| &map.places[class as usize]);
        places.copied().min_by(|a, b| a.distance(here).total_cmp(&b.distance(here)))
    };
    let choices =
        [nearest(&[Class::Shop, Class::Amenity]), nearest(&[Class::Building]), Some(here)];
    choices
        .into_iter()
        .flatten()
        .find_map(|place| Some((place, *streets.network.near(place, 60.0).first()?)))
}

type Seen =
    (&'static Person, &'static Body, &'static Motion, &'static KnownBlockages, &'static Itinerary);

pub(super) fn act(
    (site, towns, roster): (Res<Site>, Res<Towns>, Res<Roster>),
    (clock, parameters, mut suspect): (Res<BeatClock>, Res<Tuning>, ResMut<Suspect>),
    people: Query<Seen>,
    mut own: Query<(&mut Stroller, &mut Proposals)>,
) {
    if suspect.id.is_none() {
        let is_cast =
            |person: &&Person| (person.group, person.index) == (suspect.group, suspect.index);
        suspect.id = people.iter().map(|seen| seen.0).find(is_cast).map(|person| person.id);
    }
    let Some(entity) = suspect.id.and_then(|id| roster.find(id)) else {
        return;
    };
    let (Ok((person, body, motion, known, itinerary)), Ok((mut own, mut proposals))) =
        (people.get(entity), own.get_mut(entity))
    else {
        return;
    };
    // With danger about, they make off like anyone else.
    own.is_led = is_strolling(itinerary, &site)
        && known.blockages().iter().all(|known| known.disc().is_none());
    let here = site.spot(motion.place);
    let Some(streets) = towns.streets(&site, here.surface as usize).filter(|_| own.is_led) else {
        return;
    };
    if suspect.oddity != Oddity::Follow {
        if suspect.haunt.is_none() {
            suspect.haunt = choose_haunt(streets, here);
            own.stop();
        }
        if own.is_at_end() {
            suspect.lead(
                person,
                &mut own,
                (streets, here),
                clock.time() as f32,
                &parameters.strolling,
            );
        }
        return;
    }
    let find = |id: Option<PersonId>| people.get(roster.find(id?)?).ok();
    if find(suspect.quarry).is_none() {
        // The nearest of those whom they can keep up with, or else the nearest.
        let others =
            people.iter().filter(|other| other.0.group == person.group && other.0.id != person.id);
        let rank = |other: &(&Person, &Body, &Motion, &KnownBlockages, &Itinerary)| {
            (other.1.speed > body.speed, other.2.place.at.distance(here.at).to_bits(), other.0.id)
        };
        suspect.quarry = others.min_by_key(rank).map(|other| other.0.id);
    }
    own.is_led = suspect.quarry.is_some();
    if let Some((_, their_body, quarry, ..)) = find(suspect.quarry) {
        own.stop();
        let slack = quarry.place.at.distance(here.at) / parameters.strolling.follow_gap - 0.6;
        let destination = if slack > 0.1 {
            Destination::Through(site.spot(quarry.place))
        } else {
            Destination::Nowhere
        };
        let pace = (slack * 2.5).clamp(0.4, HURRY) * (their_body.speed / body.speed).max(1.0);
        // The same reason as everyone else's, or inspecting them would give them away.
        proposals.offer(Proposal::new(Priority::STROLL, destination, "strolling").at_pace(pace));
    }
}
