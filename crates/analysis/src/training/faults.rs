//! Orders that are unsafe, or given blindly, whatever came of them.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use throng_geometry::mesh::{Crossing, Portal};
use throng_model::frame::Posture;
use throng_model::intervention::Intervention;
use throng_scene::Scene;
use throng_scene::door::DoorState;
use throng_scene::drill::Drill;
use throng_sim::{Hazards, Simulation};

use super::marks::given_at;
use super::play;
use crate::timeline::Action;

/// The seconds in which a trainee may open the way that they have just sent people, or shut.
const GRACE: f64 = 10.0;
/// How far from walkable ground a person or the middle of an exit may be, in metres.
const REACH: f32 = 2.0;
/// A way that lies wholly within this many metres of a fire, and in sight of it, leads past it.
const HEAT: f32 = 4.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fault {
    /// When the order was given.
    pub at: f64,
    pub order: String,
    pub cause: String,
}

/// In order of time.
pub(super) fn among(scene: &Scene, drill: &Drill, orders: &[Action]) -> Vec<Fault> {
    let mut found = blocked_ways(scene, orders);
    let onset = onset(scene);
    for order in orders {
        let at = given_at(scene, drill, order);
        let is_called_for = || {
            let mut answered = drill.decisions.iter().filter(|one| one.is_answered_by(&order.what));
            answered.any(|decision| decision.cue_time(scene).is_some_and(|cue| cue <= at))
        };
        if at < onset && commands_the_crowd(&order.what) && !is_called_for() {
            found.push((order, "Given before anything had happened"));
        }
        for mistake in drill.mistakes.iter().filter(|one| one.is_answered_by(&order.what)) {
            let since = mistake.cue_time(scene).map(|cue| at - cue);
            if since.is_some_and(|since| (0.0..=mistake.within.unwrap_or(since)).contains(&since)) {
                found.push((order, &mistake.name));
            }
        }
    }
    found.sort_by_key(|(order, _)| order.step);
    let fault = |(order, cause): (&Action, &str)| Fault {
        at: given_at(scene, drill, order),
        order: order.what.to_string(),
        cause: cause.into(),
    };
    found.into_iter().map(fault).collect()
}

/// When the first hazard comes or, if none does, the first cue.
fn onset(scene: &Scene) -> f64 {
    let hazards = scene.events.iter().filter(|event| event.action.brings_hazard());
    let hazards =
        hazards.map(|event| event.at).chain(scene.fire.fires.iter().map(|fire| fire.start));
    let first_cue = || scene.cues().into_iter().map(|(_, at)| at).reduce(f64::min);
    hazards.reduce(f64::min).or_else(first_cue).unwrap_or(0.0)
}

fn commands_the_crowd(order: &Intervention) -> bool {
    use Intervention::*;
    matches!(order, SoundAlarm { .. } | SoundAlarmIn(_) | Announce { .. } | Redirect { .. })
        || matches!(order, SendTeam { .. } | Hold(_) | Cordon(_) | Divert(..))
}

fn shuts(order: &Intervention) -> bool {
    matches!(
        order,
        Intervention::Lock(_) | Intervention::Close(_) | Intervention::AddBarrier { .. }
    )
}

fn destination(scene: &Scene, order: &Intervention) -> Option<usize> {
    use Intervention::*;
    let (Announce { exit, .. } | Redirect { exit, .. } | SendSteward { exit, .. }) = order else {
        return None;
    };
    scene.names.index("exit", exit.as_ref()?)
}

/// The orders that sent people to a blocked exit or past a fire, or left them with no exit.
fn blocked_ways<'a>(scene: &Scene, orders: &'a [Action]) -> Vec<(&'a Action, &'a str)> {
    let grace = (GRACE / scene.time_step).round() as u64;
    let matters = |order: &&Action| shuts(&order.what) || destination(scene, &order.what).is_some();
    let watched: Vec<_> = orders.iter().filter(matters).collect();
    let Some(last) = watched.last() else { return Vec::new() };
    let any_exit = 0..scene.plan.ordinary_exits().len();
    let (mut found, mut shut_in) = (Vec::new(), Vec::new());
    // The order that is being carried out, and how many had no way before it.
    let mut latest: Option<(&Action, usize)> = None;
    play(scene, orders, last.step + grace, |simulation, next| {
        let without_a_way = || cut_off(simulation, any_exit.clone(), &[]);
        if let Some((order, before)) = latest.take().filter(|&(_, before)| without_a_way() > before)
        {
            shut_in.push((order, before));
        }
        if let Some(next) = next {
            let order = watched.iter().find(|order| **order == next && shuts(&order.what));
            latest = order.map(|&order| (order, without_a_way()));
            return;
        }
        let is_due = |order: &Action| order.step + grace == simulation.steps();
        for &(order, before) in shut_in.iter().filter(|(order, _)| is_due(order)) {
            if without_a_way() > before {
                found.push((order, "Left people with no way out"));
            }
        }
        for &order in watched.iter().filter(|order| is_due(order)) {
            let exit = destination(scene, &order.what);
            found.extend(exit.and_then(|exit| danger_of(simulation, exit)).map(|why| (order, why)));
        }
    });
    found
}

/// Why an exit is the wrong one to send people to, if it is.
fn danger_of(simulation: &Simulation, exit: usize) -> Option<&'static str> {
    let (plan, inside) = (&simulation.scene().plan, simulation.counts().inside as usize);
    let hazards = simulation.world().get_resource::<Hazards>().into_iter();
    let fires = hazards.flat_map(|hazards| hazards.burning(simulation.time()));
    let fires: Vec<_> = fires.map(|fire| (fire.floor, plan.local(fire.at))).collect();
    let serves = |exit, fires| 2 * cut_off(simulation, [exit], fires) <= inside;
    let has_better = || (0..plan.ordinary_exits().len()).any(|other| serves(other, &fires));
    if !serves(exit, &[]) {
        return Some("Sent people to an exit that was blocked");
    }
    (!serves(exit, &fires) && has_better()).then_some("Sent people past the fire")
}

/// How many of those inside can reach none of these exits as the doors now stand, if they keep
/// away from `fires`, each with its floor.
fn cut_off(
    simulation: &Simulation,
    exits: impl IntoIterator<Item = usize>,
    fires: &[(usize, Vec2)],
) -> usize {
    let (plan, doors) = (&simulation.scene().plan, simulation.doors());
    let mesh = plan.mesh_with(doors);
    let state = |portal: &Portal| portal.gate.map(|gate| doors[gate as usize].state);
    let fires: Vec<_> =
        fires.iter().filter_map(|&(floor, at)| mesh.nearest(floor, at, REACH)).collect();
    let is_hot = |surface: usize, at: Vec2| {
        fires.iter().any(|&fire| {
            let is_open = |way: Crossing| state(way.portal).is_none_or(|is| is == DoorState::Open);
            fire.at.distance(at) < HEAT && mesh.reaches(fire, surface as u32, at, is_open)
        })
    };
    let passes = |portal: &Portal| {
        let surface = mesh.surface_of(portal.cells[0]);
        state(portal) != Some(DoorState::Locked)
            && ![0.1, 0.9].iter().all(|&share| is_hot(surface, portal.segment.at(share)))
    };
    let mut reached = vec![false; mesh.cells.len()];
    for exit in exits.into_iter().filter(|&exit| !simulation.shut_exits()[exit]) {
        let zone = &plan.exits[exit].zone;
        let place = mesh.nearest(zone.floor, plan.local(zone.centre()), REACH);
        if let Some(place) = place.filter(|place| !is_hot(zone.floor, place.at)) {
            mesh.flood(place.cell, passes)
                .into_iter()
                .for_each(|cell| reached[cell as usize] = true);
        }
    }
    let people = simulation.frame().people;
    let places = people.iter().filter(|one| one.posture != Posture::Down).filter_map(|person| {
        mesh.nearest(person.surface as usize, plan.local(person.position), REACH)
    });
    places.filter(|place| !reached[place.cell as usize]).count()
}
