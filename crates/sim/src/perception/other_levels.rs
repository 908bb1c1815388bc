//! A stair that turns comes back over its own foot, so people who are near on plan may be a storey apart.

use rayon::prelude::*;

use super::{Crowd, Member};
use crate::prelude::*;
use crate::world::columns::in_parallel;
use crate::world::site::Site;

/// People are on different levels if their feet are more than this many decimetres apart.
const APART: u8 = 14;

impl Member {
    #[inline]
    pub fn is_on_other_level(&self, other: &Self) -> bool {
        self.level.wrapping_sub(other.level).unsigned_abs() > APART
    }
}

pub(super) fn has_turning_flights(site: Res<Site>) -> bool {
    site.plan.stairs.iter().any(|flight| flight.path.len() > 2)
}

/// Takes those on other levels out of each person's neighbours.
pub(super) fn part(site: Res<Site>, crowd: ResMut<Crowd>) {
    let crowd = crowd.into_inner();
    crowd.has_levels = true;
    in_parallel(&mut crowd.members).for_each(|member| {
        member.level = (site.level(member.place) * 10.0).round() as i32 as i8;
    });
    let parted = |slot: usize| {
        let others = crowd.neighbours.of(slot).map(|other| &crowd.members[other]).enumerate();
        let apart = others.filter(|(_, other)| crowd.members[slot].is_on_other_level(other));
        Some((slot, apart.map(|(rank, _)| 1 << rank).sum())).filter(|&(_, ranks)| ranks != 0)
    };
    let parted: Vec<(usize, u64)> =
        in_parallel(0..crowd.members.len()).filter_map(parted).collect();
    parted.into_iter().for_each(|(slot, ranks)| crowd.overlook(slot, ranks));
}
