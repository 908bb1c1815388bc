//! Each person's way: looked over a few times a second, and followed in between.

use bevy::prelude::*;
use rayon::prelude::*;

use super::atlas::{Atlas, Key};
use super::chart::Anchor;
use super::guide::Guide;
use super::lane::Lane;
use super::loads::Loads;
use super::think::{Surroundings, Thinker};
use crate::geometry::mesh::Place;
use crate::model::parameters::Parameters;
use crate::sim::columns::{IN_TABLES, column, in_parallel};
use crate::sim::hazard::Dangers;
use crate::sim::motion::Stride;
use crate::sim::people::{Body, Conditions, Destination, Intent, Manner, Motion, Person, Reasons};
use crate::sim::perception::{Crowd, Known};
use crate::sim::site::{Site, Spot};
use crate::sim::{Clock, Pass, SnapshotApp, Step};

/// An aim this near calls for a new look.
const AT_AIM: f32 = 0.25;
/// People stop this near their spot, and set off for it again when pushed this far.
const ARRIVED: f32 = 0.25;
const DISPLACED: f32 = 0.7;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Person, Route>()
        .register_required_components::<Person, Choices>()
        .snapshot_component::<Route>()
        .snapshot_component::<Choices>()
        .init_resource::<Atlas>()
        .add_systems(Step, navigate.in_set(Pass::Navigate));
}

#[derive(Component, Clone, Copy, Debug, Default)]
pub(crate) struct Route {
    /// Whether they know of no open way to their destination.
    pub stranded: bool,
    /// Whether they stand at the spot that they were bound for.
    pub arrived: bool,
    /// What the rest was worked out for.
    pub(super) bound: Destination,
    /// The point that they walk at, and the metres from there on.
    pub(super) aim: Vec2,
    pub(super) beyond: f32,
    /// Whether they stand before a blockage.
    pub(super) waiting: bool,
    /// The step at which they next look.
    pub(super) next_look: u32,
}

/// What somebody keeps in mind from one look to the next. The steps between need none of it.
#[derive(Component, Clone, Copy, Debug, Default)]
pub(super) struct Choices {
    /// A spot that they go by, though it may not be on the shortest way.
    pub via: Option<Spot>,
    /// What they last made straight for.
    pub anchor: Option<Anchor>,
    pub lane: Option<Lane>,
    /// The metres that they have chosen to go out of their way.
    pub detoured: f32,
    /// The step at which they next choose.
    pub next_choice: u32,
}

impl Route {
    /// Takes note of the destination, and gives whether a new look is due.
    #[inline(always)]
    fn is_due(&mut self, destination: Destination, site: &Site, here: Place, tick: u32) -> bool {
        match (self.bound, destination) {
            (Destination::Target(old), Destination::Target(new)) if old == new => {}
            (Destination::Stop(old), Destination::Stop(new))
            | (Destination::Through(old), Destination::Through(new))
                if old.surface == new.surface && old.at.distance_squared(new.at) < 1.0 =>
            {
                // One who walks straight at a moving spot follows it without a new look.
                if self.aim == old.at {
                    self.aim = new.at;
                }
                self.bound = destination;
            }
            _ => *self = Self { bound: destination, aim: here.at, ..default() },
        }
        if let Destination::Stop(spot) = destination {
            let tolerance = if self.arrived { DISPLACED } else { ARRIVED };
            self.arrived =
                spot.surface == site.spot(here).surface && spot.at.distance(here.at) < tolerance;
        }
        let is_at_aim = self.beyond > 0.0
            && !self.stranded
            && self.aim.distance_squared(here.at) < AT_AIM * AT_AIM;
        tick >= self.next_look || is_at_aim && !self.arrived
    }

    #[inline(always)]
    fn intent(&self, at: Vec2) -> Intent {
        let (direction, distance) = (self.aim - at).normalize_and_length();
        let remaining = distance + self.beyond;
        let effort = match self.bound {
            _ if self.arrived || !self.beyond.is_finite() => return Intent::default(),
            _ if self.waiting => 0.0,
            Destination::Stop(_) => (remaining / 1.2).min(1.0),
            _ => 1.0,
        };
        Intent { direction, effort, remaining }
    }
}

type Traveller = (
    (&'static Person, &'static Body, &'static Manner, &'static Conditions, &'static Stride),
    (&'static Motion, &'static Destination),
    (&'static mut Route, &'static mut Intent),
    (&'static mut Choices, &'static mut Known, &'static mut Reasons),
);

fn navigate(
    (site, dangers, crowd): (Res<Site>, Res<Dangers>, Res<Crowd>),
    (clock, parameters): (Res<Clock>, Res<Parameters>),
    (mut atlas, mut loads): (ResMut<Atlas>, Local<Loads>),
    mut people: Query<Traveller>,
) {
    let (site, tick) = (&*site, clock.tick as u32);
    loads.count(site.mesh(), &crowd);
    atlas.begin_round();
    let (loads, dangers, clock, parameters) = (&*loads, &*dangers, &*clock, &*parameters);
    let look = |thinker: &mut Thinker, guide: Guide| {
        let guide = Guide { trusted: thinker.choices.anchor, ..guide };
        thinker.think(&Surroundings { guide, loads, dangers, clock, parameters });
        thinker.route.intent(thinker.place.at)
    };
    let mut uncharted = Vec::new();
    for table in people.contiguous_iter_mut().expect(IN_TABLES) {
        let ((persons, bodies, manners, conditions, strides), (motions, destinations), way, mind) =
            table;
        let mind = (column(mind.0), column(mind.1), column(mind.2)).into_par_iter();
        let rows = in_parallel((motions, destinations, column(way.0), column(way.1), mind));
        let due = rows.enumerate().filter_map(
            #[inline(always)]
            |(row, (motion, &destination, route, intent, mind))| {
                match destination {
                    Destination::Own => *route = Route { bound: destination, ..default() },
                    Destination::Nowhere => (*route, *intent) = default(),
                    _ if route.is_due(destination, site, motion.place, tick) => {
                        return Some((row, route, intent, mind));
                    }
                    _ => *intent = route.intent(motion.place.at),
                }
                None
            },
        );
        uncharted.par_extend(due.filter_map(|(row, route, intent, (choices, known, reasons))| {
            let is_first_look = route.next_look == 0;
            if is_first_look {
                *choices = default();
            }
            let key = Key::new(destinations[row], &bodies[row], known, parameters);
            let mut thinker = Thinker {
                person: &persons[row],
                body: &bodies[row],
                manner: &manners[row],
                conditions: &conditions[row],
                density: strides[row].density,
                thwarted: strides[row].thwarted,
                place: motions[row].place,
                route,
                choices,
                known,
                reasons,
            };
            let Some(guide) = atlas.guide(site, &key) else {
                return Some(Box::new((key, thinker, intent)));
            };
            *intent = look(&mut thinker, guide);
            None
        }));
    }
    if !uncharted.is_empty() {
        atlas.prepare(site, uncharted.iter().map(|waiting| &waiting.0));
        in_parallel(uncharted).for_each(|waiting| {
            let (key, mut thinker, intent) = *waiting;
            *intent = look(&mut thinker, atlas.guide(site, &key).expect("the key was prepared"));
        });
    }
}
