//! The marks of one attempt at a drill: for outcomes, for decisions, and against unsafe orders.

use serde::{Deserialize, Serialize};
use throng_model::Figures;
use throng_scene::Scene;
use throng_scene::drill::{Decision, Drill};

use super::faults::{self, Fault};
use crate::timeline::{Action, time_of};

/// An order that is taken back within this many seconds earns nothing.
const STANDS_FOR: f64 = 30.0;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Marks {
    pub objectives: Vec<Mark>,
    /// Those that this attempt called for.
    pub decisions: Vec<Mark>,
    pub faults: Vec<Fault>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mark {
    pub name: String,
    /// 1, or a half for a late decision, or 0.
    pub points: f32,
    pub remark: String,
}

impl Marks {
    /// `results` are those of the whole run with these `orders`.
    pub fn of(scene: &Scene, drill: &Drill, orders: &[Action], results: &Figures) -> Self {
        let objectives = drill.objectives.iter().map(|objective| {
            let shortfall = objective.shortfall(results);
            Mark {
                name: objective.name.clone(),
                points: u8::from(shortfall.is_none()).into(),
                remark: shortfall.map_or("met".into(), |why| format!("not met: {why}")),
            }
        });
        let faults = faults::among(scene, drill, orders);
        let decisions =
            drill.decisions.iter().filter_map(|one| mark(scene, drill, one, orders, &faults));
        Self { objectives: objectives.collect(), decisions: decisions.collect(), faults }
    }

    pub fn all(&self) -> impl Iterator<Item = &Mark> {
        self.objectives.iter().chain(&self.decisions)
    }

    /// From 0 to 100. A fault fails the attempt, however well things turned out.
    pub fn score(&self) -> u32 {
        let share = self.all().map(|mark| mark.points).sum::<f32>() / self.all().count() as f32;
        if self.faults.is_empty() { (100.0 * share).round() as u32 } else { 0 }
    }
}

/// When the trainee gave an order, which is before it took effect.
pub(super) fn given_at(scene: &Scene, drill: &Drill, order: &Action) -> f64 {
    (time_of(order.step, scene.time_step) - drill.order_time).max(0.0)
}

fn mark(
    scene: &Scene,
    drill: &Drill,
    decision: &Decision,
    orders: &[Action],
    faults: &[Fault],
) -> Option<Mark> {
    let (cue, time) = (decision.cue_time(scene)?, |order| given_at(scene, drill, order));
    let is_fault = |order| {
        faults.iter().any(|fault| fault.at == time(order) && fault.order == order.what.to_string())
    };
    let answers = (1..).zip(orders).filter(|(_, order)| decision.is_answered_by(&order.what));
    let (faulty, sound): (Vec<_>, Vec<_>) = answers.partition(|&(_, order)| is_fault(order));
    let stands = |&(next, order): &(usize, &Action)| {
        let until = given_at(scene, drill, order).max(cue) + STANDS_FOR;
        let mut soon = orders[next..].iter().take_while(|later| time(later) < until);
        !soon.any(|later| decision.is_taken_back(&order.what, &later.what))
    };
    let (points, remark) =
        match sound.iter().copied().find(stands).map(|(_, order)| time(order) - cue) {
            None if !sound.is_empty() => (0.0, "taken back".into()),
            None if !faulty.is_empty() => (0.0, "a fault".into()),
            None => (0.0, "not done".into()),
            Some(..0.0) => (1.0, "done beforehand".into()),
            Some(after) if decision.within.is_none_or(|within| after <= within) => {
                (1.0, format!("after {after:.0} s"))
            }
            Some(after) => (0.5, format!("late, after {after:.0} s")),
        };
    Some(Mark { name: decision.name.clone(), points, remark })
}
