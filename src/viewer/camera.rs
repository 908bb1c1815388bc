//! Where the picture is taken from, and the mapping between space and the screen.

use std::f32::consts::FRAC_PI_2;

use bevy::math::{FloatExt, Mat4, Vec2, Vec3, vec2, vec3};
use bevy_egui::egui::{self, Pos2, Rect};

/// Tangents of half the upright angle of view. A long lens stands in for a plan's parallel one.
const USUAL_LENS: f32 = 0.32;
const PLAN_LENS: f32 = 0.03;
const EYE_LENS: f32 = 0.6;
const SIDE_LENS: f32 = 0.06;
/// A view whose pitch is below this is from the side.
const SIDE_ON: f32 = 0.3;

/// A camera that circles a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    pub focus: Vec3,
    /// The way it looks, in radians from east.
    pub heading: f32,
    /// Radians below the horizon.
    pub pitch: f32,
    /// The height of the view at the focus, in metres.
    pub span: f32,
    lens: f32,
}

impl Default for Orbit {
    fn default() -> Self {
        Self {
            focus: Vec3::ZERO,
            heading: FRAC_PI_2 - 0.3,
            pitch: 0.8,
            span: 30.0,
            lens: USUAL_LENS,
        }
    }
}

impl Orbit {
    /// The same spot from straight above, with north up.
    pub fn plan(self) -> Self {
        Self { heading: FRAC_PI_2, pitch: FRAC_PI_2, lens: PLAN_LENS, ..self }
    }

    /// The same spot from the south and high up, which suits things in rows.
    pub fn square_on(self) -> Self {
        Self { heading: FRAC_PI_2, pitch: 1.05, ..self }
    }

    /// The same spot from low enough to see in between floors.
    pub fn lowered(self) -> Self {
        Self { pitch: 0.55, ..self }
    }

    /// The same spot from the side and far off, so that no storey hides the next.
    pub fn side_on(self, heading: f32) -> Self {
        Self { heading, pitch: 0.1, lens: SIDE_LENS, ..self }
    }

    /// The same spot from near enough to make out one person.
    pub fn close_up(self) -> Self {
        let pitch = if self.lens == SIDE_LENS { Self::default().pitch } else { self.pitch };
        Self { span: self.span.min(12.0), pitch, lens: USUAL_LENS, ..self }
    }

    /// What someone sees whose eyes are at `eye`.
    pub fn from_eyes(eye: Vec3, heading: f32) -> Self {
        let orbit = Self { focus: eye, heading, pitch: 0.12, span: 2.0 * EYE_LENS, lens: EYE_LENS };
        Self { focus: eye + orbit.forward(), ..orbit }
    }

    /// The same from up on a wall, looking down over people's heads.
    pub fn from_wall(eye: Vec3, heading: f32) -> Self {
        let orbit = Self { pitch: 0.3, ..Self::from_eyes(eye, heading) };
        Self { focus: eye + orbit.forward(), ..orbit }
    }

    pub fn turn(&mut self, drag: egui::Vec2) {
        self.heading -= drag.x * 0.006;
        self.pitch = (self.pitch + drag.y * 0.006).clamp(0.08, FRAC_PI_2);
    }

    /// Slides along the ground, so that it follows a drag across a view `height` points tall.
    /// Seen from the side, it rises and sinks.
    pub fn pan(&mut self, drag: egui::Vec2, height: f32) {
        let ahead = Vec2::from_angle(self.heading);
        let up = if self.pitch < SIDE_ON { Vec3::Z } else { ahead.extend(0.0) / self.pitch.sin() };
        self.focus += (ahead.perp().extend(0.0) * drag.x + up * drag.y) * self.span / height;
    }

    /// Comes `factor` times closer, keeping `anchor` where it is on the screen.
    pub fn zoom(&mut self, factor: f32, anchor: Vec3) {
        let span = (self.span / factor).clamp(2.0, 50_000.0);
        self.focus = anchor.lerp(self.focus, span / self.span);
        self.span = span;
    }

    /// Moves and zooms until `points` fill a view of this shape, short of a margin.
    pub fn fit(&mut self, points: &[Vec3], rect: Rect) {
        let (low, high) = points
            .iter()
            .fold((Vec3::MAX, Vec3::MIN), |(low, high), &point| (low.min(point), high.max(point)));
        (self.focus, self.span) = (low.midpoint(high), 2.0 * low.distance(high).max(2.0));
        // Perspective makes the size on screen depend on the distance, so close in by steps.
        for _ in 0..12 {
            let lens = self.lens(rect);
            let mut seen = Rect::NOTHING;
            points
                .iter()
                .filter_map(|&point| lens.project(point))
                .for_each(|spot| seen.extend_with(spot));
            if !seen.is_finite() {
                return;
            }
            self.pan((rect.center() - seen.center()) * 0.7, rect.height());
            let filled = (seen.size() / (rect.size() * egui::vec2(0.9, 0.84))).max_elem();
            self.span = (self.span * filled.powf(0.6)).max(6.0);
        }
    }

    /// The camera `share` of the way to `goal`, or the goal itself once it is close.
    pub fn towards(self, goal: Self, share: f32) -> Self {
        let turn = Vec2::from_angle(self.heading).angle_to(Vec2::from_angle(goal.heading));
        let ratios = vec2(goal.span / self.span, goal.lens / self.lens);
        let gap = self.focus.distance(goal.focus) / goal.span
            + turn.abs()
            + (goal.pitch - self.pitch).abs();
        if share >= 1.0 || gap + (ratios - 1.0).abs().element_sum() < 2e-3 {
            return goal;
        }
        Self {
            focus: self.focus.lerp(goal.focus, share),
            heading: self.heading + turn * share,
            pitch: self.pitch.lerp(goal.pitch, share),
            span: self.span * ratios.x.powf(share),
            lens: self.lens * ratios.y.powf(share),
        }
    }

    pub fn lens(&self, rect: Rect) -> Lens {
        let forward = self.forward();
        let right = -Vec2::from_angle(self.heading).perp().extend(0.0);
        let distance = self.span / 2.0 / self.lens;
        Lens {
            eye: self.focus - forward * distance,
            forward,
            right,
            up: right.cross(forward),
            near: (distance * 0.02).max(0.15),
            focal: rect.height() / 2.0 / self.lens,
            rect,
        }
    }

    fn forward(&self) -> Vec3 {
        let level = Vec2::from_angle(self.heading) * self.pitch.cos();
        vec3(level.x, level.y, -self.pitch.sin())
    }
}

/// A camera, and the part of the screen that it fills.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    pub eye: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    pub rect: Rect,
    pub forward: Vec3,
    pub near: f32,
    /// The points that a metre takes up, a metre away.
    pub focal: f32,
}

impl Lens {
    /// The upright angle of view.
    pub fn angle(&self) -> f32 {
        2.0 * (self.rect.height() / 2.0 / self.focal).atan()
    }

    pub fn clip_from_world(&self) -> Mat4 {
        Mat4::perspective_infinite_reverse_rh(self.angle(), self.rect.aspect_ratio(), self.near)
            * Mat4::look_to_rh(self.eye, self.forward, self.up)
    }

    /// Where a point is on the screen, unless it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let offset = point - self.eye;
        let across = egui::vec2(offset.dot(self.right), -offset.dot(self.up));
        (offset.dot(self.forward) > self.near)
            .then(|| self.rect.center() + across * self.points_a_metre(point))
    }

    pub fn points_a_metre(&self, at: Vec3) -> f32 {
        self.focal / (at - self.eye).dot(self.forward).max(self.near)
    }

    /// The point at height `z` that is seen at `spot`, unless that is above the horizon.
    pub fn on_level(&self, spot: Pos2, z: f32) -> Option<Vec3> {
        let across = (spot - self.rect.center()) / self.focal;
        let ray = self.forward + self.right * across.x - self.up * across.y;
        let reach = (z - self.eye.z) / ray.z;
        (reach > 0.0 && reach.is_finite()).then(|| self.eye + ray * reach)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RECT: Rect = Rect::from_min_max(egui::pos2(100.0, 40.0), egui::pos2(1000.0, 640.0));

    #[test]
    fn the_screen_the_device_and_picking_agree_on_where_a_point_is() {
        let point = vec3(4.0, -3.0, 1.0);
        for orbit in [Orbit::default(), Orbit::default().plan()] {
            let lens = orbit.lens(RECT);
            let spot = lens.project(point).unwrap();
            let clip = lens.clip_from_world().project_point3(point);
            let drawn = RECT.center() + egui::vec2(clip.x, -clip.y) * RECT.size() / 2.0;
            assert!(drawn.distance(spot) < 0.1);
            assert!(lens.on_level(spot, 1.0).unwrap().distance(point) < 0.01);
        }
    }

    #[test]
    fn fitting_shows_all_of_a_place_of_any_shape_and_fills_the_view() {
        for size in [vec3(20.0, 10.0, 3.0), vec3(2000.0, 30.0, 3.0), vec3(30.0, 20.0, 200.0)] {
            let corner = |n: u8| size * Vec3::from([1, 2, 4].map(|bit| f32::from(n & bit != 0)));
            let corners: Vec<_> = (0..8).map(corner).collect();
            let mut orbit = Orbit::default();
            orbit.fit(&corners, RECT);
            let spots: Vec<_> =
                corners.iter().map(|&point| orbit.lens(RECT).project(point).unwrap()).collect();
            let seen = Rect::from_points(&spots);
            assert!(RECT.contains_rect(seen), "{size}: {seen}");
            assert!((seen.size() / RECT.size()).max_elem() > 0.75, "{size}: {seen}");
        }
    }

    #[test]
    fn zooming_keeps_the_ground_under_the_pointer() {
        let (mut orbit, spot) = (Orbit::default(), egui::pos2(300.0, 500.0));
        let anchor = orbit.lens(RECT).on_level(spot, 0.0).unwrap();
        orbit.zoom(2.0, anchor);
        assert_eq!(orbit.span, 15.0);
        assert!(orbit.lens(RECT).project(anchor).unwrap().distance(spot) < 0.1);
    }
}
