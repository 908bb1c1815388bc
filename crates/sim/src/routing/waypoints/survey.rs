//! Dijkstra's search outwards from a field's goals, by paths of any angle (Theta*, after Nash and others).

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use bevy_platform::collections::HashMap;
use glam::Vec2;
use throng_geometry::Segment;
use throng_geometry::mesh::{CellId, Crossing, Place, Portal};

use super::field::{Anchor, DistanceField, Entry};
use super::graph::Graph;
use crate::world::site::Site;

/// Legs pass corners by this much, so that they are in view from beside their start too.
const SLACK: f32 = 0.12;

pub struct Survey<'a> {
    site: &'a Site,
    graph: &'a Graph,
    field: &'a DistanceField,
    /// The waypoints that it may set, and their entries.
    waypoints: Range<u32>,
    entries: Vec<Entry>,
    /// The pockets that it goes into.
    pockets: &'a [u32],
    /// Costs are not negative, so their bits sort as they do.
    open: BinaryHeap<Reverse<(u32, u32)>>,
    /// For a portal crossed from one cell into another, what is known to be in view beyond it.
    views: HashMap<[CellId; 2], (Anchor, View)>,
}

/// The directions from a point in which a chain of portals can be seen through. Knowing it, a line
/// down a long corridor need be followed only as far as the first of them.
#[derive(Clone, Copy)]
struct View {
    apex: Vec2,
    right: Vec2,
    left: Vec2,
}

impl View {
    /// Nearly the half of the plane that lies towards a point.
    fn towards(apex: Vec2, point: Vec2) -> Self {
        let (ahead, aside) = ((point - apex) * 0.1, (point - apex).perp());
        Self { apex, right: ahead - aside, left: ahead + aside }
    }

    #[inline]
    fn holds(&self, point: Vec2) -> bool {
        let offset = point - self.apex;
        self.right.perp_dot(offset) > 0.0 && offset.perp_dot(self.left) > 0.0
    }

    #[inline]
    fn narrow(&mut self, right: Vec2, left: Vec2) {
        self.right = if self.right.perp_dot(right) > 0.0 { right } else { self.right };
        self.left = if left.perp_dot(self.left) > 0.0 { left } else { self.left };
    }

    #[inline]
    fn narrow_to(&mut self, portal: &Portal) {
        let [a, b] = [portal.segment.a, portal.segment.b].map(|end| end - self.apex);
        let [at_a, at_b] = portal.solid;
        let (right, left) =
            if a.perp_dot(b) > 0.0 { ((a, at_a), (b, at_b)) } else { ((b, at_b), (a, at_a)) };
        let slack = |(end, is_solid): (Vec2, bool)| match is_solid {
            true => end.perp().normalize_or_zero() * SLACK,
            false => Vec2::ZERO,
        };
        self.narrow(right.0 + slack(right), left.0 - slack(left));
    }
}

impl<'a> Survey<'a> {
    fn new(
        (site, graph, field): (&'a Site, &'a Graph, &'a DistanceField),
        waypoints: Range<u32>,
        pockets: &'a [u32],
    ) -> Self {
        let entries = vec![Entry::UNREACHED; waypoints.len()];
        let (open, views) = Default::default();
        Self { site, graph, field, waypoints, entries, pockets, open, views }
    }

    /// The entries of all waypoints, but for those in pockets other than these.
    pub fn from_goals(
        on @ (site, graph, field): (&'a Site, &'a Graph, &'a DistanceField),
        pockets: &'a [u32],
    ) -> Vec<Entry> {
        let mut survey = Self::new(on, 0..graph.waypoints.len() as u32, pockets);
        for goal in 0..field.goals.len() as u16 {
            for (index, piece) in (0..).zip(&field.overlay(site, goal).aim.pieces) {
                let anchor = Anchor::Piece(goal, index);
                survey.offer(piece.cell, anchor, field.whole(site, anchor));
            }
        }
        survey.run()
    }

    /// The entries of a pocket that holds no goal.
    pub fn into_pocket(
        on @ (_, graph, _): (&'a Site, &'a Graph, &'a DistanceField),
        pocket: &'a u32,
    ) -> Vec<Entry> {
        let (mouth, waypoints) = graph.pockets[*pocket as usize].clone();
        let mut survey = Self::new(on, waypoints, std::slice::from_ref(pocket));
        for waypoint in graph.on(mouth) {
            let cost = survey.entry(waypoint).cost;
            survey.open.extend(cost.is_finite().then_some(Reverse((cost.to_bits(), waypoint))));
        }
        survey.run()
    }

    fn run(mut self) -> Vec<Entry> {
        let (site, graph) = (self.site, self.graph);
        while let Some(Reverse((cost, waypoint))) = self.open.pop() {
            let entry = self.entry(waypoint);
            let behind = graph.across(site.mesh(), waypoint, entry.onward);
            let is_own = graph.pocket_of(behind).is_none_or(|it| self.pockets.contains(&it));
            if entry.cost.to_bits() == cost && is_own {
                let portal = site.mesh().portal(graph.get(waypoint).portal);
                let is_free = self.field.passage.toll(site, portal, entry.onward) == Some(0.0);
                self.offer(behind, Anchor::Waypoint(waypoint), is_free.then_some(entry.next));
            }
        }
        self.entries
    }

    #[inline]
    fn entry(&self, waypoint: u32) -> Entry {
        match self.entries.get(waypoint.wrapping_sub(self.waypoints.start) as usize) {
            Some(&entry) => entry,
            None => self.field.entry(self.site, self.graph, waypoint),
        }
    }

    #[inline]
    fn resolve(&self, anchor: Anchor, from: Vec2) -> (Vec2, f32) {
        match anchor {
            Anchor::Waypoint(waypoint) => (self.graph.get(waypoint).at, self.entry(waypoint).cost),
            _ => self.field.resolve(self.site, self.graph, anchor, from),
        }
    }

    /// Offers the waypoints around `cell` a way by `near`, which is in it, or straight to `far`.
    fn offer(&mut self, cell: CellId, near: Anchor, far: Option<Anchor>) {
        let (site, graph, passage) = (self.site, self.graph, &self.field.passage);
        for opening in site.mesh().cell(cell).openings.iter().flatten() {
            let (portal, waypoints) =
                (site.mesh().portal(opening.portal), graph.on(opening.portal));
            let is_own = matches!(near, Anchor::Waypoint(own) if waypoints.contains(&own));
            if is_own || !self.waypoints.contains(&waypoints.start) {
                continue;
            }
            let Some(toll) = passage.toll(site, portal, cell) else { continue };
            for waypoint in waypoints {
                let (from, best) = (graph.place(waypoint, cell), self.entry(waypoint).cost);
                let (cost, next) = match far.and_then(|far| self.shortcut(from, far, best - toll)) {
                    Some((cost, far, view)) => {
                        if let Some(view) = view {
                            self.views.insert([opening.into, cell], (far, view));
                        }
                        (cost, far)
                    }
                    None => {
                        let (to, rest) = self.resolve(near, from.at);
                        if rest + toll >= best {
                            continue;
                        }
                        (rest + passage.cost_within(site, cell, Segment::new(from.at, to)), near)
                    }
                };
                if cost + toll < best {
                    self.entries[(waypoint - self.waypoints.start) as usize] =
                        Entry { cost: cost + toll, next, onward: cell };
                    self.open.push(Reverse(((cost + toll).to_bits(), waypoint)));
                }
            }
        }
    }

    /// The cost by a straight leg to `anchor`, if that is free, on one surface, and beats `best`. With it
    /// comes the view from the anchor, unless the leg passes something that other legs may run into.
    fn shortcut(
        &self,
        from: Place,
        anchor: Anchor,
        best: f32,
    ) -> Option<(f32, Anchor, Option<View>)> {
        let (site, passage) = (self.site, &self.field.passage);
        let (to, rest) = self.resolve(anchor, from.at);
        let leg = Segment::new(from.at, to);
        let cost = rest + passage.length(site, from.cell, leg);
        if cost >= best - 1e-3 {
            return None;
        }
        let mut view = passage.is_plain(from.cell).then(|| View::towards(to, from.at));
        let mut is_in_view = false;
        let goes_on = |Crossing { portal, from: before, into, .. }: Crossing| {
            let mut ends = [portal.segment.a, portal.segment.b].into_iter().zip(portal.solid);
            if site.mesh().is_join(portal)
                || ends.any(|(end, solid)| {
                    solid && leg.closest(end).distance_squared(end) <= SLACK * SLACK
                })
            {
                return false;
            }
            view.take_if(|_| !passage.is_plain(into));
            let Some(view) = &mut view else { return true };
            view.narrow_to(portal);
            if let Some((seen, known)) = self.views.get(&[before, into])
                && (*seen, known.apex) == (anchor, to)
                && known.holds(from.at)
            {
                view.narrow(known.right, known.left);
                is_in_view = true;
            }
            !is_in_view
        };
        let end = passage.follow(site, from, to, goes_on);
        let arrives =
            end.is_some_and(|end| self.field.is_level_with(site, self.graph, anchor, end));
        (is_in_view || arrives).then_some((cost, anchor, view))
    }
}

#[cfg(test)]
mod tests {
    use throng_scene::Scene;

    use super::*;
    use crate::Simulation;
    use crate::routing::waypoints::passage::{Mobility, Passage};
    use crate::world::people::{Body, Target};

    /// Rooms along a ring of corridors with pillars. The second exit is in one of them.
    fn offices() -> Site {
        let room = |index: u32| {
            let x = 5 * index;
            format!("Rect(({x}.2, 3.2), ({}.8, 8)), Rect(({}, 3), ({}, 3.2)),", x + 4, x + 1, x + 2)
        };
        let text = format!(
            r#"(version: 1, floors: [(
                walkable: [Rect((0, -9), (60, 3)), {}],
                obstacles: [Rect((3, -6), (57, 0)), Rect((20, 1.2), (20.4, 1.6)), Circle((41, 2), 0.3)],
            )],
            exits: [(name: "hall", area: Rect((0, 2), (1, 3))), (name: "room", area: Rect((51, 7), (52, 8)))])"#,
            String::from_iter((0..12).map(room))
        );
        Simulation::new(Scene::from_ron(&text).unwrap()).world().resource::<Site>().clone()
    }

    #[test]
    fn every_waypoint_has_a_clear_leg_onward_that_costs_its_length() {
        let site = &offices();
        let graph = &Graph::new(site.mesh());
        assert!(graph.pockets.len() >= 12 && graph.through_count() < graph.waypoints.len());
        for target in [Target::Exit(0), Target::Exit(1)].map(Some) {
            let passage = Passage::new(site, Mobility::of(&Body::TYPICAL), &[], 1.0, None);
            let field = DistanceField::new(site, graph, passage, target);
            let mut longest = 0f32;
            for waypoint in 0..graph.waypoints.len() as u32 {
                let Entry { cost, next, onward } = field.entry(site, graph, waypoint);
                let from = graph.place(waypoint, onward);
                if site.mesh().portal(graph.get(waypoint).portal).gap < 0.5 {
                    continue;
                }
                let (to, rest) = field.resolve(site, graph, next, from.at);
                assert!((cost - rest - to.distance(from.at)).abs() < 1e-3, "{from:?}");
                let start = Place { at: from.at.move_towards(to, 1e-3), ..from };
                let is_in_cell = site.mesh().cell(onward).shape.closest(to).distance(to) < 1e-3;
                assert!(is_in_cell || field.passage.follow(site, start, to, |_| true).is_some());
                longest = longest.max(to.distance(from.at));
            }
            assert!(longest > 30.0, "{longest}");
        }
    }
}
