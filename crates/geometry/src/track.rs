//! Things whose whereabouts are known ahead of time.

use glam::Vec2;

use super::{Footprint, Segment};

/// Where something is at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stop {
    pub time: f32,
    pub at: Vec2,
    /// The surface that it is on until the next stop.
    pub surface: u32,
}

/// What happens after the last stop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Stays,
    Leaves,
    /// It leaves, and does the same again this many seconds after each start.
    Repeats(f32),
}

/// A body that appears at its first stop and goes evenly from each to the next.
#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    stops: Vec<Stop>,
    /// The distance travelled by each stop.
    travelled: Vec<f32>,
    ending: Ending,
    half: Vec2,
    rounding: f32,
    top_speed: f32,
}

impl Track {
    /// A box of `size`, its length along its way. There must be a stop, and times must rise.
    pub fn of_box(stops: Vec<Stop>, ending: Ending, size: Vec2) -> Self {
        let (mut travelled, mut top_speed) = (vec![0.0], 0.0_f32);
        for (index, leg) in stops.windows(2).enumerate() {
            let length = leg[0].at.distance(leg[1].at);
            travelled.push(travelled[index] + length);
            top_speed = top_speed.max(length / (leg[1].time - leg[0].time));
        }
        Self { stops, travelled, ending, half: size / 2.0, rounding: 0.0, top_speed }
    }

    pub fn of_disc(stops: Vec<Stop>, ending: Ending, radius: f32) -> Self {
        Self { rounding: radius, ..Self::of_box(stops, ending, Vec2::ZERO) }
    }

    pub fn top_speed(&self) -> f32 {
        self.top_speed
    }

    /// The time from which nothing about it changes; infinity if it repeats.
    pub fn settles_at(&self) -> f32 {
        match self.ending {
            Ending::Repeats(_) => f32::INFINITY,
            Ending::Stays | Ending::Leaves => self.last().time,
        }
    }

    /// Its surface and footprint at `time`, if it is there then.
    #[inline]
    pub fn at(&self, time: f32) -> Option<(u32, Footprint)> {
        let (first, last) = (self.stops[0].time, self.last().time);
        let time = match self.ending {
            Ending::Repeats(period) if time > first => first + (time - first) % period,
            Ending::Stays => time.min(last),
            _ => time,
        };
        if time < first || time > last {
            return None;
        }
        let from = self.stops.partition_point(|stop| stop.time <= time) - 1;
        let to = (from + 1).min(self.stops.len() - 1);
        let (start, end) = (self.stops[from], self.stops[to]);
        let fraction = (time - start.time) / (end.time - start.time).max(1e-6);
        let travelled =
            self.travelled[from] + (self.travelled[to] - self.travelled[from]) * fraction;
        let footprint = Footprint {
            centre: Segment::new(start.at, end.at).at(fraction),
            forward: self.forward(travelled),
            half: self.half,
            rounding: self.rounding,
        };
        Some((start.surface, footprint))
    }

    /// Whether it might come within `reach` of `point` in the `seconds` after `time`.
    #[inline]
    pub fn may_near(&self, point: Vec2, reach: f32, time: f32, seconds: f32) -> bool {
        let reach = reach + self.half.length() + self.rounding + self.top_speed * seconds;
        let is_near = |at: Vec2| at.distance_squared(point) <= reach * reach;
        let may_appear = matches!(self.ending, Ending::Repeats(_)) || time < self.stops[0].time;
        (may_appear && is_near(self.stops[0].at))
            || self.at(time).is_some_and(|(_, now)| is_near(now.centre))
    }

    /// Where it will be over the `seconds` after `time`; none if it is away for all of them.
    pub fn forecast(&self, time: f32, seconds: f32) -> Option<Forecast> {
        let count = (self.top_speed * seconds).ceil().clamp(12.0, 64.0);
        let interval = seconds / count;
        let moments = (0..=count as u32).map(|index| index as f32 * interval);
        let bodies: Vec<_> =
            moments.filter_map(|ahead| Some((ahead, self.at(time + ahead)?.1))).collect();
        (!bodies.is_empty()).then_some(Forecast {
            surface: self.stops[0].surface,
            bodies,
            interval,
        })
    }

    fn last(&self) -> Stop {
        self.stops[self.stops.len() - 1]
    }

    /// From the point on the path half a length behind to the one ahead, so it swings round corners.
    fn forward(&self, travelled: f32) -> Vec2 {
        if self.half == Vec2::ZERO {
            return Vec2::X;
        }
        let [back, front] = [-self.half.x, self.half.x].map(|ahead| self.along(travelled + ahead));
        (front - back).normalize_or(Vec2::X)
    }

    fn along(&self, travelled: f32) -> Vec2 {
        match self.travelled.partition_point(|&before| before <= travelled) {
            0 => self.stops[0].at,
            to if to == self.stops.len() => self.last().at,
            to => {
                let (start, end) = (self.travelled[to - 1], self.travelled[to]);
                Segment::new(self.stops[to - 1].at, self.stops[to].at)
                    .at((travelled - start) / (end - start))
            }
        }
    }
}

/// Where a body that keeps to one surface will be, at even times from now.
pub struct Forecast {
    pub surface: u32,
    /// Each with the seconds until then. There is at least one.
    pub bodies: Vec<(f32, Footprint)>,
    pub interval: f32,
}

impl Forecast {
    /// The centre and radius of a circle around all of it.
    pub fn circle(&self) -> (Vec2, f32) {
        let centre = self.bodies[self.bodies.len() / 2].1.centre;
        let reaches =
            self.bodies.iter().map(|(_, body)| body.centre.distance(centre) + body.reach());
        (centre, reaches.fold(0.0, f32::max))
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    /// East for 10 m, a pause, then north for 10 m.
    fn van(ending: Ending) -> Track {
        let stops = [(5.0, 0.0, 0.0), (10.0, 10.0, 0.0), (12.0, 10.0, 0.0), (17.0, 10.0, 10.0)];
        let stops = stops.map(|(time, x, y)| Stop { time, at: vec2(x, y), surface: 0 });
        Track::of_box(stops.to_vec(), ending, vec2(4.0, 2.0))
    }

    #[test]
    fn a_body_keeps_its_timetable_and_swings_round_corners() {
        let at = |time| van(Ending::Leaves).at(time).map(|(_, body)| (body.centre, body.forward));
        assert_eq!(at(4.9), None);
        assert_eq!(at(7.5), Some((vec2(5.0, 0.0), Vec2::X)));
        assert_eq!(at(11.0), Some((vec2(10.0, 0.0), Vec2::ONE.normalize())));
        assert_eq!(at(17.0), Some((vec2(10.0, 10.0), Vec2::Y)));
        assert_eq!(at(17.1), None);
    }

    #[test]
    fn after_its_last_stop_a_body_stays_or_comes_again() {
        assert_eq!(van(Ending::Stays).at(99.0), van(Ending::Leaves).at(17.0));
        assert_eq!(van(Ending::Repeats(20.0)).at(22.0), None);
        assert_eq!(van(Ending::Repeats(20.0)).at(47.5), van(Ending::Leaves).at(7.5));
    }

    #[test]
    fn clearance_is_measured_from_the_nearest_side_or_corner() {
        let (_, body) = van(Ending::Stays).at(17.0).unwrap();
        assert_eq!(body.clearance(vec2(13.0, 11.0)), (2.0, Vec2::X));
        assert_eq!(body.clearance(vec2(9.5, 10.0)), (-0.5, Vec2::NEG_X));
        assert_eq!(body.clearance(vec2(14.0, 16.0)), (5.0, vec2(0.6, 0.8)));
    }
}
