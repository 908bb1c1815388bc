//! Moves people smoothly between the simulation's steps, and dresses and poses their figures.

pub mod dress;
pub mod gaps;
pub mod joints;
mod pose;

use bevy::math::Vec2;
use rayon::prelude::*;
use throng_model::frame::{Frame, PersonId, PersonView};
use throng_model::prop::{Field, Values};

use super::Site;
use super::fields::value_at;
pub use pose::Pose;

/// Seconds between the points of a trail, and their number.
const TRAIL_STEP: f64 = 0.5;
const TRAIL_POINTS: usize = 24;
pub const TRAIL_SECONDS: f64 = TRAIL_STEP * TRAIL_POINTS as f64;
const MOST_TRAILS: usize = 1500;
/// The fewest people that are worth handing to another thread.
pub const BATCH: usize = 2048;

#[derive(Default)]
pub struct Crowd {
    /// In order of id.
    pub walkers: Vec<Pose>,
    pub time: f64,
}

impl Crowd {
    /// The crowd `seconds` on towards `frame`. A frame from the past or far ahead is jumped to.
    pub fn following(
        &self,
        (frame, fields): (&Frame, &[Field]),
        seconds: f64,
        site: &Site,
        trails: bool,
    ) -> Self {
        let behind = frame.time - self.time;
        let is_near = (0.0..=(4.0 * seconds).max(1.0)).contains(&behind);
        let known = if is_near { &self.walkers[..] } else { &[] };
        // Gaining a little keeps the lag from building up.
        let moved = if known.is_empty() { behind } else { (seconds + behind * 0.1).min(behind) };
        let share = if moved == behind { 1.0 } else { (moved / behind) as f32 };
        let mark = (self.time / TRAIL_STEP) as u64 != ((self.time + moved) / TRAIL_STEP) as u64;

        // While the run waits, as after a change of branch, poses have no time to catch up in.
        let turning = if seconds.is_finite() { moved } else { seconds } as f32;
        let every = frame.people.len().div_ceil(MOST_TRAILS).next_power_of_two() as u32;
        let smoke_at = smoke_of(fields, site);
        let follow = |next: &mut usize, view: &PersonView| {
            let at = site.scene.plan.local(view.position);
            let smoke = smoke_at(view.surface, at);
            if known.get(*next).is_none_or(|walker| walker.view.id != view.id) {
                *next = known.partition_point(|walker| walker.view.id < view.id);
            }
            let Some(before) = known.get(*next).filter(|walker| walker.view.id == view.id) else {
                return Pose::new(view, at, smoke, &site.scene);
            };
            *next += 1;
            let mut walker = before.towards(view, (at, smoke), share, turning);
            if !trails || !view.id.0.is_multiple_of(every) {
                walker.trail = None;
            } else if mark {
                let older = before.trail().iter().take(TRAIL_POINTS - 1).copied();
                let latest = (view.surface, walker.at, walker.height);
                walker.trail = Some([latest].into_iter().chain(older).collect());
            }
            walker
        };
        Self {
            walkers: frame.people.par_iter().with_min_len(BATCH).map_with(0, follow).collect(),
            time: if share == 1.0 { frame.time } else { self.time + moved },
        }
    }

    pub fn find(&self, id: PersonId) -> Option<&Pose> {
        let index = self.walkers.binary_search_by_key(&id, |walker| walker.view.id);
        index.ok().map(|index| &self.walkers[index])
    }
}

/// Gives the extinction at head height over a spot on a surface.
fn smoke_of(fields: &[Field], site: &Site) -> impl Fn(u32, Vec2) -> f32 {
    let mut by_floor = vec![None; site.floors.len()];
    for field in fields {
        if let (Values::Smoke(values), Some(slot)) =
            (&field.values, by_floor.get_mut(field.floor as usize))
        {
            *slot = Some((field, values));
        }
    }
    move |surface, at| {
        let smoke = by_floor[site.floors_of(surface)[0] as usize];
        smoke.and_then(|(field, values)| value_at(field, values, at)).unwrap_or(0.0)
    }
}
