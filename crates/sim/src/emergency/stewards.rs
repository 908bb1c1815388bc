//! Stewards, who sweep rooms, stand at posts, and rouse and direct everyone in earshot.

use std::sync::Arc;

use throng_model::frame::{PersonId, Posture};
use throng_model::intervention::Intervention;
use throng_scene::placement::{Placement, Spots, Timing};

use super::Errand;
use super::readiness::{Cue, Readiness, UNBEARABLE};
use crate::hazard::Exposure;
use crate::mind::Steward;
use crate::navigation::Route;
use crate::people::{Arrivals, Carriage, Destination, Motion, Newcomers, Person, Reasons, Target};
use crate::perception::{Crowd, Member};
use crate::prelude::*;
use crate::site::{Site, Spot};
use crate::{Clock, HooksApp, Pass, Script, SnapshotApp, Step};

/// How often a steward speaks and looks round, in seconds.
const INTERVAL: f32 = 0.5;

/// A steward this near their post holds it, as somebody may lie on the very spot.
const AT_POST: f32 = 1.0;

/// A metre between floors counts as this many on the level, in finding the nearest steward.
const CLIMB: f32 = 10.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Summons>()
        .snapshot_resource::<Summons>(|_| 0)
        .snapshot_component::<Duty>()
        .on_intervention(send)
        .add_systems(Step, appoint.in_set(Pass::Appoint));
}

#[derive(Component, Clone, Copy, Debug, Default)]
pub(super) struct Duty {
    /// The exit that they send people to.
    exit: Option<u32>,
    /// Where they have been sent to stand, before any rooms.
    pub post: Option<Spot>,
    /// How many of their group's rooms they have cleared.
    cleared: u32,
    /// The person, or the spot, that they walk to in the present room.
    aim: Option<Spot>,
    /// When they last had somebody to tell.
    busy_at: f32,
}

/// The duties of stewards who have been called in, and have yet to enter.
#[derive(Resource, Clone, Default)]
struct Summons(Vec<(PersonId, Duty)>);

fn appoint(
    mut commands: Commands,
    (scene, newcomers, mut summons): (Res<Script>, Res<Newcomers>, ResMut<Summons>),
    people: Query<(Entity, &Person)>,
) {
    for (entity, person) in people.iter_many(newcomers.iter()) {
        let group = &scene.groups[person.group as usize];
        let (response, is_steward) =
            (&group.response, group.mind.steward || group.response.has_duty());
        let called =
            summons.0.extract_if(.., |(id, _)| *id == person.id).next().map(|(_, duty)| duty);
        if let Some(duty) =
            called.or(is_steward.then(|| Duty { exit: response.directs_to, ..Default::default() }))
        {
            commands.entity(entity).insert((duty, Steward));
        }
    }
}

/// Posts the nearest steward who has no post, or a new one.
fn send(world: &mut World, intervention: &Intervention) {
    let Intervention::SendSteward { at, floor, exit } = intervention else {
        return;
    };
    let (scene, site) = (world.resource::<Script>().clone(), world.resource::<Site>().clone());
    let (floor, time) = (scene.names.floor(floor), world.resource::<Clock>().time());
    let post = Spot { surface: floor as u32, at: scene.plan.local(*at) };
    let exit =
        exit.as_ref().and_then(|name| scene.names.index("exit", name)).map(|exit| exit as u32);
    let distance = |motion: &Motion| {
        let own = &scene.plan.floors[scene.plan.floor_of(site.spot(motion.place).surface as usize)];
        motion.place.at.distance(post.at)
            + CLIMB * (own.elevation - scene.plan.floors[floor].elevation).abs()
    };
    let mut stewards = world.query::<(&Person, &Motion, &Carriage, &mut Duty)>();
    let free = stewards
        .iter_mut(world)
        .filter(|(.., carriage, duty)| carriage.posture != Posture::Down && duty.post.is_none());
    let nearest =
        free.min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)).then(a.0.id.cmp(&b.0.id)));
    let posted = |duty: Duty| Duty {
        exit: exit.or(duty.exit),
        post: Some(post),
        busy_at: time as f32,
        ..duty
    };
    if let Some((.., mut duty)) = nearest {
        *duty = posted(*duty);
        return;
    }
    let placement = Placement {
        count: 1,
        floor,
        spots: Spots::Given(Arc::new([(*at).into()])),
        timing: Timing::AtOnce,
    };
    let mut arrivals = world.resource_mut::<Arrivals>();
    let id = arrivals.next_id();
    arrivals.add(&scene, scene.groups.len() as u32 - 1, placement, time);
    world.resource_mut::<Summons>().0.push((id, posted(Duty::default())));
}

/// Stewards at work tell everyone whom they can see within earshot.
pub(super) fn rouse(
    (site, crowd, parameters, clock): (Res<Site>, Res<Crowd>, Res<Tuning>, Res<Clock>),
    stewards: Query<(Entity, &Person, &Motion, &Carriage, &Duty)>,
    mut people: Query<(&mut Readiness, Has<Duty>)>,
) {
    let rules = &parameters.response;
    let mut speakers: Vec<_> = stewards
        .iter()
        .filter(|(_, person, _, carriage, _)| {
            carriage.posture != Posture::Down
                && person.is_turn(clock.tick, clock.steps_in(INTERVAL))
        })
        .filter(|(entity, .., duty)| {
            duty.post.is_some() || people.get(*entity).is_ok_and(|(own, _)| own.gone)
        })
        .collect();
    speakers.sort_unstable_by_key(|(_, person, ..)| person.id);
    for (_, _, motion, _, duty) in speakers {
        for member in
            crowd.within(site.spot(motion.place), rules.earshot).map(|slot| &crowd.members[slot])
        {
            let Ok((mut readiness, is_steward)) = people.get_mut(member.entity) else {
                continue;
            };
            // People heed one steward's directions, or two would send them to and fro.
            let is_news = !readiness.told || duty.exit.is_some() && !readiness.directed;
            if is_news && !is_steward && site.sees(motion.place, member.spot()) {
                readiness.take(Cue::Steward, clock.time(), rules);
                readiness.sent_to = duty.exit.or(readiness.sent_to);
                (readiness.told, readiness.directed) =
                    (true, readiness.directed || duty.exit.is_some());
            }
        }
    }
}

type OnDuty<'a> = (
    (Entity, &'a Person, &'a Motion, &'a Route, Option<&'a Exposure>),
    (&'a mut Duty, &'a mut Destination, &'a mut Reasons),
);

/// A steward stays at a post or in a room until it has emptied, and then goes on to the next.
pub(super) fn do_rounds(
    (scene, site, crowd): (Res<Script>, Res<Site>, Res<Crowd>),
    (parameters, clock): (Res<Tuning>, Res<Clock>),
    mut stewards: Query<OnDuty>,
    people: Query<(&Readiness, &Carriage, &Errand, Has<Duty>)>,
) {
    let time = clock.time() as f32;
    // Whether each person who still needs a steward has been told by one.
    let needs = |member: &Member| {
        let (readiness, carriage, errand, is_steward) = people.get(member.entity).ok()?;
        let stays = is_steward || carriage.posture == Posture::Down || errand.is_done();
        (!stays && !member.ghost).then_some(readiness.told)
    };
    for ((entity, person, motion, route, exposure), (mut duty, mut destination, mut reasons)) in
        &mut stewards
    {
        let rooms = &scene.groups[person.group as usize].response.sweep;
        let is_at_work = people.get(entity).is_ok_and(|(own, ..)| own.gone);
        let room = rooms.get(duty.cleared as usize).copied().filter(|_| is_at_work);
        if duty.post.is_none() && room.is_none() {
            continue;
        }
        if person.is_turn(clock.tick, clock.steps_in(INTERVAL)) {
            let is_driven_off =
                exposure.is_some_and(|exposure| exposure.menace >= UNBEARABLE) || route.stranded;
            let is_done = match (duty.post, room) {
                (Some(post), _) => {
                    let mut near = crowd.within(post, parameters.routing.notice_range);
                    let here = site.spot(motion.place);
                    let is_there =
                        here.surface == post.surface && here.at.distance(post.at) < AT_POST;
                    if !is_there || near.any(|slot| needs(&crowd.members[slot]).is_some()) {
                        duty.busy_at = time;
                    }
                    time - duty.busy_at > parameters.response.patience
                }
                (None, room) => room.is_some_and(|room| {
                    let area = &site.ground.zones[room as usize].inside;
                    let inside = crowd.members.iter().filter(|member| area.contains(member.place));
                    let left: Vec<_> =
                        inside.filter_map(|member| Some((member, needs(member)?))).collect();
                    duty.look_round(
                        &site,
                        motion,
                        area.contains(motion.place),
                        &left,
                        time,
                        parameters.response.patience,
                    )
                }),
            };
            if is_done || is_driven_off {
                reasons.note(
                    clock.time(),
                    if is_done {
                        "nobody left to tell: moving on"
                    } else {
                        "driven back: moving on"
                    },
                );
                duty.cleared += u32::from(duty.post.take().is_none());
                duty.aim = None;
                continue;
            }
        }
        *destination = match (duty.post.or(duty.aim), room) {
            (Some(spot), _) => Destination::Stop(spot),
            (None, room) => {
                room.map_or(*destination, |room| Destination::Target(Target::Zone(room)))
            }
        };
    }
}

impl Duty {
    /// Picks whom to go to among those `left` in the room, and gives whether the room is done.
    fn look_round(
        &mut self,
        site: &Site,
        motion: &Motion,
        is_inside: bool,
        left: &[(&Member, bool)],
        time: f32,
        patience: f32,
    ) -> bool {
        if !is_inside && self.aim.is_none() {
            self.busy_at = time;
            return false;
        }
        let distance = |member: &Member| member.place.at.distance(motion.place.at);
        let untold = left.iter().filter(|(_, told)| !told).map(|&(member, _)| member);
        match untold.min_by(|a, b| distance(a).total_cmp(&distance(b)).then(a.id.cmp(&b.id))) {
            Some(member) => (self.aim, self.busy_at) = (Some(member.spot()), time),
            None if self.busy_at + 2.0 * INTERVAL > time => {
                self.aim = Some(site.spot(motion.place))
            }
            None => {}
        }
        left.is_empty() || time - self.busy_at > patience
    }
}
