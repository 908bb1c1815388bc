//! Places badges, and thins them out where a badge each would hide a dense crowd.

use std::collections::{HashMap, HashSet};

use bevy::math::{IVec2, Vec2, Vec3, ivec2, vec2};
use throng_model::frame::{PersonId, Posture};

use super::animator::Framing;
use crate::viewer::camera::Lens;
use crate::viewer::draw::crowd::Pose;
use crate::viewer::draw::marks::Mark;
use crate::viewer::draw::shapes::with_alpha;
use crate::viewer::gpu::Badge;
use crate::viewer::gpu::figure::FIGURE_HEIGHT;

/// In points. No badge needs more room than this across.
const CELL: f32 = 80.0;
/// One that is in view keeps its place in this share of the room, so that badges do not blink.
const TENURE: f32 = 0.7;

/// The badges that somebody should have, side by side.
pub struct Claim {
    id: PersonId,
    /// The first of their marks.
    mark: Mark,
    badges: Vec<Badge>,
    /// Their middle, and the points around it that they need to themselves.
    middle: Vec3,
    reach: f32,
}

impl Claim {
    /// For a figure that is `tall` points high, and `tinted` from 0 to 1 by its load.
    pub fn new(
        person: &Pose,
        feet: Vec3,
        marks: &[Mark],
        (tall, tinted): (f32, f32),
        Framing { lens, look, is_within, .. }: &Framing,
    ) -> Self {
        let (mark, marks) = (marks[0], &marks[..marks.len().min(2)]);
        let points = (0.085 * tall + 2.2).clamp(5.0, 11.0) * mark.size();
        let radius = points * FIGURE_HEIGHT / tall;
        let height = match person.view.posture {
            Posture::Down => 0.3,
            Posture::Crawl | Posture::Lying => 0.9,
            Posture::Seated | Posture::Sitting => 0.8 * person.view.stature,
            _ => person.view.stature + 0.03,
        };
        // Seen from above, they still lie beside the head and not on it.
        let middle = feet + Vec3::Z * height + lens.up * (radius + 0.13 * (1.0 - lens.up.z));
        let spread = marks.len() as f32 - 1.0;
        let badge = |(place, mark): (u8, &Mark)| Badge {
            point: (middle + lens.right * 0.85 * radius * (2.0 * f32::from(place) - spread)).into(),
            radius,
            colour: with_alpha(mark.colour(look.palette), 255),
            glyph: mark.glyph() as u8,
            is_square: mark.is_harm().into(),
            glows: 0,
            // The fallen lie hidden among the legs of others.
            precedence: if mark.is_harm() && !is_within { 3 } else { 0 },
        };
        // The colours of load must show between the badges.
        let room = if mark.is_harm() { 1.0 } else { 1.7 + 0.6 * spread + 1.3 * tinted };
        let badges = (0..).zip(marks).map(badge).collect();
        Self { id: person.view.id, mark, badges, middle, reach: room * points }
    }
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
    claims.retain(|&Claim { ref id, middle, reach, .. }| {
        let Some(spot) = lens.project(middle).map(|spot| vec2(spot.x, spot.y)) else {
            return false;
        };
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
    let bearers = claims.iter().map(|claim| claim.id).collect();
    (claims.into_iter().rev().flat_map(|claim| claim.badges).collect(), bearers)
}

#[cfg(test)]
mod tests {
    use bevy_egui::egui::{Pos2, Rect};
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
            let claims = all.map(|(id, x, mark)| Claim {
                id: PersonId(id),
                mark,
                badges: Vec::new(),
                middle: Vec3::X * x,
                reach: 6.0,
            });
            let (_, ids) =
                thinned(claims.into(), &before.iter().copied().map(PersonId).collect(), &lens);
            (1..=4).filter(|&id| ids.contains(&PersonId(id))).collect::<Vec<_>>()
        };
        assert_eq!(kept(&[]), [2, 3]);
        assert_eq!(kept(&[1, 4]), [2, 4]);
    }
}
