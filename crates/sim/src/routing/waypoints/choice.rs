//! The one rule by which people choose among ways: the least expected time, in metres of free walking.
//!
//! A way costs its length, and the longer of two delays: from the crowd along it, and from the
//! queues at its bottlenecks. Another way must beat the present one by a price, which is high for
//! turning round. Personality and emotion decide which ways are looked at, and what a crowd is worth.

use glam::Vec2;
use serde::Serialize;
use throng_geometry::mesh::Place;
use throng_model::parameters::Parameters;
use throng_model::personality::Choice;

use super::field::Anchor;
use super::guide::{Guide, Leg};
use super::passage::BLOCKED;
use super::search::search;
use super::wait::{Judge, Wait};
use crate::perception::{Burden, Loads};
use crate::world::site::{Bottleneck, BottleneckId, Site, Spot};

/// The cosines and sines of 20°, 45°, 80° and 125°, which are tried to either side.
const FAN: [Vec2; 4] = [
    Vec2::new(0.94, 0.342),
    Vec2::new(0.707, 0.707),
    Vec2::new(0.174, 0.985),
    Vec2::new(-0.574, 0.819),
];
/// A delay of fewer metres than this is not worth a thought.
const TRIFLE: f32 = 3.0;
/// Bottlenecks this near each other are side by side, as in a line of gates.
const BESIDE: f32 = 4.0;
/// How many other bottlenecks are weighed at one time.
const RIVALS: usize = 5;

pub struct Chooser<'a> {
    pub guide: Guide<'a>,
    pub loads: &'a Loads,
    pub judge: Judge<'a>,
    pub parameters: &'a Parameters,
    pub choice: Choice,
    /// How much farther than need be they are still willing to walk.
    pub patience: f32,
    /// The one angle of the fan that they try, if they have no view of the rest.
    pub glimpse: Option<usize>,
}

/// How a way parts from the shortest, which it rejoins from there.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Detour {
    By(Spot),
    Through(BottleneckId),
}

impl Detour {
    /// Where the shortest way is taken up again.
    pub fn end(self, site: &Site) -> Option<Place> {
        match self {
            Self::By(spot) => site.locate(spot),
            Self::Through(id) => site.ground.bottlenecks.get(id).map(Bottleneck::beyond),
        }
    }
}

#[derive(Clone)]
pub struct Way {
    pub detour: Option<Detour>,
    /// How much longer than the shortest it is.
    pub extra: f32,
    /// The direction in which it starts.
    pub bearing: Vec2,
    /// These two are set once it has been weighed.
    pub wait: Wait,
    crowd: f32,
    /// The stretches of the detour, and the first leg after it.
    approach: Vec<(Place, Vec2)>,
    leg: Leg,
}

impl Way {
    fn cost(&self) -> f32 {
        self.extra + self.crowd.max(self.wait.metres)
    }
}

impl Chooser<'_> {
    /// The way that they are on. `shortest` is the first leg of the shortest.
    pub fn present(&self, shortest: Leg, detour: Option<Detour>) -> Way {
        let site = self.guide.site;
        let kept = detour.and_then(|detour| match detour {
            Detour::By(spot) => self.way_by(shortest, site.locate(spot)?),
            Detour::Through(id) => self.way_through(shortest, site.ground.bottlenecks.get(id)?),
        });
        let mut way = kept.unwrap_or_else(|| self.direct(shortest));
        way.wait = self.wait_on(&way, f32::INFINITY);
        way
    }

    /// A way that is worth changing to, if there is one.
    pub fn better(&self, shortest: Leg, present: &Way) -> Option<Way> {
        let looks_round = matches!(self.choice, Choice::Quickest | Choice::Emptiest);
        if self.choice == Choice::Alternative && present.detour.is_none() {
            let different = self.fan(shortest).filter(|way| self.differ(present, way));
            if let Some(way) = different.min_by(|a, b| a.extra.total_cmp(&b.extra)) {
                return self.weighed(way, f32::INFINITY);
            }
        }
        let crowd = self.crowd_on(present, f32::INFINITY);
        let cost = present.extra + crowd.max(present.wait.metres);
        let is_impulse =
            self.choice == Choice::Alternative && matches!(present.detour, Some(Detour::By(_)));
        if cost < TRIFLE || is_impulse {
            return None;
        }
        let routing = &self.parameters.routing;
        let loyalty = routing.loyalty * (shortest.cost.min(self.judge.near) + cost);
        let direct = present.detour.map(|_| self.direct(shortest));
        let rivals = self.rivals(shortest, present, cost - loyalty, looks_round);
        let fan = (looks_round && crowd >= TRIFLE).then(|| self.fan(shortest));
        let (mut best, mut to_beat) = (None, cost - loyalty);
        for way in direct.into_iter().chain(rivals).chain(fan.into_iter().flatten()) {
            let Some(way) = self.weighed(way, to_beat) else {
                continue;
            };
            let price = self.judge.known.price_of_turn(present.bearing, way.bearing, routing);
            let cost = way.cost() + if self.is_change_of_mind(present, &way) { price } else { 0.0 };
            if cost < to_beat {
                (best, to_beat) = (Some(way), cost);
            }
        }
        // A way round a crowd that ends at another door is a choice of that door, and is kept to as one.
        best.map(|way| {
            let door =
                way.wait.bottlenecks[1].filter(|&id| !present.wait.bottlenecks.contains(&Some(id)));
            let is_left = present.wait.metres > 0.0 && matches!(way.detour, Some(Detour::By(_)));
            Way { detour: door.filter(|_| is_left).map(Detour::Through).or(way.detour), ..way }
        })
    }

    /// Stepping over to the next gate is no change of mind.
    pub fn is_change_of_mind(&self, from: &Way, to: &Way) -> bool {
        let all = &self.guide.site.ground.bottlenecks;
        let [from, to] = [from, to].map(|way| match way.detour {
            Some(Detour::By(_)) => None,
            Some(Detour::Through(id)) => all.get(id),
            _ => all.get(way.wait.bottlenecks[1]?),
        });
        from.zip(to).is_none_or(|(from, to)| from.mouth.at.distance(to.mouth.at) > BESIDE)
    }

    fn direct(&self, shortest: Leg) -> Way {
        self.way(shortest, None, Vec::new(), shortest, 0.0)
    }

    fn way(
        &self,
        shortest: Leg,
        detour: Option<Detour>,
        approach: Vec<(Place, Vec2)>,
        leg: Leg,
        walk: f32,
    ) -> Way {
        let here = shortest.from.at;
        let first = approach.iter().map(|&(_, to)| to).find(|to| to.distance(here) > 1.0);
        Way {
            detour,
            extra: (walk + leg.cost - shortest.cost).max(0.0),
            bearing: (first.unwrap_or(leg.to) - here).normalize_or_zero(),
            wait: Wait::default(),
            crowd: 0.0,
            approach,
            leg,
        }
    }

    /// Ways through other bottlenecks that they see or remember, the likeliest first. Those who do
    /// not look round notice only the ones beside their own.
    fn rivals(
        &self,
        shortest: Leg,
        present: &Way,
        limit: f32,
        looks_round: bool,
    ) -> impl Iterator<Item = Way> {
        let (Guide { site, graph, .. }, judge) = (self.guide, &self.judge);
        let (all, here) = (&site.ground.bottlenecks, site.spot(shortest.from));
        let own = present.wait.bottlenecks[1].and_then(|id| all.get(id));
        let (centre, range, patience) =
            match (own.filter(|_| present.wait.metres > 0.0), looks_round) {
                (None, _) => (here, 0.0, 0.0),
                (Some(_), true) => (here, judge.far, self.patience.max(BESIDE)),
                (Some(own), false) => (own.spot(), BESIDE, BESIDE),
            };
        let is_other = |other: &Bottleneck| {
            !present.wait.noticed.contains(&other.id) && other.is_ahead_of(here.at)
        };
        let hope = |other: &Bottleneck| {
            let entry = self.guide.entry(graph.middle_of(other.id.portal()));
            let walk = other.mouth.at.distance(here.at);
            let extra = (walk + entry.cost - shortest.cost).max(0.0);
            let is_useful = entry.onward == other.into
                && extra <= patience + present.extra
                && extra < limit
                && is_other(other);
            is_useful.then(|| extra + (judge.clears_in(other) * judge.speed - walk).max(0.0))
        };
        let hopes = all.within(centre, range).filter_map(|other| Some((hope(other)?, other)));
        let mut hopes: Vec<_> = hopes.filter(|&(hope, _)| hope < limit).collect();
        hopes.sort_by(|a, b| a.0.total_cmp(&b.0));
        let is_known = move |other: &&Bottleneck| {
            other.mouth.at.distance(here.at) < BESIDE
                || judge.known.recall(other.id, judge.now).is_some()
                || judge.sees(other)
        };
        let known = hopes.into_iter().map(|(_, other)| other).take(4 * RIVALS).filter(is_known);
        known.take(RIVALS).filter_map(move |other| self.way_through(shortest, other))
    }

    fn way_through(&self, shortest: Leg, bottleneck: &Bottleneck) -> Option<Way> {
        let (here, mouth) = (shortest.from, bottleneck.mouth);
        let leg = self.guide.first_leg(bottleneck.beyond()).filter(|leg| leg.cost < BLOCKED)?;
        let (approach, walk) = if self.guide.is_straight(here, bottleneck.spot()) {
            (vec![(here, mouth.at)], here.at.distance(mouth.at))
        } else {
            let (places, walk) =
                search(&self.guide, here, mouth).filter(|&(_, walk)| walk < BLOCKED)?;
            (places.windows(2).map(|pair| (pair[0], pair[1].at)).collect(), walk)
        };
        Some(self.way(shortest, Some(Detour::Through(bottleneck.id)), approach, leg, walk))
    }

    /// Ways that go straight to a spot in view, in a fan of directions.
    fn fan(&self, shortest: Leg) -> impl Iterator<Item = Way> {
        let (site, here) = (self.guide.site, shortest.from);
        let ahead = (shortest.to - here.at).normalize_or(Vec2::X);
        let reach = (0.6 * self.judge.near).min(shortest.cost + 3.0);
        let angles = self.glimpse.map_or(&FAN[..], |turn| &FAN[turn % FAN.len()..][..1]);
        let turns = angles.iter().flat_map(|&turn| [turn * Vec2::new(1.0, -1.0), turn]);
        turns.take_while(|_| self.patience > 0.0).filter_map(move |turn| {
            let direction = turn.rotate(ahead);
            let free = site.mesh().trace(here, here.at + direction * reach, |crossing| {
                !site.mesh().is_join(crossing.portal)
            });
            let length = Some(free.fraction * reach - 0.7).filter(|&length| length > 2.0)?;
            let via = self.guide.field.passage.follow(
                site,
                here,
                here.at + direction * length,
                |_| true,
            )?;
            self.way_by(shortest, via).filter(|way| way.extra <= self.patience)
        })
    }

    fn way_by(&self, shortest: Leg, via: Place) -> Option<Way> {
        let (here, leg) =
            (shortest.from, self.guide.first_leg(via).filter(|leg| leg.cost < BLOCKED)?);
        let detour = Detour::By(self.guide.site.spot(via));
        Some(self.way(shortest, Some(detour), vec![(here, via.at)], leg, here.at.distance(via.at)))
    }

    /// The way with its delays; none as soon as it is seen to cost `limit` or more.
    fn weighed(&self, mut way: Way, limit: f32) -> Option<Way> {
        if way.extra >= limit {
            return None;
        }
        way.wait = self.wait_on(&way, limit - way.extra);
        if way.cost() < limit {
            way.crowd = self.crowd_on(&way, limit);
        }
        (way.cost() < limit).then_some(way)
    }

    fn stretches(&self, way: &Way) -> impl Iterator<Item = (Place, Vec2)> {
        way.approach.iter().copied().chain(self.guide.legs(way.leg).map(|leg| (leg.from, leg.to)))
    }

    // Every way is weighed until it has come equally near the target, so that none hides its queue.
    fn wait_on(&self, way: &Way, limit: f32) -> Wait {
        self.judge.wait(self.stretches(way), self.judge.far + way.extra, limit)
    }

    /// What the crowd on a way is worth to them. The count stops once the way costs `limit`.
    fn crowd_on(&self, way: &Way, limit: f32) -> f32 {
        let (mesh, walking) = (self.guide.site.mesh(), &self.parameters.walking);
        let shyness = match self.choice {
            Choice::Emptiest => self.parameters.personality.shyness,
            Choice::Quickest => 0.0,
            Choice::Nearest | Choice::Alternative => return 0.0,
        };
        let crowd = |burden: &Burden| burden.delay + shyness * burden.people;
        let (mut burden, mut left) = (Burden::default(), self.judge.near + way.extra);
        for (from, to) in self.stretches(way) {
            if left <= 0.0 || way.extra + crowd(&burden) >= limit {
                break;
            }
            let stretch = (from, from.at.move_towards(to, left));
            self.loads.weigh(mesh, walking, stretch, self.judge.speed, &mut burden);
            left -= from.at.distance(to);
        }
        crowd(&burden)
    }

    /// Whether two ways end at different exits, or have a wall between their next turns.
    fn differ(&self, one: &Way, other: &Way) -> bool {
        let goal = |way: &Way| match self.guide.legs(way.leg).last()?.anchor {
            Anchor::Goal(goal) | Anchor::Piece(goal, _) => Some(goal),
            Anchor::Waypoint(_) => None,
        };
        let site = self.guide.site;
        let turn = |way: &Way| site.locate(Spot { at: way.leg.to, ..site.spot(way.leg.from) });
        let parted =
            turn(one).zip(turn(other)).is_some_and(|(a, b)| !site.is_clear(a, site.spot(b)));
        goal(one) != goal(other) || parted
    }
}
