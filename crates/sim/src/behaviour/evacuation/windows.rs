//! Windows are a way out for those who cannot bear the air, and cannot get on to a door.

use throng_geometry::mesh::Place;
use throng_model::frame::Posture;
use throng_scene::window::Window;

use super::{ALARMING, UNBEARABLE};
use crate::behaviour::leaving::Climbers;
use crate::behaviour::{Activity, OwnBehaviourApp, Priority, Proposal, Proposals};
use crate::hazard::{Danger, Dangers, Exposure};
use crate::perception::KnownBlockages;
use crate::prelude::*;
use crate::world::people::{
    Body, Destination, Locomotion, Motion, Person, Route, ServedAt, StallTimers, Steering, Target,
};
use crate::world::site::{Glazing, Site, Spot};
use crate::world::{ActiveScene, BeatClock, Phase, SnapshotApp, StateApp, Step};

/// The seconds between one person's looks for a window.
const INTERVAL: f32 = 1.0;
/// Even in smoke, light and the sound of glass lead people to one within this many metres.
const NEAR: f32 = 6.0;
/// Held up for this many seconds, somebody is in a queue.
const QUEUING: f32 = 2.0;
/// They expect it to last at least this long, as they cannot see its head.
const JAMMED: f32 = 10.0;
/// Nobody climbs within this many metres of a danger.
const ARMS_LENGTH: f32 = 0.3;
/// People climb side by side where each has this many metres.
const LANE: f64 = 0.9;

pub(super) fn plugin(app: &mut App) {
    let windows = &app.world().resource::<ActiveScene>().plan.windows;
    if windows.iter().any(|window| window.exit.is_some()) {
        app.insert_resource(Sills(vec![None; windows.len()]))
            .snapshot_resource::<Sills>(|sills| size_of_val(&sills.0[..]))
            .register_required_components::<Person, LastResort>()
            .add_rare_state::<LastResort>()
            .add_own_behaviour(Priority::WINDOW, (choose, propose).chain())
            .add_systems(Step, climb.after(Phase::Watch).before(Phase::Leave));
    }
}

/// The exit of the window that somebody makes for.
#[derive(Component, Clone, Copy, Default, PartialEq, Serialize)]
struct LastResort(Option<u32>);

/// By window, when the work in hand there will be done: breaking it, or somebody's climb.
#[derive(Resource, Clone)]
struct Sills(Vec<Option<f64>>);

/// The seconds from one person's leaving by a window to the next's.
fn interval(window: &Window, parameters: &Tuning) -> f64 {
    f64::from(parameters.response.climbing) / (window.line.length() / LANE).floor().max(1.0)
}

fn inside(site: &Site, window: &Window) -> Spot {
    Spot { surface: window.floor as u32, at: site.plan.local(window.inside) }
}

fn is_in_flames(site: &Site, dangers: &Dangers, window: &Window) -> bool {
    let place = site.locate(inside(site, window));
    let reaches = |place: Place, danger: &Danger| {
        danger.centre.at.distance(place.at) < danger.radius + ARMS_LENGTH
            && site.sees(place, danger.centre)
    };
    place.is_some_and(|place| dangers.0.iter().any(|danger| reaches(place, danger)))
}

type Seeker<'a> = (
    (&'a Person, &'a Body, &'a Steering, &'a Motion),
    (&'a Exposure, &'a Route, &'a StallTimers, &'a Activity, &'a KnownBlockages),
    &'a mut LastResort,
);

fn choose(
    (site, parameters, clock): (Res<Site>, Res<Tuning>, Res<BeatClock>),
    dangers: Res<Dangers>,
    mut people: Query<Seeker>,
) {
    let mut queues = vec![0.0; site.plan.exits.len()];
    people.iter().filter_map(|(.., own)| own.0).for_each(|exit| queues[exit as usize] += 1.0);
    for ((person, body, steering, motion), (exposure, route, timers, activity, known), mut own) in
        &mut people
    {
        if !person.is_turn(clock.tick, clock.beats_in(INTERVAL)) || body.wheelchair {
            continue;
        }
        let is_beset = exposure.menace >= ALARMING || known.knows_of_deadly_air();
        // Once its way is barred, or the danger has gone, they think of the doors again.
        if own.0.take_if(|_| route.stranded || exposure.menace == 0.0 && !is_beset).is_some()
            || own.0.is_some()
        {
            continue;
        }
        let is_trapped = route.stranded && is_beset;
        let is_held =
            activity.is_under_way() && timers.held >= QUEUING && exposure.menace >= UNBEARABLE;
        if !is_trapped && !is_held {
            continue;
        }
        let (here, range) =
            (site.spot(motion.place), if is_trapped { f32::INFINITY } else { NEAR });
        let seconds = |window: &Window| {
            let exit = window.exit.filter(|&exit| !site.shut_exits[exit as usize])?;
            let spot = inside(&site, window);
            let distance = spot.at.distance(here.at);
            let wait = queues[exit as usize] * interval(window, &parameters) as f32;
            let is_at_hand = spot.surface == here.surface
                && distance <= range
                && site.is_clear(motion.place, spot)
                && !is_in_flames(&site, &dangers, window);
            is_at_hand.then_some((exit, (distance / steering.speed).max(wait)))
        };
        let quickest =
            site.plan.windows.iter().filter_map(seconds).min_by(|a, b| a.1.total_cmp(&b.1));
        let by_door = if is_trapped {
            f32::INFINITY
        } else {
            route.beyond / steering.speed + route.wait.max(JAMMED)
        };
        own.0 = quickest.filter(|&(_, seconds)| seconds < by_door).map(|(exit, _)| exit);
    }
}

fn propose(
    site: Res<Site>,
    mut people: Query<(&LastResort, &Motion, &Locomotion, &mut Proposals)>,
) {
    for (own, motion, _, mut proposals) in
        people.iter_mut().filter(|one| one.2.posture != Posture::Down)
    {
        if let Some(exit) = own.0 {
            let window = Destination::Target(Target::Exit(exit));
            proposals.offer(Proposal::new(Priority::WINDOW, window, "making for a window"));
        }
        // Somebody may also have been sent to one.
        let leading = *proposals.leading();
        if let Some(window) = window_at(&site, leading.target, motion.place) {
            let sill = Destination::Stop(inside(&site, &site.plan.windows[window]));
            proposals.offer(
                Proposal::new(Priority::WINDOW, sill, "making for a window")
                    .serving(&leading)
                    .under_way(),
            );
        }
    }
}

/// The window that somebody is bound for, if they stand under it.
fn window_at(site: &Site, target: Option<Target>, place: Place) -> Option<usize> {
    let Some(Target::Exit(exit)) = target else {
        return None;
    };
    let is_there = site.plan.exits[exit as usize].is_window
        && !site.shut_exits[exit as usize]
        && site.ground.exits[exit as usize].inside.contains(place);
    is_there.then(|| site.plan.windows.iter().position(|window| window.exit == Some(exit)))?
}

type Climber<'a> =
    (Entity, &'a Person, &'a Body, &'a Motion, &'a Locomotion, &'a Activity, &'a mut ServedAt);

fn climb(
    (parameters, clock, dangers): (Res<Tuning>, Res<BeatClock>, Res<Dangers>),
    (mut site, mut sills, mut climbers): (ResMut<Site>, ResMut<Sills>, ResMut<Climbers>),
    mut people: Query<Climber>,
) {
    let (plan, time) = (site.plan.clone(), clock.time());
    let mut waiting = Vec::new();
    for (entity, person, body, motion, locomotion, activity, mut served) in &mut people {
        if let Some(window) = window_at(&site, activity.target(), motion.place)
            && locomotion.posture == Posture::Upright
            && !body.wheelchair
        {
            served.0 = time as f32;
            waiting.push((window, motion.place.at, person.id, entity));
        }
    }
    for (index, (window, done_at)) in plan.windows.iter().zip(&mut sills.0).enumerate() {
        let line = window.line.local(plan.origin);
        let own = waiting.iter().filter(|one| one.0 == index);
        let Some(&(.., entity)) = own
            .min_by_key(|one| (line.distance(one.1).to_bits(), one.2))
            .filter(|_| !is_in_flames(&site, &dangers, window))
        else {
            *done_at = None;
            continue;
        };
        let is_shut = site.glazing[index] == Glazing::Shut;
        let work = if is_shut {
            parameters.response.breaking.into()
        } else {
            interval(window, &parameters)
        };
        if time >= *done_at.get_or_insert(time + work) {
            *done_at = None;
            match is_shut {
                true => site.glazing[index] = Glazing::Broken,
                false => climbers.0.extend(window.exit.map(|exit| (entity, exit))),
            }
        }
    }
}
