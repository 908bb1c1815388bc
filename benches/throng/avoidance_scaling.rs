//! The cost a person of avoidance, against that in the usual crowd of 10,000.

use throng::internals::Instructions;

use crate::counterflow::{Avoidance, Layout, walk};
use crate::measure::{Table, nanoseconds, on_one_thread};

/// Untimed, while buffers grow and people get going.
const FIRST_STEPS: usize = 3;
const STEPS: usize = 7;

pub fn run() -> Table {
    let many = |people| Layout {
        people,
        ..Layout::USUAL
    };
    let million = many(1_000_000);
    let layouts = [
        ("10,000", Layout::USUAL),
        ("100,000", many(100_000)),
        ("1,000,000", million),
        (
            "1,000,000 on 200 storeys",
            Layout {
                storeys: 200,
                ..million
            },
        ),
        (
            "1,000,000 over 10 km, looking 15 m",
            Layout {
                spacing: 10.0,
                range: 15.0,
                ..million
            },
        ),
        (
            "10,000 over 10 km, looking 15 m",
            Layout {
                spacing: 100.0,
                range: 15.0,
                ..Layout::USUAL
            },
        ),
        (
            "1,000,000 with 2 to 63 neighbours",
            Layout {
                people: million.people,
                ..Layout::MIXED
            },
        ),
    ];
    let costs = layouts.map(|(_, layout)| on_one_thread(|| cost(layout)));
    let mut table = Table::new(&["people", "ns a person a step", "against the first"]);
    for ((name, _), cost) in layouts.into_iter().zip(costs) {
        table.row([
            name.to_owned(),
            format!("{cost:.0}"),
            format!("{:.2}", cost / costs[0]),
        ]);
    }
    table
}

fn cost(layout: Layout) -> f64 {
    let (mut crowd, mut avoidance) = (layout.crowd(), Avoidance::default());
    let steps = (0..FIRST_STEPS + STEPS).map(|_| {
        let mut chosen = &[][..];
        let time = nanoseconds(|| chosen = avoidance.choose(&crowd, Instructions::Fastest));
        walk(&mut crowd, chosen);
        time
    });
    steps.skip(FIRST_STEPS).sum::<f64>() / (STEPS * layout.people) as f64
}
