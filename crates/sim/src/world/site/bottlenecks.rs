//! The places where a queue can form: doors, the ends of stairs, and the mouths of narrow ways.

use std::num::NonZeroU32;
use throng_scene::flow::{self as sfpe, Flow};
use throng_scene::plan::Plan;

use bevy_platform::collections::HashMap;
use throng_geometry::Segment;
use throng_geometry::mesh::{CellId, Crossing, Mesh, Place, Portal, PortalId};
use throng_model::parameters::Routing;
use throng_scene::door::Door;

use super::{Overlay, Site, Spot};
use crate::prelude::*;

/// A gap up to this wide is a mouth, if the ground this far before it is this much wider.
const WIDEST: f32 = 4.0;
const BEFORE: f32 = 0.3;
const FLARE: f32 = 1.0;
/// No wall is nearer to the middle of a mouth than this share of the way to its ends.
const SQUARE: f32 = 0.85;
/// Two flights whose corners are within this many metres turn about one well.
const WIDEST_WELL: f32 = 3.0;
/// A gap that ends this near the well is the turn of the landing.
const AT_WELL: f32 = 0.5;
/// A bottleneck is that of an exit within this many metres beyond it.
const EXIT_NEAR: f32 = 6.0;

/// It is made from a portal and a side, so it outlasts the locking of a door.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct BottleneckId(NonZeroU32);

impl BottleneckId {
    #[inline]
    pub fn index(self) -> u32 {
        self.0.get()
    }

    #[inline]
    pub fn portal(self) -> PortalId {
        (self.index() - 1) / 2
    }
}

/// One direction through a narrow place.
#[derive(Clone, Debug)]
pub struct Bottleneck {
    pub id: BottleneckId,
    pub line: Segment,
    /// The middle of its portal, on the side that people come from.
    pub mouth: Place,
    pub surface: u32,
    pub into: CellId,
    pub onward: Vec2,
    pub exit: Option<u32>,
    pub width: f32,
    /// None at the end by which a stair is left.
    pub constriction: Option<Constriction>,
    /// At the start of a flight, the rail round which people come: from its own corner to that of the flight before.
    pub well: Option<Segment>,
}

/// What a bottleneck is, in both directions and whatever the mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Constriction {
    Door(u32),
    /// By surface.
    Stair(u32),
    /// By its surface, and its middle in centimetres.
    Gap(u32, [i32; 2]),
}

#[derive(Clone, Default)]
pub struct Bottlenecks {
    /// By surface, and then from west to east.
    all: Vec<Bottleneck>,
    by_id: HashMap<BottleneckId, u32>,
    /// By cell, the cells that each of its sides leads into, with the bottleneck there.
    by_cell: Vec<[Option<(CellId, u32)>; 3]>,
}

impl Bottleneck {
    pub fn spot(&self) -> Spot {
        Spot { surface: self.surface, at: self.mouth.at }
    }

    /// The middle of its portal, on the side that people go on from.
    pub fn beyond(&self) -> Place {
        Place { cell: self.into, ..self.mouth }
    }

    /// A spot just before it, which is in view even if it is a closed door.
    pub fn front(&self) -> Spot {
        Spot { surface: self.surface, at: self.mouth.at - self.onward * 0.05 }
    }

    /// The persons a second that people expect it to pass.
    pub fn capacity(&self, site: &Site, rules: &Routing) -> f32 {
        let is_stair = site.has_steps(self.into);
        let free = self.width * if is_stair { rules.stair_capacity } else { rules.door_capacity };
        self.flow_limit(site).map_or(free, |limit| limit.min(free))
    }

    /// The persons a second that it is held to, by the scene or by the code.
    pub fn flow_limit(&self, site: &Site) -> Option<f32> {
        let own = match self.constriction? {
            Constriction::Door(gate) => site.doors[gate as usize].flow_limit,
            _ => None,
        };
        let code = self.sfpe_flow(site).filter(|_| site.plan.flow == Flow::Sfpe);
        own.into_iter().chain(code).reduce(f32::min)
    }

    /// None for a running escalator, which has its own.
    pub fn sfpe_flow(&self, site: &Site) -> Option<f32> {
        match self.constriction? {
            Constriction::Stair(surface) if site.belt(surface as usize).is_some() => None,
            Constriction::Stair(surface) => site.plan.stair(surface as usize).map(sfpe::stair_flow),
            _ => Some(sfpe::level_flow(self.width)),
        }
    }

    #[inline]
    pub fn is_ahead_of(&self, at: Vec2) -> bool {
        (at - self.mouth.at).dot(self.onward) <= -0.05
    }

    /// Whether a point lies just past it.
    #[inline]
    pub fn is_passed_at(&self, at: Vec2, within: f32) -> bool {
        !self.is_ahead_of(at) && self.line.distance(at) < within
    }
}

impl Bottlenecks {
    pub(super) fn new(plan: &Plan, mesh: &Mesh, doors: &[Door], exits: &[Overlay]) -> Self {
        let exits = &exits[..plan.ordinary_exits().len()];
        let (mut all, mut sides) = (Vec::<Bottleneck>::new(), Vec::new());
        // A wide door lies along several portals, and is one bottleneck.
        let mut of_doors = HashMap::new();
        for (index, portal) in (0u32..).zip(&mesh.portals) {
            let door = portal.gate.filter(|&gate| !doors[gate as usize].low);
            let is_gap = || !is_in_furniture(plan, mesh, portal) && is_mouth(mesh, doors, portal);
            if door.is_none() && !mesh.is_join(portal) && !is_gap() {
                continue;
            }
            let leftwards = (portal.segment.b - portal.segment.a).normalize_or_zero().perp();
            for (side, onward) in [(0, leftwards), (1, -leftwards)] {
                let (into, from) = (portal.cells[side], portal.cells[1 - side]);
                let mut id = BottleneckId(NonZeroU32::MIN.saturating_add(2 * index + side as u32));
                let own = id;
                let mut width = portal.segment.length();
                if let Some(gate) = door {
                    let line = doors[gate as usize].line;
                    let is_leftwards = (line.b - line.a).as_vec2().perp_dot(onward) > 0.0;
                    id = *of_doors.entry((gate, is_leftwards)).or_insert(own);
                    width = portal.gap.min(line.length() as f32);
                }
                sides.push((from, into, id));
                if id == own {
                    let mouth = Place { cell: from, at: portal.segment.at(0.5) };
                    let surface = mesh.cell(from).surface;
                    let exit = exit_beyond(exits, Spot { surface, at: mouth.at }, onward);
                    let line = portal.segment;
                    let beyond = mesh.cell(into).surface;
                    let constriction = match door {
                        Some(gate) => Some(Constriction::Door(gate)),
                        None if beyond == surface => Some(Constriction::Gap(
                            surface,
                            (mouth.at * 100.0).round().as_ivec2().to_array(),
                        )),
                        None => plan.stair(beyond as usize).map(|_| Constriction::Stair(beyond)),
                    };
                    let well = plan
                        .stair(beyond as usize)
                        .filter(|_| beyond != surface)
                        .and_then(|_| well(mesh, index, surface));
                    all.push(Bottleneck {
                        id,
                        line,
                        mouth,
                        surface,
                        into,
                        onward,
                        exit,
                        width,
                        constriction,
                        well,
                    });
                }
            }
        }
        // The turn of a landing is a part of its stair.
        let wells: Vec<_> =
            all.iter().filter_map(|each| Some((each.surface, each.well?))).collect();
        all.retain(|each| {
            let is_turn = |&(surface, well): &(u32, Segment)| {
                surface == each.surface
                    && [each.line.a, each.line.b].iter().any(|&end| well.distance(end) < AT_WELL)
            };
            !(matches!(each.constriction, Some(Constriction::Gap(..))) && wells.iter().any(is_turn))
        });
        all.sort_by(|a, b| a.surface.cmp(&b.surface).then(a.mouth.at.x.total_cmp(&b.mouth.at.x)));
        let by_id: HashMap<_, _> = all.iter().map(|each| each.id).zip(0..).collect();
        let mut by_cell = vec![[None; 3]; mesh.cells.len()];
        for (from, into, id) in sides.into_iter().filter(|(.., id)| by_id.contains_key(id)) {
            if let Some(free) = by_cell[from as usize].iter_mut().find(|side| side.is_none()) {
                *free = Some((into, by_id[&id]));
            }
        }
        Self { all, by_id, by_cell }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Bottleneck> {
        self.all.iter()
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// None if a barrier has since cut the mesh anew.
    pub fn get(&self, id: BottleneckId) -> Option<&Bottleneck> {
        self.by_id.get(&id).map(|&index| &self.all[index as usize])
    }

    #[inline]
    pub fn at(&self, crossing: Crossing) -> Option<&Bottleneck> {
        let mut sides = self.by_cell[crossing.from as usize].iter().flatten();
        sides.find(|(into, _)| *into == crossing.into).map(|&(_, index)| &self.all[index as usize])
    }

    pub fn any_within(&self, spot: Spot, range: f32) -> bool {
        self.within(spot, range).next().is_some()
    }

    /// Those whose middles are within `range` of a spot, walls aside.
    pub fn within(&self, spot: Spot, range: f32) -> impl Iterator<Item = &Bottleneck> {
        let is_west_of =
            move |each: &Bottleneck, x: f32| (each.surface, each.mouth.at.x) < (spot.surface, x);
        let first = self.all.partition_point(|each| is_west_of(each, spot.at.x - range));
        let strip =
            self.all[first..].iter().take_while(move |each| is_west_of(each, spot.at.x + range));
        strip.filter(move |each| each.mouth.at.distance_squared(spot.at) < range * range)
    }
}

/// A row of seats is no bottleneck: its queue is that of the aisle's way out.
fn is_in_furniture(plan: &Plan, mesh: &Mesh, portal: &Portal) -> bool {
    let (cell, middle) = (mesh.cell(portal.cells[0]), plan.global(portal.segment.at(0.5)));
    cell.is_furnished || plan.in_rows(cell.surface as usize, middle).is_some()
}

fn is_mouth(mesh: &Mesh, doors: &[Door], portal: &Portal) -> bool {
    let (along, width) = (portal.segment.b - portal.segment.a).normalize_and_length();
    let is_free =
        |crossing: Crossing| !crossing.portal.gate.is_some_and(|gate| doors[gate as usize].low);
    let flares = |(cell, away): (CellId, Vec2)| {
        let middle = Place { cell, at: portal.segment.at(0.5) };
        let at = middle.at + away * BEFORE;
        let step = mesh.trace(middle, at, is_free);
        let room = |side: Vec2| {
            mesh.trace(Place { cell: step.cell, at }, at + side * 2.0 * WIDEST, is_free).fraction
                * 2.0
                * WIDEST
        };
        step.arrived && room(along) + room(-along) > width + FLARE
    };
    // A portal that slants across a passage has walls nearer its middle than its own ends.
    let is_square = |(cell, away): (CellId, Vec2)| {
        let middle = Place { cell, at: portal.segment.at(0.5) };
        let turns =
            [-60f32, -30.0, 0.0, 30.0, 60.0].map(|degrees| libm::sincosf(degrees.to_radians()));
        let reaches = |(sine, cosine)| {
            middle.at + away.rotate(Vec2::new(cosine, sine)) * SQUARE * width / 2.0
        };
        turns.into_iter().all(|turn| mesh.trace(middle, reaches(turn), is_free).arrived)
    };
    let mut sides = portal.cells.into_iter().zip([along.perp(), -along.perp()]);
    portal.solid == [true; 2]
        && width <= WIDEST
        && sides.clone().all(is_square)
        && sides.any(flares)
}

fn exit_beyond(exits: &[Overlay], mouth: Spot, onward: Vec2) -> Option<u32> {
    let level = (0..).zip(exits).filter(|(_, exit)| exit.surface == mouth.surface);
    let offsets = level
        .filter_map(|(index, exit)| Some((index, exit.aim.closest(mouth.at + onward)? - mouth.at)));
    let beyond =
        offsets.filter(|(_, offset)| offset.dot(onward) > 0.0 && offset.length() < EXIT_NEAR);
    beyond.min_by(|a, b| a.1.length().total_cmp(&b.1.length())).map(|(index, _)| index)
}

/// The shortest line from a flight's edge to that of one which carries on from the same floor.
fn well(mesh: &Mesh, join: u32, floor: u32) -> Option<Segment> {
    let (edge, end) =
        (mesh.portal(join), mesh.joins.iter().position(|&own| own == Some(join))? % 2);
    // A foot and a head: two flights that both go up from here are no turn.
    let joins = mesh.joins.iter().skip(1 - end).step_by(2).flatten().map(|&join| mesh.portal(join));
    let others =
        joins.filter(|other| other.cells.iter().any(|&cell| mesh.cell(cell).surface == floor));
    let links = others.flat_map(|other| {
        [edge.segment.a, edge.segment.b]
            .map(|corner| Segment::new(corner, other.segment.closest(corner)))
    });
    links
        .min_by(|a, b| a.length().total_cmp(&b.length()))
        .filter(|link| link.length() < WIDEST_WELL)
}
