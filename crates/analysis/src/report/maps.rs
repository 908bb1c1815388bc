//! Pictures of floors and stairs: the plan, and maps of what happened where on it.

use std::cmp::Reverse;

use glam::DVec2;

use super::case::Case;
use super::drawing::{Drawing, kinds_of_part};
use super::page::{Block, Picture, Section};
use crate::digest::Grid;
use crate::sketch::Sketch;

/// More pictures of one kind would only make the page slow.
const MAX_PICTURES: usize = 36;

/// The coloured cells of one floor or stair.
pub(super) struct Layer<'a> {
    pub case: &'a Case,
    pub surface: usize,
    pub grid: Grid,
    /// In order of index, each with its class. A later class is worse.
    pub cells: Vec<(usize, usize)>,
}

fn caption(cases: &[Case], case: &Case, surface: usize) -> String {
    let label = (cases.len() > 1).then_some(case.label.as_str());
    let name = (case.plan.floors.len() > 1).then(|| case.plan.surface_name(surface as u32));
    label.into_iter().chain(name).collect::<Vec<_>>().join(", ")
}

/// A picture of each layer that has a colour: floors, and then stairs. `id` is unique in the page.
pub(super) fn pictures<'a>(
    cases: &[Case],
    id: &str,
    layers: impl Iterator<Item = Layer<'a>>,
    classes: &[(&'static str, &str)],
) -> Vec<Block> {
    let layers = layers.filter(|layer| !layer.cells.is_empty()).enumerate();
    let (floors, stairs) =
        layers.partition(|(_, layer)| layer.surface < layer.case.plan.floors.len());
    let legend: Vec<_> =
        classes.iter().map(|&(colour, meaning)| (colour, meaning.into())).collect();
    let mut blocks = Vec::new();
    for (mut layers, kind) in [(floors, "floors"), (stairs, "stairs")] {
        let layers: &mut Vec<(usize, Layer)> = &mut layers;
        let all = layers.len();
        layers
            .sort_by_cached_key(|(_, layer)| Reverse(layer.cells.iter().map(|cell| cell.1).max()));
        layers.truncate(MAX_PICTURES);
        layers.sort_by_key(|&(number, _)| number);
        let picture = |(number, Layer { case, surface, grid, cells }): &(usize, Layer)| {
            let cells: Vec<_> =
                cells.iter().map(|&(index, class)| (index, classes[class].0)).collect();
            let drawing = Drawing::new(&case.plan, *surface)?.with_cells(
                grid,
                &cells,
                &format!("{id}{number}"),
            );
            Some(Picture { caption: caption(cases, case, *surface), svg: drawing.svg(false) })
        };
        let pictures = layers.iter().filter_map(picture).collect();
        blocks.push(match kind {
            "stairs" => Block::Thumbnails(pictures, legend.clone()),
            _ => Block::Pictures(pictures, legend.clone()),
        });
        if all > MAX_PICTURES {
            blocks
                .push(Block::text(format!("These are the worst {MAX_PICTURES} of {all} {kind}.")));
        }
    }
    blocks
}

/// A floor as a report draws it, with more SVG on it, in metres east and north of `origin`.
pub fn floor_plan(plan: &Sketch, floor: usize, origin: DVec2, marks: &str) -> Option<String> {
    Some(Drawing::new(plan, floor)?.with_parts().with_marks(origin, marks).svg(true))
}

/// The colour and the meaning of each kind of part that a plan has.
pub fn plan_legend(plan: &Sketch) -> Vec<(&'static str, String)> {
    let present = kinds_of_part(plan).into_iter().filter(|(parts, ..)| !parts.is_empty());
    present.map(|(_, colour, meaning)| (colour, meaning.into())).collect()
}

pub(super) fn plans(cases: &[Case]) -> Section {
    let shared = cases.iter().all(|case| case.plan.looks_like(&cases[0].plan));
    let cases = if shared { &cases[..cases.len().min(1)] } else { cases };
    let floors =
        cases.iter().flat_map(|case| (0..case.plan.floors.len()).map(move |floor| (case, floor)));
    let mut pictures = floors.filter_map(|(case, floor)| {
        let svg = Drawing::new(&case.plan, floor)?.with_parts().svg(true);
        Some(Picture { caption: caption(cases, case, floor), svg })
    });
    let mut legend = Vec::new();
    for entry in cases.iter().flat_map(|case| plan_legend(&case.plan)) {
        if !legend.contains(&entry) {
            legend.push(entry);
        }
    }
    let shown = Block::Pictures(pictures.by_ref().take(MAX_PICTURES).collect(), legend);
    let rest = pictures
        .next()
        .map(|_| Block::text(format!("Only the first {MAX_PICTURES} floors are shown.")));
    Section { title: "The plan", blocks: [shown].into_iter().chain(rest).collect() }
}
