//! The distance fields in use. Each depends on its key alone, so this cache is no part of the state.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bevy_platform::collections::{HashMap, HashSet};
use rayon::prelude::*;
use throng_model::parameters::Parameters;

use super::field::DistanceField;
use super::graph::Graph;
use super::guide::Guide;
use super::passage::{Mobility, Passage};
use crate::perception::{Blockage, KnownBlockages};
use crate::prelude::*;
use crate::world::people::{Body, Destination, Target};
use crate::world::site::{Ground, Site};

/// Past this many entries (16 bytes each), the distance fields that were used longest ago are dropped.
const MOST_ENTRIES: usize = 16 << 20;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    target: Option<Target>,
    mobility: Mobility,
    blockages: Option<Arc<[Blockage]>>,
    margin: u32,
}

impl Key {
    pub fn new(
        destination: Destination,
        body: &Body,
        known: &KnownBlockages,
        parameters: &Parameters,
    ) -> Self {
        Self {
            target: if let Destination::Target(target) = destination { Some(target) } else { None },
            mobility: Mobility::of(body),
            blockages: known.shared(),
            margin: parameters.routing.danger_margin.to_bits(),
        }
    }
}

#[derive(Resource, Default)]
pub struct FieldCache {
    ground: Option<Arc<Ground>>,
    graph: Graph,
    belts: Arc<[f32]>,
    /// Each with the round in which it was last wanted.
    fields: HashMap<Key, (DistanceField, AtomicU64)>,
    round: u64,
}

impl FieldCache {
    /// Distance fields that are wanted from now on outlast those that were wanted before.
    pub fn begin_round(&mut self) {
        self.round += 1;
    }

    /// Makes sure that there is a distance field for each key.
    pub fn prepare(&mut self, site: &Site, keys: impl IntoIterator<Item = Key>) {
        if !self.is_for(site) {
            *self = Self {
                ground: Some(site.ground.clone()),
                belts: site.belts.clone(),
                graph: Graph::new(site.mesh()),
                round: self.round,
                ..Default::default()
            };
        }
        let mut missing = HashSet::new();
        for key in keys {
            match self.fields.get_mut(&key) {
                Some((_, wanted)) => *wanted.get_mut() = self.round,
                None => _ = missing.insert(key),
            }
        }
        if missing.is_empty() {
            return;
        }
        let field = |key: Key| {
            let blockages = key.blockages.as_deref().unwrap_or_default();
            let passage =
                Passage::new(site, key.mobility, blockages, f32::from_bits(key.margin), key.target);
            let field = DistanceField::new(site, &self.graph, passage, key.target);
            (key, (field, self.round.into()))
        };
        let fields: Vec<_> = Vec::from_iter(missing).into_par_iter().map(field).collect();
        self.fields.extend(fields);
        self.drop_stale();
    }

    fn drop_stale(&mut self) {
        let room = (MOST_ENTRIES / self.graph.waypoints.len().max(1)).clamp(1, 2_000);
        if self.fields.len() > room {
            let mut rounds: Vec<u64> =
                self.fields.values().map(|(_, wanted)| wanted.load(Relaxed)).collect();
            let (_, &mut oldest_kept, _) =
                rounds.select_nth_unstable(self.fields.len() - room.div_ceil(2));
            self.fields.retain(|_, (_, wanted)| *wanted.get_mut() >= oldest_kept);
        }
    }

    fn is_for(&self, site: &Site) -> bool {
        self.ground.as_ref().is_some_and(|ground| {
            Arc::ptr_eq(ground, &site.ground) && Arc::ptr_eq(&self.belts, &site.belts)
        })
    }

    pub fn prepared<'a>(&'a mut self, site: &'a Site, key: Key) -> Guide<'a> {
        self.prepare(site, [key.clone()]);
        self.guide(site, &key).expect("the key was prepared")
    }

    /// None unless the key has been prepared.
    pub fn guide<'a>(&'a self, site: &'a Site, key: &Key) -> Option<Guide<'a>> {
        let (field, wanted) = self.fields.get(key).filter(|_| self.is_for(site))?;
        // Writing only once a round spares the threads from passing this memory to and fro.
        if wanted.load(Relaxed) != self.round {
            wanted.store(self.round, Relaxed);
        }
        Some(Guide { site, graph: &self.graph, field, trusted: None })
    }
}
