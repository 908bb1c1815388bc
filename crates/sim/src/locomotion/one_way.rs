//! People slide along the far side of a one-way door, or the wrong end of an escalator, as along a wall.

use rayon::prelude::*;

use super::Moving;
use super::walkers::Walkers;
use crate::perception::Crowd;
use crate::prelude::*;
use crate::world::columns::in_parallel;
use crate::world::site::Site;
use crate::world::{BeatClock, Step};

/// They keep this many metres off it.
const CLEAR: f32 = 0.05;

pub(super) fn plugin(app: &mut App) {
    let has_any = |site: Res<Site>| {
        !site.belts.is_empty() || site.doors.iter().any(|door| door.onward.is_some())
    };
    app.add_systems(Step, deflect.run_if(has_any).in_set(Moving::Deflect));
}

fn deflect(
    (site, crowd, clock): (Res<Site>, Res<Crowd>, Res<BeatClock>),
    walkers: ResMut<Walkers>,
) {
    let Walkers { velocities, walkers, .. } = walkers.into_inner();
    in_parallel((velocities, &*walkers, &crowd.members)).for_each(|(velocity, walker, member)| {
        let reach = *velocity * clock.dt() + velocity.normalize_or_zero() * CLEAR;
        site.mesh().trace(member.place, member.place.at + reach, |crossing| {
            let is_barred = site.turns_back(crossing.portal, crossing.into, walker.has_keys);
            if is_barred {
                *velocity =
                    velocity.project_onto(crossing.portal.segment.b - crossing.portal.segment.a);
            }
            !is_barred
        });
    });
}
