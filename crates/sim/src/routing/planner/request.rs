//! What a plan is asked for, and the rules by which one state leads to the next.

use glam::{IVec2, Vec2};
use throng_geometry::Triangle;
use throng_geometry::mesh::Place;

use super::moves::{Move, Moves, PITCH, TICK};
use super::obstacles::Obstacles;

pub struct Request<'a> {
    pub obstacles: &'a Obstacles<'a>,
    pub moves: &'a Moves,
    pub from: Place,
    pub heading: u8,
    pub behaviour: u8,
    pub time: f32,
    pub radius: f32,
    /// How much room to leave beside moving bodies.
    pub margin: f32,
    /// Triangles on surfaces.
    pub goal: &'a [(usize, Triangle)],
    /// How near the goal is near enough.
    pub reach: f32,
    /// The most nodes to expand.
    pub budget: usize,
}

/// An actor at the end of a clip. Points and ticks count from the start of the plan.
#[derive(Clone, Copy, Debug)]
pub struct State {
    pub place: Place,
    pub point: IVec2,
    pub heading: u8,
    pub behaviour: u8,
    pub tick: u32,
    pub cost: u32,
}

impl Request<'_> {
    pub fn start(&self) -> State {
        let Self { from: place, heading, behaviour, .. } = *self;
        State { place, point: IVec2::ZERO, heading, behaviour, tick: 0, cost: 0 }
    }

    #[inline]
    pub fn at(&self, point: IVec2) -> Vec2 {
        self.from.at + point.as_vec2() * PITCH
    }

    #[inline]
    pub fn time_of(&self, state: &State) -> f32 {
        self.time + state.tick as f32 * TICK
    }

    /// Where a move leads, if the body's centre gets there. It may yet fail [`Self::is_clear`].
    #[inline]
    pub fn advance(&self, from: &State, step: &Move) -> Option<State> {
        let (point, span) =
            (from.point + step.offset, self.moves.spans[usize::from(step.behaviour)]);
        let at = self.at(point);
        let trace = self
            .obstacles
            .mesh
            .trace(from.place, at, |crossing| self.obstacles.admits(crossing, self.radius, span));
        if !trace.arrived {
            return None;
        }
        let pace = step
            .offset
            .as_vec2()
            .try_normalize()
            .map_or(1.0, |way| (self.obstacles.pace)(from.place, way));
        let slowed = |amount: u32| (amount as f32 / pace.min(1.0)).round() as u32;
        Some(State {
            place: Place { cell: trace.cell, at },
            point,
            heading: step.heading,
            behaviour: step.behaviour,
            tick: from.tick + slowed(step.ticks),
            cost: from.cost.saturating_add(slowed(step.cost)),
        })
    }

    /// Whether the whole body touches nothing between two states.
    pub fn is_clear(&self, from: &State, to: &State) -> bool {
        let spans = [from, to].map(|state| self.moves.spans[usize::from(state.behaviour)]);
        let (path, times) = ([from.place, to.place], [self.time_of(from), self.time_of(to)]);
        let meets = |mover| self.obstacles.meets(mover, path, times, self.radius + self.margin);
        self.obstacles.has_room(from.place, to.place.at, self.radius, spans)
            && self.obstacles.is_safe(path, self.radius)
            && !self.obstacles.movers.iter().copied().any(meets)
    }

    /// Whether the actor has room to stand up after reaching a state.
    pub fn can_rest(&self, state: &State) -> bool {
        let spans = [state.behaviour, 0].map(|behaviour| self.moves.spans[usize::from(behaviour)]);
        self.obstacles.has_room(state.place, state.place.at, self.radius, spans)
    }
}
