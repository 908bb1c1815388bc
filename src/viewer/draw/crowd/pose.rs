//! One person as they are drawn, a little behind the simulation.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use bevy::math::{FloatExt, Vec2, Vec3, Vec4, vec4};
use throng_model::emotion::Emotion;
use throng_model::frame::{PersonView, Posture};
use throng_scene::Scene;
use throng_scene::navigation::Navigation;
use throng_scene::stair::StairKind;

use super::dress::{Age, Dress};
use super::joints::{Bearing, Joints, ramp};
use crate::viewer::draw::Levels;
use crate::viewer::draw::stairs::steps_in;
use crate::viewer::gpu::figure::{FIGURE_HEIGHT, MATTRESS};

/// Seconds that it takes to start or stop counting as somebody who queues.
const QUEUE_LAG: f32 = 2.0;

/// A surface, a point on it, and its height.
pub type Footprint = (u32, Vec2, f32);

#[derive(Clone)]
pub struct Pose {
    pub view: PersonView,
    pub dress: Dress,
    pub at: Vec2,
    pub heading: Vec2,
    pub height: f32,
    /// In radians; a turn is two paces.
    phase: f32,
    bends: Vec4,
    /// From 0 to 1, how far smoke has bent them, and how surely they are held up.
    stoop: f32,
    held: f32,
    /// The latest first.
    pub trail: Option<Arc<[Footprint]>>,
}

impl Pose {
    /// `smoke` is the extinction a metre at their head.
    pub fn new(view: &PersonView, at: Vec2, smoke: f32, scene: &Scene) -> Self {
        Self {
            view: *view,
            dress: Dress::of(view, &scene.groups[view.group as usize]),
            at,
            heading: view.heading,
            height: view.height,
            phase: view.id.0 as f32 * 2.4 % TAU,
            bends: bends(view),
            stoop: stoop(smoke),
            held: view.is_held_up.into(),
            trail: None,
        }
    }

    /// Goes `share` of the way to where they are in `view`, and turns and bends for `seconds`.
    pub fn towards(
        &self,
        view: &PersonView,
        (at, smoke): (Vec2, f32),
        share: f32,
        seconds: f32,
    ) -> Self {
        let step = (at - self.at) * share;
        // Paces lengthen with speed, from a shuffle to a runner's.
        let two_paces = (0.7 + 0.55 * view.velocity.length()) * view.stature / FIGURE_HEIGHT;
        let ease = |from: f32, to: f32, most: f32| from + (to - from).clamp(-most, most);
        Self {
            view: *view,
            dress: self.dress,
            at: self.at + step,
            heading: self.heading.rotate_towards(view.heading, 8.0 * seconds),
            height: self.height.lerp(view.height, share),
            phase: (self.phase + TAU * step.length() / two_paces.max(0.3)) % TAU,
            bends: self.bends.move_towards(bends(view), 3.0 * seconds),
            stoop: ease(self.stoop, stoop(smoke), seconds),
            held: ease(self.held, view.is_held_up.into(), seconds / QUEUE_LAG),
            trail: self.trail.clone(),
        }
    }

    pub fn point(&self, levels: Levels) -> Vec3 {
        levels.raise(self.view.surface, self.at, self.height)
    }

    /// Above their feet. It follows them as they sit, stoop or fall.
    pub fn eye_height(&self) -> f32 {
        let bearing = Bearing { bends: self.bends, smoke: self.stoop, ..Bearing::default() };
        let bed = if self.view.posture == Posture::Lying { MATTRESS } else { 0.0 };
        bed + Joints::of(&bearing).eye_height() * self.view.stature / FIGURE_HEIGHT
    }

    pub fn trail(&self) -> &[Footprint] {
        self.trail.as_deref().unwrap_or_default()
    }

    pub fn is_queueing(&self) -> bool {
        self.held > 0.5 && !matches!(self.view.posture, Posture::Down | Posture::Sitting)
    }

    /// Whether a crush has thrown them on their hands and knees. Only actors crawl by choice.
    pub fn has_fallen(&self, scene: &Scene) -> bool {
        self.view.posture == Posture::Crawl
            && scene.groups[self.view.group as usize].navigation != Navigation::Planner
    }

    /// Where their feet are drawn, and what acts on their body, short of any load or narrow gap.
    pub fn bearing(&self, levels: Levels, time: f64) -> (Vec3, Bearing) {
        let view = &self.view;
        let strides = matches!(view.posture, Posture::Upright | Posture::Duck | Posture::Crawl);
        let felt = |emotion| {
            0.5 * ramp(view.emotions.level(emotion), 0.1, 0.6)
                + 0.5 * f32::from(view.emotions.is(emotion))
        };
        let mut bearing = Bearing {
            bends: self.bends,
            phase: self.phase,
            speed: if strides { view.velocity.length() } else { 0.0 },
            fear: felt(Emotion::Stressed),
            anger: felt(Emotion::Angry),
            sadness: felt(Emotion::Sad),
            joy: felt(Emotion::Happy),
            smoke: self.stoop,
            is_old: self.dress.age == Age::Old,
            quirk: self.dress.quirk,
            time: (time % 3600.0) as f32,
            ..Bearing::default()
        };
        let mut height = self.height + if view.posture == Posture::Jump { 0.7 } else { 0.0 };
        let plan = &levels.site.scene.plan;
        match plan.stair(view.surface as usize).map(|stair| (stair, stair.kind)) {
            Some((stair, StairKind::Steps | StairKind::Escalator(0.0))) => {
                let riser = stair.rise() / f32::from(steps_in(stair));
                let steps = (self.height - stair.levels[0]) / riser;
                let is_rising = stair.climb_at(view.position).1.as_vec2().dot(self.heading) > 0.0;
                // One pace takes one step, and the body rises in the middle of it.
                height += (ramp(steps.fract(), 0.15, 0.85) - steps.fract()) * riser;
                bearing.phase = PI * if is_rising { steps + 0.5 } else { 0.5 - steps };
                bearing.climb = if is_rising { 1.0 } else { -1.0 };
            }
            Some((_, StairKind::Escalator(belt))) => {
                bearing.speed = (bearing.speed - belt.abs()).max(0.0)
            }
            _ => {}
        }
        (levels.raise(view.surface, self.at, height), bearing)
    }
}

fn stoop(smoke: f32) -> f32 {
    ramp(smoke, 0.15, 0.9)
}

/// Radians at the hips, the knees and the waist, and of having toppled forwards.
fn bends(view: &PersonView) -> Vec4 {
    match view.posture {
        Posture::Upright => Vec4::ZERO,
        Posture::Seated | Posture::Sitting => vec4(1.5, 1.5, 0.0, 0.0),
        Posture::Down if view.id.0.is_multiple_of(2) => vec4(0.0, 0.0, 0.0, PI / 2.0),
        Posture::Down | Posture::Lying => vec4(0.0, 0.0, 0.0, -PI / 2.0),
        Posture::Duck => vec4(0.8, 1.4, 0.8, 0.0),
        Posture::Crawl => vec4(0.1, 1.55, 1.4, 0.0),
        Posture::Jump => vec4(0.9, 1.3, 0.35, 0.0),
    }
}
