//! All who need help and all who give it, as they are in one beat.

use bevy_ecs::query::QueryData;
use throng_model::frame::{PersonId, Posture};
use throng_model::parameters::Parameters;
use throng_scene::assistance::Team;

use super::report::Tallies;
use super::{Dependant, Helper};
use crate::behaviour::evacuation::{LostShelters, PreMovement};
use crate::behaviour::{Companion, Headway, Proposals, Shelter};
use crate::hazard::{Dangers, Exposure};
use crate::perception::{Crowd, KnownBlockages};
use crate::prelude::*;
use crate::world::people::{
    Aboard, Arrivals, Body, Escort, Intent, Itinerary, Journey, Locomotion, LongBody, Motion,
    Person, Reasons, Route, ServedAt, StallTimers, Steering,
};
use crate::world::site::{Site, Spot};
use crate::world::{ActiveScene, BeatClock};

/// Helpers are shared out once in this many seconds.
const INTERVAL: f32 = 0.5;
/// People think again after this many seconds at a blockage, and after this many with no way at all.
const BLOCKED: f32 = 2.0;
const WALLED_IN: f32 = 0.3;

/// What is known of anybody who takes part.
#[derive(QueryData)]
#[query_data(mutable)]
pub struct Common {
    pub entity: Entity,
    pub person: &'static Person,
    pub body: &'static mut Body,
    pub motion: &'static mut Motion,
    pub progress: (&'static Headway, &'static ServedAt),
    pub steering: &'static Steering,
    pub route: &'static Route,
    pub pre_movement: &'static PreMovement,
    pub is_aboard: Has<Aboard>,
    pub known: &'static mut KnownBlockages,
    pub shelter: &'static mut Shelter,
    pub proposals: &'static mut Proposals,
    pub reasons: &'static mut Reasons,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Charge {
    pub who: Common,
    pub state: &'static mut Dependant,
    pub intent: &'static Intent,
    pub journey: &'static Journey,
    pub long: Option<&'static LongBody>,
    pub companion: Option<&'static Companion>,
    pub locomotion: &'static mut Locomotion,
    pub itinerary: &'static mut Itinerary,
}

#[derive(QueryData)]
#[query_data(mutable)]
pub struct Staff {
    pub who: Common,
    pub state: &'static mut Helper,
    pub escort: Option<&'static Escort>,
    pub exposure: Option<&'static Exposure>,
}

/// What none of them changes.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub scene: &'a ActiveScene,
    pub site: &'a Site,
    pub crowd: &'a Crowd,
    pub lost: &'a LostShelters,
    pub dangers: &'a Dangers,
    pub parameters: &'a Parameters,
    pub clock: &'a BeatClock,
}

pub struct Shift<'a, 'w, 's> {
    pub at: Setting<'a>,
    /// Both are in order of id.
    pub charges: Vec<ChargeItem<'w, 's>>,
    pub staff: Vec<StaffItem<'w, 's>>,
    pub tallies: &'a mut Tallies,
}

type People<'w, 's> = (
    Query<'w, 's, Charge>,
    Query<'w, 's, Staff, Without<Dependant>>,
    Query<'w, 's, &'static StallTimers>,
);

pub(super) fn work(
    mut commands: Commands,
    (scene, site, crowd, clock): (Res<ActiveScene>, Res<Site>, Res<Crowd>, Res<BeatClock>),
    (lost, dangers, parameters): (Res<LostShelters>, Res<Dangers>, Res<Tuning>),
    (arrivals, mut tallies): (Res<Arrivals>, ResMut<Tallies>),
    (mut charges, mut staff, timers): People,
) {
    let at = Setting {
        scene: &scene,
        site: &site,
        crowd: &crowd,
        lost: &lost,
        dangers: &dangers,
        parameters: &parameters,
        clock: &clock,
    };
    let (charges, staff) = (charges.iter_mut().collect(), staff.iter_mut().collect());
    let mut shift = Shift { at, charges, staff, tallies: &mut tallies };
    shift.charges.sort_unstable_by_key(|one| one.who.person.id);
    shift.staff.sort_unstable_by_key(|one| one.who.person.id);
    shift.see_off();
    let is_newly_free = |one: &StaffItem| one.is_free(at.now()) && !one.state.is_considered;
    if clock.tick.is_multiple_of(clock.beats_in(INTERVAL)) || shift.staff.iter().any(is_newly_free)
    {
        shift.dispatch();
    }
    for (charge, crew) in shift.crews().into_iter().enumerate() {
        shift.tend(charge, &crew, &timers);
    }
    let needs_help = |group: u32| scene.groups[group as usize].response.need.is_some();
    let more_come = arrivals.groups_to_come().any(needs_help);
    shift.direct_staff(&mut commands, more_come);
}

impl Shift<'_, '_, '_> {
    pub fn find(&self, id: PersonId) -> Option<usize> {
        self.charges.binary_search_by_key(&id, |one| one.who.person.id).ok()
    }

    /// For each of `charges`, those of `staff` who fetch or move them.
    pub fn crews(&self) -> Vec<Vec<usize>> {
        let mut crews = vec![Vec::new(); self.charges.len()];
        for (index, one) in self.staff.iter().enumerate() {
            if let Some(charge) = one.state.charge.and_then(|id| self.find(id)) {
                crews[charge].push(index);
            }
        }
        crews
    }
}

impl<'a> Setting<'a> {
    pub fn now(&self) -> f32 {
        self.clock.time() as f32
    }

    pub fn spot(&self, one: &CommonItem) -> Spot {
        self.site.spot(one.motion.place)
    }

    pub fn team(&self, one: &StaffItem) -> &'a Team {
        let group = &self.scene.groups[one.who.person.group as usize];
        group.response.team.as_ref().expect("helpers are of teams")
    }

    /// Counts the `seconds` for which somebody has had no way, and gives whether that is long
    /// enough. One who has long gained no ground has none either.
    pub fn is_stranded(&self, one: &CommonItem, seconds: &mut f32) -> bool {
        *seconds = if one.route.stranded { *seconds + self.clock.dt() } else { 0.0 };
        let limit = if one.route.beyond.is_finite() { BLOCKED } else { WALLED_IN };
        let (headway, served) = one.progress;
        let is_stranded = *seconds > limit || headway.is_stuck(served, self.clock.time());
        *seconds *= f32::from(!is_stranded);
        is_stranded
    }
}

impl ChargeItem<'_, '_> {
    pub fn is_down(&self) -> bool {
        self.locomotion.posture == Posture::Down
    }

    /// Whether they use a wheelchair of their own, and could be put in an evacuation chair.
    pub fn rolls_alone(&self) -> bool {
        self.who.body.aid.is_none() && !self.is_down()
    }

    /// Whether they are in a shelter, and did not go down there.
    pub fn is_sheltered(&self, scene: &ActiveScene) -> bool {
        let (safety, fall) = (self.who.shelter.safety(&scene.building), self.journey.overcome());
        safety.is_some_and(|(since, _)| fall.is_none_or(|(fell, _)| fell < since))
    }
}

impl StaffItem<'_, '_> {
    pub fn is_on_duty(&self) -> bool {
        self.who.pre_movement.gone && !self.state.is_withdrawn
    }

    pub fn is_free(&self, now: f32) -> bool {
        let state = &self.state;
        self.is_on_duty()
            && state.charge.is_none()
            && state.errand.is_none()
            && state.busy_until <= now
    }

    pub fn menace(&self) -> f32 {
        self.exposure.map_or(0.0, |exposure| exposure.menace)
    }
}
