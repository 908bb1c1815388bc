//! Which part of the plan is on the screen.

use bevy::math::{DVec2, dvec2};
use bevy_egui::egui::{Pos2, Rect, Vec2, vec2};

/// In points a metre.
const SCALES: (f64, f64) = (0.01, 2000.0);

#[derive(Clone, Copy, Debug)]
pub(super) struct View {
    pub centre: DVec2,
    /// Points a metre.
    pub scale: f64,
    pub rect: Rect,
}

impl Default for View {
    fn default() -> Self {
        Self {
            centre: dvec2(10.0, 5.0),
            scale: 25.0,
            rect: Rect::from_min_size(Pos2::ZERO, vec2(700.0, 500.0)),
        }
    }
}

impl View {
    pub(super) fn on_screen(&self, at: DVec2) -> Pos2 {
        let offset = (at - self.centre) * self.scale;
        self.rect.center() + vec2(offset.x as f32, -offset.y as f32)
    }

    pub(super) fn on_plan(&self, at: Pos2) -> DVec2 {
        let offset = at - self.rect.center();
        self.centre + dvec2(offset.x.into(), (-offset.y).into()) / self.scale
    }

    /// The lower left and upper right corners of what is in sight.
    pub(super) fn bounds(&self) -> (DVec2, DVec2) {
        (self.on_plan(self.rect.left_bottom()), self.on_plan(self.rect.right_top()))
    }

    pub(super) fn pan(&mut self, by: Vec2) {
        self.centre = self.on_plan(self.rect.center() - by);
    }

    pub(super) fn zoom(&mut self, about: Pos2, factor: f64) {
        let fixed = self.on_plan(about);
        self.scale = (self.scale * factor).clamp(SCALES.0, SCALES.1);
        self.centre += fixed - self.on_plan(about);
    }

    pub(super) fn fit(&mut self, (low, high): (DVec2, DVec2)) {
        let room = dvec2(self.rect.width().into(), self.rect.height().into());
        self.centre = low.midpoint(high);
        self.scale = (room * 0.85 / (high - low).max(DVec2::splat(5.0)))
            .min_element()
            .clamp(SCALES.0, SCALES.1);
    }

    /// Keeps in place something that has grown by `factor` about a point.
    pub(super) fn follow_scaling(&mut self, about: DVec2, factor: f64) {
        self.centre = about + (self.centre - about) * factor;
        self.scale = (self.scale / factor).clamp(SCALES.0, SCALES.1);
    }

    /// The shortest round length, in metres, that is at least this many points long.
    pub(super) fn round_length(&self, points: f64) -> f64 {
        let least = points / self.scale;
        let power = 10_f64.powf(least.log10().floor());
        [1.0, 5.0]
            .map(|step| step * power)
            .into_iter()
            .find(|&length| length >= least)
            .unwrap_or(10.0 * power)
    }
}
