//! Leaving a run, for another or for good, without losing what was done in it.

use bevy_egui::egui::{self, Align, Label, Layout, Ui};

use super::share::Form;
use super::theme::{self, named};
use super::{Dialog, Tab, Viewer};
use crate::viewer::loader::{Arrival, Loaded};
use crate::viewer::palette::ink;
use crate::viewer::runner::Command;
use crate::viewer::saving::Keepsake;
use crate::viewer::session::Phase;
use crate::viewer::story::{branch_colour, branch_name, branch_title};

pub enum Leaving {
    For(Box<Loaded>),
    ForGood,
}

impl Viewer {
    pub fn ask_to_quit(&mut self) {
        self.stay();
        (self.dialog, self.leaving) = (None, Some(Leaving::ForGood));
    }

    /// Leaves as soon as nothing would be lost by it.
    pub(super) fn leave_if_saved(&mut self) {
        let Some(leaving) = &self.leaving else { return };
        // A recording's live run takes over its bookmarks.
        let goes_on = matches!(leaving, Leaving::For(next) if next.arrival == Arrival::Resumed);
        let is_safe = self.unsaved_branches().is_empty() && !self.would_lose_lesson();
        if self.saving.is_none() && (goes_on || is_safe) {
            self.leave();
        }
    }

    /// A lesson holds every branch of its scenes.
    fn unsaved_branches(&self) -> Vec<usize> {
        let is_in_lesson = self.session.in_lesson.is_some();
        if is_in_lesson { Vec::new() } else { self.session.unsaved_branches() }
    }

    fn would_lose_lesson(&self) -> bool {
        let stays =
            matches!(&self.leaving, Some(Leaving::For(next)) if next.source.lesson.is_none());
        !stays && self.loader.lesson != self.loader.saved_lesson
    }

    fn leave(&mut self) {
        match self.leaving.take() {
            Some(Leaving::For(next)) => self.take_up(*next),
            Some(Leaving::ForGood) => self.editor.ask_to_quit(),
            None => {}
        }
    }

    fn stay(&mut self) {
        self.presenter = None;
        if matches!(self.leaving.take(), Some(Leaving::For(next)) if next.arrival != Arrival::Rerun)
        {
            self.editor.stay_with(self.loader.text.clone());
        }
    }

    fn take_up(&mut self, Loaded { mut session, source, arrival }: Loaded) {
        (self.loader.text, self.loader.options) = (source.text, source.options);
        (self.beside, self.hand.zone) = (None, None);
        self.presenter.take_if(|_| arrival != Arrival::OfLesson);
        if matches!(arrival, Arrival::Another | Arrival::OfLesson) {
            let (look, old) = (&mut session.scene_view.look, &self.session.scene_view.look);
            (look.palette, look.quality) = (old.palette, old.quality);
            if session.recorded.is_some() {
                self.editor.follow(self.loader.text.clone());
            } else if !source.branches.is_empty() {
                self.editor.stay_with(self.loader.text.clone());
            }
        } else {
            session.inherit(&self.session);
        }
        if arrival == Arrival::Another || session.drill_in_force().is_some() {
            (self.tab, self.hand.tool) = (Tab::View, None);
        }
        if arrival == Arrival::Resumed {
            session.bookmarks = std::mem::take(&mut self.session.bookmarks);
        } else if session.phase == Phase::Free
            && session.in_lesson.is_none()
            && !self.editor.is_editing()
        {
            session.runner.send(Command::Play(true));
        }
        // One that is open is about a branch that is now gone.
        self.dialog.take_if(|dialog| matches!(dialog, Dialog::Save(_) | Dialog::Drill(_)));
        self.session = session;
        if let Some(lesson) = source.lesson {
            self.loader.lesson = lesson;
            self.open_lesson();
        }
    }

    pub(super) fn ask_before_leaving(&mut self, context: &egui::Context) {
        let is_left = theme::dialog(context, "leaving", 480.0, |ui| {
            ui.heading("Save what you did first?");
            ui.label(match &self.leaving {
                Some(Leaving::For(next)) if next.arrival == Arrival::Another => {
                    format!("Opening “{}” ends this run. Not yet saved:", next.session.scene.name)
                }
                Some(Leaving::For(_)) => "Starting afresh ends this run. Not yet saved:".into(),
                _ => "Closing the window ends this run. Not yet saved:".into(),
            });
            theme::scrolled(ui, |ui| {
                for branch in self.unsaved_branches() {
                    ui.horizontal(|ui| self.unsaved_row(ui, branch));
                }
                if self.would_lose_lesson() && theme::confirm(ui, "Save the lesson…") {
                    self.dialog =
                        Some(Dialog::Save(Form::of_lesson(Keepsake::Lesson, &self.loader.lesson)));
                }
            });
            ui.add_space(10.0);
            ui.horizontal(|ui| {
                if ui.button("Go on without saving").clicked() {
                    self.leave();
                }
                if ui.button("Stay here").clicked() {
                    self.stay();
                }
            });
        });
        if is_left {
            self.stay();
        }
    }

    fn unsaved_row(&mut self, ui: &mut Ui, index: usize) {
        let (session, name) = (&self.session, branch_name(index));
        let branch = &session.runner.moment.branches[index];
        let title = match branch.own_actions() {
            [] => "Your bookmarks".into(),
            _ => branch_title(&session.scene, branch),
        };
        ui.colored_label(ink(branch_colour(index)), &name);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let save = ui.add(egui::Button::new("Save…").fill(theme::ACCENT));
            if named(save, &format!("Save {name}")).clicked() {
                self.dialog = Some(Dialog::Save(Form::new(Keepsake::Scene, index, session)));
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(title).truncate());
            });
        });
    }
}
