//! People's accounts as a table, with a row a person.

use serde::Serialize;
use throng_model::account::Account;
use throng_model::tenability::{Criteria, Criterion};

use crate::sketch::{Sketch, name_in};
use crate::spreadsheet::text_cell;

/// An empty cell is something that did not happen, or a dose that is not known.
#[derive(Serialize)]
pub struct Row {
    id: u32,
    group: String,
    personality: String,
    entered: f64,
    alerted: Option<f64>,
    set_off: Option<f64>,
    safe: Option<f64>,
    safe_at: String,
    way: String,
    x: f64,
    y: f64,
    toxic_dose: Option<f32>,
    heat_dose: Option<f32>,
    exposed: Option<f64>,
    exposed_seconds: f64,
    exposed_to: String,
    not_assessed: String,
    overcome: Option<f64>,
    cause: &'static str,
    stuck: String,
    stranded: bool,
}

/// To the millisecond or the millimetre.
fn rounded(value: f64) -> f64 {
    (value * 1e3).round() / 1e3
}

impl Row {
    /// Each name passes through `text_cell`.
    pub fn of(account: &Account, sketch: &Sketch, text_cell: fn(&str) -> String) -> Self {
        let exposure = account.exposure;
        let keys = |set: Criteria| set.iter().map(Criterion::key).collect::<Vec<_>>().join(" ");
        let known = |dose: f32, criterion| {
            let unknown = exposure.unknown;
            (!unknown.has_gap && !unknown.criteria.contains(criterion)).then_some(dose)
        };
        let earlier = account.passed.iter().map(|&(surface, _)| surface);
        let way = earlier.chain([account.surface]);
        let way: Vec<_> = way.map(|surface| sketch.surface_name(surface)).collect();
        Self {
            id: account.id.0,
            group: text_cell(name_in(&sketch.groups, account.group)),
            personality: text_cell(name_in(&sketch.personalities, account.personality)),
            entered: rounded(account.entered),
            alerted: account.alerted.map(rounded),
            set_off: account.set_off.map(rounded),
            safe: account.safe_at().map(rounded),
            safe_at: text_cell(account.safe.map_or("", |(_, place)| sketch.safety_name(place))),
            way: text_cell(&way.join(" > ")),
            x: rounded(account.position.x),
            y: rounded(account.position.y),
            toxic_dose: known(exposure.toxic, Criterion::ToxicGas),
            heat_dose: known(exposure.heat, Criterion::Heat),
            exposed: exposure.first.map(|first| rounded(first.into())),
            exposed_seconds: rounded(exposure.seconds.into()),
            exposed_to: keys(exposure.criteria),
            not_assessed: keys(exposure.unknown.criteria),
            overcome: account.overcome.map(|(time, _)| rounded(time)),
            cause: account.overcome.map_or("", |(_, cause)| cause.name()),
            stuck: text_cell(account.stuck.as_deref().unwrap_or_default()),
            stranded: account.is_stranded,
        }
    }
}

pub(super) fn csv(accounts: &[Account], sketch: &Sketch) -> csv::Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    accounts.iter().try_for_each(|account| table.serialize(Row::of(account, sketch, text_cell)))?;
    table.into_inner().map_err(|error| error.into_error().into())
}
