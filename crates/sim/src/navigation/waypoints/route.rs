//! Each person's way: looked over a few times a second, and followed in between.

use rayon::prelude::*;
use throng_geometry::mesh::Place;
use throng_geometry::simd::{CHUNK, prefetch};

use super::atlas::{Atlas, Key};
use super::chart::Anchor;
use super::guide::Guide;
use super::lane::Lane;
use super::think::{Surroundings, Thinker};
use crate::columns::{IN_TABLES, column, in_chunks};
use crate::hazard::Dangers;
use crate::motion::Stride;
use crate::people::{Body, Conditions, Destination, Intent, Manner, Motion, Person, Reasons};
use crate::perception::{Crowd, Known};
use crate::prelude::*;
use crate::site::{Site, Spot};
use crate::{Clock, Pass, SnapshotApp, Step};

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
pub struct Route {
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
            _ => *self = Self { bound: destination, aim: here.at, ..Default::default() },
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
    (clock, parameters): (Res<Clock>, Res<Tuning>),
    mut atlas: ResMut<Atlas>,
    mut people: Query<Traveller>,
) {
    let (site, tick) = (&*site, clock.tick as u32);
    atlas.begin_round();
    let (loads, dangers, clock, parameters) = (&crowd.loads, &*dangers, &*clock, &*parameters);
    let key =
        |thinker: &Thinker| Key::new(thinker.route.bound, thinker.body, thinker.known, parameters);
    let look = |(thinker, intent): &mut (Thinker, &mut Intent), guide: Guide| {
        if thinker.route.next_look == 0 {
            *thinker.choices = Default::default();
        }
        let guide = Guide { trusted: thinker.choices.anchor, ..guide };
        thinker.think(&Surroundings { guide, loads, dangers, clock, parameters });
        **intent = thinker.route.intent(thinker.place.at);
    };
    let mut uncharted = Vec::new();
    for table in people.contiguous_iter_mut().expect(IN_TABLES) {
        let ((persons, bodies, manners, conditions, strides), (motions, destinations), way, mind) =
            table;
        let ways = (in_chunks(column(way.0)), in_chunks(column(way.1)));
        let minds =
            (in_chunks(column(mind.0)), in_chunks(column(mind.1)), in_chunks(column(mind.2)));
        let chunks = (ways, minds).into_par_iter().map(|chunk| {
            let (((first, routes), (_, intents)), ((_, choices), (_, known), (_, reasons))) = chunk;
            let ways = routes.iter_mut().zip(intents);
            let minds = choices.iter_mut().zip(known).zip(reasons);
            // Those who are due are scattered, so all their memory is asked for before any is needed.
            let mut due = Vec::with_capacity(CHUNK / 4);
            for (row, ((route, intent), ((choices, known), reasons))) in
                (first..).zip(ways.zip(minds))
            {
                let (place, destination) = (motions[row].place, destinations[row]);
                match destination {
                    Destination::Own => *route = Route { bound: destination, ..Default::default() },
                    Destination::Nowhere => (*route, *intent) = Default::default(),
                    _ if route.is_due(destination, site, place, tick) => {
                        prefetch(choices);
                        prefetch(known);
                        let thinker = Thinker {
                            person: prefetch(&persons[row]),
                            body: prefetch(&bodies[row]),
                            manner: prefetch(&manners[row]),
                            conditions: &conditions[row],
                            stride: prefetch(&strides[row]),
                            place,
                            route,
                            choices,
                            known,
                            reasons,
                        };
                        due.push((thinker, intent));
                    }
                    _ => *intent = route.intent(place.at),
                }
            }
            // Those whose chart is yet to be made are left.
            due.retain_mut(|due| {
                atlas.guide(site, &key(&due.0)).map(|guide| look(due, guide)).is_none()
            });
            due.shrink_to_fit();
            due
        });
        uncharted.extend(chunks.collect::<Vec<_>>());
    }
    uncharted.retain(|chunk| !chunk.is_empty());
    if !uncharted.is_empty() {
        atlas.prepare(site, uncharted.iter().flatten().map(|due| key(&due.0)));
        uncharted.into_par_iter().flatten().for_each(|mut due| {
            let guide = atlas.guide(site, &key(&due.0)).expect("the key was prepared");
            look(&mut due, guide);
        });
    }
}
