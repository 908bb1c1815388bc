//! How a run stands, beyond its frames: what recordings keep and reports read.

use throng_model::Figures;
use throng_model::account::Account;
use throng_model::summary::Departure;
use throng_model::tenability::MarginMap;
use throng_sim::Simulation;

use crate::recording::Act;
use crate::run::Told;

pub(super) struct Standing {
    pub results: Figures,
    pub departures: Vec<Departure>,
    pub accounts: Vec<Account>,
    pub margins: Vec<MarginMap>,
    pub acts: Vec<Act>,
}

impl Standing {
    pub(super) fn of(simulation: &Simulation) -> Self {
        let acts = simulation.interventions().iter().map(|applied| Act {
            time: applied.time,
            step: (!applied.scripted).then_some(applied.step),
            written: ron::to_string(&applied.intervention).unwrap_or_default(),
            description: applied.intervention.to_string(),
        });
        Self {
            results: simulation.figures(),
            departures: simulation.departures().into(),
            accounts: simulation.accounts(),
            margins: simulation.margins(),
            acts: acts.collect(),
        }
    }

    /// An order has no RON, so a report lists it and the window does not try to repeat it.
    pub(super) fn with_orders(mut self, orders: &[Told]) -> Self {
        Told::insert_into(orders, &mut self.acts, |order| Act {
            time: order.time,
            step: None,
            written: String::new(),
            description: order.description.clone(),
        });
        self
    }
}
