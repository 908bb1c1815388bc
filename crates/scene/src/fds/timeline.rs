//! The times that a slice speaks for.

/// However far apart its frames are, a run speaks for no longer beyond its ends, in seconds.
const MOST_GRACE: f32 = 10.0;

/// Output was switched off if a pause is this many times as long as the intervals around it.
const PAUSE: f32 = 10.0;

#[derive(Debug, Default)]
pub(super) struct Timeline {
    pub first: f32,
    pub last: f32,
    /// The median time between frames; zero if there is only one.
    pub interval: f32,
    /// The frames before and after each pause.
    pub pauses: Vec<(f32, f32)>,
}

impl Timeline {
    /// `times` rise, and there is at least one.
    pub fn new(times: &[f32]) -> Self {
        let pause = |near: &[f32]| {
            let around = (near[1] - near[0]).max(near[3] - near[2]);
            (near[2] - near[1] > (PAUSE * around).max(MOST_GRACE)).then_some((near[1], near[2]))
        };
        let mut intervals: Vec<f32> = times.windows(2).map(|pair| pair[1] - pair[0]).collect();
        intervals.sort_by(f32::total_cmp);
        Self {
            first: times[0],
            last: times[times.len() - 1],
            interval: intervals.get(intervals.len() / 2).copied().unwrap_or(0.0),
            pauses: times.windows(4).filter_map(pause).collect(),
        }
    }

    /// How far `time` is from any that the frames enclose.
    pub fn staleness(&self, time: f32) -> f32 {
        let paused = self.pauses.iter().map(|&(from, to)| (time - from).min(to - time));
        paused.fold((self.first - time).max(time - self.last), f32::max).max(0.0)
    }

    /// `end` is the time of the last frame in the whole run.
    pub fn speaks_for(&self, time: f32, end: f32) -> bool {
        match time < self.first {
            true => self.first - time <= self.interval.min(MOST_GRACE),
            false => self.staleness(time) <= self.interval && time <= end + MOST_GRACE,
        }
    }
}
