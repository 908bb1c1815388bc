//! Queues. Who stands where is worked out anew in each beat from each person's ticket, so one who
//! is sent away or goes down leaves nothing behind.

mod report;
mod round;
mod steering;
mod ticket;

use throng_model::distribution::Distribution;
use throng_model::emotion::Pair;
use throng_model::frame::Posture;
use throng_model::intervention::Intervention;
use throng_scene::Scene;
use throng_scene::checker::LATEST;
use throng_scene::venue::service::Service;

use crate::behaviour::{Priority, Proposal, Proposals};
use crate::prelude::*;
use crate::world::people::ServedAt;
pub use ticket::Ticket;

use super::visitor::{Attendance, Visitor};
use crate::world::people::{
    Conditions, Itinerary, Locomotion, Motion, Person, Reasons, Situation, Stimuli, Target,
};
use crate::world::site::Site;
use crate::world::{ActiveScene, BeatClock, HooksApp, SnapshotApp};
use report::Tally;
use round::{Customer, Round};
use ticket::Progress;

pub(super) fn plugin(app: &mut App) {
    let staff = |service: &Service| Counter {
        open: service.lanes.iter().map(|lane| !lane.shut).collect(),
        lengths: vec![0; service.queues.len()],
        ..Default::default()
    };
    let counters =
        Counters(app.world().resource::<ActiveScene>().venue.services.iter().map(staff).collect());
    app.insert_resource(counters)
        .snapshot_resource::<Counters>(|counters| size_of_val(&counters.0[..]))
        .on_intervention(switch_lane)
        .add_props(report::draw_lanes)
        .add_scenery(report::draw_lines)
        .add_figures(report::figures);
}

/// By service.
#[derive(Resource, Clone)]
pub(super) struct Counters(Vec<Counter>);

#[derive(Clone, Default)]
struct Counter {
    /// By lane.
    open: Vec<bool>,
    /// By queue, how many wait.
    lengths: Vec<usize>,
    /// The last number given to somebody who took a place in line.
    number: u32,
    tally: Tally,
}

fn switch_lane(world: &mut World, intervention: &Intervention) {
    if let Intervention::OpenLane(name, lane) | Intervention::CloseLane(name, lane) = intervention
        && let Some(service) = world.resource::<ActiveScene>().names.index("service", name)
    {
        world.resource_mut::<Counters>().0[service].open[*lane as usize - 1] =
            matches!(intervention, Intervention::OpenLane(..));
    }
}

type Attendee = (
    (Entity, &'static Person, &'static Motion, &'static Locomotion),
    (&'static mut Visitor, &'static mut Itinerary, &'static mut Reasons),
    (&'static mut Proposals, &'static mut Conditions, &'static mut Stimuli, &'static mut ServedAt),
);

pub(super) fn attend(
    (scene, site, clock, parameters): (Res<ActiveScene>, Res<Site>, Res<BeatClock>, Res<Tuning>),
    mut counters: ResMut<Counters>,
    mut people: Query<Attendee>,
) {
    let (services, rules, now) = (&scene.venue.services, &parameters.venue, clock.time());
    let mut customers = Vec::new();
    for ((entity, person, motion, locomotion), (visitor, ..), _) in &people {
        if let Attendance::Ticket(ticket) = visitor.attendance
            && locomotion.posture != Posture::Down
        {
            let impatience = ticket.joined.map_or(0.0, |joined| {
                let service = &services[usize::from(ticket.service)];
                (now as f32 - joined) / patience(&scene, service, person, visitor, rules.patience)
            });
            customers.push(Customer {
                entity,
                person: *person,
                motion: *motion,
                ticket,
                visit: visitor.services_done,
                impatience,
                rank: 0,
                news: None,
            });
        }
    }
    customers.sort_unstable_by_key(|customer| (customer.ticket.service, customer.person.id));
    let mut rest = &mut customers[..];
    for (index, (service, counter)) in services.iter().zip(&mut counters.0).enumerate() {
        let own;
        (own, rest) = rest.split_at_mut(
            rest.partition_point(|customer| usize::from(customer.ticket.service) == index),
        );
        let tails = Round::new(service, counter, &site, &clock, rules, own).play();
        let mut is_serving = vec![false; service.queues.len()];
        for customer in own.iter() {
            if let Progress::Served { lane, .. } = customer.ticket.progress {
                is_serving[service.lanes[usize::from(lane)].queue] = true;
            }
        }
        for customer in own {
            let (
                _,
                (mut visitor, mut itinerary, mut reasons),
                (mut proposals, mut conditions, mut stimuli, mut served),
            ) = people.get_mut(customer.entity).expect("customers are people");
            let destination = steering::steer(&site, service, &tails, customer);
            proposals.offer(
                Proposal::new(Priority::VENUE, destination, customer.ticket.reason()).under_way(),
            );
            if customer.ticket.progress == Progress::Bunched {
                conditions.push =
                    conditions.push.max(rules.bunch_urge * customer.impatience.min(1.0));
            }
            if customer.ticket.is_waiting() {
                stimuli.add(Situation::Waiting, customer.impatience.min(1.0) * clock.dt());
            }
            let is_in_queue = customer.ticket.progress != Progress::Approaching;
            if customer
                .ticket
                .queue
                .is_some_and(|queue| is_in_queue && is_serving[usize::from(queue)])
            {
                served.0 = now as f32;
            }
            if let Some(news) = customer.news {
                reasons.note(now, format!("{}: {news}", service.name));
            }
            conclude(service, customer, &mut visitor, &mut itinerary);
        }
    }
}

/// The seconds after which somebody is wholly impatient. Those who anger readily last less long.
fn patience(
    scene: &Scene,
    service: &Service,
    person: &Person,
    visitor: &Visitor,
    usual: f32,
) -> f32 {
    let draw = |given: Distribution| {
        given.draw(
            &mut person.stream_on("patience", visitor.services_done.into()),
            1.0..=LATEST as f32,
        )
    };
    let anger =
        scene.personalities[person.personality as usize].temperament.reactivity[Pair::Anger];
    service.patience.map_or(usual, draw) / anger.max(0.1)
}

/// Keeps the ticket of one who is not yet done, or moves them on to what follows.
fn conclude(
    service: &Service,
    customer: &Customer,
    visitor: &mut Visitor,
    itinerary: &mut Itinerary,
) {
    let ticket = customer.ticket;
    let is_picked = |&(_, share): &(usize, f32)| customer.stream("second check").uniform() < share;
    visitor.attendance = match ticket.progress {
        Progress::Done => match service.second_check.filter(is_picked) {
            Some((second, _)) => Attendance::Ticket(Ticket::new(second, ticket.is_trip)),
            None => {
                visitor.passed += u8::from(!ticket.is_trip);
                Attendance::Undecided
            }
        },
        Progress::GaveUp if ticket.is_trip => Attendance::Undecided,
        Progress::GaveUp => {
            *itinerary =
                Itinerary::Leaving(service.turn_back.map_or(Target::AnyExit, Target::Exit));
            Attendance::Dismissed
        }
        _ => return visitor.attendance = Attendance::Ticket(ticket),
    };
    visitor.services_done = visitor.services_done.wrapping_add(1);
}
