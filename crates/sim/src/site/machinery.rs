//! Escalators, doors that limit flow, and the switches of vents and lifts.

use std::sync::Arc;

use throng_document::same_name;
use throng_model::frame::Posture;
use throng_model::intervention::Intervention;

use super::{Site, Spot};
use crate::people::{Body, Carriage, Conditions, Gait, Intent, Manner, Motion};
use crate::perception::Crowd;
use crate::prelude::*;
use crate::{Clock, HooksApp, Pass, Script, SnapshotApp, Step};

/// Nobody moves farther than this in one step, in metres.
const LONGEST_MOVE: f32 = 1.0;

pub(super) fn plugin(app: &mut App) {
    let vents = app.world().resource::<Script>().fire.vents.iter();
    let off = SwitchedOff(vents.filter(|vent| vent.shut).map(|vent| vent.name.clone()).collect());
    let has_belts = |site: Res<Site>| !site.belts.is_empty();
    app.insert_resource(off)
        .init_resource::<Riders>()
        .init_resource::<Turns>()
        .snapshot_resource::<SwitchedOff>(|_| 0)
        .snapshot_resource::<Turns>(|turns| size_of_val(&turns.0[..]))
        .on_intervention(switch)
        .add_systems(Step, carry.run_if(has_belts).in_set(Pass::Ride))
        .add_systems(Step, (set_down.run_if(has_belts), meter).chain().in_set(Pass::Meter));
}

/// The names of the vents that are shut and the lifts that are out of service.
#[derive(Resource, Clone)]
pub struct SwitchedOff(Vec<String>);

impl SwitchedOff {
    pub fn contains(&self, name: &str) -> bool {
        self.0.iter().any(|off| same_name(off, name))
    }
}

fn switch(world: &mut World, intervention: &Intervention) {
    match intervention {
        Intervention::Switch { name, on } => {
            let off = &mut world.resource_mut::<SwitchedOff>().into_inner().0;
            off.retain(|other| !same_name(other, name));
            off.extend((!on).then(|| name.clone()));
        }
        Intervention::RunEscalator { name, speed } => {
            let site = world.resource_mut::<Site>().into_inner();
            let belts = site.plan.stairs.iter().zip(site.belts.iter());
            let belts =
                belts.map(|(stair, &old)| if same_name(&stair.name, name) { *speed } else { old });
            site.belts = belts.collect();
        }
        Intervention::LimitFlow { door: name, rate } => {
            let doors = Arc::make_mut(&mut world.resource_mut::<Site>().into_inner().doors);
            doors
                .iter_mut()
                .filter(|door| same_name(&door.name, name))
                .for_each(|door| door.flow_limit = *rate);
        }
        _ => {}
    }
}

/// Those whom an escalator carries in this step, with the gaits that they go back to.
#[derive(Resource, Default)]
struct Riders(Vec<(Entity, Gait)>);

type Rider<'a> = (
    Entity,
    &'a Motion,
    (&'a Body, &'a Manner),
    &'a mut Intent,
    &'a mut Conditions,
    &'a mut Carriage,
);

/// People stand on a running escalator, and move at its speed whatever their own.
fn carry(site: Res<Site>, mut riders: ResMut<Riders>, mut people: Query<Rider>) {
    for (entity, motion, (body, manner), mut intent, mut conditions, mut carriage) in &mut people {
        if let Some(belt) = site.belt(site.mesh().surface_of(motion.place.cell)) {
            *intent = Intent { direction: belt.normalize(), effort: 1.0, ..*intent };
            conditions.pace = body.speed / manner.speed;
            let gait = if carriage.posture == Posture::Down { Gait::Carried } else { Gait::Direct };
            riders.0.push((entity, std::mem::replace(&mut carriage.gait, gait)));
        }
    }
}

fn set_down(mut riders: ResMut<Riders>, mut people: Query<&mut Carriage>) {
    for (entity, gait) in riders.0.drain(..) {
        people.get_mut(entity).into_iter().for_each(|mut carriage| carriage.gait = gait);
    }
}

/// By door, the time at which the next person may pass.
#[derive(Resource, Clone, Default)]
struct Turns(Vec<f64>);

/// Takes back the move of anyone who crossed a door before their turn. Standing still is always safe.
fn meter(
    (site, crowd, clock): (Res<Site>, Res<Crowd>, Res<Clock>),
    mut turns: ResMut<Turns>,
    mut people: Query<&mut Motion>,
) {
    for (gate, door) in site.doors.iter().enumerate() {
        let Some(rate) = door.flow_limit else {
            continue;
        };
        turns.0.resize(site.doors.len(), 0.0);
        let line = door.line.local(site.plan.origin);
        let middle = Spot { surface: door.floor as u32, at: line.at(0.5) };
        let near = crowd
            .within(middle, line.length() / 2.0 + LONGEST_MOVE)
            .map(|slot| &crowd.members[slot]);
        let mut crossers: Vec<_> = near.filter(|member| !member.ghost).collect();
        crossers.retain(|member| {
            let is_not_this = |crossing: throng_geometry::mesh::Crossing| {
                crossing.portal.gate != Some(gate as u32)
            };
            let to = people.get(member.entity).map_or(member.place, |motion| motion.place);
            to.cell != member.place.cell
                && !site.mesh().trace(member.place, to.at, is_not_this).arrived
        });
        crossers.sort_unstable_by_key(|member| member.id);
        let interval = 1.0 / f64::from(rate);
        // Turns fall between steps. Making up a little under a step keeps the flow just within the limit.
        let made_up = clock.step - (clock.step / 2.0).min(interval / 8.0);
        for member in crossers {
            if turns.0[gate] <= clock.time() {
                turns.0[gate] = turns.0[gate].max(clock.time() - made_up) + interval;
            } else if let Ok(mut motion) = people.get_mut(member.entity) {
                (motion.place, motion.velocity) = (member.place, Vec2::ZERO);
            }
        }
    }
}
