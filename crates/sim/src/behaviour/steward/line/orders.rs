//! What stewards do to the crowd. Those who hear them wait at a distance from each other and stop
//! pressing, and the word passes back to everyone who comes up behind.

use throng_geometry::Segment;
use throng_model::frame::{PersonId, Posture};
use throng_model::parameters::Venue;

use super::{Lines, Order, StewardLine};
use crate::behaviour::venue::visitor::{Attendance, Visitor};
use crate::behaviour::{Authority, Directable, Directed};
use crate::perception::{Crowd, Member};
use crate::prelude::*;
use crate::world::BeatClock;
use crate::world::people::{Conditions, Intent, Locomotion, ServedAt, StallTimers, Target};
use crate::world::site::{Site, Spot};

/// People stop this far before the line.
const STOP: f32 = 0.5;
/// The distance over which people slow to a stop.
const EASING: f32 = 0.8;
/// How far the word passes from one person to the next.
const WORD: f32 = 1.8;
/// Those this near the line are waved through, and have this many seconds to cross.
const FRONT: f32 = 1.5;
const CROSSING: f64 = 6.0;

impl StewardLine {
    fn stops_people(&self) -> bool {
        matches!(self.order, Order::Hold | Order::Meter(_))
    }

    fn has_waved(&self, id: PersonId) -> bool {
        self.waved.iter().any(|&(other, _)| other == id)
    }

    /// Those within `range` of the line, on a side that the stewards face.
    fn facing<'a>(
        &'a self,
        crowd: &'a Crowd,
        range: f32,
    ) -> impl Iterator<Item = (usize, &'a Member)> {
        let middle = Spot { surface: self.post.floor as u32, at: self.line.at(0.5) };
        let near = crowd
            .within(middle, self.line.length() / 2.0 + range)
            .map(|slot| (slot, &crowd.members[slot]));
        near.filter(move |(_, member)| {
            let at = member.place.at;
            !member.ghost
                && self.line.distance(at) < range
                && (!self.post.one_sided || self.line.side(at) > 0.0)
        })
    }

    /// Whether somebody is walking to cross the line within `range`.
    fn is_approached_by(&self, site: &Site, member: &Member, intent: Intent, range: f32) -> bool {
        let way = Segment::new(
            member.place.at,
            member.place.at + intent.direction * range.min(intent.remaining + STOP),
        );
        way.crossing(self.line).is_some_and(|share| {
            site.is_clear(member.place, Spot { surface: member.surface, at: way.at(share * 0.99) })
        })
    }

    /// Whether they see a crush on the far side from somebody who waits, within `range` of the line.
    fn sees_crush(
        &self,
        site: &Site,
        crowd: &Crowd,
        waiting: &Member,
        range: f32,
        is_crushed: impl Fn(&Member) -> bool,
    ) -> bool {
        let middle = Spot { surface: self.post.floor as u32, at: self.line.at(0.5) };
        let is_beyond = |member: &&Member| {
            self.line.side(member.place.at) * self.line.side(waiting.place.at) < 0.0
        };
        let near = crowd.within(middle, range).map(|slot| &crowd.members[slot]);
        near.filter(is_beyond).any(|member| is_crushed(member) && site.sees(member.place, middle))
    }

    /// Waves the foremost through, as the rate allows, unless there is no room. `told` has slots.
    fn meter(&mut self, crowd: &Crowd, told: &[usize], has_room: bool, clock: &BeatClock) {
        self.waved.retain(|&(_, lapses)| lapses > clock.time());
        let Order::Meter(rate) = self.order else {
            return;
        };
        // Turns that nobody took are not saved up.
        self.credit = self.credit.min(1.0) + rate * clock.dt();
        while self.credit >= 1.0 && has_room {
            let members = told.iter().map(|&slot| &crowd.members[slot]);
            let front = members
                .map(|member| (self.line.distance(member.place.at), member.id))
                .filter(|&(distance, id)| distance < FRONT && !self.has_waved(id));
            let Some((_, id)) = front.min_by(|a, b| a.0.total_cmp(&b.0)) else {
                return;
            };
            self.waved.push((id, clock.time() + CROSSING));
            self.credit -= 1.0;
        }
    }

    /// Adds to `told` everyone who comes up behind one of them. Gives, by slot, who is in it.
    fn pass_word(
        &self,
        crowd: &Crowd,
        told: &mut Vec<usize>,
        direction: impl Fn(usize) -> Vec2,
    ) -> Vec<bool> {
        let mut knows = vec![false; crowd.members.len()];
        told.iter().for_each(|&slot| knows[slot] = true);
        let mut next = 0;
        while let Some(&teller) = told.get(next) {
            let (from, ahead) = (crowd.members[teller].place.at, direction(teller));
            for other in crowd.near(teller) {
                let member = &crowd.members[other];
                if !knows[other] && !member.ghost && member.place.at.distance(from) < WORD {
                    let theirs = direction(other);
                    let is_behind =
                        theirs.dot(from - member.place.at) > 0.0 && theirs.dot(ahead) > 0.3;
                    if is_behind && self.line.side(from) * self.line.side(member.place.at) > 0.0 {
                        knows[other] = true;
                        told.push(other);
                    }
                }
            }
            next += 1;
        }
        knows
    }

    /// How far somebody who waits may still walk.
    fn room(
        &self,
        crowd: &Crowd,
        slot: usize,
        direction: Vec2,
        knows: &[bool],
        rules: &Venue,
    ) -> f32 {
        let at = crowd.members[slot].place.at;
        let to_line = self.line.distance(at);
        let others = crowd
            .near(slot)
            .filter(|&other| knows[other])
            .map(|other| crowd.members[other].place.at);
        // Of any two, only the one farther from the line waits for the other.
        let mut ahead = others.filter(|&other| {
            (other - at).dot(direction) > 0.3 * other.distance(at)
                && self.line.distance(other) < to_line
        });
        (to_line - STOP).min(
            ahead.next().map_or(f32::INFINITY, |other| other.distance(at) - rules.waiting_distance),
        )
    }
}

type Listener = (
    &'static mut Intent,
    &'static mut Conditions,
    &'static Locomotion,
    (Option<&'static mut Visitor>, &'static mut ServedAt, Directable),
);

pub fn instruct(
    (site, crowd, clock, parameters): (Res<Site>, Res<Crowd>, Res<BeatClock>, Res<Tuning>),
    mut posts: ResMut<Lines>,
    timers: Query<&StallTimers>,
    mut people: Query<Listener>,
) {
    let rules = &parameters.venue;
    for stewards in posts
        .0
        .iter_mut()
        .filter(|stewards| !matches!(stewards.order, Order::Release | Order::Cordon))
    {
        let intent = |slot: usize| match people.get(crowd.members[slot].entity) {
            Ok((&intent, _, locomotion, _)) if locomotion.posture != Posture::Down => intent,
            _ => Intent::default(),
        };
        let coming = stewards.facing(&crowd, rules.earshot).filter(|&(slot, member)| {
            stewards.is_approached_by(&site, member, intent(slot), rules.earshot)
        });
        let mut told: Vec<usize> = coming.map(|(slot, _)| slot).collect();
        let mut knows = Vec::new();
        if stewards.stops_people() {
            let is_crushed = |member: &Member| {
                timers.get(member.entity).is_ok_and(|own| {
                    own.held > 0.0 && own.density > parameters.crush.warning_density
                })
            };
            let has_room = told.first().is_none_or(|&slot| {
                !stewards.sees_crush(&site, &crowd, &crowd.members[slot], rules.earshot, is_crushed)
            });
            stewards.meter(&crowd, &told, has_room, &clock);
            knows = stewards.pass_word(&crowd, &mut told, |slot| intent(slot).direction);
            told.retain(|&slot| !stewards.has_waved(crowd.members[slot].id));
            (stewards.held, stewards.peak_held) = (told.len(), stewards.peak_held.max(told.len()));
        }
        for slot in told {
            let (mut intent, mut conditions, _, (visitor, mut served, parts)) =
                people.get_mut(crowd.members[slot].entity).expect("the crowd lists people");
            let mut directed = Directed::new(parts);
            match (stewards.order, visitor) {
                (Order::ToExit(exit), _) => {
                    directed.direct(Target::Exit(exit), Authority::Line, &site, clock.time());
                }
                (Order::ToFocus(focus), Some(mut visitor))
                    if matches!(visitor.attendance, Attendance::Watching { .. }) =>
                {
                    visitor.diverted = Some(focus);
                    directed.reasons.note(clock.time(), "stewards: sent to watch from elsewhere");
                }
                (Order::ToFocus(_), _) => {}
                _ => {
                    let room = stewards.room(&crowd, slot, intent.direction, &knows, rules);
                    intent.effort = intent.effort.min((room / EASING).max(0.0));
                    conditions.push = 0.0;
                    if stewards.order != Order::Hold {
                        served.0 = clock.time() as f32;
                    }
                    directed.reasons.note(clock.time(), "stewards: waiting");
                }
            }
        }
    }
}

impl Lines {
    /// The slots of those at the front who may not cross, each with the line that holds them.
    pub fn holding<'a>(&'a self, crowd: &'a Crowd) -> impl Iterator<Item = (usize, Segment)> {
        self.0.iter().filter(|stewards| stewards.stops_people()).flat_map(|stewards| {
            let held =
                stewards.facing(crowd, FRONT).filter(|(_, member)| !stewards.has_waved(member.id));
            held.map(|(slot, _)| (slot, stewards.line))
        })
    }
}
