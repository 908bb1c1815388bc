//! What each person believes to be in the way. Nobody knows what they have not seen or been told.

use std::sync::Arc;

use crate::hazard::{Danger, Dangers};
use crate::prelude::*;
use crate::world::StateApp;
use crate::world::people::Person;
use crate::world::site::{Parked, Site, Spot};

/// In decimetres.
const SMOKE_RADIUS: u32 = 25;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Person, KnownBlockages>().add_rare_state::<KnownBlockages>();
}

/// Something that blocks a way. People who know of the same ones share their routes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub enum Blockage {
    /// A locked door or a barrier, by gate.
    Gate(u32),
    Exit(u32),
    Vehicle(Parked),
    /// Smoke or water that they have turned back from, and enter only if they must.
    Smoke {
        surface: u32,
        centre: [i32; 2],
    },
    /// Air that would kill them on the way through, in decimetres.
    DeadlyAir {
        surface: u32,
        centre: [i32; 2],
        radius: u32,
        /// The door that it lies behind.
        gate: Option<u32>,
    },
    /// A portal that a long body cannot be got through, by its middle in centimetres.
    TooTight {
        surface: u32,
        centre: [i32; 2],
    },
    /// A danger as it was seen, in decimetres. The radius is rounded up, so few versions differ.
    Danger {
        kind: &'static str,
        id: u32,
        surface: u32,
        centre: [i32; 2],
        radius: u32,
    },
}

impl Blockage {
    pub fn of(danger: &Danger) -> Self {
        Self::Danger {
            kind: danger.kind,
            id: danger.id,
            surface: danger.centre.surface,
            centre: (danger.centre.at * 10.0).round().as_ivec2().to_array(),
            radius: (danger.radius * 2.0).ceil() as u32 * 5,
        }
    }

    pub fn smoke(spot: Spot) -> Self {
        Self::Smoke {
            surface: spot.surface,
            centre: (spot.at * 10.0).round().as_ivec2().to_array(),
        }
    }

    pub fn too_tight(spot: Spot) -> Self {
        let centre = (spot.at * 100.0).round().as_ivec2().to_array();
        Self::TooTight { surface: spot.surface, centre }
    }

    /// The centre and radius of a danger.
    pub fn disc(self) -> Option<(Spot, f32)> {
        let (surface, centre, radius) = match self {
            Self::Danger { surface, centre, radius, .. }
            | Self::DeadlyAir { surface, centre, radius, .. } => (surface, centre, radius),
            Self::Smoke { surface, centre } => (surface, centre, SMOKE_RADIUS),
            _ => return None,
        };
        Some((
            Spot { surface, at: IVec2::from_array(centre).as_vec2() / 10.0 },
            radius as f32 / 10.0,
        ))
    }

    /// Whether both are about the same door, exit or danger.
    pub fn is_about(self, other: Self) -> bool {
        match (self, other) {
            (
                Self::Danger { kind, id, .. },
                Self::Danger { kind: other_kind, id: other_id, .. },
            ) => (kind, id) == (other_kind, other_id),
            _ => self == other,
        }
    }

    /// How it really stands; none if the way is open again.
    pub fn now(self, site: &Site, dangers: &Dangers) -> Option<Self> {
        match self {
            Self::Gate(gate) => site.is_locked(gate).then_some(self),
            Self::Vehicle(parked) => site.parked.contains(&parked).then_some(self),
            Self::Smoke { .. } | Self::DeadlyAir { .. } | Self::TooTight { .. } => Some(self),
            Self::Exit(exit) => site.shut_exits[exit as usize].then_some(self),
            Self::Danger { .. } => dangers.0.iter().map(Self::of).find(|real| real.is_about(self)),
        }
    }

    pub fn name(self, site: &Site) -> &str {
        match self {
            Self::Gate(gate) => &site.doors[gate as usize].name,
            Self::Exit(exit) => &site.plan.exits[exit as usize].name,
            Self::Vehicle(_) => "a parked vehicle",
            Self::Danger { kind, .. } => kind,
            Self::Smoke { .. } => "smoke or water",
            Self::DeadlyAir { .. } => "deadly air",
            Self::TooTight { .. } => "a tight spot",
        }
    }
}

#[derive(Component, Clone, Debug, Default, PartialEq, Serialize)]
pub struct KnownBlockages {
    /// Ascending; none in place of an empty list, as most people's is.
    blockages: Option<Arc<[Blockage]>>,
    /// The beat at which they last found their own way blocked by something new to them.
    pub blocked_at: Option<u32>,
    /// Whether somebody has told them of a danger.
    pub is_warned: bool,
}

impl KnownBlockages {
    pub fn blockages(&self) -> &[Blockage] {
        self.blockages.as_deref().unwrap_or_default()
    }

    pub fn deadly_air(&self) -> impl Iterator<Item = Blockage> {
        self.blockages().iter().copied().filter(|known| matches!(known, Blockage::DeadlyAir { .. }))
    }

    pub fn knows_of_deadly_air(&self) -> bool {
        self.deadly_air().next().is_some()
    }

    /// The same list, without a copy.
    pub fn shared(&self) -> Option<Arc<[Blockage]>> {
        self.blockages.clone()
    }

    /// Adds a blockage, in place of an older view of it. Gives whether it was not known at all.
    pub fn learn(&mut self, blockage: Blockage) -> bool {
        let is_news = !self.blockages().iter().any(|known| known.is_about(blockage));
        if !self.blockages().contains(&blockage) {
            let others = self.blockages().iter().copied().filter(|known| !known.is_about(blockage));
            let mut all: Vec<Blockage> = others.chain([blockage]).collect();
            all.sort_unstable();
            self.blockages = Some(all.into());
        }
        is_news
    }

    pub fn forget(&mut self, blockage: Blockage) {
        self.keep(|known| !known.is_about(blockage));
    }

    /// Forgets all but what walls alone rule out.
    pub fn forget_what_may_clear(&mut self) {
        self.keep(|known| matches!(known, Blockage::TooTight { .. }));
    }

    fn keep(&mut self, is_kept: impl FnMut(&Blockage) -> bool) {
        let kept: Vec<_> = self.blockages().iter().copied().filter(is_kept).collect();
        self.blockages = (!kept.is_empty()).then(|| kept.into());
    }
}
