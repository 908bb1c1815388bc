//! A section: the upright slice of a building that holds one stair.

use std::collections::BTreeMap;

use bevy::math::{Rect, Vec2};
use throng_scene::plan::Plan;

/// The metres that are kept beyond the ends of the flights, and beside them.
const MARGIN: Vec2 = Vec2::new(7.0, 3.5);

pub struct Section {
    pub name: String,
    /// The way that its first flight runs, turned to the east. It runs to the right in the picture.
    along: Vec2,
    /// In metres along that, and to the left of it.
    frame: Rect,
}

impl Section {
    /// One for each stair, in order of name.
    pub fn all(plan: &Plan) -> Vec<Self> {
        let mut all: BTreeMap<&str, Self> = BTreeMap::new();
        for stair in &plan.stairs {
            let section = all.entry(&stair.whole).or_insert_with(|| {
                let run = (stair.path[1] - stair.path[0]).as_vec2().normalize_or(Vec2::X);
                let along = if run.x < 0.0 { -run } else { run };
                Self { name: stair.whole.clone(), along, frame: Rect::EMPTY }
            });
            for &corner in stair.walkable.rings().flatten() {
                let at = section.framed(plan.local(corner));
                section.frame = section.frame.union(Rect::from_center_half_size(at, MARGIN));
            }
        }
        all.into_values().collect()
    }

    fn framed(&self, at: Vec2) -> Vec2 {
        Vec2::new(self.along.dot(at), self.along.perp_dot(at))
    }

    /// The way to look at it, in radians from east. It is a little off square, to show depth.
    pub fn heading(&self) -> f32 {
        self.along.perp().to_angle() - 0.2
    }

    pub fn contains(&self, at: Vec2) -> bool {
        self.frame.contains(self.framed(at))
    }

    /// Anticlockwise.
    pub fn corners(&self) -> [Vec2; 4] {
        let Rect { min, max } = self.frame;
        [min, min.with_x(max.x), max, min.with_y(max.y)].map(|at| self.along.rotate(at))
    }

    /// Just within the middle of the end that is on the left in the picture.
    pub fn left_end(&self) -> Vec2 {
        self.along.rotate(self.frame.center().with_x(self.frame.min.x + 0.1))
    }
}
