//! Moves the figures smoothly between the simulation's steps, and poses them.

use std::collections::VecDeque;
use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::math::{FloatExt, Vec2, Vec3, Vec4, vec4};
use throng_model::frame::{Frame, PersonId, PersonView, Posture};
use throng_model::random::Digest;

use super::Levels;
use crate::viewer::camera::Lens;
use crate::viewer::gpu::figure::{Detail, FIGURE_HEIGHT};
use crate::viewer::gpu::{Person, Rgba};

/// Seconds between the points of a trail, and their number.
const TRAIL_STEP: f64 = 0.5;
const TRAIL_POINTS: usize = 24;
pub const TRAIL_SECONDS: f64 = TRAIL_STEP * TRAIL_POINTS as f64;
const MOST_TRAILS: usize = 1500;
/// Figures are enlarged until they are this many pixels tall, so that a town's people show.
const FEWEST_PIXELS: f32 = 7.0;

/// A person as they are drawn now, a little behind the simulation.
#[derive(Clone)]
pub struct Pose {
    pub view: PersonView,
    pub at: Vec2,
    pub heading: Vec2,
    height: f32,
    /// In radians; a turn is two paces.
    phase: f32,
    bends: Vec4,
    /// Surfaces, points and heights, the latest first.
    pub trail: VecDeque<(u32, Vec2, f32)>,
}

#[derive(Default)]
pub struct Crowd {
    /// In order of id.
    pub walkers: Vec<Pose>,
    pub time: f64,
}

impl Crowd {
    /// Moves on by `seconds` towards `frame`. A frame from the past or far ahead is jumped to.
    pub fn follow(&mut self, frame: &Frame, seconds: f64, levels: Levels, trails: bool) {
        let behind = frame.time - self.time;
        if !(0.0..=(4.0 * seconds).max(1.0)).contains(&behind) {
            self.walkers.clear();
        }
        // Gaining a little keeps the lag from building up.
        let moved =
            if self.walkers.is_empty() { behind } else { (seconds + behind * 0.1).min(behind) };
        let share = if moved == behind { 1.0 } else { (moved / behind) as f32 };
        let mark = (self.time / TRAIL_STEP) as u64 != ((self.time + moved) / TRAIL_STEP) as u64;
        self.time = if share == 1.0 { frame.time } else { self.time + moved };

        // While the run waits, as after a change of branch, poses have no time to catch up in.
        let turning = if seconds.is_finite() { moved } else { seconds } as f32;
        let every = frame.people.len().div_ceil(MOST_TRAILS).next_power_of_two() as u32;
        let mut known = std::mem::take(&mut self.walkers).into_iter().peekable();
        self.walkers.extend(frame.people.iter().map(|view| {
            while known.next_if(|walker| walker.view.id < view.id).is_some() {}
            let at = levels.site.scene.plan.local(view.position);
            let Some(mut walker) = known.next_if(|walker| walker.view.id == view.id) else {
                return Pose::new(view, at);
            };
            walker.approach(view, at, share, turning);
            if !trails || view.id.0 % every != 0 {
                walker.trail.clear();
            } else if mark {
                walker.trail.truncate(TRAIL_POINTS - 1);
                walker.trail.push_front((view.surface, walker.at, walker.height));
            }
            walker
        }));
    }

    pub fn find(&self, id: PersonId) -> Option<&Pose> {
        let index = self.walkers.binary_search_by_key(&id, |walker| walker.view.id);
        index.ok().map(|index| &self.walkers[index])
    }

    /// Those who are on screen, each with the height of their figure in points.
    pub fn in_view<'a>(
        &'a self,
        levels: Levels<'a>,
        lens: &'a Lens,
    ) -> impl Iterator<Item = (&'a Pose, f32)> {
        self.walkers
            .iter()
            .filter(move |walker| levels.shows_surface(walker.view.surface))
            .filter_map(move |walker| {
                let middle = walker.point(levels) + Vec3::Z;
                let tall = lens.points_a_metre(middle) * FIGURE_HEIGHT;
                lens.rect.expand(tall).contains(lens.project(middle)?).then_some((walker, tall))
            })
    }
}

impl Pose {
    fn new(view: &PersonView, at: Vec2) -> Self {
        Self {
            view: *view,
            at,
            heading: view.heading,
            height: view.height,
            phase: view.id.0 as f32 * 2.4 % TAU,
            bends: bends(view.posture),
            trail: VecDeque::new(),
        }
    }

    fn approach(&mut self, view: &PersonView, at: Vec2, share: f32, seconds: f32) {
        let step = (at - self.at) * share;
        // Paces lengthen with speed, from a shuffle to a runner's.
        let two_paces = (0.7 + 0.55 * view.velocity.length()) * view.stature / FIGURE_HEIGHT;
        self.phase = (self.phase + TAU * step.length() / two_paces.max(0.3)) % TAU;
        self.at += step;
        self.height = self.height.lerp(view.height, share);
        self.heading = self.heading.rotate_towards(view.heading, 8.0 * seconds);
        self.bends = self.bends.move_towards(bends(view.posture), 3.0 * seconds);
        self.view = *view;
    }

    pub fn point(&self, levels: Levels) -> Vec3 {
        levels.raise(self.view.surface, self.at, self.height)
    }

    /// The figure to draw, when it is `pixels` tall, and the detail that it needs.
    pub fn figure(&self, levels: Levels, shirt: Rgba, pixels: f32) -> (Person, Detail) {
        let view = &self.view;
        let [skin, hair, trousers, build, ..] = Digest(view.id.0.into()).with(0).0.to_le_bytes();
        let enlarged = (FEWEST_PIXELS / pixels).max(1.0);
        let tallness = view.stature / FIGURE_HEIGHT;
        let girth = (view.radius / 0.2).clamp(0.6, 1.2).min(tallness * 1.1)
            * (0.78 + f32::from(build) / 1300.0);
        let strides = matches!(view.posture, Posture::Upright | Posture::Duck | Posture::Crawl);
        let hop = if view.posture == Posture::Jump { 0.7 } else { 0.0 };
        let person = Person {
            point: (self.point(levels) + Vec3::Z * hop).into(),
            heading: self.heading.to_angle(),
            tallness: tallness * enlarged,
            // Small figures are drawn stouter, so that their colour shows.
            girth: girth * enlarged * (1.5 - pixels / 50.0).max(1.0),
            phase: self.phase,
            speed: if strides { view.velocity.length() } else { 0.0 },
            bends: self.bends.into(),
            shirt,
            shades: [skin, (u16::from(hair) * u16::from(255 - skin) / 255) as u8, trousers, 0],
        };
        (person, Detail::for_pixels(pixels))
    }
}

/// Radians at the hips, the knees and the waist, and of having fallen.
fn bends(posture: Posture) -> Vec4 {
    match posture {
        Posture::Upright => Vec4::ZERO,
        Posture::Seated | Posture::Sitting => vec4(1.5, 1.5, 0.0, 0.0),
        Posture::Down | Posture::Lying => vec4(0.0, 0.2, 0.0, FRAC_PI_2),
        Posture::Duck => vec4(0.8, 1.4, 0.8, 0.0),
        Posture::Crawl => vec4(0.1, 1.55, 1.4, 0.0),
        Posture::Jump => vec4(0.9, 1.3, 0.35, 0.0),
    }
}
