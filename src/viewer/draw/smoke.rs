//! Turns a field of smoke into a volume, and finds how much of it lies along a line of sight.

use std::sync::Arc;

use bevy::math::{Rect, Vec3, vec2};
use throng_model::prop::{Field, SmokeLayers, Values};

use super::Levels;
use crate::viewer::gpu::{Smoke, Texels, Volume};

/// The most extinction a metre that a texel holds, as in `smoke.wgsl`.
const THICKEST: f32 = 12.0;
/// Where only the smoke at head height is known, it is drawn from this height up.
const KNOWN_FROM: f32 = 1.0;
/// Smoke is spread this many metres over ground that has no reading, such as desks and seats.
const SPREAD: f32 = 1.5;

/// The smoke over one floor, where that is drawn.
pub struct Cloud {
    extent: Rect,
    /// The height of the floor.
    base: f32,
    columns: usize,
    cells: Vec<SmokeLayers>,
}

impl Cloud {
    /// None if the field is not of smoke.
    pub fn of(field: &Field, levels: Levels) -> Option<Self> {
        let floor = levels.site.scene.plan.floors.get(field.floor as usize)?;
        let banked = |&upper: &f32| SmokeLayers {
            interface: KNOWN_FROM,
            ceiling: floor.ceiling,
            lower: 0.3 * upper,
            upper,
        };
        let cells = match &field.values {
            Values::Layers(cells) => filled(cells, field.columns, (SPREAD / field.cell) as usize),
            Values::Smoke(values) => values.iter().map(banked).collect(),
            _ => return None,
        };
        let rows = cells.len().checked_div(field.columns).filter(|rows| *rows > 0)?;
        let corner = levels.raise(field.floor, field.corner, floor.elevation);
        let size = vec2(field.columns as f32, rows as f32) * field.cell;
        let extent = Rect::from_corners(corner.truncate(), corner.truncate() + size);
        Some(Self { extent, base: corner.z, columns: field.columns, cells })
    }

    /// The part of it that is over the ground `within`, if any.
    pub fn volume(&self, within: Option<Rect>) -> Option<Smoke> {
        let (cell, mut smoky, mut height) = (self.cell(), Rect::EMPTY, 0.1f32);
        for (index, layers) in self.cells.iter().enumerate() {
            if layers.upper.max(layers.lower) > 0.005 {
                let at = vec2((index % self.columns) as f32, (index / self.columns) as f32) + 0.5;
                smoky = smoky.union_point(self.extent.min + at * cell);
                height = height.max(layers.ceiling);
            }
        }
        let ground =
            smoky.inflate(cell).intersect(self.extent).intersect(within.unwrap_or(self.extent));
        let texel = |layers: &SmokeLayers| {
            let [lower, upper] =
                [layers.lower, layers.upper].map(|smoke| (smoke / THICKEST).sqrt());
            [layers.interface / height, layers.ceiling / height, lower, upper]
                .map(|share| (share * 255.0).round() as u8)
        };
        let (corner, size) = (self.extent.min, self.extent.size());
        (!smoky.inflate(cell).is_empty() && !ground.is_empty()).then(|| Smoke {
            volume: Volume {
                low: ground.min.extend(self.base).into(),
                high: ground.max.extend(self.base + height).into(),
                detail: [corner.x, corner.y, size.x, size.y],
            },
            texels: Arc::new(Texels::thinned(&self.cells, self.columns, texel)),
        })
    }

    /// The extinction along a line, times its length.
    pub fn optical_depth(&self, from: Vec3, to: Vec3) -> f32 {
        const STEPS: u8 = 12;
        let point = |step: u8| from.lerp(to, (f32::from(step) + 0.5) / f32::from(STEPS));
        let sum: f32 = (0..STEPS).filter_map(|step| self.extinction(point(step))).sum();
        sum * from.distance(to) / f32::from(STEPS)
    }

    fn cell(&self) -> f32 {
        self.extent.width() / self.columns as f32
    }

    fn extinction(&self, point: Vec3) -> Option<f32> {
        let (at, height) = (point.truncate(), point.z - self.base);
        let cell = ((at - self.extent.min) / self.cell()).as_uvec2();
        let layers = self.cells.get(cell.y as usize * self.columns + cell.x as usize)?;
        (self.extent.contains(at) && (0.0..layers.ceiling).contains(&height))
            .then_some(if height < layers.interface { layers.lower } else { layers.upper })
    }
}

/// Gives the cells with no reading that of a neighbour, if they lie between two readings or beside one.
fn filled(cells: &[Option<SmokeLayers>], columns: usize, reach: usize) -> Vec<SmokeLayers> {
    let fill = |index: usize| {
        let nearest = |stride: isize, room: usize| {
            let cell = |steps: usize| cells[index.wrapping_add_signed(stride * steps as isize)];
            (1..=room.min(2 * reach + 1)).find_map(|steps| Some((steps, cell(steps)?)))
        };
        let (column, row, stride) = (index % columns, index / columns, columns as isize);
        let pairs = [
            [nearest(-1, column), nearest(1, columns - 1 - column)],
            [nearest(-stride, row), nearest(stride, cells.len() / columns - 1 - row)],
        ];
        let is_between = pairs.iter().any(|pair| pair.iter().all(Option::is_some));
        let (steps, layers) = pairs.into_iter().flatten().flatten().min_by_key(|found| found.0)?;
        // Outside a wall the heights carry on, so that the layer does not sag as it fades.
        Some(if is_between && steps <= reach.max(1) {
            layers
        } else {
            SmokeLayers { lower: 0.0, upper: 0.0, ..layers }
        })
    };
    (0..cells.len()).map(|index| cells[index].or_else(|| fill(index)).unwrap_or_default()).collect()
}

#[cfg(test)]
mod tests {
    use bevy::math::vec3;

    use super::*;

    const BANKED: SmokeLayers =
        SmokeLayers { interface: 2.0, ceiling: 3.0, lower: 0.1, upper: 2.0 };

    fn cloud(layers: SmokeLayers) -> Cloud {
        let extent = Rect::new(0.0, 0.0, 10.0, 10.0);
        Cloud { extent, base: 6.0, columns: 5, cells: vec![layers; 25] }
    }

    #[test]
    fn one_sees_far_under_the_layer_and_not_through_it() {
        let across = |z| cloud(BANKED).optical_depth(vec3(1.0, 5.0, z), vec3(9.0, 5.0, z));
        for (height, depth) in [(5.0, 0.0), (7.6, 0.8), (8.4, 16.0), (9.5, 0.0)] {
            assert!((across(height) - depth).abs() < 1e-3, "{height}");
        }
    }

    #[test]
    fn the_volume_reaches_from_floor_to_ceiling_and_clear_air_has_none() {
        let volume = cloud(BANKED).volume(None).unwrap().volume;
        assert_eq!((volume.low, volume.high), ([0.0, 0.0, 6.0], [10.0, 10.0, 9.0]));
        assert!(cloud(SmokeLayers::default()).volume(None).is_none());
    }

    #[test]
    fn smoke_passes_over_a_desk_but_not_out_through_a_wall() {
        let row = [Some(BANKED), None, None, Some(BANKED), None, None];
        let smoke: Vec<_> = filled(&row, 6, 3).iter().map(|layers| layers.upper).collect();
        assert_eq!(smoke, [2.0, 2.0, 2.0, 2.0, 0.0, 0.0]);
    }
}
