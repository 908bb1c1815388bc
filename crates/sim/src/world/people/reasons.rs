//! Why somebody did what they last did.

use std::sync::Arc;

use crate::prelude::*;
use crate::world::{HooksApp, StateApp};

const KEPT: usize = 8;

pub(super) fn plugin(app: &mut App) {
    app.add_state::<Reasons>().add_inspection(|_, person, inspection| {
        let notes = person.get::<Reasons>().into_iter().flat_map(Reasons::notes);
        inspection.reasons.extend(notes.map(|(time, text)| (*time, text.to_string())));
    });
}

pub type Note = (f32, Arc<str>);

/// The last few decisions and changes of mood, each with its cause. Snapshots share them.
#[derive(Component, Clone, Debug, Default, Serialize)]
pub struct Reasons(Option<Arc<[Note]>>);

impl Reasons {
    /// Adds a note in the form "cause: effect", unless it repeats the last.
    pub fn note(&mut self, time: f64, text: impl AsRef<str>) {
        let (notes, text) = (self.notes(), text.as_ref());
        if notes.last().is_none_or(|(_, last)| **last != *text) {
            let kept = &notes[notes.len().saturating_sub(KEPT - 1)..];
            self.0 = Some(kept.iter().cloned().chain([(time as f32, text.into())]).collect());
        }
    }

    /// Oldest first.
    pub fn notes(&self) -> &[Note] {
        self.0.as_deref().unwrap_or_default()
    }
}
