//! Instanced figures beside the same figures as one stock PBR entity each.

use cpu_time::ProcessTime;
use throng::internals::Parade;

use crate::measure::Table;

const FRAMES: u32 = 3;

pub fn run() -> Table {
    let mut table = Table::new(&[
        "people",
        "figures",
        "draw calls",
        "ours, ms",
        "stock, ms",
        "ratio",
        "picture covered, ours and stock",
    ]);
    for (count, finest) in [(10_000, false), (10_000, true)] {
        let [ours, stock] = [false, true].map(|stock| race(count, stock, finest));
        table.row([
            count.to_string(),
            if finest { "all at full detail" } else { "detail by distance" }.into(),
            ours.1.to_string(),
            format!("{:.0}", ours.0),
            format!("{:.0}", stock.0),
            format!("{:.1}", stock.0 / ours.0),
            format!("{:.0} % and {:.0} %", ours.2 * 100.0, stock.2 * 100.0),
        ]);
    }
    for count in [100, 100_000] {
        let (milliseconds, calls, _) = race(count, false, false);
        let cells = [
            &count.to_string(),
            "detail by distance",
            &calls.to_string(),
            &format!("{milliseconds:.0}"),
            "",
            "",
            "",
        ];
        table.row(cells.map(String::from));
    }
    table
}

/// The processor time of a frame on all threads, which with a software renderer is all of its
/// cost; the draw calls; and the coverage.
fn race(count: usize, stock: bool, finest: bool) -> (f64, usize, f64) {
    let mut parade = Parade::new(count, stock, finest).expect("there is a graphics adapter");
    let coverage = parade.coverage().expect("the picture is taken");
    let start = ProcessTime::now();
    (0..FRAMES).for_each(|_| parade.draw());
    (start.elapsed().as_secs_f64() * 1e3 / f64::from(FRAMES), parade.draw_calls(), coverage)
}
