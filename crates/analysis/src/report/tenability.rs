//! The margin between the time available and the time needed, and the doses taken.

use throng_model::tenability::{Criterion, Margin};

use super::case::Case;
use super::maps::{Layer, pictures};
use super::page::{Block, Section};
use super::words::{NONE, NOT_ASSESSED, counted, estimate, people, seconds};
use crate::digest::Grid;
use crate::statistics::Estimate;

/// From the best to the worst.
const CLASSES: [(&str, &str); 6] = [
    ("#4f8fc9", "tenable until the run ended"),
    ("#a5d3e6", "30 s or more to spare"),
    ("#fdc877", "under 30 s to spare"),
    ("#9aa3ad", NOT_ASSESSED),
    ("#e0583a", "up to 30 s late"),
    ("#7d1128", "over 30 s late"),
];

fn class(margin: Margin) -> Option<usize> {
    match margin {
        Margin::Unused => None,
        Margin::Tenable => Some(0),
        Margin::Seconds(30.0..) => Some(1),
        Margin::Seconds(0.0..) => Some(2),
        Margin::NotAssessed => Some(3),
        Margin::Seconds(-30.0..) => Some(4),
        Margin::Seconds(_) => Some(5),
    }
}

pub(super) fn section(cases: &[Case]) -> Section {
    let title = "Tenability (ASET less RSET)";
    if cases.iter().all(|case| case.margins.is_empty()) {
        return Section { title, blocks: Vec::new() };
    }
    let layers = cases.iter().flat_map(|case| {
        case.margins.iter().filter(|map| map.columns > 0).map(move |map| {
            let (columns, cells) = (map.columns, map.margins.iter().enumerate());
            let rows = map.margins.len() / columns;
            Layer {
                case,
                surface: map.surface as usize,
                grid: Grid { corner: map.corner, cell: map.cell.into(), columns, rows },
                cells: cells.filter_map(|(index, &margin)| Some((index, class(margin)?))).collect(),
            }
        })
    });
    let mut blocks = vec![Block::text(
        "The time available at a place ends when it passes one of the tenability limits, which are among the inputs. The time needed ends when the last person leaves it. The maps show the worst of any run, and know nothing after a run's end.",
    )];
    blocks.extend(pictures(cases, "margin", layers, &CLASSES));
    let head = [
        "",
        "Least margin",
        "People exposed",
        "People overcome",
        "Highest dose (FED)",
        "People past the dose limit",
    ];
    blocks.push(Block::table(&head, cases.iter().map(row)));
    blocks.push(Block::text(
        "A dose of 1 stops the median person. The people exposed, by each criterion:",
    ));
    let head = [""].into_iter().chain(Criterion::ALL.map(Criterion::words));
    let by_criterion = |case: &Case| {
        let counts = Criterion::ALL.map(|by| count(case, &["tenability", "by", by.key()]));
        [case.label.clone()].into_iter().chain(counts).collect()
    };
    blocks.push(Block::table(&head.collect::<Vec<_>>(), cases.iter().map(by_criterion)));
    Section { title, blocks }
}

/// A mean head count. A run that lacks the figure must not pass for one in which it was 0.
fn count(case: &Case, path: &[&str]) -> String {
    let counts = case.values(path);
    let mean = estimate(Estimate::mean_amount(&counts), people);
    match case.runs.len() - counts.len() {
        0 => mean,
        _ if counts.is_empty() => NOT_ASSESSED.into(),
        unknown => format!("{mean}; {NOT_ASSESSED} in {}", counted(unknown, "run", "runs")),
    }
}

fn row(case: &Case) -> Vec<String> {
    let least = case.values(&["tenability", "margin"]).into_iter().reduce(f64::min);
    let margin = match (least, case.tolls().all(|(toll, _)| toll.is_assessed)) {
        (Some(least), is_assessed) if is_assessed || least < 0.0 => seconds(least),
        (_, false) => NOT_ASSESSED.into(),
        (_, true) => NONE.into(),
    };
    let (known, partial) =
        (case.values(&["dose", "peak"]), case.values(&["dose", "peak_at_least"]));
    let highest = known.iter().chain(&partial).copied().fold(0.0, f64::max);
    let dose = match partial.is_empty() {
        true => format!("{highest:.3}"),
        false if highest < 0.001 => NOT_ASSESSED.into(),
        false => format!("at least {highest:.3}"),
    };
    let [exposed, overcome, past_limit] =
        [&["tenability", "exposed"][..], &["overcome"], &["dose", "over_limit"]]
            .map(|path| count(case, path));
    vec![case.label.clone(), margin, exposed, overcome, dose, past_limit]
}
