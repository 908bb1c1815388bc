//! The fields of one moment.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use bevy_ecs::system::SystemParam;
use rayon::prelude::*;
use throng_geometry::mesh::{Crossing, Place};

use super::basis::Basis;
use super::cost::{Speeds, towards};
use super::discomfort;
use super::follow::Guide;
use super::goal::Seed;
use super::march::{Potential, march};
use super::splat::Splat;
use crate::behaviour::Activity;
use crate::hazard::{Dangers, Hazards};
use crate::perception::Crowd;
use crate::prelude::*;
use crate::world::people::{Destination, Intent, Person, Target};
use crate::world::site::Site;
use crate::world::{ActiveScene, BeatClock};

/// One solution marches over at most this many nodes, and this many more for each who follows a field.
/// So its cost keeps in proportion to the rest of the work, however many goals there are.
const NODES: usize = 60_000;
const NODES_A_FOLLOWER: usize = 50;
/// Fields take turns to be solved, and none is older than this many solutions.
const OLDEST: usize = 5;

/// Everything that fields are solved from.
#[derive(SystemParam)]
pub(super) struct FieldInputs<'w, 's> {
    pub scene: Res<'w, ActiveScene>,
    pub site: Res<'w, Site>,
    pub clock: Res<'w, BeatClock>,
    pub parameters: Res<'w, Tuning>,
    pub crowd: Res<'w, Crowd>,
    pub dangers: Res<'w, Dangers>,
    pub hazards: Option<Res<'w, Hazards>>,
    pub people: Query<'w, 's, (&'static Person, &'static Activity)>,
}

pub(super) struct Solution {
    pub basis: Arc<Basis>,
    /// In order of target.
    pub fields: Vec<Arc<Field>>,
    /// Whether some targets had too few followers to be given a field.
    is_full: bool,
    /// What the crowd leaves of the speed, on going from each node to each side.
    paces: Vec<[f32; 4]>,
    tick: u64,
}

/// The way to one goal.
pub(super) struct Field {
    pub target: Target,
    pub potential: Potential,
    seeds: Vec<Seed>,
    tick: u64,
}

impl Solution {
    pub fn new(
        around: &FieldInputs,
        followers: &BTreeMap<Target, usize>,
        before: Option<&Self>,
    ) -> Self {
        let (site, rules): (&Site, _) = (&around.site, &around.parameters.continuum);
        let basis = before
            .map(|before| before.basis.clone())
            .filter(|basis| basis.fits(site, &around.parameters));
        let basis =
            basis.unwrap_or_else(|| Arc::new(Basis::new(&around.scene, site, &around.parameters)));
        let (grid, tick) = (&basis.grid, around.clock.tick);
        if followers.is_empty() {
            return Self { basis, fields: Vec::new(), is_full: false, paces: Vec::new(), tick };
        }
        let nodes = NODES + NODES_A_FOLLOWER * followers.values().sum::<usize>();
        let at_once = (nodes / grid.places.len().max(1)).max(1);
        let before = before.filter(|before| Arc::ptr_eq(&before.basis, &basis));
        let kept = |&target: &Target| before?.field(target);
        let mut served: Vec<_> = followers.keys().copied().collect();
        served.sort_by_key(|target| (Reverse(followers[target]), kept(target).is_none()));
        served.truncate(at_once * OLDEST);
        served.sort_by_key(|target| kept(target).map(|field| field.tick));
        let (targets, waiting) = served.split_at(at_once.min(served.len()));
        let members = around.crowd.on_floors();
        let splat = Splat::new(
            grid,
            site.mesh(),
            members.clone().map(|member| (member.place, member.velocity)),
        );
        let speeds = Speeds::new(grid, rules, &basis.paces, &splat, |link| {
            grid.is_barred(site.mesh(), link, |crossing| passes(site, crossing))
        });

        // A crowd minds where everyone else is about to be, so its own share is kept apart.
        let mut common = discomfort::common(around, &basis);
        let mut own = vec![vec![0.0; common.len()]; targets.len()];
        for member in members {
            let destination =
                around.people.get(member.entity).ok().map(|(_, activity)| activity.destination());
            let field =
                targets.iter().position(|&target| destination == Some(Destination::Target(target)));
            discomfort::foresee(site, grid, member, rules.prediction, |node, share| {
                common[node] += rules.strangers * share;
                field.into_iter().for_each(|field| own[field][node] += rules.strangers * share);
            });
        }
        let solve = |(&target, mut levels): (&Target, Vec<f32>)| {
            levels
                .iter_mut()
                .zip(&common)
                .for_each(|(level, common)| *level = (common - *level).max(0.0));
            grid.fill_portals(&mut levels);
            let seeds = open_seeds(&basis, site, target);
            let potential = march(grid, &speeds.costs(&levels), &seeds);
            Arc::new(Field { target, potential, seeds, tick })
        };
        let mut fields: Vec<_> = targets.par_iter().zip(own).map(solve).collect();
        fields.extend(waiting.iter().filter_map(kept).cloned());
        fields.sort_by_key(|field| field.target);
        Self { is_full: fields.len() < followers.len(), fields, paces: speeds.paces, basis, tick }
    }

    /// Whether it is still good for these followers.
    pub fn serves(&self, around: &FieldInputs, followers: &BTreeMap<Target, usize>) -> bool {
        around.clock.tick < self.tick + around.clock.beats_in(around.parameters.continuum.interval)
            && self.basis.fits(&around.site, &around.parameters)
            && (self.is_full || followers.keys().all(|&target| self.field(target).is_some()))
    }

    /// The way down a field. Only those who follow it alone take their speed from it too.
    #[inline]
    pub fn intent(
        &self,
        site: &Site,
        target: Target,
        place: Place,
        is_alone: bool,
    ) -> Option<Intent> {
        let Field { potential, seeds, .. } = &**self.field(target)?;
        let (grid, mesh) = (&self.basis.grid, site.mesh());
        let square = grid.square(mesh, place);
        let guide = Guide {
            grid,
            mesh,
            potential,
            seeds,
            passes: |crossing: Crossing| passes(site, crossing),
        };
        let (direction, remaining) = guide.way(place, &square)?;
        let paces = self.paces.get(square.home() as usize).filter(|_| is_alone);
        let velocity = direction * paces.map_or(Vec2::ONE, |&paces| towards(paces, direction));
        let effort = velocity.length();
        // Beside walls only the straight line is known to be free.
        Some(Intent {
            direction: if square.open { velocity / effort } else { direction },
            effort,
            remaining,
        })
    }

    /// The bytes that it holds, leaving out what it shares with others.
    pub fn size(&self) -> usize {
        let size = |Field { potential, seeds, .. }: &Field| {
            size_of_val(&potential.values[..])
                + size_of_val(&potential.downhill[..])
                + size_of_val(&seeds[..])
        };
        size_of_val(&self.paces[..]) + self.fields.iter().map(|field| size(field)).sum::<usize>()
    }

    #[inline]
    fn field(&self, target: Target) -> Option<&Arc<Field>> {
        self.fields.iter().find(|field| field.target == target)
    }
}

#[inline]
fn passes(site: &Site, crossing: Crossing) -> bool {
    !site.stops_feet(crossing.portal) && !site.is_wrong_way(crossing.portal, crossing.into)
}

/// The seeds of a target that no lock cuts off, in order of node.
fn open_seeds(basis: &Basis, site: &Site, target: Target) -> Vec<Seed> {
    let mut seeds: Vec<Seed> =
        site.goals(target).flat_map(|(area, _)| &basis.seeds[area]).copied().collect();
    let grid = &basis.grid;
    seeds.retain(|seed| {
        grid.reaches(site.mesh(), grid.places[seed.node as usize], seed.aim, |crossing| {
            passes(site, crossing)
        })
    });
    seeds.sort_by_key(|seed| seed.node);
    seeds
}
