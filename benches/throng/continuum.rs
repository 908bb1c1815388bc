//! What continuum crowds cost, by themselves and beside ORCA.

use throng::{Scene, Simulation};

use crate::measure::{Table, nanoseconds, on_one_thread};

/// A square of side 200 m. Its groups start mixed in the middle, bound east and west in turn.
fn square(people: u32, goals: u32, navigation: &str, parameters: &str) -> Simulation {
    let exit = |goal: u32| {
        let (x, [south, north]) =
            (199 * (1 - goal % 2), [0, 1].map(|end| (goal / 2 + end) * 200 / goals.div_ceil(2)));
        format!(r#"(name: "{goal}", area: Rect(({x}, {south}), ({}, {north})))"#, x + 1)
    };
    let group = |goal| {
        let place = format!("Scatter({}, Rect((30, 0), (170, 200)))", people / goals);
        format!(
            r#"(name: "{goal}", place: {place}, goal: Exit("{goal}"), navigation: {navigation})"#
        )
    };
    let exits: Vec<_> = (0..goals).map(exit).collect();
    let groups: Vec<_> = (0..goals).map(group).collect();
    let text = format!(
        "(version: 1, floors: [(walkable: [Rect((0, 0), (200, 200))])], exits: [{}], groups: [{}], parameters: {{{parameters}}})",
        exits.join(", "),
        groups.join(", ")
    );
    Simulation::new(Scene::from_ron(&text).expect("the scene is valid"))
}

pub fn fields() -> Table {
    let mut table = Table::new(&["cells", "goals", "people", "ms a solution", "against the first"]);
    let mut first = None;
    for (cell, goals, people) in [
        (1.0, 2, 2000),
        (2.0, 2, 2000),
        (0.5, 2, 2000),
        (1.0, 4, 2000),
        (1.0, 8, 2000),
        (1.0, 2, 200),
        (1.0, 2, 20_000),
    ] {
        let parameters = format!(r#""continuum.cell_size": {cell}, "continuum.interval": 0.2"#);
        let milliseconds = on_one_thread(|| {
            let mut simulation = square(people, goals, "Continuum", &parameters);
            // Every other beat solves the fields, so a solution costs the difference between the two.
            let mut beat = || nanoseconds(|| (0..2).for_each(|_| simulation.step()));
            let mut extra: Vec<f64> = (0..15).map(|_| beat() - beat()).collect();
            extra.sort_by(f64::total_cmp);
            extra[extra.len() / 2] / 1e6
        });
        let ratio = milliseconds / *first.get_or_insert(milliseconds);
        let cells = (200.0_f32 / cell).powi(2);
        table.row([
            cells.to_string(),
            goals.to_string(),
            people.to_string(),
            format!("{milliseconds:.1}"),
            format!("{ratio:.2}"),
        ]);
    }
    table
}

pub fn beside_orca() -> Table {
    const STEPS: u32 = 200;
    let mut table = Table::new(&[
        "navigation",
        "ms a step",
        "against the first",
        "m/s towards the goal after 10 s",
    ]);
    let mut first = None;
    for navigation in ["Waypoints", "ContinuumWithOrca", "Continuum"] {
        let (milliseconds, people) = on_one_thread(|| {
            let mut simulation = square(20_000, 2, navigation, r#""continuum.cell_size": 1"#);
            simulation.step();
            let time = nanoseconds(|| (0..STEPS).for_each(|_| simulation.step()));
            (time / 1e6 / f64::from(STEPS), simulation.frame().people)
        });
        let onwards = people
            .iter()
            .map(|person| if person.group == 0 { person.velocity.x } else { -person.velocity.x });
        let speed = onwards.sum::<f32>() / people.len() as f32;
        let ratio = milliseconds / *first.get_or_insert(milliseconds);
        table.row([
            navigation.into(),
            format!("{milliseconds:.1}"),
            format!("{ratio:.2}"),
            format!("{speed:.2}"),
        ]);
    }
    table
}
