//! Finds who must turn their shoulders, between walls or between other people.

use std::collections::HashMap;

use bevy::math::{IVec2, Vec2, ivec2};
use throng_geometry::mesh::Mesh;

use super::Pose;
use super::joints::ramp;

/// In metres: the side of a cell, and the widths of way at which shoulders start and end turning.
const CELL: f32 = 0.8;
const ROOMY: f32 = 0.68;
const TIGHT: f32 = 0.36;

/// People by surface and cell.
pub struct Gaps(HashMap<(u32, IVec2), Vec<(Vec2, f32)>>);

impl Gaps {
    pub fn among<'a>(people: impl Iterator<Item = &'a Pose>) -> Self {
        let mut cells: HashMap<_, Vec<_>> = HashMap::new();
        for one in people {
            cells
                .entry((one.view.surface, cell(one.at)))
                .or_default()
                .push((one.at, one.view.radius));
        }
        Self(cells)
    }

    /// From 0 to 1, how much too narrow somebody's way is.
    pub fn squeeze(&self, own: &Pose, mesh: &Mesh) -> f32 {
        let surface = own.view.surface;
        let cells = (0..9).map(|index| cell(own.at) + ivec2(index % 3, index / 3) - 1);
        let people = cells.filter_map(|cell| self.0.get(&(surface, cell))).flatten().copied();
        let place = mesh.locate(surface as usize, own.at);
        let walls = place.into_iter().flat_map(|place| mesh.walls_near(place.cell));
        let walls = walls.filter(|wall| wall.gate.is_none());
        let things = people.chain(walls.map(|wall| (wall.segment.closest(own.at), 0.0)));
        let others = things.filter(|(at, _)| *at != own.at);
        squeeze(own.heading, others.map(|(at, radius)| (at - own.at, radius)))
    }
}

fn cell(at: Vec2) -> IVec2 {
    (at / CELL).floor().as_ivec2()
}

/// `things` are offsets and radii.
fn squeeze(heading: Vec2, things: impl Iterator<Item = (Vec2, f32)>) -> f32 {
    let mut room = [ROOMY; 2];
    for (offset, radius) in things {
        let (ahead, left) = (heading.dot(offset), heading.perp_dot(offset));
        // What is not abreast counts for less and less, so that nobody turns with a jerk.
        let clear = left.abs() - radius + 4.0 * ahead * ahead;
        room[usize::from(left > 0.0)] = room[usize::from(left > 0.0)].min(clear.max(0.0));
    }
    ramp(room[0] + room[1], ROOMY, TIGHT)
}

#[cfg(test)]
mod tests {
    use bevy::math::vec2;

    use super::*;

    #[test]
    fn shoulders_turn_between_two_things_but_not_beside_one_or_in_a_file() {
        let among = |spots: &[Vec2]| squeeze(Vec2::X, spots.iter().map(|&at| (at, 0.2)));
        assert_eq!(among(&[vec2(0.0, 0.37), vec2(0.0, -0.37)]), 1.0);
        assert_eq!(among(&[vec2(0.0, 0.6), vec2(0.0, -0.6)]), 0.0);
        assert_eq!(among(&[vec2(0.0, 0.3)]), 0.0);
        assert_eq!(among(&[vec2(0.4, 0.01), vec2(-0.4, -0.01)]), 0.0);
    }
}
