//! Looking at a simulation without changing it.

use bevy_ecs::query::{IterQueryData, ROQueryItem, ReadOnlyQueryData};
use glam::DVec2;
use throng_model::Figures;
use throng_model::account::Account;
use throng_model::emotion::Emotions;
use throng_model::frame::{Frame, PersonId, PersonView, Posture};
use throng_model::prop::{Field, Prop};
use throng_model::summary::{ExitTally, Summary, Tally};
use throng_model::tenability::MarginMap;
use throng_scene::door::Door;

use super::Simulation;
use crate::behaviour::Alarm;
use crate::behaviour::{Accountable, Activity, Ledger, Shelter};
use crate::emotion::Feelings;
use crate::hazard::Margins;
use crate::outcome::Outcome;
use crate::prelude::*;
use crate::world::hooks::{Gather, Hooks};
use crate::world::inspect::Inspection;
use crate::world::people::{Arrivals, Body, Locomotion, Motion, Note, Person, Reasons, Roster};
use crate::world::site::Site;
use crate::world::state_hash;

/// Below this share of their free speed, somebody on their way is held up. A clear stair allows more.
const HELD_UP: f32 = 0.35;

/// The part of a [`PersonView`] that is quick to read.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Glance {
    pub id: PersonId,
    pub group: u32,
    pub surface: u32,
    pub position: DVec2,
    pub velocity: Vec2,
    pub emotions: Emotions,
    pub posture: Posture,
}

impl Simulation {
    /// Everyone who is in the place.
    pub fn frame(&self) -> Frame {
        let (plan, site) = (&self.scene().plan, self.world.resource::<Site>());
        let fills = &self.world.resource::<Hooks>().views;
        type Seen<'a> =
            (EntityRef<'a>, &'a Person, &'a Body, &'a Motion, &'a Locomotion, &'a Activity);
        let view = |(entity, person, body, motion, locomotion, activity): Seen| {
            let surface = site.mesh().surface_of(motion.place.cell);
            let position = plan.global(motion.place.at);
            let mut view = PersonView {
                id: person.id,
                group: person.group,
                personality: person.personality,
                surface: surface as u32,
                position,
                height: plan.height(surface, position),
                heading: motion.heading,
                velocity: motion.velocity,
                radius: body.radius,
                stature: body.stature,
                posture: locomotion.posture,
                is_held_up: activity.destination().is_journey()
                    && motion.velocity.length() < HELD_UP * body.speed,
                ..Default::default()
            };
            fills.iter().for_each(|fill| fill(&self.world, entity, &mut view));
            view
        };
        Frame { time: self.time(), people: self.in_order_of_id::<Seen, _>(view) }
    }

    /// The people of a [`frame`](Self::frame), in a fraction of its time.
    pub fn glances(&self) -> Vec<Glance> {
        let (plan, mesh) = (&self.scene().plan, self.world.resource::<Site>().mesh());
        self.in_order_of_id::<(&Person, &Motion, &Feelings, &Locomotion), _>(
            |(person, motion, felt, locomotion)| Glance {
                id: person.id,
                group: person.group,
                surface: mesh.surface_of(motion.place.cell) as u32,
                position: plan.global(motion.place.at),
                velocity: motion.velocity,
                emotions: **felt,
                posture: locomotion.posture,
            },
        )
    }

    /// Their positions alone, which is quicker still.
    pub fn positions(&self) -> Vec<[f64; 2]> {
        let plan = &self.scene().plan;
        self.in_order_of_id::<&Motion, _>(|motion| plan.global(motion.place.at).into())
    }

    /// Everyone must have `D`. They are read in the order of memory, which is far quicker.
    fn in_order_of_id<D: ReadOnlyQueryData + IterQueryData, T: Clone + Default>(
        &self,
        read: impl Fn(ROQueryItem<D>) -> T,
    ) -> Vec<T> {
        let roster = self.world.resource::<Roster>();
        let slot = |entity: Entity| entity.index_u32() as usize;
        let mut ranks = vec![0_u32; roster.entities().map(slot).max().map_or(0, |last| last + 1)];
        roster.entities().zip(0..).for_each(|(entity, rank)| ranks[slot(entity)] = rank);
        let mut rows = vec![T::default(); roster.len()];
        self.for_everyone::<(Entity, D)>(|(entity, person)| {
            rows[ranks[slot(entity)] as usize] = read(person);
        });
        rows
    }

    /// The head counts and results so far.
    pub fn summary(&self) -> Summary {
        Summary { state_hash: format!("{:016x}", self.state_hash()), ..self.counts() }
    }

    /// The summary with an empty state hash, which takes a fraction of the time.
    pub fn counts(&self) -> Summary {
        let ledger = self.world.resource::<Ledger>();
        let mut summary = Summary {
            version: env!("CARGO_PKG_VERSION").into(),
            seed: self.scene().seed,
            waiting: self.world.resource::<Arrivals>().waiting(),
            out: ledger.departures.len() as u64,
            time: self.time(),
            last_out: ledger.departures.last().map(|departure| departure.time),
            person_steps: ledger.person_steps,
            alarm: self.world.get_resource::<Alarm>().and_then(|alarm| alarm.first),
            ..Default::default()
        };
        self.for_each_account(|account| summary.count(account));
        summary.inside = self.world.resource::<Roster>().len() as u64 - summary.down;
        summary.people = summary.waiting + summary.inside + summary.out + summary.down;
        self.tally(&mut summary);
        summary
    }

    /// The account of everyone who has entered, in order of id.
    pub fn accounts(&self) -> Vec<Account> {
        let gone = self.world.resource::<Ledger>().accounts.len();
        let mut accounts = Vec::with_capacity(gone + self.world.resource::<Roster>().len());
        self.for_each_account(|account| accounts.push(account.clone()));
        accounts.sort_unstable_by_key(|account| account.id);
        accounts
    }

    fn for_each_account(&self, mut visit: impl FnMut(&Account)) {
        let (scene, time) = (self.scene(), self.time());
        self.world.resource::<Ledger>().accounts.iter().for_each(|account| visit(account));
        self.for_everyone::<Accountable>(|person| visit(&person.account(scene, time)));
    }

    /// By floor and then by stair, ASET less RSET over its ground. Empty if no hazard could harm.
    pub fn margins(&self) -> Vec<MarginMap> {
        let margins = self.world.get_resource::<Margins>();
        margins.map_or_else(Vec::new, |margins| margins.maps(&self.scene().plan))
    }

    fn tally(&self, summary: &mut Summary) {
        let scene = self.scene();
        let mut groups = vec![Tally::default(); scene.groups.len()];
        let mut personalities = vec![Tally::default(); scene.personalities.len()];
        let mut exits = vec![ExitTally::default(); scene.plan.exits.len()];
        let mut not_out: Vec<_> = self.world.resource::<Arrivals>().still_to_come().collect();
        self.for_everyone::<&Person>(|person| not_out.push((person.group, person.personality)));
        let out =
            self.departures().iter().map(|left| ((left.group, left.personality), Some(left.time)));
        for ((group, personality), time) in
            not_out.into_iter().map(|kinds| (kinds, None)).chain(out)
        {
            for tally in [&mut groups[group as usize], &mut personalities[personality as usize]] {
                tally.people += 1;
                if let Some(time) = time {
                    tally.out += 1;
                    let mean = tally.mean_time_out.get_or_insert(0.0);
                    *mean += (time - *mean) / tally.out as f64;
                }
            }
        }
        for departure in self.departures() {
            let exit = &mut exits[departure.exit as usize];
            (exit.count, exit.last) = (exit.count + 1, Some(departure.time));
        }
        groups.pop_if(|added| added.people == 0);
        summary.groups = scene.groups.iter().map(|group| group.name.clone()).zip(groups).collect();
        summary.exits = scene.plan.exits.iter().map(|exit| exit.name.clone()).zip(exits).collect();
        let names = scene.personalities.iter().map(|personality| personality.name.clone());
        summary.personalities =
            names.zip(personalities).filter(|(_, tally)| tally.people > 0).collect();
    }

    /// Differs if anyone's state differs now, or did when they left.
    pub fn state_hash(&self) -> u64 {
        self.world.resource::<Ledger>().digest.with(state_hash::of_everyone(&self.world)).0
    }

    pub(super) fn anyone_standing(&self) -> bool {
        // A shelter may not be out of harm's way, so the run goes on while anything can harm.
        let is_safe = !self.world.contains_resource::<Margins>();
        let is_settled = |person: &EntityRef| is_safe && person.get().is_some_and(Shelter::is_done);
        !self.people().all(|person| is_down(&person) || is_settled(&person))
    }

    /// In no particular order.
    fn for_everyone<D: ReadOnlyQueryData + IterQueryData>(
        &self,
        visit: impl FnMut(ROQueryItem<D>),
    ) {
        if let Some(mut everyone) = self.world.try_query_filtered::<D, With<Person>>() {
            everyone.iter(&self.world).for_each(visit);
        }
    }

    fn people(&self) -> impl Iterator<Item = EntityRef<'_>> {
        self.world.resource::<Roster>().entities().map(|entity| self.world.entity(entity))
    }

    /// Who somebody is, and their last few reasons. None unless they are in the place.
    pub fn notes(&self, id: PersonId) -> Option<(&Person, &[Note])> {
        let person = self.world.resource::<Roster>().find(id)?;
        Some((self.world.get(person)?, self.world.get::<Reasons>(person)?.notes()))
    }

    /// None unless the person is in the place.
    pub fn inspect(&self, id: PersonId) -> Option<Inspection> {
        let person = self.world.entity(self.world.resource::<Roster>().find(id)?);
        let mut inspection = Inspection::default();
        for fill in &self.world.resource::<Hooks>().inspections {
            fill(&self.world, person, &mut inspection);
        }
        Some(inspection)
    }

    /// The doors and barriers as they now are, with those put up during the run.
    pub fn doors(&self) -> &[Door] {
        &self.world.resource::<Site>().doors
    }

    /// Whether each of the scene's exits is shut now.
    pub fn shut_exits(&self) -> &[bool] {
        &self.world.resource::<Site>().shut_exits
    }

    pub fn props(&self) -> Vec<Prop> {
        self.gather(|hooks| &hooks.props)
    }

    pub fn scenery(&self) -> Vec<Prop> {
        self.gather(|hooks| &hooks.scenery)
    }

    pub fn fields(&self) -> Vec<Field> {
        self.gather(|hooks| &hooks.fields)
    }

    /// The summary, with the results that features add.
    pub fn figures(&self) -> Figures {
        let summary = self.summary();
        let mut figures = Figures::of(&summary);
        let outcome = Outcome {
            scene: self.scene(),
            summary: &summary,
            accounts: &self.accounts(),
            limits: &self.parameters().tenability,
            margin: self.world.get_resource().and_then(Margins::least),
        };
        outcome.report(&mut figures);
        self.world
            .resource::<Hooks>()
            .figures
            .iter()
            .for_each(|add| add(&self.world, &mut figures));
        figures
    }

    fn gather<T: Default>(&self, list: fn(&Hooks) -> &Vec<Gather<T>>) -> T {
        let mut gathered = T::default();
        list(self.world.resource()).iter().for_each(|add| add(&self.world, &mut gathered));
        gathered
    }
}

fn is_down(person: &EntityRef) -> bool {
    person.get::<Locomotion>().is_some_and(|locomotion| locomotion.posture == Posture::Down)
}
