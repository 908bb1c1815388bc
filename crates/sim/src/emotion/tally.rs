//! The figures of emotion: who felt what, how soon and how strongly.

use throng_model::Figures;
use throng_model::emotion::{Bits, Emotion, PerEmotion};

use super::Feelings;
use crate::prelude::*;
use crate::world::people::Person;
use crate::world::{ActiveScene, HooksApp, SnapshotApp};

pub(super) fn plugin(app: &mut App) {
    let scene = app.world().resource::<ActiveScene>();
    let tallies = Tallies {
        all: Tally::default(),
        groups: vec![Tally::default(); scene.groups.len()],
        personalities: vec![Tally::default(); scene.personalities.len()],
    };
    app.insert_resource(tallies)
        .snapshot_resource::<Tallies>(|tallies| {
            size_of::<Tally>() * (tallies.groups.len() + tallies.personalities.len())
        })
        .add_figures(report);
}

/// Over everyone who has entered, whether or not they are still there.
#[derive(Resource, Clone)]
pub(super) struct Tallies {
    all: Tally,
    groups: Vec<Tally>,
    personalities: Vec<Tally>,
}

/// The sums are in whole `UNIT`s, so that they do not depend on the order of adding.
#[derive(Clone, Copy, Default)]
struct Tally {
    people: u32,
    /// By emotion: how many have shown it, the sum of the times when they first did, and of peaks.
    shown: PerEmotion<u32>,
    onsets: PerEmotion<u64>,
    peaks: PerEmotion<u64>,
}

const UNIT: f64 = 1e-6;

fn units(amount: f64) -> u64 {
    (amount / UNIT + 0.5) as u64
}

/// What is new in one person's record.
pub(super) struct Change {
    person: Person,
    /// The emotions that show for the first time, a bit each.
    firsts: Bits,
    rises: PerEmotion<u32>,
}

impl Change {
    #[inline]
    pub fn new(&person: &Person, before: &Feelings, after: &Feelings) -> Option<Self> {
        let firsts = after.ever_shown & !before.ever_shown;
        let rise = |emotion: Emotion| {
            (units(after.peaks[emotion].into()) - units(before.peaks[emotion].into())) as u32
        };
        (firsts != 0 || after.peaks != before.peaks).then(|| Self {
            person,
            firsts,
            rises: PerEmotion::from_fn(rise),
        })
    }
}

impl Tallies {
    fn of(&mut self, person: &Person) -> [&mut Tally; 3] {
        [
            &mut self.all,
            &mut self.groups[person.group as usize],
            &mut self.personalities[person.personality as usize],
        ]
    }

    pub fn count(&mut self, person: &Person) {
        self.of(person).into_iter().for_each(|tally| tally.people += 1);
    }

    /// Counts somebody under the personality that they have just been given, as well.
    pub fn count_recast(&mut self, person: &Person) {
        self.personalities[person.personality as usize].people += 1;
    }

    pub fn record(&mut self, changes: impl IntoIterator<Item = Change>, time: f64) {
        for Change { person, firsts, rises } in changes {
            for tally in self.of(&person) {
                for emotion in Emotion::ALL {
                    tally.peaks[emotion] += u64::from(rises[emotion]);
                }
                for emotion in Emotion::ALL.into_iter().filter(|one| firsts & one.bit() != 0) {
                    tally.shown[emotion] += 1;
                    tally.onsets[emotion] += units(time);
                }
            }
        }
    }

    /// Whether anyone has ever shown an emotion.
    pub fn any_shown(&self) -> bool {
        self.all.shown != PerEmotion::splat(0)
    }
}

impl Tally {
    fn report(&self, branch: &[&str], figures: &mut Figures) {
        let mean = |sum: u64, count: u32| sum as f64 * UNIT / f64::from(count);
        for emotion in Emotion::ALL {
            let path = |leaf| [&["emotions"], branch, &[emotion.name(), leaf]].concat();
            figures.set(&path("people"), self.shown[emotion]);
            figures.set(&path("onset"), mean(self.onsets[emotion], self.shown[emotion]));
            figures.set(&path("peak"), mean(self.peaks[emotion], self.people));
        }
    }
}

fn report(world: &World, figures: &mut Figures) {
    let (scene, tallies) = (world.resource::<ActiveScene>(), world.resource::<Tallies>());
    tallies.all.report(&[], figures);
    let groups = scene.groups.iter().map(|group| ["groups", &group.name]).zip(&tallies.groups);
    let personalities = scene
        .personalities
        .iter()
        .map(|one| ["personalities", &one.name])
        .zip(&tallies.personalities);
    for (branch, tally) in groups.chain(personalities) {
        // A run in which no emotion shows is spared the detail.
        if tally.people > 0 && tallies.any_shown() {
            tally.report(&branch, figures);
        }
    }
}
