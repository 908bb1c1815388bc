//! Smoke, heat, gas and water on a grid over each floor, for drawing.

use throng_geometry::bounds;
use throng_geometry::mesh::Place;
use throng_model::air::Air;
use throng_model::prop::{Field, SmokeLayers, Values};
use throng_scene::plan::Plan;

use super::sources::{Environment, Hazards, Now};
use crate::prelude::*;

/// The side of a grid's cell, in metres, unless that would make more than `MOST_CELLS`.
const CELL: f32 = 0.5;
const MOST_CELLS: f32 = 20_000.0;
/// The least extinction a metre that is drawn.
const HAZE: f32 = 0.005;

pub(super) fn gather(world: &World, fields: &mut Vec<Field>) {
    let Some(hazards) = world.get_resource::<Hazards>() else {
        return;
    };
    let now = Now::of(world);
    let plan = &now.site.plan;
    for floor in 0..plan.floors.len() {
        let surfaces = surfaces_of(plan, floor);
        let boxes = plan.surfaces().enumerate().filter(|(surface, _)| surfaces.contains(surface));
        let boxes = boxes.filter_map(|(_, region)| region.bounds());
        let Some((low, high)) = bounds::of_boxes(boxes) else {
            continue;
        };
        let (corner, size) = (plan.local(low), (high - low).as_vec2());
        let cell = (size.element_product() / MOST_CELLS).sqrt().max(CELL);
        let [columns, rows] = (size / cell).ceil().to_array().map(|count| count as usize);
        let locate = |index: usize| {
            let at = corner
                + (Vec2::new((index % columns) as f32, (index / columns) as f32) + 0.5) * cell;
            surfaces.iter().find_map(|&surface| now.site.mesh().locate(surface, at))
        };
        let places: Vec<Option<Place>> = (0..columns * rows).map(locate).collect();
        let sample =
            |place: &Option<_>| place.map_or_else(Default::default, |at| hazards.at(now, at));
        let samples: Vec<Environment> = places.iter().map(sample).collect();
        let layers = places.iter().zip(&samples).map(|(place, here)| {
            place.map(|place| layers(hazards, now, place, here, plan.floors[floor].ceiling))
        });
        let layers: Vec<_> = layers.collect();
        if layers.iter().flatten().any(|layers| layers.upper.max(layers.lower) > HAZE) {
            let (floor, values) = (floor as u32, Values::Layers(layers));
            fields.push(Field { name: "Smoke", unit: "1/m", floor, corner, cell, columns, values });
        }
        let of = |quantity: fn(&Environment) -> f32| samples.iter().map(quantity).collect();
        let mut add =
            |name, unit, low: f32, found: Vec<f32>, values: &dyn Fn(Vec<f32>) -> Values| {
                if found.iter().any(|&value| value > low) {
                    let values = values(found);
                    fields.push(Field {
                        name,
                        unit,
                        floor: floor as u32,
                        corner,
                        cell,
                        columns,
                        values,
                    });
                }
            };
        let scale = |low, high| move |values| Values::Scalar { values, low, high };
        let warm = Air::FRESH.temperature + 5.0;
        add("Smoke", "1/m", HAZE, of(|here| here.air.smoke), &Values::Smoke);
        let depth = |&place: &Option<Place>| Some(hazards.hot_layer(now, place?)?.depth);
        let depth = places.iter().map(|place| depth(place).unwrap_or(0.0)).collect();
        add("Depth of the hot layer", "m", 0.05, depth, &scale(0.05, plan.floors[floor].ceiling));
        add("Water", "m", 0.0, of(|here| here.water), &|depths| {
            Values::Liquid(depths, [50, 110, 190])
        });
        add("Temperature", "°C", warm, of(|here| here.air.temperature), &scale(warm, 200.0));
        add("Carbon monoxide", "ppm", 30.0, of(|here| here.air.co), &scale(30.0, 3000.0));
    }
}

/// A source that knows of no hot layer fills the room evenly.
fn layers(
    hazards: &Hazards,
    now: Now,
    place: Place,
    here: &Environment,
    ceiling: f32,
) -> SmokeLayers {
    let smoke = here.air.smoke;
    let even = SmokeLayers { interface: ceiling, ceiling, lower: smoke, upper: smoke };
    hazards.hot_layer(now, place).map_or(even, |layer| SmokeLayers {
        interface: layer.height,
        ceiling: layer.height + layer.depth,
        lower: hazards.air_at(now, place, 0.0).smoke,
        upper: layer.air.smoke,
    })
}

/// A floor, and the stairs that rise from it.
fn surfaces_of(plan: &Plan, floor: usize) -> Vec<usize> {
    let all = 0..plan.floors.len() + plan.stairs.len();
    all.filter(|&surface| plan.floor_of(surface) == floor).collect()
}
