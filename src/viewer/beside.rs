//! A second run, shown beside the first at the same time and from the same place.

use std::thread::JoinHandle;

use super::lesson::Run;
use super::loader::describe;
use super::runner::{Command, spawn};
use super::session::Session;
use super::source::Source;

pub struct Beside {
    /// What the two halves are called.
    pub titles: [String; 2],
    pub whence: Whence,
    pub session: Option<Session>,
    loading: Option<JoinHandle<Result<Session, String>>>,
    /// The step that it was last asked for.
    goal: Option<u64>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Whence {
    /// A branch of the first run.
    Branch(usize),
    /// A variant of its scene, or the scene as written.
    Variant(Option<String>),
    Lesson(Run),
}

impl Beside {
    /// Shows the first branch of `source`.
    pub fn new(titles: [String; 2], whence: Whence, source: Source) -> Self {
        let load = move || Session::new(&source).map_err(|error| describe(&error));
        Self { titles, whence, session: None, loading: Some(spawn("beside", load)), goal: None }
    }

    /// Goes to the time of `first`. Gives the cause, if it could not be loaded.
    pub fn keep_up(&mut self, first: &Session) -> Result<(), String> {
        if let Some(thread) = self.loading.take_if(|thread| thread.is_finished()) {
            self.session =
                Some(thread.join().map_err(|_| "Loading stopped on an internal error.")??);
        }
        if let Some(session) = &mut self.session {
            session.runner.poll();
            let step = session.steps_in(first.runner.moment.frame.time);
            if self.goal.replace(step) != Some(step) {
                session.runner.send(Command::Seek(step));
            }
        }
        Ok(())
    }

    pub fn is_behind(&self) -> bool {
        self.session.as_ref().is_none_or(|own| own.runner.is_busy())
    }

    pub fn is_moving(&self) -> bool {
        self.is_behind() || self.session.as_ref().is_some_and(|own| !own.scene_view.is_settled())
    }
}
