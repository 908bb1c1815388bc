//! The cost a person of avoidance, against that in the usual crowd of 10,000.

use throng::internals::Instructions;

use crate::counterflow::{Avoidance, Layout, walk};
use crate::measure::{Table, nanoseconds, on_one_thread};

/// Untimed, while buffers grow and people get going.
const FIRST_STEPS: usize = 3;
const STEPS: usize = 7;

pub fn run() -> Table {
    let many = |people| Layout { people, ..Layout::USUAL };
    let million = many(1_000_000);
    let layouts = [
        ("100,000", many(100_000)),
        ("1,000,000", million),
        ("1,000,000 on 200 storeys", Layout { storeys: 200, ..million }),
        ("1,000,000 over 10 km, looking 15 m", Layout { spacing: 10.0, range: 15.0, ..million }),
        (
            "10,000 over 10 km, looking 15 m",
            Layout { spacing: 100.0, range: 15.0, ..Layout::USUAL },
        ),
        ("1,000,000 with 2 to 63 neighbours", Layout { people: million.people, ..Layout::MIXED }),
    ];
    let mut table = Table::new(&["people", "ns a person a step", "against 10,000"]);
    for (name, layout) in layouts {
        // The usual crowd is timed between the steps, as a shared machine's speed drifts.
        let mut usual = 0.0;
        let between = || usual += cost(Layout::USUAL, || ()) / STEPS as f64;
        let cost = on_one_thread(|| cost(layout, between));
        table.row([name.to_owned(), format!("{cost:.0}"), format!("{:.2}", cost / usual)]);
    }
    table
}

fn cost(layout: Layout, mut after_timed_step: impl FnMut()) -> f64 {
    let (mut crowd, mut avoidance) = (layout.crowd(), Avoidance::default());
    let mut total = 0.0;
    for step in 0..FIRST_STEPS + STEPS {
        let mut chosen = &[][..];
        let time = nanoseconds(|| chosen = avoidance.choose(&crowd, Instructions::Fastest));
        walk(&mut crowd, chosen);
        if step >= FIRST_STEPS {
            total += time;
            after_timed_step();
        }
    }
    total / (STEPS * layout.people) as f64
}
