//! The cost of the cheapest way to a goal from everywhere, by fast marching.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec2;

use super::goal::Seed;
use super::grid::{Grid, NONE, Node, SIDES};

/// What each move on a grid costs.
pub struct Costs {
    /// Of going from each node to the one at each side.
    pub sides: Vec<[f32; 4]>,
    /// Of following each link; infinite through a shut gate.
    pub links: Vec<f32>,
}

pub struct Potential {
    /// Infinite where the goal is out of reach.
    pub values: Vec<f32>,
    /// The way down from each node, of any length.
    pub downhill: Vec<Vec2>,
}

/// Spreads out from the seeds, always settling the cheapest node next.
pub fn march(grid: &Grid, costs: &Costs, seeds: &[Seed]) -> Potential {
    let count = grid.places.len();
    let mut front = Front {
        offers: vec![f32::INFINITY; count],
        downhill: vec![Vec2::ZERO; count],
        queue: BinaryHeap::new(),
    };
    let mut values = vec![f32::INFINITY; count];
    for seed in seeds {
        let way = seed.aim.at - grid.at(seed.node);
        front.offer(seed.node, seed.distance, way);
    }
    while let Some(Reverse(entry)) = front.queue.pop() {
        let node = entry as Node;
        if values[node as usize].is_finite() {
            continue;
        }
        let value = front.offers[node as usize];
        values[node as usize] = value;
        for other in grid.sides[node as usize] {
            if other != NONE && values[other as usize].is_infinite() {
                let (value, way) =
                    from_sides(&grid.sides[other as usize], &costs.sides[other as usize], &values);
                front.offer(other, value, way);
            }
        }
        for link in grid.links_to(node) {
            let from = grid.links[link].from;
            front.offer(from, value + costs.links[link], grid.at(node) - grid.at(from));
        }
    }
    Potential { values, downhill: front.downhill }
}

/// The best offer so far for each node.
struct Front {
    offers: Vec<f32>,
    downhill: Vec<Vec2>,
    /// A value's bits above its node: values are not negative, so their bits sort as they do.
    queue: BinaryHeap<Reverse<u64>>,
}

impl Front {
    #[inline]
    fn offer(&mut self, node: Node, value: f32, way: Vec2) {
        if value < self.offers[node as usize] {
            self.offers[node as usize] = value;
            self.downhill[node as usize] = way;
            self.queue.push(Reverse(u64::from(value.to_bits()) << 32 | u64::from(node)));
        }
    }
}

/// A node's value and way down, from the cheaper settled neighbour on each axis.
#[inline]
fn from_sides(sides: &[Node; 4], costs: &[f32; 4], values: &[f32]) -> (f32, Vec2) {
    let neighbour = |side: usize| {
        let value = values.get(sides[side] as usize).copied().unwrap_or(f32::INFINITY);
        (value, costs[side], side)
    };
    let cheaper = |axis: usize| {
        let (one, other) = (neighbour(axis), neighbour(axis + 2));
        if one.0 + one.1 <= other.0 + other.1 { one } else { other }
    };
    let ((a, cost_a, side_a), (b, cost_b, side_b)) = (cheaper(0), cheaper(1));
    match from_both_axes(a, cost_a, b, cost_b) {
        Some(value) => (value, SIDES[side_a] * (value - a) + SIDES[side_b] * (value - b)),
        None if a + cost_a <= b + cost_b => (a + cost_a, SIDES[side_a]),
        None => (b + cost_b, SIDES[side_b]),
    }
}

/// The root of ((φ − a)/cost_a)² + ((φ − b)/cost_b)² = 1 that is above both a and b, if any.
#[inline]
fn from_both_axes(a: f32, cost_a: f32, b: f32, cost_b: f32) -> Option<f32> {
    let rise = b - a;
    (rise < cost_a && -rise < cost_b).then(|| {
        let both = cost_a * cost_a + cost_b * cost_b;
        a + (rise * cost_a * cost_a + cost_a * cost_b * (both - rise * rise).sqrt()) / both
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_neighbours_give_the_root_of_the_eikonal_equation_unless_one_is_too_dear() {
        assert!((from_both_axes(0.0, 1.0, 0.0, 1.0).unwrap() - 0.5_f32.sqrt()).abs() < 1e-6);
        let value = from_both_axes(3.0, 2.0, 4.0, 0.5).unwrap();
        let slopes = Vec2::new((value - 3.0) / 2.0, (value - 4.0) / 0.5);
        assert!(value > 4.0 && (slopes.length() - 1.0).abs() < 1e-5);
        assert_eq!(from_both_axes(0.0, 1.0, 1.2, 1.0), None);
        assert_eq!(from_both_axes(0.0, 1.0, f32::INFINITY, 1.0), None);
    }
}
