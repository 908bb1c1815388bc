//! The labels over the 3D view. They merge where they repeat, and give way to people.

use std::f32::consts::TAU;

use bevy::math::Vec3;
use bevy_egui::egui::{Color32, FontId, Painter, Pos2, Rect, Shape, Ui, Vec2, vec2};
use throng_model::prop::Rgb;

use crate::viewer::camera::Lens;
use crate::viewer::draw::Label;
use crate::viewer::palette::{SHADE, ink, mix};

const MOST_LABELS: usize = 40;
const PADDING: Vec2 = vec2(6.0, 2.5);
/// In points: how near like labels must be to merge, and the side of a cell of `Occupancy`.
const MERGING: f32 = 110.0;
const CELL: f32 = 12.0;

/// A label for a cluster of people.
pub struct Callout {
    pub label: Label,
    outline: Vec<Vec3>,
}

impl Callout {
    /// Over the one on the screen who is nearest to the middle of `feet`.
    pub fn over(feet: &[Vec3], text: String, colour: Rgb, lens: &Lens) -> Self {
        let middle = feet.iter().sum::<Vec3>() / feet.len() as f32;
        let is_seen = |at: &&Vec3| {
            lens.project(**at).is_some_and(|spot| lens.rect.shrink(40.0).contains(spot))
        };
        let nearest = feet
            .iter()
            .filter(is_seen)
            .min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)));
        let at = nearest.unwrap_or(&middle) + Vec3::Z;
        Self { label: Label { at, text, colour }, outline: Vec::new() }
    }

    /// With a line round them, from their feet to their heads.
    pub fn outlining(self, feet: &[Vec3], lens: &Lens) -> Self {
        let ends = feet.iter().flat_map(|&at| [at, at + Vec3::Z * 1.9]);
        let ends: Vec<_> = ends.filter_map(|at| Some((at, lens.project(at)?.to_vec2()))).collect();
        let farthest = |turn: u8| {
            let way = Vec2::angled(f32::from(turn) * TAU / 24.0);
            let (at, _) = ends.iter().max_by(|a, b| a.1.dot(way).total_cmp(&b.1.dot(way)))?;
            Some(at + (lens.right * way.x - lens.up * way.y) * 0.5)
        };
        Self { outline: (0..24).filter_map(farthest).collect(), ..self }
    }

    /// It is dashed, and passes behind what is `taken`.
    fn paint_outline(&self, painter: &Painter, lens: &Lens, taken: &[Rect]) {
        let ring = self.outline.iter().chain(self.outline.first());
        let near = lens.rect.expand(lens.rect.height());
        let ring: Vec<_> = ring.filter_map(|&at| Some(near.clamp(lens.project(at)?))).collect();
        for stroke in [(4.0, ink(SHADE).gamma_multiply(0.6)), (2.0, ink(self.label.colour))] {
            let is_clear = |dash: &Shape| {
                taken.iter().all(|rect| !rect.intersects(dash.visual_bounding_rect()))
            };
            painter
                .extend(Shape::dashed_line(&ring, stroke, 9.0, 4.0).into_iter().filter(is_clear));
        }
    }
}

/// How many people there are in each part of the screen.
#[derive(Default)]
pub struct Occupancy {
    corner: Pos2,
    columns: usize,
    counts: Vec<u16>,
}

impl Occupancy {
    pub fn of(spots: &[Pos2], view: Rect) -> Self {
        let [columns, rows] = [view.width(), view.height()].map(|side| (side / CELL) as usize + 1);
        let mut all = Self { corner: view.min, columns, counts: vec![0; columns * rows] };
        for &spot in spots.iter().filter(|&&spot| view.contains(spot)) {
            let [column, row] = all.cell(spot);
            all.counts[row * columns + column] =
                all.counts[row * columns + column].saturating_add(1);
        }
        all
    }

    fn cell(&self, spot: Pos2) -> [usize; 2] {
        [spot.x - self.corner.x, spot.y - self.corner.y].map(|offset| (offset / CELL) as usize)
    }

    fn under(&self, rect: Rect) -> u32 {
        let ([left, top], [right, bottom]) = (self.cell(rect.min), self.cell(rect.max));
        let rows = self.counts.chunks(self.columns.max(1)).take(bottom + 1).skip(top);
        rows.flat_map(|row| row.iter().take(right + 1).skip(left)).map(|&n| u32::from(n)).sum()
    }
}

/// Makes one label of those that say the same, and of neighbours that differ only in a number.
pub fn merged(labels: Vec<Label>, lens: &Lens) -> Vec<Label> {
    let stem = |text: &'_ str| text.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end().len();
    let mut sets: Vec<Vec<(Label, Pos2)>> = Vec::new();
    for label in labels {
        let Some(spot) = lens.project(label.at).filter(|spot| lens.rect.contains(*spot)) else {
            continue;
        };
        let is_like = |(other, near): &(Label, Pos2)| {
            other.colour == label.colour
                && other.text[..stem(&other.text)] == label.text[..stem(&label.text)]
                && (other.text == label.text || near.distance(spot) < MERGING)
        };
        match sets.iter_mut().find(|set| set.iter().any(is_like)) {
            Some(set) => set.push((label, spot)),
            None => sets.push(vec![(label, spot)]),
        }
    }
    let merge = |set: Vec<(Label, Pos2)>| {
        let (count, is_same) = (set.len(), set.iter().all(|one| one.0.text == set[0].0.text));
        let (mut label, _) = set.into_iter().min_by(|a, b| a.1.y.total_cmp(&b.1.y))?;
        if count > 1 {
            let kept = if is_same { label.text.len() } else { stem(&label.text) };
            label.text = format!("{} ×{count}", &label.text[..kept]);
        }
        Some(label)
    };
    sets.into_iter().filter_map(merge).collect()
}

/// Paints the callouts and then the labels, each clear of the earlier ones and of what is `taken`.
pub fn paint(
    ui: &Ui,
    lens: &Lens,
    (callouts, labels): (&[Callout], &[Label]),
    people: &Occupancy,
    mut taken: Vec<Rect>,
) {
    let painter = ui.painter_at(lens.rect);
    callouts.iter().for_each(|callout| callout.paint_outline(&painter, lens, &taken));
    let (stems, mut shown) = (painter.add(Shape::Noop), Vec::new());
    let callouts = callouts.iter().map(|callout| (&callout.label, true));
    for (label, is_callout) in callouts.chain(labels.iter().map(|label| (label, false))) {
        let Some(spot) = lens.project(label.at).filter(|spot| lens.rect.contains(*spot)) else {
            continue;
        };
        if shown.len() == MOST_LABELS {
            break;
        }
        let fill = if is_callout { label.colour } else { mix(label.colour, SHADE, 0.42) };
        let words = if fill[1] > 170 { ink(SHADE) } else { Color32::WHITE };
        let font = FontId::proportional(if is_callout { 15.0 } else { 12.0 });
        let text = painter.layout(label.text.clone(), font, words, 180.0);
        let size = text.size() + 2.0 * PADDING;
        let Some(rect) = free_place(spot, size, lens.rect, &taken, people) else {
            continue;
        };
        painter.rect_filled(rect, 5.0, ink(fill));
        painter.galley(rect.min + PADDING, text, words);
        shown.push(Shape::line_segment([spot, rect.shrink(3.0).clamp(spot)], (1.5, ink(fill))));
        taken.push(rect.expand(2.0));
    }
    painter.set(stems, shown);
}

/// Where a label goes: on `spot`, or as near to it as hides few people and no other label.
fn free_place(
    spot: Pos2,
    size: Vec2,
    view: Rect,
    taken: &[Rect],
    people: &Occupancy,
) -> Option<Rect> {
    let (aside, row) = (size.x / 2.0 + 6.0, size.y + 5.0);
    let near =
        [(0.0, 0.0), (0.0, -row), (aside, 0.0), (-aside, 0.0), (0.0, row), (0.0, -2.0 * row)];
    let far = [(aside + 50.0, 0.0), (-aside - 50.0, 0.0), (0.0, 3.0 * row), (0.0, -4.0 * row)];
    let farthest = [(aside + 85.0, 0.0), (-aside - 85.0, 0.0), (0.0, 4.5 * row)];
    let centres = view.shrink2(size / 2.0 + Vec2::splat(4.0));
    let place = |(x, y)| {
        let centre = spot + vec2(x, y - size.y / 2.0);
        Rect::from_center_size(centre.max(centres.min).min(centres.max), size)
    };
    let places = (0..).zip(near.into_iter().chain(far).chain(farthest).map(place));
    let free = places.filter(|(_, rect)| taken.iter().all(|other| !other.intersects(*rect)));
    // One passer-by must not send a label jumping.
    let cost =
        |&(rank, rect): &(u32, Rect)| rank + 2 * people.under(rect).saturating_sub(2).min(20);
    free.min_by_key(cost).map(|(_, rect)| rect)
}

#[cfg(test)]
mod tests {
    use bevy::math::vec3;

    use super::*;
    use crate::viewer::camera::Orbit;

    const VIEW: Rect = Rect::from_min_max(Pos2::ZERO, Pos2::new(800.0, 600.0));
    const SIZE: Vec2 = vec2(90.0, 20.0);

    #[test]
    fn labels_of_one_spot_stand_apart_and_in_view_until_there_is_no_room() {
        for spot in [VIEW.center(), VIEW.left_top(), VIEW.right_bottom()] {
            let mut taken: Vec<Rect> = Vec::new();
            while let Some(rect) = free_place(spot, SIZE, VIEW, &taken, &Occupancy::default()) {
                assert!(VIEW.contains_rect(rect) && rect.distance_to_pos(spot) <= 110.0);
                taken.push(rect);
            }
            assert!(taken.len() >= if spot == VIEW.center() { 4 } else { 1 }, "{taken:?}");
        }
    }

    #[test]
    fn a_label_gives_way_to_a_crowd() {
        let spot = VIEW.center();
        let place = |crowd: &[Pos2]| free_place(spot, SIZE, VIEW, &[], &Occupancy::of(crowd, VIEW));
        let under = spot - vec2(0.0, 5.0);
        assert!(place(&[under]).unwrap().contains(under));
        assert!(!place(&[under; 30]).unwrap().contains(under));
    }

    #[test]
    fn labels_merge_if_they_say_the_same_or_are_near_and_differ_in_a_number() {
        let labels = [
            ("Alarm", -15.0),
            ("Alarm", 15.0),
            ("gate 1", 0.0),
            ("gate 2", 1.0),
            ("gate 3", 12.0),
            ("lift", 0.0),
        ]
        .map(|(text, x)| Label { at: vec3(x, 0.0, 0.0), text: text.into(), colour: SHADE });
        let merged = merged(labels.into(), &Orbit::default().plan().lens(VIEW));
        let texts: Vec<_> = merged.iter().map(|label| &label.text).collect();
        assert_eq!(texts, ["Alarm ×2", "gate ×2", "gate 3", "lift"]);
    }
}
