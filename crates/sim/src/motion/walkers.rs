//! Everyone's part in this step's walking, by slot of the crowd.

use std::mem::take;
use std::sync::{Arc, Weak};

use bevy_ecs::query::QueryItem;
use rayon::prelude::*;
use throng_geometry::orca::{self, Disc, Wish};
use throng_geometry::simd::{CHUNK, Floats, LANES, Processor, Set, Vectors, prefetch_at};
use throng_model::frame::Posture;
use throng_model::parameters::Parameters;
use throng_model::population::CORE;

use super::around::Stance;
use super::stride::Stride;
use super::walking::{Felt, Walk};
use crate::columns::{Tables, in_chunks};
use crate::inspect::Inspection;
use crate::people::{Body, Carriage, Conditions, Gait, Intent, Manner, Person};
use crate::perception::Crowd;
use crate::prelude::*;
use crate::site::{Ground, Site};
use crate::{Arithmetic, Clock, HooksApp, Pass, SnapshotApp, Step};

/// After this many seconds of being held up, personal space has yielded to the core.
const YIELDS_IN: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Person, Stride>()
        .snapshot_component::<Stride>()
        .init_resource::<Walkers>()
        .add_inspection(tell_limits)
        .add_systems(Step, (gather.in_set(Pass::Walk), avoid.in_set(Pass::Avoid)));
}

#[derive(Resource, Default)]
pub struct Walkers {
    pub walkers: Vec<Walker>,
    pub discs: Vec<Disc>,
    /// These two are set in `Pass::Avoid`.
    pub felt: Vec<Felt>,
    /// People move by these, as far as walls and other bodies let them.
    pub velocities: Vec<Vec2>,
    stances: Vec<Stance>,
    /// The step and the ground that all this is for.
    clock: Option<Clock>,
    ground: Weak<Ground>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Walker {
    pub intent: Intent,
    /// Its speed is that over the ground, in this step's conditions.
    pub manner: Manner,
    pub stride: Stride,
    pub gait: Gait,
}

type Parts = (
    &'static Intent,
    &'static Manner,
    &'static Body,
    &'static Conditions,
    &'static Carriage,
    &'static Stride,
);

impl Walker {
    /// Their directions, their efforts and the metres that they have to go.
    #[inline(always)]
    pub(super) fn intents<S: Set>(
        simd: Processor<S>,
        walkers: &[Self; LANES],
    ) -> (Vectors<S>, Floats<S>, Floats<S>) {
        let [east, north, effort, remaining] = simd.records(|lane| {
            let Intent { direction, effort, remaining } = walkers[lane].intent;
            [direction.x, direction.y, effort, remaining]
        });
        (Vectors::new(east, north), effort, remaining)
    }

    #[inline(always)]
    fn new(
        (site, surface): (&Site, u32),
        (&intent, manner, body, conditions, carriage, &stride): QueryItem<Parts>,
    ) -> Self {
        let is_down = carriage.posture == Posture::Down && carriage.gait != Gait::Carried;
        let slope = site.stair_pace(surface as usize, intent.direction, body);
        Self {
            intent: if is_down { Intent::default() } else { intent },
            manner: Manner {
                speed: manner.speed * conditions.pace * slope,
                push: manner.push.max(conditions.push),
                ..*manner
            },
            stride,
            gait: if is_down { Gait::Scripted } else { carriage.gait },
        }
    }
}

fn gather(
    (site, crowd, clock, parameters): (Res<Site>, Res<Crowd>, Res<Clock>, Res<Tuning>),
    people: Query<(Entity, Parts)>,
    walkers: ResMut<Walkers>,
) {
    let Walkers { walkers, discs, stances, clock: step, ground, .. } = walkers.into_inner();
    let (site, crowd, rules) = (&*site, &*crowd, &parameters.walking);
    (*step, *ground) = (Some(*clock), Arc::downgrade(&site.ground));
    let tables = Tables::new(people.contiguous_iter());
    walkers.resize(crowd.members.len(), Default::default());
    discs.resize(crowd.members.len(), Default::default());
    stances.resize(crowd.members.len(), Default::default());
    let chunks = (in_chunks(walkers), in_chunks(discs), in_chunks(stances)).into_par_iter();
    chunks.for_each(|((first, walkers), (_, discs), (_, stances))| {
        for (((slot, walker), disc), stance) in (first..).zip(walkers).zip(discs).zip(stances) {
            let (table, row) = tables.at(crowd.row_ahead_of(slot));
            let (intents, manners, _, conditions, _, strides) = table.columns;
            prefetch_at(intents, row);
            prefetch_at(manners, row);
            prefetch_at(conditions, row);
            prefetch_at(strides, row);

            let member = &crowd.members[slot];
            let (columns, row) = tables.find(member.entity, crowd.row_of(slot));
            let (intents, manners, bodies, conditions, carriages, strides) = columns;
            let parts = (
                &intents[row],
                &manners[row],
                &bodies[row],
                &conditions[row],
                &carriages[row],
                &strides[row],
            );
            *walker = Walker::new((site, member.surface), parts);
            let own_slot = if member.ghost { crowd.slot_of(member.entity) } else { slot };
            *disc = Disc {
                at: member.place.at,
                velocity: member.velocity,
                radius: kept_radius(crowd.vicinities[own_slot].nearest, walker, member.radius),
                leaves: match walker.gait {
                    Gait::Avoiding | Gait::Carried => Disc::YIELDING,
                    Gait::Direct | Gait::Scripted => Disc::FIRM,
                },
            };
            *stance = Stance::new(member, walker, rules);
        }
    });
}

/// Personal space, as far as there is room and patience for it.
#[inline]
fn kept_radius(nearest: f32, walker: &Walker, radius: f32) -> f32 {
    // Unlike `min` and `max`, these are one instruction each.
    let lesser = |a: f32, b: f32| if a < b { a } else { b };
    let greater = |a: f32, b: f32| if a > b { a } else { b };
    let pressure = lesser(greater(walker.stride.held / YIELDS_IN, walker.manner.push), 1.0);
    let wanted = greater(walker.manner.space, radius).lerp(radius * CORE, pressure);
    greater(lesser(wanted, 0.47 * nearest), radius * CORE)
}

impl Walkers {
    /// What one step's wishes and velocities are worked out from.
    fn inputs<'a>(
        &'a self,
        (site, crowd, parameters): (&'a Site, &'a Crowd, &'a Parameters),
        clock: &Clock,
    ) -> (Walk<'a>, orca::Crowd<'a>) {
        let Self { walkers, discs, stances, .. } = self;
        let (rules, time, dt) = (&parameters.walking, clock.time() as f32, clock.dt());
        (
            Walk { site, crowd, walkers, stances, rules, time, dt },
            orca::Crowd { discs, neighbours: &crowd.neighbours, time_step: dt },
        )
    }
}

/// A chunk's wishes are made and used at once, while they and its neighbours are in the cache.
fn avoid(
    (site, crowd, parameters): (Res<Site>, Res<Crowd>, Res<Tuning>),
    (clock, arithmetic): (Res<Clock>, Res<Arithmetic>),
    mut walkers: ResMut<Walkers>,
) {
    let (mut felt, mut velocities) = (take(&mut walkers.felt), take(&mut walkers.velocities));
    felt.resize(crowd.members.len(), Default::default());
    velocities.resize(crowd.members.len(), Default::default());
    let (walk, avoiding) = walkers.inputs((&site, &crowd, &parameters), &clock);
    in_chunks(&mut velocities).zip(in_chunks(&mut felt)).for_each(
        |((first, velocities), (_, felt))| {
            let wishes = &mut [Wish::default(); CHUNK][..felt.len()];
            walk.wish(first, arithmetic.0, wishes, felt);
            avoiding.avoid(first, wishes, arithmetic.0, velocities);
        },
    );
    (walkers.felt, walkers.velocities) = (felt, velocities);
}

fn tell_limits(world: &World, person: EntityRef, inspection: &mut Inspection) {
    let (crowd, walkers) = (world.resource::<Crowd>(), world.resource::<Walkers>());
    // A barrier put up since then has renumbered the cells.
    let is_same_ground = walkers.ground.as_ptr() == Arc::as_ptr(&world.resource::<Site>().ground);
    let is_last = |step: &Clock| step.tick + 1 == world.resource::<Clock>().tick;
    let last_step = walkers.clock.filter(|step| is_last(step) && is_same_ground);
    let slot =
        crowd.members.iter().position(|member| member.entity == person.id() && !member.ghost);
    if let Some((slot, clock)) = slot.zip(last_step) {
        let (walk, avoiding) =
            walkers.inputs((world.resource(), crowd, world.resource::<Tuning>()), &clock);
        let (lane, mut wishes) = (slot % LANES, [Wish::default(); LANES]);
        walk.wish(
            slot - lane,
            Default::default(),
            &mut wishes[..=lane],
            &mut [Felt::default(); LANES],
        );
        inspection.wish = wishes[lane].velocity;
        inspection.half_planes = avoiding.half_planes(slot, &wishes[lane]);
    }
}
