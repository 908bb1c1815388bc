//! What nearly every system uses.

pub(crate) use bevy_app::App;
pub(crate) use bevy_derive::{Deref, DerefMut};
pub(crate) use bevy_ecs::prelude::*;
pub(crate) use glam::{FloatExt, IVec2, Vec2, Vec3};
pub(crate) use serde::Serialize;

pub(crate) use crate::world::Tuning;
