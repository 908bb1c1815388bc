//! What a simulation shows besides people, as plain data that knows nothing of rendering.
//!
//! Points are in the simulation's local coordinates, and heights are above the floor underfoot.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use throng_geometry::Region;
use throng_geometry::lattice::Lattice;

/// A colour in sRGB.
pub type Rgb = [u8; 3];

/// One thing to draw.
#[derive(Clone, Debug, PartialEq)]
pub struct Prop {
    /// An index into the scene's floors.
    pub floor: u32,
    pub form: Form,
    pub colour: Rgb,
    /// A few words shown above it.
    pub label: Option<String>,
    /// The overlay that it belongs to, hidden until asked for; none if it is always in view.
    pub overlay: Option<&'static str>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// A box: `size` is along `heading` (radians from east), across it, and up from `lift`.
    Block { centre: Vec2, size: Vec3, heading: f32, lift: f32 },
    /// An area in plan coordinates, raised to `height`; paint on the floor if that is 0.
    Prism { area: Arc<Region>, height: f32 },
    /// A line painted on the floor.
    Line { points: Vec<Vec2>, width: f32 },
    /// A circle drawn on the floor.
    Ring { centre: Vec2, radius: f32 },
    /// A level arrow at `lift`, such as a sign.
    Arrow { from: Vec2, to: Vec2, lift: f32 },
    /// Flames that fill a disc, from `lift` up.
    Flame { centre: Vec2, radius: f32, height: f32, lift: f32 },
    /// A pin that marks a spot, usually with a label.
    Marker { at: Vec2 },
    /// A steward who is no person of the crowd, facing `heading` (radians from east).
    Steward { at: Vec2, heading: f32 },
}

impl Prop {
    pub fn new(floor: u32, form: Form, colour: Rgb) -> Self {
        Self { floor, form, colour, label: None, overlay: None }
    }

    pub fn labelled(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    pub fn in_overlay(self, name: &'static str) -> Self {
        Self { overlay: Some(name), ..self }
    }
}

/// A quantity on a grid of square cells over one floor.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// The name of its overlay, such as "Smoke". Fields of one name are shown together.
    pub name: &'static str,
    pub unit: &'static str,
    pub floor: u32,
    /// The south-west corner of the first cell.
    pub corner: Vec2,
    /// The side of a cell.
    pub cell: f32,
    pub columns: usize,
    /// A value a cell, in rows from south to north.
    pub values: Values,
}

impl Field {
    /// A value for each cell of a lattice.
    pub fn on(
        lattice: &Lattice,
        floor: u32,
        name: &'static str,
        unit: &'static str,
        values: Values,
    ) -> Self {
        Self {
            name,
            unit,
            floor,
            corner: lattice.corner(),
            cell: lattice.cell,
            columns: lattice.columns(),
            values,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// A colour map from `low`, which is left clear, to `high`. So are values that are not finite.
    Scalar { values: Vec<f32>, low: f32, high: f32 },
    /// Extinction a metre, which hides what is behind it. In view from the start.
    Smoke(Vec<f32>),
    /// The same from floor to ceiling; none where nobody can stand. It is drawn in place of `Smoke`.
    Layers(Vec<Option<SmokeLayers>>),
    /// Depth in metres of a liquid of this colour. In view from the start.
    Liquid(Vec<f32>, Rgb),
    /// Directions, drawn as arrows.
    Vector(Vec<Vec2>),
}

/// The smoke over one spot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SmokeLayers {
    /// The heights of the hot layer's underside, and of the ceiling.
    pub interface: f32,
    pub ceiling: f32,
    /// Extinction a metre, below the interface and above it.
    pub lower: f32,
    pub upper: f32,
}
