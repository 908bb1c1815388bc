//! Assisted evacuation. Those who cannot leave alone wait, and teams fetch them one after another.
//!
//! Somebody who is being moved finds the way, as any walker does, and their helpers keep station on
//! them. So doors, stairs, lifts and smoke need to know nothing of this.

mod dependant;
mod dispatch;
mod haven;
mod helper;
mod orders;
mod report;
mod shift;
mod spots;

use throng_model::aid::Aid;
use throng_model::frame::{PersonId, Posture};
use throng_scene::checker::LATEST;

use super::evacuation::GiveCues;
use super::{OwnBehaviourApp, Priority};
use crate::prelude::*;
use crate::world::people::{Body, Escort, Locomotion, LongBody, Motion, Newcomers, Person, Target};
use crate::world::site::{Site, Spot};
use crate::world::{ActiveScene, HooksApp, Phase, StateApp, Step};

/// It takes this many to carry somebody who is down.
const BEARERS: u32 = 2;

pub(super) fn plugin(app: &mut App) {
    let mut responses = app.world().resource::<ActiveScene>().groups.iter().map(|it| &it.response);
    if responses.any(|response| response.need.is_some() || response.team.is_some()) {
        app.add_state::<Dependant>()
            .add_state::<Helper>()
            .add_plugins(report::plugin)
            .on_intervention(orders::send_team)
            .add_systems(Step, initialise.in_set(Phase::Initialise))
            .add_systems(Step, orders::summon.in_set(GiveCues).before(super::steward::rouse))
            .add_own_behaviour(Priority::ASSIST, (find_others_in_need, shift::work).chain());
    }
}

/// Somebody who cannot leave alone, who is down, or who may find no way out in their wheelchair.
#[derive(Component, Clone, Debug, Default, Serialize)]
struct Dependant {
    helpers: u32,
    /// The seconds of it that are left.
    preparation: f32,
    stage: Stage,
    /// The places that they could not be got to on this trip.
    ruled_out: Vec<Target>,
    /// For how many seconds there has been no way on.
    stranded_for: f32,
    /// Until this time a wheelchair user is taken to have no way out by themselves.
    cut_off_until: f32,
    /// The team that has been sent for them.
    called: Option<u32>,
    /// The teams that could get them no farther than their shelter.
    settled_by: Vec<u32>,
    /// Why the last helpers left without them.
    setback: Option<Setback>,
    /// Until this time they can be pushed aside, as they are in somebody's way.
    yields_until: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
enum Stage {
    #[default]
    Waiting,
    Preparing,
    Moving(Target),
    /// They are in a shelter, and are taken on to a spot in it, until a time at the latest.
    Parking(Spot, f32),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
enum Setback {
    Danger,
    NoWayThere,
    NoWayOut,
}

/// One of a team. Their group is the team.
#[derive(Component, Clone, Debug, Default, Serialize)]
struct Helper {
    /// Whom they fetch or move.
    charge: Option<PersonId>,
    /// An empty place that they have been sent to look at.
    errand: Option<Spot>,
    /// Where they wait, out of the way, until they are needed.
    stands_at: Option<Spot>,
    /// Whether they start at once, with no cue of their own.
    is_summoned: bool,
    /// Whether they have breathed or borne too much to go back in.
    is_withdrawn: bool,
    /// Whether they have been considered for a trip since they became free.
    is_considered: bool,
    /// Whether this behaviour had them doing anything in the last beat.
    is_at_work: bool,
    /// Until this time they stay with the last whom they brought to safety.
    busy_until: f32,
    stranded_for: f32,
    failures: Vec<Failure>,
}

/// Somebody whom a helper had to leave.
#[derive(Clone, Copy, Debug, Serialize)]
struct Failure {
    of: PersonId,
    count: u32,
    /// When they may try again; never, if it is infinite.
    retry_at: f32,
    /// Whether they have set out to try again since.
    is_retried: bool,
}

fn initialise(
    mut commands: Commands,
    (scene, site, parameters): (Res<ActiveScene>, Res<Site>, Res<Tuning>),
    newcomers: Res<Newcomers>,
    people: Query<(Entity, &Person, &Motion)>,
) {
    for (entity, person, motion) in people.iter_many(newcomers.iter()) {
        let (response, mut entity) =
            (&scene.groups[person.group as usize].response, commands.entity(entity));
        if let Some(team) = &response.team {
            entity.insert(Helper { is_summoned: team.firefighters, ..Default::default() });
        }
        let Some(need) = response.need else { continue };
        let preparation =
            need.preparation.draw(&mut person.stream("preparation"), 0.0..=LATEST as f32);
        entity.insert(Dependant { helpers: need.helpers, preparation, ..Default::default() });
        if need.aid == Aid::Bed {
            let rules = &parameters.assistance;
            let half = Vec2::new(rules.bed_length, rules.bed_width) / 2.0;
            entity.insert(LongBody::placed(&site, motion.place, half));
        }
    }
}

fn find_others_in_need(
    mut commands: Commands,
    parameters: Res<Tuning>,
    people: Query<(Entity, &Body, &Locomotion, Has<Helper>), Without<Dependant>>,
) {
    for (entity, body, locomotion, is_helper) in &people {
        if locomotion.posture == Posture::Down || body.wheelchair && !is_helper {
            let preparation = parameters.assistance.picking_up;
            let dependant = Dependant { helpers: BEARERS, preparation, ..Default::default() };
            commands.entity(entity).remove::<(Helper, Escort)>().insert(dependant);
        }
    }
}
