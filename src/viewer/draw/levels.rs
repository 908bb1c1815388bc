//! Which floors are in view, and at what height they are drawn.

use bevy::math::{Vec2, Vec3};

use super::Site;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Floors {
    One(u32),
    /// At their true heights.
    All,
    /// Drawn apart, so that each can be seen into.
    #[default]
    Apart,
}

#[derive(Clone, Copy)]
pub struct Levels<'a> {
    pub site: &'a Site,
    pub floors: Floors,
}

impl Levels<'_> {
    pub fn shows(&self, floor: u32) -> bool {
        match self.floors {
            Floors::One(only) => floor == only,
            _ => (floor as usize) < self.site.floors.len(),
        }
    }

    pub fn shown(&self) -> impl Iterator<Item = u32> {
        (0..self.site.floors.len() as u32).filter(|&floor| self.shows(floor))
    }

    /// Whether a floor, or a stair that reaches one, is in view.
    pub fn shows_surface(&self, surface: u32) -> bool {
        self.site
            .floors_of(surface)
            .into_iter()
            .any(|floor| self.shows(floor))
    }

    /// Where something is drawn that stands at a true `height`.
    pub fn raise(&self, at: Vec2, height: f32) -> Vec3 {
        at.extend(
            height
                * if self.floors == Floors::Apart {
                    self.site.spread
                } else {
                    1.0
                },
        )
    }

    /// Where a spot on a floor is drawn.
    pub fn ground(&self, floor: u32, at: Vec2) -> Vec3 {
        self.raise(at, self.site.height(floor, at))
    }

    /// Points that enclose what is in view.
    pub fn outline(&self) -> Vec<Vec3> {
        let corners = |floor: u32| {
            self.site.floors[floor as usize]
                .hull
                .iter()
                .map(move |&at| self.ground(floor, at))
        };
        self.shown()
            .flat_map(corners)
            .flat_map(|point| [point, point + Vec3::Z * 2.0])
            .collect()
    }
}
