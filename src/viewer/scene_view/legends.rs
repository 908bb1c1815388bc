//! The legends, along the bottom of the 3D view.

use bevy_egui::egui::{self, Color32, Rect, RichText, Sense, Shape, Ui, UiBuilder, vec2};
use throng_model::prop::Rgb;
use throng_scene::claim::brief;

use super::look::LOAD;
use crate::viewer::draw::colouring::Legend;
use crate::viewer::draw::marks::{Mark, of_load};
use crate::viewer::palette::{Palette, ink};
use crate::viewer::panels::theme;

const MOST_KEYS: usize = 12;

/// Gives what they cover.
pub fn show(ui: &mut Ui, view: Rect, legends: &[Legend], palette: Palette) -> Vec<Rect> {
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
            Legend::Marks(marks) if marks.is_empty() => continue,
            Legend::Marks(marks) => row(&mut ui, |ui| {
                for &(mark, count) in marks {
                    if ui.available_width() > 170.0 {
                        badge(ui, mark, palette);
                        ui.add_space(-6.0);
                        ui.label(format!("{count} {}", mark.words()));
                    }
                }
            }),
            Legend::Note(words) => row(&mut ui, |ui| _ = ui.label(words)),
            Legend::Amounts(title, range) => {
                row(&mut ui, |ui| scale(ui, title, *range, |share| palette.amount(share)))
            }
            Legend::Load(high) => {
                row(&mut ui, |ui| scale(ui, &format!("{LOAD}, N"), [0.0, *high], of_load))
            }
        });
    }
    covered
}

fn scale(ui: &mut Ui, title: &str, [low, high]: [f32; 2], colour: impl Fn(f32) -> Rgb) {
    ui.label(title);
    ui.label(RichText::new(brief(f64::from(low))).weak());
    let (ramp, _) = ui.allocate_exact_size(vec2(120.0, 10.0), Sense::hover());
    for band in (0..30u8).map(f32::from) {
        let rect = Rect::from_min_size(ramp.min + vec2(4.0 * band, 0.0), vec2(4.5, 10.0));
        ui.painter().rect_filled(rect, 0.0, ink(colour(band / 29.0)));
    }
    ui.label(RichText::new(brief(f64::from(high))).weak());
}

/// As `badges.wgsl` draws it.
fn badge(ui: &mut Ui, mark: Mark, palette: Palette) {
    let radius = 8.0 * mark.size();
    let (rect, _) = ui.allocate_exact_size(egui::Vec2::splat(2.0 * radius), Sense::hover());
    let (painter, fill) = (ui.painter(), ink(mark.colour(palette)));
    let rounding = if mark.is_harm() { 3.0 } else { radius };
    painter.rect(rect, rounding, fill, (1.0, Color32::WHITE), egui::StrokeKind::Inside);
    let (half_width, strokes) = mark.glyph().strokes();
    for stroke in strokes {
        let points: Vec<_> =
            stroke.iter().map(|&[x, y]| rect.center() + vec2(x, -y) * radius).collect();
        for &end in &points {
            painter.circle_filled(end, half_width * radius, Color32::WHITE);
        }
        painter.add(Shape::line(points, (2.0 * half_width * radius, Color32::WHITE)));
    }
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
