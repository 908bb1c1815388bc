//! The 3D view of one floor, as something to draw on and point at in plan coordinates.

use bevy::math::DVec2;
use bevy_egui::egui::{Painter, Pos2, Response};

use super::stage::Stage;

pub struct Canvas<'a> {
    pub response: &'a Response,
    pub painter: &'a Painter,
    /// An index into the floors of the scene that is running.
    pub floor: usize,
    stage: &'a Stage,
}

impl<'a> Canvas<'a> {
    pub fn new(response: &'a Response, painter: &'a Painter, stage: &'a Stage) -> Self {
        Self {
            response,
            painter,
            floor: stage.levels().shown().next().unwrap_or(0) as usize,
            stage,
        }
    }

    pub fn to_screen(&self, at: DVec2) -> Pos2 {
        let point = self
            .stage
            .levels()
            .ground(self.floor as u32, self.stage.site.scene.plan.local(at));
        self.stage.lens().project(point).unwrap_or(Pos2::ZERO)
    }

    pub fn to_plan(&self, spot: Pos2) -> DVec2 {
        let at = self
            .stage
            .on_floor(spot, self.floor as u32)
            .unwrap_or(self.stage.orbit.focus.truncate());
        self.stage.site.scene.plan.global(at)
    }

    pub fn points_a_metre(&self) -> f32 {
        self.stage.lens().points_a_metre(self.stage.orbit.focus)
    }
}
