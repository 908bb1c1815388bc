//! One scene in the window: its run, its view, and what the trainer has done with it.

use std::sync::Arc;

use miette::Result;

use super::draw::Site;
use super::moment::Moment;
use super::runner::{Command, Runner};
use super::source::Source;
use super::stage::Stage;
use super::stage::look::DEBRIEF;
use crate::model::frame::PersonId;
use crate::model::intervention::Intervention;
use crate::scene::Scene;
use crate::scene::drill::{Bookmark, Drill};

pub struct Session {
    pub scene: Arc<Scene>,
    pub runner: Runner,
    pub stage: Stage,
    pub bookmarks: Vec<Bookmark>,
    pub phase: Phase,
}

/// How far a drill has got. A scene with no drill is always free.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Briefing,
    /// Under way: no rewinding, few tools, and what is to come is hidden.
    Drilling,
    Debrief,
    Free,
}

impl Session {
    pub fn new(source: &Source) -> Result<Self> {
        let timeline = source.timeline()?;
        let site = Site::of(timeline.simulation());
        let scene = site.scene.clone();
        let is_drill = scene.file.drill.is_some() && source.actions.is_empty();
        Ok(Self {
            runner: Runner::new(timeline),
            stage: Stage::new(Arc::new(site)),
            bookmarks: scene.file.bookmarks.clone(),
            phase: if is_drill { Phase::Briefing } else { Phase::Free },
            scene,
        })
    }

    pub fn moment(&self) -> Arc<Moment> {
        self.runner.moment.clone()
    }

    pub fn time_of(&self, step: u64) -> f64 {
        step as f64 * self.scene.time_step
    }

    /// The drill, while it limits what may be done and seen.
    pub fn drill_in_force(&self) -> Option<&Drill> {
        self.scene.file.drill.as_ref().filter(|_| matches!(self.phase, Phase::Briefing | Phase::Drilling))
    }

    pub fn act(&mut self, what: Intervention) {
        self.runner.send(Command::Act(what));
    }

    /// Goes to a time, unless a drill is under way.
    pub fn seek(&mut self, seconds: f64) {
        if self.drill_in_force().is_none() {
            self.runner.send(Command::Seek((seconds / self.scene.time_step).round() as u64));
        }
    }

    /// Playing a run that has ended starts it again.
    pub fn toggle_play(&mut self) {
        let playing = !self.runner.status.playing;
        if playing && self.runner.moment.ended {
            self.seek(0.0);
        }
        self.runner.send(Command::Play(playing));
    }

    pub fn step_once(&mut self) {
        self.runner.send(Command::Play(false));
        self.runner.send(Command::Seek(self.runner.moment.step + 1));
    }

    pub fn choose(&mut self, person: Option<PersonId>) {
        self.stage.chosen = person;
        self.runner.send(Command::Inspect(person));
    }

    /// Marks the present moment, unless it has a mark. Gives the mark's name.
    pub fn bookmark(&mut self) -> String {
        let at = self.time_of(self.runner.moment.step).min(self.scene.time_limit);
        if let Some(known) = self.bookmarks.iter().find(|known| known.at == at) {
            return known.name.clone();
        }
        let name = fresh_name("mark", self.bookmarks.iter().map(|known| known.name.as_str()));
        self.bookmarks.push(Bookmark { name: name.clone(), at });
        name
    }

    /// Runs the drill out, beside a run in which nothing is done.
    pub fn debrief(&mut self) {
        self.phase = Phase::Debrief;
        self.stage.look.set(DEBRIEF, false, true);
        for command in [Command::Play(false), Command::CompareWithNothingDone, Command::RunOut] {
            self.runner.send(command);
        }
    }
}

/// The first of `stem 1`, `stem 2` and so on that is not taken.
pub fn fresh_name<'a>(stem: &str, taken: impl Iterator<Item = &'a str> + Clone) -> String {
    let is_free = |name: &String| !taken.clone().any(|taken| taken.eq_ignore_ascii_case(name));
    (1..).map(|number| format!("{stem} {number}")).find(is_free).unwrap_or_default()
}
