//! A floor or a stair as SVG, with coloured cells or named parts on it.

use std::collections::BTreeMap;

use glam::DVec2;
use quick_xml::escape::escape;
use throng_scene::claim::brief;

use crate::digest::Grid;
use crate::sketch::{Outline, Part, Sketch};

const INK: &str = "#1c2530";
const SHUT: &str = "#c8102e";

/// In the order of drawing, each with its colour and its meaning.
pub(super) fn kinds_of_part(plan: &Sketch) -> [(Vec<&Part>, &'static str, &'static str); 6] {
    let is_open = |part: &&Part| part.switched.is_empty();
    let (exits, shut_exits): (_, Vec<_>) = plan.exits.iter().partition(is_open);
    let (doors, locked_doors) = plan.doors.iter().partition(is_open);
    [
        (plan.refuges.iter().collect(), "#9dc4e3", "refuge"),
        (plan.assembly_points.iter().collect(), "#a8dcc6", "assembly point"),
        (plan.stairs.iter().collect(), "#b9a5d6", "stair"),
        (exits, "#009e73", "exit"),
        (doors, "#a0692b", "door"),
        ([shut_exits, locked_doors].concat(), SHUT, "shut exit or locked door"),
    ]
}

/// Draws in metres from the plan's north-west corner, as browsers lose the digits of large coordinates.
pub(super) struct Drawing<'a> {
    plan: &'a Sketch,
    surface: usize,
    outline: &'a Outline,
    north_west: DVec2,
    size: DVec2,
    body: String,
}

impl<'a> Drawing<'a> {
    /// None if the plan has no such surface.
    pub(super) fn new(plan: &'a Sketch, surface: usize) -> Option<Self> {
        let (_, outline) = plan.surfaces().nth(surface)?;
        let stairs = plan.stairs.iter().filter(|stair| stair.floor == surface);
        let (low, high) = Outline::bounds(stairs.map(|stair| &stair.outline).chain([outline]));
        let (north_west, size) = (DVec2::new(low.x, high.y), high - low);
        let mut drawing = Self { plan, surface, outline, north_west, size, body: String::new() };
        drawing.body = format!(r##"<path d="{}" fill="#f3f5f7"/>"##, drawing.path(outline));
        Some(drawing)
    }

    fn place(&self, point: DVec2) -> DVec2 {
        (point - self.north_west) * DVec2::new(1.0, -1.0)
    }

    /// The height of text, which is also the margin.
    fn unit(&self) -> f64 {
        // Stairs are shown small.
        let lines = if self.surface < self.plan.floors.len() { 28.0 } else { 12.0 };
        self.size.x.max(self.size.y * 1.3) / lines
    }

    fn path(&self, outline: &Outline) -> String {
        let ring = |ring: &Vec<[f64; 2]>| {
            let corners = ring.iter().map(|&corner| self.place(corner.into()));
            let corners: Vec<_> = corners.map(|at| format!("{:.2} {:.2}", at.x, at.y)).collect();
            format!("M{}Z", corners.join(" "))
        };
        outline.0.iter().flatten().map(ring).collect()
    }

    /// Colours cells, given in order of index. Runs of one colour along a row are drawn as one.
    pub(super) fn with_cells(
        mut self,
        grid: &Grid,
        cells: &[(usize, &'static str)],
        id: &str,
    ) -> Self {
        let mut paths = BTreeMap::<_, String>::new();
        for run in cells.chunk_by(|a, b| a.1 == b.1 && a.0 + 1 == b.0 && b.0 % grid.columns != 0) {
            let (column, row, length) =
                (run[0].0 % grid.columns, run[0].0 / grid.columns, run.len());
            *paths.entry(run[0].1).or_default() +=
                &format!("M{column} {row}h{length}v1h-{length}z");
        }
        let (corner, cell) = (self.place(grid.corner), grid.cell);
        let walkable = self.path(self.outline);
        self.body += &format!(
            r#"<clipPath id="{id}"><path d="{walkable}"/></clipPath><g clip-path="url(#{id})"><g transform="matrix({cell} 0 0 -{cell} {:.2} {:.2})" shape-rendering="crispEdges">"#,
            corner.x, corner.y
        );
        for (colour, path) in paths {
            self.body += &format!(r#"<path d="{path}" fill="{colour}"/>"#);
        }
        self.body += "</g></g>";
        self
    }

    pub(super) fn with_parts(mut self) -> Self {
        let unit = self.unit();
        for (parts, colour, _) in kinds_of_part(self.plan) {
            let here = parts.iter().filter(|part| part.floor == self.surface);
            let path: String = here.map(|part| self.path(&part.outline)).collect();
            self.body += &format!(
                r#"<path d="{path}" fill="{colour}" stroke="{colour}" stroke-width="{:.3}"/>"#,
                unit / 6.0
            );
        }
        self
    }

    /// Adds SVG whose coordinates are metres east and north of `origin`.
    pub(super) fn with_marks(mut self, origin: DVec2, marks: &str) -> Self {
        let DVec2 { x, y } = self.place(origin);
        self.body += &format!(r#"<g transform="matrix(1 0 0 -1 {x:.2} {y:.2})">{marks}</g>"#);
        self
    }

    /// The finished picture, with the walls and a scale bar on top.
    pub(super) fn svg(mut self, name_exits: bool) -> String {
        let (size, unit) = (self.size, self.unit());
        let decade = libm::exp10(libm::log10(size.x / 4.0).floor());
        let bar = [5.0, 2.0]
            .map(|times| times * decade)
            .into_iter()
            .find(|&bar| bar <= size.x / 4.0)
            .unwrap_or(decade);
        let (walls, below) = (self.path(self.outline), size.y + unit * 1.2);
        self.body += &format!(
            r#"<path d="{walls}M0 {below:.2}h{bar}" fill="none" stroke="{INK}" vector-effect="non-scaling-stroke"/>"#
        );
        self.write(DVec2::new(bar + unit / 2.0, below), "start", &format!("{} m", brief(bar)));
        let floor = self.surface;
        for exit in self.plan.exits.iter().filter(|exit| name_exits && exit.floor == floor) {
            let (low, high) = Outline::bounds([&exit.outline]);
            let mut at = self.place(low.midpoint(high));
            let clearance = (high.y - low.y) / 2.0 + unit * 0.8;
            at.y += if at.y < clearance { clearance.min(size.y / 2.0) } else { -clearance };
            let anchor = ["start", "middle", "middle", "middle", "end"]
                [((at.x / size.x * 5.0) as usize).min(4)];
            let mark = if exit.switched.is_empty() { "" } else { " (shut)" };
            self.write(at, anchor, &format!("{}{mark}", exit.name));
        }
        format!(
            r#"<svg viewBox="{0:.2} {0:.2} {1:.2} {2:.2}" role="img">{3}</svg>"#,
            -unit,
            size.x + 2.0 * unit,
            size.y + 3.2 * unit,
            self.body
        )
    }

    /// Text is scaled down from a usual size, as browsers set tiny fonts badly.
    fn write(&mut self, at: DVec2, anchor: &str, text: &str) {
        self.body += &format!(
            r##"<text transform="translate({:.2} {:.2}) scale({:.4})" dy="5" font-size="16" text-anchor="{anchor}" fill="{INK}" stroke="#fff" stroke-width="3" paint-order="stroke">{}</text>"##,
            at.x,
            at.y,
            self.unit() / 16.0,
            escape(text)
        );
    }
}
