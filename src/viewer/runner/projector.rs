//! The thread that plays a recording, in place of a simulation.

use std::sync::Mutex;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::pace::Pace;
use super::{Command, Mailbox, Reply, Status, lock};
use crate::viewer::recorded::Reel;

/// The least real time between two moments while playing.
const FRAME: f64 = 1.0 / 30.0;

pub(super) fn run(reel: &Reel, inbox: &Receiver<Command>, mailbox: &Mutex<Mailbox>) {
    let (mut pace, mut status, mut step) =
        (Pace::new(1.0, reel.scene.time_step), Status::default(), 0);
    let mut inspected = None;
    loop {
        let (start, was_playing) = (Instant::now(), status.playing);
        let wait = if was_playing {
            Duration::from_secs_f64(pace.wait().max(FRAME))
        } else {
            Duration::MAX
        };
        let first = match inbox.recv_timeout(wait) {
            Err(RecvTimeoutError::Disconnected) => return,
            first => first.ok(),
        };
        for command in first.into_iter().chain(inbox.try_iter()) {
            status.handled += 1;
            match command {
                Command::Play(playing) => status.playing = playing,
                Command::Speed(speed) => pace.restart(Some(speed)),
                Command::Seek(goal) => step = goal,
                Command::Step => step = step.saturating_add(1),
                Command::Inspect(person) => inspected = person,
                _ => {}
            }
        }
        let steps = if status.playing { pace.steps_due() } else { 0 };
        step = step.saturating_add(steps).min(reel.branch.reached);
        status.playing &= step < reel.branch.reached;
        status.speed = pace.measured;
        match reel.moment(step, inspected) {
            Ok(moment) => lock(mailbox).news = Some((moment, status)),
            Err(error) => return lock(mailbox).replies.push(Reply::Failed(error.to_string())),
        }
        if was_playing {
            pace.pass(start.elapsed().as_secs_f64(), steps);
        }
    }
}
