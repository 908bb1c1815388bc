//! The streets as strollers see them. None of this changes during a run.

use throng_geometry::mesh::{Place, WIDEST_BODY};
use throng_geometry::{Line, Segment};
use throng_model::town::Method;
use throng_scene::Scene;
use throng_trips::{Habits, Landscape, Network, NodeId};

use crate::perception::{Blockage, KnownBlockages};
use crate::prelude::*;
use crate::world::site::{Site, Spot};

/// The room that strollers leave beside a wall, in metres.
const KERB: f32 = 0.6;

/// A fragment with fewer metres of street than this is no place to start, if there is any other.
const FRAGMENT: f64 = 100.0;

#[derive(Resource)]
pub(super) struct Towns {
    /// By floor.
    networks: Vec<Option<Network>>,
    /// By group.
    pub landscapes: Vec<Option<Landscape>>,
}

impl Towns {
    pub fn new(scene: &Scene) -> Self {
        let plan = &scene.plan;
        let networks = plan.floors.iter().enumerate().map(|(index, floor)| {
            let is_open = |stretch: Line| {
                plan.locate(index, stretch.a).is_some_and(|from| {
                    plan.mesh.reaches(from, index as u32, plan.local(stretch.b), |crossing| {
                        f64::from(crossing.portal.gap) >= WIDEST_BODY
                    })
                })
            };
            floor.town.as_ref().map(|map| Network::new(map, is_open))
        });
        let landscapes = scene.groups.iter().map(|group| {
            let stroll =
                group.goal.stroll.as_ref().filter(|stroll| stroll.method == Method::Feature)?;
            Some(Landscape::new(Habits::built_in(), 2.0 * f64::from(stroll.length.typical())))
        });
        Self { networks: networks.collect(), landscapes: landscapes.collect() }
    }

    pub fn streets<'a>(&'a self, site: &'a Site, floor: usize) -> Option<Streets<'a>> {
        Some(Streets { site, network: self.networks.get(floor)?.as_ref()?, floor: floor as u32 })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Streets<'a> {
    pub site: &'a Site,
    pub network: &'a Network,
    floor: u32,
}

impl Streets<'_> {
    pub fn spot(self, node: NodeId) -> Spot {
        Spot { surface: self.floor, at: self.site.plan.local(self.network.point(node)) }
    }

    /// The nearest node in plain view that `suits`, or else the nearest of all.
    pub fn nearest(self, here: Place, suits: impl Fn(NodeId) -> bool) -> Option<NodeId> {
        let near = |reach| self.network.near(self.site.plan.global(here.at), reach).into_iter();
        let is_good = |&node: &NodeId| self.network.connected(node) >= FRAGMENT && suits(node);
        let in_view =
            near(40.0).filter(is_good).find(|&node| self.site.is_clear(here, self.spot(node)));
        in_view.or_else(|| near(300.0).find(is_good)).or_else(|| near(300.0).next())
    }

    /// The spot that is `side` of the way from the middle of the street to its right-hand edge,
    /// for somebody who comes to `node` from `from`.
    pub fn beside(self, node: NodeId, from: Vec2, side: f32) -> Spot {
        let middle = self.spot(node);
        let Some(place) = self.site.locate(middle) else {
            return middle;
        };
        let reach = self.network.width(node) / 2.0;
        let outwards = (from - middle.at).normalize_or_zero().perp() * side.signum();
        let open =
            self.site.mesh().trace(place, middle.at + outwards * reach, |_| true).fraction * reach;
        Spot { at: middle.at + outwards * (open - KERB).max(0.0) * side.abs(), ..middle }
    }

    /// Whether a step passes nothing that they know to be shut, and leads no nearer to a danger
    /// once within `berth` of it.
    pub fn allows(self, known: &KnownBlockages, berth: f32, step: Segment) -> bool {
        known.blockages().iter().all(|&blockage| match (blockage, blockage.disc()) {
            (Blockage::Gate(gate), _) => {
                let door = &self.site.doors[gate as usize];
                door.floor != self.floor as usize
                    || step.crossing(door.line.local(self.site.plan.origin)).is_none()
            }
            (_, Some((centre, radius))) if centre.surface == self.floor => {
                step.distance(centre.at) >= (radius + berth).min(step.a.distance(centre.at) - 0.5)
            }
            _ => true,
        })
    }
}
