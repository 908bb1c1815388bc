//! Painting the plan.

use std::sync::Arc;

use bevy::math::{DVec2, dvec2};
use bevy_egui::egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Stroke, vec2};
use throng_edit::{EditorState, Figure, Outline};
use throng_geometry::Line;

use super::view::View;
use crate::viewer::palette::{self, ink};
use crate::viewer::panels::theme;

const SOLID: Color32 = Color32::from_rgb(74, 82, 96);

/// The colour of the things in a list.
fn colour_of(kind: &str) -> Color32 {
    match kind {
        "walkable" => ink(palette::FLOOR),
        "obstacles" => SOLID,
        "exits" => ink(palette::EXIT),
        "doors" | "barriers" => ink(palette::DOOR),
        "groups" => Color32::from_rgb(70, 150, 255),
        "fires" => ink(palette::DOOR_SHUT),
        "stairs" => ink(palette::UNMOVED),
        "measures" => Color32::from_rgb(0, 160, 170),
        _ => ink(palette::GHOST),
    }
}

/// The triangles of each figure, kept while the figures stay the same.
#[derive(Default)]
pub(super) struct Fills {
    figures: Arc<[Figure]>,
    corners: Vec<Vec<DVec2>>,
}

impl Fills {
    fn update(&mut self, figures: Arc<[Figure]>) {
        if Arc::ptr_eq(&self.figures, &figures) {
            return;
        }
        let old = std::mem::take(&mut self.corners);
        let mut old = self.figures.iter().zip(old);
        let cut = |figure: &Figure| match (&figure.outline, old.next()) {
            (outline, Some((before, corners))) if *outline == before.outline => corners,
            (Outline::Area(region), _) => {
                let origin = region.bounds().unwrap_or_default().0;
                let triangles = region.triangles(origin).into_iter();
                triangles
                    .flat_map(|triangle| triangle.0.map(|corner| corner.as_dvec2() + origin))
                    .collect()
            }
            _ => Vec::new(),
        };
        self.corners = figures.iter().map(cut).collect();
        self.figures = figures;
    }
}

pub(super) struct Paint<'a> {
    pub painter: &'a Painter,
    pub view: View,
}

impl Paint<'_> {
    pub(super) fn line(&self, line: Line, stroke: impl Into<Stroke>) {
        let ends = [line.a, line.b].map(|end| self.view.on_screen(end));
        if Rect::from_points(&ends).intersects(self.view.rect) {
            self.painter.line_segment(ends, stroke);
        }
    }

    /// Light text on a dark patch, legible on anything.
    pub(super) fn tag(&self, at: Pos2, anchor: Align2, text: String, colour: Color32) {
        let laid = self.painter.layout_no_wrap(text, FontId::proportional(12.0), colour);
        let rect = anchor.anchor_size(at, laid.size());
        self.painter.rect_filled(rect.expand(2.0), 3.0, theme::PANEL.gamma_multiply(0.95));
        self.painter.galley(rect.min, laid, colour);
    }

    pub(super) fn background(&self) {
        self.painter.rect_filled(self.view.rect, 0.0, ink(palette::BACKDROP));
    }

    fn grid(&self) {
        let (spacing, (low, high)) = (self.view.round_length(20.0), self.view.bounds());
        let steps = |low: f64, high: f64| {
            ((low / spacing).ceil() as i64..=(high / spacing) as i64)
                .map(|step| step as f64 * spacing)
        };
        let upright = steps(low.x, high.x).map(|x| Line::new(dvec2(x, low.y), dvec2(x, high.y)));
        let level = steps(low.y, high.y).map(|y| Line::new(dvec2(low.x, y), dvec2(high.x, y)));
        upright.chain(level).for_each(|line| {
            self.line(line, (1.0, Color32::from_rgba_unmultiplied(128, 136, 150, 50)))
        });
        let text = format!("grid {} m", (spacing * 1e3).round() / 1e3);
        self.tag(
            self.view.rect.left_bottom() + vec2(8.0, -8.0),
            Align2::LEFT_BOTTOM,
            text,
            theme::QUIET,
        );
    }

    /// `traced` lets a picture show through.
    pub(super) fn plan(&self, state: &mut EditorState, fills: &mut Fills, traced: bool) {
        fills.update(state.figures());
        let shown =
            || fills.figures.iter().zip(&fills.corners).filter(|(figure, _)| state.shows(figure));
        let layer = |figure: &Figure| {
            ["walkable", "obstacles"].iter().position(|kind| *kind == figure.kind).unwrap_or(2)
        };
        for (index, opacity) in [if traced { 0.35 } else { 1.0 }, 1.0, 0.5].into_iter().enumerate()
        {
            let mut mesh = Mesh::default();
            for (figure, corners) in shown().filter(|(figure, _)| layer(figure) == index) {
                let colour = colour_of(&figure.kind).gamma_multiply(opacity);
                corners
                    .iter()
                    .for_each(|&corner| mesh.colored_vertex(self.view.on_screen(corner), colour));
            }
            mesh.indices = (0..mesh.vertices.len() as u32).collect();
            self.painter.add(mesh);
            if index == 0 {
                self.grid();
            }
        }
        // The floor below, to line this one up with.
        let below = fills.figures.iter().filter(|figure| {
            layer(figure) == 0 && figure.floors.first().map(|floor| floor + 1) == Some(state.floor)
        });
        below.for_each(|figure| self.trace(figure, 1.0, theme::QUIET.gamma_multiply(0.6)));
        for (figure, _) in shown() {
            self.trace(figure, if layer(figure) == 2 { 1.5 } else { 1.0 }, colour_of(&figure.kind));
        }
        for (figure, _) in
            shown().filter(|(figure, _)| !figure.label.is_empty() && !state.is_selected(figure))
        {
            let Some((low, high)) = figure.bounds() else {
                continue;
            };
            // Far out, names would bury the plan.
            if self.view.scale >= 8.0 || (high - low).max_element() * self.view.scale > 60.0 {
                let above =
                    self.view.on_screen(dvec2(low.x.midpoint(high.x), high.y)) - vec2(0.0, 9.0);
                self.tag(above, Align2::CENTER_BOTTOM, figure.label.clone(), theme::TEXT);
            }
        }
    }

    pub(super) fn trace(&self, figure: &Figure, width: f32, colour: Color32) {
        for &guide in &figure.guides {
            match figure.outline {
                Outline::Area(_) => self.line(guide, (width, colour)),
                Outline::Path if figure.kind == "signs" => {
                    let [from, to] = [guide.a, guide.b].map(|end| self.view.on_screen(end));
                    self.painter.arrow(from, to - from, (width, colour));
                }
                Outline::Path => self.line(guide, (width + 2.5, colour)),
                Outline::Points => {
                    _ = self.painter.circle_filled(
                        self.view.on_screen(guide.a),
                        width + 4.0,
                        colour,
                    )
                }
            }
        }
    }
}
