//! Which queue somebody picks, and when they change.

use glam::FloatExt;

use super::{Progress, Round};
use crate::world::people::Body;

/// The seconds between one person's looks at the other queues.
const GLANCE: f32 = 2.0;
/// The wait that people expect, in seconds, of a queue with no open lane.
const SHUT: f32 = 1e5;

impl Round<'_> {
    /// The seconds that somebody expects to wait behind `ahead` others.
    fn wait(&self, queue: usize, ahead: usize) -> f32 {
        let turns = ahead as f32 * self.turn();
        match self.queues[queue].open_lanes {
            0 => SHUT + turns,
            lanes => turns / lanes as f32,
        }
    }

    /// About how long each person takes up a lane, stepping up included.
    fn turn(&self) -> f32 {
        self.service.time.typical() + 1.0
    }

    pub(super) fn pick_queue(&mut self, index: usize) {
        let customer = &self.customers[index];
        let (ticket, own) = (customer.ticket, customer.ticket.queue.map(usize::from));
        let is_looking = customer.person.is_turn(self.clock.tick, self.clock.beats_in(GLANCE));
        if ticket.has_turn() || own.is_some() && !is_looking {
            return;
        }
        let cost = |queue: usize, ahead| {
            self.wait(queue, ahead) + customer.distance(self.tail(queue)) / Body::TYPICAL.speed
        };
        let to_beat = own.map_or(f32::INFINITY, |own| match ticket.is_waiting() {
            true => {
                self.wait(own, customer.rank + 1)
                    - self.turn() * self.rules.loyalty.lerp(1.0, customer.impatience.min(1.0))
            }
            false => cost(own, self.queues[own].picked.saturating_sub(1)) - self.turn(),
        });
        // Nobody climbs out of a railed line while it still moves.
        let is_free = |queue| {
            !ticket.is_waiting()
                || to_beat > SHUT / 2.0
                || self.can_walk(customer, self.tail(queue))
        };
        let others = (0..self.queues.len()).filter(|&queue| Some(queue) != own);
        let better = others
            .map(|queue| (queue, cost(queue, self.queues[queue].picked)))
            .filter(|&(queue, cost)| cost < to_beat && is_free(queue));
        let Some((best, _)) = better.min_by(|a, b| a.1.total_cmp(&b.1)) else {
            return;
        };
        own.into_iter().for_each(|own| self.queues[own].picked -= 1);
        self.queues[best].picked += 1;
        let customer = &mut self.customers[index];
        (customer.ticket.queue, customer.ticket.progress) =
            (Some(best as u8), Progress::Approaching);
        if ticket.is_waiting() {
            self.counter.tally.switched += 1;
            customer.news = Some("changing to a quicker queue");
        }
    }
}
