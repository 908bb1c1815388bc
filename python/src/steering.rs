//! Orders from Python to single people. Each holds until the next, and outranks every behaviour.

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
            app.add_behaviour(Priority::OVERRIDE, move |mut people: People| {
                for (&id, order) in steering.standing().iter() {
                    if let (Some(who), Some(goal)) = (people.find(id), order.goal()) {
                        // Each was checked as it was given.
                        _ = people.propose(&who, Priority::OVERRIDE, goal, "steered from Python");
                    }
                }
            });
        }
    }
}
