//! One person's way through one service.

use glam::Vec2;
use serde::Serialize;

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Ticket {
    pub service: u8,
    /// Whether they came from watching, and are not on their way in.
    pub is_trip: bool,
    /// The queue that they have picked.
    pub queue: Option<u8>,
    pub progress: Progress,
    /// When they first joined a queue of this service.
    pub joined: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Progress {
    Approaching,
    /// In the bunch at a desk, or at the end of a full line.
    Bunched,
    /// In line, ahead of those with higher numbers.
    Filed(u32),
    Called {
        lane: u8,
        at: f32,
    },
    Served {
        lane: u8,
        until: f32,
    },
    /// Clearing the lane, until a time at the latest.
    Departing {
        to: Vec2,
        until: f32,
    },
    Done,
    GaveUp,
}

impl Ticket {
    pub fn new(service: usize, is_trip: bool) -> Self {
        Self {
            service: service as u8,
            is_trip,
            queue: None,
            progress: Progress::Approaching,
            joined: None,
        }
    }

    pub fn is_waiting(&self) -> bool {
        matches!(self.progress, Progress::Bunched | Progress::Filed(_))
    }

    /// The lane that they take up.
    pub fn lane(&self) -> Option<usize> {
        match self.progress {
            Progress::Called { lane, .. } | Progress::Served { lane, .. } => Some(lane.into()),
            _ => None,
        }
    }

    pub fn has_turn(&self) -> bool {
        !self.is_waiting() && self.progress != Progress::Approaching
    }

    /// Whether they have a place of their own, and so no cause to press.
    pub fn is_in_line(&self) -> bool {
        matches!(self.progress, Progress::Filed(_) | Progress::Served { .. })
    }

    pub fn reason(&self) -> &'static str {
        match self.progress {
            Progress::Approaching => "going to a queue",
            _ if self.is_waiting() => "queueing",
            Progress::Called { .. } => "going up to a desk",
            _ => "being served",
        }
    }

    pub fn label(&self) -> &'static str {
        match self.progress {
            Progress::Approaching => "Going to",
            _ if self.is_waiting() => "Queueing for",
            _ => "Being served at",
        }
    }
}
