//! People take turns at feeling: they take in their situation, and the emotions of those around.

use rayon::prelude::*;
use throng_geometry::simd::prefetch_at;
use throng_model::emotion::Emotions;
use throng_model::frame::PersonId;

use super::circumstances::{Circumstances, Setting};
use super::feelings::{Feelings, Influences, adopt};
use super::tally::Tallies;
use super::{Composed, contagion, turn_length};
use crate::hazard::Dangers;
use crate::perception::{Crowd, KnownBlockages};
use crate::prelude::*;
use crate::world::columns::{IN_TABLES, Tables, column, fill, in_chunks};
use crate::world::people::{
    Body, Conditions, Itinerary, Motion, Person, Reasons, Route, StallTimers, Steering, Stimuli,
};
use crate::world::site::Site;
use crate::world::{ActiveScene, BeatClock};

/// What each person showed before this beat's turns, by slot. It is empty while nothing spreads.
#[derive(Resource, Default)]
pub(super) struct Shown(Vec<Emotions>);

pub(super) fn show(
    (crowd, parameters, tallies): (Res<Crowd>, Res<Tuning>, Res<Tallies>),
    people: Query<(Entity, &Feelings)>,
    mut shown: ResMut<Shown>,
) {
    let spreads = parameters.emotion.contagion > 0.0 && tallies.any_shown();
    let (crowd, tables) = (&*crowd, Tables::new(people.contiguous_iter()));
    fill(&mut shown.0, if spreads { crowd.members.len() } else { 0 }, |slot| {
        let (feelings, row) = tables.find(crowd.members[slot].entity, crowd.row_of(slot));
        *feelings[row]
    });
}

type Inward = (
    (Entity, &'static Person, &'static Body, Option<&'static Composed>),
    (&'static Motion, &'static Conditions, &'static StallTimers),
    (&'static Route, &'static KnownBlockages, &'static Itinerary),
);
type Outward =
    (&'static mut Feelings, &'static mut Steering, &'static mut Reasons, &'static mut Stimuli);

pub(super) fn feel(
    (scene, site, dangers, crowd): (Res<ActiveScene>, Res<Site>, Res<Dangers>, Res<Crowd>),
    (clock, parameters, shown): (Res<BeatClock>, Res<Tuning>, Res<Shown>),
    mut tallies: ResMut<Tallies>,
    mut people: Query<(Inward, Outward)>,
) {
    let (scene, site, clock, parameters) = (&*scene, &*site, &*clock, &*parameters);
    let ((beats, seconds), rules) = (turn_length(clock), &parameters.emotion);
    let setting = Setting { scene, site, dangers: &dangers, clock, parameters };
    for (inward, outward) in people.contiguous_iter_mut().expect(IN_TABLES) {
        let ((entities, persons, bodies, composed), (motions, conditions, stall_timers), knowing) =
            inward;
        let (routes, known, itineraries) = knowing;
        let take_turn = |row: usize,
                         felt: &mut Feelings,
                         steering: &mut Steering,
                         reasons: &mut Reasons,
                         mut stimuli| {
            let person = &persons[row];
            let circumstances = Circumstances {
                person,
                motion: &motions[row],
                conditions: &conditions[row],
                timers: &stall_timers[row],
                route: &routes[row],
                known: &known[row],
                itinerary: &itineraries[row],
            };
            circumstances.add_to(&mut stimuli, &setting);
            let range = (rules.contagion_range * conditions[row].sight).max(1.0);
            let exposure = match shown.0.is_empty() {
                true => contagion::Exposure::default(),
                false => contagion::exposure(felt, shown.near(site, &crowd, entities[row], range)),
            };
            let (source, caught) = exposure.source.unzip();
            (felt.source, felt.caught) = (source.unwrap_or_default(), caught);
            let influences = Influences {
                stimuli,
                exposure: exposure.gaps,
                rest: scene.groups[person.group as usize].mind.mood,
                temperament: &scene.personalities[person.personality as usize].temperament,
                composure: if composed.is_some() { rules.steward_sensitivity } else { 1.0 },
            };
            let before = *felt;
            let cause = |pair| before.cause_of_change(pair, seconds, &influences, rules);
            let now = (felt.after(seconds, &influences, rules), cause);
            adopt((person, &bodies[row], felt, steering, reasons), now, (scene, clock, parameters))
        };
        let chunks = (
            in_chunks(column(outward.0)),
            in_chunks(column(outward.1)),
            in_chunks(column(outward.2)),
            in_chunks(column(outward.3)),
        );
        let turns = chunks.into_par_iter().map(|chunk| {
            let ((first, feelings), (_, steerings), (_, reasons), (_, stimuli)) = chunk;
            let due = whose_turn(&persons[first..][..feelings.len()], clock.tick, beats);
            // They are scattered, so it pays to ask for all their memory before any is needed.
            for &index in &due {
                prefetch_at(feelings, index);
                prefetch_at(feelings, index + 1);
                prefetch_at(steerings, index);
                prefetch_at(stimuli, index);
                prefetch_at(bodies, first + index);
                prefetch_at(motions, first + index);
                prefetch_at(conditions, first + index);
                prefetch_at(stall_timers, first + index);
                prefetch_at(routes, first + index);
                prefetch_at(known, first + index);
                prefetch_at(itineraries, first + index);
            }
            let mut changes = Vec::with_capacity(due.len());
            for index in due {
                let (felt, stimuli) = (&mut feelings[index], std::mem::take(&mut stimuli[index]));
                let (steering, reasons) = (&mut steerings[index], &mut reasons[index]);
                changes.extend(take_turn(first + index, felt, steering, reasons, stimuli));
            }
            changes
        });
        tallies.record(turns.collect::<Vec<_>>().into_iter().flatten(), clock.time());
    }
}

/// The indices of those whose turn it is, found without a branch that the processor could misguess.
#[inline]
fn whose_turn(persons: &[Person], tick: u64, interval: u64) -> Vec<usize> {
    let (mut due, mut count) = (vec![0; persons.len()], 0);
    for (index, person) in persons.iter().enumerate() {
        due[count] = index;
        count += usize::from(person.is_turn(tick, interval));
    }
    due.truncate(count);
    due
}

impl Shown {
    /// The neighbours in view who show an emotion, each with their distance as a share of `range`.
    #[inline]
    fn near(
        &self,
        site: &Site,
        crowd: &Crowd,
        own: Entity,
        range: f32,
    ) -> impl Iterator<Item = (PersonId, Emotions, f32)> {
        let slot = crowd.slot_of(own);
        let here = crowd.members[slot].place;
        let showing =
            crowd.neighbours.of(slot).enumerate().filter(|&(_, it)| self.0[it].bits() != 0);
        showing.filter_map(move |(rank, other)| {
            let member = &crowd.members[other];
            let distance = member.place.at.distance(here.at) / range;
            (distance < 1.0 && crowd.sees(site, slot, rank)).then_some((
                member.id,
                self.0[other],
                distance,
            ))
        })
    }
}
