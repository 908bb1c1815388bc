//! Thins out badges where people stand so close that a badge each would hide them all.

use std::collections::{HashMap, HashSet};

use bevy::math::{IVec2, Vec2, ivec2, vec2};
use throng_model::frame::PersonId;

use crate::viewer::camera::Lens;
use crate::viewer::draw::marks::Mark;
use crate::viewer::gpu::Badge;

/// In points. No badge needs more room than this across.
const CELL: f32 = 66.0;
/// One that is in view keeps its place in this share of the room, so that badges do not blink.
const TENURE: f32 = 0.7;

/// A badge that somebody should have.
pub struct Claim {
    pub id: PersonId,
    pub mark: Mark,
    pub badge: Badge,
    /// How many of its radii it needs to itself.
    pub room: f32,
}

/// Harm comes first, then emotions that show. Gives the badges, and whose they are.
pub fn thinned(
    mut claims: Vec<Claim>,
    before: &HashSet<PersonId>,
    lens: &Lens,
) -> (Vec<Badge>, HashSet<PersonId>) {
    claims.sort_by_cached_key(|claim| {
        (!claim.mark.is_harm(), matches!(claim.mark, Mark::Rising(_)), !before.contains(&claim.id))
    });
    let mut taken: HashMap<IVec2, Vec<(Vec2, f32)>> = HashMap::new();
    claims.retain(|Claim { id, badge, room, .. }| {
        let Some(spot) = lens.project(badge.point.into()).map(|spot| vec2(spot.x, spot.y)) else {
            return false;
        };
        let reach = room * badge.radius * lens.points_a_metre(badge.point.into());
        let share = if before.contains(id) { TENURE } else { 1.0 };
        let cell = (spot / CELL).floor().as_ivec2();
        let mut near =
            (0..9).filter_map(|n| taken.get(&(cell + ivec2(n % 3, n / 3) - 1))).flatten();
        let is_free = near.all(|&(other, its)| other.distance(spot) >= (reach + its) * share);
        if is_free {
            taken.entry(cell).or_default().push((spot, reach));
        }
        is_free
    });
    claims.into_iter().rev().map(|claim| (claim.badge, claim.id)).unzip()
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::{Pos2, Rect};
    use bytemuck::Zeroable;
    use throng_model::emotion::Emotion;

    use super::*;
    use crate::viewer::camera::Orbit;

    #[test]
    fn harm_takes_the_room_of_a_feeling_and_a_badge_in_view_that_of_a_new_one() {
        let lens =
            Orbit::default().plan().lens(Rect::from_min_max(Pos2::ZERO, Pos2::new(800.0, 600.0)));
        let angry = Mark::Shown(Emotion::Angry);
        let kept = |before: &[u32]| {
            let all = [(1, 0.0, angry), (2, 0.1, Mark::Down), (3, 5.0, angry), (4, 5.1, angry)];
            let claims = all.map(|(id, x, mark)| {
                let badge = Badge { point: [x, 0.0, 0.0], radius: 0.2, ..Badge::zeroed() };
                Claim { id: PersonId(id), mark, badge, room: 1.5 }
            });
            let (_, ids) =
                thinned(claims.into(), &before.iter().copied().map(PersonId).collect(), &lens);
            (1..=4).filter(|&id| ids.contains(&PersonId(id))).collect::<Vec<_>>()
        };
        assert_eq!(kept(&[]), [2, 3]);
        assert_eq!(kept(&[1, 4]), [2, 4]);
    }
}
