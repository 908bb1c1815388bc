//! What every person is made of. The parts of the simulation talk through these.

use throng_geometry::mesh::Place;
use throng_model::frame::{PersonId, Posture};
use throng_model::parameters::Parameters;
use throng_model::personality::{Choice, Personality};
use throng_model::population::CORE;
use throng_model::random::{Digest, Stream};

use super::{Itinerary, Reasons};
use crate::columns::{IN_TABLES, column};
use crate::prelude::*;
use crate::site::Spot;
use crate::{Pass, SnapshotApp, Step};

pub(super) fn plugin(app: &mut App) {
    app.snapshot_component::<Body>()
        .snapshot_component::<Motion>()
        .snapshot_component::<Manner>()
        .snapshot_component::<Carriage>()
        .snapshot_component::<Destination>()
        .snapshot_component::<Intent>()
        .hash_component(|person: &Person, digest| digest.with(person.id.0.into()))
        .hash_component(|carriage: &Carriage, digest| digest.with(carriage.posture as u64))
        .hash_component(|body: &Body, digest| digest.with_floats([body.radius, body.speed]))
        .hash_component(|motion: &Motion, digest| {
            let vectors = [motion.place.at, motion.velocity, motion.heading];
            digest
                .with(motion.place.cell.into())
                .with_floats(vectors.into_iter().flat_map(|v| v.to_array()))
        })
        .add_systems(Step, clear_conditions.in_set(Pass::Clear));
}

/// Who somebody is. It never changes.
#[derive(Component, Clone, Copy, Debug)]
#[require(Body, Motion, Manner, Carriage, Conditions, Itinerary, Destination, Intent, Reasons)]
pub struct Person {
    pub id: PersonId,
    /// Indices into the scene's groups and personalities.
    pub group: u32,
    pub personality: u32,
    /// Their number within the group, from 0.
    pub index: u32,
    /// Made from the seed, the group's name and `index`, so other changes to a scene leave it alone.
    pub key: u64,
}

impl Person {
    /// The same numbers whenever it is asked for.
    pub fn stream(&self, purpose: &str) -> Stream {
        Stream::new(self.key, purpose)
    }

    /// Other numbers on each `occasion`, such as each step or each visit.
    pub fn stream_on(&self, purpose: &str, occasion: u64) -> Stream {
        Stream::new(Digest(self.key).with(occasion).0, purpose)
    }

    /// True once in every `interval` steps, and at different steps for different people.
    #[inline]
    pub fn is_turn(&self, tick: u64, interval: u64) -> bool {
        self.id.is_turn(tick, interval)
    }
}

#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Body {
    pub radius: f32,
    pub stature: f32,
    /// The free speed when calm, personality included.
    pub speed: f32,
    /// The speed along a stair's slope, as a share of that on the level.
    pub downstairs: f32,
    pub upstairs: f32,
    pub wheelchair: bool,
}

impl Body {
    /// The body that shared routes are timed for.
    pub const TYPICAL: Self = Self {
        radius: 0.2,
        stature: 1.72,
        speed: 1.34,
        downstairs: 0.67,
        upstairs: 0.52,
        wheelchair: false,
    };

    /// The radius that nothing presses past.
    #[inline]
    pub fn core(&self) -> f32 {
        self.radius * CORE
    }
}

#[derive(Component, Clone, Copy, Debug)]
pub struct Motion {
    pub place: Place,
    pub velocity: Vec2,
    /// The unit vector that they face.
    pub heading: Vec2,
}

impl Default for Motion {
    fn default() -> Self {
        Self { place: Place { cell: 0, at: Vec2::ZERO }, velocity: Vec2::ZERO, heading: Vec2::X }
    }
}

/// How somebody behaves just now: their personality, as their mood has changed it.
#[derive(Component, Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct Manner {
    /// The free speed.
    pub speed: f32,
    /// From -1, for one who holds back in a queue, through 0 to 1, for one who presses on regardless.
    pub push: f32,
    /// From -1, for one who cuts past those ahead, to 1, for one who falls in behind them.
    pub trailing: f32,
    /// They heed the nearest `neighbours` within `sight` metres, `horizon` seconds ahead.
    pub horizon: f32,
    pub sight: f32,
    /// The radius of personal space.
    pub space: f32,
    pub neighbours: u8,
    pub choice: Choice,
}

impl Manner {
    pub fn calm(personality: &Personality, body: &Body) -> Self {
        Self {
            sight: personality.sight,
            neighbours: personality.neighbours,
            horizon: personality.horizon,
            space: personality.space,
            speed: body.speed,
            choice: personality.choice,
            push: personality.push,
            trailing: personality.trailing,
        }
    }
}

/// How somebody holds themselves and is moved.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Carriage {
    /// One who is down stays where they are, unless they are carried.
    pub posture: Posture,
    pub gait: Gait,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gait {
    /// Walks by their intent, among others.
    #[default]
    Avoiding,
    /// Takes the velocity of their intent, stopped only by walls and by contact.
    Direct,
    /// Is down, but goes on as if walking, because somebody bears them.
    Carried,
    /// Is moved by some feature; others go round.
    Scripted,
}

/// What the surroundings do to somebody in this step. Features multiply these; each step starts at 1.
#[derive(Component, Clone, Copy, Debug)]
pub struct Conditions {
    /// Scales speed.
    pub pace: f32,
    /// Scales how far they notice things.
    pub sight: f32,
    /// The least `Manner::push`. It starts at -1, and features raise it.
    pub push: f32,
}

impl Default for Conditions {
    fn default() -> Self {
        Self { pace: 1.0, sight: 1.0, push: -1.0 }
    }
}

impl Conditions {
    /// How far away they notice dangers, blockages and crowds.
    #[inline]
    pub fn notice_range(&self, parameters: &Parameters) -> f32 {
        (parameters.routing.notice_range * self.sight).max(1.5)
    }
}

fn clear_conditions(mut people: Query<&mut Conditions>) {
    for conditions in people.contiguous_iter_mut().expect(IN_TABLES) {
        column(conditions).fill(Conditions::default());
    }
}

/// Where somebody is going. The itinerary sets it in every step, and later passes may overrule that.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub enum Destination {
    /// They stand, and step aside for others.
    #[default]
    Nowhere,
    /// Somewhere that many go to; routes to it are shared.
    Target(Target),
    /// A spot of their own, which they stop at. It is searched for if it is out of sight.
    Stop(Spot),
    /// As `Stop`, at full speed.
    Through(Spot),
    /// Some feature writes their `Intent`.
    Own,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    AnyExit,
    /// Indices into the scene's exits and zones.
    Exit(u32),
    Zone(u32),
}

/// Which way somebody wants to walk.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Intent {
    /// A unit vector; zero for one who stands about, and steps aside for walkers.
    pub direction: Vec2,
    /// The share of their free speed. With a direction and no effort, they hold their place in a queue.
    pub effort: f32,
    /// Metres still to go. Of two who block each other, the one with farther to go gives way.
    pub remaining: f32,
}
