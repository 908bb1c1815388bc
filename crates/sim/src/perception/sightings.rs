//! Who stands where in this step, for outside plugins. They run between beats too, when there is no crowd.

use std::sync::OnceLock;

use throng_geometry::mesh::Place;
use throng_geometry::nearest::{Grid, LayeredPoint};

use crate::prelude::*;
use crate::world::site::{Site, Spot};
use crate::world::{Phase, Stage, Step};

pub(super) fn plugin(app: &mut App) {
    let forget = || |mut sightings: ResMut<Sightings>| drop(sightings.0.take());
    app.init_resource::<Sightings>().add_systems(
        Step,
        (forget().before(Phase::Arrive), forget().after(Phase::Ride).before(Stage::Move)),
    );
}

/// It is filled in when first asked.
#[derive(Resource, Default)]
pub struct Sightings(OnceLock<(Grid, Vec<(Entity, Spot)>)>);

impl Sightings {
    /// Those of `everyone` within `range` of a spot, walls aside. Some are across the end of a stair.
    pub fn near(
        &self,
        site: &Site,
        everyone: impl Iterator<Item = (Entity, Place)>,
        (spot, range): (Spot, f32),
    ) -> impl Iterator<Item = (Entity, Spot)> {
        let (grid, people) = self.0.get_or_init(|| {
            let (mut grid, mut points, mut people) = (Grid::default(), Vec::new(), Vec::new());
            for (entity, place) in everyone {
                let across = site.ground.has_joins().then(|| site.ground.surfaces_across(place));
                for layer in across.into_iter().flatten().chain([site.spot(place).surface]) {
                    points.push(LayeredPoint { at: place.at, layer });
                    people.push((entity, site.spot(place)));
                }
            }
            grid.sort(&points);
            (grid, people)
        });
        grid.within(spot.into(), range).map(|slot| people[grid.order()[slot] as usize])
    }
}
