//! Where each customer walks or stands.

use glam::Vec2;
use throng_scene::venue::service::Service;

use super::Progress;
use super::round::Customer;
use crate::world::people::{Destination, Intent};
use crate::world::site::{Site, Spot};

/// Places this near are stepped to without a route.
const STEP: f32 = 2.5;
/// People stand still this near their place, and reach their full speed this much farther off.
const SETTLED: f32 = 0.15;
const EASING: f32 = 0.8;
/// The room that a bunch leaves round the desk, or round the last place in line.
const ROOM: f32 = 0.7;

/// `tails` has where each queue ends.
pub fn steer(site: &Site, service: &Service, tails: &[Vec2], customer: &Customer) -> Destination {
    let (place, queue) = (customer.motion.place, usize::from(customer.ticket.queue.unwrap_or(0)));
    let layout = &service.queues[queue];
    let spot = |at| Spot { surface: service.floor, at };
    let walk = |at| Destination::Through(spot(at));
    // One who has a direction and makes no effort holds their place, and does not step aside.
    let stand = |at: Vec2, within: f32, facing: Vec2| {
        let (towards, distance) = (at - place.at).normalize_and_length();
        if distance > STEP || !site.is_clear(place, spot(at)) {
            return walk(at);
        }
        let effort =
            if distance > within { (0.2 + (distance - within) / EASING).min(1.0) } else { 0.0 };
        let direction =
            if effort > 0.0 { towards } else { facing.normalize_or(customer.motion.heading) };
        Destination::Steer(Intent { direction, effort, remaining: distance + customer.rank as f32 })
    };
    match customer.ticket.progress {
        // Even an empty line is entered from behind, as it may be between ropes.
        Progress::Approaching => walk(match layout.places[..] {
            [head, second, ..] if tails[queue] == head => head.move_towards(second, ROOM),
            _ => tails[queue],
        }),
        Progress::Bunched => stand(tails[queue], ROOM, tails[queue] - place.at),
        Progress::Filed(_) => {
            let own = layout.places[customer.rank];
            let before =
                customer.rank.checked_sub(1).map_or(layout.desk, |rank| layout.places[rank]);
            stand(own, SETTLED, before - own)
        }
        Progress::Called { lane, .. } | Progress::Served { lane, .. } => {
            stand(service.lanes[usize::from(lane)].desk, SETTLED, Vec2::ZERO)
        }
        Progress::Departing { to, .. } => walk(to),
        // They carry on for the one beat until they know where to go next.
        Progress::Done | Progress::GaveUp => {
            let (direction, speed) = customer.motion.velocity.normalize_and_length();
            Destination::Steer(Intent { direction, effort: speed.min(1.0), remaining: speed })
        }
    }
}
