//! The situations that anyone may be in: danger, other people, a blocked way and time pressure.

use throng_model::parameters::Parameters;
use throng_scene::checker::LATEST;

use super::turn_length;
use crate::hazard::Dangers;
use crate::perception::KnownBlockages;
use crate::prelude::*;
use crate::world::people::{
    Conditions, Itinerary, Motion, Newcomers, Person, Reasons, Route, Situation, StallTimers,
    Stimuli,
};
use crate::world::site::Site;
use crate::world::{ActiveScene, BeatClock, StateApp};

/// This many persons a square metre past the first sense of crowding, it is at its worst.
const WORST_CROWDING: f32 = 2.5;
/// Being held up starts to tell after the first of these seconds, and tells fully at the second.
const HELD: (f32, f32) = (0.5, 2.5);

pub(super) fn plugin(app: &mut App) {
    app.add_state::<Deadline>();
}

pub(super) struct Circumstances<'a> {
    pub person: &'a Person,
    pub motion: &'a Motion,
    pub conditions: &'a Conditions,
    pub timers: &'a StallTimers,
    pub route: &'a Route,
    pub known: &'a KnownBlockages,
    pub itinerary: &'a Itinerary,
}

/// What is the same for everyone in one beat.
pub(super) struct Setting<'a> {
    pub scene: &'a ActiveScene,
    pub site: &'a Site,
    pub dangers: &'a Dangers,
    pub clock: &'a BeatClock,
    pub parameters: &'a Parameters,
}

impl Circumstances<'_> {
    /// Adds what they have been through since their last turn.
    #[inline]
    pub fn add_to(&self, stimuli: &mut Stimuli, setting: &Setting) {
        let (beats, seconds) = turn_length(setting.clock);
        let crowded_above = setting.parameters.emotion.crowded_above;
        for (situation, strength) in [
            (Situation::Danger, self.danger(setting)),
            (Situation::Crowding, (self.timers.density - crowded_above) / WORST_CROWDING),
            (Situation::HeldUp, (self.timers.held - HELD.0) / (HELD.1 - HELD.0)),
            (Situation::Trapped, f32::from(self.route.stranded)),
            (Situation::Pleasure, self.pleasure(setting.scene)),
        ] {
            if strength > 0.0 {
                stimuli.add(situation, strength.min(1.0) * seconds);
            }
        }
        let is_recent = |tick: u32| u64::from(tick) + beats >= setting.clock.tick;
        if self.known.blocked_at.is_some_and(is_recent) {
            stimuli.add(Situation::Blocked, 1.0);
        }
    }

    /// From 1 at the edge of a danger in view, to 0 at the limit of noticing.
    #[inline]
    fn danger(&self, setting: &Setting) -> f32 {
        let range = self.conditions.notice_range(setting.parameters);
        let here = self.motion.place;
        setting.dangers.alarming().fold(0.0, |worst, danger| {
            let strength = 1.0 - (danger.centre.at.distance(here.at) - danger.radius) / range;
            if strength > worst && setting.site.sees(here, danger.centre) {
                strength
            } else {
                worst
            }
        })
    }

    #[inline]
    fn pleasure(&self, scene: &ActiveScene) -> f32 {
        let &Itinerary::Visiting { visit, .. } = self.itinerary else {
            return 0.0;
        };
        let stops = &scene.groups[self.person.group as usize].goal.stops;
        stops.get(visit as usize % stops.len().max(1)).map_or(0.0, |stop| stop.pleasure)
    }
}

/// The time that somebody allows for reaching each of their goals.
#[derive(Component, Clone, Copy, Serialize)]
pub(super) struct Deadline {
    allowed: f32,
    spent: f32,
}

pub(super) fn set_deadlines(
    mut commands: Commands,
    (scene, newcomers): (Res<ActiveScene>, Res<Newcomers>),
    people: Query<(Entity, &Person)>,
) {
    for (entity, person) in people.iter_many(newcomers.iter()) {
        if let Some(deadline) = scene.groups[person.group as usize].mind.deadline {
            let allowed = deadline.draw(&mut person.stream("deadline"), 1.0..=LATEST as f32);
            commands.entity(entity).insert(Deadline { allowed, spent: 0.0 });
        }
    }
}

pub(super) fn keep_deadlines(
    clock: Res<BeatClock>,
    mut people: Query<(&Itinerary, &mut Deadline, &mut Stimuli, &mut Reasons)>,
) {
    for (itinerary, mut deadline, mut stimuli, mut reasons) in &mut people {
        let is_under_way = matches!(itinerary, Itinerary::Heading { .. } | Itinerary::Leaving(_));
        deadline.spent = if is_under_way { deadline.spent + clock.dt() } else { 0.0 };
        if deadline.spent > deadline.allowed {
            deadline.spent = 0.0;
            stimuli.add(Situation::Deadline, 1.0);
            reasons.note(clock.time(), "not there in time: deadline missed");
        }
    }
}
