//! The search's open nodes.

use std::collections::BinaryHeap;

/// How far back the search looks for a better way, in metres. Without a limit, a trip whose
/// score must fall would first try every street in town.
const HINDSIGHT: f64 = 200.0;

#[derive(Default)]
pub(super) struct Queue {
    /// A score and an index, packed to sort as one.
    best: BinaryHeap<u64>,
    /// Those left too far behind, by metres walked. They are the way out of a dead end.
    shelved: BinaryHeap<(u32, u32)>,
    /// The most metres walked, of the nodes taken since the last dead end.
    front: f64,
}

impl Queue {
    #[inline]
    pub(super) fn push(&mut self, score: f32, index: u32) {
        let bits = score.to_bits();
        let in_order = bits ^ ((bits as i32 >> 31) as u32 | 1 << 31);
        self.best.push(u64::from(in_order) << 32 | u64::from(index));
    }

    /// The highest score within hindsight, or else the deepest node beyond it.
    #[inline]
    pub(super) fn pop(&mut self, walked: impl Fn(u32) -> f64) -> Option<u32> {
        while let Some(key) = self.best.pop() {
            let (index, metres) = (key as u32, walked(key as u32));
            if metres >= self.front - HINDSIGHT {
                self.front = self.front.max(metres);
                return Some(index);
            }
            self.shelved.push((metres as u32, index));
        }
        let (_, index) = self.shelved.pop()?;
        self.front = walked(index);
        Some(index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_highest_score_comes_first_unless_it_was_left_far_behind() {
        let (scores, walked) = ([9.0, 8.0, -2.0, -1.0], [500.0, 10.0, 400.0, 450.0]);
        let mut queue = Queue::default();
        (0..4).for_each(|index| queue.push(scores[index], index as u32));
        let order: Vec<_> =
            std::iter::from_fn(|| queue.pop(|index| walked[index as usize])).collect();
        assert_eq!(order, [0, 3, 2, 1]);
    }
}
