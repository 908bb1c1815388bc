//! Emotions and personalities that an event or a trainer gives to people.

use throng_model::emotion::Emotion;
use throng_model::frame::PersonId;
use throng_model::intervention::Intervention;

use super::feelings::{Feelings, Outward, impose, thresholds_of};
use super::tally::Tallies;
use crate::prelude::*;
use crate::world::people::{Body, Motion, Person, Reasons, Roster};
use crate::world::site::Site;
use crate::world::{ActiveScene, BeatClock, HooksApp};

pub(super) fn plugin(app: &mut App) {
    app.on_intervention(intervene);
}

fn intervene(world: &mut World, intervention: &Intervention) {
    let scene = world.resource::<ActiveScene>().clone();
    let members = |world: &World, group: &Option<String>| -> Vec<Entity> {
        let group = group.as_ref().and_then(|name| scene.names.index("group", name));
        let is_member = |&entity: &Entity| {
            let own = world.get::<Person>(entity).map(|person| person.group as usize);
            group.is_none() || group == own
        };
        world.resource::<Roster>().entities().filter(is_member).collect()
    };
    match intervention {
        Intervention::Stir { emotion, amount, group, area, floor } => {
            let mut people = members(world, group);
            if let Some(area) = area {
                let (site, floor) = (world.resource::<Site>(), scene.floor_under(floor, area));
                let area = scene.checker().region("", area);
                let is_inside = |motion: &Motion| {
                    site.plan.storey_of(site.mesh().surface_of(motion.place.cell)) == floor
                        && area.contains(site.plan.global(motion.place.at))
                };
                people.retain(|&entity| world.get(entity).is_some_and(is_inside));
            }
            stir(world, people, *emotion, *amount);
        }
        Intervention::StirOne(id, emotion, amount) => {
            let person = world.resource::<Roster>().find(PersonId(*id));
            stir(world, person.into_iter().collect(), *emotion, *amount);
        }
        Intervention::Recast { personality, share, group } => {
            if let Some(personality) = scene.names.index("personality", personality) {
                recast(world, members(world, group), personality, *share);
            }
        }
        _ => {}
    }
}

fn stir(world: &mut World, people: Vec<Entity>, emotion: Emotion, amount: f32) {
    change_feelings(world, people, |_, felt| felt.emotions.raise(emotion, amount));
}

fn recast(world: &mut World, mut people: Vec<Entity>, personality: usize, share: f32) {
    let (scene, clock) = (world.resource::<ActiveScene>().clone(), *world.resource::<BeatClock>());
    let (new, occasion) =
        (&scene.personalities[personality], clock.tick ^ (personality as u64) << 48);
    let mut query = world.query::<(&mut Person, &mut Body, &mut Reasons)>();
    people.retain(|&entity| {
        let Ok((mut person, mut body, mut reasons)) = query.get_mut(world, entity) else {
            return false;
        };
        let old = person.personality as usize;
        if old == personality || person.stream_on("recast", occasion).uniform() >= share {
            return false;
        }
        // A speed that the group sets owes nothing to personality.
        if scene.groups[person.group as usize].speed.is_none() {
            body.speed *= new.speed / scene.personalities[old].speed;
        }
        person.personality = personality as u32;
        reasons.note(clock.time(), format!("is made {}", new.name));
        let person = *person;
        world.resource_mut::<Tallies>().count_recast(&person);
        true
    });
    change_feelings(world, people, |person, felt| felt.thresholds = thresholds_of(person, &scene));
}

fn change_feelings(
    world: &mut World,
    people: Vec<Entity>,
    change: impl Fn(&Person, &mut Feelings),
) {
    let (scene, clock) = (world.resource::<ActiveScene>().clone(), *world.resource::<BeatClock>());
    let parameters = world.resource::<Tuning>().clone();
    world.resource_scope(|world, mut tallies: Mut<Tallies>| {
        let mut query = world.query::<Outward>();
        let mut people = query.iter_many_mut(world, people);
        while let Some(parts) = people.fetch_next() {
            let mut felt = *parts.2;
            change(parts.0, &mut felt);
            impose(parts, (felt, "an event"), (&scene, &clock, &parameters), &mut tallies);
        }
    });
}
