//! How the whole step scales with threads, people, walls and time.

use std::time::Instant;

use rayon::ThreadPool;
use throng::{Scene, Simulation};

use crate::crowds::{counterflow, counterflow_among, mebibytes, memory, step_cost, under_way};
use crate::measure::{Table, nanoseconds, on_one_thread};

/// By the wall clock, so it needs two idle cores. The quickest of several rounds counts.
///
/// Two cores that share a cache or a processor do not do twice the work of one. Two separate runs
/// side by side show how much they do, and the serial share is reckoned against that.
pub fn threads() -> Table {
    let mut table = Table::new(&[
        "people",
        "one thread, ms a step",
        "two",
        "times as fast",
        "two separate runs, times the work of one",
        "serial share, by Amdahl's law",
    ]);
    let [alone, beside, shared] = [1, 1, 2].map(|count| {
        rayon::ThreadPoolBuilder::new().num_threads(count).build().expect("threads start")
    });
    for (people, steps) in [(10_000, 20), (100_000, 6)] {
        let mut simulation = under_way(counterflow(people, 1.0, ""), 2.0);
        let (start, mut twin) =
            (simulation.snapshot(), Simulation::new(simulation.scene().clone()));
        let time = |pool: &ThreadPool, simulation: &mut Simulation| {
            pool.install(|| {
                simulation.step();
                let began = Instant::now();
                (0..steps).for_each(|_| simulation.step());
                began.elapsed().as_secs_f64() * 1e3 / f64::from(steps)
            })
        };
        let [mut one, mut two, mut pair] = [f64::INFINITY; 3];
        for _ in 0..7 {
            simulation.restore(&start);
            one = one.min(time(&alone, &mut simulation));
            simulation.restore(&start);
            two = two.min(time(&shared, &mut simulation));
            simulation.restore(&start);
            twin.restore(&start);
            pair = pair.min(std::thread::scope(|scope| {
                let other = scope.spawn(|| time(&beside, &mut twin));
                time(&alone, &mut simulation).midpoint(other.join().expect("the twin runs"))
            }));
        }
        let capacity = 2.0 * one / pair;
        let serial = (two / one - 1.0 / capacity) / (1.0 - 1.0 / capacity);
        table.row([
            people.to_string(),
            format!("{one:.1}"),
            format!("{two:.1}"),
            format!("{:.2}", one / two),
            format!("{capacity:.2}"),
            format!("{:.0} %", 100.0 * serial),
        ]);
    }
    table
}

pub fn people() -> Table {
    let mut table = Table::new(&[
        "people in counterflow",
        "ns a person a step",
        "against 10,000",
        "peak memory",
    ]);
    let mut first = None;
    for (people, steps) in [(10_000, 40), (100_000, 40), (1_000_000, 20)] {
        let cost =
            on_one_thread(|| step_cost(&mut under_way(counterflow(people, 1.0, ""), 1.0), steps));
        let ratio = cost / *first.get_or_insert(cost);
        table.row([
            people.to_string(),
            format!("{cost:.0}"),
            format!("{ratio:.2}"),
            mebibytes(memory("VmHWM")),
        ]);
    }
    table
}

/// The pillars stand beyond the crowd, on its way, so that it has the same room at each count.
pub fn walls() -> Table {
    let mut table = Table::new(&[
        "walls",
        "loading and first routes, ms",
        "against the first",
        "ns a person a step",
        "against the first",
    ]);
    let mut first = None;
    for columns in [2, 20] {
        let pillar = |index: u32| {
            let (x, y) = (105.0 + 2.0 * f64::from(index / 50), 1.0 + 2.0 * f64::from(index % 50));
            format!("Rect(({x}, {y}), ({}, {})),", x + 0.4, y + 0.4)
        };
        let pillars: String = (0..50 * columns).map(pillar).collect();
        let (loading, cost) = on_one_thread(|| {
            let mut simulation = None;
            let loading = nanoseconds(|| {
                simulation = Some(under_way(counterflow_among(10_000, 1.0, "", &pillars), 0.01))
            });
            (loading / 1e6, step_cost(&mut simulation.expect("it was loaded"), 60))
        });
        let (first_loading, first_cost) = *first.get_or_insert((loading, cost));
        table.row([
            (200 * columns).to_string(),
            format!("{loading:.0}"),
            format!("{:.1}", loading / first_loading),
            format!("{cost:.0}"),
            format!("{:.2}", cost / first_cost),
        ]);
    }
    table
}

pub fn steady_flow() -> Table {
    const SCENE: &str = r#"(
        version: 1,
        time_limit: 1800,
        floors: [(walkable: [Rect((0, 0), (100, 40))])],
        exits: [(name: "east", area: Rect((99, 0), (100, 40)))],
        groups: [(name: "stream", place: Source(count: 46000, area: Rect((0, 0), (4, 40)), rate: 25))],
    )"#;
    let mut table = Table::new(&["minute", "people inside", "ns a person a step", "memory"]);
    let mut simulation = Simulation::new(Scene::from_ron(SCENE).expect("the scene is valid"));
    on_one_thread(|| {
        for minute in [3, 15, 30] {
            simulation.run_until(f64::from(minute - 1) * 60.0);
            let cost = step_cost(&mut simulation, 1_200);
            let inside = simulation.summary().inside;
            table.row([
                minute.to_string(),
                inside.to_string(),
                format!("{cost:.0}"),
                mebibytes(memory("VmRSS")),
            ]);
        }
    });
    table
}
