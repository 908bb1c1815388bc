//! Putting one person's account together from their components.

use bevy_ecs::query::QueryData;
use throng_model::account::{Account, Safety};
use throng_scene::Scene;

use super::evacuation::PreMovement;
use super::progress::Headway;
use super::{Activity, Shelter};
use crate::hazard::Exposure;
use crate::prelude::*;
use crate::world::people::{Journey, Motion, Person, Route, ServedAt};

pub(super) fn plugin(app: &mut App) {
    // A query can be made of a world that is only read once it knows all these.
    app.world_mut().query::<Accountable>();
}

#[derive(QueryData)]
pub struct Accountable {
    person: &'static Person,
    motion: &'static Motion,
    journey: &'static Journey,
    activity: &'static Activity,
    route: &'static Route,
    progress: (&'static Headway, &'static ServedAt),
    exposure: Option<&'static Exposure>,
    pre_movement: Option<&'static PreMovement>,
    shelter: Option<&'static Shelter>,
}

impl AccountableItem<'_, '_> {
    /// Of somebody who is in the place at `time`.
    pub fn account(&self, scene: &Scene, time: f64) -> Account {
        let (journey, (headway, served)) = (self.journey, self.progress);
        let sheltered = self.shelter.and_then(|shelter| shelter.safety(&scene.building));
        let overcome = journey.overcome();
        let safe = sheltered.filter(|&(since, _)| overcome.is_none_or(|(fell, _)| fell < since));
        let is_stuck = safe.is_none() && overcome.is_none() && headway.is_stuck(served, time);
        Account {
            id: self.person.id,
            group: self.person.group,
            personality: self.person.personality,
            entered: journey.entered,
            alerted: self.pre_movement.and_then(|own| own.alerted),
            set_off: journey.set_off,
            safe,
            passed: journey.passed().into(),
            surface: journey.surface,
            position: scene.plan.global(self.motion.place.at),
            exposure: self.exposure.map(|exposure| exposure.record).unwrap_or_default(),
            overcome,
            stuck: self.activity.reason().filter(|_| is_stuck).map(Into::into),
            is_stranded: self.route.stranded && safe.is_none() && overcome.is_none(),
        }
    }

    /// Of somebody who leaves by an exit at `time`.
    pub(super) fn closed(&self, scene: &Scene, time: f64, exit: u32) -> Account {
        Account {
            safe: Some((time, Safety::Exit(exit))),
            stuck: None,
            is_stranded: false,
            ..self.account(scene, time)
        }
    }
}
