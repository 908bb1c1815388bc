//! Personality's choice among ways that really differ.
//!
//! A person tries a fan of directions. Each is a way: straight to a spot in view, and by the
//! shortest path from there. They weigh its length against the crowd on it.

use glam::Vec2;
use throng_geometry::mesh::Place;
use throng_model::parameters::Parameters;
use throng_model::personality::Choice;

use super::field::Anchor;
use super::guide::{Guide, Leg};
use super::passage::BLOCKED;
use crate::perception::{Burden, Loads};
use crate::world::site::Spot;

/// The cosines and sines of 20°, 45°, 80° and 125°, which are tried to either side.
const FAN: [Vec2; 4] = [
    Vec2::new(0.94, 0.342),
    Vec2::new(0.707, 0.707),
    Vec2::new(0.174, 0.985),
    Vec2::new(-0.574, 0.819),
];
/// A crowd that costs fewer metres than this is not worth a thought.
const TRIFLE: f32 = 3.0;

pub struct Chooser<'a> {
    pub guide: Guide<'a>,
    pub loads: &'a Loads,
    pub parameters: &'a Parameters,
    pub choice: Choice,
    pub speed: f32,
    /// How far they notice a crowd.
    pub range: f32,
    /// How much farther than need be they are still willing to walk.
    pub patience: f32,
}

#[derive(Clone, Copy)]
pub struct Way {
    /// None for the shortest way.
    pub via: Option<Spot>,
    /// How much longer than the shortest it is.
    pub detour: f32,
    /// What the crowd on it is worth to the chooser, in metres, once it has been weighed.
    crowd: f32,
    /// The first leg after `via`.
    leg: Leg,
}

impl Way {
    fn cost(&self) -> f32 {
        self.detour + self.crowd
    }
}

impl Chooser<'_> {
    /// `shortest` is the first leg of the shortest way, and `via` their choice so far.
    pub fn choose(&self, shortest: Leg, via: Option<Spot>) -> Way {
        let here = shortest.from;
        let direct = Way { via: None, detour: 0.0, crowd: 0.0, leg: shortest };
        let kept = || self.way_by(shortest, self.guide.site.locate(via?)?);
        let others = self.fan(shortest).filter(|way| way.detour <= self.patience);
        match self.choice {
            Choice::Nearest => direct,
            Choice::Alternative => {
                let different = others.filter(|way| self.differ(&direct, way));
                let least = || different.min_by(|a, b| a.detour.total_cmp(&b.detour));
                kept().or_else(least).unwrap_or(direct)
            }
            Choice::Quickest | Choice::Emptiest => {
                let direct = self.weighed(here, direct, f32::INFINITY).unwrap_or(direct);
                if direct.crowd < TRIFLE {
                    return direct;
                }
                let kept = kept().and_then(|kept| self.weighed(here, kept, direct.cost()));
                let mut best = kept.unwrap_or(direct);
                let stake = shortest.cost.min(self.range) + best.cost();
                let mut to_beat = best.cost() - self.parameters.routing.loyalty * stake;
                for way in others {
                    if let Some(better) = self.weighed(here, way, to_beat) {
                        (best, to_beat) = (better, better.cost());
                    }
                }
                best
            }
        }
    }

    fn fan(&self, shortest: Leg) -> impl Iterator<Item = Way> {
        let (site, here) = (self.guide.site, shortest.from);
        let ahead = (shortest.to - here.at).normalize_or(Vec2::X);
        let reach = (0.6 * self.range).min(shortest.cost + 3.0);
        let turns = FAN.into_iter().flat_map(|turn| [turn * Vec2::new(1.0, -1.0), turn]);
        turns.filter_map(move |turn| {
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
            self.way_by(shortest, via)
        })
    }

    fn way_by(&self, shortest: Leg, via: Place) -> Option<Way> {
        let (here, leg) =
            (shortest.from, self.guide.first_leg(via).filter(|leg| leg.cost < BLOCKED)?);
        let detour = (here.at.distance(via.at) + leg.cost - shortest.cost).max(0.0);
        Some(Way { via: Some(self.guide.site.spot(via)), detour, crowd: 0.0, leg })
    }

    /// The way with its crowd; none as soon as it is seen to cost `limit` or more.
    fn weighed(&self, here: Place, mut way: Way, limit: f32) -> Option<Way> {
        let (mesh, walking) = (self.guide.site.mesh(), &self.parameters.walking);
        let shyness =
            if self.choice == Choice::Emptiest { self.parameters.personality.shyness } else { 0.0 };
        let crowd = |burden: &Burden| burden.delay + shyness * burden.people;
        let is_hopeful = |burden: &Burden| way.detour + crowd(burden) < limit;
        let legs = self.guide.legs(way.leg).map(|leg| (leg.from, leg.to));
        // Every way is weighed until it has come equally near the target, so that none hides its queue.
        let (mut burden, mut left) = (Burden::default(), self.range + way.detour);
        for (from, to) in way.via.map(|via| (here, via.at)).into_iter().chain(legs) {
            if left <= 0.0 || !is_hopeful(&burden) {
                break;
            }
            let stretch = (from, from.at.move_towards(to, left));
            self.loads.weigh(mesh, walking, stretch, self.speed, &mut burden);
            left -= from.at.distance(to);
        }
        way.crowd = crowd(&burden);
        (way.cost() < limit).then_some(way)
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
