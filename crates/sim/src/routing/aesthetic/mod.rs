//! Paths that shun turns and walls, after Coleman, as a style of route.
//!
//! The waypoint graph says which way to go; the next stretch of it is then searched anew on a grid.

mod search;
mod window;

use std::sync::Arc;

use rayon::prelude::*;
use throng_scene::navigation::Navigation;

use super::waypoints::{FieldCache, Key};
use super::{Router, Subgoal};
use crate::behaviour::Activity;
use crate::perception::KnownBlockages;
use crate::prelude::*;
use crate::world::people::{Body, Destination, Motion, Person, Route, Target};
use crate::world::site::{Site, Spot};
use crate::world::{ActiveScene, BeatClock, StateApp, Step};
pub use search::{Tiles, turns};

/// This near a bend people turn for the next, if it is in view.
const AT_BEND: f32 = 0.25;

/// People give up a path after this many seconds within this many metres of one bend. Somebody may
/// lie on it, or a door beyond it be locked.
const PATIENCE: f32 = 5.0;
const BESIDE_BEND: f32 = 1.0;

/// Where no path is found, as near a goal or on a stair, the plain route serves for this many seconds.
const RETRY_AFTER: f32 = 3.0;

/// Those who have waited longest search first. The rest take the plain route until their turn.
const SEARCHES_A_SECOND: f32 = 100.0;

pub(super) fn plugin(app: &mut App) {
    if app
        .world()
        .resource::<ActiveScene>()
        .groups
        .iter()
        .any(|group| group.navigation == Navigation::Aesthetic)
    {
        app.register_required_components::<Person, Bends>()
            .add_state::<Bends>()
            .add_systems(Step, follow.in_set(Router::Aesthetic));
    }
}

#[derive(Component, Clone, Debug, Default, Serialize)]
struct Bends {
    /// The target and the last blockage that they were found for.
    basis: Option<(Target, Option<u32>)>,
    spots: Arc<[Spot]>,
    passed: usize,
    /// The seconds spent beside the next.
    lingered: f32,
    next_search: u64,
}

type BendFollower = (
    &'static Person,
    &'static Body,
    &'static Motion,
    &'static KnownBlockages,
    &'static Route,
    &'static mut Bends,
    &'static Activity,
    &'static mut Subgoal,
);

fn follow(
    (scene, site, clock, parameters): (Res<ActiveScene>, Res<Site>, Res<BeatClock>, Res<Tuning>),
    mut cache: ResMut<FieldCache>,
    mut people: Query<BendFollower>,
) {
    let mut searching = Vec::new();
    for (person, body, motion, known, route, bends, activity, mut subgoal) in &mut people {
        let Destination::Target(target) = activity.destination() else {
            continue;
        };
        if scene.groups[person.group as usize].navigation != Navigation::Aesthetic {
            continue;
        }
        let (bends, here) = (bends.into_inner(), motion.place);
        let basis = Some((target, known.blocked_at));
        if bends.basis != basis {
            *bends = Bends { basis, ..Default::default() };
        }
        if let [bend, rest @ ..] = &bends.spots[bends.passed..] {
            // In a crowd, people are carried past their bends.
            let is_past =
                |next: &Spot| next.at.distance(here.at) < next.at.distance(bend.at) - AT_BEND;
            bends.lingered += f32::from(bend.at.distance(here.at) < BESIDE_BEND) * clock.dt();
            let is_near = bend.at.distance(here.at) < AT_BEND;
            if rest
                .first()
                .map_or(is_near, |next| (is_near || is_past(next)) && site.is_clear(here, *next))
            {
                (bends.passed, bends.lingered) = (bends.passed + 1, 0.0);
            } else if bends.lingered > PATIENCE || route.stranded {
                let next_search = clock.tick + clock.beats_in(RETRY_AFTER);
                *bends = Bends { basis, next_search, ..Default::default() };
            }
        }
        match bends.spots.get(bends.passed) {
            Some(&bend) => subgoal.0 = Some(Destination::Through(bend)),
            None if clock.tick >= bends.next_search => searching.push((
                (person.id, Key::new(activity.destination(), body, known, &parameters)),
                here,
                known,
                bends,
            )),
            None => {}
        }
    }
    if searching.is_empty() {
        return;
    }
    let most = (SEARCHES_A_SECOND * clock.dt()).ceil() as usize;
    if searching.len() > most {
        searching.select_nth_unstable_by_key(most, |((id, _), .., bends)| (bends.next_search, *id));
        searching.truncate(most);
    }
    cache.prepare(&site, searching.iter().map(|((_, key), ..)| key.clone()));
    let cache = &*cache;
    searching.par_iter_mut().for_each(|((_, key), here, known, bends)| {
        let guide = cache.guide(&site, key).expect("the key was prepared");
        let legs = guide.first_leg(*here).into_iter().flat_map(|first| guide.legs(first));
        let found = window::bends(&site, known, *here, legs.map(|leg| (leg.from, leg.to)));
        (bends.spots, bends.passed) = (found.unwrap_or_default().into(), 0);
        bends.next_search = clock.tick + clock.beats_in(RETRY_AFTER);
    });
}
