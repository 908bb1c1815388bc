//! Everyone's positions at a steady rate: the rows of `throng run --trajectories`, in memory.

use std::sync::Arc;

use glam::DVec2;
use throng_analysis::Sampler;
use throng_model::frame::{Frame, PersonView};

use crate::columns::{Column, Columns};

struct Row {
    id: u32,
    frame: u32,
    at: DVec2,
    height: f32,
    speed: f32,
    surface: u32,
    group: u32,
}

#[derive(Clone)]
pub struct Tracks {
    pub fps: f64,
    sampler: Sampler,
    /// Snapshots share them.
    frames: Vec<Arc<[Row]>>,
}

impl Tracks {
    pub fn new(fps: f64, time_step: f64) -> Self {
        Self { fps, sampler: Sampler::new(fps, time_step), frames: Vec::new() }
    }

    pub fn wants(&self, time: f64) -> bool {
        self.sampler.wants(time)
    }

    pub fn take(&mut self, frame: &Frame) {
        for (frame, sample) in self.sampler.take(frame) {
            let row = |person: &PersonView| Row {
                id: person.id.0,
                frame,
                at: person.position,
                height: person.height,
                speed: person.velocity.length(),
                surface: person.surface,
                group: person.group,
            };
            self.frames.push(sample.people.iter().map(row).collect());
        }
    }

    pub fn columns(&self) -> Columns {
        let rows = || self.frames.iter().flat_map(|frame| frame.iter());
        let whole = |of: fn(&Row) -> u32| Column::Whole(rows().map(|row| of(row).into()).collect());
        let real = |of: fn(&Row) -> f64| Column::Real(rows().map(of).collect());
        Columns(vec![
            ("id", whole(|row| row.id)),
            ("frame", whole(|row| row.frame)),
            ("x", real(|row| row.at.x)),
            ("y", real(|row| row.at.y)),
            ("z", real(|row| row.height.into())),
            ("speed", real(|row| row.speed.into())),
            ("floor", whole(|row| row.surface)),
            ("group", whole(|row| row.group)),
        ])
    }
}
