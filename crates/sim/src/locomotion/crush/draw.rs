//! Maps of the latest readings, and a ring where each warning is at its worst.

use throng_geometry::bounds;
use throng_geometry::lattice::{CORNERS, Lattice};
use throng_model::prop::{Field, Form, Prop, Values};

use super::gauge::{Gauge, QUANTITIES, Reading, limits};
use crate::prelude::*;
use crate::world::ActiveScene;

/// The side of a map's cells, unless it would then be more than `MOST_CELLS` across.
const CELL: f32 = 0.5;
const MOST_CELLS: f32 = 512.0;

pub fn props(world: &World, props: &mut Vec<Prop>) {
    let (gauge, plan) = (world.resource::<Gauge>(), &world.resource::<ActiveScene>().plan);
    // Only the gravest is shown, as all three tend to mark one spot.
    let mut limits = limits(&world.resource::<Tuning>().crush).into_iter().enumerate().rev();
    props.extend(limits.find_map(|(quantity, limit)| {
        let Reading { spot, values } =
            gauge.worst(quantity).filter(|reading| reading.values[quantity] > limit)?;
        let (_, words, unit) = QUANTITIES[quantity];
        let ring = Form::Ring { centre: spot.at, radius: 1.5 };
        let label = format!("{words} {:.*} {unit}", [1, 2, 0][quantity], values[quantity]);
        Some(
            Prop::new(plan.floor_of(spot.surface as usize) as u32, ring, [232, 40, 40])
                .labelled(label),
        )
    }));
}

pub fn fields(world: &World, fields: &mut Vec<Field>) {
    let (gauge, plan) = (world.resource::<Gauge>(), &world.resource::<ActiveScene>().plan);
    let limits = limits(&world.resource::<Tuning>().crush);
    for floor in 0..plan.floors.len() {
        let readings = gauge
            .readings
            .iter()
            .filter(|reading| plan.floor_of(reading.spot.surface as usize) == floor);
        let corners = readings.clone().map(|reading| reading.spot.at);
        let (low, high) = bounds::of_points(corners).unwrap_or_default();
        let lattice =
            Lattice::covering((low, high), CELL.max((high - low).max_element() / MOST_CELLS));
        // Load is drawn on the bodies that bear it.
        let mapped = QUANTITIES.into_iter().enumerate().filter(|(_, (key, ..))| *key != "load");
        for (quantity, (_, name, unit)) in mapped {
            let mut values = vec![0f32; lattice.count()];
            for reading in readings.clone() {
                let (cell, _) = lattice.split(reading.spot.at);
                for index in CORNERS.into_iter().filter_map(|corner| lattice.index(cell + corner)) {
                    values[index] = values[index].max(reading.values[quantity]);
                }
            }
            let values = Values::Scalar { values, low: 0.0, high: 2.0 * limits[quantity] };
            fields.push(Field {
                name,
                unit,
                floor: floor as u32,
                corner: lattice.corner(),
                cell: lattice.cell,
                columns: lattice.columns(),
                values,
            });
        }
    }
}
