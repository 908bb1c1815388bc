//! A floor as SVG, with coloured cells or named parts on it.

use std::collections::BTreeMap;

use glam::DVec2;
use quick_xml::escape::escape;
use throng_scene::claim::brief;

use crate::digest::Grid;
use crate::sketch::{Outline, Part, Sketch};

pub(super) const EXIT: &str = "#009e73";
pub(super) const STAIR: &str = "#b9a5d6";
pub(super) const DOOR: &str = "#a0692b";
const INK: &str = "#1c2530";

/// Draws in metres from the plan's north-west corner, as browsers lose the digits of large coordinates.
pub(super) struct Drawing<'a> {
    plan: &'a Sketch,
    floor: usize,
    north_west: DVec2,
    size: DVec2,
    body: String,
}

impl<'a> Drawing<'a> {
    pub(super) fn new(plan: &'a Sketch, floor: usize) -> Self {
        let outlines =
            plan.stairs.iter().filter(|stair| stair.floor == floor).map(|stair| &stair.outline);
        let (low, high) = Outline::bounds(outlines.chain([&plan.floors[floor].walkable]));
        let north_west = DVec2::new(low.x, high.y);
        let mut drawing = Self { plan, floor, north_west, size: high - low, body: String::new() };
        drawing.body = format!(
            r##"<path d="{}" fill="#f3f5f7"/>"##,
            drawing.path(&plan.floors[floor].walkable)
        );
        drawing
    }

    fn place(&self, point: DVec2) -> DVec2 {
        (point - self.north_west) * DVec2::new(1.0, -1.0)
    }

    /// The height of text, which is also the margin.
    fn unit(&self) -> f64 {
        self.size.x.max(self.size.y * 1.3) / 28.0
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
        id: usize,
    ) -> Self {
        let mut paths = BTreeMap::<_, String>::new();
        for run in cells.chunk_by(|a, b| a.1 == b.1 && a.0 + 1 == b.0 && b.0 % grid.columns != 0) {
            let (column, row, length) =
                (run[0].0 % grid.columns, run[0].0 / grid.columns, run.len());
            *paths.entry(run[0].1).or_default() +=
                &format!("M{column} {row}h{length}v1h-{length}z");
        }
        let (corner, cell) = (self.place(grid.corner), grid.cell);
        let walkable = self.path(&self.plan.floors[self.floor].walkable);
        self.body += &format!(
            r#"<clipPath id="map{id}"><path d="{walkable}"/></clipPath><g clip-path="url(#map{id})"><g transform="matrix({cell} 0 0 -{cell} {:.2} {:.2})" shape-rendering="crispEdges">"#,
            corner.x, corner.y
        );
        for (colour, path) in paths {
            self.body += &format!(r#"<path d="{path}" fill="{colour}"/>"#);
        }
        self.body += "</g></g>";
        self
    }

    pub(super) fn with_parts(mut self) -> Self {
        let (plan, floor, unit) = (self.plan, self.floor, self.unit());
        let here = |parts: &'a [Part]| parts.iter().filter(move |part| part.floor == floor);
        for (parts, colour) in [(&plan.stairs, STAIR), (&plan.exits, EXIT), (&plan.doors, DOOR)] {
            let path: String = here(parts).map(|part| self.path(&part.outline)).collect();
            self.body += &format!(
                r#"<path d="{path}" fill="{colour}" stroke="{colour}" stroke-width="{:.3}"/>"#,
                unit / 6.0
            );
        }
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
        let (walls, below) =
            (self.path(&self.plan.floors[self.floor].walkable), size.y + unit * 1.2);
        self.body += &format!(
            r#"<path d="{walls}M0 {below:.2}h{bar}" fill="none" stroke="{INK}" vector-effect="non-scaling-stroke"/>"#
        );
        self.write(DVec2::new(bar + unit / 2.0, below), "start", &format!("{} m", brief(bar)));
        let floor = self.floor;
        for exit in self.plan.exits.iter().filter(|exit| name_exits && exit.floor == floor) {
            let (low, high) = Outline::bounds([&exit.outline]);
            let mut at = self.place(low.midpoint(high));
            let clearance = (high.y - low.y) / 2.0 + unit * 0.8;
            at.y += if at.y < clearance { clearance.min(size.y / 2.0) } else { -clearance };
            let anchor = ["start", "middle", "middle", "middle", "end"]
                [((at.x / size.x * 5.0) as usize).min(4)];
            self.write(at, anchor, &exit.name);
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
