//! Who passes each door, stair and gap, and who must wait: for a door to open, or for their turn
//! where only so many may pass a second.

use std::collections::BTreeMap;

use throng_model::frame::PersonId;
use throng_model::parameters::Walking;
use throng_scene::flow::Flow;

use super::Moving;
use super::contact::Crossers;
use crate::perception::Crowd;
use crate::prelude::*;
use crate::world::people::{Intent, Motion, ServedAt, Stride};
use crate::world::site::{Bottleneck, Constriction, Site};
use crate::world::{BeatClock, SnapshotApp, Step};

/// When a door lets somebody through, it is serving everyone within this many metres.
const QUEUE_HEAD: f32 = 3.0;
/// The code limits a mean flow. With this many missed turns made up, limits in a row lose none.
const CODE_SLACK: f64 = 4.0;
/// One of this many who passed last, and is jostled to and fro within this many seconds, has passed once.
const RECENT: usize = 16;
const JOSTLED: f32 = 5.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Passages>()
        .snapshot_resource::<Passages>(|passages| {
            passages.0.len() * size_of::<(Constriction, Passage)>()
        })
        .add_systems(Step, meter.in_set(Moving::Meter));
}

#[derive(Resource, Clone, Default)]
pub(super) struct Passages(pub BTreeMap<Constriction, Passage>);

#[derive(Clone, Copy, Default)]
pub(super) struct Passage {
    /// The time at which the next person may pass.
    next_turn: f64,
    /// When a closed door has been opened, and when it will have swung shut.
    open: (f64, f64),
    pub count: u32,
    recent: [Option<(PersonId, f32)>; RECENT],
    /// When the first passed, and how many metres they had still to go.
    pub first: Option<(f64, f32)>,
    /// When the last did.
    pub last: f64,
    /// As it was when the last did.
    pub width: f32,
    pub sfpe_flow: Option<f32>,
}

impl Passage {
    fn has_just_passed(&self, id: PersonId, time: f64) -> bool {
        self.recent
            .iter()
            .flatten()
            .any(|&(other, when)| other == id && time as f32 - when < JOSTLED)
    }

    /// Whoever comes to a door that is shut starts to open it, and each holds it for the next.
    fn opens(&mut self, time: f64, rules: &Walking) -> bool {
        if time >= self.open.1 {
            self.open.0 = time + f64::from(rules.door_opening);
        }
        self.open.1 = time.max(self.open.0) + f64::from(rules.door_held);
        time >= self.open.0
    }

    fn take_turn(&mut self, site: &Site, at: &Bottleneck, rate: f32, clock: &BeatClock) {
        let interval = 1.0 / f64::from(rate);
        let made_up = match site.plan.flow == Flow::Sfpe
            && at.sfpe_flow(site) == Some(rate)
            && self.count > 0
        {
            true => CODE_SLACK * interval,
            // Turns fall between beats. Making up a little under a beat keeps the flow just within the limit.
            false => clock.beat - (clock.beat / 2.0).min(interval / 8.0),
        };
        self.next_turn = self.next_turn.max(clock.time() - made_up) + interval;
    }
}

/// Takes back the stride of anyone who would cross too soon. Standing still is always safe.
fn meter(
    (site, crowd, crossers): (Res<Site>, Res<Crowd>, Res<Crossers>),
    (clock, parameters, mut passages): (Res<BeatClock>, Res<Tuning>, ResMut<Passages>),
    mut people: Query<((&mut Motion, &mut Stride), &Intent, &mut ServedAt)>,
) {
    let (time, mut crossings) = (clock.time(), Vec::new());
    for member in crossers.0.iter().map(|&slot| &crowd.members[slot]) {
        let ((_, stride), intent, _) = people.get(member.entity).expect("the crowd lists people");
        site.mesh().trace(member.place, stride.0.unwrap_or(member.place).at, |crossing| {
            if let Some(at) = site.ground.bottlenecks.at(crossing)
                && let Some(constriction) = at.constriction
            {
                crossings.push((member, at, constriction, intent.remaining));
            }
            true
        });
    }
    crossings.sort_by_key(|(member, ..)| member.id);
    for own in crossings.chunk_by(|a, b| a.0.id == b.0.id) {
        let member = own[0].0;
        let may_pass = own.iter().all(|&(_, _, constriction, _)| {
            let passage = passages.0.entry(constriction).or_default();
            let is_closed =
                matches!(constriction, Constriction::Door(gate) if site.is_closed(gate));
            passage.has_just_passed(member.id, time)
                || (!is_closed || passage.opens(time, &parameters.walking))
                    && passage.next_turn <= time
        });
        if !may_pass {
            let ((mut motion, mut stride), _, mut served) =
                people.get_mut(member.entity).expect("they were just seen");
            (stride.0, motion.velocity, served.0) = (None, Vec2::ZERO, time as f32);
            continue;
        }
        for &(_, at, constriction, remaining) in own {
            let passage = passages.0.entry(constriction).or_default();
            if passage.has_just_passed(member.id, time) {
                continue;
            }
            if let Some(rate) = at.flow_limit(&site) {
                passage.take_turn(&site, at, rate, &clock);
                for slot in crowd.within(at.spot(), at.width / 2.0 + QUEUE_HEAD) {
                    if let Ok((.., mut served)) = people.get_mut(crowd.members[slot].entity) {
                        served.0 = time as f32;
                    }
                }
            }
            passage.first.get_or_insert((time, remaining));
            passage.recent[passage.count as usize % RECENT] = Some((member.id, time as f32));
            (passage.count, passage.last) = (passage.count + 1, time);
            (passage.width, passage.sfpe_flow) = (at.width, at.sfpe_flow(&site));
        }
    }
}
