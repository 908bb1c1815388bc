//! Turns fields into coloured sheets over the floor, or into arrows.

use std::sync::Arc;

use bevy::math::{Rect, Vec2, Vec3, vec2};
use throng_model::prop::{Field, Values};

use super::props::Sketch;
use super::shapes::with_alpha;
use super::{Levels, PAINT};
use crate::viewer::gpu::{Rgba, Sheet, Texels, Triangles};
use crate::viewer::palette::{Palette, SHADE};

const MOST_ARROWS: usize = 4000;

/// Whether a field is part of the scene, rather than an overlay to ask for.
pub fn is_tangible(field: &Field) -> bool {
    is_smoke(field) || matches!(field.values, Values::Liquid(..))
}

pub fn is_smoke(field: &Field) -> bool {
    matches!(field.values, Values::Smoke(_) | Values::Layers(_))
}

/// The value of the cell at `at`, among the field's `values`.
pub fn value_at<T: Copy>(field: &Field, values: &[T], at: Vec2) -> Option<T> {
    let cell = (at - field.corner) / field.cell;
    let inside = cell.min_element() >= 0.0 && (cell.x as usize) < field.columns;
    values.get(cell.y as usize * field.columns + cell.x as usize).copied().filter(|_| inside)
}

/// The field's colours over `floor`, unless it has none to show.
pub fn sheet(field: &Field, floor: &Triangles, palette: Palette) -> Option<Sheet> {
    let (values, lift, colour): (_, _, &dyn Fn(f32) -> Rgba) = match &field.values {
        Values::Scalar { values, low, high } => (values, PAINT, &move |value| {
            let share = if value.is_finite() { (value - low) / (high - low) } else { 0.0 };
            with_alpha(palette.amount(share), ((share * 8.0).clamp(0.0, 1.0) * 200.0) as u8)
        }),
        Values::Liquid(values, colour) => (values, 0.12, &move |depth| {
            with_alpha(
                *colour,
                ((depth * 40.0).min(1.0) * (130.0 + depth * 100.0).min(235.0)) as u8,
            )
        }),
        Values::Smoke(_) | Values::Layers(_) | Values::Vector(_) => return None,
    };
    let rows = values.len().checked_div(field.columns).filter(|rows| *rows > 0)?;
    let texels = Texels::thinned(values, field.columns, |&value| colour(value));
    let size = vec2(field.columns as f32, rows as f32) * field.cell;
    texels.colours.iter().any(|colour| colour[3] > 0).then(|| Sheet {
        floor: floor.clone(),
        texels: Arc::new(texels),
        extent: Rect::from_corners(field.corner, field.corner + size),
        lift,
    })
}

/// Draws a field of directions, thinned to a number that can be read.
pub fn arrows(field: &Field, levels: Levels, sketch: &mut Sketch) {
    let Values::Vector(directions) = &field.values else {
        return;
    };
    let every = (directions.len() / MOST_ARROWS).isqrt() + 1;
    for (row, directions) in directions.chunks(field.columns.max(1)).enumerate().step_by(every) {
        for (column, direction) in directions.iter().enumerate().step_by(every) {
            let Some(direction) = direction.try_normalize() else {
                continue;
            };
            let middle = field.corner + (vec2(column as f32, row as f32) + 0.5) * field.cell;
            let half = direction * field.cell * every as f32 * 0.38;
            let [from, to] = [middle - half, middle + half]
                .map(|at| levels.ground(field.floor, at) + Vec3::Z * 2.0 * PAINT);
            sketch.wash.arrow(from, to, with_alpha(SHADE, 170));
        }
    }
}

/// Persons a square metre around each cell, from the people at `spots` on one floor.
pub fn density(floor: u32, extent: Rect, spots: impl Iterator<Item = Vec2>) -> Field {
    let cell = (extent.size().max_element() / 400.0).max(0.5);
    let size = (extent.size() / cell).as_uvec2() + 1;
    let columns = size.x as usize;
    let mut values = vec![0.0; columns * size.y as usize];
    // Each person is spread over a tent that reaches three cells each way.
    let weight = |cell: u32, at: f32| (1.0 - (cell as f32 - at).abs() / 3.0).max(0.0) / 3.0;
    for spot in spots {
        let at = (spot - extent.min) / cell - 0.5;
        let (first, end) = ((at - 2.0).as_uvec2(), (at + 4.0).as_uvec2().min(size));
        for row in first.y..end.y {
            for column in first.x..end.x {
                values[row as usize * columns + column as usize] +=
                    weight(row, at.y) * weight(column, at.x) / (cell * cell);
            }
        }
    }
    let values = Values::Scalar { values, low: 0.0, high: 6.0 };
    Field { name: "Density", unit: "persons/m²", floor, corner: extent.min, cell, columns, values }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn people_half_a_metre_apart_are_four_to_the_square_metre() {
        let spots = (0..400).map(|n| vec2((n % 20) as f32, (n / 20) as f32) * 0.5 + 0.1);
        let field = density(0, Rect::new(0.0, 0.0, 20.0, 10.0), spots);
        let Values::Scalar { values, .. } = &field.values else { unreachable!() };
        assert!((value_at(&field, values, vec2(5.0, 5.0)).unwrap() - 4.0).abs() < 1e-3);
        assert_eq!(value_at(&field, values, vec2(18.0, 5.0)), Some(0.0));
        assert_eq!(value_at(&field, values, vec2(-1.0, 5.0)), None);
    }
}
