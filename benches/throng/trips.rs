//! The two searches for trips, from the same starts in a generated town of 3 × 2.5 km.

use throng::internals::{Habits, Landscape, Network, Stream, TripRequest, generate_town};

use crate::measure::{Table, nanoseconds};

const TRIPS: u64 = 300;
const ROUNDS: usize = 7;

pub fn run() -> Table {
    let network = Network::new(&generate_town((40, 40), 1), |_| true);
    let starts = network.main_part();
    let mut table = Table::new(&[
        "metres",
        "attraction: µs a trip",
        "opened",
        "closed",
        "feature: µs a trip",
        "opened",
        "closed",
        "feature ÷ attraction",
    ]);
    for length in [500.0, 1000.0, 2000.0, 3000.0, 5000.0, 7500.0, 10_000.0] {
        let landscape = Landscape::new(Habits::built_in(), length);
        let search = |landscape| {
            let request =
                TripRequest { length, alpha: 0.5, tastes: [1.0; 6], variety: 0.5, landscape };
            (0..TRIPS).fold([0, 0], |[opened, closed], seed| {
                let mut random = Stream::new(seed, "trip");
                let trip = network.trip(starts[random.below(starts.len())], &request, &mut random);
                [opened + trip.opened, closed + trip.closed]
            })
        };
        let methods = [None, Some(&landscape)];
        // In turn, so that both meet the same load; the least time is the least disturbed.
        let rounds = (0..ROUNDS).map(|_| methods.map(|method| nanoseconds(|| search(method))));
        let times = rounds
            .fold([f64::INFINITY; 2], |best, round| [best[0].min(round[0]), best[1].min(round[1])]);
        let mut row = vec![length.to_string()];
        for (method, time) in methods.into_iter().zip(times) {
            let [opened, closed] = search(method);
            row.extend(
                [time / 1e3, opened as f64, closed as f64]
                    .map(|sum| format!("{:.0}", sum / TRIPS as f64)),
            );
        }
        row.push(format!("{:.2}", times[1] / times[0]));
        table.row(row);
    }
    table
}
