//! Doors that let only so many through a second.

use super::Moving;
use crate::perception::Crowd;
use crate::prelude::*;
use crate::world::people::{Motion, ServedAt};
use crate::world::site::{Site, Spot};
use crate::world::{Clock, SnapshotApp, Step};

/// Nobody moves farther than this in one step, in metres.
const LONGEST_MOVE: f32 = 1.0;

/// When a door lets somebody through, it is serving everyone within this many metres.
const QUEUE_HEAD: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Turns>()
        .snapshot_resource::<Turns>(|turns| size_of_val(&turns.0[..]))
        .add_systems(Step, meter.in_set(Moving::Meter));
}

/// By door, the time at which the next person may pass.
#[derive(Resource, Clone, Default)]
struct Turns(Vec<f64>);

/// Takes back the move of anyone who crossed a door before their turn. Standing still is always safe.
fn meter(
    (site, crowd, clock): (Res<Site>, Res<Crowd>, Res<Clock>),
    mut turns: ResMut<Turns>,
    mut people: Query<(&mut Motion, &mut ServedAt)>,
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
            let to = people.get(member.entity).map_or(member.place, |(motion, _)| motion.place);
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
                for slot in crowd.within(middle, line.length() / 2.0 + QUEUE_HEAD) {
                    if let Ok((_, mut served)) = people.get_mut(crowd.members[slot].entity) {
                        served.0 = clock.time() as f32;
                    }
                }
            } else if let Ok((mut motion, mut served)) = people.get_mut(member.entity) {
                (motion.place, motion.velocity) = (member.place, Vec2::ZERO);
                served.0 = clock.time() as f32;
            }
        }
    }
}
