//! The cost from every waypoint to one target. That of a dead end is found when first asked for.

use std::sync::OnceLock;

use glam::Vec2;
use serde::Serialize;
use throng_geometry::mesh::{CellId, Place};

use super::graph::Graph;
use super::passage::{BLOCKED, Passage};
use super::survey::Survey;
use crate::perception::Blockage;
use crate::world::people::Target;
use crate::world::site::{Overlay, Site};

/// Areas cut into more triangles than this are aimed at piece by piece.
const SIMPLE_AREA: usize = 32;

/// Something to walk straight at.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Anchor {
    Waypoint(u32),
    /// The nearest point of one of the distance field's goals.
    Goal(u16),
    /// The nearest point of one piece of it, for when a wall hides the former.
    Piece(u16, u32),
}

#[derive(Clone, Copy)]
pub struct Entry {
    /// Infinite if there is no way.
    pub cost: f32,
    pub next: Anchor,
    /// The cell in which the way goes on.
    pub onward: CellId,
}

impl Entry {
    pub const UNREACHED: Self = Self { cost: f32::INFINITY, next: Anchor::Goal(0), onward: 0 };
}

pub struct DistanceField {
    pub passage: Passage,
    /// The exits or the zone that make up the target, each with its toll.
    pub goals: Vec<(Target, f32)>,
    /// By waypoint, for those outside pockets. Both are empty for people with no shared target.
    through: Vec<Entry>,
    pockets: Vec<OnceLock<Vec<Entry>>>,
}

impl DistanceField {
    pub fn new(site: &Site, graph: &Graph, passage: Passage, target: Option<Target>) -> Self {
        let toll = |exit| {
            if passage.knows(Blockage::Exit(exit)) { BLOCKED } else { 0.0 }
        };
        let goals = match target {
            None => {
                return Self {
                    passage,
                    goals: Vec::new(),
                    through: Vec::new(),
                    pockets: Vec::new(),
                };
            }
            Some(Target::AnyExit) => (0..site.plan.ordinary_exits().len() as u32)
                .map(|exit| (Target::Exit(exit), toll(exit)))
                .collect(),
            Some(Target::Exit(exit)) => vec![(Target::Exit(exit), toll(exit))],
            Some(zone) => vec![(zone, 0.0)],
        };
        let pockets = vec![OnceLock::new(); graph.pockets.len()];
        let mut field = Self { passage, goals, through: Vec::new(), pockets };
        let pieces =
            (0..field.goals.len() as u16).flat_map(|it| &field.overlay(site, it).aim.pieces);
        let mut with_goals: Vec<_> =
            pieces.filter_map(|piece| graph.pocket_of(piece.cell)).collect();
        with_goals.sort_unstable();
        with_goals.dedup();
        let entries = Survey::from_goals((site, graph, &field), &with_goals);
        for pocket in with_goals.into_iter().map(|pocket| pocket as usize) {
            let own = &graph.pockets[pocket].1;
            field.pockets[pocket] = entries[own.start as usize..own.end as usize].to_vec().into();
        }
        field.through = entries[..graph.through_count()].to_vec();
        field
    }

    #[inline]
    pub fn entry(&self, site: &Site, graph: &Graph, waypoint: u32) -> Entry {
        match self.through.get(waypoint as usize) {
            Some(&entry) => entry,
            None => self.entry_in_pocket(site, graph, waypoint),
        }
    }

    fn entry_in_pocket(&self, site: &Site, graph: &Graph, waypoint: u32) -> Entry {
        let cell = site.mesh().portal(graph.get(waypoint).portal).cells[0];
        let pocket = graph.pocket_of(cell).expect("the other waypoints are in pockets");
        let entries = self.pockets[pocket as usize]
            .get_or_init(|| Survey::into_pocket((site, graph, self), &pocket));
        entries[(waypoint - graph.pockets[pocket as usize].1.start) as usize]
    }

    #[inline]
    pub fn overlay<'a>(&self, site: &'a Site, goal: u16) -> &'a Overlay {
        match self.goals[usize::from(goal)].0 {
            Target::Zone(zone) => &site.ground.zones[zone as usize],
            Target::Exit(exit) => &site.ground.exits[exit as usize],
            Target::AnyExit => unreachable!("each goal is one area"),
        }
    }

    /// The anchors of the goals that lie partly in a cell.
    pub fn goals_in(&self, site: &Site, cell: CellId) -> impl Iterator<Item = Anchor> {
        let may_hold =
            site.ground.has_exit[cell as usize] || matches!(self.goals[..], [(Target::Zone(_), _)]);
        let goals = 0..if may_hold { self.goals.len() as u16 } else { 0 };
        goals.flat_map(move |goal| {
            let pieces = self.overlay(site, goal).aim.pieces_in(cell);
            pieces.map(move |(piece, _)| Anchor::Piece(goal, piece as u32))
        })
    }

    /// The anchor for the whole of the goal that `anchor` is a piece of.
    #[inline]
    pub fn whole(&self, site: &Site, anchor: Anchor) -> Option<Anchor> {
        let Anchor::Piece(goal, _) = anchor else {
            return None;
        };
        (self.overlay(site, goal).aim.triangles.len() <= SIMPLE_AREA).then_some(Anchor::Goal(goal))
    }

    /// Where an anchor is for somebody at `from`, and the cost from there on.
    #[inline]
    pub fn resolve(&self, site: &Site, graph: &Graph, anchor: Anchor, from: Vec2) -> (Vec2, f32) {
        let (goal, point) = match anchor {
            Anchor::Waypoint(waypoint) => {
                return (graph.get(waypoint).at, self.entry(site, graph, waypoint).cost);
            }
            Anchor::Goal(goal) => {
                (goal, self.overlay(site, goal).aim.closest(from).unwrap_or(from))
            }
            Anchor::Piece(goal, piece) => {
                (goal, self.overlay(site, goal).aim.pieces[piece as usize].shape.closest(from))
            }
        };
        (point, self.goals[usize::from(goal)].1)
    }

    /// Whether a place at an anchor's point is on its surface, not a storey above or below.
    #[inline]
    pub fn is_level_with(&self, site: &Site, graph: &Graph, anchor: Anchor, place: Place) -> bool {
        let (mesh, surface) = (site.mesh(), site.mesh().cell(place.cell).surface);
        match anchor {
            Anchor::Waypoint(waypoint) => mesh
                .portal(graph.get(waypoint).portal)
                .cells
                .iter()
                .any(|&cell| mesh.cell(cell).surface == surface),
            Anchor::Goal(goal) | Anchor::Piece(goal, _) => {
                self.overlay(site, goal).surface == surface
            }
        }
    }
}
