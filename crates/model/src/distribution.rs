//! Quantities that differ from person to person.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::random::Stream;

/// In m/s: about the slow end of what IMO 1533 gives for people with impaired mobility.
const SLOWEST_WALK: f32 = 0.45;

/// How a quantity is spread over people.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Distribution {
    /// The same for everyone.
    Fixed(f32),
    /// Even between two values.
    Uniform(f32, f32),
    /// By mean and standard deviation, cut off at three deviations.
    Normal(f32, f32),
    /// By the mean and standard deviation of its natural logarithm.
    LogNormal(f32, f32),
    /// By mean.
    Exponential(f32),
}

impl Default for Distribution {
    fn default() -> Self {
        Self::Fixed(0.0)
    }
}

impl Distribution {
    /// Draws a value, again if it falls outside `limits`.
    pub fn draw(self, stream: &mut Stream, limits: RangeInclusive<f32>) -> f32 {
        let mut draws = (0..64).filter_map(|_| self.draw_once(stream));
        let allowed = draws.find(|value| limits.contains(value));
        allowed.unwrap_or_else(|| self.typical().clamp(*limits.start(), *limits.end()))
    }

    /// The speeds that can be drawn. The tails of a distribution with no ends of its own would give
    /// a few people a crawl or a sprint, and the slowest sets the time of a whole evacuation.
    pub fn plausible_speeds(self) -> RangeInclusive<f32> {
        let typical = self.typical();
        let slowest = (typical / 2.0).min(SLOWEST_WALK);
        match self {
            Self::Fixed(_) | Self::Uniform(..) => 0.0..=f32::INFINITY,
            // Cut alike at both ends, which keeps the mean.
            Self::Normal(..) => slowest..=2.0 * typical - slowest,
            Self::LogNormal(..) | Self::Exponential(_) => slowest..=2.0 * typical,
        }
    }

    fn draw_once(self, stream: &mut Stream) -> Option<f32> {
        Some(match self {
            Self::Fixed(value) => value,
            Self::Uniform(low, high) => stream.between(low, high),
            Self::Normal(mean, deviation) => {
                mean + deviation * Some(stream.normal()).filter(|z| z.abs() <= 3.0)?
            }
            Self::LogNormal(mean, deviation) => libm::expf(mean + deviation * stream.normal()),
            Self::Exponential(mean) => mean * stream.exponential(),
        })
    }

    /// The mean, or the median of a log-normal.
    pub fn typical(self) -> f32 {
        match self {
            Self::Fixed(value) | Self::Normal(value, _) | Self::Exponential(value) => value,
            Self::Uniform(low, high) => (low + high) / 2.0,
            Self::LogNormal(mean, _) => libm::expf(mean),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_have_the_mean_and_spread_asked_for() {
        let cases = [
            (Distribution::Uniform(1.0, 2.0), 1.5, 0.2887),
            (Distribution::Normal(1.34, 0.26), 1.34, 0.2565),
            (Distribution::LogNormal(0.0, 0.5), 1.1331, 0.6039),
            (Distribution::Exponential(2.0), 2.0, 2.0),
        ];
        for (distribution, mean, deviation) in cases {
            let mut stream = Stream::new(1, "test");
            let draws: Vec<f32> =
                (0..40_000).map(|_| distribution.draw(&mut stream, 0.0..=1e3)).collect();
            let found = draws.iter().sum::<f32>() / 40_000.0;
            let spread = draws.iter().map(|x| (x - found).powi(2)).sum::<f32>() / 40_000.0;
            assert!((found / mean - 1.0).abs() < 0.02, "{distribution:?}: {found}");
            assert!((spread.sqrt() / deviation - 1.0).abs() < 0.03, "{distribution:?}");
        }
    }
}
