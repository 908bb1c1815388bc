//! How the whole step scales with threads, people, walls and time.

use std::time::Instant;

use rayon::ThreadPool;
use throng::{LoadOptions, Scene, Simulation};

use crate::crowds::{
    counterflow, counterflow_among, load, mebibytes, memory, step_cost, under_way,
};
use crate::measure::{Table, nanoseconds, on_one_thread};

/// The runs that are compared take turns this often, so that a busy machine slows all alike.
const ROUNDS: usize = 21;

/// By the wall clock, so it needs two idle cores. Each figure is the median of the rounds.
///
/// Two cores that share a cache or a processor do not do twice the work of one. Two separate runs
/// side by side show how much they do, and the serial share is reckoned against that.
pub fn threads() -> Table {
    let mut table = Table::new(&[
        "scene",
        "one thread, ms a step",
        "two",
        "times as fast",
        "two separate runs, times the work of one",
        "serial share, by Amdahl's law",
    ]);
    let [alone, beside, shared] = [1, 1, 2].map(|count| {
        rayon::ThreadPoolBuilder::new().num_threads(count).build().expect("threads start")
    });
    let sets = vec!["groups.staff {n}.place.0=1104".into()];
    let tower = Scene::load("office-tower", &LoadOptions { sets, ..LoadOptions::default() });
    for (name, scene, from) in [
        ("open counterflow, 10,000", counterflow(10_000, 1.0, ""), 30.0),
        ("burning tower, 10,000", tower.expect("the scene is valid"), 120.0),
        ("stadium, 60,000", load("stadium"), 10.0),
    ] {
        let (mut simulation, steps) = (under_way(scene, from), 20);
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
        let [one, two, gain, capacity] = medians(|| {
            simulation.restore(&start);
            twin.restore(&start);
            let pair = std::thread::scope(|scope| {
                let other = scope.spawn(|| time(&beside, &mut twin));
                time(&alone, &mut simulation).midpoint(other.join().expect("the twin runs"))
            });
            let [one, two] = [&alone, &shared].map(|pool| {
                simulation.restore(&start);
                time(pool, &mut simulation)
            });
            [one, two, one / two, 2.0 * one / pair]
        });
        let serial = (capacity / gain - 1.0) / (capacity - 1.0);
        table.row([
            name.to_owned(),
            format!("{one:.1}"),
            format!("{two:.1}"),
            format!("{gain:.2}"),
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
    let mut yardstick = under_way(counterflow(10_000, 1.0, ""), 1.0);
    let start = yardstick.snapshot();
    for (people, steps) in [(10_000, 2), (100_000, 2), (1_000_000, 2)] {
        let [cost, ratio] = on_one_thread(|| {
            let mut simulation = under_way(counterflow(people, 1.0, ""), 1.0);
            yardstick.restore(&start);
            medians(|| {
                let [usual, cost] = [(&mut yardstick, 2), (&mut simulation, steps)].map(warm_cost);
                [cost, cost / usual]
            })
        });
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
    const COLUMNS: [u32; 2] = [2, 20];
    let mut table = Table::new(&[
        "walls",
        "loading and first routes, ms",
        "against the first",
        "ns a person a step",
        "against the first",
    ]);
    let load = |columns: u32| {
        let pillar = |index: u32| {
            let (x, y) = (105.0 + 2.0 * f64::from(index / 50), 1.0 + 2.0 * f64::from(index % 50));
            format!("Rect(({x}, {y}), ({}, {})),", x + 0.4, y + 0.4)
        };
        let pillars: String = (0..50 * columns).map(pillar).collect();
        under_way(counterflow_among(10_000, 1.0, "", &pillars), 0.01)
    };
    let compared = |[few, many]: [f64; 2]| [few, many, many / few];
    let (loading, cost) = on_one_thread(|| {
        let loading =
            medians(|| compared(COLUMNS.map(|columns| nanoseconds(|| load(columns)) / 1e6)));
        let mut simulations = COLUMNS.map(load);
        (loading, medians(|| compared(simulations.each_mut().map(|each| warm_cost((each, 4))))))
    });
    for (row, columns) in COLUMNS.into_iter().enumerate() {
        table.row([
            (200 * columns).to_string(),
            format!("{:.0}", loading[row]),
            format!("{:.1}", [1.0, loading[2]][row]),
            format!("{:.0}", cost[row]),
            format!("{:.2}", [1.0, cost[2]][row]),
        ]);
    }
    table
}

/// The median of each of a round's figures.
fn medians<const N: usize>(mut round: impl FnMut() -> [f64; N]) -> [f64; N] {
    let mut rounds: Vec<_> = (0..ROUNDS).map(|_| round()).collect();
    std::array::from_fn(|figure| {
        rounds.sort_by(|a, b| a[figure].total_cmp(&b[figure]));
        rounds[ROUNDS / 2][figure]
    })
}

/// The cost of some steps, after a beat that brings back into the cache what another run drove out.
fn warm_cost((simulation, steps): (&mut Simulation, u32)) -> f64 {
    (0..2).for_each(|_| simulation.step());
    step_cost(simulation, steps)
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
