//! Noticing that a way is blocked, or open again.

use glam::Vec2;
use throng_geometry::Segment;
use throng_geometry::mesh::Place;

use crate::hazard::Dangers;
use crate::perception::{Blockage, KnownBlockages};
use crate::world::people::Target;
use crate::world::site::{Site, Spot};

pub struct Lookout<'a> {
    pub site: &'a Site,
    pub dangers: &'a Dangers,
    pub here: Place,
    pub range: f32,
    pub is_anything_shut: bool,
}

pub enum News {
    /// Something that they did not know of lies across their way.
    Blocked(Blockage),
    /// They see a danger off their way, or that one has grown.
    Seen(Blockage),
    Cleared(Blockage),
}

impl Lookout<'_> {
    /// The first thing in view that differs from what they know. `way` is their stretches ahead,
    /// and `goal` the exit that it ends at.
    pub fn news(
        &self,
        known: &KnownBlockages,
        way: &[(Place, Vec2)],
        goal: Option<Target>,
    ) -> Option<News> {
        let is_new = |blockage: &Blockage| !known.blockages().contains(blockage);
        let dangers = self.dangers.0.iter().map(Blockage::of).filter(is_new);
        if let Some(danger) = dangers.into_iter().find(|&danger| self.sees(danger)) {
            let (centre, radius) = danger.disc()?;
            let crosses = |&(from, to): &(Place, Vec2)| {
                Segment::new(from.at, to).distance(centre.at) < radius + 0.5
            };
            return Some(if way.iter().any(crosses) {
                News::Blocked(danger)
            } else {
                News::Seen(danger)
            });
        }
        let mut parked = self.site.parked.iter().copied().map(Blockage::Vehicle).filter(is_new);
        if let Some(vehicle) = parked.find(|&vehicle| self.sees(vehicle)) {
            return Some(News::Seen(vehicle));
        }
        let shut_exit = match goal {
            Some(Target::Exit(exit)) if self.site.shut_exits[exit as usize] => {
                Some(Blockage::Exit(exit))
            }
            _ => None,
        };
        let mut stretches = way.iter().take_while(|_| self.is_anything_shut);
        let locked = stretches.find_map(|&(from, to)| self.locked_gate(from, to));
        let seen_locked =
            locked.filter(|&(_, spot)| self.sees_spot(spot)).map(|(gate, _)| gate).filter(is_new);
        if let Some(blockage) =
            seen_locked.or_else(|| shut_exit.filter(|exit| is_new(exit) && self.sees(*exit)))
        {
            return Some(News::Blocked(blockage));
        }
        let mut gone =
            known.blockages().iter().filter(|known| known.now(self.site, self.dangers).is_none());
        gone.find(|&&gone| self.sees(gone)).map(|&gone| News::Cleared(gone))
    }

    /// A locked gate on a stretch or at its end, and the spot just before it.
    fn locked_gate(&self, from: Place, to: Vec2) -> Option<(Blockage, Spot)> {
        let (direction, length) = (to - from.at).normalize_and_length();
        let reach = (length + 0.05).min(self.range);
        let mut gate = None;
        let trace = self.site.mesh().trace(from, from.at + direction * reach, |crossing| {
            gate = crossing.portal.gate.filter(|&gate| self.site.is_locked(gate));
            gate.is_none()
        });
        let at = from.at + direction * (trace.fraction * reach - 0.05).max(0.0);
        Some((Blockage::Gate(gate?), self.site.spot(Place { cell: trace.cell, at })))
    }

    fn sees_spot(&self, spot: Spot) -> bool {
        spot.at.distance(self.here.at) <= self.range && self.site.sees(self.here, spot)
    }

    fn sees(&self, blockage: Blockage) -> bool {
        let Some((centre, radius)) = blockage.disc() else {
            return self.faces(blockage).into_iter().any(|spot| self.sees_spot(spot));
        };
        let rim = Spot { at: centre.at.move_towards(self.here.at, radius), ..centre };
        self.sees_spot(centre) || self.sees_spot(rim) && self.is_there(centre, rim)
    }

    /// The part of a disc that lies beyond a wall is not there.
    fn is_there(&self, centre: Spot, rim: Spot) -> bool {
        self.site.locate(centre).is_some_and(|centre| self.site.sees(centre, rim))
    }

    /// How far away a blockage is; infinite if it is out of view.
    pub fn distance(&self, blockage: Blockage) -> f32 {
        let in_view = self.faces(blockage).into_iter().filter(|&spot| self.sees_spot(spot));
        in_view.map(|spot| spot.at.distance(self.here.at)).fold(f32::INFINITY, f32::min)
    }

    /// The nearest point of a blockage, and its middle.
    fn faces(&self, blockage: Blockage) -> [Spot; 2] {
        let (plan, here) = (&self.site.plan, self.here.at);
        let (surface, points) = match (blockage, blockage.disc()) {
            (Blockage::Gate(gate), _) => {
                let door = &self.site.doors[gate as usize];
                let line = door.line.local(plan.origin);
                (
                    door.floor as u32,
                    [line.closest(here), line.at(0.5)].map(|point| point.move_towards(here, 0.05)),
                )
            }
            (Blockage::Exit(exit), _) => {
                let overlay = &self.site.ground.exits[exit as usize];
                let middle = overlay.aim.pieces.first().map_or(here, |piece| piece.shape.centre());
                (overlay.surface, [overlay.aim.closest(here).unwrap_or(middle), middle])
            }
            (Blockage::Vehicle(parked), _) => {
                let corners = parked.corners();
                let sides = (0..4)
                    .map(|side| Segment::new(corners[side], corners[(side + 1) % 4]).closest(here));
                let middle = corners[0].midpoint(corners[2]);
                let nearest = sides.min_by(|a, b| a.distance(here).total_cmp(&b.distance(here)));
                (parked.surface, [nearest.unwrap_or(middle), middle])
            }
            (_, disc) => {
                let (centre, radius) = disc.unwrap_or_default();
                let rim = centre.at.move_towards(here, radius);
                let is_there = rim.distance(here) <= self.range
                    && self.is_there(centre, Spot { at: rim, ..centre });
                (centre.surface, [if is_there { rim } else { centre.at }, centre.at])
            }
        };
        points.map(|at| Spot { surface, at })
    }
}
