//! Everyone's part in this step's walking, by slot of the crowd.

use bevy::prelude::*;
use rayon::prelude::*;

use super::around::Stance;
use super::walking::Walk;
use crate::geometry::orca::{self, Disc, Wish};
use crate::model::frame::Posture;
use crate::model::parameters::Parameters;
use crate::model::population::CORE;
use crate::sim::columns::IN_TABLES;
use crate::sim::inspect::Inspection;
use crate::sim::people::{Body, Carriage, Conditions, Gait, Intent, Manner, Motion, Person};
use crate::sim::perception::{Crowd, Member, Vicinity};
use crate::sim::site::Site;
use crate::sim::{Arithmetic, Clock, GRAIN, HooksApp, Pass, SnapshotApp, Step};

/// After this many seconds of being held up, personal space has yielded to the core.
const YIELDS_IN: f32 = 2.0;
/// After pressing in vain for this many seconds, somebody is wedged.
pub(super) const WEDGED_AFTER: f32 = 0.4;
/// Being held up is remembered for this many seconds.
pub(super) const LONGEST_HELD: f32 = 4.0;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Person, Stride>()
        .snapshot_component::<Stride>()
        .init_resource::<Walkers>()
        .add_inspection(tell_limits)
        .add_systems(Step, (wish.in_set(Pass::Walk), avoid.in_set(Pass::Avoid)));
}

/// How somebody's walking has been going.
#[derive(Component, Clone, Copy, Debug, Default)]
pub(crate) struct Stride {
    /// For about how many seconds they have been held up, up to a few.
    pub held: f32,
    /// For how many seconds they have tried to move and could not, and which way.
    pub thwarted: f32,
    pub pressing: Vec2,
    /// The persons a square metre that they feel just ahead.
    pub density: f32,
    /// Above zero while they back out of a narrow place, or make room for those who do.
    pub retreat: f32,
}

/// What somebody takes from the crowd in one step, for their `Stride`.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Felt {
    pub density: f32,
    pub retreat: f32,
}

#[derive(Resource, Default)]
pub(crate) struct Walkers {
    pub walkers: Vec<Walker>,
    pub discs: Vec<Disc>,
    /// Set in `Pass::Walk`.
    pub wishes: Vec<Wish>,
    pub felt: Vec<Felt>,
    /// Set in `Pass::Avoid`. People move by these, as far as walls and other bodies let them.
    pub velocities: Vec<Vec2>,
    stances: Vec<Stance>,
    /// The step that all this is for.
    tick: Option<u64>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Walker {
    pub intent: Intent,
    /// The free speed over the ground, in this step's conditions.
    pub speed: f32,
    pub manner: Manner,
    pub stride: Stride,
    pub gait: Gait,
}

type Parts = (
    Entity,
    &'static Intent,
    &'static Manner,
    &'static Body,
    &'static Conditions,
    &'static Carriage,
    &'static Stride,
    &'static Motion,
);

/// The walkers in the order of the ECS's tables. Reading those in order and then fetching one value
/// for each slot is twice as quick as fetching each component for each slot.
#[derive(Default)]
struct Unsorted {
    walkers: Vec<Walker>,
    /// By entity index.
    rows: Vec<u32>,
}

impl Unsorted {
    fn read(&mut self, site: &Site, people: &Query<Parts>) {
        self.walkers.clear();
        for table in people.contiguous_iter().expect(IN_TABLES) {
            for (row, entity) in (self.walkers.len() as u32..).zip(table.0) {
                let index = entity.index_u32() as usize;
                if index >= self.rows.len() {
                    self.rows.resize(index + 1, 0);
                }
                self.rows[index] = row;
            }
            let people = table.into_par_iter().with_min_len(GRAIN);
            self.walkers.par_extend(people.map(
                |(_, &intent, manner, body, conditions, carriage, &stride, motion)| {
                    let is_down =
                        carriage.posture == Posture::Down && carriage.gait != Gait::Carried;
                    let slope = match site.plan.stairs.is_empty() {
                        true => 1.0,
                        false => site.stair_pace(
                            site.mesh().surface_of(motion.place.cell),
                            intent.direction,
                            body,
                        ),
                    };
                    Walker {
                        intent: if is_down { Intent::default() } else { intent },
                        speed: manner.speed * conditions.pace * slope,
                        manner: Manner { push: manner.push.max(conditions.push), ..*manner },
                        stride,
                        gait: if is_down { Gait::Scripted } else { carriage.gait },
                    }
                },
            ));
        }
    }
}

fn wish(
    (site, crowd, clock, parameters): (Res<Site>, Res<Crowd>, Res<Clock>, Res<Parameters>),
    (people, mut unsorted): (Query<Parts>, Local<Unsorted>),
    walkers: ResMut<Walkers>,
) {
    let Walkers { walkers, discs, wishes, felt, stances, tick, .. } = walkers.into_inner();
    let (crowd, rules) = (&*crowd, &parameters.walking);
    *tick = Some(clock.tick);
    unsorted.read(&site, &people);
    let fetch = |member: &Member| {
        unsorted.walkers[unsorted.rows[member.entity.index_u32() as usize] as usize]
    };
    crowd.members.par_iter().with_min_len(GRAIN).map(fetch).collect_into_vec(walkers);
    let describe = |(member, walker, vicinity): (&Member, &Walker, &Vicinity)| {
        let vicinity =
            if member.ghost { &crowd.vicinities[crowd.slot_of(member.entity)] } else { vicinity };
        let disc = Disc {
            at: member.place.at,
            velocity: member.velocity,
            radius: kept_radius(vicinity.nearest, walker, member.radius),
            yields: matches!(walker.gait, Gait::Avoiding | Gait::Carried),
        };
        (Stance::new(member, walker, rules), disc)
    };
    let everyone = (&crowd.members, &*walkers, &crowd.vicinities).into_par_iter();
    everyone.with_min_len(GRAIN).map(describe).unzip_into_vecs(stances, discs);
    let walk = Walk {
        site: &site,
        crowd,
        walkers,
        stances,
        rules,
        time: clock.time() as f32,
        dt: clock.dt(),
    };
    let slots = (0..crowd.members.len()).into_par_iter().with_min_len(GRAIN);
    slots.map(|slot| walk.wish(slot)).unzip_into_vecs(wishes, felt);
}

/// Personal space, as far as there is room and patience for it.
#[inline]
fn kept_radius(nearest: f32, walker: &Walker, radius: f32) -> f32 {
    let pressure = (walker.stride.held / YIELDS_IN).max(walker.manner.push).min(1.0);
    let wanted = walker.manner.space.max(radius).lerp(radius * CORE, pressure);
    wanted.min(0.47 * nearest).max(radius * CORE)
}

fn avoid(
    crowd: Res<Crowd>,
    clock: Res<Clock>,
    arithmetic: Res<Arithmetic>,
    walkers: ResMut<Walkers>,
) {
    let Walkers { discs, wishes, velocities, .. } = walkers.into_inner();
    orca::avoid(discs, wishes, &crowd.neighbours, clock.dt(), arithmetic.0, velocities);
}

fn tell_limits(world: &World, person: EntityRef, inspection: &mut Inspection) {
    let (crowd, walkers, clock) =
        (world.resource::<Crowd>(), world.resource::<Walkers>(), world.resource::<Clock>());
    let is_fresh = walkers.tick.is_some_and(|tick| tick + 1 == clock.tick);
    let slot =
        crowd.members.iter().position(|member| member.entity == person.id() && !member.ghost);
    if let Some(slot) = slot.filter(|_| is_fresh) {
        inspection.wish = walkers.wishes[slot].velocity;
        inspection.half_planes =
            orca::half_planes(slot, &walkers.discs, &walkers.wishes, &crowd.neighbours, clock.dt());
    }
}
