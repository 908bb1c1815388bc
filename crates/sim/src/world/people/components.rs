//! What every person is made of. The parts of the simulation talk through these.

use rayon::prelude::*;
use throng_geometry::mesh::Place;
use throng_model::account::Cause;
use throng_model::aid::Aid;
use throng_model::frame::{PersonId, Posture};
use throng_model::intervention::Intervention;
use throng_model::parameters::Parameters;
use throng_model::personality::{Choice, Personality};
use throng_model::population::CORE;
use throng_model::random::{Digest, Stream};
use throng_scene::Scene;

use super::{Intent, Itinerary, Journey, Reasons, Roster, Route, ServedAt, StallTimers, Stimuli};
use crate::prelude::*;
use crate::world::columns::{IN_TABLES, column, in_chunks};
use crate::world::site::Spot;
use crate::world::state_hash::mix_fields;
use crate::world::{Clock, HooksApp, Phase, SnapshotApp, StateApp, Step};

pub(super) fn plugin(app: &mut App) {
    app.add_state::<Body>()
        .add_state::<Motion>()
        .add_rare_state::<Stride>()
        .add_state::<Steering>()
        .add_state::<Locomotion>()
        .add_state::<Itinerary>()
        .add_state::<Journey>()
        .add_state::<ServedAt>()
        .add_state::<Route>()
        .add_state::<StallTimers>()
        .add_state::<Stimuli>()
        .hash_component::<Person>(mix_fields)
        .add_state::<Intent>()
        .on_intervention(collapse)
        .add_systems(Step, clear_conditions.in_set(Phase::Reset));
}

/// Who somebody is. It never changes.
#[derive(Component, Clone, Copy, Debug, Serialize)]
#[require(
    Body,
    Motion,
    Stride,
    Steering,
    Locomotion,
    Conditions,
    Itinerary,
    Journey,
    ServedAt,
    Intent,
    Reasons,
    Route,
    StallTimers,
    Stimuli
)]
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

    /// Other numbers on each `occasion`, such as each beat or each visit.
    pub fn stream_on(&self, purpose: &str, occasion: u64) -> Stream {
        Stream::new(Digest(self.key).with(occasion).0, purpose)
    }

    /// Their own seat, if their group has seats, and the way that it faces.
    pub fn seat(&self, scene: &Scene) -> Option<(Spot, Vec2)> {
        let (floor, seats) = scene.groups[self.group as usize].seats.as_ref()?;
        let seat = seats.get(self.index as usize)?;
        Some((
            Spot { surface: *floor as u32, at: scene.plan.local(seat.at) },
            seat.facing.as_vec2(),
        ))
    }

    /// True once in every `interval` beats, and at different beats for different people.
    #[inline]
    pub fn is_turn(&self, tick: u64, interval: u64) -> bool {
        self.id.is_turn(tick, interval)
    }
}

#[derive(Component, Clone, Copy, Debug, Default, Serialize)]
pub struct Body {
    pub radius: f32,
    pub stature: f32,
    /// The free speed when calm, personality included.
    pub speed: f32,
    /// The speed along a stair's slope, as a share of that on the level.
    pub downstairs: f32,
    pub upstairs: f32,
    /// Whether they are on wheels, and so take no steps.
    pub wheelchair: bool,
    pub child: bool,
    /// What they are moved with, if they cannot leave alone.
    pub aid: Option<Aid>,
    /// Whether they wear breathing apparatus.
    pub is_masked: bool,
    /// Whether they can open a one-way door from its far side, as teams can.
    pub has_keys: bool,
}

impl Body {
    /// The body that shared routes are timed for.
    pub const TYPICAL: Self = Self {
        radius: 0.2,
        stature: 1.72,
        speed: 1.34,
        downstairs: 0.67,
        upstairs: 0.58,
        wheelchair: false,
        child: false,
        aid: None,
        is_masked: false,
        has_keys: false,
    };

    /// To the top of the head. Somebody seated is about three quarters as tall.
    pub fn height(&self) -> f32 {
        let is_seated = self.wheelchair || self.aid == Some(Aid::EvacuationChair);
        self.stature * if is_seated { 0.75 } else { 1.0 }
    }

    /// Where they breathe and see, in metres above the floor.
    pub fn face_height(&self, locomotion: &Locomotion) -> f32 {
        match locomotion.posture {
            _ if self.aid == Some(Aid::Bed) => 0.9,
            Posture::Down if locomotion.is_lying() => 0.2,
            Posture::Crawl => 0.5,
            Posture::Down | Posture::Duck => 0.6 * self.height(),
            Posture::Sitting => 0.7 * self.height(),
            _ => 0.93 * self.height(),
        }
    }

    /// The radius that nothing presses past.
    #[inline]
    pub fn core(&self) -> f32 {
        self.radius * CORE
    }
}

#[derive(Component, Clone, Copy, Debug, Serialize)]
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

/// Where the move that somebody has chosen for this beat ends. Between beats there is none.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Stride(pub Option<Place>);

/// How somebody behaves just now: their personality, as their mood has changed it.
#[derive(Component, Clone, Copy, Debug, Default, Serialize)]
#[repr(C)]
pub struct Steering {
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

impl Steering {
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
#[derive(Component, Clone, Copy, Debug, Default, Serialize)]
pub struct Locomotion {
    /// One who is down stays where they are, unless they are carried.
    pub posture: Posture,
    pub gait: Gait,
}

impl Locomotion {
    pub const SITTING: Self = Self { posture: Posture::Sitting, gait: Gait::Scripted };

    /// Whether they are down, and nothing carries them.
    #[inline]
    pub fn is_lying(&self) -> bool {
        self.posture == Posture::Down && self.gait != Gait::Carried
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum Gait {
    /// Walks by their intent, among others.
    #[default]
    Avoiding,
    /// Walks straight along their intent and keeps a headway, with no ORCA.
    Unguarded,
    /// Takes the velocity of their intent, stopped only by walls and by contact.
    Direct,
    /// Is down, but goes on as if walking, because somebody bears them.
    Carried,
    /// Is moved by some feature; others go round.
    Scripted,
}

/// What the surroundings do to somebody in this beat. Features multiply these; each beat starts at 1.
#[derive(Component, Clone, Copy, Debug, Serialize)]
pub struct Conditions {
    /// Scales speed.
    pub pace: f32,
    /// Scales how far they notice things.
    pub sight: f32,
    /// The least `Steering::push`. It starts at -1, and features raise it.
    pub push: f32,
    /// A factor on the time gap that they keep.
    pub gap: f32,
}

impl Default for Conditions {
    fn default() -> Self {
        Self { pace: 1.0, sight: 1.0, push: -1.0, gap: 1.0 }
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
        in_chunks(column(conditions)).for_each(|(_, chunk)| chunk.fill(Conditions::default()));
    }
}

fn collapse(world: &mut World, intervention: &Intervention) {
    let Intervention::Collapse(id) = intervention else {
        return;
    };
    let time = world.resource::<Clock>().time();
    let Some(person) = world.resource::<Roster>().find(PersonId(*id)) else {
        return;
    };
    let mut people = world.query::<(&mut Journey, &mut Locomotion, &mut Reasons)>();
    if let Ok((mut journey, mut locomotion, mut reasons)) = people.get_mut(world, person) {
        journey.put_down((&mut locomotion, &mut reasons), Cause::Collapse, time);
    }
}
