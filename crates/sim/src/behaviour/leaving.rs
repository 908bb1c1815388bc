//! Those who are bound for an exit leave by one, and each is accounted for.

use std::sync::Arc;

use rayon::prelude::*;
use throng_model::account::Account;
use throng_model::random::Digest;
use throng_model::summary::Departure;

use super::{Accountable, Activity};
use crate::prelude::*;
use crate::world::columns::across_tables;
use crate::world::people::{Body, Destination, Itinerary, Motion, Person, Roster, Target};
use crate::world::site::{Overlay, Site, Spot};
use crate::world::{ActiveScene, Clock, Phase, SnapshotApp, Step, state_hash};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Ledger>()
        .init_resource::<Climbers>()
        .snapshot_resource::<Ledger>(|ledger| {
            size_of_val(&ledger.departures[..]) + size_of_val(&ledger.accounts[..])
        })
        .add_systems(Step, find_leavers.pipe(see_out).in_set(Phase::Leave));
}

/// What is kept of those who have left.
#[derive(Resource, Clone, Default)]
pub struct Ledger {
    pub departures: Vec<Departure>,
    /// In the same order. Snapshots share them.
    pub accounts: Vec<Arc<Account>>,
    /// Of each one's state as they left.
    pub digest: Digest,
    pub person_steps: u64,
}

/// Those who have got through a window in this step, each with its exit.
#[derive(Resource, Default)]
pub struct Climbers(pub Vec<(Entity, u32)>);

fn find_leavers(
    mut climbers: ResMut<Climbers>,
    (site, clock): (Res<Site>, Res<Clock>),
    people: Query<(Entity, &Person, &Motion, &Body, &Itinerary, &Activity)>,
) -> Vec<(Entity, Departure)> {
    let departure = |person: &Person, motion: &Motion, exit| Departure {
        id: person.id,
        group: person.group,
        personality: person.personality,
        exit,
        time: clock.time_of(clock.tick + 1),
        position: site.plan.global(motion.place.at),
    };
    let leaver = |(&entity, person, motion, body, itinerary, activity): (
        &Entity,
        &Person,
        &Motion,
        &Body,
        &Itinerary,
        &Activity,
    )| {
        let target = match (*itinerary, activity.destination()) {
            _ if activity.stays_in() => return None,
            (Itinerary::Leaving(Target::AnyExit), _) => Target::AnyExit,
            (_, Destination::Target(target @ (Target::AnyExit | Target::Exit(_))))
            | (Itinerary::Leaving(target), _) => target,
            _ => return None,
        };
        Some((entity, departure(person, motion, exit_taken(&site, motion, body, target)?)))
    };
    let climber = |(entity, exit)| {
        let (_, person, motion, ..) = people.get(entity).expect("only people climb");
        (entity, departure(person, motion, exit))
    };
    let mut leavers: Vec<_> = climbers.0.drain(..).map(climber).collect();
    let near_exits = across_tables(people.contiguous_iter()).filter(|(_, _, motion, body, ..)| {
        site.ground.has_exit[motion.place.cell as usize] || body.aid.is_some()
    });
    leavers.par_extend(near_exits.filter_map(leaver));
    leavers
}

/// The middle of a bed or a chair may not get into an exit that lies along a wall, so its edge counts.
fn exit_taken(site: &Site, motion: &Motion, body: &Body, target: Target) -> Option<u32> {
    let place = motion.place;
    let touches = |exit: &Overlay| {
        let nearest =
            exit.inside.closest(place.at).filter(|at| at.distance(place.at) < body.core());
        nearest.is_some_and(|at| site.is_clear(place, Spot { surface: exit.surface, at }))
    };
    let mut own = site.goals(target).filter(|&(index, _)| !site.plan.exits[index].is_window);
    own.find(|(_, exit)| exit.inside.contains(place) || body.aid.is_some() && touches(exit))
        .map(|(index, _)| index as u32)
}

fn see_out(In(mut leavers): In<Vec<(Entity, Departure)>>, world: &mut World) {
    world.resource_mut::<Ledger>().person_steps += world.resource::<Roster>().len() as u64;
    if leavers.is_empty() {
        return;
    }
    leavers.sort_by_key(|(_, departure)| departure.id);
    leavers.dedup_by_key(|(_, departure)| departure.id);
    world.resource_mut::<Roster>().remove(leavers.iter().map(|(_, departure)| departure.id));
    for (entity, departure) in leavers {
        let state = state_hash::of_person(world, entity);
        let account = world.entity(entity).components::<Accountable>().closed(
            world.resource::<ActiveScene>(),
            departure.time,
            departure.exit,
        );
        let mut ledger = world.resource_mut::<Ledger>();
        ledger.digest = ledger.digest.with(departure.time.to_bits()).with(state);
        ledger.departures.push(departure);
        ledger.accounts.push(Arc::new(account));
        world.despawn(entity);
    }
}
