//! What is told and shown of assisted evacuation.

use std::collections::BTreeMap;

use throng_model::Figures;
use throng_model::prop::{Form, Prop, Rgb};

use super::shift::{Setting, StaffItem};
use super::{Dependant, Helper, Setback, Stage};
use crate::behaviour::{Accountable, Ledger, Shelter};
use crate::prelude::*;
use crate::world::inspect::Inspection;
use crate::world::people::{Arrivals, Body, Motion, Person, Roster, Target};
use crate::world::site::Site;
use crate::world::{ActiveScene, Clock, HooksApp, SnapshotApp};

const WAITING: Rgb = [240, 150, 30];
const LEFT_BEHIND: Rgb = [230, 50, 40];
const ON_THE_WAY: Rgb = [70, 130, 220];

pub(super) fn plugin(app: &mut App) {
    let groups = app.world().resource::<ActiveScene>().groups.len();
    app.insert_resource(Tallies(vec![Tally::default(); groups]))
        .snapshot_resource::<Tallies>(|tallies| size_of_val(&tallies.0[..]))
        .add_figures(teams)
        .add_figures(dependants)
        .add_inspection(tell)
        .add_props(draw);
}

/// By group.
#[derive(Resource, Clone)]
pub struct Tallies(Vec<Tally>);

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub moved: u32,
    pub driven_off: u32,
}

impl Tallies {
    pub fn of(&mut self, helper: &StaffItem) -> &mut Tally {
        &mut self.0[helper.who.person.group as usize]
    }
}

impl Setback {
    pub fn words(self) -> &'static str {
        match self {
            Self::Danger => "helpers were driven off",
            Self::NoWayThere => "helpers found no way there",
            Self::NoWayOut => "helpers found no way to move them",
        }
    }
}

impl<'a> Setting<'a> {
    pub fn name_of(&self, target: Target) -> &'a str {
        let building = &self.scene.building;
        let mut shelters =
            building.compartments.iter().chain(&building.refuges).chain(&building.assembly_points);
        match target {
            Target::AnyExit => "the outside",
            Target::Exit(exit) => &self.scene.plan.exits[exit as usize].name,
            Target::Zone(zone) => shelters.find(|it| it.zone == zone).map_or("", |it| &it.name),
        }
    }
}

fn teams(world: &World, figures: &mut Figures) {
    let groups = world.resource::<ActiveScene>().groups.iter();
    for (group, tally) in groups.zip(&world.resource::<Tallies>().0) {
        if group.response.team.is_some() {
            figures.set(&["teams", &group.name, "trips"], tally.moved);
            figures.set(&["teams", &group.name, "driven_off"], tally.driven_off);
        }
    }
}

/// Of those who needed help from the start. Casualties have figures of their own.
fn dependants(world: &World, figures: &mut Figures) {
    let (scene, time) = (world.resource::<ActiveScene>(), world.resource::<Clock>().time());
    let needs_help = |group: u32| scene.groups[group as usize].response.need.is_some();
    let out = world.resource::<Ledger>().accounts.iter().filter(|it| needs_help(it.group));
    let mut safe: Vec<f64> = out.filter_map(|account| account.safe_at()).collect();
    let mut left = BTreeMap::<&str, usize>::new();
    let inside = world.resource::<Roster>().entities().map(|entity| world.entity(entity));
    for (person, own) in
        inside.filter_map(|it| it.get_components::<(Accountable, &Dependant)>().ok())
    {
        let account = person.account(scene, time);
        let cause = match (own.stage, own.setback) {
            (Stage::Waiting, Some(setback)) => setback.words(),
            (Stage::Waiting, None) => "no full crew was with them",
            _ => "they were still being moved",
        };
        match account.safe_at() {
            _ if !needs_help(account.group) => {}
            Some(time) => safe.push(time),
            None => *left.entry(cause).or_default() += 1,
        }
    }
    let to_come =
        world.resource::<Arrivals>().still_to_come().filter(|it| needs_help(it.0)).count();
    let not_safe: usize = left.values().sum();
    figures.set(&["dependants", "people"], safe.len() + not_safe + to_come);
    figures.set(&["dependants", "safe"], safe.len());
    figures.set(&["dependants", "last_safe"], safe.into_iter().reduce(f64::max));
    if not_safe > 0 {
        let causes: Vec<_> =
            left.iter().map(|(cause, count)| format!("for {count}, {cause}")).collect();
        let warning = format!(
            "{not_safe} who cannot leave alone had not reached safety: {}",
            causes.join("; ")
        );
        figures.set(&["warnings", "dependants"], warning);
    }
}

fn tell(_: &World, person: EntityRef, inspection: &mut Inspection) {
    if let Ok((own, body)) = person.get_components::<(&Dependant, &Body)>() {
        let aid = body.aid.map_or("to be carried", |aid| aid.words());
        inspection.facts.push(("Needs", format!("{aid}, and {} to help", own.helpers)));
        if own.preparation > 0.0 {
            inspection.facts.push(("To get ready", format!("{:.0} s", own.preparation)));
        }
    }
    let charge = person.get::<Helper>().and_then(|helper| helper.charge);
    inspection.facts.extend(charge.map(|id| ("Helping", format!("person {id}"))));
}

/// A ring round each who is not yet safe says whether help is on its way.
fn draw(world: &World, props: &mut Vec<Prop>) {
    let site = world.resource::<Site>();
    let (Some(mut helpers), Some(mut dependants)) = (
        world.try_query::<&Helper>(),
        world.try_query::<(&Person, &Dependant, &Body, &Motion, Option<&Shelter>)>(),
    ) else {
        return;
    };
    let fetched: Vec<_> = helpers.iter(world).filter_map(|helper| helper.charge).collect();
    for (person, own, body, motion, shelter) in dependants.iter(world) {
        let colour = match own.stage {
            _ if body.aid.is_none() || shelter.is_some_and(Shelter::is_done) => continue,
            Stage::Moving(_) | Stage::Parking(..) => continue,
            _ if fetched.contains(&person.id) => ON_THE_WAY,
            _ if own.setback.is_some() => LEFT_BEHIND,
            _ => WAITING,
        };
        let floor = site.plan.floor_of(site.spot(motion.place).surface as usize) as u32;
        let ring = Form::Ring { centre: motion.place.at, radius: 2.0 * body.radius + 0.1 };
        props.push(Prop::new(floor, ring, colour));
    }
}
