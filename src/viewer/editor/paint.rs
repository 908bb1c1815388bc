//! Painting the plan.

use std::sync::Arc;

use bevy::math::{DVec2, dvec2};
use bevy_egui::egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Shape, Stroke, vec2};
use throng_edit::{EditorState, Figure, Outline, Role};
use throng_geometry::Line;

use super::view::View;
use crate::viewer::palette::{self, ink};
use crate::viewer::panels::theme;

const SOLID: Color32 = Color32::from_rgb(74, 82, 96);
const BENEATH: Color32 = Color32::from_rgb(150, 158, 172);

/// The colour of the things in a list.
fn colour_of(kind: &str) -> Color32 {
    match kind {
        "walkable" | "rooms" => ink(palette::FLOOR),
        "obstacles" | "walls" => SOLID,
        "windows" | "sprinklers" => Color32::from_rgb(110, 190, 230),
        "furniture" | "seating" => Color32::from_rgb(166, 124, 82),
        "assembly_points" | "refuges" | "compartments" => ink(palette::EXIT),
        "exits" => ink(palette::EXIT),
        "doors" | "barriers" => ink(palette::DOOR),
        "groups" => Color32::from_rgb(70, 150, 255),
        "fires" | "alarms" | "detectors" => ink(palette::DOOR_SHUT),
        "stairs" | "stairwells" | "lifts" => Color32::from_rgb(120, 110, 170),
        "measures" => Color32::from_rgb(0, 160, 170),
        _ => ink(palette::GHOST),
    }
}

/// The part of a line that can be in view, so that a long one is not cut into countless dashes.
fn clipped([a, b]: [Pos2; 2], view: Rect) -> Option<[Pos2; 2]> {
    let (along, reach) = ((b - a).normalized(), view.size().length() / 2.0);
    let middle = (view.center() - a).dot(along);
    let (from, to) = ((middle - reach).max(0.0), (middle + reach).min(a.distance(b)));
    (from < to).then(|| [a + along * from, a + along * to])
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
        let layer = |figure: &Figure| match &*figure.kind {
            "walkable" | "rooms" => 0,
            "obstacles" => 1,
            _ => 2,
        };
        for (index, opacity) in [if traced { 0.35 } else { 1.0 }, 1.0, 0.35].into_iter().enumerate()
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
        let below = fills.figures.iter().filter(|figure| state.shows_beneath(figure));
        for &guide in below.flat_map(|figure| &figure.guides) {
            let ends = [guide.a, guide.b].map(|end| self.view.on_screen(end));
            if let Some(ends) = clipped(ends, self.view.rect) {
                self.painter.extend(Shape::dashed_line(&ends, (1.5, BENEATH), 6.0, 4.0));
            }
        }
        // Openings go over the walls of every room, whichever holds them.
        let mut ordered: Vec<&Figure> = shown().map(|(figure, _)| figure).collect();
        ordered.sort_by_key(|figure| matches!(figure.role, Role::Opening(..)));
        for figure in ordered.iter().filter(|figure| figure.outline != Outline::Points) {
            self.figure(figure, layer(figure) == 2, state.floor);
        }
        self.labels(
            ordered
                .iter()
                .copied()
                .filter(|figure| !figure.label.is_empty() && !state.is_selected(figure)),
        );
        for mark in ordered.into_iter().filter(|figure| figure.outline == Outline::Points) {
            self.trace(mark, 1.5, colour_of(&mark.kind));
        }
    }

    fn figure(&self, figure: &Figure, is_bold: bool, floor: usize) {
        let (colour, points) =
            (colour_of(&figure.kind), |metres: f64| (metres * self.view.scale) as f32);
        match figure.role {
            Role::Host(_, 0.0) => self.trace(figure, 1.0, theme::QUIET),
            Role::Host(_, thickness) => {
                let width = points(thickness).max(3.0);
                for wall in &figure.guides {
                    let overrun = (wall.b - wall.a).normalize_or_zero() * f64::from(width)
                        / 2.0
                        / self.view.scale;
                    self.line(Line::new(wall.a - overrun, wall.b + overrun), (width, SOLID));
                }
            }
            Role::Opening(_, thickness) => {
                self.line(figure.guides[0], (points(thickness).max(3.0) + 3.0, colour))
            }
            _ => self.trace(figure, if is_bold { 1.5 } else { 1.0 }, colour),
        }
        figure.symbol.strokes.iter().for_each(|&stroke| self.line(stroke, (1.0, colour)));
        let mut path: Vec<Pos2> =
            figure.symbol.arrow.iter().map(|&at| self.view.on_screen(at)).collect();
        let is_stair = figure.kind != "seating";
        let leads_down =
            is_stair && figure.floors.len() > 1 && figure.floors.last() == Some(&floor);
        if leads_down {
            path.reverse();
        }
        if let [start, .., before, end] | [start @ before, end] = path[..] {
            let barb = (end - before).normalized() * 8.0;
            self.painter.line(
                vec![end - barb + barb.rot90() / 2.0, end, end - barb - barb.rot90() / 2.0],
                (2.0, SOLID),
            );
            self.painter.line(path, (2.0, SOLID));
            if is_stair && self.view.scale >= 8.0 {
                self.tag(
                    start,
                    Align2::CENTER_CENTER,
                    if leads_down { "down" } else { "up" }.into(),
                    theme::TEXT,
                );
            }
        }
    }

    /// A name gives way to those before it.
    fn labels<'a>(&self, figures: impl Iterator<Item = &'a Figure>) {
        let mut taken: Vec<Rect> = Vec::new();
        for figure in
            figures.filter(|figure| figure.symbol.arrow.is_empty() || figure.kind == "seating")
        {
            let Some((low, high)) = figure.bounds() else { continue };
            let top = self.view.on_screen(dvec2(low.x.midpoint(high.x), high.y));
            let at = match figure.outline {
                Outline::Area(_) if figure.kind == "rooms" => top + vec2(0.0, 18.0),
                Outline::Area(_) => self.view.on_screen(low.midpoint(high)),
                _ => top - vec2(0.0, 16.0),
            };
            let room =
                Rect::from_center_size(at, vec2(6.5 * figure.label.chars().count() as f32, 17.0));
            // Far out, names would bury the plan.
            let is_legible =
                self.view.scale >= 8.0 || (high - low).max_element() * self.view.scale > 60.0;
            if is_legible
                && room.intersects(self.view.rect)
                && !taken.iter().any(|other| other.intersects(room))
            {
                self.tag(at, Align2::CENTER_CENTER, figure.label.clone(), theme::TEXT);
                taken.push(room);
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
