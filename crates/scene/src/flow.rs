//! Whether doors and stairs pass what crowds were measured to, or what a design code allows.
//!
//! The code's figures are those of the hydraulic model in the SFPE Handbook.

use serde::{Deserialize, Serialize};

use super::stair::{Stair, StairKind};

/// The width beside each wall or jamb that nobody uses, in metres.
const BOUNDARY_LAYER: f32 = 0.15;
/// In persons a second, for each metre of effective width.
const LEVEL_FLOW: f32 = 1.3;
/// On steps whose tread is as long as their riser. It gives the handbook's four stairs within 1 %.
const STAIR_FLOW: f32 = 0.81;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Flow {
    #[default]
    Measured,
    Sfpe,
}

/// The handbook leaves next to nothing of a gap between seats, so at least half of any width counts.
fn effective(width: f32) -> f32 {
    (width - 2.0 * BOUNDARY_LAYER).max(width / 2.0)
}

/// The persons a second that SFPE allows through a door of some clear width.
pub fn level_flow(width: f32) -> f32 {
    LEVEL_FLOW * effective(width)
}

pub fn stair_flow(stair: &Stair) -> f32 {
    match stair.kind {
        StairKind::Ramp => level_flow(stair.width as f32),
        _ => (STAIR_FLOW * stair.going().sqrt()).min(LEVEL_FLOW) * effective(stair.width as f32),
    }
}
