//! A town's buildings, greens, water and places, as things to draw.

use std::sync::Arc;

use throng_geometry::Region;
use throng_model::prop::{Form, Prop, Rgb};
use throng_model::town::Class;

use crate::prelude::*;
use crate::world::{ActiveScene, HooksApp};

const WALLS: [Rgb; 5] =
    [[222, 205, 178], [214, 190, 166], [205, 200, 192], [226, 214, 196], [200, 176, 160]];
const GRASS: Rgb = [150, 186, 128];
const WATER: Rgb = [130, 174, 208];

/// By class. Buildings show for themselves.
const PLACES: [(Class, &str, Rgb); 5] = [
    (Class::Amenity, "Amenities", [230, 159, 0]),
    (Class::Natural, "Nature", [0, 158, 115]),
    (Class::Office, "Offices", [0, 114, 178]),
    (Class::Shop, "Shops", [204, 121, 167]),
    (Class::Sport, "Sport", [213, 94, 0]),
];

pub(super) fn plugin(app: &mut App) {
    app.add_scenery(draw);
}

fn draw(world: &World, props: &mut Vec<Prop>) {
    let plan = &world.resource::<ActiveScene>().plan;
    for (index, floor) in (0..).zip(&plan.floors) {
        let Some(map) = &floor.town else { continue };
        let mut raise = |area: Region, height: f64, colour| {
            if !area.is_empty() {
                props.push(Prop::new(
                    index,
                    Form::Prism { area: Arc::new(area), height: height as f32 },
                    colour,
                ));
            }
        };
        let water = Region::new(map.waters.iter().cloned());
        raise(
            Region::new(map.greens.iter().cloned()).difference(&water).difference(&floor.walkable),
            0.0,
            GRASS,
        );
        raise(water.difference(&floor.walkable), 0.0, WATER);
        for (building, &colour) in map.buildings.iter().zip(WALLS.iter().cycle()) {
            raise(Region::new([building.outline.clone()]), building.height, colour);
        }
        for (class, overlay, colour) in PLACES {
            let pins =
                map.places[class as usize].iter().map(|&at| Form::Marker { at: plan.local(at) });
            props.extend(pins.map(|pin| Prop::new(index, pin, colour).in_overlay(overlay)));
        }
    }
}
