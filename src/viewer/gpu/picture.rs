//! Everything in one 3D picture, as plain data.

use std::sync::Arc;

use bevy::math::{Mat4, Rect, Vec2, Vec3};
use bytemuck::{Pod, Zeroable};

use crate::viewer::camera::Lens;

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
    pub crowds: Vec<Arc<Figures>>,
    pub sheets: Vec<Sheet>,
    pub smoke: Vec<Smoke>,
    /// For each fire, the box that it lights. `detail` is its middle and the reach of its light.
    pub firelight: Vec<Volume>,
    pub flames: Vec<Tongue>,
    pub signs: Vec<Badge>,
    /// Translucent, and drawn over the smoke.
    pub notes: Vec<Triangles>,
    /// A second picture, with a viewport of its own.
    pub beside: Option<Box<Picture>>,
}

/// People, and what goes with them. Each list takes one draw call.
#[derive(Default)]
pub struct Figures {
    /// By level of detail, the finest first.
    pub posed: [Vec<Person>; 3],
    pub specks: Vec<Speck>,
    pub wheelchairs: Vec<Person>,
    pub beds: Vec<Person>,
    pub ghosts: Vec<Person>,
    pub badges: Vec<Badge>,
}

impl Figures {
    pub fn append(&mut self, other: &mut Self) {
        self.posed.iter_mut().zip(&mut other.posed).for_each(|(own, other)| own.append(other));
        self.specks.append(&mut other.specks);
        self.wheelchairs.append(&mut other.wheelchairs);
        self.beds.append(&mut other.beds);
        self.ghosts.append(&mut other.ghosts);
        self.badges.append(&mut other.badges);
    }
}

/// `View` in `common.wgsl`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct View {
    clip_from_world: [f32; 16],
    sun_from_world: [f32; 16],
    right: [f32; 3],
    pub time: f32,
    up: [f32; 3],
    /// 1 if smoke hides as much as it really does, and 0 if it is thinned to show the people.
    is_within: f32,
    forward: [f32; 3],
    near: f32,
    eye: [f32; 3],
    /// The pixels that a metre takes up, a metre away.
    focal: f32,
    sun: [f32; 3],
    /// Half the side of the shadow map, in metres; 0 in a plain picture, which has none.
    shadow_reach: f32,
    centre: [f32; 2],
    smoke_steps: f32,
    unused: f32,
}

impl View {
    /// A plain view from outside the smoke, with `pixels` to each of the lens's points.
    pub fn new(lens: &Lens, pixels: f32) -> Self {
        Self {
            clip_from_world: lens.clip_from_world().to_cols_array(),
            right: lens.right.into(),
            up: lens.up.into(),
            forward: lens.forward.into(),
            near: lens.near,
            eye: lens.eye.into(),
            focal: lens.focal * pixels,
            sun: SUN.into(),
            centre: (Vec2::new(lens.rect.center().x, lens.rect.center().y) * pixels).into(),
            smoke_steps: 2.0,
            ..Self::default()
        }
    }

    /// From among the people, where a line of sight runs far through the smoke.
    pub fn within(self) -> Self {
        Self { is_within: 1.0, smoke_steps: 3.0 * self.smoke_steps, ..self }
    }

    /// With finer smoke, contact shading, and shadows as far as `reach` from `focus`.
    pub fn fine(self, focus: Vec3, reach: f32) -> Self {
        let turn = Mat4::look_to_rh(Vec3::ZERO, -SUN, Vec3::Z);
        // Shadows would crawl if the map moved by parts of a texel.
        let middle = (turn.transform_point3(focus) * 64.0 / reach).round() * reach / 64.0;
        let depth = 3.0 * reach;
        let frame = Mat4::orthographic_rh(-reach, reach, -reach, reach, depth, -depth);
        Self {
            sun_from_world: (frame * Mat4::from_translation(-middle) * turn).to_cols_array(),
            shadow_reach: reach,
            smoke_steps: 5.0 * self.smoke_steps,
            ..self
        }
    }

    pub fn is_within(&self) -> bool {
        self.is_within > 0.0
    }

    pub fn is_fine(&self) -> bool {
        self.shadow_reach > 0.0
    }

    /// What the shadow map sees.
    pub fn of_sun(self) -> Self {
        Self { clip_from_world: self.sun_from_world, ..self }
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
    pub scale: f32,
    /// Factors on the body's width and the head's size.
    pub girth: f32,
    pub head: f32,
    /// Above the ground, before scaling.
    pub hips: f32,
    /// Those of `Joints`, over the range from -4 to 4.
    pub joints: [[i16; 4]; 4],
    /// Top, bottom, skin, hair and outer wear. The top's opacity is the whole figure's.
    pub colours: [Rgba; 5],
    pub garments: u32,
}

/// Somebody too far away to be posed.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Speck {
    pub point: [f32; 3],
    /// Across and upwards.
    pub scale: [f32; 2],
    pub body: Rgba,
    pub crown: Rgba,
}

/// A glyph on a plate that faces the camera.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Badge {
    pub point: [f32; 3],
    /// In metres.
    pub radius: f32,
    pub colour: Rgba,
    pub glyph: u8,
    pub is_square: u8,
    pub glows: u8,
    /// The metres by which it shows through what stands before it.
    pub precedence: u8,
}

/// One tongue of flame.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Tongue {
    pub foot: [f32; 3],
    pub opacity: f32,
    pub width: f32,
    pub height: f32,
    pub seed: f32,
}

/// A field's colours, laid over a floor.
#[derive(Clone)]
pub struct Sheet {
    pub floor: Triangles,
    pub texels: Arc<Texels>,
    /// The ground that the texels cover.
    pub extent: Rect,
    pub lift: f32,
}

/// A box whose contents a shader works out for each pixel.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Volume {
    pub low: [f32; 3],
    pub high: [f32; 3],
    pub detail: [f32; 4],
}

/// The smoke over one floor, as `smoke.wgsl` reads it.
#[derive(Clone)]
pub struct Smoke {
    /// `detail` is the corner and the size of the ground that the texels cover.
    pub volume: Volume,
    pub texels: Arc<Texels>,
}

/// Colours in rows, from south to north.
pub struct Texels {
    pub columns: usize,
    pub colours: Vec<Rgba>,
}

impl Texels {
    /// One for each of `cells`, or for as many as every device takes in a texture.
    pub fn thinned<T>(cells: &[T], columns: usize, colour: impl Fn(&T) -> Rgba) -> Self {
        let every = (cells.len() / columns).max(columns).div_ceil(2048);
        let kept =
            cells.chunks_exact(columns).step_by(every).flat_map(|row| row.iter().step_by(every));
        Self { columns: columns.div_ceil(every), colours: kept.map(colour).collect() }
    }
}
