//! The words over the 3D view: labels, and the legend.

use bevy_egui::egui::{
    self, Color32, FontId, Pos2, Rect, RichText, Sense, Shape, Ui, UiBuilder, Vec2, vec2,
};
use throng_scene::claim::brief;

use crate::viewer::camera::Lens;
use crate::viewer::draw::Label;
use crate::viewer::draw::colouring::Legend;
use crate::viewer::palette::{Palette, SHADE, ink, mix};
use crate::viewer::panels::theme;

const MOST_LABELS: usize = 40;
const MOST_KEYS: usize = 12;
const PADDING: Vec2 = vec2(6.0, 2.5);

/// Paints the labels in order, each clear of the earlier ones and of what is `taken`.
pub fn labels(ui: &Ui, lens: &Lens, labels: &[Label], mut taken: Vec<Rect>) {
    let painter = ui.painter_at(lens.rect);
    let (stems, mut shown) = (painter.add(Shape::Noop), Vec::new());
    for label in labels {
        let Some(spot) = lens.project(label.at).filter(|spot| lens.rect.contains(*spot)) else {
            continue;
        };
        if shown.len() == MOST_LABELS {
            break;
        }
        let text =
            painter.layout(label.text.clone(), FontId::proportional(12.0), Color32::WHITE, 180.0);
        let Some(rect) = free_place(spot, text.size() + 2.0 * PADDING, lens.rect, &taken) else {
            continue;
        };
        let fill = ink(mix(label.colour, SHADE, 0.42));
        painter.rect_filled(rect, 5.0, fill);
        painter.galley(rect.min + PADDING, text, Color32::WHITE);
        shown.push(Shape::line_segment([spot, rect.shrink(3.0).clamp(spot)], (1.5, fill)));
        taken.push(rect.expand(2.0));
    }
    painter.set(stems, shown);
}

/// Where a label goes: on `spot`, or failing that close by.
fn free_place(spot: Pos2, size: Vec2, view: Rect, taken: &[Rect]) -> Option<Rect> {
    let (aside, row) = (size.x / 2.0 + 6.0, size.y + 5.0);
    let shifts =
        [(0.0, 0.0), (0.0, -row), (aside, 0.0), (-aside, 0.0), (0.0, row), (0.0, -2.0 * row)];
    let centres = view.shrink2(size / 2.0 + Vec2::splat(4.0));
    let place = |(x, y)| {
        let centre = spot + vec2(x, y - size.y / 2.0);
        Rect::from_center_size(centre.max(centres.min).min(centres.max), size)
    };
    shifts.into_iter().map(place).find(|rect| taken.iter().all(|other| !other.intersects(*rect)))
}

/// Lays the legends out along the bottom of the view. Gives what they cover.
pub fn legends(ui: &mut Ui, view: Rect, legends: &[Legend], palette: Palette) -> Vec<Rect> {
    let upwards = egui::Layout::bottom_up(egui::Align::Min);
    let mut ui = ui.new_child(UiBuilder::new().max_rect(view.shrink(8.0)).layout(upwards));
    let mut covered = Vec::new();
    for legend in legends {
        covered.push(match legend {
            Legend::Kinds(keys) if keys.is_empty() => continue,
            Legend::Kinds(keys) => row(&mut ui, |ui| {
                let mut shown = 0;
                while shown < keys.len().min(MOST_KEYS) && ui.available_width() > 200.0 {
                    theme::keyed(ui, keys[shown].0, &keys[shown].1);
                    shown += 1;
                }
                if shown < keys.len() {
                    ui.weak(format!("and {} more", keys.len() - shown));
                }
            }),
            Legend::Credit(credit) => row(&mut ui, |ui| _ = ui.label(credit)),
            Legend::Amounts(title, [low, high]) => row(&mut ui, |ui| {
                ui.label(title);
                ui.label(RichText::new(brief(f64::from(*low))).weak());
                let (ramp, _) = ui.allocate_exact_size(vec2(120.0, 10.0), Sense::hover());
                for band in 0..30u8 {
                    let rect = Rect::from_min_size(
                        ramp.min + vec2(4.0 * f32::from(band), 0.0),
                        vec2(4.5, 10.0),
                    );
                    ui.painter().rect_filled(
                        rect,
                        0.0,
                        ink(palette.amount(f32::from(band) / 29.0)),
                    );
                }
                ui.label(RichText::new(brief(f64::from(*high))).weak());
            }),
        });
    }
    covered
}

fn row(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) -> Rect {
    let size = vec2(ui.available_width(), 28.0);
    let card = |ui: &mut Ui| {
        theme::card().inner_margin(egui::Margin::symmetric(9, 0)).show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 10.0;
            contents(ui);
        })
    };
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    ui.allocate_ui_with_layout(size, layout, card).inner.response.rect
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_of_one_spot_stand_apart_and_in_view_until_there_is_no_room() {
        let view = Rect::from_min_size(Pos2::ZERO, vec2(800.0, 600.0));
        for spot in [view.center(), view.left_top(), view.right_bottom()] {
            let mut taken: Vec<Rect> = Vec::new();
            while let Some(rect) = free_place(spot, vec2(90.0, 20.0), view, &taken) {
                assert!(view.contains_rect(rect) && rect.distance_to_pos(spot) < 60.0);
                taken.push(rect);
            }
            assert!(taken.len() >= if spot == view.center() { 4 } else { 1 }, "{taken:?}");
        }
    }
}
