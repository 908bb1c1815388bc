//! Speeds on stairs, ramps and escalators, and the ways that go in one direction only.

use std::sync::Arc;
use throng_scene::flow::Flow;

use glam::Vec2;
use throng_geometry::mesh::{Cell, CellId, Mesh, Portal};
use throng_scene::plan::Plan;
use throng_scene::stair::{Stair, StairKind};

use super::{Site, Spot};
use crate::world::people::Body;

/// Going up a ramp takes this much longer for each unit of its gradient: 12 % at 1 in 10. Ours.
const RAMP_EFFORT: f32 = 1.2;

pub(super) fn first_belts(plan: &Plan) -> Arc<[f32]> {
    let speed = |stair: &Stair| {
        if let StairKind::Escalator(speed) = stair.kind { Some(speed) } else { None }
    };
    let has_any = plan.stairs.iter().any(|stair| speed(stair).is_some());
    plan.stairs.iter().filter(|_| has_any).map(|stair| speed(stair).unwrap_or(0.0)).collect()
}

/// By cell, whether it is on a stair or up the steps of a rake.
pub(super) fn steps(plan: &Plan, mesh: &Mesh) -> Vec<bool> {
    let has_steps = |cell: &Cell| match plan.stair(cell.surface as usize) {
        Some(stair) => stair.kind != StairKind::Ramp,
        None => plan
            .in_rows(cell.surface as usize, plan.global(cell.shape.centre()))
            .is_some_and(|(_, place)| place.is_up_steps),
    };
    mesh.cells.iter().map(has_steps).collect()
}

impl Site {
    /// Speed over the ground in a direction, as a share of that on the level.
    #[inline(always)]
    pub fn stair_pace(&self, spot: Spot, direction: Vec2, body: &Body) -> f32 {
        match self.plan.stair(spot.surface as usize) {
            Some(stair) => self.pace_on(stair, spot, direction, body),
            None => 1.0,
        }
    }

    fn pace_on(
        &self,
        stair: &Stair,
        Spot { surface, at }: Spot,
        direction: Vec2,
        body: &Body,
    ) -> f32 {
        if let Some(belt) = self.belt(surface as usize) {
            return belt.length() / body.speed;
        }
        let (run, rise) = self.run_and_rise(stair, at);
        let along_slope = match (stair.kind, direction.dot(run) > 0.0) {
            (StairKind::Ramp, true) => 1.0 / (1.0 + RAMP_EFFORT * rise / run.length()),
            (StairKind::Ramp, false) => 1.0,
            (_, is_up) => self.step_pace(body, is_up) * stair.ease(),
        };
        along_slope * run.length() / run.extend(rise).length()
    }

    /// Speed along a slope of ordinary steps, as a share of that on the level.
    #[inline]
    pub fn step_pace(&self, body: &Body, is_up: bool) -> f32 {
        // The code has one speed for both directions.
        if is_up && self.plan.flow == Flow::Measured { body.upstairs } else { body.downstairs }
    }

    /// The height gained for each metre along each axis.
    pub fn gradient(&self, stair: &Stair, at: Vec2) -> Vec2 {
        let (run, rise) = self.run_and_rise(stair, at);
        run * rise / run.length_squared()
    }

    #[inline]
    fn run_and_rise(&self, stair: &Stair, at: Vec2) -> (Vec2, f32) {
        (stair.climb_at(self.plan.global(at)).1.as_vec2(), stair.rise())
    }

    /// The velocity over the ground of a surface that is a running escalator.
    #[inline]
    pub fn belt(&self, surface: usize) -> Option<Vec2> {
        let index = surface.checked_sub(self.plan.floors.len())?;
        let speed = *self.belts.get(index).filter(|&&speed| speed != 0.0)?;
        let (run, rise) = self.run_and_rise(&self.plan.stairs[index], Vec2::ZERO);
        Some(run * speed / run.extend(rise).length())
    }

    /// The flight that a surface is, if people climb it step by step.
    #[inline]
    pub fn flight(&self, surface: usize) -> Option<&Stair> {
        self.plan
            .stair(surface)
            .filter(|stair| stair.kind != StairKind::Ramp && self.belt(surface).is_none())
    }

    /// Whether a cell is on steps, which wheelchairs cannot take.
    #[inline]
    pub fn has_steps(&self, cell: CellId) -> bool {
        self.ground.has_steps[cell as usize]
    }

    /// As [`is_wrong_way`](Self::is_wrong_way), for somebody who may have keys to the doors.
    #[inline]
    pub fn turns_back(&self, portal: &Portal, into: CellId, has_keys: bool) -> bool {
        self.is_wrong_way(portal, into) && !(has_keys && portal.gate.is_some())
    }

    /// Whether going through a portal into a cell is against a one-way door or an escalator.
    #[inline]
    pub fn is_wrong_way(&self, portal: &Portal, into: CellId) -> bool {
        let mesh = self.mesh();
        let onward = match portal.gate {
            Some(gate) => self.doors[gate as usize].onward,
            None if self.belts.is_empty() || !mesh.is_join(portal) => None,
            None => portal.cells.iter().find_map(|&cell| self.belt(mesh.surface_of(cell))),
        };
        // The first of a portal's cells is on its left.
        let leftwards = (portal.segment.b - portal.segment.a).perp();
        onward.is_some_and(|onward| (onward.dot(leftwards) > 0.0) != (into == portal.cells[0]))
    }
}
