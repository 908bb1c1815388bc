//! Shapes, walls, triangulation and spatial search: plain functions, no ECS.

pub(crate) mod nearest;
pub(crate) mod orca;
pub(crate) mod simd;
