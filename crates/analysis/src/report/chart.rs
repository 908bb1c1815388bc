//! Curves over time, each with a band for its spread.

use std::ops::Range;

use plotters::prelude::*;
use throng_scene::claim::brief;

use crate::statistics::{quantile, sorted};

/// Told apart by most people with a colour deficiency (after Okabe and Ito, with three more).
const COLOURS: [&str; 10] = [
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222", "#7b4fa3",
    "#8c6d31", "#999999",
];

pub(super) fn colour(index: usize) -> &'static str {
    COLOURS[index % COLOURS.len()]
}

/// The median of several runs at one time, between their 5th and 95th percentiles.
pub(super) struct Spread {
    time: f64,
    low: f64,
    median: f64,
    high: f64,
}

impl Spread {
    pub(super) fn of(time: f64, values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let values = sorted(values);
        let at = |share| quantile(&values, share);
        Some(Self { time, low: at(0.05)?, median: at(0.5)?, high: at(0.95)? })
    }
}

pub(super) struct Chart<'a> {
    pub size: (u32, u32),
    pub label: &'a str,
    pub values: Range<f64>,
    /// Each is drawn in the colour of its index.
    pub curves: Vec<Vec<Spread>>,
}

impl Chart<'_> {
    pub(super) fn svg(&self) -> String {
        let mut svg = String::new();
        self.draw(&mut svg).expect("drawing into a string cannot fail");
        svg
    }

    fn draw(&self, svg: &mut String) -> Result<(), Box<dyn std::error::Error>> {
        let area = SVGBackend::with_string(svg, self.size).into_drawing_area();
        let end = self.curves.iter().flatten().map(|point| point.time).fold(1.0, f64::max);
        let mut chart = ChartBuilder::on(&area)
            .margin(12)
            .x_label_area_size(38)
            .y_label_area_size(if self.label.is_empty() { 34 } else { 56 })
            .build_cartesian_2d(0.0..end, self.values.clone())?;
        chart
            .configure_mesh()
            .x_desc("seconds")
            .y_desc(self.label)
            .x_labels(self.size.0 as usize / 60)
            .y_labels(6)
            .x_label_formatter(&|&x| brief(x))
            .y_label_formatter(&|&y| brief(y))
            .max_light_lines(0)
            .bold_line_style(RGBColor(228, 232, 237))
            .axis_style(RGBColor(139, 151, 165))
            .label_style(("sans-serif", 16))
            .draw()?;
        for (index, curve) in self.curves.iter().enumerate() {
            let [_, red, green, blue] = u32::from_str_radix(&colour(index)[1..], 16)?.to_be_bytes();
            let ink = RGBColor(red, green, blue);
            let upper = curve.iter().map(|point| (point.time, point.high));
            let band: Vec<_> =
                upper.chain(curve.iter().rev().map(|point| (point.time, point.low))).collect();
            chart.draw_series([Polygon::new(band, ink.mix(0.2))])?;
            let middle = curve.iter().map(|point| (point.time, point.median));
            chart.draw_series(LineSeries::new(middle, ink.stroke_width(2)))?;
        }
        Ok(area.present()?)
    }
}
