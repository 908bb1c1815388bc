//! Gathering at a focus. Each person makes for a spot that is nearer the keener they are, and stops
//! short where the crowd is denser than they like.

use std::f32::consts::PI;

use throng_geometry::mesh::Place;
use throng_model::Figures;
use throng_model::frame::Posture;
use throng_model::prop::{Form, Prop};
use throng_model::random::Stream;

use super::programme::Programme;
use super::visitor::{Attendance, Standpoint, Visitor};
use crate::behaviour::{Priority, Proposal, Proposals};
use crate::perception::Crowd;
use crate::prelude::*;
use crate::world::people::{
    Destination, Intent, Locomotion, Motion, Person, Roster, Situation, Stimuli, Target,
};
use crate::world::site::{Overlay, Site, Spot};
use crate::world::{ActiveScene, BeatClock, HooksApp};

/// How many spots of a focus's area are ranked by distance.
const SPOTS: usize = 8192;
/// The seconds between looks at the crowd ahead.
const GLANCE: f32 = 0.5;
/// People judge the density in a disc of this radius, just ahead.
const JUDGED: f32 = 1.0;
/// Those slower than this are standing.
const STANDING: f32 = 0.25;
/// Somebody this near their spot is there, and one nudged this far from it takes the new one.
const NEAR: f32 = 0.4;
/// People stop at most this far short of their spot, or each knot would grow back to the entrance.
const SHORT: f32 = 4.0;
/// Somebody who gains no ground for this many seconds stays where they are.
const BAFFLED: f32 = 12.0;

pub(super) fn plugin(app: &mut App) {
    let (scene, site) = (app.world().resource::<ActiveScene>(), app.world().resource::<Site>());
    let ranked = scene.venue.foci.iter().map(|focus| {
        let (area, mut stream) =
            (&site.ground.zones[focus.zone as usize].aim, Stream::new(0, "spots"));
        let places =
            (0..SPOTS).filter_map(|_| area.spread(std::array::from_fn(|_| stream.uniform())));
        let mut spots: Vec<Vec2> = places.map(|place| place.at).collect();
        spots.sort_by(|a, b| a.distance_squared(focus.at).total_cmp(&b.distance_squared(focus.at)));
        spots
    });
    let spots = Spots(ranked.collect());
    app.insert_resource(spots).add_props(draw).add_figures(count);
}

/// By focus, spots spread evenly over its area, nearest first.
#[derive(Resource)]
pub(super) struct Spots(Vec<Vec<Vec2>>);

/// One person's view of the focus that they watch.
struct Watcher<'a> {
    site: &'a Site,
    crowd: &'a Crowd,
    area: &'a Overlay,
    focus: Vec2,
    place: Place,
    /// The densest crowd that they walk into.
    tolerance: f32,
    urge: f32,
}

impl Watcher<'_> {
    fn next_standpoint(
        &self,
        standpoint: Standpoint,
        now: f32,
        own_spot: impl Fn() -> Vec2,
    ) -> Standpoint {
        let here = self.place.at;
        if !self.area.inside.contains(self.place) {
            // The way to a spot may lead out of an area that is not convex.
            return match standpoint {
                Standpoint::Seeking { since, .. } if now - since < BAFFLED => standpoint,
                _ => Standpoint::Coming,
            };
        }
        match standpoint {
            Standpoint::Coming => {
                Standpoint::Seeking { spot: own_spot(), nearest: f32::INFINITY, since: now }
            }
            Standpoint::Seeking { spot, nearest, since } => match spot.distance(here) {
                distance
                    if distance < NEAR
                        || now - since > BAFFLED
                        || distance < SHORT && self.is_too_dense(spot, STANDING) =>
                {
                    Standpoint::Standing(here)
                }
                distance if distance < nearest - NEAR => {
                    Standpoint::Seeking { spot, nearest: distance, since: now }
                }
                _ => standpoint,
            },
            _ if self.urge > 0.0 && self.can_advance(own_spot()) => Standpoint::Pressing,
            Standpoint::Standing(spot) if spot.distance(here) < NEAR => standpoint,
            _ => Standpoint::Standing(here),
        }
    }

    fn ahead(&self, towards: Vec2, distance: f32) -> Spot {
        Spot { surface: self.area.surface, at: self.place.at.move_towards(towards, distance) }
    }

    /// Only those slower than `speed` count, as a stream of walkers need be no reason to stop.
    fn is_too_dense(&self, towards: Vec2, speed: f32) -> bool {
        let near = self.crowd.within(self.ahead(towards, JUDGED + 0.1), JUDGED);
        let counted = near.filter(|&slot| self.crowd.members[slot].velocity.length() < speed);
        counted.count() as f32 > self.tolerance * PI * JUDGED * JUDGED
    }

    /// An urge draws somebody in by that share of the way from their own spot.
    fn can_advance(&self, spot: Vec2) -> bool {
        if self.place.at.distance(self.focus) <= spot.distance(self.focus) * (1.0 - self.urge) {
            return false;
        }
        let step = self.ahead(self.focus, NEAR);
        let stays_inside = || {
            self.site
                .mesh()
                .locate(step.surface as usize, step.at)
                .is_some_and(|place| self.area.inside.contains(place))
        };
        !self.is_too_dense(self.focus, f32::INFINITY)
            && self.site.is_clear(self.place, step)
            && stays_inside()
    }
}

type Spectator = (
    &'static Person,
    &'static Locomotion,
    &'static mut Motion,
    &'static mut Visitor,
    &'static mut Proposals,
    &'static mut Stimuli,
);

pub(super) fn watch(
    (scene, site, crowd, spots): (Res<ActiveScene>, Res<Site>, Res<Crowd>, Res<Spots>),
    (clock, parameters): (Res<BeatClock>, Res<Tuning>),
    mut people: Query<Spectator>,
) {
    let (rules, glance) = (&parameters.venue, clock.beats_in(GLANCE));
    for (person, locomotion, mut motion, mut visitor, mut proposals, mut stimuli) in &mut people {
        let Attendance::Watching { focus: index, mut standpoint } = visitor.attendance else {
            continue;
        };
        let (focus, keenness) = (&scene.venue.foci[usize::from(index)], visitor.keenness);
        let area = &site.ground.zones[focus.zone as usize];
        let (urge, pleasure) = visitor
            .want(&scene, person)
            .map_or((0.0, 0.0), |want| (want.urge * keenness, want.pleasure));
        if person.is_turn(clock.tick, glance) {
            let tolerance = rules.least_tolerance.lerp(rules.most_tolerance, keenness)
                + urge * rules.urge_tolerance;
            let watcher = Watcher {
                site: &site,
                crowd: &crowd,
                area,
                focus: focus.at,
                place: motion.place,
                tolerance,
                urge,
            };
            standpoint = watcher.next_standpoint(standpoint, clock.time() as f32, || {
                let ranked = &spots.0[usize::from(index)];
                // Equally keen people spread over a band, and do not all want one spot.
                let share = (1.0 - keenness).lerp(person.stream("spot").uniform(), 0.1);
                let rank = libm::powf(share, rules.front_bias) * (ranked.len() as f32 - 1.0);
                ranked.get(rank as usize).copied().unwrap_or(motion.place.at)
            });
            visitor.attendance = Attendance::Watching { focus: index, standpoint };
            if !matches!(standpoint, Standpoint::Coming) {
                stimuli.add(Situation::Pleasure, pleasure * glance as f32 * clock.dt());
            }
        }
        let (direction, remaining) = (focus.at - motion.place.at).normalize_and_length();
        let stop = |at| Destination::Stop(Spot { surface: area.surface, at });
        let (destination, reason) = match standpoint {
            Standpoint::Coming => (Destination::Target(Target::Zone(focus.zone)), "going to watch"),
            Standpoint::Seeking { spot, .. } => (stop(spot), "finding a spot to watch from"),
            Standpoint::Standing(at) => (stop(at), "watching"),
            Standpoint::Pressing => {
                let intent = Intent { direction, effort: urge.sqrt(), remaining };
                (Destination::Steer(intent), "pressing forward")
            }
        };
        proposals.offer(Proposal::new(Priority::VENUE, destination, reason));
        if matches!(standpoint, Standpoint::Standing(_))
            && locomotion.posture != Posture::Down
            && remaining > 0.0
        {
            motion.heading =
                (motion.heading + direction * 2.0 * clock.dt()).normalize_or(direction);
        }
    }
}

fn draw(world: &World, props: &mut Vec<Prop>) {
    let scene = world.resource::<ActiveScene>();
    let phase = world
        .resource::<Programme>()
        .phase
        .map(|phase| &scene.venue.phases[usize::from(phase)].name);
    props.extend(scene.venue.foci.iter().map(|focus| {
        let floor = scene.zones[focus.zone as usize].floor as u32;
        let label = phase.map_or(focus.name.clone(), |phase| format!("{}: {phase}", focus.name));
        Prop::new(floor, Form::Marker { at: focus.at }, [214, 92, 200]).labelled(label)
    }));
}

fn count(world: &World, figures: &mut Figures) {
    let foci = &world.resource::<ActiveScene>().venue.foci;
    let mut watching = vec![0; foci.len()];
    for person in world.resource::<Roster>().entities() {
        if let Some(Attendance::Watching {
            focus,
            standpoint: Standpoint::Standing(_) | Standpoint::Pressing,
        }) = world.get::<Visitor>(person).map(|visitor| visitor.attendance)
        {
            watching[usize::from(focus)] += 1;
        }
    }
    for (focus, count) in foci.iter().zip(watching) {
        figures.set(&["foci", &focus.name, "watching"], count);
    }
}
