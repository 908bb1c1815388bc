//! Snapshots of every branch, within a budget of memory.

use std::collections::BTreeMap;

use throng_sim::Snapshot;

/// Seconds between snapshots while there is room. Every fourth is the last to go.
const SPACING: f64 = 2.5;

/// A branch, and a step of it.
type Key = (usize, u64);

pub(super) struct SnapshotCache {
    kept: BTreeMap<Key, (Snapshot, usize)>,
    bytes: usize,
    budget: usize,
    /// In steps.
    spacing: u64,
}

impl SnapshotCache {
    pub fn new(budget: usize, time_step: f64) -> Self {
        Self {
            kept: BTreeMap::new(),
            bytes: 0,
            budget,
            spacing: ((SPACING / time_step + 1e-6) as u64).max(1),
        }
    }

    #[cfg(test)]
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn wants(&self, key: Key) -> bool {
        key.1.is_multiple_of(self.spacing) && !self.kept.contains_key(&key)
    }

    /// Adds a snapshot, then makes room: by dropping those between the ten-second ones, then those
    /// that are not on `lineage`, and only then by thinning the rest evenly. The start stays.
    pub fn keep(&mut self, key: Key, snapshot: Snapshot, lineage: &[Key]) {
        let size = snapshot.size();
        self.bytes += size;
        self.kept.insert(key, (snapshot, size));
        let spacing = self.spacing;
        let worth = |&(branch, step): &Key| {
            let roundness = (step / spacing).trailing_zeros();
            let in_use = lineage.iter().any(|&(shared, until)| shared == branch && step <= until);
            (roundness >= 2, in_use, roundness, std::cmp::Reverse(step.abs_diff(key.1)))
        };
        while self.bytes > self.budget {
            let least = self.kept.keys().copied().filter(|key| key.1 > 0).min_by_key(worth);
            let Some((_, size)) = least.and_then(|key| self.kept.remove(&key)) else {
                break;
            };
            self.bytes -= size;
        }
    }

    /// The last snapshot at or before `step`, and its step.
    ///
    /// `lineage` is a branch followed by its forebears, each with the last step that counts.
    pub fn before(&self, lineage: &[Key], step: u64) -> (u64, &Snapshot) {
        let last = |&(branch, until): &Key| {
            self.kept.range((branch, 0)..=(branch, step.min(until))).next_back()
        };
        let ((_, step), (snapshot, _)) =
            lineage.iter().find_map(last).expect("the start is always kept");
        (*step, snapshot)
    }
}
