//! Everything in one 3D picture, as plain data.

use std::sync::Arc;

use bevy::math::{Mat4, Rect, Vec3};
use bytemuck::{Pod, Zeroable};

/// Towards the sun, which stands high in the south-west.
pub const SUN: Vec3 = Vec3::new(-0.48, -0.36, 0.8);

/// A colour in sRGB, with its opacity.
pub type Rgba = [u8; 4];

/// Triangles, three corners each. The painter keeps them on the device while their `Arc` is drawn.
pub type Triangles = Arc<Vec<Corner>>;

#[derive(Clone, Default)]
pub struct Picture {
    /// Where it goes in the target, in pixels.
    pub viewport: Rect,
    pub view: View,
    pub floors: Vec<Triangles>,
    pub solids: Vec<Triangles>,
    /// Translucent, and drawn in order: shade, paint on floors, glass.
    pub washes: Vec<Triangles>,
    /// By level of detail, the finest first.
    pub people: [Vec<Person>; 3],
    pub ghosts: Vec<Person>,
    pub flames: Vec<Tongue>,
    pub sheets: Vec<Sheet>,
}

/// `View` in `common.wgsl`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct View {
    clip_from_world: [f32; 16],
    right: [f32; 4],
    up: [f32; 4],
    sun: [f32; 4],
}

impl View {
    pub fn new(clip_from_world: Mat4, [right, up]: [Vec3; 2], time: f32, smoke: f32) -> Self {
        Self {
            clip_from_world: clip_from_world.to_cols_array(),
            right: right.extend(time).into(),
            up: up.extend(smoke).into(),
            sun: SUN.extend(0.0).into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Corner {
    pub point: [f32; 3],
    pub colour: Rgba,
}

/// `Person` in `people.wgsl`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Person {
    pub point: [f32; 3],
    pub heading: f32,
    pub tallness: f32,
    pub girth: f32,
    pub phase: f32,
    pub speed: f32,
    pub bends: [f32; 4],
    pub shirt: Rgba,
    pub shades: [u8; 4],
}

/// One tongue of flame.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Tongue {
    pub foot: [f32; 3],
    pub width: f32,
    pub height: f32,
    pub seed: f32,
}

/// A field's colours, laid over a floor at each of several heights.
#[derive(Clone)]
pub struct Sheet {
    pub floor: Triangles,
    pub texels: Arc<Texels>,
    /// The ground that the texels cover.
    pub extent: Rect,
    pub lifts: &'static [f32],
}

/// Colours in rows, from south to north.
pub struct Texels {
    pub columns: usize,
    pub colours: Vec<Rgba>,
}
