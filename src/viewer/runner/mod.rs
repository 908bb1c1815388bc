//! Runs the simulation on a thread of its own, so that the window never waits for it.

mod pace;
mod projector;
mod worker;

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use throng_analysis::timeline::Timeline;
use throng_model::frame::PersonId;
use throng_model::intervention::Intervention;

use super::moment::Moment;
use super::recorded::Reel;
use worker::Worker;

const STACK: usize = 8 << 20;

pub enum Command {
    Play(bool),
    /// Simulated seconds for each real one.
    Speed(f64),
    Seek(u64),
    /// One step on from where the run is, which may be past the last moment shown.
    Step,
    Act {
        what: Intervention,
        /// The steps that it takes to carry out.
        delay: u64,
        /// Branches, each with the last step up to which it must stay as it is.
        kept: Vec<(usize, u64)>,
    },
    Switch(usize),
    Compare(Option<usize>),
    CompareWithNothingDone,
    /// Takes the current branch, and any that it is compared with, to the end.
    RunOut,
    Inspect(Option<PersonId>),
}

/// What the thread is doing.
#[derive(Clone, Copy, Default)]
pub struct Status {
    pub playing: bool,
    /// Whether it is on its way to a moment that was asked for.
    pub seeking: bool,
    /// The speed that it really reaches, once it has played for long enough to tell.
    pub speed: Option<f64>,
    handled: u64,
}

#[derive(Default)]
struct Mailbox {
    news: Option<(Moment, Status)>,
    replies: Vec<Reply>,
}

/// What came of an intervention, in words.
pub enum Reply {
    Done(String),
    /// It was made in the past, and so started a branch.
    Branched(String),
    Failed(String),
}

pub struct Runner {
    pub moment: Arc<Moment>,
    pub status: Status,
    /// The speed that was asked for.
    pub speed: f64,
    commands: Sender<Command>,
    sent: u64,
    mailbox: Arc<Mutex<Mailbox>>,
    thread: Option<JoinHandle<()>>,
}

/// Starts a thread with room for the simulation's stack.
pub fn spawn<T: Send + 'static>(
    name: &str,
    work: impl FnOnce() -> T + Send + 'static,
) -> JoinHandle<T> {
    let thread = thread::Builder::new().name(name.into()).stack_size(STACK);
    thread.spawn(work).expect("a thread can be started")
}

impl Runner {
    /// Starts paused. The thread ends when the runner is dropped.
    pub fn new(timeline: Timeline) -> Self {
        Self::start(Moment::plain(&timeline), |inbox, mailbox| {
            Worker::new(timeline, mailbox).run(&inbox)
        })
    }

    /// The same for a recording, which can only be played and sought in.
    pub fn of_reel(reel: Reel) -> miette::Result<Self> {
        Ok(Self::start(reel.moment(0, None)?, move |inbox, mailbox| {
            projector::run(&reel, &inbox, &mailbox)
        }))
    }

    fn start(
        first: Moment,
        work: impl FnOnce(Receiver<Command>, Arc<Mutex<Mailbox>>) + Send + 'static,
    ) -> Self {
        let (commands, inbox) = mpsc::channel();
        let mailbox = Arc::<Mutex<Mailbox>>::default();
        let theirs = mailbox.clone();
        let thread = Some(spawn("simulation", move || work(inbox, theirs)));
        Self {
            moment: Arc::new(first),
            status: Status::default(),
            speed: 1.0,
            commands,
            sent: 0,
            mailbox,
            thread,
        }
    }

    pub fn send(&mut self, command: Command) {
        match command {
            Command::Play(playing) => self.status.playing = playing,
            Command::Speed(speed) => self.speed = speed,
            _ => {}
        }
        self.sent += u64::from(self.commands.send(command).is_ok());
    }

    /// Takes the newest moment. Gives the replies since the last call.
    pub fn poll(&mut self) -> Vec<Reply> {
        let Mailbox { news, mut replies } = std::mem::take(&mut *lock(&self.mailbox));
        if let Some((moment, status)) = news {
            // The button must not flick back while a command is on its way.
            let playing =
                if status.handled == self.sent { status.playing } else { self.status.playing };
            (self.moment, self.status) = (Arc::new(moment), Status { playing, ..status });
        }
        if self.thread.take_if(|thread| thread.is_finished()).is_some() {
            self.status = Status { handled: self.sent, ..Status::default() };
            replies.push(Reply::Failed("The run cannot go on. Open the scene again.".into()));
        }
        replies
    }

    /// Whether newer moments are to be expected.
    pub fn is_busy(&self) -> bool {
        self.status.playing || self.status.seeking || self.has_unanswered()
    }

    /// Whether the moment is from before the last command.
    pub fn has_unanswered(&self) -> bool {
        self.status.handled < self.sent
    }
}

fn lock(mailbox: &Mutex<Mailbox>) -> MutexGuard<'_, Mailbox> {
    mailbox.lock().unwrap_or_else(PoisonError::into_inner)
}
