//! Measuring a simulated crowd, whose people have groups and personalities.

use std::collections::BTreeSet;

use bevy_platform::collections::HashMap;
use throng_model::Figures;
use throng_model::frame::Frame;
use throng_model::summary::Departure;
use throng_scene::measure::Measure;

use super::{Gauges, Sighting};
use crate::sketch::{Sketch, name_in};

#[derive(Clone)]
pub struct Meter {
    gauges: Gauges,
    groups: Vec<String>,
    personalities: Vec<String>,
    /// Each person's group and personality.
    kinds: HashMap<u32, [u32; 2]>,
    departures_seen: usize,
}

impl Meter {
    pub fn new(measures: &[Measure], sketch: &Sketch) -> Self {
        Self {
            gauges: Gauges::new(measures),
            groups: sketch.groups.clone(),
            personalities: sketch.personalities.clone(),
            kinds: HashMap::default(),
            departures_seen: 0,
        }
    }

    /// Takes a frame and all departures up to it, as a person's last step is in no frame.
    pub fn observe(&mut self, frame: &Frame, departures: &[Departure]) {
        let mut people = Vec::with_capacity(frame.people.len());
        for person in &frame.people {
            self.kinds.entry(person.id.0).or_insert([person.group, person.personality]);
            people.push(Sighting {
                id: person.id.0,
                surface: Some(person.surface as usize),
                at: person.position,
            });
        }
        // On no floor, they still cross a line but no longer stand in an area.
        let new = &departures[std::mem::replace(&mut self.departures_seen, departures.len())..];
        people.extend(new.iter().map(|left| Sighting {
            id: left.id.0,
            surface: None,
            at: left.position,
        }));
        self.gauges.observe(frame.time, &people);
    }

    pub fn people(&self) -> usize {
        self.kinds.len()
    }

    pub fn report(&self, figures: &mut Figures) {
        self.gauges.report(figures);
        let branches = [("groups", &self.groups), ("personalities", &self.personalities)];
        for (kind, (branch, names)) in branches.into_iter().enumerate() {
            for index in self.kinds.values().map(|kinds| kinds[kind]).collect::<BTreeSet<_>>() {
                let among = |id| self.kinds.get(&id).is_some_and(|kinds| kinds[kind] == index);
                self.gauges.report_among(&[branch, name_in(names, index)], &among, figures);
            }
        }
    }
}
