//! Everyone's part in this step's walking, by slot of the crowd.

use bevy::prelude::*;
use rayon::prelude::*;

use super::around::Stance;
use super::walking::Walk;
use crate::geometry::orca::{self, Disc, Wish};
use crate::model::frame::Posture;
use crate::model::parameters::Parameters;
use crate::sim::inspect::Inspection;
use crate::sim::people::{Body, Carriage, Conditions, Gait, Intent, Manner, Person};
use crate::sim::perception::{Crowd, Member};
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
}

#[derive(Resource, Default)]
pub(crate) struct Walkers {
    pub walkers: Vec<Walker>,
    pub discs: Vec<Disc>,
    /// Set in `Pass::Walk`.
    pub wishes: Vec<Wish>,
    pub densities: Vec<f32>,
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
    &'static Intent,
    &'static Manner,
    &'static Body,
    &'static Conditions,
    &'static Carriage,
    &'static Stride,
);

fn wish(
    (site, crowd, clock, parameters): (Res<Site>, Res<Crowd>, Res<Clock>, Res<Parameters>),
    people: Query<Parts>,
    walkers: ResMut<Walkers>,
) {
    let Walkers {
        walkers,
        discs,
        wishes,
        densities,
        stances,
        tick,
        ..
    } = walkers.into_inner();
    *tick = Some(clock.tick);
    let describe = |(slot, member): (usize, &Member)| {
        let (&intent, &manner, body, conditions, carriage, stride) =
            people.get(member.entity).expect("the crowd lists people");
        let is_down = carriage.posture == Posture::Down && carriage.gait != Gait::Carried;
        let walker = Walker {
            intent: if is_down { Intent::default() } else { intent },
            speed: manner.speed
                * conditions.pace
                * site.stair_pace(member.surface as usize, intent.direction, body),
            manner: Manner {
                push: manner.push.max(conditions.push),
                ..manner
            },
            stride: *stride,
            gait: if is_down {
                Gait::Scripted
            } else {
                carriage.gait
            },
        };
        let own_slot = if member.ghost {
            crowd.slot_of(member.entity)
        } else {
            slot
        };
        let disc = Disc {
            at: member.place.at,
            velocity: member.velocity,
            radius: kept_radius(crowd.vicinities[own_slot].nearest, &walker, body),
            yields: matches!(walker.gait, Gait::Avoiding | Gait::Carried),
        };
        (walker, disc)
    };
    crowd
        .members
        .par_iter()
        .enumerate()
        .with_min_len(GRAIN)
        .map(describe)
        .unzip_into_vecs(walkers, discs);
    let everyone = (&crowd.members, &*walkers)
        .into_par_iter()
        .with_min_len(GRAIN);
    everyone
        .map(|(member, walker)| Stance::new(member, walker, &parameters.walking))
        .collect_into_vec(stances);
    let walk = Walk {
        site: &site,
        crowd: &crowd,
        walkers,
        stances,
        rules: &parameters.walking,
        time: clock.time() as f32,
        dt: clock.dt(),
    };
    let slots = (0..crowd.members.len()).into_par_iter().with_min_len(GRAIN);
    slots
        .map(|slot| walk.wish(slot))
        .unzip_into_vecs(wishes, densities);
}

/// Personal space, as far as there is room and patience for it.
#[inline]
fn kept_radius(nearest: f32, walker: &Walker, body: &Body) -> f32 {
    let pressure = (walker.stride.held / YIELDS_IN)
        .max(walker.manner.push)
        .min(1.0);
    let wanted = walker
        .manner
        .space
        .max(body.radius)
        .lerp(body.core(), pressure);
    wanted.min(0.47 * nearest).max(body.core())
}

fn avoid(
    crowd: Res<Crowd>,
    clock: Res<Clock>,
    arithmetic: Res<Arithmetic>,
    walkers: ResMut<Walkers>,
) {
    let Walkers {
        discs,
        wishes,
        velocities,
        ..
    } = walkers.into_inner();
    orca::avoid(
        discs,
        wishes,
        &crowd.neighbours,
        clock.dt(),
        arithmetic.0,
        velocities,
    );
}

fn tell_limits(world: &World, person: EntityRef, inspection: &mut Inspection) {
    let (crowd, walkers, clock) = (
        world.resource::<Crowd>(),
        world.resource::<Walkers>(),
        world.resource::<Clock>(),
    );
    let is_fresh = walkers.tick.is_some_and(|tick| tick + 1 == clock.tick);
    let slot = crowd
        .members
        .iter()
        .position(|member| member.entity == person.id() && !member.ghost);
    if let Some(slot) = slot.filter(|_| is_fresh) {
        inspection.wish = walkers.wishes[slot].velocity;
        inspection.half_planes = orca::half_planes(
            slot,
            &walkers.discs,
            &walkers.wishes,
            &crowd.neighbours,
            clock.dt(),
        );
    }
}
