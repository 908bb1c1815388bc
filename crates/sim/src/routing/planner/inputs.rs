//! Setting the stage for one actor's search, from the simulation as it stands.

use bevy_ecs::system::SystemParam;
use throng_geometry::track::{Ending, Stop, Track};
use throng_model::frame::Posture;
use throng_model::random::Digest;
use throng_scene::door::DoorState;
use throng_scene::stair::StairKind;

use super::Repertoires;
use super::actor::Actor;
use super::moves::{PITCH, heading_of};
use super::obstacles::{Barrier, Obstacles};
use super::plan::{Leg, Plan};
use super::request::Request;
use super::search::search;
use crate::hazard::Dangers;
use crate::perception::Crowd;
use crate::prelude::*;
use crate::world::people::{Body, Motion, Person, Target};
use crate::world::site::Site;
use crate::world::{ActiveScene, BeatClock};

/// An actor who has yet to plan is taken to stand still for this many seconds.
const HESITATION: f32 = 1.5;

/// Some lattice point is this near to any goal, however thin. Actors walk the rest as others do.
const REACH: f32 = 0.75 * PITCH;

/// Somebody is in a crowd with this many others within this many metres.
const CROWD: (usize, f32) = (3, 1.3);

#[derive(SystemParam)]
pub(super) struct PlanningInputs<'w> {
    pub scene: Res<'w, ActiveScene>,
    site: Res<'w, Site>,
    pub clock: Res<'w, BeatClock>,
    pub parameters: Res<'w, Tuning>,
    dangers: Res<'w, Dangers>,
    crowd: Res<'w, Crowd>,
    repertoires: Res<'w, Repertoires>,
}

impl PlanningInputs<'_> {
    /// Changes when a door, exit or escalator does, or when a danger comes, goes, moves or grows by half a metre.
    pub fn digest(&self) -> Digest {
        let locks = self.site.doors.iter().map(|door| door.state == DoorState::Locked);
        let ways = locks
            .chain(self.site.shut_exits.iter().copied())
            .fold(Digest::default(), |digest, shut| digest.with(shut.into()));
        let discs = self
            .dangers
            .0
            .iter()
            .flat_map(|danger| [danger.centre.at.x, danger.centre.at.y, danger.radius]);
        ways.with_floats(self.site.belts.iter().copied())
            .with_floats(discs.map(|metres| (metres * 2.0).ceil()))
    }

    /// Plans keep no headway, so in a crowd they would pass a door faster than people do.
    /// One that ducks, crawls or jumps may be the only way, and does not count.
    pub fn is_a_walk_in_a_crowd(&self, plan: &Plan, motion: &Motion) -> bool {
        let (behaviours, (others, radius)) = (&self.scene.repertoire.behaviours, CROWD);
        let mut rest = plan.legs[plan.leg_at(self.clock.time() as f32)..].iter();
        self.crowd.within(self.site.spot(motion.place), radius).count() > others
            && rest.all(|leg| behaviours[usize::from(leg.behaviour)].posture == Posture::Upright)
    }

    pub fn standing(&self, motion: &Motion, body: &Body, ending: Ending) -> Track {
        let (now, spot) = (self.clock.time() as f32, self.site.spot(motion.place));
        let stops =
            [now, now + HESITATION].map(|time| Stop { time, at: spot.at, surface: spot.surface });
        Track::of_disc(stops.to_vec(), ending, body.radius)
    }

    pub fn search(
        &self,
        person: &Person,
        body: &Body,
        motion: &Motion,
        actor: &Actor,
        target: Target,
        others: &[Track],
    ) -> Plan {
        let (site, rules, now) = (&*self.site, &self.parameters.planner, self.clock.time() as f32);
        let moves = self.repertoires.0[person.group as usize]
            .as_ref()
            .expect("only such groups have actors");
        let barriers: Vec<_> =
            (0..site.doors.len() as u32).map(|gate| Barrier::of(site, gate)).collect();
        let slopes = self.parameters.slopes;
        let mut obstacles = Obstacles {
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
            forbids: &|portal, into| {
                let surface = site.mesh().surface_of(into);
                // Clips take no account of ground that moves.
                site.is_wrong_way(portal, into)
                    || site.belt(surface).is_some()
                    || (body.wheelchair
                        && site
                            .plan
                            .stair(surface)
                            .is_some_and(|stair| stair.kind != StairKind::Ramp))
            },
            pace: &|place, direction| site.ground_pace(&slopes, body, place, direction),
        };

        // The clip that is being played is finished first, unless something or somebody now bars it.
        let here = Leg {
            behaviour: 0,
            until: now,
            to: site.spot(motion.place),
            heading: heading_of(motion.heading),
        };
        let playing = actor
            .assignment
            .as_ref()
            .filter(|_| actor.performing)
            .map(|assignment| assignment.plan.legs[assignment.plan.leg_at(now)]);
        let is_upright = |leg: &Leg| {
            self.scene.repertoire.behaviours[usize::from(leg.behaviour)].posture == Posture::Upright
        };
        let finishing = playing.filter(|leg| actor.held == 0.0 || !is_upright(leg)).filter(|leg| {
            obstacles.has_room(
                motion.place,
                leg.to.at,
                body.radius,
                [moves.spans[usize::from(leg.behaviour)]; 2],
            )
        });
        let (start, from) = finishing
            .and_then(|leg| Some((leg, site.locate(leg.to)?)))
            .unwrap_or((here, motion.place));

        obstacles.dangers.extend(self.dangers.0.iter().filter_map(|danger| {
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
        let goal: Vec<_> = site.goals(target).flat_map(|(_, area)| area.aims()).collect();
        let mut plan = search(&Request {
            obstacles: &obstacles,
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
