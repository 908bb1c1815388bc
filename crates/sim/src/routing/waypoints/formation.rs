//! What keeping with a party does to somebody's way, whichever router found it.

use throng_geometry::mesh::Place;

use super::cache::{FieldCache, Key};
use super::choice::Detour;
use super::guide::Guide;
use super::route::{Choices, navigate};
use super::search::cost;
use crate::behaviour::{Companion, Part, Passenger};
use crate::perception::KnownBlockages;
use crate::prelude::*;
use crate::routing::Router;
use crate::world::people::{Body, Destination, Intent, Motion, Roster, Route, Steering, Target};
use crate::world::site::{Overlay, Site};
use crate::world::{ActiveScene, BeatClock, Step};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Step,
        (defer, keep_place, measure).chain().after(navigate).in_set(Router::Navmesh),
    );
}

/// Followers take the detours that their leader chooses.
pub(super) fn defer(
    roster: Res<Roster>,
    companions: Query<(Entity, &Companion)>,
    mut choices: Query<&mut Choices>,
) {
    for (entity, companion) in &companions {
        let (defers, leader) = match companion.part {
            Part::Follows { leader, is_behind } => {
                (true, roster.find(leader).filter(|_| is_behind))
            }
            _ => (false, None),
        };
        let detour = leader.and_then(|leader| choices.get(leader).ok()?.detour);
        let mut own = choices.get_mut(entity).expect("everyone has them");
        (own.defers, own.detour) = (defers, detour.or(own.detour));
    }
}

fn keep_place(mut people: Query<(&Companion, &Steering, &Route, &mut Intent)>) {
    for (companion, steering, route, mut intent) in &mut people {
        if intent.effort > 0.0 && !route.stranded {
            intent.direction = companion.abreast.unwrap_or(intent.direction);
            intent.effort = intent.effort.min(companion.share_of(steering.speed));
        }
    }
}

type Measured<'a> = (
    &'a Body,
    &'a Motion,
    &'a KnownBlockages,
    &'a Choices,
    Option<&'a Passenger>,
    &'a mut Companion,
);

/// Just before a party confers, finds how far each of it has to go. Each router has its own
/// measure of that, and none has any for those who stand.
fn measure(
    (scene, site, clock, parameters): (Res<ActiveScene>, Res<Site>, Res<BeatClock>, Res<Tuning>),
    mut cache: ResMut<FieldCache>,
    mut people: Query<Measured>,
) {
    let next = BeatClock { tick: clock.tick + 1, ..*clock };
    for (body, motion, known, choices, passenger, mut companion) in &mut people {
        if companion.confers_at(&next) && companion.bound.is_journey() {
            let guide = cache.prepared(&site, Key::new(companion.bound, body, known, &parameters));
            // On the way to a lift there is no formation to keep.
            let is_on_foot = passenger.is_none_or(|own| own.trip.is_none());
            companion.to_go = cost(&guide, motion.place, companion.bound).filter(|_| is_on_foot);
            // Fields and placed waypoints lead everyone alike, and not by this router's way.
            let chooses = companion.part == Part::Leads
                && companion.bound == Destination::Target(Target::AnyExit)
                && choices.anchor.is_some()
                && scene.waypoints.is_empty();
            companion.exit =
                chooses.then(|| exit_ahead(&guide, motion.place, choices.detour)).flatten();
        }
    }
}

fn exit_ahead(guide: &Guide, from: Place, detour: Option<Detour>) -> Option<u32> {
    let site = guide.site;
    let rejoins = detour.and_then(|detour| detour.end(site));
    let last = guide.legs(guide.first_leg(rejoins.unwrap_or(from))?).last()?;
    let end = site
        .spot(Place { cell: site.mesh().trace(last.from, last.to, |_| true).cell, at: last.to });
    let is_end = |exit: &Overlay| {
        exit.surface == end.surface
            && exit.aim.closest(end.at).is_some_and(|at| at.distance(end.at) < 0.1)
    };
    site.ground.exits.iter().position(is_end).map(|exit| exit as u32)
}
