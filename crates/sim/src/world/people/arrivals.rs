//! People enter when they are due and there is room; until then they wait, and are counted.

use std::sync::Arc;

use bevy_ecs::bundle::NoBundleEffect;
use throng_geometry::mesh::Place;
use throng_model::aid::Aid;
use throng_model::distribution::Distribution;
use throng_model::frame::{PersonId, Posture};
use throng_model::intervention::Intervention;
use throng_model::random::{Digest, Stream};
use throng_scene::Scene;
use throng_scene::group::{Group, RADII, SPEEDS};
use throng_scene::placement::{MOST_PEOPLE, Placement, Spots, Timing};

use super::room::{Attempt, Sampler, Taken};
use super::{Body, Itinerary, Journey, Locomotion, Motion, Person, Roster, Steering};
use crate::prelude::*;
use crate::world::site::{Site, Spot};
use crate::world::{ActiveScene, BeatClock, Clock, HooksApp, Phase, SnapshotApp, Step};

/// Enough to find one of the last gaps at the densest scatter.
const SCATTER_TRIES: usize = 20_000;

pub(super) fn plugin(app: &mut App) {
    let scene = app.world().resource::<ActiveScene>();
    let mut arrivals = Arrivals::default();
    for (index, group) in (0..).zip(&scene.groups) {
        arrivals.add(scene, index, group.placement.clone(), group.start);
    }
    app.insert_resource(arrivals)
        .init_resource::<Newcomers>()
        .snapshot_resource::<Arrivals>(|arrivals| size_of_val(&arrivals.batches[..]))
        .on_intervention(add_people)
        .add_systems(Step, admit.in_set(Phase::Arrive));
}

/// Those who entered in this beat, in order of id.
#[derive(Resource, Default, Deref)]
pub struct Newcomers(Vec<Entity>);

/// Everyone who has yet to enter.
#[derive(Resource, Clone, Default)]
pub struct Arrivals {
    batches: Vec<Batch>,
    /// How many people have been given an id, in all and by group.
    numbered: u32,
    numbered_by_group: Vec<u32>,
}

/// People of one group who enter in turn, in one way.
#[derive(Clone)]
struct Batch {
    group: u32,
    first_id: u32,
    first_index: u32,
    entered: u32,
    start: f64,
    placement: Placement,
    /// When each is due after `start`, unless that follows from their number.
    times: Arc<[f64]>,
    sampler: Option<Arc<Sampler>>,
    /// For each person, an index into the group's personalities and one into its builds.
    kinds: Arc<[[u16; 2]]>,
}

impl Arrivals {
    pub fn waiting(&self) -> u64 {
        self.batches.iter().map(|batch| u64::from(batch.placement.count - batch.entered)).sum()
    }

    pub fn are_due(&self, time: f64) -> bool {
        self.batches.iter().any(|batch| batch.overdue(time).is_some())
    }

    /// The group and the personality of each person who waits.
    pub fn still_to_come(&self) -> impl Iterator<Item = (u32, u32)> {
        self.batches.iter().flat_map(|batch| {
            batch.kinds[batch.entered as usize..].iter().map(|kinds| (batch.group, kinds[0].into()))
        })
    }

    pub fn groups_to_come(&self) -> impl Iterator<Item = u32> {
        let waiting = self.batches.iter().filter(|batch| batch.entered < batch.placement.count);
        waiting.map(|batch| batch.group)
    }

    /// The id of the next person to be added.
    pub fn next_id(&self) -> PersonId {
        PersonId(self.numbered + 1)
    }

    /// Adds people like those of `group`, who are due from `start`.
    pub fn add(&mut self, scene: &Scene, group: u32, mut placement: Placement, start: f64) {
        self.numbered_by_group.resize(scene.groups.len(), 0);
        placement.count = placement.count.min(MOST_PEOPLE - self.numbered);
        let (like, count) = (&scene.groups[group as usize], placement.count);
        let first_index = self.numbered_by_group[group as usize];
        let key = key(scene, group, first_index);
        let deal =
            |purpose, shares: Vec<f64>| Stream::new(key, purpose).deal(&shares, count as usize);
        let personalities =
            deal("personalities", like.personalities.iter().map(|mix| mix.1).collect());
        let mut builds = deal("builds", like.builds.iter().map(|build| build.share).collect());
        if first_index == 0 {
            seat_wheelchairs(scene, like, &mut builds);
        }
        let personalities =
            personalities.into_iter().map(|dealt| like.personalities[usize::from(dealt)].0 as u16);
        self.batches.push(Batch {
            group,
            first_id: self.numbered + 1,
            first_index,
            entered: 0,
            start,
            sampler: match &placement.spots {
                Spots::Given(_) => None,
                Spots::Within(zone) => Some(Arc::new(Sampler::new(zone, scene.plan.origin))),
            },
            times: placement.timing.times(count, &mut Stream::new(key, "times")).into(),
            placement,
            kinds: personalities.zip(builds).map(<[u16; 2]>::from).collect(),
        });
        // Those with places of their own come first, so that nobody is scattered onto them.
        self.batches.sort_by_key(|batch| batch.sampler.is_some());
        self.numbered += count;
        self.numbered_by_group[group as usize] += count;
    }
}

/// Moves the wheelchair users among `builds` to the seats that are nearest the level of their floor.
fn seat_wheelchairs(scene: &Scene, group: &Group, builds: &mut [u16]) {
    let Some((floor, seats)) =
        group.seats.as_ref().filter(|(_, seats)| seats.len() == builds.len())
    else {
        return;
    };
    let rake = |&seat: &usize| {
        scene.plan.in_rows(*floor, seats[seat].at).map_or(0.0, |(_, place)| place.height.abs())
    };
    let mut lowest: Vec<usize> = (0..seats.len()).collect();
    lowest.sort_by(|a, b| rake(a).total_cmp(&rake(b)));
    let mut given = 0;
    for (rank, &seat) in lowest.iter().enumerate() {
        if group.builds[usize::from(builds[seat])].wheelchair {
            builds.swap(lowest[given], lowest[rank]);
            given += 1;
        }
    }
}

fn key(scene: &Scene, group: u32, index: u32) -> u64 {
    Digest(scene.seed).with_text(&scene.groups[group as usize].name).with(index.into()).0
}

impl Batch {
    /// For how long the next person has been due, if they are.
    fn overdue(&self, time: f64) -> Option<f64> {
        if self.entered >= self.placement.count {
            return None;
        }
        let delay = match &self.placement.timing {
            Timing::AtOnce => 0.0,
            Timing::Steady(rate) => f64::from(self.entered) / rate,
            _ => self.times[self.entered as usize],
        };
        Some(time - self.start - delay).filter(|&overdue| overdue > -1e-9)
    }

    fn next_person(&self, scene: &Scene) -> (Person, Body) {
        let [personality, build] = self.kinds[self.entered as usize].map(usize::from);
        let index = self.first_index + self.entered;
        let person = Person {
            id: PersonId(self.first_id + self.entered),
            group: self.group,
            personality: personality as u32,
            index,
            key: key(scene, self.group, index),
        };
        let group = &scene.groups[self.group as usize];
        let build = &group.builds[build];
        let briskness = scene.personalities[personality].speed / Body::TYPICAL.speed;
        let speed = |spread: Distribution| {
            let (slowest, fastest) = spread.plausible_speeds().into_inner();
            let limits = slowest.max(*SPEEDS.start())..=fastest.min(*SPEEDS.end());
            spread.draw(&mut person.stream("speed"), limits)
        };
        let body = Body {
            radius: build.radius.draw(&mut person.stream("radius"), RADII),
            stature: build.stature.draw(&mut person.stream("stature"), 0.5..=2.5),
            speed: group.speed.map_or_else(|| speed(build.speed) * briskness, speed),
            downstairs: build.downstairs,
            upstairs: build.upstairs,
            wheelchair: build.wheelchair,
            child: build.child,
            aid: group.response.need.map(|need| need.aid),
            has_keys: group.response.team.is_some(),
            is_masked: group.response.are_firefighters(),
        };
        (person, body)
    }

    fn find_room(
        &self,
        site: &Site,
        taken: &Taken,
        clock: &BeatClock,
        person: &Person,
        radius: f32,
    ) -> Option<Place> {
        let sampler = match (&self.placement.spots, &self.sampler) {
            (Spots::Given(points), _) => {
                let at = site.plan.local(points[self.entered as usize]);
                return site.locate(Spot { surface: self.placement.floor as u32, at });
            }
            (_, sampler) => sampler.as_ref()?,
        };
        let beats_late = (self.overdue(clock.time())? / clock.beat) as u64;
        let stream = &mut person.stream_on("place", beats_late);
        let squeezes = match self.placement.timing {
            Timing::AtOnce if beats_late == 0 => SCATTER_TRIES,
            Timing::AtOnce => 30,
            _ => 0,
        };
        let mut attempts =
            [Attempt::at_ease(radius), Attempt::squeezed(radius, squeezes)].into_iter();
        // In a crowded zone, the gaps left between people at ease would be too small for the rest.
        if self.is_crowded(radius) {
            attempts.next();
        }
        attempts.find_map(|attempt| sampler.find(site, taken, stream, attempt))
    }

    fn is_crowded(&self, radius: f32) -> bool {
        let (Spots::Within(zone), Timing::AtOnce) = (&self.placement.spots, &self.placement.timing)
        else {
            return false;
        };
        let covered =
            f64::from(self.placement.count) * std::f64::consts::PI * f64::from(radius * radius);
        covered > 0.45 * zone.size
    }
}

pub fn admit(
    mut commands: Commands,
    (scene, site, clock): (Res<ActiveScene>, Res<Site>, Res<BeatClock>),
    (mut arrivals, mut newcomers): (ResMut<Arrivals>, ResMut<Newcomers>),
    present: Query<(&Motion, &Body)>,
) {
    newcomers.0 = Vec::new();
    let time = clock.time();
    arrivals.batches.retain(|batch| batch.entered < batch.placement.count);
    let due = arrivals.batches.iter().filter(|batch| batch.overdue(time).is_some());
    let boxes: Vec<_> =
        due.filter_map(|batch| Some(batch.sampler.as_ref()?.surroundings())).collect();
    let mut taken = Taken::default();
    if !boxes.is_empty() {
        let is_near =
            |at: Vec2| boxes.iter().any(|&(low, high)| at.cmpge(low).all() && at.cmple(high).all());
        for (motion, body) in present.iter().filter(|(motion, _)| is_near(motion.place.at)) {
            taken.add(site.spot(motion.place), body.radius);
        }
    }
    let mut placed = Vec::new();
    for batch in &mut arrivals.batches {
        while batch.overdue(time).is_some() {
            let (person, body) = batch.next_person(&scene);
            let Some(place) = batch.find_room(&site, &taken, &clock, &person, body.radius) else {
                break;
            };
            taken.add(site.spot(place), body.radius);
            batch.entered += 1;
            placed.push((person, body, place));
        }
    }
    if !placed.is_empty() {
        placed.sort_by_cached_key(|&(.., place)| site.storage_order(place));
        commands.queue(move |world: &mut World| enter(world, placed, time));
    }
}

/// One command for all, as a command each would keep a second copy of a large crowd in its queue.
fn enter(world: &mut World, placed: Vec<(Person, Body, Place)>, time: f64) {
    let (scene, site) = (world.resource::<ActiveScene>().clone(), world.resource::<Site>().clone());
    let bundles = placed
        .iter()
        .map(|&(person, body, place)| bundle((&scene, &site, time), person, body, place));
    let ids = placed.iter().map(|(person, ..)| person.id);
    let mut entered: Vec<_> = ids.zip(world.spawn_batch(bundles)).collect();
    entered.sort_unstable_by_key(|&(id, _)| id);
    world.resource_mut::<Newcomers>().0.extend(entered.iter().map(|&(_, entity)| entity));
    world.resource_mut::<Roster>().extend(entered);
}

fn bundle(
    (scene, site, time): (&Scene, &Site, f64),
    person: Person,
    body: Body,
    place: Place,
) -> impl Bundle<Effect: NoBundleEffect> + use<> {
    let (sine, cosine) =
        libm::sincosf(person.stream("heading").between(0.0, std::f32::consts::TAU));
    let (here, seat) = (site.spot(place), person.seat(scene));
    let facing = seat.filter(|&(seat, _)| seat == here).map(|(_, facing)| facing);
    let posture = body.aid.map(Aid::posture).filter(|&posture| posture != Posture::Upright);
    let locomotion = match (posture.or(body.wheelchair.then_some(Posture::Seated)), facing) {
        (Some(posture), _) => Locomotion { posture, ..Default::default() },
        (None, Some(_)) => Locomotion::SITTING,
        (None, None) => Locomotion::default(),
    };
    (
        person,
        body,
        Journey::new(time, here.surface),
        Motion { place, velocity: Vec2::ZERO, heading: facing.unwrap_or(Vec2::new(cosine, sine)) },
        Steering::calm(&scene.personalities[person.personality as usize], &body),
        locomotion,
        Itinerary::new(
            &scene.groups[person.group as usize].goal,
            seat.map_or(here, |(seat, _)| seat),
        ),
    )
}

fn add_people(world: &mut World, intervention: &Intervention) {
    let Intervention::AddPeople { count, area, group, floor } = intervention else {
        return;
    };
    let scene = world.resource::<ActiveScene>().clone();
    let group = group.as_ref().and_then(|name| scene.names.index("group", name));
    let floor = scene.floor_under(floor, area);
    let zone = scene.checker().zone("", area, floor, &scene.plan.floors);
    let placement = Placement {
        count: *count,
        floor,
        spots: Spots::Within(Arc::new(zone)),
        timing: Timing::AtOnce,
    };
    let now = world.resource::<Clock>().time();
    let group = group.unwrap_or(scene.groups.len() - 1) as u32;
    world.resource_mut::<Arrivals>().add(&scene, group, placement, now);
}
