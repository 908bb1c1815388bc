//! People tell those they meet of the blocked ways that they know of.

use rayon::prelude::*;
use throng_model::frame::Posture;
use throng_scene::door::DoorState;

use super::{Blockage, Crowd, KnownBlockages};
use crate::hazard::Dangers;
use crate::prelude::*;
use crate::world::columns::{Tables, in_parallel};
use crate::world::people::{Locomotion, Reasons, Situation, Stimuli};
use crate::world::site::Site;
use crate::world::{BeatClock, HooksApp, SnapshotApp};

/// The seconds between one person's chances to hear something.
const LISTEN_INTERVAL: f32 = 1.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Counts>().snapshot_resource::<Counts>(|_| 0).add_figures(
        |world, figures| {
            let counts = world.resource::<Counts>();
            figures.set(&["turned_back"], counts.turned_back);
            figures.set(&["told"], counts.told);
        },
    );
}

/// How often somebody found their own way blocked, and how often they heard of a blockage instead.
#[derive(Resource, Clone, Default)]
pub(super) struct Counts {
    turned_back: u64,
    told: u64,
}

pub(super) fn tell(
    (site, dangers, crowd): (Res<Site>, Res<Dangers>, Res<Crowd>),
    (clock, parameters, mut counts): (Res<BeatClock>, Res<Tuning>, ResMut<Counts>),
    postures: Query<&Locomotion>,
    mut people: Query<(Entity, &mut KnownBlockages, &mut Reasons, &mut Stimuli)>,
) {
    if !site.has_anything_shut() && dangers.0.is_empty() {
        return;
    }
    let (beats, range) = (clock.beats_in(LISTEN_INTERVAL), parameters.knowledge.telling_range);
    let tables =
        Tables::new(people.contiguous_iter().map(|all| all.map(|(ids, known, ..)| (ids, known))));
    let known = |slot: usize| {
        let (known, index) = tables.find(crowd.members[slot].entity, crowd.row_of(slot));
        &known[index]
    };
    let is_worth_telling = |told: &Blockage| match told {
        // Each judges smoke for themselves, and what they fit through.
        Blockage::Smoke { .. } | Blockage::DeadlyAir { .. } | Blockage::TooTight { .. } => false,
        Blockage::Danger { .. } => {
            dangers.alarming().any(|real| Blockage::of(real).is_about(*told))
        }
        _ => true,
    };
    let locked = site.doors.iter().filter(|door| door.state == DoorState::Locked).count();
    let shut = site.shut_exits.iter().filter(|&&is_shut| is_shut).count();
    let all_there_is = locked + shut + site.parked.len() + dangers.alarming().count();
    let listen = |slot: usize| {
        let (own, listener, here) =
            (known(slot), crowd.members[slot].entity, crowd.members[slot].place);
        let is_so =
            |known: &&Blockage| is_worth_telling(known) && known.now(&site, &dangers).is_some();
        if own.blockages().iter().filter(is_so).count() >= all_there_is {
            return None;
        }
        let others = crowd.neighbours.of(slot).enumerate();
        let is_near =
            |&(_, other): &(_, usize)| crowd.members[other].place.at.distance(here.at) < range;
        others.take_while(is_near).find_map(|(rank, teller)| {
            let is_news = |told: &Blockage| {
                !own.blockages().iter().any(|known| known.is_about(*told)) && is_worth_telling(told)
            };
            // Were stale news passed on, a crowd would never try a reopened door again.
            let mut news = known(teller).blockages().iter().copied().filter(is_news);
            news.find(|told| told.now(&site, &dangers).is_some() && crowd.sees(&site, slot, rank))
                .filter(|_| site.is_clear(here, crowd.members[teller].spot()))
                .filter(|_| postures.get(listener).is_ok_and(|own| own.posture != Posture::Down))
        })
    };
    let is_recent = |tick: u32| u64::from(tick) + beats >= clock.tick;
    let in_turn = in_parallel(&crowd.members)
        .enumerate()
        .filter(|(_, it)| it.id.is_turn(clock.tick, beats) && !it.ghost);
    let heard: Vec<_> = in_turn
        .map(|(slot, it)| (it.entity, known(slot).blocked_at.is_some_and(is_recent), listen(slot)))
        .filter(|&(_, turned_back, heard)| turned_back || heard.is_some())
        .collect();
    for (listener, turned_back, heard) in heard {
        let (_, mut known, mut reasons, mut stimuli) =
            people.get_mut(listener).expect("the crowd lists people");
        counts.turned_back += u64::from(turned_back);
        if let Some(blockage) = heard {
            known.learn(blockage);
            if matches!(blockage, Blockage::Danger { .. }) {
                known.is_warned = true;
                stimuli.add(Situation::Warned, 1.0);
            }
            counts.told += 1;
            reasons.note(
                clock.time(),
                format!("told of {}: keeping away from it", blockage.name(&site)),
            );
        }
    }
}
