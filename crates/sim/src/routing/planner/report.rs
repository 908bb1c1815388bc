//! Telling what actors plan: in words, in figures and on the floor.

use throng_model::Figures;
use throng_model::behaviour::Repertoire;
use throng_model::prop::{Form, Prop};
use throng_scene::Scene;
use throng_scene::navigation::Navigation;

use super::actor::Actor;
use super::plan::{Leg, Outcome, Plan};
use crate::prelude::*;
use crate::world::inspect::Inspection;
use crate::world::people::Motion;
use crate::world::site::{Site, Spot};
use crate::world::{ActiveScene, Clock};

/// What each group has planned and played so far.
#[derive(Resource, Clone)]
pub(super) struct Records(Vec<Record>);

#[derive(Clone, Default)]
struct Record {
    searches: u32,
    partial: u32,
    no_way: u32,
    nodes: usize,
    /// By behaviour.
    steps: Vec<u64>,
}

impl Records {
    pub fn new(scene: &Scene) -> Self {
        Self(vec![
            Record { steps: vec![0; scene.repertoire.behaviours.len()], ..Default::default() };
            scene.groups.len()
        ])
    }

    pub fn count_search(&mut self, group: u32, plan: &Plan) {
        let record = &mut self.0[group as usize];
        record.searches += 1;
        record.partial += u32::from(plan.outcome == Outcome::Partial);
        record.no_way += u32::from(plan.outcome == Outcome::NoWay);
        record.nodes += plan.expanded;
    }

    pub fn count_step(&mut self, group: u32, behaviour: usize) {
        self.0[group as usize].steps[behaviour] += 1;
    }
}

pub(super) fn figures(world: &World, figures: &mut Figures) {
    let (scene, clock) = (world.resource::<ActiveScene>(), world.resource::<Clock>());
    let records = scene.groups.iter().zip(&world.resource::<Records>().0);
    for (group, record) in records.filter(|(group, _)| group.navigation == Navigation::Planner) {
        let counts = [
            ("searches", record.searches as usize),
            ("partial_plans", record.partial as usize),
            ("no_plan", record.no_way as usize),
            ("nodes", record.nodes),
        ];
        for (name, count) in counts {
            figures.set(&["groups", &group.name, name], count);
        }
        for (behaviour, &steps) in scene.repertoire.behaviours.iter().zip(&record.steps) {
            figures.set(&["groups", &group.name, "seconds", &behaviour.name], clock.time_of(steps));
        }
    }
}

/// Such as "planned: jog, jump, jog".
pub(super) fn describe(plan: &Plan, repertoire: &Repertoire) -> String {
    let mut names: Vec<&str> = plan.legs[1..]
        .iter()
        .map(|leg| &*repertoire.behaviours[usize::from(leg.behaviour)].name)
        .collect();
    names.dedup();
    match plan.outcome {
        Outcome::NoWay => "no plan reaches the goal: walking as others do".into(),
        Outcome::Partial if names.is_empty() => {
            "no plan found within the budget: walking as others do".into()
        }
        Outcome::Partial => format!("planned part of the way: {}", names.join(", ")),
        Outcome::Cheapest | Outcome::Complete => format!("planned: {}", names.join(", ")),
    }
}

pub(super) fn inspect(world: &World, person: EntityRef, inspection: &mut Inspection) {
    let Ok((Actor { assignment: Some(assignment), performing, .. }, motion)) =
        person.get_components::<(&Actor, &Motion)>()
    else {
        return;
    };
    let plan = &assignment.plan;
    let quality = match plan.outcome {
        Outcome::Cheapest => format!("the cheapest, at {:.1}", plan.cost),
        Outcome::Complete => format!("complete, at {:.1}", plan.cost),
        Outcome::Partial => "part of the way".into(),
        Outcome::NoWay => "none".into(),
    };
    inspection.facts.push(("Plan", format!("{quality}, after {} nodes", plan.expanded)));
    if *performing {
        inspection.route =
            way_ahead(world, plan, motion).iter().map(|spot| (spot.surface, spot.at)).collect();
    }
}

pub(super) fn props(world: &World, props: &mut Vec<Prop>) {
    let site = world.resource::<Site>();
    let floor = |spot: &Spot| site.plan.floor_of(spot.surface as usize) as u32;
    let Some(mut actors) = world.try_query::<(&Actor, &Motion)>() else {
        return;
    };
    for (actor, motion) in actors.iter(world) {
        let Some(assignment) = &actor.assignment else {
            continue;
        };
        if actor.performing {
            for stretch in
                way_ahead(world, &assignment.plan, motion).chunk_by(|a, b| a.surface == b.surface)
            {
                let line = Form::Line {
                    points: stretch.iter().map(|spot| spot.at).collect(),
                    width: 0.08,
                };
                props.push(Prop::new(floor(&stretch[0]), line, [255, 190, 40]));
            }
        } else if !assignment.plan.outcome.arrives() {
            let marker = Form::Marker { at: motion.place.at };
            props.push(
                Prop::new(floor(&site.spot(motion.place)), marker, [230, 60, 50])
                    .labelled("No plan"),
            );
        }
    }
}

fn way_ahead(world: &World, plan: &Plan, motion: &Motion) -> Vec<Spot> {
    let ahead = &plan.legs[plan.leg_at(world.resource::<Clock>().time() as f32)..];
    std::iter::once(world.resource::<Site>().spot(motion.place))
        .chain(ahead.iter().map(|leg: &Leg| leg.to))
        .collect()
}
