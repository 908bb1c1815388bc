//! What a notebook draws of a run, besides its plan and its people.

use serde_json::{Value, json};
use throng_analysis::report::Toll;
use throng_model::prop::{Field, Form, Prop, Values};

use crate::run::Run;

/// Points are in metres from the plan's origin.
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
    json!({
        "flames": Vec::from_iter(simulation.props().iter().filter_map(flame)),
        "smoke": Vec::from_iter(simulation.fields().iter().filter_map(smoke)),
        "trails": Vec::from_iter(run.trails().of.values()),
        "harm": Toll::of(&simulation.figures()).harm(),
    })
}
