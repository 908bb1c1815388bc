//! Sending a team to a room, and calling teams out.

use throng_geometry::mesh::{Patch, Place};
use throng_model::intervention::Intervention;
use throng_model::shape::Shape;

use super::{Dependant, Helper, Stage};
use crate::behaviour::evacuation::{Cue, PreMovement};
use crate::prelude::*;
use crate::world::people::{Motion, Person, Reasons};
use crate::world::site::{Site, Spot};
use crate::world::{ActiveScene, BeatClock, Clock};

pub(super) fn summon(
    (parameters, clock): (Res<Tuning>, Res<BeatClock>),
    mut helpers: Query<(&Helper, &mut PreMovement)>,
) {
    for (_, mut pre_movement) in helpers.iter_mut().filter(|(helper, _)| helper.is_summoned) {
        pre_movement.take(Cue::Summons, clock.time(), &parameters.response);
    }
}

/// The team drops whatever trip it has not begun. If nobody there needs help, one of it goes to look.
pub(super) fn send_team(world: &mut World, intervention: &Intervention) {
    let Intervention::SendTeam { area, floor, team } = intervention else { return };
    let (scene, site) = (world.resource::<ActiveScene>().clone(), world.resource::<Site>().clone());
    let name = if let Shape::Room(room) = area { room } else { "an area" };
    let zone = scene.checker().zone("", area, scene.floor_under(floor, area), &scene.plan.floors);
    let Some(at) = zone.patch(&scene.plan).closest(scene.plan.local(zone.centre())) else { return };
    let middle = Spot { surface: zone.floor as u32, at };
    let area = Patch::new(site.mesh(), zone.floor, &zone.walkable, scene.plan.origin);
    let named = team.as_ref().and_then(|name| scene.names.index("group", name));
    let mut helpers = world.query::<(&Person, &Motion, &mut Helper, &mut Reasons)>();
    let able = helpers.iter(world).filter(|(person, _, helper, _)| {
        !helper.is_withdrawn && named.is_none_or(|team| team == person.group as usize)
    });
    let away = |place: Place| site.remoteness(site.spot(place), middle).to_bits();
    let nearest = able.min_by_key(|(person, motion, helper, _)| {
        (helper.charge.is_some(), away(motion.place), person.id)
    });
    let nearest = nearest.map(|(person, ..)| *person);
    // A team that has yet to arrive goes there first when it does.
    let Some(team) = nearest.map(|it| it.group).or(named.map(|team| team as u32)) else { return };

    let (mut called, mut begun) = (Vec::new(), Vec::new());
    for (person, motion, mut dependant) in
        world.query::<(&Person, &Motion, &mut Dependant)>().iter_mut(world)
    {
        if dependant.stage != Stage::Waiting {
            begun.push(person.id);
        }
        if area.contains(motion.place) {
            dependant.called = Some(team).filter(|_| dependant.stage == Stage::Waiting);
            called.push(person.id);
        }
    }
    let time = world.resource::<Clock>().time();
    for (person, _, mut helper, mut reasons) in
        helpers.iter_mut(world).filter(|one| one.0.group == team)
    {
        helper.is_summoned = true;
        for failure in helper.failures.iter_mut().filter(|failure| called.contains(&failure.of)) {
            (failure.count, failure.retry_at) = (0, 0.0);
        }
        let looks = called.is_empty() && nearest.is_some_and(|nearest| nearest.id == person.id);
        if looks {
            helper.errand = Some(middle);
        }
        if looks || !called.is_empty() {
            helper.charge.take_if(|id| !begun.contains(id));
            reasons.note(time, format!("told to go to {name}: that comes first"));
        }
    }
}
