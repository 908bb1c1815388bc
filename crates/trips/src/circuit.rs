//! The shortest walk round something.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use bevy_platform::collections::HashMap;
use glam::DVec2;
use throng_geometry::Line;

use super::{Network, NodeId};

/// The longest circuit looked for, in centimetres.
const LONGEST: u32 = 150_000;

impl Network {
    /// The nodes of the shortest walk from `start` round `centre` and back, if there is one.
    pub fn circuit(&self, start: NodeId, centre: DVec2) -> Option<Vec<NodeId>> {
        // A walk has gone round once it has crossed the line east of the centre an odd number of times.
        let crosses = |step: Line| {
            let rises = step.b.y > centre.y;
            (step.a.y > centre.y) != rises && (step.side(centre) > 0.0) == rises
        };
        let mut came_from = HashMap::new();
        let mut queue = BinaryHeap::from([(Reverse(0), (start, false), None)]);
        while let Some((Reverse(walked @ ..LONGEST), here, before)) = queue.pop() {
            if came_from.try_insert(here, before).is_err() {
                continue;
            }
            if here == (start, true) {
                let back = std::iter::successors(Some(here), |state| came_from[state]);
                return Some(back.map(|(node, _)| node).collect());
            }
            for link in self.links_from(here.0) {
                let round = here.1 != crosses(Line::new(self.point(here.0), self.point(link.to)));
                queue.push((
                    Reverse(walked + (link.length * 100.0) as u32),
                    (link.to, round),
                    Some(here),
                ));
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use throng_geometry::path;
    use throng_model::town::{Map, Street};

    use super::*;

    #[test]
    fn a_circuit_goes_round_the_block_that_holds_its_centre() {
        let lines = [
            &[(0, 0), (20, 0), (70, 0), (70, 30), (20, 30), (0, 30), (0, 0)][..],
            &[(20, 0), (20, 30)],
        ];
        let streets = lines.map(|line| Street { width: 4.0, along: path::through(line) }).to_vec();
        let network = Network::new(&Map { streets, ..Map::default() }, |_| true);
        let start = network.near(DVec2::new(20.0, 15.0), 1.0)[0];
        let length = |x| {
            let nodes = network.circuit(start, DVec2::new(x, 15.0))?;
            Some(
                path::length(&nodes.iter().map(|&node| network.point(node)).collect::<Vec<_>>())
                    .round(),
            )
        };
        assert_eq!([10.0, 40.0, 90.0].map(length), [Some(100.0), Some(160.0), None]);
    }
}
