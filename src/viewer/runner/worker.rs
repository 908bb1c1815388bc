//! The simulation's thread. It works in short slices, and obeys commands between them.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use throng_analysis::timeline::{END, Timeline};
use throng_model::frame::PersonId;
use throng_model::prop::Field;

use super::pace::Pace;
use super::{Command, Mailbox, Reply, Status, lock};
use crate::viewer::moment::Moment;

const SLICE: Duration = Duration::from_millis(25);
/// The least time between two copies of the fields while the simulation runs.
const FIELD_LIFE: Duration = Duration::from_millis(200);

pub struct Worker {
    timeline: Timeline,
    mailbox: Arc<Mutex<Mailbox>>,
    pace: Pace,
    status: Status,
    /// The step that is being sought.
    goal: Option<u64>,
    inspected: Option<PersonId>,
    fields: Arc<Vec<Field>>,
    fields_expire: Instant,
    has_news: bool,
}

impl Worker {
    pub(super) fn new(timeline: Timeline, mailbox: Arc<Mutex<Mailbox>>) -> Self {
        Self {
            pace: Pace::new(1.0, timeline.simulation().scene().time_step),
            timeline,
            mailbox,
            status: Status::default(),
            goal: None,
            inspected: None,
            fields: Arc::default(),
            fields_expire: Instant::now(),
            has_news: false,
        }
    }

    pub fn run(mut self, inbox: &Receiver<Command>) {
        loop {
            let start = Instant::now();
            let was_playing = self.status.playing && !self.status.seeking;
            let wait = match self.status {
                Status { seeking: true, .. } => Duration::ZERO,
                Status { playing: true, .. } => Duration::from_secs_f64(self.pace.wait()),
                _ => Duration::MAX,
            };
            match inbox.recv_timeout(wait) {
                Ok(first) => std::iter::once(first)
                    .chain(inbox.try_iter())
                    .for_each(|command| self.obey(command)),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            let steps = self.work();
            self.publish();
            if was_playing {
                self.pace.pass(start.elapsed().as_secs_f64(), steps);
            }
        }
    }

    fn obey(&mut self, command: Command) {
        self.status.handled += 1;
        self.has_news = true;
        match command {
            Command::Play(playing) => {
                self.status.playing = playing;
                // Pausing also gives up a long way ahead.
                self.goal = self.goal.filter(|&goal| playing || goal <= self.reached());
                self.pace.restart(None);
            }
            Command::Speed(speed) => self.pace.restart(Some(speed)),
            Command::Seek(step) => self.goal = Some(step),
            Command::Step => {
                let from = self.goal.unwrap_or(self.timeline.simulation().steps());
                self.goal = Some(from.saturating_add(1));
            }
            Command::RunOut => self.goal = Some(END),
            Command::Inspect(person) => self.inspected = person,
            Command::Act { what, delay, kept } => {
                // The click was meant for the moment that had been asked for.
                if let Some(goal) = self.goal.take().filter(|&goal| goal <= self.reached()) {
                    self.timeline.seek(goal, || true);
                }
                let (before, words) = (self.timeline.current(), what.to_string());
                let simulation = self.timeline.simulation();
                let is_kept =
                    |&(branch, until): &(_, _)| branch == before && simulation.steps() <= until;
                if kept.iter().any(is_kept) && simulation.consider(&what).is_ok() {
                    self.timeline.branch_off();
                }
                let reply = match self.timeline.order(what, delay) {
                    Err(cause) => Reply::Failed(cause),
                    Ok(()) if self.timeline.current() == before => Reply::Done(words),
                    Ok(()) => {
                        self.timeline.compare(Some(before));
                        Reply::Branched(words)
                    }
                };
                lock(&self.mailbox).replies.push(reply);
            }
            Command::Switch(branch) => {
                self.goal = self.goal.or(Some(self.timeline.simulation().steps()));
                self.timeline.switch(branch);
            }
            Command::Compare(branch) => self.timeline.compare(branch),
            Command::CompareWithNothingDone => {
                let untouched = self.timeline.untouched();
                self.timeline
                    .compare(Some(untouched).filter(|&branch| branch != self.timeline.current()));
            }
        }
    }

    fn reached(&self) -> u64 {
        self.timeline.branches()[self.timeline.current()].reached
    }

    /// Does one slice of work. Gives the number of steps played.
    fn work(&mut self) -> u64 {
        let deadline = Instant::now() + SLICE;
        // A slice takes at least one step, however long that is.
        let in_time = || {
            let mut first = true;
            move || std::mem::take(&mut first) || Instant::now() < deadline
        };
        let (before, timeline) = (self.timeline.simulation().steps(), &mut self.timeline);
        let was_seeking = self.status.seeking;
        let mut played = 0;
        if let Some(goal) = self.goal {
            if timeline.seek(goal, in_time()) && timeline.seek_other(goal, in_time()) {
                self.goal = None;
            }
            self.status.seeking = true;
        } else if !timeline.seek_other(before, in_time()) {
            self.status.seeking = true;
        } else {
            self.status.seeking = false;
            let (due, mut go_on) =
                (if self.status.playing { self.pace.steps_due() } else { 0 }, in_time());
            while played < due && !timeline.simulation().finished() && go_on() {
                played += 1;
                timeline.seek(before + played, || true);
                timeline.seek_other(before + played, || true);
            }
            if self.status.playing && timeline.simulation().finished() {
                (self.status.playing, self.has_news) = (false, true);
            }
        }
        self.has_news |= played > 0 || was_seeking || self.status.seeking;
        played
    }

    fn publish(&mut self) {
        let is_running = self.status.playing || self.status.seeking;
        // Moments cost time, so while running, make one only when the last has been taken.
        if !self.has_news || (is_running && lock(&self.mailbox).news.is_some()) {
            return;
        }
        self.has_news = false;
        let start = Instant::now();
        if !is_running || start >= self.fields_expire {
            self.fields = Arc::new(self.timeline.simulation().fields());
            self.fields_expire = start + FIELD_LIFE.max(start.elapsed() * 10);
        }
        let moment = Moment::of(&self.timeline, self.fields.clone(), self.inspected);
        let moment = if is_running { moment } else { moment.with_hash(&self.timeline) };
        self.status.speed = self.pace.measured;
        lock(&self.mailbox).news = Some((moment, self.status));
    }
}
