//! Undo and redo, as the parts of a syntax tree that each edit replaced.

use std::collections::VecDeque;

use throng_document::Node;

const MAX_UNDOS: usize = 1000;

/// The other state of one value. Applying it swaps the two.
#[derive(Debug)]
struct Swap {
    trail: Vec<usize>,
    other: Node,
}

impl Swap {
    /// Keeps only the smallest part of `old` that holds all that differs from `new`.
    fn between(mut old: Node, mut new: &Node) -> Self {
        let mut trail = Vec::new();
        while (&old.key, old.kind, &old.word, &old.comments, old.items.len())
            == (&new.key, new.kind, &new.word, &new.comments, new.items.len())
        {
            let mut changed =
                (0..old.items.len()).filter(|&index| old.items[index] != new.items[index]);
            let (Some(index), None) = (changed.next(), changed.next()) else {
                break;
            };
            (old, new) = (old.items.swap_remove(index), &new.items[index]);
            trail.push(index);
        }
        Self { trail, other: old }
    }

    fn apply(mut self, root: &mut Node) -> Self {
        if let Some(node) = root.at_mut(&self.trail) {
            std::mem::swap(node, &mut self.other);
        }
        self
    }
}

#[derive(Debug, Default)]
pub(super) struct History {
    undos: VecDeque<Swap>,
    redos: Vec<Swap>,
}

impl History {
    pub(super) fn record(&mut self, old: Node, new: &Node) {
        if old == *new {
            return;
        }
        if self.undos.len() == MAX_UNDOS {
            self.undos.pop_front();
        }
        self.undos.push_back(Swap::between(old, new));
        self.redos.clear();
    }

    pub(super) fn undo(&mut self, root: &mut Node) {
        self.redos.extend(self.undos.pop_back().map(|swap| swap.apply(root)));
    }

    pub(super) fn redo(&mut self, root: &mut Node) {
        self.undos.extend(self.redos.pop().map(|swap| swap.apply(root)));
    }

    pub(super) fn can_undo(&self) -> bool {
        !self.undos.is_empty()
    }

    pub(super) fn can_redo(&self) -> bool {
        !self.redos.is_empty()
    }
}
