//! Keeping out of the way of a body that gives way to nobody.

use glam::Vec2;
use throng_geometry::Footprint;
use throng_geometry::track::Forecast;

/// A turn of a sixteenth of a circle: the directions that are tried lie this far apart.
const TURN: Vec2 = Vec2::new(0.923_879_5, 0.382_683_43);

/// What a metre too near for a second counts for, against a change of velocity in m/s.
const DREAD: f32 = 20.0;

/// Coming too near at all is as bad as coming this many metres nearer still.
const GRAZE: f32 = 0.5;

/// What a change from the present velocity counts for, so that people keep to the side they chose.
const HABIT: f32 = 0.3;

/// People start to go round a standing body this many metres before it.
const ROUNDING: f32 = 3.0;

/// Nobody is taken to walk faster than this towards a body, in metres a second.
pub const BRISK: f32 = 2.0;

/// Somebody who may have to give way.
pub struct Pedestrian {
    pub at: Vec2,
    pub velocity: Vec2,
    pub preferred: Vec2,
    /// The seconds after which their preferred velocity would bring them to a stop.
    pub arrives_in: f32,
    /// How fast they can step aside.
    pub speed: f32,
    /// How far they want their centre from the body.
    pub room: f32,
}

/// The velocity nearest the preferred one that keeps clear, if that one does not.
/// `can_go` says whether a straight walk between two points is free of walls.
pub fn dodge(
    forecast: &Forecast,
    walker: &Pedestrian,
    can_go: impl Fn(Vec2, Vec2) -> bool,
) -> Option<Vec2> {
    let (first, last) = (forecast.bodies[0], forecast.bodies[forecast.bodies.len() - 1]);
    if first.0 == 0.0 && forecast.bodies.len() > 1 && first.1 == last.1 {
        return go_round(&first.1, walker, can_go);
    }
    let at_preferred = intrusion(forecast, walker, walker.preferred, walker.arrives_in);
    if at_preferred == 0.0 {
        return None;
    }
    let ahead = walker.preferred.normalize_or(first.1.forward);
    let directions =
        std::iter::successors(Some(ahead), |direction| Some(TURN.rotate(*direction))).take(16);
    let velocities =
        directions.flat_map(|direction| [1.0, 0.5].map(|share| direction * walker.speed * share));
    let bother = |velocity: Vec2| {
        velocity.distance(walker.preferred) + HABIT * velocity.distance(walker.velocity)
    };
    let mut best = (bother(walker.preferred) + DREAD * at_preferred, walker.preferred);
    for velocity in velocities.chain([Vec2::ZERO]) {
        if bother(velocity) < best.0 {
            let score =
                bother(velocity) + DREAD * intrusion(forecast, walker, velocity, f32::INFINITY);
            if score < best.0 && can_go(walker.at, walker.at + velocity * 0.5) {
                best = (score, velocity);
            }
        }
    }
    Some(best.1)
}

/// How much too near a velocity leads if kept for `seconds`, summed over time. The far future counts for less.
#[inline]
fn intrusion(forecast: &Forecast, walker: &Pedestrian, velocity: Vec2, seconds: f32) -> f32 {
    let too_near = |&(ahead, body): &(f32, Footprint)| {
        let depth = walker.room - body.clearance(walker.at + velocity * ahead.min(seconds)).0;
        if depth > 0.0 { (GRAZE + depth) / (1.0 + ahead) } else { 0.0 }
    };
    forecast.bodies.iter().map(too_near).sum::<f32>() * forecast.interval
}

/// Along the side of a standing body that is in the way, by the shorter way that is not walled off.
fn go_round(
    body: &Footprint,
    walker: &Pedestrian,
    can_go: impl Fn(Vec2, Vec2) -> bool,
) -> Option<Vec2> {
    let ahead = walker.preferred.try_normalize()?;
    let (distance, away) = body.clearance(walker.at);
    let is_blocked = |step: u8| {
        body.clearance(walker.at + ahead * f32::from(step) * ROUNDING / 10.0).0
            < walker.room.min(distance)
    };
    if !(1..=10).any(is_blocked) {
        return None;
    }
    let corners = body.corners(walker.room / 2.0);
    let has_way = |side: f32| {
        let outermost = |a: &Vec2, b: &Vec2| {
            (side * ahead.perp_dot(*a)).total_cmp(&(side * ahead.perp_dot(*b)))
        };
        corners.into_iter().max_by(outermost).is_some_and(|corner| can_go(body.centre, corner))
    };
    let shorter = ahead.perp_dot(walker.at + walker.velocity * HABIT - body.centre).signum();
    let side = [shorter, -shorter].into_iter().find(|&side| has_way(side))?;
    let closing = ((distance - walker.room) / 1.5).clamp(-1.0, 1.0);
    Some((-side * away.perp() - closing * away).normalize() * walker.preferred.length())
}

#[cfg(test)]
mod tests {
    use glam::vec2;
    use throng_geometry::track::{Ending, Stop, Track};

    use super::*;

    fn lorry(stops: &[(f32, f32, f32)]) -> Track {
        let stops = stops.iter().map(|&(time, x, y)| Stop { time, at: vec2(x, y), surface: 0 });
        Track::of_box(stops.collect(), Ending::Stays, vec2(8.0, 2.5))
    }

    /// Walks for 30 s, and gives the end, the least clearance and the westmost x.
    fn walk(track: &Track, from: Vec2, goal: Vec2, west_wall: f32) -> (Vec2, f32, f32) {
        let mut walker = Pedestrian {
            at: from,
            velocity: Vec2::ZERO,
            preferred: Vec2::ZERO,
            arrives_in: 0.0,
            speed: 1.3,
            room: 0.7,
        };
        let (mut least, mut westmost) = (f32::INFINITY, from.x);
        for step in 0..600 {
            let time = step as f32 * 0.05;
            walker.preferred = (goal - walker.at).clamp_length_max(1.3);
            walker.arrives_in = (goal.distance(walker.at) / 1.3).max(1.0);
            let dodge =
                dodge(&track.forecast(time, 4.0).unwrap(), &walker, |_, to| to.x > west_wall);
            walker.velocity = dodge.unwrap_or(walker.preferred);
            walker.at += walker.velocity * 0.05;
            least = least.min(track.at(time).unwrap().1.clearance(walker.at).0);
            westmost = westmost.min(walker.at.x);
        }
        (walker.at, least, westmost)
    }

    #[test]
    fn somebody_who_meets_a_lorry_head_on_or_stands_in_its_way_is_never_touched() {
        let track = lorry(&[(0.0, 40.0, 0.0), (20.0, -60.0, 0.0)]);
        for goal in [vec2(20.0, 0.0), Vec2::ZERO] {
            let (end, least, _) = walk(&track, Vec2::ZERO, goal, f32::MIN);
            assert!(least > 0.4 && end.distance(goal) < 0.1, "{least} m clear, ending at {end}");
        }
    }

    #[test]
    fn a_parked_lorry_is_passed_at_its_nearer_end_unless_a_wall_is_there() {
        let track = lorry(&[(0.0, 0.0, 0.0)]);
        let (from, goal) = (vec2(-1.0, -6.0), vec2(-1.0, 3.0));
        for (wall, goes_west) in [(f32::MIN, true), (-4.1, false)] {
            let (end, least, westmost) = walk(&track, from, goal, wall);
            assert!(least > 0.4 && end.distance(goal) < 0.1, "{least} m clear, ending at {end}");
            assert_eq!(westmost < -4.0, goes_west);
        }
    }
}
