//! Queues. Who stands where is worked out anew in each step from each person's errand, so one who
//! is sent away or goes down leaves nothing behind.

mod errand;
mod report;
mod round;
mod steering;

use crate::prelude::*;

pub(super) use errand::Errand;
use throng_model::distribution::Distribution;
use throng_model::frame::Posture;
use throng_model::intervention::Intervention;
use throng_scene::Scene;
use throng_scene::checker::LATEST;
use throng_scene::venue::service::Service;

use super::visitor::{Doing, Visitor};
use crate::mind::{Situation, Stimuli};
use crate::people::{
    Carriage, Conditions, Destination, Intent, Itinerary, Motion, Person, Reasons, Target,
};
use crate::site::Site;
use crate::{Clock, HooksApp, Script, SnapshotApp};
use errand::Progress;
use report::Tally;
use round::{Customer, Round};

pub(super) fn plugin(app: &mut App) {
    let staff = |service: &Service| Counter {
        open: service.lanes.iter().map(|lane| !lane.shut).collect(),
        lengths: vec![0; service.queues.len()],
        ..Default::default()
    };
    let counters =
        Counters(app.world().resource::<Script>().venue.services.iter().map(staff).collect());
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
    ticket: u32,
    tally: Tally,
}

fn switch_lane(world: &mut World, intervention: &Intervention) {
    if let Intervention::OpenLane(name, lane) | Intervention::CloseLane(name, lane) = intervention
        && let Some(service) = world.resource::<Script>().names.index("service", name)
    {
        world.resource_mut::<Counters>().0[service].open[*lane as usize - 1] =
            matches!(intervention, Intervention::OpenLane(..));
    }
}

type Attendee = (
    (Entity, &'static Person, &'static Motion, &'static Carriage),
    (&'static mut Visitor, &'static mut Itinerary, &'static mut Reasons),
    (&'static mut Destination, &'static mut Intent, &'static mut Conditions, &'static mut Stimuli),
);

pub(super) fn attend(
    (scene, site, clock, parameters): (Res<Script>, Res<Site>, Res<Clock>, Res<Tuning>),
    mut counters: ResMut<Counters>,
    mut people: Query<Attendee>,
) {
    let (services, rules, now) = (&scene.venue.services, &parameters.venue, clock.time());
    let mut customers = Vec::new();
    for ((entity, person, motion, carriage), (visitor, ..), _) in &people {
        if let Doing::Errand(errand) = visitor.doing
            && carriage.posture != Posture::Down
        {
            let impatience = errand.joined.map_or(0.0, |joined| {
                let service = &services[usize::from(errand.service)];
                (now as f32 - joined) / patience(&scene, service, person, visitor, rules.patience)
            });
            customers.push(Customer {
                entity,
                person: *person,
                motion: *motion,
                errand,
                visit: visitor.errands,
                impatience,
                rank: 0,
                news: None,
            });
        }
    }
    customers.sort_unstable_by_key(|customer| (customer.errand.service, customer.person.id));
    let mut rest = &mut customers[..];
    for (index, (service, counter)) in services.iter().zip(&mut counters.0).enumerate() {
        let own;
        (own, rest) = rest.split_at_mut(
            rest.partition_point(|customer| usize::from(customer.errand.service) == index),
        );
        let tails = Round::new(service, counter, &site, &clock, rules, own).play();
        for customer in own {
            let (
                _,
                (mut visitor, mut itinerary, mut reasons),
                (mut destination, mut intent, mut conditions, mut stimuli),
            ) = people.get_mut(customer.entity).expect("customers are people");
            (*destination, *intent) = steering::steer(&site, service, &tails, customer)
                .unwrap_or((*destination, *intent));
            if customer.errand.progress == Progress::Bunched {
                conditions.push =
                    conditions.push.max(rules.bunch_urge * customer.impatience.min(1.0));
            }
            if customer.errand.is_waiting() {
                stimuli.add(Situation::Waiting, customer.impatience.min(1.0) * clock.dt());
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
        given.draw(&mut person.stream_on("patience", visitor.errands.into()), 1.0..=LATEST as f32)
    };
    let [_, _, anger] = scene.personalities[person.personality as usize].temperament.reactivity;
    service.patience.map_or(usual, draw) / anger.max(0.1)
}

/// Keeps an errand that goes on, or moves to what follows it.
fn conclude(
    service: &Service,
    customer: &Customer,
    visitor: &mut Visitor,
    itinerary: &mut Itinerary,
) {
    let errand = customer.errand;
    let is_picked = |&(_, share): &(usize, f32)| customer.stream("second check").uniform() < share;
    visitor.doing = match errand.progress {
        Progress::Done => match service.second_check.filter(is_picked) {
            Some((second, _)) => Doing::Errand(Errand::new(second, errand.is_trip)),
            None => {
                visitor.passed += u8::from(!errand.is_trip);
                Doing::Undecided
            }
        },
        Progress::GaveUp if errand.is_trip => Doing::Undecided,
        Progress::GaveUp => {
            *itinerary =
                Itinerary::Leaving(service.turn_back.map_or(Target::AnyExit, Target::Exit));
            Doing::Dismissed
        }
        _ => return visitor.doing = Doing::Errand(errand),
    };
    visitor.errands = visitor.errands.wrapping_add(1);
}
