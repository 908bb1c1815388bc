//! How fast the going is in each direction, and what that costs.
//!
//! Speeds are fractions of the free walking speed, so a metre of empty, level ground costs 1.

use glam::Vec2;
use throng_model::parameters::Continuum;

use super::grid::{Grid, Link, NONE, Node, SIDES};
use super::march::Costs;
use super::splat::Splat;

/// The speeds on a grid, which all goals share.
pub struct Speeds<'a> {
    grid: &'a Grid,
    rules: &'a Continuum,
    /// What the crowd leaves of the speed, on going from each node to each side.
    pub paces: Vec<[f32; 4]>,
    /// One over the speed, with the ground counted too.
    side_slowness: Vec<[f32; 4]>,
    link_slowness: Vec<f32>,
}

impl<'a> Speeds<'a> {
    /// `ground` is what slopes and stairs leave of the speed at each node, towards each side.
    pub fn new(
        grid: &'a Grid,
        rules: &'a Continuum,
        ground: &[[f32; 4]],
        crowd: &Splat,
        is_barred: impl Fn(&Link) -> bool,
    ) -> Self {
        let entering = |node: Node, direction: Vec2, ground: f32| {
            let flow = crowd.velocity[node as usize].dot(direction) / (rules.free_speed * ground);
            rules.pace(crowd.density[node as usize], flow)
        };
        let mut paces = vec![[1.0; 4]; grid.places.len()];
        let mut side_slowness = paces.clone();
        for (node, sides) in grid.sides.iter().enumerate() {
            for (side, &into) in sides.iter().enumerate().filter(|&(_, &into)| into != NONE) {
                let ground = ground[into as usize][side];
                paces[node][side] = entering(into, SIDES[side], ground);
                side_slowness[node][side] = 1.0 / (ground * paces[node][side]);
            }
        }
        // A link may span several cells, so it is as slow as its slower end.
        let link_slowness = grid.links.iter().map(|link| {
            if is_barred(link) {
                return f32::INFINITY;
            }
            let direction = (grid.at(link.to) - grid.at(link.from)).normalize_or(Vec2::X);
            let [start, end] = [link.from, link.to].map(|node| {
                let ground = towards(ground[node as usize], direction).dot(direction * direction);
                ground * entering(node, direction, ground)
            });
            1.0 / start.min(end)
        });
        Self { grid, rules, paces, side_slowness, link_slowness: link_slowness.collect() }
    }

    /// The paper's unit cost, (α f + β + γ g)/f, over the length of each move.
    pub fn costs(&self, discomfort: &[f32]) -> Costs {
        let Self { grid, rules, .. } = *self;
        let unit_cost = |slowness: f32, discomfort: f32| {
            1.0 - rules.haste + (rules.haste + rules.fussiness * discomfort) * slowness
        };
        let sides = grid.sides.iter().zip(&self.side_slowness).map(|(sides, slowness)| {
            std::array::from_fn(|side| match discomfort.get(sides[side] as usize) {
                Some(&discomfort) => grid.cell * unit_cost(slowness[side], discomfort),
                None => f32::INFINITY,
            })
        });
        let links = grid.links.iter().zip(&self.link_slowness).map(|(link, &slowness)| {
            if slowness.is_infinite() {
                return f32::INFINITY;
            }
            let discomfort = discomfort[link.from as usize].max(discomfort[link.to as usize]);
            grid.at(link.from).distance(grid.at(link.to)) * unit_cost(slowness, discomfort)
        });
        Costs { sides: sides.collect(), links: links.collect() }
    }
}

/// Of values by side, the two for the sides that `direction` leans to.
#[inline]
pub fn towards([east, north, west, south]: [f32; 4], direction: Vec2) -> Vec2 {
    Vec2::new(
        if direction.x > 0.0 { east } else { west },
        if direction.y > 0.0 { north } else { south },
    )
}
