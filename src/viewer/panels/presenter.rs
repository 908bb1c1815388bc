//! Giving a lesson: each step is loaded, sought and played, and then waits for the clicker.

use bevy_egui::egui::Ui;

use super::theme::{self, named};
use super::{Tab, Viewer};
use crate::viewer::beside::{Beside, Whence};
use crate::viewer::lesson::Step;
use crate::viewer::loader::describe;
use crate::viewer::runner::Command;

pub struct Presenter {
    /// Which step.
    pub index: usize,
    progress: Progress,
    shows_answer: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Begun,
    Loading,
    Seeking,
    Playing,
    Waiting,
}

impl Presenter {
    pub fn is_moving(&self) -> bool {
        !matches!(self.progress, Progress::Playing | Progress::Waiting)
    }
}

impl Viewer {
    pub(super) fn open_lesson(&mut self) {
        // The session's branches are the file's, rounded to its steps.
        self.loader.lesson.keep_branches(&mut self.session);
        self.loader.saved_lesson = self.loader.lesson.clone();
        self.tab = Tab::Lesson;
        self.deleted_steps.clear();
        self.go_to_step(0);
    }

    pub(super) fn go_to_step(&mut self, index: usize) {
        if index < self.loader.lesson.steps.len() {
            self.presenter =
                Some(Presenter { index, progress: Progress::Begun, shows_answer: false });
        }
    }

    /// Goes a step on or back. After a question, the first click on shows its answer.
    pub(super) fn turn_page(&mut self, by: isize) {
        let Some((presenter, step)) = self.current_step() else { return };
        if by > 0 && step.answer.is_some() && !presenter.shows_answer {
            presenter.shows_answer = true;
        } else {
            let index = presenter.index.saturating_add_signed(by);
            self.go_to_step(index);
        }
    }

    fn current_step(&mut self) -> Option<(&mut Presenter, &Step)> {
        let presenter = self.presenter.as_mut()?;
        let step = self.loader.lesson.steps.get(presenter.index)?;
        Some((presenter, step))
    }

    /// Takes the step as far as it can go in this frame.
    pub(super) fn present(&mut self) {
        let Some((presenter, step)) = self.current_step() else {
            self.presenter = None;
            return;
        };
        let (progress, step) = (presenter.progress, step.clone());
        let next = self.advance(progress, &step);
        match (&mut self.presenter, next) {
            (Some(presenter), Some(next)) => presenter.progress = next,
            _ => self.presenter = None,
        }
    }

    /// Gives none if the step's scene could not be opened.
    fn advance(&mut self, progress: Progress, step: &Step) -> Option<Progress> {
        let is_on_its_way = self.loader.is_loading() || self.leaving.is_some();
        let (session, end) = (&mut self.session, step.at + step.plays);
        Some(match progress {
            Progress::Begun | Progress::Loading if is_on_its_way => progress,
            Progress::Begun | Progress::Loading if session.in_lesson == Some(step.run.scene) => {
                session.runner.send(Command::Compare(None));
                session.runner.send(Command::Switch(step.run.branch));
                session.pause_at(step.at);
                self.beside = self.beside_of(step);
                Progress::Seeking
            }
            Progress::Begun => {
                self.loader.open_of_lesson(step.run.scene);
                Progress::Loading
            }
            Progress::Loading => return None,
            Progress::Seeking if session.runner.is_busy() => progress,
            Progress::Seeking if self.beside.as_ref().is_some_and(Beside::is_behind) => progress,
            Progress::Seeking => {
                step.view.apply(&mut session.scene_view);
                session.choose(session.scene_view.chosen);
                session.runner.send(Command::Speed(step.speed));
                session.runner.send(Command::Play(step.plays > 0.0));
                if step.plays > 0.0 { Progress::Playing } else { Progress::Waiting }
            }
            Progress::Playing if session.runner.moment.frame.time >= end => {
                session.runner.send(Command::Play(false));
                Progress::Waiting
            }
            Progress::Playing | Progress::Waiting => progress,
        })
    }

    fn beside_of(&mut self, step: &Step) -> Option<Beside> {
        let (lesson, run) = (&self.loader.lesson, step.beside?);
        let titles = [step.run, run].map(|run| lesson.title_of(run));
        let source =
            lesson.source_of(run).map_err(|error| self.loader.warn(describe(&error))).ok()?;
        Some(Beside::new(titles, Whence::Lesson(run), source))
    }

    /// The step's words, with the buttons that a clicker stands for.
    pub(super) fn caption(&mut self, ui: &mut Ui) {
        let count = self.loader.lesson.steps.len();
        let Some((presenter, step)) = self.current_step() else { return };
        let text = step.answer.as_ref().filter(|_| presenter.shows_answer).unwrap_or(&step.caption);
        let (text, number) = (text.clone(), presenter.index + 1);
        theme::caption_bar(ui, &text, |ui| {
            if named(ui.button("✖"), "End the lesson")
                .on_hover_text("End the lesson (Esc)")
                .clicked()
            {
                self.presenter = None;
            }
            if named(ui.button("▶"), "Next step").on_hover_text("Page Down").clicked() {
                self.turn_page(1);
            }
            named(ui.weak(format!("{number} of {count}")), &format!("Step {number} of {count}"));
            if named(ui.button("◀"), "Last step").on_hover_text("Page Up").clicked() {
                self.turn_page(-1);
            }
            ui.add_space(12.0);
        });
    }
}
