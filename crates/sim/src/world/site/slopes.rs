//! Speeds on stairs, ramps and escalators, and the ways that go in one direction only.

use std::sync::Arc;
use throng_scene::flow::Flow;

use glam::Vec2;
use throng_geometry::mesh::{CellId, Portal};
use throng_scene::plan::Plan;
use throng_scene::stair::{Stair, StairKind};

use super::Site;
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

impl Site {
    /// Speed over the ground in a direction, as a share of that on the level.
    #[inline]
    pub fn stair_pace(&self, surface: usize, direction: Vec2, body: &Body) -> f32 {
        let Some(stair) = self.plan.stair(surface) else {
            return 1.0;
        };
        if let Some(belt) = self.belt(surface) {
            return belt.length() / body.speed;
        }
        let (run, rise) = self.run_and_rise(stair);
        let along_slope = match (stair.kind, direction.dot(run) > 0.0) {
            (StairKind::Ramp, true) => 1.0 / (1.0 + RAMP_EFFORT * rise / run.length()),
            (StairKind::Ramp, false) => 1.0,
            // The code has one speed for both directions.
            (_, true) if self.plan.flow == Flow::Measured => body.upstairs * stair.ease(),
            _ => body.downstairs * stair.ease(),
        };
        along_slope * run.length() / run.extend(rise).length()
    }

    /// The height gained for each metre along each axis.
    pub fn gradient(&self, stair: &Stair) -> Vec2 {
        let (run, rise) = self.run_and_rise(stair);
        run * rise / run.length_squared()
    }

    fn run_and_rise(&self, stair: &Stair) -> (Vec2, f32) {
        let [low, high] = stair.floors.map(|floor| self.plan.floors[floor].elevation);
        ((stair.axis.b - stair.axis.a).as_vec2(), high - low)
    }

    /// The velocity over the ground of a surface that is a running escalator.
    #[inline]
    pub fn belt(&self, surface: usize) -> Option<Vec2> {
        let index = surface.checked_sub(self.plan.floors.len())?;
        let speed = *self.belts.get(index).filter(|&&speed| speed != 0.0)?;
        let (run, rise) = self.run_and_rise(&self.plan.stairs[index]);
        Some(run * speed / run.extend(rise).length())
    }

    /// The flight that a surface is, if people climb it step by step.
    #[inline]
    pub fn flight(&self, surface: usize) -> Option<&Stair> {
        self.plan
            .stair(surface)
            .filter(|stair| stair.kind != StairKind::Ramp && self.belt(surface).is_none())
    }

    /// Whether a surface has steps, which wheelchairs cannot take.
    #[inline]
    pub fn has_steps(&self, surface: usize) -> bool {
        self.plan.stair(surface).is_some_and(|stair| stair.kind != StairKind::Ramp)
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
