//! What a plugin from outside the crate can see of people, and do with them.

use bevy_ecs::system::SystemParam;
use glam::DVec2;
use throng_model::emotion::Emotions;
use throng_model::frame::{PersonId, Posture};
use throng_model::random::Stream;
use throng_scene::placement::{Placement, Spots, Timing};

use super::mind::Feelings;
use super::people::{
    Arrivals, Body, Carriage, Destination, Intent, Motion, Person, Reasons, Roster,
};
use super::perception::Crowd;
use super::site::{Site, Spot};
use super::{Clock, Script};
use crate::prelude::*;

type Traits = (&'static Person, &'static Body, &'static Motion, &'static Feelings);
type Controls =
    (&'static mut Carriage, &'static mut Destination, &'static mut Intent, &'static mut Reasons);

/// The people of a simulation, for systems in [`Stage::Decide`](super::Stage::Decide).
///
/// People are entities, so a plugin can put components of its own on them.
#[derive(SystemParam)]
pub struct People<'w, 's> {
    scene: Res<'w, Script>,
    site: Res<'w, Site>,
    crowd: Res<'w, Crowd>,
    clock: Res<'w, Clock>,
    roster: Res<'w, Roster>,
    arrivals: ResMut<'w, Arrivals>,
    traits: Query<'w, 's, Traits>,
    controls: Query<'w, 's, Controls>,
}

/// One person, as they are in the present step. It is not to be kept for a later one.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Somebody {
    /// Holds their components. Restoring a snapshot changes it, so state should name them by `id`.
    pub entity: Entity,
    /// Who it is.
    pub id: PersonId,
    /// In the scene's coordinates.
    pub position: DVec2,
    /// The unit vector that they face.
    pub heading: Vec2,
    /// The body's radius, in metres.
    pub radius: f32,
    /// What they feel.
    pub emotions: Emotions,
    person: Person,
    motion: Motion,
}

impl People<'_, '_> {
    /// Everyone who is in the place and not down, in order of id.
    pub fn everyone(&self) -> Vec<Somebody> {
        self.roster.entities().filter_map(|entity| self.standing(entity)).collect()
    }

    /// Those of them whom somebody sees within `range` metres, in order of id.
    pub fn seen_by(&self, viewer: &Somebody, range: f32) -> Vec<Somebody> {
        let here = viewer.motion.place;
        let near =
            self.crowd.within(self.site.spot(here), range).map(|slot| &self.crowd.members[slot]);
        let in_view =
            near.filter(|other| other.id != viewer.id && self.site.sees(here, other.spot()));
        let mut seen: Vec<_> = in_view.filter_map(|other| self.standing(other.entity)).collect();
        seen.sort_unstable_by_key(|other| other.id);
        seen
    }

    /// Whether no wall, locked door or barrier lies on the straight line to a point of their floor.
    pub fn is_clear(&self, from: &Somebody, to: DVec2) -> bool {
        let here = from.motion.place;
        to.is_finite()
            && self
                .site
                .is_clear(here, Spot { at: self.site.plan.local(to), ..self.site.spot(here) })
    }

    /// Random numbers that depend on the seed, the person, the purpose and the step alone.
    pub fn chance(&self, of: &Somebody, purpose: &str) -> Stream {
        of.person.stream_on(purpose, self.clock.tick)
    }

    /// Has somebody walk this way for one step, in place of their goal, still avoiding others and
    /// walls. A `wish` of length 1 or more is their free speed.
    pub fn steer(&mut self, who: &Somebody, wish: Vec2) {
        if let Ok((_, mut destination, mut intent, _)) = self.controls.get_mut(who.entity) {
            let direction = wish.normalize_or_zero();
            *destination = Destination::Own;
            *intent = Intent {
                direction,
                effort: if direction == Vec2::ZERO { 0.0 } else { wish.length().min(1.0) },
                remaining: 0.0,
            };
        }
    }

    /// Puts somebody down for good. They are counted as `down`.
    pub fn put_down(&mut self, who: &Somebody) {
        if let Ok((mut carriage, ..)) = self.controls.get_mut(who.entity) {
            carriage.posture = Posture::Down;
        }
    }

    /// Adds one more person of the same group, who appears beside them in the next step.
    pub fn add_beside(&mut self, who: &Somebody) {
        let surface = self.site.mesh().surface_of(who.motion.place.cell);
        let beside = who.position + (who.heading.perp() * 2.0 * who.radius).as_dvec2();
        let at = if self.is_clear(who, beside) { beside } else { who.position };
        let placement = Placement {
            count: 1,
            floor: surface,
            spots: Spots::Given([at].into()),
            timing: Timing::AtOnce,
        };
        self.arrivals.add(&self.scene, who.person.group, placement, self.clock.time());
    }

    /// Adds to somebody's reasons, which the window and `throng run --explain` show.
    pub fn note(&mut self, of: &Somebody, reason: &str) {
        if let Ok((.., mut reasons)) = self.controls.get_mut(of.entity) {
            reasons.note(self.clock.time(), reason);
        }
    }

    fn standing(&self, entity: Entity) -> Option<Somebody> {
        let (&person, body, &motion, felt) = self.traits.get(entity).ok()?;
        let (carriage, ..) = self.controls.get(entity).ok()?;
        (carriage.posture != Posture::Down).then(|| Somebody {
            entity,
            id: person.id,
            position: self.site.plan.global(motion.place.at),
            heading: motion.heading,
            radius: body.radius,
            emotions: **felt,
            person,
            motion,
        })
    }
}
