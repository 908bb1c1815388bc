//! The figures of emotion: who felt what, how soon and how strongly.

use bevy::prelude::*;

use super::Feelings;
use crate::model::Figures;
use crate::model::emotion::Emotion;
use crate::sim::people::Person;
use crate::sim::{HooksApp, Script, SnapshotApp};

pub(super) fn plugin(app: &mut App) {
    let scene = app.world().resource::<Script>();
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

#[derive(Clone, Copy, Default)]
struct Tally {
    people: u32,
    /// By emotion: how many have shown it, the sum of the times when they first did, and of peaks.
    shown: [u32; 6],
    onsets: [f64; 6],
    peaks: [f64; 6],
}

pub(super) struct Change<'a> {
    pub before: &'a Feelings,
    pub after: &'a Feelings,
    pub time: f64,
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

    /// To be called in order of id, so that the sums are the same on every run.
    #[inline]
    pub fn record(&mut self, person: &Person, &Change { before, after, time }: &Change) {
        let new = after.ever_shown & !before.ever_shown;
        if new == 0 && after.peaks == before.peaks {
            return;
        }
        for tally in self.of(person) {
            for index in 0..6 {
                tally.peaks[index] += f64::from(after.peaks[index] - before.peaks[index]);
                if new >> index & 1 == 1 {
                    tally.shown[index] += 1;
                    tally.onsets[index] += time;
                }
            }
        }
    }

    /// Whether anyone has ever shown an emotion.
    pub fn any_shown(&self) -> bool {
        self.all.shown != [0; 6]
    }
}

impl Tally {
    fn report(&self, branch: &[&str], figures: &mut Figures) {
        for (index, emotion) in Emotion::ALL.into_iter().enumerate() {
            let path = |leaf| [&["emotions"], branch, &[emotion.name(), leaf]].concat();
            figures.set(&path("people"), self.shown[index]);
            figures.set(&path("onset"), self.onsets[index] / f64::from(self.shown[index]));
            figures.set(&path("peak"), self.peaks[index] / f64::from(self.people));
        }
    }
}

fn report(world: &World, figures: &mut Figures) {
    let (scene, tallies) = (world.resource::<Script>(), world.resource::<Tallies>());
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
