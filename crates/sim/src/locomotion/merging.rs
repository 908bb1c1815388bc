//! Where those from a floor join those on a stair, the two streams take turns.
//!
//! Left alone, the floor's would win: it stands closer, and is quicker into a gap.

use rayon::prelude::*;

use super::Moving;
use crate::perception::{Crowd, Member};
use crate::prelude::*;
use crate::world::Step;
use crate::world::people::{Conditions, Intent, Journey};
use crate::world::site::{Bottleneck, Site};

/// The streams meet within this many metres of a flight, and twice its width.
const LANDING: f32 = 1.5;
/// People let in those of the other stream who are this near, unless one is this close behind them.
const NOTICED: f32 = 2.0;
const BEHIND: f32 = 0.8;

pub(super) fn plugin(app: &mut App) {
    if app.world().resource::<Site>().plan.stairs.len() > 1 {
        app.add_systems(Step, take_turns.in_set(Moving::Merge));
    }
}

struct Merger<'a> {
    member: &'a Member,
    direction: Vec2,
    came_by_stair: bool,
    /// Whether they are already on the flight that both streams want.
    has_merged: bool,
}

fn take_turns(
    (site, crowd, parameters): (Res<Site>, Res<Crowd>, Res<Tuning>),
    people: Query<(&Journey, &Intent)>,
    mut conditions: Query<&mut Conditions>,
) {
    let defers = |flight: &Bottleneck| {
        let mergers = mergers(&site, &crowd, flight, &people);
        let merged = mergers.iter().filter(|one| one.has_merged);
        let balance: i32 = merged.map(|one| if one.came_by_stair { 1 } else { -1 }).sum();
        let waiting = |by_stair: bool| {
            mergers.iter().filter(move |one| !one.has_merged && one.came_by_stair == by_stair)
        };
        let lets_in = |own: &&Merger| {
            let mut offsets =
                waiting(balance < 0).map(|other| other.member.place.at - own.member.place.at);
            let is_behind = |offset: Vec2| {
                offset.length() < BEHIND && offset.dot(own.direction) < -0.5 * offset.length()
            };
            offsets.clone().any(|offset| offset.length() < NOTICED) && !offsets.any(is_behind)
        };
        let ahead = waiting(balance > 0).take_while(|_| balance != 0);
        ahead.filter(lets_in).map(|own| own.member.entity).collect::<Vec<_>>()
    };
    let flights: Vec<_> =
        site.ground.bottlenecks.iter().filter(|each| each.well.is_some()).collect();
    let deferring: Vec<_> = flights.into_par_iter().with_min_len(8).flat_map_iter(defers).collect();
    for person in deferring {
        conditions.get_mut(person).expect("the crowd lists people").pace *=
            parameters.stairs.deference;
    }
}

/// Those on a landing and the nearest steps; none unless people leave it by this flight.
fn mergers<'a>(
    site: &Site,
    crowd: &'a Crowd,
    flight: &Bottleneck,
    people: &Query<(&Journey, &Intent)>,
) -> Vec<Merger<'a>> {
    let onward = site.mesh().cell(flight.into).surface;
    let near = crowd.within(flight.spot(), LANDING + 2.0 * flight.width);
    let near: Vec<_> = near.map(|slot| &crowd.members[slot]).collect();
    let is_on_flight = |member: &Member| member.surface == onward;
    let on_flight = near.iter().filter(|member| is_on_flight(member));
    if on_flight.map(|member| member.velocity.dot(flight.onward)).sum::<f32>() <= 0.0 {
        return Vec::new();
    }
    let leads_here = |surface: u32| {
        surface != onward
            && site
                .plan
                .stair(surface as usize)
                .is_some_and(|stair| stair.floors.contains(&(flight.surface as usize)))
    };
    let merger = |member: &'a Member| {
        let (journey, intent) =
            people.get(member.entity).ok().filter(|(_, intent)| intent.effort > 0.0)?;
        let came_by_stair = leads_here(journey.surface)
            || journey.passed().iter().rev().any(|&(surface, _)| leads_here(surface));
        Some(Merger {
            member,
            direction: intent.direction,
            came_by_stair,
            has_merged: is_on_flight(member),
        })
    };
    near.into_iter().filter_map(merger).collect()
}
