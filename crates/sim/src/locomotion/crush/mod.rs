//! Crush: force that passes from body to body, what it does to people, and how it is measured.

mod chain;
mod draw;
mod gauge;
mod harm;

use rayon::prelude::*;
use throng_model::frame::Posture;
use throng_model::intervention::Intervention;
use throng_model::parameters::Crush;

use super::Moving;
use super::walkers::{Walker, Walkers};
use crate::perception::{Crowd, Member};
use crate::prelude::*;
use crate::world::columns::{IN_TABLES, Tables, column, fill, in_chunks, in_parallel};
use crate::world::people::{Conditions, Gait, Locomotion, Motion, Person, Steering};
use crate::world::site::Site;
use crate::world::{ActiveScene, BeatClock, Clock, HooksApp, SnapshotApp, StateApp, Step};
use chain::Chain;

/// The seconds that a lunge in a surge lasts.
const LUNGE: f32 = 2.0;
/// The seconds for which somebody keeps up one effort, or one shove.
const EFFORT: f32 = 0.8;
/// Somebody who has been held up for this many seconds leans with all their urge.
const LEANS_AFTER: f32 = 2.0;
/// An arch and its backing reach this many bodies from one who is cornered in it.
const ARCH: u8 = 2;
/// Arches form within this many metres of an opening.
const AT_OPENING: f32 = 1.5;

pub(super) fn plugin(app: &mut App) {
    let bodies_press = |scene: Res<ActiveScene>| scene.venue.crush;
    let crush = (press, harm::suffer.run_if(|pressed: Res<AnyonePressed>| pressed.0))
        .chain()
        .run_if(bodies_press);
    app.register_required_components::<Person, Press>()
        .add_state::<Press>()
        .init_resource::<AnyonePressed>()
        .snapshot_resource::<AnyonePressed>(|_| 0)
        .init_resource::<gauge::Gauge>()
        .snapshot_resource::<gauge::Gauge>(|gauge| size_of_val(&gauge.readings[..]))
        .on_intervention(surge)
        .add_props(draw::props)
        .add_fields(draw::fields)
        .add_figures(gauge::figures)
        .add_view(|_, person, view| {
            let press = person.get::<Press>().copied().unwrap_or_default();
            (view.dose, view.load) = (view.dose.max(press.harm), press.load);
        })
        .add_inspection(|_, person, inspection| {
            let press = person.get::<Press>().filter(|press| press.load >= 1.0);
            inspection.facts.extend(press.map(|press| ("Load", format!("{:.0} N", press.load))));
        })
        .add_systems(Step, (crush, gauge::measure).chain().in_set(Moving::Press));
}

/// False only if nobody feels a force or has harm to recover from, so that no pass need look.
#[derive(Resource, Clone, Default)]
struct AnyonePressed(bool);

/// Forces are in newtons, and times are those of the clock.
#[derive(Component, Clone, Copy, Debug, Default, Serialize)]
struct Press {
    /// What they put on whatever is in front: their own lean, and what their feet do not hold.
    thrust: Vec2,
    /// What others put on them.
    load: f32,
    /// As a share of what puts the median person down.
    harm: f32,
    /// When they fell, until they are up again.
    fell: Option<f32>,
    lunges_until: Option<f32>,
}

impl Press {
    /// Whether they push, are pushed, or lie fallen.
    #[inline]
    fn is_felt(&self) -> bool {
        self.thrust != Vec2::ZERO
            || self.load != 0.0
            || self.fell.is_some()
            || self.lunges_until.is_some()
    }
}

fn surge(world: &mut World, intervention: &Intervention) {
    let Intervention::Surge { area, floor } = intervention else {
        return;
    };
    let (scene, site) = (world.resource::<ActiveScene>().clone(), world.resource::<Site>().clone());
    let (area, floor) = (scene.checker().region("", area), scene.floor_under(floor, area));
    world.resource_mut::<AnyonePressed>().0 = true;
    let until = world.resource::<Clock>().time() as f32 + LUNGE;
    for (motion, mut press) in world.query::<(&Motion, &mut Press)>().iter_mut(world) {
        if site.spot(motion.place).surface as usize == floor
            && area.contains(scene.plan.global(motion.place.at))
        {
            press.lunges_until = Some(until);
        }
    }
}

/// The force of somebody's own making. `lean` is their direction, times how hard they press on.
fn exertion(
    person: &Person,
    press: &Press,
    (lean, heading): (Vec2, Vec2),
    clock: &BeatClock,
    rules: &Crush,
) -> Vec2 {
    if press.lunges_until.is_some_and(|until| (clock.time() as f32) < until) {
        return lean.normalize_or(heading) * rules.shove;
    }
    if lean == Vec2::ZERO && press.load < rules.safe_load {
        return Vec2::ZERO;
    }
    let effort = (clock.tick + u64::from(person.id.0)) / clock.beats_in(EFFORT);
    let mut stream = person.stream_on("lean", effort);
    if stream.uniform() < rules.shove_rate * EFFORT && press.load >= rules.safe_load {
        return Vec2::new(stream.normal(), stream.normal()).normalize_or_zero() * rules.shove;
    }
    lean * rules.lean * stream.between(0.5, 1.5)
}

type Presser =
    (&'static Person, &'static Motion, &'static Locomotion, &'static Steering, &'static Conditions);

fn press(
    (site, crowd, clock, parameters): (Res<Site>, Res<Crowd>, Res<BeatClock>, Res<Tuning>),
    walkers: ResMut<Walkers>,
    mut thrusts: Local<Vec<Vec2>>,
    mut received: Local<Vec<(Vec2, f32)>>,
    (scene, mut pressed): (Res<ActiveScene>, ResMut<AnyonePressed>),
    mut people: Query<(Entity, Presser, &mut Press)>,
) {
    let (rules, dt, walkers) = (&parameters.crush, clock.dt(), walkers.into_inner());
    let is_pressed = |(.., presses): (_, _, &[Press])| {
        in_parallel(presses).any(|press| press.is_felt() || press.harm > 0.0)
    };
    let may_lean = |walker: &Walker| walker.steering.push > 0.0 && walker.timers.held > 0.0;
    pressed.0 = pressed.0 && people.contiguous_iter().expect(IN_TABLES).any(is_pressed)
        || in_chunks(&mut walkers.walkers).any(|(_, walkers)| walkers.iter().any(may_lean));
    if !pressed.0 {
        return;
    }
    let presses = people
        .contiguous_iter()
        .map(|tables| tables.map(|(entities, _, presses)| (entities, presses)));
    let tables = Tables::new(presses);
    fill(&mut thrusts, crowd.members.len(), |slot| {
        let (member, row) = (&crowd.members[slot], crowd.row_of(slot));
        let (presses, index) = tables.find(member.entity, row);
        if member.ghost { Vec2::ZERO } else { presses[index].thrust }
    });
    let chain = Chain::new(&site, &crowd, &thrusts);
    let give_way = in_parallel((&mut walkers.velocities, &walkers.walkers)).enumerate().map(
        |(slot, (velocity, walker))| {
            if walker.gait != Gait::Scripted && !braces(&site, &crowd.members[slot], walker) {
                *velocity = chain.swept(slot, *velocity, dt, rules);
            }
            chain.received(slot)
        },
    );
    give_way.collect_into_vec(&mut received);
    let (received, share) = (&received[..], 1.0 - libm::expf(-dt / rules.lag));
    for (entities, (persons, motions, locomotions, steerings, conditions), presses) in
        people.contiguous_iter_mut().expect(IN_TABLES)
    {
        let bear = |(row, press): (usize, &mut Press)| {
            let slot = crowd.slot_of(entities[row]);
            let (force, load) = received[slot];
            if load == 0.0
                && !press.is_felt()
                && steerings[row].push.max(conditions[row].push) <= 0.0
            {
                return None;
            }
            let mut thrust = force.move_towards(Vec2::ZERO, rules.footing);
            if press.fell.is_none() && locomotions[row].posture != Posture::Down {
                // A pushy character overtakes, but it takes an emotion or an urge to lean on others.
                let habit = scene.personalities[persons[row].personality as usize].push.max(0.0);
                let urge = (steerings[row].push - habit).max(conditions[row].push);
                let stance = (lean(&walkers.walkers[slot], urge), motions[row].heading);
                thrust += exertion(&persons[row], press, stance, &clock, rules);
            }
            // The last newton is dropped, so that a crowd at ease costs next to nothing.
            let is_at_ease = thrust == Vec2::ZERO && press.thrust.length() < 1.0;
            press.thrust = if is_at_ease { thrust } else { press.thrust.lerp(thrust, share) };
            press.load =
                if load == 0.0 && press.load < 1.0 { load } else { press.load.lerp(load, share) };
            press.lunges_until.take_if(|until| clock.time() as f32 >= *until);
            press.fell.map(|_| slot)
        };
        let fallen: Vec<usize> =
            in_parallel(column(presses)).enumerate().filter_map(bear).collect();
        fallen.into_iter().for_each(|slot| walkers.velocities[slot] = Vec2::ZERO);
    }
}

/// Somebody's direction, times how hard they press on.
#[inline]
fn lean(Walker { intent, timers, .. }: &Walker, urge: f32) -> Vec2 {
    intent.direction * intent.effort * urge.max(0.0) * (timers.held / LEANS_AFTER).min(1.0)
}

/// Those in an arch are held by it and not swept on, so they can still twist aside for each other.
#[inline]
fn braces(site: &Site, member: &Member, Walker { timers, .. }: &Walker) -> bool {
    timers.claim.is_some_and(|claim| claim.yields && claim.hands <= ARCH && claim.rank < 0.0)
        && site.ground.bottlenecks.any_within(member.spot(), AT_OPENING)
}
