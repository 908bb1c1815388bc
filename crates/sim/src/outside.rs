//! What a plugin from outside the crate can see of people, and do with them.

use bevy_ecs::system::SystemParam;
use glam::DVec2;
use throng_model::account::Cause;
use throng_model::emotion::Emotions;
use throng_model::frame::{PersonId, Posture};
use throng_model::random::Stream;
use throng_model::shape::Point;
use throng_scene::names::Kind;
use throng_scene::placement::{Placement, Spots, Timing};

use crate::Refusal;
use crate::behaviour::{Priority, Proposal, Proposals, TakingProposals};
use crate::emotion::Feelings;
use crate::perception::Sightings;
use crate::prelude::*;
use crate::world::people::{
    Aboard, Arrivals, Body, Destination, Intent, Itinerary, Journey, Locomotion, Motion, Person,
    Reasons, Roster, Target,
};
use crate::world::site::{Site, Spot};
use crate::world::{ActiveScene, Clock};

type Traits =
    (&'static Person, &'static Body, &'static Motion, &'static Feelings, &'static Itinerary);
type Controls =
    (&'static mut Locomotion, &'static mut Proposals, &'static mut Journey, &'static mut Reasons);

/// The people of a simulation, for behaviours and for systems in [`Stage::Decide`](super::Stage::Decide).
///
/// At a time step of 0.05 s or less, people decide in every second step, and go on as they chose in the
/// one after. So a plugin proposes or steers in every step, for as long as it wants to be heeded.
///
/// People are entities, so a plugin can put components of its own on them.
#[derive(SystemParam)]
pub struct People<'w, 's> {
    scene: Res<'w, ActiveScene>,
    site: Res<'w, Site>,
    sightings: Res<'w, Sightings>,
    clock: Res<'w, Clock>,
    taking: Res<'w, TakingProposals>,
    roster: Res<'w, Roster>,
    arrivals: ResMut<'w, Arrivals>,
    traits: Query<'w, 's, Traits>,
    controls: Query<'w, 's, Controls>,
    on_floors: Query<'w, 's, (Entity, &'static Motion), Without<Aboard>>,
}

/// One person, as they are in the present step. It is not to be kept for a later one.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Somebody {
    /// Holds their components. Restoring a snapshot changes it, so state should name them by `id`.
    pub entity: Entity,
    /// Who it is.
    pub id: PersonId,
    /// Their group's index among the scene's groups.
    pub group: u32,
    /// In the scene's coordinates.
    pub position: DVec2,
    /// The index of the floor that they are on, or of the one at the foot of their stair.
    pub floor: u32,
    /// Whether they have set off for an exit or a shelter.
    pub is_leaving: bool,
    /// The unit vector that they face.
    pub heading: Vec2,
    /// The body's radius, in metres.
    pub radius: f32,
    /// What they feel.
    pub emotions: Emotions,
    person: Person,
    motion: Motion,
}

/// Where a plugin would have somebody go.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Goal<'a> {
    /// To a point, to stand there.
    Point {
        /// In the scene's coordinates.
        at: DVec2,
        /// A floor's name; none for the first.
        floor: Option<&'a str>,
    },
    /// Out by the exit of this name.
    Exit(&'a str),
    /// Out by whichever exit they choose.
    AnyExit,
    /// This way, with no route. A length of 1 or more is their free speed.
    Direction(Vec2),
    /// Nowhere: they stand, and step aside for others.
    Stand,
}

fn intent_of(velocity: Vec2) -> Intent {
    let direction = velocity.normalize_or_zero();
    let effort = if direction == Vec2::ZERO { 0.0 } else { velocity.length().min(1.0) };
    Intent { direction, effort, remaining: 0.0 }
}

impl People<'_, '_> {
    /// Everyone who is in the place and not down, in order of id.
    pub fn everyone(&self) -> Vec<Somebody> {
        self.roster.entities().filter_map(|entity| self.standing(entity)).collect()
    }

    /// The one of them with this id.
    pub fn find(&self, id: PersonId) -> Option<Somebody> {
        self.standing(self.roster.find(id)?)
    }

    /// Those of them whom somebody sees within `range` metres, in order of id.
    pub fn seen_by(&self, viewer: &Somebody, range: f32) -> Vec<Somebody> {
        let here = viewer.motion.place;
        let everyone = self.on_floors.iter().map(|(entity, motion)| (entity, motion.place));
        let near = self.sightings.near(&self.site, everyone, (self.site.spot(here), range));
        let in_view =
            near.filter(|&(other, at)| other != viewer.entity && self.site.sees(here, at));
        let mut seen: Vec<_> = in_view.filter_map(|(other, _)| self.standing(other)).collect();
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
    /// walls. A `wish` of length 1 or more is their free speed. It does nothing after `Stage::Decide`.
    pub fn steer(&mut self, who: &Somebody, wish: Vec2) {
        self.offer(
            who,
            Priority::OVERRIDE,
            Destination::Steer(intent_of(wish)),
            "steered by a plugin",
        );
    }

    /// Proposes a goal to somebody, for this step. They take it unless something of a higher
    /// priority is proposed too, and find their own way there.
    ///
    /// The `reason` says what they would be doing, such as "going to the bar".
    pub fn propose(
        &mut self,
        who: &Somebody,
        priority: Priority,
        goal: Goal,
        reason: &'static str,
    ) -> Result<(), Refusal> {
        if !self.taking.0 {
            return Err(Refusal("only a behaviour or `Stage::Decide` can propose".into()));
        }
        let destination = match goal {
            Goal::Point { at, floor } => {
                let surface = floor.map_or(Ok(0), |name| self.index("floor", name))?;
                let spot = Spot { surface, at: self.site.plan.local(at) };
                let place = at.is_finite().then(|| self.site.locate(spot)).flatten();
                let refusal =
                    || Refusal(format!("{} is outside the walkable area", Point::from(at)));
                Destination::Stop(self.site.spot(place.ok_or_else(refusal)?))
            }
            Goal::Exit(name) => Destination::Target(Target::Exit(self.index("exit", name)?)),
            Goal::AnyExit => Destination::Target(Target::AnyExit),
            Goal::Direction(velocity) => Destination::Steer(intent_of(velocity)),
            Goal::Stand => Destination::Nowhere,
        };
        self.offer(who, priority, destination, reason);
        Ok(())
    }

    fn offer(&mut self, who: &Somebody, priority: Priority, to: Destination, reason: &'static str) {
        if self.taking.0
            && self.clock.begins_beat()
            && let Ok((_, mut proposals, ..)) = self.controls.get_mut(who.entity)
        {
            proposals.offer(Proposal::new(priority, to, reason));
        }
    }

    fn index(&self, kind: Kind, name: &str) -> Result<u32, Refusal> {
        let index = self.scene.names.index(kind, name).map(|index| index as u32);
        index.ok_or_else(|| Refusal(format!("there is no {kind} `{name}`")))
    }

    /// Puts somebody down for good. They are counted as `down`.
    pub fn put_down(&mut self, who: &Somebody) {
        if let Ok((mut locomotion, _, mut journey, mut reasons)) = self.controls.get_mut(who.entity)
        {
            journey.put_down((&mut locomotion, &mut reasons), Cause::Collapse, self.clock.time());
        }
    }

    /// Adds one more person of the same group, who appears beside them within two steps.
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
        let (&person, body, &motion, felt, itinerary) = self.traits.get(entity).ok()?;
        let (locomotion, ..) = self.controls.get(entity).ok()?;
        (locomotion.posture != Posture::Down).then(|| Somebody {
            entity,
            id: person.id,
            group: person.group,
            position: self.site.plan.global(motion.place.at),
            floor: self.site.plan.storey_of(self.site.mesh().surface_of(motion.place.cell)) as u32,
            is_leaving: matches!(itinerary, Itinerary::Leaving(_)),
            heading: motion.heading,
            radius: body.radius,
            emotions: **felt,
            person,
            motion,
        })
    }
}
