//! When the people of a group are due.

use std::sync::Arc;

use throng_model::random::Stream;

use super::checker::{Checker, LATEST};

/// Times are from the group's start, and rates are in persons a second.
#[derive(Clone, Debug)]
pub enum Timing {
    AtOnce,
    Steady(f64),
    /// A Poisson process of this rate.
    Random(f64),
    /// At random, in proportion to a line through these times and levels.
    Profile(Arc<[(f64, f64)]>),
    /// Loads of people, each by its time and count, who step off at a rate.
    Trains(Arc<[(f64, u32)]>, f64),
}

impl Timing {
    /// When each of `count` people is due, ascending. Empty where the time follows from their number.
    pub fn times(&self, count: u32, stream: &mut Stream) -> Vec<f64> {
        let mut times: Vec<f64> = match self {
            Self::AtOnce | Self::Steady(_) => Vec::new(),
            Self::Random(rate) => {
                let gaps = (0..count).map(|_| f64::from(stream.exponential()) / rate);
                running_sums(gaps).collect()
            }
            Self::Profile(levels) => {
                let areas: Vec<f64> =
                    running_sums(levels.windows(2).map(|ends| area(ends[0], ends[1]))).collect();
                let draw = |_| {
                    let share = f64::from(stream.uniform()) * areas[areas.len() - 1];
                    let span = areas.partition_point(|&sum| sum <= share);
                    time_between(levels[span], levels[span + 1], stream.uniform().into())
                };
                (0..count).map(draw).collect()
            }
            Self::Trains(loads, rate) => {
                let alight =
                    |&(at, load): &(f64, u32)| (0..load).map(move |n| at + f64::from(n) / rate);
                loads.iter().flat_map(alight).take(count as usize).collect()
            }
        };
        times.sort_by(f64::total_cmp);
        times
    }
}

fn running_sums(values: impl Iterator<Item = f64>) -> impl Iterator<Item = f64> {
    values.scan(0.0, |sum, value| {
        *sum += value;
        Some(*sum)
    })
}

fn area((start, first): (f64, f64), (end, last): (f64, f64)) -> f64 {
    (end - start) * (first + last) / 2.0
}

/// The time by which `share` of the area under a straight line has passed.
fn time_between((start, first): (f64, f64), (end, last): (f64, f64), share: f64) -> f64 {
    let level = (first * first + share * (last * last - first * first)).sqrt();
    start + (end - start) * share * (first + last) / (first + level).max(f64::MIN_POSITIVE)
}

impl Checker {
    pub(super) fn rate(&mut self, rate: f64) -> f64 {
        self.within("rate", rate, 1.0 / LATEST..=1e6)
    }

    pub(super) fn profile(&mut self, levels: &[(f64, f64)]) -> Timing {
        let before = self.errors();
        let levels = self.each("levels", levels, |check, &(at, level)| {
            (check.seconds("", at), check.within("", level, 0.0..=1e9))
        });
        if self.errors() > before {
            return Timing::AtOnce;
        }
        if !levels.is_sorted_by_key(|&(at, _)| at) {
            self.error("levels", "the times must be in order");
        } else if !levels.windows(2).any(|ends| area(ends[0], ends[1]) > 1e-9) {
            self.error("levels", "a profile needs two different times, and a level above 0");
        }
        Timing::Profile(levels.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn share_before(times: &[f64], time: f64) -> f64 {
        times.partition_point(|&other| other < time) as f64 / times.len() as f64
    }

    #[test]
    fn arrivals_follow_a_profile_through_its_slopes_and_its_pause() {
        let levels =
            [(0.0, 0.0), (100.0, 2.0), (100.0, 0.0), (200.0, 0.0), (200.0, 1.0), (300.0, 1.0)];
        let times = Timing::Profile(levels.into()).times(20_000, &mut Stream::new(1, "test"));
        for (time, share) in
            [(50.0, 0.125), (100.0, 0.5), (200.0, 0.5), (250.0, 0.75), (300.0, 1.0)]
        {
            assert!((share_before(&times, time) - share).abs() < 0.01, "at {time}");
        }
    }

    #[test]
    fn random_arrivals_have_exponential_gaps() {
        let times = Timing::Random(2.0).times(20_000, &mut Stream::new(1, "test"));
        let long = times.windows(2).filter(|pair| pair[1] - pair[0] > 0.5).count();
        assert!((times[19_999] / 10_000.0 - 1.0).abs() < 0.02);
        assert!((long as f64 / 20_000.0 - 0.368).abs() < 0.01);
    }

    #[test]
    fn trains_that_overlap_unload_together() {
        let trains = Timing::Trains([(10.0, 2), (0.0, 1), (10.25, 2)].into(), 2.0);
        assert_eq!(trains.times(5, &mut Stream::new(1, "test")), [0.0, 10.0, 10.25, 10.5, 10.75]);
    }
}
