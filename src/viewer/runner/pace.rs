//! Keeps simulated time in step with the clock, and measures how well that goes.

/// Real seconds of arrears that are made up. Any more are let go.
const PATIENCE: f64 = 0.25;
/// Real seconds over which the speed is measured.
const WINDOW: f64 = 1.0;

pub struct Pace {
    speed: f64,
    time_step: f64,
    /// Simulated seconds that are due.
    owed: f64,
    /// Real and simulated seconds since the last measurement.
    tally: (f64, f64),
    pub measured: Option<f64>,
}

impl Pace {
    pub fn new(speed: f64, time_step: f64) -> Self {
        Self { speed, time_step, owed: 0.0, tally: (0.0, 0.0), measured: None }
    }

    /// Forgets the past, and goes on at `speed` if one is given.
    pub fn restart(&mut self, speed: Option<f64>) {
        *self = Self::new(speed.unwrap_or(self.speed), self.time_step);
    }

    /// Notes that real time has passed, in which `steps` were taken.
    pub fn pass(&mut self, seconds: f64, steps: u64) {
        let done = steps as f64 * self.time_step;
        self.owed =
            (self.owed + seconds * self.speed - done).min(PATIENCE * self.speed + self.time_step);
        self.tally = (self.tally.0 + seconds, self.tally.1 + done);
        if self.tally.0 >= WINDOW && steps > 0 {
            let (real, simulated) = std::mem::take(&mut self.tally);
            self.measured = Some(simulated / real);
        }
    }

    pub fn steps_due(&self) -> u64 {
        (self.owed / self.time_step) as u64
    }

    /// Real seconds until a step is due.
    pub fn wait(&self) -> f64 {
        ((self.time_step - self.owed) / self.speed).max(0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays for ten real seconds, with steps that each take `cost`.
    fn play(speed: f64, cost: f64) -> Pace {
        let (mut pace, mut clock) = (Pace::new(speed, 0.05), 0.0);
        while clock < 10.0 {
            let steps = pace.steps_due().min(1);
            let seconds = if steps == 0 { pace.wait() + 1e-6 } else { cost };
            pace.pass(seconds, steps);
            clock += seconds;
        }
        pace
    }

    #[test]
    fn a_quick_simulation_keeps_the_speed_that_is_asked_for() {
        for speed in [0.25, 1.0, 8.0] {
            assert!((play(speed, 0.001).measured.unwrap() / speed - 1.0).abs() < 0.02);
        }
    }

    #[test]
    fn a_slow_one_reports_what_it_reaches_and_builds_up_no_debt() {
        let pace = play(4.0, 0.1);
        assert!((pace.measured.unwrap() - 0.5).abs() < 0.02);
        assert!(pace.steps_due() <= 21);
    }
}
