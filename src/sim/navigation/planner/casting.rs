//! Deciding who needs a plan, and setting the stage for the search.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use super::Repertoires;
use super::actor::{Actor, Errand};
use super::moves::{PITCH, heading_of};
use super::plan::{Leg, Outcome, Plan};
use super::report::{Records, describe};
use super::request::Request;
use super::search::search;
use super::stage::{Barrier, Stage};
use crate::geometry::track::{Ending, Stop, Track};
use crate::model::frame::Posture;
use crate::model::parameters::Parameters;
use crate::model::random::Digest;
use crate::scene::door::DoorState;
use crate::sim::hazard::Dangers;
use crate::sim::people::{Body, Carriage, Destination, Gait, Motion, Person, Reasons, Target};
use crate::sim::site::Site;
use crate::sim::{Clock, Script};

/// An actor who has yet to plan is taken to stand still for this many seconds.
const HESITATION: f32 = 1.5;

/// Some lattice point is this near to any goal, however thin. Actors walk the rest as others do.
const REACH: f32 = 0.75 * PITCH;

#[derive(SystemParam)]
pub(super) struct Surroundings<'w> {
    scene: Res<'w, Script>,
    site: Res<'w, Site>,
    clock: Res<'w, Clock>,
    parameters: Res<'w, Parameters>,
    dangers: Res<'w, Dangers>,
    repertoires: Res<'w, Repertoires>,
}

type Cast<'a> = (
    &'a Person,
    &'a Body,
    &'a Motion,
    &'a mut Actor,
    &'a mut Destination,
    &'a mut Carriage,
    &'a mut Reasons,
);

/// Actors plan in order of id, each around the plans that the others have by then.
pub(super) fn plan(around: Surroundings, mut records: ResMut<Records>, mut actors: Query<Cast>) {
    let (now, world) = (around.clock.time() as f32, around.digest());
    let mut cast: Vec<_> = actors.iter_mut().collect();
    cast.sort_unstable_by_key(|(person, ..)| person.id);
    let mut wants = Vec::new();
    for (_, _, _, actor, destination, carriage, _) in &mut cast {
        let target = match **destination {
            Destination::Target(target) if carriage.posture != Posture::Down => Some(target),
            _ => None,
        };
        let is_in_a_tight_spot = matches!(
            carriage.posture,
            Posture::Duck | Posture::Crawl | Posture::Jump
        );
        if target.is_none() && !is_in_a_tight_spot {
            actor.errand = None;
        }
        let is_good = |target, errand: &Errand| {
            errand.target == target && errand.world == world && now < errand.retry_at
        };
        wants.push(target.filter(|&target| {
            !actor
                .errand
                .as_ref()
                .is_some_and(|errand| is_good(target, errand))
        }));
    }
    for index in 0..cast.len() {
        let Some(target) = wants[index].take() else {
            continue;
        };
        let others = cast
            .iter()
            .zip(&wants)
            .enumerate()
            .filter(|&(other, _)| other != index);
        let tracks =
            others.filter_map(
                |(_, ((_, body, motion, actor, ..), wants))| match &actor.errand {
                    Some(errand) if errand.is_under_way(now) => Some(errand.track.clone()),
                    _ => wants.map(|_| around.hesitating(motion, body)),
                },
            );
        let tracks: Vec<Track> = tracks.collect();
        let (person, body, motion, actor, _, _, reasons) = &mut cast[index];
        let plan = around.search(person, body, motion, actor, target, &tracks);
        records.count_search(person.group, &plan);
        reasons.note(now.into(), describe(&plan, &around.scene.repertoire));
        let (track, retry_at) = (
            plan.track(body.radius),
            plan.retry_at(around.parameters.planner.retry_after),
        );
        actor.errand = Some(Arc::new(Errand {
            target,
            plan,
            track,
            world,
            retry_at,
        }));
    }
    for (_, body, _, actor, destination, carriage, _) in &mut cast {
        take_over(actor, body, destination, carriage, now);
    }
}

/// Takes an actor out of the crowd's hands while they have a plan to play, and gives them back after.
fn take_over(
    actor: &mut Actor,
    body: &Body,
    destination: &mut Destination,
    carriage: &mut Carriage,
    now: f32,
) {
    let was_performing = actor.performing;
    actor.performing = actor
        .errand
        .as_ref()
        .is_some_and(|errand| errand.is_under_way(now));
    if actor.performing {
        (*destination, carriage.gait) = (Destination::Own, Gait::Scripted);
        return;
    }
    if was_performing {
        carriage.gait = Gait::Avoiding;
        if carriage.posture != Posture::Down {
            carriage.posture = if body.wheelchair {
                Posture::Seated
            } else {
                Posture::Upright
            };
        }
    }
    if actor
        .errand
        .as_ref()
        .is_some_and(|errand| matches!(errand.plan.outcome, Outcome::NoWay | Outcome::Partial))
    {
        *destination = Destination::Nowhere;
    }
}

impl Surroundings<'_> {
    /// Changes when a door or exit does, or when a danger comes, goes, moves or grows by half a metre.
    fn digest(&self) -> Digest {
        let locks = self
            .site
            .doors
            .iter()
            .map(|door| door.state == DoorState::Locked);
        let ways = locks
            .chain(self.site.shut_exits.iter().copied())
            .fold(Digest::default(), |digest, shut| digest.with(shut.into()));
        let discs = self
            .dangers
            .0
            .iter()
            .flat_map(|danger| [danger.centre.at.x, danger.centre.at.y, danger.radius]);
        ways.with_floats(discs.map(|metres| (metres * 2.0).ceil()))
    }

    fn hesitating(&self, motion: &Motion, body: &Body) -> Track {
        let (now, spot) = (self.clock.time() as f32, self.site.spot(motion.place));
        let stops = [now, now + HESITATION].map(|time| Stop {
            time,
            at: spot.at,
            surface: spot.surface,
        });
        Track::of_disc(stops.to_vec(), Ending::Leaves, body.radius)
    }

    fn search(
        &self,
        person: &Person,
        body: &Body,
        motion: &Motion,
        actor: &Actor,
        target: Target,
        others: &[Track],
    ) -> Plan {
        let (site, rules, now) = (
            &*self.site,
            &self.parameters.planner,
            self.clock.time() as f32,
        );
        let moves = self.repertoires.0[person.group as usize]
            .as_ref()
            .expect("only such groups have actors");
        let barriers: Vec<_> = (0..site.doors.len() as u32)
            .map(|gate| Barrier::of(site, gate))
            .collect();
        let slopes = self.parameters.slopes;
        let mut stage = Stage {
            mesh: site.mesh(),
            barriers: &barriers,
            movers: self
                .scene
                .vehicles
                .iter()
                .map(|vehicle| &vehicle.track)
                .chain(others)
                .collect(),
            dangers: Vec::new(),
            pace: &|place, direction| site.ground_pace(&slopes, body, place, direction),
        };

        // The clip that is being played is finished first, unless something now bars it.
        let here = Leg {
            behaviour: 0,
            until: now,
            to: site.spot(motion.place),
            heading: heading_of(motion.heading),
        };
        let playing = actor
            .errand
            .as_ref()
            .filter(|_| actor.performing)
            .map(|errand| errand.plan.legs[errand.plan.leg_at(now)]);
        let finishing = playing.filter(|leg| {
            stage.has_room(
                motion.place,
                leg.to.at,
                body.radius,
                [moves.spans[usize::from(leg.behaviour)]; 2],
            )
        });
        let (start, from) = finishing
            .and_then(|leg| Some((leg, site.locate(leg.to)?)))
            .unwrap_or((here, motion.place));

        stage
            .dangers
            .extend(self.dangers.0.iter().filter_map(|danger| {
                let (centre, reach) = (
                    site.locate(danger.centre)?,
                    danger.radius + self.parameters.routing.danger_margin,
                );
                // Somebody who is too near already may still get away.
                let is_exposed = site.sees(from, danger.centre);
                Some((
                    centre,
                    if is_exposed {
                        reach.min(centre.at.distance(from.at) - 2.0 * body.radius)
                    } else {
                        reach
                    },
                ))
            }));
        let goal: Vec<_> = site
            .goals(target)
            .flat_map(|(_, area)| area.aims())
            .collect();
        let mut plan = search(&Request {
            stage: &stage,
            moves,
            from,
            heading: start.heading,
            behaviour: start.behaviour,
            time: start.until.max(now),
            radius: body.radius,
            margin: rules.margin,
            goal: &goal,
            reach: REACH,
            budget: rules.budget as usize,
        });
        if start.until > now + 1e-3 {
            plan.legs.insert(0, here);
        }
        plan
    }
}

impl Barrier {
    pub(super) fn of(site: &Site, gate: u32) -> Self {
        let door = &site.doors[gate as usize];
        match (site.is_locked(gate), door.low) {
            (false, _) => Self::Open,
            (true, false) => Self::Shut,
            (true, true) => Self::Hurdle(door.line.local(site.plan.origin), door.heights),
        }
    }
}
