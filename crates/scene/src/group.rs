//! Groups: people who appear together and want the same.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::de::{self, value::MapAccessDeserializer};
use serde::{Deserialize, Serialize};
use throng_geometry::mesh::WIDEST_BODY;
use throng_model::distribution::Distribution;
use throng_model::population::{Build, Population};

use super::assistance::{RawNeed, RawTeam};
use super::checker::Checker;
use super::fabric::seating::Booking;
use super::goal::{Goal, RawGoal};
use super::mind::{Familiar, Mind, Mood, RawParty};
use super::navigation::{Navigation, check_costs};
use super::placement::{Placement, RawPlacement};
use super::plan::Plan;
use super::repeat::Repeat;
use super::response::{RawSweep, Response};
use super::venue::phase::Attendance;
use super::zone::Zone;

/// Free speeds, in metres a second.
pub const SPEEDS: RangeInclusive<f32> = 0.05..=10.0;
/// The radii of bodies, in metres.
pub const RADII: RangeInclusive<f32> = 0.08..=WIDEST_BODY as f32 / 2.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RawGroup {
    pub name: String,
    #[serde(default)]
    pub repeat: Option<Repeat>,
    #[serde(default)]
    pub floor: Option<String>,
    pub place: RawPlacement,
    /// When the first of them appears.
    #[serde(default)]
    pub start: f64,
    #[serde(default)]
    pub goal: RawGoal,
    #[serde(default)]
    pub through: Vec<String>,
    #[serde(default)]
    pub keenness: Option<Distribution>,
    #[serde(default)]
    pub navigation: Navigation,
    /// What an actor's cost of each behaviour is multiplied by.
    #[serde(default)]
    pub costs: BTreeMap<String, f32>,
    #[serde(default)]
    pub personality: Option<Mix>,
    #[serde(default)]
    pub population: Option<Mix>,
    #[serde(default)]
    pub speed: Option<Distribution>,
    #[serde(default)]
    pub radius: Option<Distribution>,
    #[serde(default)]
    pub pre_movement: Option<Distribution>,
    #[serde(default)]
    pub assembly: Option<String>,
    #[serde(default)]
    pub sweep: Vec<RawSweep>,
    #[serde(default)]
    pub directs_to: Option<String>,
    #[serde(default)]
    pub needs: Option<RawNeed>,
    #[serde(default)]
    pub assists: Option<RawTeam>,
    #[serde(default)]
    pub mood: Mood,
    #[serde(default)]
    pub deadline: Option<Distribution>,
    #[serde(default)]
    pub steward: bool,
    #[serde(default)]
    pub stranger: bool,
    #[serde(default)]
    pub familiar: Familiar,
    #[serde(default)]
    pub party: Option<RawParty>,
    #[serde(default)]
    pub mingles: bool,
}

#[derive(Clone, Debug)]
pub struct Group {
    pub name: String,
    pub placement: Placement,
    /// A floor, and on it a seat for each of them in turn.
    pub seats: Option<Booking>,
    pub start: f64,
    pub goal: Goal,
    pub attendance: Attendance,
    pub response: Response,
    pub navigation: Navigation,
    /// Indices into the scene's behaviours, with what their costs are multiplied by.
    pub costs: Vec<(usize, f32)>,
    /// Indices into the scene's personalities, with their shares.
    pub personalities: Vec<(usize, f64)>,
    pub mind: Mind,
    pub builds: Vec<Build>,
    /// The free speed when calm, in place of that of the build and personality.
    pub speed: Option<Distribution>,
}

impl RawGroup {
    /// A group of nobody, with every default.
    pub fn empty(name: &str) -> Self {
        let text = format!("(name: {name:?}, place: At([]))");
        ron::from_str(&text).expect("every other field has a default")
    }

    pub(super) fn check(
        &self,
        check: &mut Checker,
        plan: &Plan,
        populations: &[Population],
        zones: &mut Vec<Zone>,
    ) -> Group {
        check.declare("group", &self.name);
        let floors = &plan.floors;
        let radius = self.radius.map(|radius| check.distribution("radius", radius, RADII));
        let aided = self.needs.as_ref().and_then(|need| need.aid.preset().body);
        let mut builds = Vec::new();
        for (population, share) in check.mix("population", &self.population) {
            let kinds = &populations[population].kinds;
            let total: f64 = kinds.iter().map(|kind| kind.share).sum();
            builds.extend(kinds.iter().map(|kind| Build {
                share: share * kind.share / total,
                radius: radius.unwrap_or(aided.unwrap_or(*kind).radius),
                stature: kind.stature,
                child: kind.child,
                ..aided.unwrap_or(*kind)
            }));
        }
        let usual_radius =
            builds.iter().map(|kind| kind.share as f32 * kind.radius.typical()).sum();
        let (placement, seats) = self.check_place(check, plan, usual_radius);
        let wheeled: f64 =
            builds.iter().filter(|kind| kind.wheelchair).map(|kind| kind.share).sum();
        seats.iter().for_each(|booking| warn_of_steps(check, plan, booking, wheeled));
        Group {
            name: check.numbered(&self.name),
            response: Response::check(check, self, placement.floor, floors, zones),
            placement,
            seats,
            start: check.seconds("start", self.start),
            goal: check.field("goal", |check| self.goal.check(check, floors, zones)),
            attendance: Attendance::check(check, &self.through, self.keenness),
            navigation: self.navigation,
            costs: check_costs(check, &self.costs, self.navigation),
            personalities: check.mix("personality", &self.personality),
            mind: Mind::check(check, self),
            builds,
            speed: self
                .speed
                .map(|speed| check.distribution("speed", speed, SPEEDS))
                .or(aided.map(|body| body.speed)),
        }
    }

    /// Where they appear, and the seats that they start in or go to.
    fn check_place(
        &self,
        check: &mut Checker,
        plan: &Plan,
        radius: f32,
    ) -> (Placement, Option<Booking>) {
        let (placement, seats) = self.place.check(check, &self.floor, plan, radius);
        let seats = match &self.goal {
            RawGoal::Sit(_) if seats.is_some() => {
                check.error("goal", "they start in their seats; `Stay` keeps them there");
                seats
            }
            RawGoal::Sit(block) => {
                check.book_seats("goal", block, Some(placement.count), &plan.seating)
            }
            _ => seats,
        };
        if seats.is_some() && self.navigation != Navigation::Waypoints {
            check.error("navigation", "only those who go by `Waypoints` can have seats");
        }
        (placement, seats)
    }
}

/// `wheeled` is the share of a group who use wheelchairs.
fn warn_of_steps(check: &mut Checker, plan: &Plan, (floor, seats): &Booking, wheeled: f64) {
    let level = seats
        .iter()
        .filter(|seat| plan.in_rows(*floor, seat.at).is_some_and(|(_, place)| !place.is_up_steps));
    let (needed, found) = ((wheeled * seats.len() as f64).round() as usize, level.count());
    if found < needed {
        check.warn("place", format!("{needed} of this group use wheelchairs, and {found} of its seats can be left without steps"));
    }
}

/// The presets, followed by the scene's own.
pub(super) fn check_populations(check: &mut Checker, own: &[Population]) -> Vec<Population> {
    let mut all = Population::presets();
    all.iter().for_each(|preset| check.names.add("population", &preset.name));
    all.extend(check.each("populations", own, |check, population| {
        check.declare("population", &population.name);
        if !(1..=100).contains(&population.kinds.len()) {
            check.error("kinds", "a population has between 1 and 100 kinds");
        }
        let kinds = check.each("kinds", &population.kinds, |check, kind| Build {
            share: check.within("share", kind.share, 1e-6..=1e6),
            speed: check.distribution("speed", kind.speed, SPEEDS),
            downstairs: check.within("downstairs", kind.downstairs, 0.05..=2.0),
            upstairs: check.within("upstairs", kind.upstairs, 0.05..=2.0),
            radius: check.distribution("radius", kind.radius, RADII),
            stature: check.distribution("stature", kind.stature, 0.5..=2.5),
            wheelchair: kind.wheelchair,
            child: kind.child,
        });
        Population { name: population.name.clone(), kinds }
    }));
    all
}

/// One name, or several with their shares: `"shy"` or `{"shy": 1, "neutral": 3}`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Mix {
    One(String),
    Shares(BTreeMap<String, f64>),
}

impl<'de> Deserialize<'de> for Mix {
    fn deserialize<D: de::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Mix;

            fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.write_str("a name in double quotes, or shares such as {\"a\": 1, \"b\": 3}")
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<Mix, E> {
                Ok(Mix::One(name.into()))
            }

            fn visit_map<A: de::MapAccess<'de>>(self, shares: A) -> Result<Mix, A::Error> {
                Deserialize::deserialize(MapAccessDeserializer::new(shares)).map(Mix::Shares)
            }
        }

        deserializer.deserialize_any(Visitor)
    }
}

impl Checker {
    /// The indices of the things named in the field `kind`, with shares that sum to 1. By default
    /// it is the first of that kind.
    fn mix(&mut self, kind: &'static str, mix: &Option<Mix>) -> Vec<(usize, f64)> {
        let named = match mix {
            None => return vec![(0, 1.0)],
            Some(Mix::One(name)) => vec![(name, 1.0)],
            Some(Mix::Shares(shares)) => {
                shares.iter().map(|(name, &share)| (name, share)).collect()
            }
        };
        let before = self.errors();
        let mut shares = Vec::new();
        for (name, share) in named {
            shares.push((
                self.find(kind, kind, name).unwrap_or(0),
                self.within(kind, share, 0.0..=1e9),
            ));
        }
        let total: f64 = shares.iter().map(|(_, share)| share).sum();
        if total > 0.0 {
            return shares.into_iter().map(|(index, share)| (index, share / total)).collect();
        }
        if self.errors() == before {
            self.error(kind, "at least one share must be above 0");
        }
        vec![(0, 1.0)]
    }
}
