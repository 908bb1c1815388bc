//! Waypoints placed by hand, walked as in Sinclair and Lui: to the nearest, then from link to link.

use throng_geometry::mesh::Place;
use throng_model::personality::Choice;
use throng_scene::navigation::Navigation;

use super::cache::{FieldCache, Key};
use super::field::Anchor;
use super::guide::Guide;
use super::passage::BLOCKED;
use crate::behaviour::{Activity, Companion};
use crate::perception::{Burden, Crowd, KnownBlockages};
use crate::prelude::*;
use crate::routing::{Router, Subgoal};
use crate::world::people::{Body, Destination, Motion, Person, Reasons, Steering, Target};
use crate::world::site::{Site, Spot};
use crate::world::{ActiveScene, BeatClock, StateApp, Step};

/// A waypoint this near, and in view, has been reached.
const REACHED: f32 = 1.5;

pub(super) fn plugin(app: &mut App) {
    if !app.world().resource::<ActiveScene>().waypoints.is_empty() {
        app.register_required_components::<Person, GraphWalk>()
            .add_state::<GraphWalk>()
            .add_systems(Step, follow.in_set(Router::PlacedWaypoints));
    }
}

#[derive(Component, Clone, Debug, Default, Serialize)]
struct GraphWalk {
    target: Option<Target>,
    /// The waypoint that they walk to; none once they have left the graph for the target.
    next: Option<usize>,
    /// Those reached since they last learnt of a blockage, in order.
    passed: Vec<usize>,
    blocked_at: Option<u32>,
}

/// The graph as one person believes it to be.
struct View<'a> {
    scene: &'a ActiveScene,
    guide: Guide<'a>,
    places: Vec<Option<Place>>,
    /// By waypoint, the cost of leaving the graph there, and of the best way to the target.
    leaving: Vec<f32>,
    costs: Vec<f32>,
}

fn spot(scene: &ActiveScene, waypoint: usize) -> Spot {
    let waypoint = &scene.waypoints[waypoint];
    Spot { surface: waypoint.floor as u32, at: scene.plan.local(waypoint.at) }
}

impl<'a> View<'a> {
    fn new(scene: &'a ActiveScene, guide: Guide<'a>) -> Self {
        let places: Vec<_> =
            (0..scene.waypoints.len()).map(|index| guide.site.locate(spot(scene, index))).collect();
        let legs: Vec<_> = places
            .iter()
            .map(|place| guide.first_leg((*place)?).filter(|leg| leg.cost < BLOCKED))
            .collect();
        let cost = |index: usize| legs[index].map_or(f32::INFINITY, |leg| leg.cost);
        let least = (0..legs.len()).map(cost).fold(f32::INFINITY, f32::min);
        // The graph is left where the target is in view and no link leads nearer, or else where it is nearest.
        let is_last = |index: usize| {
            let in_view = legs[index].is_some_and(|leg| !matches!(leg.anchor, Anchor::Waypoint(_)));
            cost(index) == least
                || in_view
                    && scene.waypoints[index].links.iter().all(|&link| cost(link) >= cost(index))
        };
        let leaving: Vec<f32> = (0..legs.len())
            .map(|index| if is_last(index) { cost(index) } else { f32::INFINITY })
            .collect();
        let mut view = Self { scene, guide, places, costs: leaving.clone(), leaving };
        let links: Vec<_> = (0..legs.len())
            .flat_map(|from| view.links(from).map(move |link| (from, link)))
            .collect();
        let mut improved = true;
        while std::mem::take(&mut improved) {
            for &(from, (to, length)) in &links {
                if view.costs[to] + length < view.costs[from] {
                    (view.costs[from], improved) = (view.costs[to] + length, true);
                }
            }
        }
        view
    }

    /// The links of a waypoint that no known blockage cuts, with their lengths.
    fn links(&self, from: usize) -> impl Iterator<Item = (usize, f32)> {
        self.scene.waypoints[from].links.iter().filter_map(move |&to| {
            let (start, end) = (self.places[from]?, spot(self.scene, to));
            let is_walled = !self.guide.site.mesh().reaches(start, end.surface, end.at, |_| true);
            // A link that bends round a wall or takes a stair is left to the generated graph.
            (is_walled || self.guide.is_straight(start, end))
                .then(|| (to, start.at.distance(end.at)))
        })
    }

    fn nearest(&self, here: Place) -> Option<usize> {
        let distance = |index: usize| spot(self.scene, index).at.distance(here.at);
        let useful = (0..self.costs.len()).filter(|&index| self.costs[index].is_finite());
        let in_view = useful.filter(|&index| self.guide.is_straight(here, spot(self.scene, index)));
        in_view.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }

    /// Where to go from a waypoint; none to leave the graph.
    fn pick(
        &self,
        from: usize,
        passed: &[usize],
        choice: Choice,
        weigh: impl Fn(Place, Vec2) -> Burden,
    ) -> Option<usize> {
        let start = self.places[from].filter(|_| self.leaving[from] > self.costs[from])?;
        let mut ways: Vec<(usize, f32)> =
            self.links(from).map(|(to, length)| (to, length + self.costs[to])).collect();
        ways.retain(|(_, cost)| cost.is_finite());
        ways.sort_by(|a, b| a.1.total_cmp(&b.1));
        let shortest = ways.first()?.0;
        // Nobody picks a waypoint twice, or one whose best way leads straight back, so nobody circles.
        let leads_back =
            |to: usize, cost: f32| 2.0 * self.costs[to] - cost >= self.costs[from] - 1e-3;
        ways.retain(|&(to, cost)| !passed.contains(&to) && !leads_back(to, cost));
        let score =
            |&(to, cost): &(usize, f32)| match (choice, weigh(start, spot(self.scene, to).at)) {
                (Choice::Nearest, _) => cost,
                (Choice::Alternative, _) => cost + if to == shortest { BLOCKED } else { 0.0 },
                (Choice::Emptiest, burden) => burden.people * 1e3 + cost,
                (Choice::Quickest, burden) => cost + burden.delay,
            };
        Some(
            ways.iter()
                .min_by(|a, b| score(a).total_cmp(&score(b)))
                .map_or(shortest, |&(to, _)| to),
        )
    }
}

type GraphWalker = (
    (&'static Person, &'static Body, &'static Steering, &'static Motion, &'static KnownBlockages),
    (&'static mut GraphWalk, &'static Activity, &'static mut Subgoal, &'static mut Reasons),
    Option<&'static Companion>,
);

fn follow(
    (scene, site, crowd): (Res<ActiveScene>, Res<Site>, Res<Crowd>),
    (clock, parameters): (Res<BeatClock>, Res<Tuning>),
    mut cache: ResMut<FieldCache>,
    mut people: Query<GraphWalker>,
) {
    for (
        (person, body, steering, motion, known),
        (mut walk, activity, mut subgoal, mut reasons),
        companion,
    ) in &mut people
    {
        if scene.groups[person.group as usize].navigation != Navigation::Waypoints {
            continue;
        }
        // One who follows their party passes waypoints too. After any other detour, they start anew.
        let Some(target) = activity.target() else {
            walk.target = None;
            continue;
        };
        let here = motion.place;
        let beside =
            companion.and_then(|own| own.abreast).map_or(0.0, |_| parameters.company.straggle);
        let is_at = |&next: &usize| {
            spot(&scene, next).at.distance(here.at) < REACHED + beside
                && site.is_clear(here, spot(&scene, next))
        };
        let reached = walk.next.filter(is_at);
        let is_blocked =
            std::mem::replace(&mut walk.blocked_at, known.blocked_at) != known.blocked_at;
        if reached.is_some() || is_blocked || walk.target != Some(target) {
            let key = Key::new(Destination::Target(target), body, known, &parameters);
            cache.prepare(&site, [key.clone()]);
            let view = View::new(&scene, cache.guide(&site, &key).expect("the key was prepared"));
            let weigh = |from, to| {
                let mut burden = Burden::default();
                crowd.loads.weigh(
                    site.mesh(),
                    &parameters.walking,
                    (from, to),
                    steering.speed,
                    &mut burden,
                );
                burden
            };
            walk.next = match (reached, walk.passed.last().copied()) {
                (Some(reached), _) if walk.target == Some(target) => {
                    walk.passed.push(reached);
                    view.pick(reached, &walk.passed, steering.choice, weigh)
                }
                (_, Some(last)) if walk.target == Some(target) => {
                    reasons.note(
                        clock.time(),
                        format!("way blocked: going back to {}", scene.waypoints[last].name),
                    );
                    walk.passed.clear();
                    Some(last)
                }
                _ => {
                    walk.passed.clear();
                    view.nearest(here)
                }
            };
            walk.target = Some(target);
        }
        if let (Some(next), Destination::Target(_)) = (walk.next, activity.destination()) {
            subgoal.0 = Some(Destination::Through(spot(&scene, next)));
        }
    }
}
