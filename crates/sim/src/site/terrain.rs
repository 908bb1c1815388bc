//! Slopes slow everyone who walks on them.

use throng_geometry::mesh::Place;
use throng_model::parameters::Slopes;

use super::Site;
use crate::people::{Body, Conditions, Intent, Motion};
use crate::prelude::*;
use crate::{Pass, Script, Step};

pub(super) fn plugin(app: &mut App) {
    let floors = &app.world().resource::<Script>().plan.floors;
    if floors.iter().any(|floor| floor.relief.is_some()) {
        app.add_systems(Step, climb.in_set(Pass::Slopes));
    }
}

impl Site {
    /// Speed along a unit vector as a share of that on the level, with terrain and stairs both counted.
    #[inline]
    pub fn ground_pace(&self, slopes: &Slopes, body: &Body, place: Place, direction: Vec2) -> f32 {
        self.slope_pace(slopes, place, direction)
            * self.stair_pace(self.mesh().surface_of(place.cell), direction, body)
    }

    #[inline]
    fn slope_pace(&self, slopes: &Slopes, place: Place, direction: Vec2) -> f32 {
        let floor = self.plan.floors.get(self.mesh().surface_of(place.cell));
        let relief = floor.and_then(|floor| floor.relief.as_ref());
        relief.map_or(1.0, |relief| slopes.pace(relief.slope(place.at).dot(direction)))
    }
}

fn climb(
    site: Res<Site>,
    parameters: Res<Tuning>,
    mut people: Query<(&Motion, &Intent, &mut Conditions)>,
) {
    people.iter_mut().for_each(|(motion, intent, mut conditions)| {
        conditions.pace *= site.slope_pace(&parameters.slopes, motion.place, intent.direction);
    });
}
