//! What fire and smoke add to the cost of a step in the office tower.

use throng::{LoadOptions, Scene, Simulation};

use crate::measure::{Table, nanoseconds, on_one_thread};

/// The ends of the periods that are reported, in simulated seconds.
const PERIODS: [f64; 4] = [60.0, 180.0, 300.0, 420.0];

pub fn run() -> Table {
    let mut table =
        Table::new(&["until s", "drill, ns a person a step", "fire, ns a person a step", "ratio"]);
    let mut runs = [Some("drill"), None].map(|variant| {
        let options = LoadOptions { variant: variant.map(String::from), ..LoadOptions::default() };
        Simulation::new(Scene::load("office-tower", &options).expect("the scene ships"))
    });
    for until in PERIODS {
        let before = runs.each_ref().map(|run| run.summary().person_steps);
        let mut spent = [0.0; 2];
        // The two take turns a second at a time, so that both meet the same load on the machine.
        for second in runs[0].time() as u32 + 1..=until as u32 {
            for (run, spent) in runs.iter_mut().zip(&mut spent) {
                *spent += on_one_thread(|| nanoseconds(|| run.run_until(second.into())));
            }
        }
        let [drill, fire] =
            [0, 1].map(|run| spent[run] / (runs[run].summary().person_steps - before[run]) as f64);
        table.row([
            format!("{until}"),
            format!("{drill:.0}"),
            format!("{fire:.0}"),
            format!("{:.2}", fire / drill),
        ]);
    }
    table
}
