//! Drills and lessons: marking an attempt, gathering a class's, and the pages that go with them.

mod attempt;
mod class;
mod effects;
mod faults;
mod handout;
mod marks;
mod objectives;
mod stored;

pub use attempt::Attempt;
pub use class::{Class, Table};
pub use effects::effect_of;
pub use faults::Fault;
pub use handout::{Sheet, handout};
pub use marks::{Mark, Marks};
pub use objectives::mistyped_figures;
pub use stored::{read, write};

use throng_scene::Scene;
use throng_sim::Simulation;

use crate::timeline::Action;

/// Runs a scene to `step` or its end, with these orders. `before` is called ahead of
/// each order, and with none ahead of each step.
fn play(
    scene: &Scene,
    orders: &[Action],
    step: u64,
    mut before: impl FnMut(&Simulation, Option<&Action>),
) -> Simulation {
    let mut simulation = Simulation::new(scene.clone());
    let mut pending = orders.iter().peekable();
    loop {
        while let Some(order) = pending.next_if(|order| order.step <= simulation.steps()) {
            before(&simulation, Some(order));
            // An order about something that another order made is void without that one.
            let _ = simulation.intervene(order.what.clone());
        }
        before(&simulation, None);
        if simulation.steps() >= step || simulation.finished() {
            return simulation;
        }
        simulation.step();
    }
}
