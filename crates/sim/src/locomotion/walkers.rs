//! Everyone's part in this beat's walking, by slot of the crowd.

use std::mem::take;

use bevy_ecs::query::QueryItem;
use rayon::prelude::*;
use throng_geometry::orca::{self, Disc, Preference};
use throng_geometry::simd::{CHUNK, Floats, LANES, Processor, Set, Vectors, prefetch_at};
use throng_model::parameters::Parameters;
use throng_model::population::CORE;

use super::Moving;
use super::around::Stance;
use super::walking::{Felt, Walk};
use crate::perception::{Crowd, Member};
use crate::prelude::*;
use crate::world::columns::{Tables, in_chunks};
use crate::world::inspect::Inspection;
use crate::world::people::{Body, Conditions, Gait, Intent, Locomotion, StallTimers, Steering};
use crate::world::site::Site;
use crate::world::{ActiveScene, BeatClock, Clock, HooksApp, Phase, SimdLevel, Step};

/// After this many seconds of being held up, personal space has yielded to the core.
const YIELDS_IN: f32 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Walkers>()
        .add_inspection(tell_limits)
        .add_systems(Step, release.in_set(Phase::Stride))
        .add_systems(Step, (gather, avoid).chain().in_set(Moving::Avoid));
}

#[derive(Resource, Default)]
pub struct Walkers {
    pub walkers: Vec<Walker>,
    pub discs: Vec<Disc>,
    /// These two are set by `avoid`.
    pub felt: Vec<Felt>,
    /// People move by these, as far as walls and other bodies let them.
    pub velocities: Vec<Vec2>,
    stances: Vec<Stance>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Walker {
    pub intent: Intent,
    /// Its speed is that over the ground, in this beat's conditions.
    pub steering: Steering,
    pub timers: StallTimers,
    pub gait: Gait,
    pub has_keys: bool,
    /// The depth of the steps that they are on; zero off them.
    pub tread: f32,
    /// A factor on the time gap.
    pub gap: f32,
}

type Parts = (
    &'static Intent,
    &'static Steering,
    &'static Body,
    &'static Conditions,
    &'static Locomotion,
    &'static StallTimers,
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
        (site, member): (&Site, &Member),
        (&intent, steering, body, conditions, locomotion, &timers): QueryItem<Parts>,
    ) -> Self {
        let (spot, is_down) = (member.spot(), locomotion.is_lying());
        let slope = if member.ghost { 1.0 } else { site.stair_pace(spot, intent.direction, body) };
        Self {
            intent: if is_down { Intent::default() } else { intent },
            steering: Steering {
                speed: steering.speed * conditions.pace * slope,
                push: steering.push.max(conditions.push),
                ..*steering
            },
            timers,
            gait: if is_down { Gait::Scripted } else { locomotion.gait },
            has_keys: body.has_keys,
            tread: site.flight(spot.surface as usize).map_or(0.0, |flight| flight.tread),
            gap: conditions.gap,
        }
    }

    #[inline(always)]
    fn disc(&self, crowd: &Crowd, slot: usize) -> Disc {
        let member = &crowd.members[slot];
        let own_slot = if member.ghost { crowd.slot_of(member.entity) } else { slot };
        Disc {
            at: member.place.at,
            velocity: member.velocity,
            radius: kept_radius(crowd.vicinities[own_slot].nearest, self, member.radius),
            leaves: match self.gait {
                Gait::Avoiding | Gait::Carried => Disc::YIELDING,
                Gait::Unguarded | Gait::Direct | Gait::Scripted => Disc::FIRM,
            },
        }
    }
}

fn gather(
    (site, crowd, parameters): (Res<Site>, Res<Crowd>, Res<Tuning>),
    people: Query<(Entity, Parts)>,
    walkers: ResMut<Walkers>,
) {
    let Walkers { walkers, discs, stances, .. } = walkers.into_inner();
    let (site, crowd, rules) = (&*site, &*crowd, &parameters.walking);
    let tables = Tables::new(people.contiguous_iter());
    walkers.resize(crowd.members.len(), Default::default());
    discs.resize(crowd.members.len(), Default::default());
    stances.resize(crowd.members.len(), Default::default());
    let chunks = (in_chunks(walkers), in_chunks(discs), in_chunks(stances)).into_par_iter();
    chunks.for_each(|((first, walkers), (_, discs), (_, stances))| {
        for (((slot, walker), disc), stance) in (first..).zip(walkers).zip(discs).zip(stances) {
            let (table, row) = tables.at(crowd.row_ahead_of(slot));
            let (intents, steerings, bodies, conditions, _, stall_timers) = table.columns;
            prefetch_at(intents, row);
            prefetch_at(steerings, row);
            prefetch_at(bodies, row);
            prefetch_at(conditions, row);
            prefetch_at(stall_timers, row);

            let member = &crowd.members[slot];
            let (columns, row) = tables.find(member.entity, crowd.row_of(slot));
            let (intents, steerings, bodies, conditions, locomotions, stall_timers) = columns;
            let parts = (
                &intents[row],
                &steerings[row],
                &bodies[row],
                &conditions[row],
                &locomotions[row],
                &stall_timers[row],
            );
            *walker = Walker::new((site, member), parts);
            *disc = walker.disc(crowd, slot);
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
    let pressure = lesser(greater(walker.timers.held / YIELDS_IN, walker.steering.push), 1.0);
    let wanted = greater(walker.steering.space, radius).lerp(radius * CORE, pressure);
    greater(lesser(wanted, 0.47 * nearest), radius * CORE)
}

impl Walkers {
    /// What one beat's preferences and velocities are worked out from.
    fn inputs<'a>(
        &'a self,
        (site, crowd, parameters): (&'a Site, &'a Crowd, &'a Parameters),
        clock: &BeatClock,
    ) -> (Walk<'a>, orca::Crowd<'a>) {
        let Self { walkers, discs, stances, .. } = self;
        let (rules, time, dt) = (&parameters.walking, clock.time() as f32, clock.dt());
        (
            Walk { site, crowd, walkers, stances, rules, stairs: &parameters.stairs, time, dt },
            orca::Crowd { discs, neighbours: &crowd.neighbours, time_step: dt },
        )
    }
}

/// A chunk's preferences are made and used at once, while they and its neighbours are in the cache.
fn avoid(
    (site, crowd, parameters): (Res<Site>, Res<Crowd>, Res<Tuning>),
    (clock, simd_level): (Res<BeatClock>, Res<SimdLevel>),
    mut walkers: ResMut<Walkers>,
) {
    let (mut felt, mut velocities) = (take(&mut walkers.felt), take(&mut walkers.velocities));
    felt.resize(crowd.members.len(), Default::default());
    velocities.resize(crowd.members.len(), Default::default());
    let (walk, avoiding) = walkers.inputs((&site, &crowd, &parameters), &clock);
    in_chunks(&mut velocities).zip(in_chunks(&mut felt)).for_each(
        |((first, velocities), (_, felt))| {
            let preferences = &mut [Preference::default(); CHUNK][..felt.len()];
            walk.preferred(first, simd_level.0, preferences, felt);
            avoiding.avoid(first, preferences, simd_level.0, velocities);
        },
    );
    (walkers.felt, walkers.velocities) = (felt, velocities);
}

/// The results of a run that is out of time need room, and can have this.
fn release(scene: Res<ActiveScene>, clock: Res<Clock>, mut walkers: ResMut<Walkers>) {
    if clock.time_of(clock.tick + 1) >= scene.time_limit {
        *walkers = Walkers::default();
    }
}

/// Works one person's limits out anew, as the crowd may have been gathered again since their last choice.
fn tell_limits(world: &World, person: EntityRef, inspection: &mut Inspection) {
    let (site, crowd) = (world.resource::<Site>(), world.resource::<Crowd>());
    let is_own = |member: &Member| member.entity == person.id() && !member.ghost;
    let Some(slot) = crowd.members.iter().position(is_own).filter(|_| crowd.is_on(site)) else {
        return;
    };
    let (parameters, count) = (world.resource::<Tuning>(), crowd.members.len());
    let mut walkers = Walkers {
        walkers: vec![Default::default(); count],
        discs: vec![Default::default(); count],
        stances: vec![Default::default(); count],
        ..Default::default()
    };
    for slot in crowd.neighbours.of(slot).chain([slot]) {
        let member = &crowd.members[slot];
        let other = world.get_entity(member.entity).ok();
        let parts = other.and_then(|other| other.get_components::<Parts>().ok());
        let walker = parts.map_or_else(Walker::default, |it| Walker::new((site, member), it));
        walkers.discs[slot] = walker.disc(crowd, slot);
        walkers.stances[slot] = Stance::new(member, &walker, &parameters.walking);
        walkers.walkers[slot] = walker;
    }
    let (walk, avoiding) = walkers.inputs((site, crowd, parameters), world.resource());
    let (lane, mut preferences) = (slot % LANES, [Preference::default(); LANES]);
    let felt = &mut [Felt::default(); LANES][..=lane];
    walk.preferred(slot - lane, Default::default(), &mut preferences[..=lane], felt);
    inspection.preferred = preferences[lane].velocity;
    inspection.half_planes = avoiding.half_planes(slot, &preferences[lane]);
}
