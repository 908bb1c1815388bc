//! One look round by a stranger, and the best lead that it gives.

use throng_geometry::mesh::{Opening, Place, passable_gap};
use throng_model::parameters::Knowledge;
use throng_model::personality::Choice;

use super::{Landmarks, Lead, Passerby, Stranger};
use crate::perception::{Blockage, Crowd, KnownBlockages, Member};
use crate::prelude::*;
use crate::world::ActiveScene;
use crate::world::people::{Body, Destination, Person, Steering, Target};
use crate::world::site::{Overlay, Site, Spot};

/// A spot this near has been reached.
const REACHED: f32 = 1.5;
/// People give up on a spot after this many seconds, and as many more for each second of free walking.
const PATIENCE: (f32, f32) = (15.0, 4.0);
/// In metres: the whim in choosing where to explore, the reluctance to go a metre up or down away
/// from the exits' level, and the loyalty to an exit once chosen.
const WHIM: f32 = 8.0;
const OFF_LEVEL: f32 = 10.0;
const LOYALTY: f32 = 2.0;
/// Those within this distance of an exit are its queue, and each is worth this many metres.
const QUEUE: (f32, f32) = (6.0, 0.5);

pub struct Search<'a> {
    pub scene: &'a ActiveScene,
    pub site: &'a Site,
    pub crowd: &'a Crowd,
    pub landmarks: &'a Landmarks,
    pub rules: &'a Knowledge,
    pub now: f32,
    /// How far they make things out.
    pub range: f32,
    pub slot: usize,
    pub here: Place,
    /// Whether they know of no open way to where they were going.
    pub stranded: bool,
    pub person: &'a Person,
    pub body: &'a Body,
    pub steering: &'a Steering,
    pub known: &'a KnownBlockages,
    pub sought: Target,
}

impl Search<'_> {
    pub fn think(&self, mut own: Stranger, passersby: &Query<Passerby>) -> Stranger {
        let (mesh, here) =
            (&self.site.plan.mesh, Place { cell: self.site.plan_cell(self.here), ..self.here });
        if own.sought.replace(self.sought) != Some(self.sought) {
            own.lead = Lead::None;
        } else if let (Lead::Found(target), true) = (own.lead, self.stranded) {
            own.given_up.push(target);
        }
        let spot = |place: Place| Spot { surface: mesh.cell(place.cell).surface, at: place.at };
        own.seen.look_round(mesh, here, self.range, |place| self.site.sees(self.here, spot(place)));
        for other in
            self.in_view().filter(|other| self.distance(other.spot()) < self.rules.telling_range)
        {
            if let Ok((_, _, Some(other))) = passersby.get(other.entity) {
                own.seen.merge(&other.seen);
            }
        }
        own.lead = (self.best_known(&own, passersby).map(Lead::Found))
            .or_else(|| self.sign(&mut own))
            .or_else(|| self.leader(&own, passersby))
            .or_else(|| self.explore(&mut own, here))
            .unwrap_or(Lead::None);
        own
    }

    fn distance(&self, spot: Spot) -> f32 {
        spot.at.distance(self.here.at)
    }

    fn in_view(&self) -> impl Iterator<Item = &Member> {
        let others = self.crowd.seen(self.site, self.slot).map(|other| &self.crowd.members[other]);
        others.filter(|other| self.distance(other.spot()) < self.range)
    }

    fn give_up_time(&self, walk: f32) -> f32 {
        self.now + PATIENCE.0 + PATIENCE.1 * walk / self.steering.speed
    }

    fn is_still_worth_it(&self, spot: Spot, until: f32) -> bool {
        let is_there = self.distance(spot) < REACHED && self.site.is_clear(self.here, spot);
        !is_there && !self.stranded && self.now < until
    }

    /// The nearest point of an exit or a zone.
    fn landmark(&self, target: Target, from: Vec2) -> Option<Spot> {
        let Overlay { surface, aim, .. } = match target {
            Target::AnyExit => return None,
            Target::Exit(exit) => &self.site.ground.exits[exit as usize],
            Target::Zone(zone) => &self.site.ground.zones[zone as usize],
        };
        Some(Spot { surface: *surface, at: aim.closest(from)? })
    }

    fn is_familiar(&self, target: Target) -> bool {
        let familiar = &self.scene.groups[self.person.group as usize].mind.familiar;
        matches!(target, Target::Exit(exit) if familiar.contains(&exit))
    }

    /// The most inviting of the places sought that they know of.
    fn best_known(&self, own: &Stranger, passersby: &Query<Passerby>) -> Option<Target> {
        let exits = (0..).map(Target::Exit).zip(&self.landmarks.exits);
        let zones = (0..).map(Target::Zone).zip(&self.landmarks.zones);
        let is_sought = |target| {
            target == self.sought
                || self.sought == Target::AnyExit && matches!(target, Target::Exit(_))
        };
        let known = exits.chain(zones).filter(|&(target, cells)| {
            is_sought(target)
                && !own.given_up.contains(&target)
                && (self.is_familiar(target) || cells.iter().any(|&cell| own.seen.has(cell)))
        });
        let costs =
            known.filter_map(|(target, _)| Some((target, self.cost(own, target, passersby)?)));
        costs.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(target, _)| target)
    }

    /// How far away a place seems, in metres as the crow flies.
    fn cost(&self, own: &Stranger, target: Target, passersby: &Query<Passerby>) -> Option<f32> {
        let Target::Exit(exit) = target else {
            return Some(0.0);
        };
        let (spot, rules) = (self.landmark(target, self.here.at)?, self.rules);
        let error = self.person.stream_on("exit", exit.into()).between(-1.0, 1.0);
        let mut cost = self.distance(spot) * (1.0 + error * rules.misjudging);
        cost -= f32::from(self.is_familiar(target)) * rules.familiarity;
        cost -= f32::from(own.lead == Lead::Found(target)) * LOYALTY;
        let makes_for_it = |other: &Member| {
            let direction =
                passersby.get(other.entity).map_or(Vec2::ZERO, |(_, intent, _)| intent.direction);
            let towards =
                self.landmark(target, other.place.at).map(|spot| spot.at - other.place.at);
            towards.is_some_and(|towards| towards.normalize_or_zero().dot(direction) > 0.95)
        };
        let (others, bound) = self.in_view().fold((0.0f32, 0.0), |(others, bound), other| {
            (others + 1.0, bound + f32::from(makes_for_it(other)))
        });
        cost -= rules.herding * bound / others.max(1.0);
        if self.steering.choice != Choice::Nearest
            && self.distance(spot) < self.range
            && self.site.sees(self.here, spot)
        {
            // Only those who are ahead count.
            let queue = self.crowd.within(spot, QUEUE.0.min(self.distance(spot) - 0.1).max(0.0));
            cost += QUEUE.1 * queue.count() as f32;
        }
        Some(cost)
    }

    /// The sign that they are following, or else the nearest in view that they have not followed.
    fn sign(&self, own: &mut Stranger) -> Option<Lead> {
        if matches!(own.lead, Lead::Sign(spot, until) if self.is_still_worth_it(spot, until)) {
            return Some(own.lead);
        }
        let signs = (0..).zip(&self.landmarks.signs).filter(|&(index, &[at, to])| {
            let is_behind = at.surface == to.surface
                && (self.here.at - to.at).dot((to.at - at.at).normalize_or_zero()) > -REACHED;
            self.sought == Target::AnyExit
                && self.distance(at) < self.range
                && !own.signs_read.contains(&index)
                && !(is_behind && self.site.is_clear(self.here, to))
                && self.site.sees(self.here, at)
        });
        let (index, &[at, to]) =
            signs.min_by(|a, b| self.distance(a.1[0]).total_cmp(&self.distance(b.1[0])))?;
        own.signs_read.push(index);
        let storeys = self.site.plan.floors[at.surface as usize].elevation
            - self.site.plan.floors[to.surface as usize].elevation;
        Some(Lead::Sign(
            to,
            self.give_up_time(
                self.distance(at) + at.at.distance(to.at) + OFF_LEVEL * storeys.abs(),
            ),
        ))
    }

    /// Somebody in view who knows the way, or the spot where they were last seen.
    fn leader(&self, own: &Stranger, passersby: &Query<Passerby>) -> Option<Lead> {
        let curiosity =
            self.scene.personalities[self.person.personality as usize].temperament.curiosity;
        // Having met a blocked way, they trust nobody who may be walking into it.
        if self.person.stream("curiosity").uniform() < curiosity || !own.given_up.is_empty() {
            return None;
        }
        let leads = |other: &&Member| {
            let (proposals, intent, stranger) =
                passersby.get(other.entity).expect("the crowd lists people");
            let Destination::Target(target) = proposals.leading().destination else {
                return false;
            };
            let goes_there = target == self.sought
                || self.sought == Target::AnyExit && matches!(target, Target::Exit(_));
            goes_there
                && intent.effort > 0.0
                && stranger.is_none_or(|one| matches!(one.lead, Lead::Found(_)))
        };
        match (self.in_view().find(leads), own.lead) {
            (Some(leader), _) if !self.stranded => {
                let ahead = Spot { at: leader.place.at + leader.velocity * 2.0, ..leader.spot() };
                let spot =
                    if self.site.is_clear(leader.place, ahead) { ahead } else { leader.spot() };
                Some(Lead::Follow(spot, self.give_up_time(self.distance(spot))))
            }
            (_, Lead::Follow(spot, until)) if self.is_still_worth_it(spot, until) => Some(own.lead),
            _ => None,
        }
    }

    fn explore(&self, own: &mut Stranger, here: Place) -> Option<Lead> {
        let (plan, mesh) = (&self.site.plan, &self.site.ground.plan_mesh);
        if let Lead::Explore(spot, until) = own.lead
            && let Some(place) = mesh.locate(spot.surface as usize, spot.at)
            && !own.seen.has(place.cell)
        {
            if self.is_still_worth_it(spot, until) {
                return Some(own.lead);
            }
            own.seen.add(place.cell);
        }
        let passes = |Opening { portal, into }| {
            let portal = mesh.portal(portal);
            portal.gap >= passable_gap(self.body.core())
                && portal
                    .gate
                    .is_none_or(|gate| !self.known.blockages().contains(&Blockage::Gate(gate)))
                && !(self.body.wheelchair && self.site.has_steps(mesh.surface_of(into)))
        };
        let reluctance = |place: Place| {
            let bearing = self.landmark(self.sought, place.at);
            let height = plan.height(mesh.surface_of(place.cell), plan.global(place.at));
            let floors = plan.exits.iter().map(|exit| exit.zone.floor);
            let levels = floors
                .filter(|_| bearing.is_none())
                .chain(bearing.map(|spot| spot.surface as usize));
            let off_level =
                levels.map(|floor| (plan.floors[floor].elevation - height).abs()).reduce(f32::min);
            // A whim is the same over some metres, or each cell of one doorway would draw its own.
            let patch = (place.at / WHIM).floor().as_ivec2();
            let whim = self
                .person
                .stream_on("whim", (patch.x as u64) << 32 ^ u64::from(patch.y as u32))
                .uniform();
            WHIM * whim
                + OFF_LEVEL * off_level.unwrap_or(0.0)
                + bearing.map_or(0.0, |spot| spot.at.distance(place.at))
        };
        let (place, walk) = own.seen.frontier(mesh, here, passes, reluctance)?;
        let spot = Spot { surface: mesh.cell(place.cell).surface, at: place.at };
        Some(Lead::Explore(spot, self.give_up_time(walk)))
    }
}
