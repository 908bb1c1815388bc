//! The window's contents, as plain egui over plain data.

mod class;
mod compare;
mod control_room;
mod drill;
mod drill_maker;
mod gallery;
mod header;
mod keys;
mod lanes;
mod leaving;
mod lesson;
mod model;
mod person;
mod plots;
mod presenter;
mod share;
#[cfg(test)]
pub mod tests;
pub mod theme;
mod toolbar;
mod transport;
mod view;
pub mod viewport;

use bevy::ecs::resource::Resource;
use bevy_egui::egui::{self, Margin, Panel, ScrollArea, Ui};
use throng_model::emotion::Pair;

use super::beside::{Beside, Whence};
use super::debrief::Trainee;
use super::editor::{Editor, Request};
use super::gpu::Picture;
use super::lesson::Step;
use super::loader::Loader;
use super::runner::{Command, Reply};
use super::saving::Saving;
use super::session::{Phase, Session};
use super::source::Source;
use super::tools::Hand;
use leaving::Leaving;
use presenter::Presenter;

const SIDE_WIDTH: f32 = 340.0;
const PRESENTING_HEIGHT: f32 = 600.0;

#[derive(Resource)]
pub struct Viewer {
    pub session: Session,
    pub loader: Loader,
    pub presenting: bool,
    pub wants_screenshot: bool,
    pub editor: Editor,
    /// The user has asked to close the window, and nothing is left unsaved.
    pub is_done: bool,
    was_editing: bool,
    hand: Hand,
    beside: Option<Beside>,
    /// While a lesson is given.
    presenter: Option<Presenter>,
    /// Each with the place that it had, the latest last.
    deleted_steps: Vec<(usize, Step)>,
    trainee: Trainee,
    tab: Tab,
    /// The pair that is plotted.
    mood: Pair,
    dialog: Option<Dialog>,
    saving: Option<Saving>,
    leaving: Option<Leaving>,
    was_presenting: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tab {
    View,
    Person,
    Plots,
    Compare,
    Model,
    Lesson,
}

/// Each with what has been typed in it.
enum Dialog {
    Gallery,
    Save(share::Form),
    Drill(Box<drill_maker::Maker>),
    Class(class::Register),
    Help,
}

impl Viewer {
    /// Starts playing, unless it is a drill or a lesson.
    pub fn new(source: Source) -> miette::Result<Self> {
        let mut session = Session::new(&source)?;
        let has_lesson = source.lesson.is_some();
        session.runner.send(Command::Play(session.phase == Phase::Free && !has_lesson));
        let mut viewer = Self {
            session,
            editor: Editor::new(source.text.clone()),
            loader: Loader::new(source),
            presenting: false,
            wants_screenshot: false,
            is_done: false,
            was_editing: false,
            hand: Hand::default(),
            tab: Tab::View,
            mood: Pair::Stress,
            dialog: None,
            saving: None,
            leaving: None,
            was_presenting: false,
            beside: None,
            presenter: None,
            deleted_steps: Vec::new(),
            trainee: Trainee::default(),
        };
        if has_lesson {
            viewer.open_lesson();
        }
        Ok(viewer)
    }

    /// The editor shows a drill's hidden events, so it is shut while one is in force.
    fn may_edit(&self) -> bool {
        self.editor.is_editing() || self.session.drill_in_force().is_none()
    }

    /// Does what the editor asks. The run waits while the scene is edited.
    fn serve_editor(&mut self) {
        for request in self.editor.requests() {
            match request {
                Request::Revised(text) => self.loader.load(text),
                Request::Another(text) => self.loader.open_text(text),
                Request::Runs(path) => self.loader.open_runs(path),
                Request::Say(message) => self.loader.say(message),
                Request::Quit => self.is_done = true,
            }
        }
        let editing = self.editor.is_editing();
        if std::mem::replace(&mut self.was_editing, editing) != editing {
            let plays = !editing && self.session.phase == Phase::Free;
            self.session.runner.send(Command::Play(plays));
        }
    }

    /// Whether the next frame would differ from the last without any input.
    pub fn is_moving(&self) -> bool {
        let is_working = self.loader.is_loading() || self.saving.is_some() || self.wants_screenshot;
        is_working
            || self.editor.is_busy()
            || self.session.debrief.is_working()
            || self.beside.as_ref().is_some_and(Beside::is_moving)
            || self.presenter.as_ref().is_some_and(Presenter::is_moving)
            || self.session.runner.is_busy()
            || !self.session.scene_view.is_settled()
    }

    /// Lays out one frame. Gives the 3D picture that goes under it.
    pub fn show(&mut self, ui: &mut Ui) -> Picture {
        let context = ui.ctx().clone();
        self.catch_up();
        share::watch(&context, &mut self.saving, &mut self.session, &mut self.loader);
        self.leave_if_saved();
        keys::obey(&context, self);
        self.present();
        self.scale(&context);

        let bar = egui::Frame::new().fill(theme::PANEL).inner_margin(Margin::symmetric(10, 7));
        let fixed = |panel: Panel, size| panel.frame(bar).resizable(false).exact_size(size);
        fixed(Panel::top("header"), 42.0).show(ui, |ui| header::show(ui, self));
        let below = ui.available_rect_before_wrap();
        self.editor.show(ui);
        self.serve_editor();
        let picture = if self.editor.is_editing() {
            viewport::notices(ui, below.with_max_y(below.bottom() - 60.0), &mut self.loader);
            Picture::default()
        } else {
            fixed(Panel::bottom("transport"), transport::height(&self.session))
                .show(ui, |ui| transport::show(ui, &mut self.session, &mut self.loader));
            self.caption(ui);
            let is_lecturing = self.presenter.is_some() && self.presenting;
            if !is_lecturing {
                fixed(Panel::left("tools"), toolbar::WIDTH).show(ui, |ui| {
                    toolbar::show(ui, &mut self.hand, &mut self.session, &mut self.loader)
                });
            }
            let side = fixed(Panel::right("tabs"), SIDE_WIDTH);
            if self.session.is_limited() {
                side.show(ui, |ui| control_room::show(ui, &mut self.session));
            } else if !self.presenting || (self.session.asks_to_accuse() && self.tab == Tab::Person)
            {
                // An accusation is made in the Person tab.
                side.show(ui, |ui| self.tabs(ui));
            }
            let chosen = self.session.scene_view.chosen;
            let picture = viewport::show(
                ui,
                (&mut self.session, self.beside.as_mut()),
                &mut self.hand,
                &mut self.loader,
            );
            if self.session.scene_view.chosen.is_some_and(|person| Some(person) != chosen) {
                self.tab = Tab::Person;
            }
            picture
        };
        self.dialogs(&context);
        picture
    }

    /// Takes in what the other threads have to say.
    fn catch_up(&mut self) {
        for reply in self.session.runner.poll() {
            match reply {
                Reply::Done(what) => self.loader.say(what),
                Reply::Failed(cause) => self.loader.warn(cause),
                Reply::Branched(what) => {
                    // A slider must not vanish from under the hand that moves it.
                    self.tab = if self.tab == Tab::Model { Tab::Model } else { Tab::Compare };
                    self.loader.say(format!(
                        "{what}. This is a new branch: play on to see how it differs."
                    ));
                }
            }
        }
        self.loader.lesson.keep_branches(&mut self.session);
        let other = self.session.runner.moment.other;
        let is_stale = |beside: &mut Beside| matches!(beside.whence, Whence::Branch(branch) if Some(branch) != other);
        self.beside.take_if(is_stale);
        if let Some(Err(cause)) = self.beside.as_mut().map(|beside| beside.keep_up(&self.session)) {
            self.beside = None;
            self.loader.warn(cause);
        }
        if let Some(next) = self.loader.arrival() {
            self.leaving = Some(Leaving::For(Box::new(next)));
        }
    }

    /// A presentation's text is as large, for its screen, as the usual text in a low window.
    fn scale(&mut self, context: &egui::Context) {
        let height = context.content_rect().height() * context.zoom_factor();
        let zoom = if self.presenting {
            (height / PRESENTING_HEIGHT * 10.0).round().max(12.0) / 10.0
        } else {
            1.0
        };
        if std::mem::replace(&mut self.was_presenting, self.presenting) || self.presenting {
            context.set_zoom_factor(zoom);
        }
    }

    fn tabs(&mut self, ui: &mut Ui) {
        let tabs = [
            (Tab::View, "View"),
            (Tab::Person, "Person"),
            (Tab::Plots, "Plots"),
            (Tab::Compare, "Compare"),
            (Tab::Model, "Model"),
            (Tab::Lesson, "Lesson"),
        ];
        ui.scope(|ui| {
            ui.spacing_mut().button_padding.x = 3.0;
            theme::choice(ui, &mut self.tab, &tabs);
        });
        ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink(false).show(ui, |ui| match self
            .tab
        {
            Tab::View => view::show(ui, &mut self.session),
            Tab::Person => person::show(ui, &mut self.session),
            Tab::Plots => plots::show(ui, &self.session, &mut self.mood),
            Tab::Compare => compare::show(ui, &mut self.session, &self.loader, &mut self.beside),
            Tab::Model => model::show(ui, &mut self.session),
            Tab::Lesson => lesson::show(ui, self),
        });
    }

    fn dialogs(&mut self, context: &egui::Context) {
        let mut is_done = false;
        let is_left = match &mut self.dialog {
            Some(Dialog::Gallery) => theme::dialog(context, "gallery", 900.0, |ui| {
                is_done = gallery::show(ui, &mut self.editor)
            }),
            Some(Dialog::Help) => theme::dialog(context, "help", 500.0, |ui| {
                is_done = keys::help(ui, self.editor.is_editing())
            }),
            Some(Dialog::Save(form)) => theme::dialog(context, "save", 480.0, |ui| {
                is_done = form.show(ui, (&self.session, &self.loader), &mut self.saving);
            }),
            Some(Dialog::Drill(maker)) => {
                // A stray click beside it must not lose what has been typed.
                theme::dialog(context, "drill", 640.0, |ui| {
                    is_done = maker.show(ui, &mut self.session, &mut self.editor)
                });
                false
            }
            Some(Dialog::Class(register)) => theme::dialog(context, "class", 1100.0, |ui| {
                is_done = register.show(ui, &mut self.editor, &mut self.loader);
            }),
            None if self.saving.is_some() => return,
            None if self.leaving.is_some() => return self.ask_before_leaving(context),
            None if self.editor.is_editing() || self.editor.is_asking() => return,
            None => {
                return drill::show(
                    context,
                    &mut self.session,
                    &mut self.loader,
                    &mut self.trainee,
                );
            }
        };
        self.dialog.take_if(|_| is_done || is_left);
    }
}
