//! Where one kind of person believes that they can pass, and at what cost in metres.

use glam::{IVec2, Vec2};
use throng_geometry::Segment;
use throng_geometry::mesh::{CellId, Crossing, Place, Portal, passable_gap};

use super::shunned::Shunned;
use crate::perception::Blockage;
use crate::world::people::{Body, Target};
use crate::world::site::{Site, Spot};

/// The cost of a way that is known to be blocked. People take one only to wait at the blockage.
pub const BLOCKED: f32 = 50_000.0;
/// What a metre in the margin of a danger costs besides, and a metre in the danger itself.
const NEAR_DANGER: f32 = 4.0;
const IN_DANGER: f32 = 100.0;
/// The cost of going the wrong way between the ropes of a queue.
const AGAINST_QUEUE: f32 = 500.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Mobility {
    gap_millimetres: u16,
    takes_stairs: bool,
    has_keys: bool,
}

impl Mobility {
    #[inline]
    pub fn of(body: &Body) -> Self {
        Self {
            gap_millimetres: (passable_gap(body.core()) * 1e3) as u16,
            takes_stairs: !body.wheelchair,
            has_keys: body.has_keys,
        }
    }
}

pub struct Passage {
    mobility: Mobility,
    blockages: Vec<Blockage>,
    keepouts: Vec<Keepout>,
    /// Spots on the portals that they cannot be got through.
    too_tight: Vec<Spot>,
    margin: f32,
    shunned: Shunned,
    /// A bit for each cell that a keepout or shunned ground touches.
    troubled: Vec<u64>,
    /// Queues are walked to as spots. Other ways may have to pass where a line runs.
    heeds_queues: bool,
}

struct Keepout {
    centre: Vec2,
    /// Whether it blocks the way, rather than only being the last resort.
    blocks: bool,
    radius: f32,
    /// The cells that it reaches without crossing a wall, ascending.
    cells: Vec<CellId>,
}

impl Passage {
    pub fn new(
        site: &Site,
        mobility: Mobility,
        blockages: &[Blockage],
        margin: f32,
        target: Option<Target>,
    ) -> Self {
        let keepout = |blockage: &Blockage| {
            let (centre, radius) = blockage.disc()?;
            let reaches = |portal: &Portal| portal.segment.distance(centre.at) < radius + margin;
            let mut cells = site.mesh().flood_nearby(site.locate(centre)?.cell, reaches);
            cells.sort_unstable();
            Some(Keepout {
                centre: centre.at,
                radius,
                blocks: !matches!(blockage, Blockage::Smoke { .. }),
                cells,
            })
        };
        let keepouts: Vec<_> = blockages.iter().filter_map(keepout).collect();
        let (shunned, mut troubled) = (Shunned::new(site, blockages, target), Vec::new());
        let kept_out = keepouts.iter().flat_map(|keepout| keepout.cells.iter().copied());
        for cell in kept_out.chain(shunned.cells()).map(|cell| cell as usize) {
            troubled.resize(troubled.len().max(cell / 64 + 1), 0);
            troubled[cell / 64] |= 1 << (cell % 64);
        }
        let too_tight = blockages.iter().filter_map(|&blockage| {
            let Blockage::TooTight { surface, centre } = blockage else { return None };
            Some(Spot { surface, at: IVec2::from(centre).as_vec2() / 100.0 })
        });
        Self {
            too_tight: too_tight.collect(),
            mobility,
            blockages: blockages.to_vec(),
            keepouts,
            margin,
            shunned,
            troubled,
            heeds_queues: target.is_none(),
        }
    }

    pub fn knows(&self, blockage: Blockage) -> bool {
        self.blockages.contains(&blockage)
    }

    /// The cost of going through a portal into a cell; none if it cannot be done.
    #[inline(always)]
    pub fn toll(&self, site: &Site, portal: &Portal, into: CellId) -> Option<f32> {
        if portal.gap < f32::from(self.mobility.gap_millimetres) * 1e-3 {
            return None;
        }
        if !self.mobility.takes_stairs && site.has_steps(into)
            || site.turns_back(portal, into, self.mobility.has_keys)
        {
            return None;
        }
        let is_on = |spot: &Spot| {
            site.mesh().cell(portal.cells[0]).surface == spot.surface
                && portal.segment.distance(spot.at) < 0.01
        };
        if self.too_tight.iter().any(is_on) {
            return None;
        }
        let is_shut = portal.gate.is_some_and(|gate| {
            // The ropes of a queue are taken in at a glance.
            self.knows(Blockage::Gate(gate))
                || self.blockages.iter().any(|known| matches!(known, Blockage::DeadlyAir { gate: Some(own), .. } if *own == gate))
                || self.heeds_queues && site.ground.is_rope(gate) && site.is_locked(gate)
        });
        let is_against_queue = self.heeds_queues && site.ground.is_against_queue(portal, into);
        Some(if is_shut {
            BLOCKED
        } else if is_against_queue {
            AGAINST_QUEUE
        } else {
            0.0
        })
    }

    /// The cost of a straight leg on the surface of `cell`, dangers aside.
    #[inline]
    pub fn length(&self, site: &Site, cell: CellId, leg: Segment) -> f32 {
        let middle = site.spot(Place { cell, at: leg.at(0.5) });
        leg.length() / site.stair_pace(middle, leg.b - leg.a, &Body::TYPICAL)
    }

    /// The cost of a leg that stays within one cell.
    pub fn cost_within(&self, site: &Site, cell: CellId, leg: Segment) -> f32 {
        if self.is_plain(cell) {
            return self.length(site, cell, leg);
        }
        let here =
            self.keepouts.iter().filter(|keepout| keepout.cells.binary_search(&cell).is_ok());
        let tolls = here.map(|&Keepout { centre, radius, blocks, .. }| {
            let through = chord(leg, centre, radius);
            // Whoever is in it already is not blocked: they are getting out.
            let enters = blocks && through > 0.0 && leg.a.distance(centre) > radius;
            let near = chord(leg, centre, radius + self.margin);
            near * NEAR_DANGER + through * IN_DANGER + if enters { BLOCKED } else { 0.0 }
        });
        self.length(site, cell, leg) + tolls.sum::<f32>() + self.shunned.toll(cell, leg)
    }

    /// Whether a cell holds nothing that one leg might run into and another miss.
    #[inline]
    pub fn is_plain(&self, cell: CellId) -> bool {
        self.troubled.get(cell as usize / 64).is_none_or(|word| word >> (cell % 64) & 1 == 0)
    }

    /// The end of a straight leg that is free of walls, tolls and dangers and that `also` accepts.
    /// It stops a hair short, so as not to pass a portal that `to` is on.
    #[inline]
    pub fn follow(
        &self,
        site: &Site,
        from: Place,
        to: Vec2,
        mut also: impl FnMut(Crossing) -> bool,
    ) -> Option<Place> {
        let leg = Segment::new(from.at, to.move_towards(from.at, 0.004));
        let is_safe = |cell: CellId| {
            self.is_plain(cell)
                || !self.shunned.bars(cell, leg)
                    && self.keepouts.iter().all(|keepout| {
                        leg.distance(keepout.centre) > keepout.radius + self.margin
                            || keepout.cells.binary_search(&cell).is_err()
                    })
        };
        let trace = site.mesh().trace(from, leg.b, |crossing| {
            self.toll(site, crossing.portal, crossing.into) == Some(0.0)
                && is_safe(crossing.into)
                && also(crossing)
        });
        (trace.arrived && is_safe(from.cell)).then_some(Place { cell: trace.cell, at: leg.b })
    }
}

/// The length of `leg` that lies within a disc.
fn chord(leg: Segment, centre: Vec2, radius: f32) -> f32 {
    let (direction, length) = (leg.b - leg.a).normalize_and_length();
    let (along, aside) = (direction.dot(centre - leg.a), direction.perp_dot(centre - leg.a));
    let half = (radius * radius - aside * aside).max(0.0).sqrt();
    ((along + half).min(length) - (along - half).max(0.0)).max(0.0)
}
