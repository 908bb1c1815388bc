//! Orders from Python to single people. Each holds until the next.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy_app::App;
use glam::{DVec2, Vec2};
use throng_document::suggest;
use throng_model::frame::PersonId;
use throng_model::shape::Point;
use throng_scene::Scene;
use throng_sim::{BehaviourApp, Goal, People, Priority};

use crate::failure::{Failure, Fallible};

/// Above every behaviour but going by lift, which serves an order and must see a ride to its end.
const ORDERED: Priority = Priority(Priority::LIFT.0 - 1);
/// A description names no more people than this.
const MOST_NAMED: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub enum Order {
    Direction(Vec2),
    Point(DVec2, Arc<str>),
    Exit(Arc<str>),
    /// Back to their own goal.
    Release,
}

impl Order {
    pub fn to_point(scene: &Scene, at: DVec2, floor: usize) -> Fallible<Self> {
        let name = &scene.plan.floors[floor].name;
        match at.is_finite().then(|| scene.plan.locate(floor, at)).flatten() {
            Some(_) => Ok(Self::Point(at, name.as_str().into())),
            None => Err(Failure::Refused(format!(
                "{} is outside the walkable area of `{name}`",
                Point::from(at)
            ))),
        }
    }

    pub fn to_exit(scene: &Scene, name: &str) -> Fallible<Self> {
        if scene.names.index("exit", name).is_some() {
            return Ok(Self::Exit(name.into()));
        }
        let known = Vec::from_iter(scene.names.of("exit").iter().map(String::as_str));
        Err(Failure::Refused(format!("there is no exit `{name}`; {}", suggest(name, &known))))
    }

    fn goal(&self) -> Option<Goal<'_>> {
        match self {
            Self::Direction(direction) if *direction == Vec2::ZERO => Some(Goal::Stand),
            Self::Direction(direction) => Some(Goal::Direction(*direction)),
            Self::Point(at, floor) => Some(Goal::Point { at: *at, floor: Some(floor) }),
            Self::Exit(name) => Some(Goal::Exit(name)),
            Self::Release => None,
        }
    }
}

/// The orders of one call, which are all of one kind, in words.
pub fn describe(orders: &[(PersonId, Order)]) -> String {
    let ids = Vec::from_iter(orders.iter().take(MOST_NAMED).map(|(id, _)| id.0.to_string()));
    let who = match (orders.len(), ids.join(", ")) {
        (1, id) => format!("person {id}"),
        (..=MOST_NAMED, ids) => format!("people {ids}"),
        (count, ids) => format!("{count} people ({ids}, …)"),
    };
    let Some((_, first)) = orders.first() else { return String::new() };
    let is_shared = orders.iter().all(|(_, order)| order == first);
    match (first, is_shared) {
        (Order::Direction(Vec2::ZERO), true) => format!("Have {who} stand"),
        (Order::Direction(way), true) => format!("Steer {who} along ({:.2}, {:.2})", way.x, way.y),
        (Order::Direction(_), false) => format!("Steer {who} in several directions"),
        (Order::Point(at, floor), true) => format!("Send {who} to {} on {floor}", Point::from(*at)),
        (Order::Point(_, floor), false) => format!("Send {who} to several points on {floor}"),
        (Order::Exit(name), true) => format!("Send {who} to {name}"),
        (Order::Exit(_), false) => format!("Send {who} to several exits"),
        (Order::Release, _) => format!("Release {who}"),
    }
}

pub type Standing = BTreeMap<PersonId, Order>;

/// The orders in force, shared with the behaviour that carries them out.
#[derive(Clone, Default)]
pub struct Steering(Arc<Mutex<Standing>>);

impl Steering {
    pub fn standing(&self) -> MutexGuard<'_, Standing> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn give(&self, orders: &[(PersonId, Order)]) {
        let mut standing = self.standing();
        for (id, order) in orders {
            match order {
                Order::Release => standing.remove(id),
                _ => standing.insert(*id, order.clone()),
            };
        }
    }

    pub fn plugin(&self) -> impl Fn(&mut App) + Send + Sync + 'static {
        let steering = self.clone();
        move |app| {
            let steering = steering.clone();
            app.add_behaviour(ORDERED, move |mut people: People| {
                for (&id, order) in steering.standing().iter() {
                    if let (Some(who), Some(goal)) = (people.find(id), order.goal()) {
                        // Each was checked as it was given.
                        _ = people.propose(&who, ORDERED, goal, "steered from Python");
                    }
                }
            });
        }
    }
}
