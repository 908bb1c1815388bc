//! Frames at a steady rate, from steps that need not fall on them.

use throng_model::frame::{Frame, PersonView};

/// Times this close are the same, in seconds.
pub(super) const INSTANT: f64 = 1e-6;

#[derive(Clone)]
pub struct Sampler {
    fps: f64,
    time_step: f64,
    next: u32,
    /// The last step's frame, if the next sample lies between it and the coming one.
    before: Option<Frame>,
}

impl Sampler {
    pub fn new(fps: f64, time_step: f64) -> Self {
        Self { fps, time_step, next: 0, before: None }
    }

    fn due(&self) -> f64 {
        f64::from(self.next) / self.fps
    }

    /// Whether [`take`](Self::take) needs the frame at this time.
    pub fn wants(&self, time: f64) -> bool {
        self.due() < time + self.time_step - INSTANT
    }

    /// The numbered samples up to a step's frame.
    pub fn take(&mut self, frame: &Frame) -> Vec<(u32, Frame)> {
        let mut samples = Vec::new();
        while self.due() < frame.time + INSTANT {
            let time = self.due();
            let people = match self.before.as_ref().filter(|_| time < frame.time - INSTANT) {
                Some(before) => {
                    between(before, frame, (time - before.time) / (frame.time - before.time))
                }
                None => frame.people.clone(),
            };
            samples.push((self.next, Frame { time, people }));
            self.next += 1;
        }
        self.before = self.wants(frame.time).then(|| frame.clone());
        samples
    }
}

/// Those in both frames, part of the way along their step.
fn between(before: &Frame, after: &Frame, share: f64) -> Vec<PersonView> {
    let moved = |person: &PersonView| {
        let earlier =
            before.people[before.people.binary_search_by_key(&person.id, |other| other.id).ok()?];
        Some(PersonView {
            position: earlier.position.lerp(person.position, share),
            height: earlier.height + (person.height - earlier.height) * share as f32,
            ..*person
        })
    };
    after.people.iter().filter_map(moved).collect()
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;

    #[test]
    fn a_steady_walker_is_in_the_right_place_at_any_rate() {
        for fps in [1.0, 10.0, 16.0, 50.0] {
            let mut sampler = Sampler::new(fps, 0.05);
            let mut samples = Vec::new();
            for time in (0..=40).map(|step| f64::from(step) * 0.05) {
                if sampler.wants(time) {
                    let person = PersonView { position: DVec2::X * time, ..PersonView::default() };
                    samples.extend(sampler.take(&Frame { time, people: vec![person] }));
                }
            }
            assert_eq!(samples.len() as f64, 2.0 * fps + 1.0);
            for (index, frame) in samples {
                assert!((frame.people[0].position.x - f64::from(index) / fps).abs() < 1e-9);
            }
        }
    }
}
