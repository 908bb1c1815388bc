//! What a notebook draws of a run, besides its plan and its people.

use serde_json::{Value, json};
use throng_analysis::report::Toll;
use throng_analysis::sketch::Outline;
use throng_model::prop::{Field, Form, Prop, Values};
use throng_scene::door::DoorState;

use crate::run::Run;

/// Windows, barriers and lifts are in the scene's coordinates, and the rest are from its origin.
pub fn of(run: &Run) -> Value {
    let simulation = &run.simulation;
    let flame = |prop: &Prop| match prop.form {
        Form::Flame { centre, radius, .. } => Some(json!([prop.floor, centre, radius])),
        _ => None,
    };
    let smoke = |Field { floor, corner, cell, columns, values, .. }: &Field| match values {
        Values::Smoke(values) => Some(
            json!({"floor": floor, "corner": corner, "cell": cell, "columns": columns, "values": values}),
        ),
        _ => None,
    };
    let scene = simulation.scene();
    let windows = scene.plan.windows.iter().map(|one| json!([one.floor, [one.line.a, one.line.b]]));
    let barriers = simulation.doors().iter().filter(|one| one.low && one.state != DoorState::Open);
    let barriers = barriers.map(|one| json!([one.floor, [one.line.a, one.line.b]]));
    let landings = scene.building.lifts.iter().flat_map(|lift| &lift.landings).map(|landing| {
        json!([landing.floor, Outline::of(&scene.zones[landing.zone as usize].walkable)])
    });
    json!({
        "windows": Vec::from_iter(windows),
        "barriers": Vec::from_iter(barriers),
        "lifts": Vec::from_iter(landings),
        "flames": Vec::from_iter(simulation.props().iter().filter_map(flame)),
        "smoke": Vec::from_iter(simulation.fields().iter().filter_map(smoke)),
        "trails": Vec::from_iter(run.trails().of.values()),
        "harm": Toll::of(&simulation.figures()).harm(),
    })
}
