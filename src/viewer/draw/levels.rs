//! Which floors are in view, and where they are drawn.

use bevy::math::{Rect, Vec2, Vec3};

use super::Site;
use super::section::Section;

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Floors {
    /// With its landings.
    One(u32),
    /// At their true heights.
    #[default]
    All,
    /// Lifted apart, so that each can be seen into.
    Apart,
    /// Laid out in rows on one level, as plans are on a table.
    Beside,
    /// At their true heights, as if they were of glass.
    SeeThrough,
    /// The same, cut down to one of the site's sections.
    Section(u32),
}

#[derive(Clone, Copy)]
pub struct Levels<'a> {
    pub site: &'a Site,
    pub floors: Floors,
}

impl<'a> Levels<'a> {
    pub fn are_glass(&self) -> bool {
        matches!(self.floors, Floors::SeeThrough | Floors::Section(_))
    }

    pub fn section(&self) -> Option<&'a Section> {
        match self.floors {
            Floors::Section(stair) => self.site.sections.get(stair as usize),
            _ => None,
        }
    }

    /// The ground that a section lies within.
    pub fn crop(&self) -> Option<Rect> {
        Some(self.section()?.corners().into_iter().fold(Rect::EMPTY, |all, at| all.union_point(at)))
    }

    /// Whether a spot is left in by any section.
    pub fn shows_spot(&self, at: Vec2) -> bool {
        self.section().is_none_or(|section| section.contains(at))
    }

    pub fn shows(&self, floor: u32) -> bool {
        let storey = self.site.floors.get(floor as usize);
        storey.is_some_and(|storey| match self.floors {
            Floors::One(only) => floor == only || storey.home == only,
            _ => true,
        })
    }

    pub fn shown(&self) -> impl Iterator<Item = u32> {
        (0..self.site.floors.len() as u32).filter(|&floor| self.shows(floor))
    }

    /// Whether a floor, or a stair that reaches one, is in view.
    pub fn shows_surface(&self, surface: u32) -> bool {
        self.site.floors_of(surface).into_iter().any(|floor| self.shows(floor))
    }

    /// How far a surface is moved from where it is.
    pub fn shift(&self, surface: u32) -> Vec3 {
        match self.floors {
            Floors::Beside => self.site.floors[self.site.home_of(surface) as usize].shift,
            _ => Vec3::ZERO,
        }
    }

    /// Where something is drawn that stands on a surface at a true `height`.
    pub fn raise(&self, surface: u32, at: Vec2, height: f32) -> Vec3 {
        let spread = if self.floors == Floors::Apart { self.site.spread } else { 1.0 };
        at.extend(height * spread) + self.shift(surface)
    }

    /// Where a spot on a surface is drawn.
    pub fn ground(&self, surface: u32, at: Vec2) -> Vec3 {
        self.raise(surface, at, self.site.height(surface, at))
    }

    /// Where a spot on a floor is drawn, under any raked seats.
    pub fn base(&self, floor: u32, at: Vec2) -> Vec3 {
        self.raise(floor, at, self.site.base(floor, at))
    }

    /// Whether a line from one surface to another is in view, and in one piece.
    pub fn joins(&self, from: u32, to: u32) -> bool {
        self.shows_surface(from) && self.shows_surface(to) && self.shift(from) == self.shift(to)
    }

    /// Points that enclose what is in view.
    pub fn outline(&self) -> Vec<Vec3> {
        let corners = |floor: u32| {
            let whole = || self.site.floors[floor as usize].hull.clone();
            let hull = self.section().map_or_else(whole, |section| section.corners().into());
            hull.into_iter().map(move |at| self.ground(floor, at))
        };
        self.shown().flat_map(corners).flat_map(|point| [point, point + Vec3::Z * 2.0]).collect()
    }
}
