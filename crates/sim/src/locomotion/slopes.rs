//! Slopes slow everyone who walks on them.

use super::Moving;
use crate::prelude::*;
use crate::world::people::{Conditions, Intent, Motion};
use crate::world::site::Site;
use crate::world::{ActiveScene, Step};

pub(super) fn plugin(app: &mut App) {
    let floors = &app.world().resource::<ActiveScene>().plan.floors;
    if floors.iter().any(|floor| floor.relief.is_some()) {
        app.add_systems(Step, climb.in_set(Moving::Climb));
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
