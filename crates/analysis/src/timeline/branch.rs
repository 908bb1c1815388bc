//! One course of events: what was done, and how the crowd fared.

use std::sync::Arc;

use bevy_platform::collections::HashMap;
use throng_model::Figures;
use throng_model::emotion::PerPair;
use throng_model::frame::Frame;
use throng_model::intervention::Intervention;
use throng_model::summary::Summary;
use throng_model::tenability::Unknown;
use throng_scene::Scene;
use throng_scene::event::Event;

/// An intervention, made after this many steps.
#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    pub step: u64,
    pub what: Intervention,
}

impl Action {
    pub fn of(event: &Event, time_step: f64) -> Self {
        Self { step: (event.at / time_step).round() as u64, what: event.action.clone() }
    }

    pub fn event(&self, time_step: f64) -> Event {
        Event { at: super::time_of(self.step, time_step), action: self.what.clone() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Branch {
    /// The branch that it left, and the step at which it did.
    pub fork: Option<(usize, u64)>,
    /// In order, from the start of the run.
    pub actions: Vec<Action>,
    /// How many of the actions it shares with the branch that it left.
    pub inherited: usize,
    /// The last step that has been simulated.
    pub reached: u64,
    /// About one a second, and one at the end.
    pub samples: Vec<Arc<Sample>>,
    /// The results, once it has run to its end.
    pub outcome: Option<Arc<Figures>>,
}

/// How the crowd stood after a step.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sample {
    pub step: u64,
    pub time: f64,
    pub inside: u64,
    pub out: u64,
    pub down: u64,
    pub safe: u64,
    pub overcome: u64,
    pub exposed: u64,
    pub stuck: u64,
    pub stranded: u64,
    /// Those who are on their way at a fraction of their free speed.
    pub queuing: u64,
    /// In the fullest square of 2 m, in persons a square metre.
    pub density: f32,
    pub alarm: Option<f64>,
    pub unknown: Unknown,
    /// Those who have left, by exit.
    pub exits: Vec<u64>,
    /// The mean of each pair by personality, where somebody inside has it.
    pub moods: Vec<Option<PerPair<f32>>>,
    /// The highest dose that anyone has taken so far.
    pub worst_dose: f32,
}

impl Branch {
    /// A branch that shares all of this one up to `step`.
    pub(super) fn offshoot(&self, index: usize, step: u64) -> Self {
        let actions: Vec<_> =
            self.actions.iter().take_while(|action| action.step <= step).cloned().collect();
        Self {
            fork: Some((index, step)),
            inherited: actions.len(),
            actions,
            reached: step,
            samples: self
                .samples
                .iter()
                .take_while(|sample| sample.step <= step)
                .cloned()
                .collect(),
            outcome: None,
        }
    }

    pub fn own_actions(&self) -> &[Action] {
        &self.actions[self.inherited..]
    }

    /// The last sample taken at or before `step`.
    pub fn sample_at(&self, step: u64) -> &Sample {
        &self.samples[self.samples.partition_point(|sample| sample.step <= step).saturating_sub(1)]
    }
}

impl Sample {
    pub fn of(
        scene: &Scene,
        step: u64,
        frame: &Frame,
        summary: &Summary,
        last: Option<&Arc<Self>>,
    ) -> Self {
        let mut sums = vec![(PerPair::splat(0.0), 0.0); scene.personalities.len()];
        let mut worst_dose = last.map_or(0.0, |sample| sample.worst_dose);
        for person in &frame.people {
            let (felt, (sum, count)) = (person.emotions, &mut sums[person.personality as usize]);
            *sum = PerPair::from_fn(|pair| sum[pair] + felt[pair]);
            *count += 1.0;
            worst_dose = worst_dose.max(person.dose);
        }
        let mean =
            |(sum, count): (PerPair<f32>, f32)| (count > 0.0).then(|| sum.map(|sum| sum / count));
        let left_by = |name| summary.exits.get(name).map_or(0, |exit| exit.count);
        Self {
            step,
            time: summary.time,
            inside: summary.inside,
            out: summary.out,
            down: summary.down,
            safe: summary.safe,
            overcome: summary.overcome,
            exposed: summary.exposed,
            stuck: summary.stuck,
            stranded: summary.stranded,
            queuing: frame.people.iter().filter(|person| person.is_held_up).count() as u64,
            density: highest_density(frame),
            alarm: summary.alarm,
            unknown: summary.unknown,
            exits: scene.plan.exits.iter().map(|exit| left_by(&exit.name)).collect(),
            moods: sums.into_iter().map(mean).collect(),
            worst_dose,
        }
    }
}

fn highest_density(frame: &Frame) -> f32 {
    // Squares overlap by half, so that a knot of people is not split between two.
    let mut squares = HashMap::<_, u32>::default();
    for person in frame.people.iter().filter(|person| !person.is_in_lift) {
        let metre = person.position.floor().as_i64vec2();
        for (x, y) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            *squares.entry((person.surface, metre.x + x, metre.y + y)).or_default() += 1;
        }
    }
    squares.into_values().max().unwrap_or(0) as f32 / 4.0
}

/// The actions that are made after exactly `step` steps.
pub(super) fn actions_at(actions: &[Action], step: u64) -> impl Iterator<Item = &Intervention> {
    let later = &actions[actions.partition_point(|action| action.step < step)..];
    later.iter().take_while(move |action| action.step == step).map(|action| &action.what)
}
