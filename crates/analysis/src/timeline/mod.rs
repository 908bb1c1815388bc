//! A run that can be rewound, and changed in the past without losing what came after.
//!
//! A run follows from its scene and its interventions. So any moment of any branch is reached by
//! restoring the snapshot before it and stepping on, with the branch's actions made again.

mod branch;
mod cache;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use throng_model::intervention::Intervention;
use throng_sim::Simulation;

use branch::actions_at;
pub use branch::{Action, Branch, Sample};
use cache::SnapshotCache;

/// The memory that snapshots may take.
pub const BUDGET: usize = 1 << 30;

/// A step that stands for the end of a run.
pub const END: u64 = u64::MAX;

/// The time after so many steps, rounded as the simulation's clock rounds it.
pub fn time_of(step: u64, time_step: f64) -> f64 {
    (step as f64 * time_step * 1e6).round() / 1e6
}

pub struct Timeline {
    history: History,
    main: Head,
    /// Runs beside the main one, to be compared with it.
    other: Option<Head>,
}

struct History {
    branches: Vec<Arc<Branch>>,
    cache: SnapshotCache,
    steps_a_sample: u64,
}

/// A simulation somewhere on a branch, with the actions of its present step made.
struct Head {
    simulation: Simulation,
    branch: usize,
}

impl Timeline {
    /// Starts from a simulation that has not been stepped. `actions` are made as it reaches them.
    pub fn new(simulation: Simulation, actions: Vec<Action>, budget: usize) -> Self {
        let time_step = simulation.scene().time_step;
        let mut history = History {
            branches: vec![Arc::new(Branch { actions, ..Branch::default() })],
            cache: SnapshotCache::new(budget, time_step),
            steps_a_sample: (1.0 / time_step).round() as u64,
        };
        let mut main = Head { simulation, branch: 0 };
        history.arrive(&mut main);
        Self { history, main, other: None }
    }

    /// Adds a branch that has not been run yet. It shares only the start with the first.
    pub fn add_branch(&mut self, actions: Vec<Action>) -> usize {
        let branches = &mut self.history.branches;
        let shared = branches[0].actions.iter().zip(&actions).take_while(|(a, b)| a == b).count();
        let inherited = shared.min(actions.len().saturating_sub(1));
        branches.push(Arc::new(Branch { actions, inherited, ..branches[0].offshoot(0, 0) }));
        branches.len() - 1
    }

    pub fn simulation(&self) -> &Simulation {
        &self.main.simulation
    }

    pub fn branches(&self) -> &[Arc<Branch>] {
        &self.history.branches
    }

    pub fn current(&self) -> usize {
        self.main.branch
    }

    /// The branch that the current one is compared with, and its simulation.
    pub fn other(&self) -> Option<(usize, &Simulation)> {
        self.other.as_ref().map(|head| (head.branch, &head.simulation))
    }

    #[cfg(test)]
    pub fn snapshot_bytes(&self) -> usize {
        self.history.cache.bytes()
    }

    /// Goes towards `step`, or the end if that is sooner, asking `go_on` before each step.
    /// Says whether it is there.
    pub fn seek(&mut self, step: u64, go_on: impl FnMut() -> bool) -> bool {
        self.history.seek(&mut self.main, step, go_on)
    }

    /// The same for the other branch.
    pub fn seek_other(&mut self, step: u64, go_on: impl FnMut() -> bool) -> bool {
        self.other.as_mut().is_none_or(|head| self.history.seek(head, step, go_on))
    }

    /// Intervenes now. If the branch already has a future, this starts a new one.
    pub fn act(&mut self, what: Intervention) -> Result<(), String> {
        self.main.simulation.intervene(what.clone()).map_err(|error| error.to_string())?;
        let (step, branch) = (self.simulation().steps(), &self.branches()[self.current()]);
        if step < branch.reached || branch.actions.last().is_some_and(|last| last.step > step) {
            self.branch_off();
        }
        let (head, branches) = (&self.main, &mut self.history.branches);
        let branch = Arc::make_mut(&mut branches[head.branch]);
        branch.actions.push(Action { step, what });
        branch.outcome = head.simulation.finished().then(|| Arc::new(head.simulation.figures()));
        Ok(())
    }

    /// Goes on from here on a new branch, so that the present one stays as it is.
    pub fn branch_off(&mut self) {
        let (head, branches) = (&mut self.main, &mut self.history.branches);
        branches
            .push(Arc::new(branches[head.branch].offshoot(head.branch, head.simulation.steps())));
        head.branch = branches.len() - 1;
    }

    /// Intervenes `delay` steps from now. In the past, or with no delay, it does so at once.
    pub fn order(&mut self, what: Intervention, delay: u64) -> Result<(), String> {
        let (now, branch) = (self.simulation().steps(), self.main.branch);
        if delay == 0 || now < self.branches()[branch].reached {
            return self.act(what);
        }
        self.simulation().consider(&what).map_err(|error| error.to_string())?;
        let actions = &mut Arc::make_mut(&mut self.history.branches[branch]).actions;
        let step = now + delay;
        actions.insert(actions.partition_point(|other| other.step <= step), Action { step, what });
        Ok(())
    }

    /// Makes `branch` the current one, at its last snapshot before the present step.
    pub fn switch(&mut self, branch: usize) {
        let (left, step) = (self.main.branch, self.main.simulation.steps());
        if self.other().is_some_and(|(other, _)| other == branch) {
            self.compare(Some(left));
        }
        self.main.branch = branch;
        self.history.restore(&mut self.main, step);
    }

    /// Sets the other branch, at its last snapshot before the present step.
    pub fn compare(&mut self, branch: Option<usize>) {
        let spare = self.other.take().map(|head| head.simulation);
        self.other = branch.map(|branch| {
            let simulation =
                spare.unwrap_or_else(|| Simulation::new(self.simulation().scene().clone()));
            let mut head = Head { simulation, branch };
            self.history.restore(&mut head, self.main.simulation.steps());
            head
        });
    }

    /// The branch on which nobody intervenes. It is added if there is none.
    pub fn untouched(&mut self) -> usize {
        let known = self.branches().iter().position(|branch| branch.actions.is_empty());
        known.unwrap_or_else(|| self.add_branch(Vec::new()))
    }
}

impl History {
    /// A branch and its forebears, each with the last step that the branch shares.
    fn lineage(&self, branch: usize) -> Vec<(usize, u64)> {
        let forebear = |&(branch, until): &(usize, u64)| {
            self.branches[branch].fork.map(|(parent, step)| (parent, step.min(until)))
        };
        std::iter::successors(Some((branch, END)), forebear).collect()
    }

    fn seek(&mut self, head: &mut Head, step: u64, mut go_on: impl FnMut() -> bool) -> bool {
        let now = head.simulation.steps();
        if step < now || self.cache.before(&self.lineage(head.branch), step).0 > now + 1 {
            self.restore(head, step);
        }
        while head.simulation.steps() < step && !head.simulation.finished() {
            if !go_on() {
                return false;
            }
            head.simulation.step();
            self.arrive(head);
        }
        true
    }

    fn restore(&self, head: &mut Head, step: u64) {
        head.simulation.restore(self.cache.before(&self.lineage(head.branch), step).1);
        self.act_again(head);
    }

    /// Notes a step that has just been reached. Snapshots and samples come before its actions,
    /// so that a branch which leaves at this step can share them.
    fn arrive(&mut self, head: &mut Head) {
        let (step, ended) = (head.simulation.steps(), head.simulation.finished());
        let branch = &self.branches[head.branch];
        let is_new = step > branch.reached || branch.samples.is_empty();
        let is_own = branch.fork.is_none_or(|(_, fork)| step > fork);
        if is_own && self.cache.wants((head.branch, step)) {
            let lineage = self.lineage(head.branch);
            self.cache.keep((head.branch, step), head.simulation.snapshot(), &lineage);
        }
        if is_new {
            let branch = Arc::make_mut(&mut self.branches[head.branch]);
            branch.reached = step;
            if ended || step.is_multiple_of(self.steps_a_sample) {
                let simulation = &head.simulation;
                let sample = Sample::of(
                    simulation.scene(),
                    step,
                    &simulation.frame(),
                    &simulation.counts(),
                    branch.samples.last(),
                );
                branch.samples.push(Arc::new(sample));
            }
        }
        self.act_again(head);
        if is_new && head.simulation.finished() {
            Arc::make_mut(&mut self.branches[head.branch]).outcome =
                Some(Arc::new(head.simulation.figures()));
        }
    }

    fn act_again(&self, head: &mut Head) {
        for what in actions_at(&self.branches[head.branch].actions, head.simulation.steps()) {
            // Only one from a file, whose scene has since changed, can be refused here.
            let _ = head.simulation.intervene(what.clone());
        }
    }
}
