//! Does the work for each person on threads of its own, a frame ahead of the picture.

use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, LazyLock, Mutex};

use rayon::{ThreadPool, ThreadPoolBuilder};
use throng_model::frame::PersonId;

use super::look::{GHOSTS, Look, TRAILS};
use super::people::People;
use crate::viewer::camera::Lens;
use crate::viewer::draw::crowd::{BATCH, Crowd};
use crate::viewer::draw::{Floors, Levels, Site};
use crate::viewer::moment::Moment;

/// In the simulation's pool, a frame would wait behind a step.
static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
    let pool = ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
    pool.thread_name(|_| "animator".into()).build().expect("threads can be started")
});

/// All that the people's part of a picture depends on, beside the moment.
#[derive(Clone, PartialEq)]
pub struct Framing {
    pub look: Look,
    pub floors: Floors,
    pub lens: Lens,
    /// To each of the lens's points.
    pub pixels: f32,
    pub is_fine: bool,
    /// The person through whose eyes the picture is taken.
    pub witness: Option<PersonId>,
    pub is_within: bool,
}

/// The people of one frame, and what they were made from.
#[derive(Default)]
pub struct Animation {
    pub crowd: Crowd,
    pub ghosts: Crowd,
    pub people: People,
    pub source: Option<(Arc<Moment>, Framing)>,
}

#[derive(Default)]
pub struct Animator {
    pub latest: Arc<Animation>,
    /// The lock is never taken. It lets the view be shared between threads.
    pending: Option<Mutex<Receiver<Animation>>>,
    /// Simulated seconds that no animation has moved on by yet.
    owed: f64,
}

impl Animator {
    /// Takes in any finished work, and starts on the crowd `seconds` on towards `moment`.
    pub fn follow(
        &mut self,
        site: &Arc<Site>,
        moment: &Arc<Moment>,
        framing: Framing,
        seconds: f64,
    ) {
        self.owed += seconds;
        self.collect(false);
        if self.is_done(moment, &framing) {
            self.owed = 0.0;
        } else if self.pending.is_none() {
            // A small crowd is soon done, and one on floors that have moved would hang in the air.
            let is_urgent = moment.frame.people.len() < BATCH
                || self.latest.source.as_ref().is_none_or(|(_, old)| old.floors != framing.floors);
            let (site, moment, before) = (site.clone(), moment.clone(), self.latest.clone());
            let (seconds, (send, receive)) = (std::mem::take(&mut self.owed), mpsc::channel());
            POOL.spawn(move || _ = send.send(before.next(&site, moment, framing, seconds)));
            self.pending = Some(receive.into());
            if is_urgent {
                self.collect(true);
            }
        }
    }

    /// Takes in the work that is under way, if it is finished or worth waiting for.
    pub fn collect(&mut self, wait: bool) {
        let Some(Ok(pending)) = self.pending.as_mut().map(Mutex::get_mut) else {
            return;
        };
        if let Some(next) = if wait { pending.recv().ok() } else { pending.try_recv().ok() } {
            let old = std::mem::replace(&mut self.latest, Arc::new(next));
            self.pending = None;
            // Even freeing a large crowd takes time.
            POOL.spawn(move || drop(old));
        }
    }

    /// Whether the latest people are those of this moment, seen in this way.
    pub fn is_done(&self, moment: &Arc<Moment>, framing: &Framing) -> bool {
        let is_same = |(old, seen): &(_, _)| Arc::ptr_eq(old, moment) && seen == framing;
        self.pending.is_none()
            && self.latest.crowd.time == moment.frame.time
            && self.latest.source.as_ref().is_some_and(is_same)
    }
}

impl Animation {
    fn next(&self, site: &Site, moment: Arc<Moment>, framing: Framing, seconds: f64) -> Self {
        let trails = framing.look.shows(TRAILS, false);
        let crowd = self.crowd.following((&moment.frame, &moment.fields), seconds, site, trails);
        let ghosts = match framing.look.shows(GHOSTS, true) {
            true => self.ghosts.following((&moment.ghosts, &[]), seconds, site, false),
            false => Crowd::default(),
        };
        let levels = Levels { site, floors: framing.floors };
        let people = People::of([&crowd, &ghosts], &moment, levels, &framing, self);
        Self { crowd, ghosts, people, source: Some((moment, framing)) }
    }
}
