//! People tire on a long climb, and recover when they stop climbing.

use rayon::prelude::*;
use throng_scene::flow::Flow;

use super::Moving;
use crate::prelude::*;
use crate::world::columns::{IN_TABLES, column, in_parallel};
use crate::world::people::{Conditions, Motion, Person};
use crate::world::site::Site;
use crate::world::{BeatClock, StateApp, Step};

pub(super) fn plugin(app: &mut App) {
    let plan = &app.world().resource::<Site>().plan;
    if !plan.stairs.is_empty() && plan.flow == Flow::Measured {
        app.register_required_components::<Person, Climbed>()
            .add_state::<Climbed>()
            .add_systems(Step, tire.in_set(Moving::Tire));
    }
}

/// The metres of height that somebody has climbed and not yet recovered from.
#[derive(Component, Clone, Copy, Default, Serialize)]
struct Climbed(f32);

fn tire(
    (site, clock, parameters): (Res<Site>, Res<BeatClock>, Res<Tuning>),
    mut people: Query<(&Motion, &mut Climbed, &mut Conditions)>,
) {
    let (rules, dt) = (&parameters.stairs, clock.dt());
    let tire = |(motion, climbed, conditions): (&Motion, &mut Climbed, &mut Conditions)| {
        let surface = site.mesh().surface_of(motion.place.cell);
        let gain = site
            .flight(surface)
            .map_or(0.0, |flight| motion.velocity.dot(site.gradient(flight, motion.place.at)) * dt);
        if gain > 0.0 {
            climbed.0 = (climbed.0 + gain).min(rules.fresh_for + rules.tires_over);
            let weariness = (climbed.0 - rules.fresh_for).max(0.0) / rules.tires_over;
            conditions.pace *= 1.0.lerp(rules.tired_pace, weariness);
        } else if climbed.0 > 0.0 {
            climbed.0 = (climbed.0 - rules.recovery * dt).max(0.0);
        }
    };
    for (motions, climbed, conditions) in people.contiguous_iter_mut().expect(IN_TABLES) {
        in_parallel((motions, column(climbed), column(conditions))).for_each(tire);
    }
}
