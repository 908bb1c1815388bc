//! In an emergency stewards sweep rooms, stand at posts, and rouse and direct everyone in earshot.

use throng_model::frame::Posture;

use super::Steward;
use crate::behaviour::evacuation::{Cue, PreMovement, Shelter, UNBEARABLE};
use crate::behaviour::{Authority, Directable, Directed, Priority, Proposal, Proposals};
use crate::hazard::Exposure;
use crate::perception::{Crowd, Member};
use crate::prelude::*;
use crate::world::people::{Destination, Locomotion, Motion, Person, Reasons, Route, Target};
use crate::world::site::{Overlay, Site};
use crate::world::{ActiveScene, BeatClock};

/// How often a steward speaks and looks round, in seconds.
const INTERVAL: f32 = 0.5;

/// A steward this near their post holds it, as somebody may lie on the very spot.
const AT_POST: f32 = 1.0;

/// Stewards at work tell everyone whom they can see within earshot.
pub fn rouse(
    (site, crowd, parameters, clock): (Res<Site>, Res<Crowd>, Res<Tuning>, Res<BeatClock>),
    stewards: Query<(Entity, &Person, &Motion, &Locomotion, &Steward)>,
    mut people: Query<(&mut PreMovement, Directable, Has<Steward>)>,
) {
    let rules = &parameters.response;
    let mut speakers: Vec<_> = stewards
        .iter()
        .filter(|(_, person, _, locomotion, _)| {
            locomotion.posture != Posture::Down
                && person.is_turn(clock.tick, clock.beats_in(INTERVAL))
        })
        .filter(|(entity, .., steward)| {
            steward.post.is_some() || people.get(*entity).is_ok_and(|(own, ..)| own.gone)
        })
        .collect();
    speakers.sort_unstable_by_key(|(_, person, ..)| person.id);
    for (_, _, motion, _, steward) in speakers {
        for member in
            crowd.within(site.spot(motion.place), rules.earshot).map(|slot| &crowd.members[slot])
        {
            let Ok((mut pre_movement, parts, is_steward)) = people.get_mut(member.entity) else {
                continue;
            };
            let mut directed = Directed::new(parts);
            // People heed one steward's directions, or two would send them to and fro.
            let is_directed = directed.directions.came_from(Authority::Steward);
            let is_news = !pre_movement.told || steward.exit.is_some() && !is_directed;
            if is_news && !is_steward && site.sees(motion.place, member.spot()) {
                pre_movement.take(Cue::Steward, clock.time(), rules);
                pre_movement.told = true;
                if let Some(exit) = steward.exit {
                    directed.direct(Target::Exit(exit), Authority::Steward, &site, clock.time());
                }
            }
        }
    }
}

type OnDuty<'a> = (
    (Entity, &'a Person, &'a Motion, &'a Route, Option<&'a Exposure>),
    (&'a mut Steward, &'a mut Proposals, &'a mut Reasons),
);

/// A steward stays at a post or in a room until it has emptied, and then goes on to the next.
pub(super) fn do_rounds(
    (scene, site, crowd): (Res<ActiveScene>, Res<Site>, Res<Crowd>),
    (parameters, clock): (Res<Tuning>, Res<BeatClock>),
    mut stewards: Query<OnDuty>,
    people: Query<(&PreMovement, &Locomotion, &Shelter, Has<Steward>)>,
) {
    let time = clock.time() as f32;
    // Whether each person who still needs a steward has been told by one.
    let needs = |member: &Member| {
        let (pre_movement, locomotion, shelter, is_steward) = people.get(member.entity).ok()?;
        let stays = is_steward || locomotion.posture == Posture::Down || shelter.is_done();
        (!stays && !member.ghost).then_some(pre_movement.told)
    };
    for ((entity, person, motion, route, exposure), (mut steward, mut proposals, mut reasons)) in
        &mut stewards
    {
        let rooms = &scene.groups[person.group as usize].response.sweep;
        let is_at_work = people.get(entity).is_ok_and(|(own, ..)| own.gone);
        let room = rooms.get(steward.cleared as usize).copied().filter(|_| is_at_work);
        if steward.post.is_none() && room.is_none() {
            continue;
        }
        if person.is_turn(clock.tick, clock.beats_in(INTERVAL)) {
            let is_driven_off =
                exposure.is_some_and(|exposure| exposure.menace >= UNBEARABLE) || route.stranded;
            let is_done = match (steward.post, room) {
                (Some(post), _) => {
                    let mut near = crowd.within(post, parameters.routing.notice_range);
                    let here = site.spot(motion.place);
                    let is_there =
                        here.surface == post.surface && here.at.distance(post.at) < AT_POST;
                    if !is_there || near.any(|slot| needs(&crowd.members[slot]).is_some()) {
                        steward.busy_at = time;
                    }
                    time - steward.busy_at > parameters.response.patience
                }
                (None, room) => room.is_some_and(|room| {
                    let Overlay { surface, inside: area, .. } = &site.ground.zones[room as usize];
                    let inside = crowd.on(*surface).filter(|member| area.contains(member.place));
                    let left: Vec<_> =
                        inside.filter_map(|member| Some((member, needs(member)?))).collect();
                    steward.look_round(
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
                steward.cleared += u32::from(steward.post.take().is_none());
                steward.aim = None;
                continue;
            }
        }
        let (destination, reason) = match (steward.post, steward.aim, room) {
            (Some(post), ..) => (Destination::Stop(post), "holding a post"),
            (None, Some(aim), _) => (Destination::Stop(aim), "sweeping a room"),
            (None, None, Some(room)) => {
                (Destination::Target(Target::Zone(room)), "going to sweep a room")
            }
            (None, None, None) => continue,
        };
        proposals.offer(Proposal::new(Priority::STEWARD, destination, reason));
    }
}

impl Steward {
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
