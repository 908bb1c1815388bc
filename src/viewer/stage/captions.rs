//! The words over the 3D view: labels, and the legend.

use bevy_egui::egui::{self, Align2, Color32, FontId, Rect, RichText, Sense, Ui, UiBuilder, vec2};

use crate::scene::claim::brief;
use crate::viewer::camera::Lens;
use crate::viewer::draw::Label;
use crate::viewer::draw::colouring::Legend;
use crate::viewer::palette::{Palette, SHADE, ink, mix};
use crate::viewer::panels::theme;

const MOST_LABELS: usize = 40;
const MOST_KEYS: usize = 12;

/// Paints the labels in order, leaving out any that would cover an earlier one.
pub fn labels(ui: &Ui, lens: &Lens, labels: &[Label]) {
    let painter = ui.painter_at(lens.rect);
    let mut taken: Vec<Rect> = Vec::new();
    for label in labels {
        let Some(spot) = lens.project(label.at).filter(|spot| lens.rect.contains(*spot)) else {
            continue;
        };
        if taken.len() == MOST_LABELS || taken.iter().any(|rect| rect.contains(spot)) {
            continue;
        }
        let text =
            painter.layout(label.text.clone(), FontId::proportional(12.0), Color32::WHITE, 180.0);
        let rect = Align2::CENTER_BOTTOM.anchor_size(spot, text.size() + vec2(12.0, 5.0));
        let rect = rect.translate(
            (lens.rect.min - rect.min).max(vec2(0.0, 0.0))
                + (lens.rect.max - rect.max).min(vec2(0.0, 0.0)),
        );
        if !taken.iter().any(|other| other.intersects(rect)) {
            painter.rect_filled(rect, 5.0, ink(mix(label.colour, SHADE, 0.42)));
            painter.galley(rect.min + vec2(6.0, 2.5), text, Color32::WHITE);
            taken.push(rect.expand(2.0));
        }
    }
}

/// Lays the legends out along the bottom of the view.
pub fn legends(ui: &mut Ui, view: Rect, legends: &[Legend], palette: Palette) {
    let upwards = egui::Layout::bottom_up(egui::Align::Min);
    let mut ui = ui.new_child(UiBuilder::new().max_rect(view.shrink(8.0)).layout(upwards));
    for legend in legends {
        match legend {
            Legend::Kinds(keys) if keys.is_empty() => {}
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
        }
    }
}

fn row(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let size = vec2(ui.available_width(), 28.0);
    ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
        theme::card().inner_margin(egui::Margin::symmetric(9, 0)).show(ui, |ui| {
            ui.spacing_mut().item_spacing.x = 10.0;
            contents(ui);
        });
    });
}
