//! The render pipelines, one for each kind of thing in a picture. Each is built when first needed.

use std::collections::HashMap;

use bevy::render::render_resource::binding_types::{
    sampler, texture_2d, texture_depth_2d, texture_depth_2d_multisampled, uniform_buffer_sized,
};
use bevy::render::render_resource::*;
use bevy::render::renderer::RenderDevice;

use VertexFormat::{
    Float32, Float32x2, Float32x3, Float32x4, Snorm16x4, Uint8x4, Uint32, Unorm8x4,
};
use VertexStepMode::{Instance, Vertex};

const SHADERS: &str = concat!(
    include_str!("../../../shaders/common.wgsl"),
    include_str!("../../../shaders/place.wgsl"),
    include_str!("../../../shaders/people.wgsl"),
    include_str!("../../../shaders/badges.wgsl"),
    include_str!("../../../shaders/flames.wgsl"),
    include_str!("../../../shaders/smoke.wgsl"),
    include_str!("../../../shaders/shading.wgsl"),
);
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// A vertex buffer: how it steps, its first location in the shader, and its fields in order.
type Input = (VertexStepMode, u32, &'static [VertexFormat]);

const CORNER: Input = (Vertex, 0, &[Float32x3, Unorm8x4]);
const LAYER: Input = (Instance, 2, &[Float32x4, Float32]);
const FIGURE: Input = (Vertex, 0, &[Float32x3, Float32x3, Uint8x4]);
#[rustfmt::skip]
const PERSON: Input = (Instance, 3, &[
    Float32x4, Float32x4, Snorm16x4, Snorm16x4, Snorm16x4, Snorm16x4,
    Unorm8x4, Unorm8x4, Unorm8x4, Unorm8x4, Unorm8x4, Uint32,
]);
const SPECK: Input = (Instance, 3, &[Float32x3, Float32x2, Unorm8x4, Unorm8x4]);
const BADGE: Input = (Instance, 0, &[Float32x4, Unorm8x4, Uint8x4]);
const TONGUE: Input = (Instance, 0, &[Float32x4, Float32x3]);
const VOLUME: Input = (Instance, 0, &[Float32x3, Float32x3, Float32x4]);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    Floor,
    Solid,
    Wash,
    Sheet,
    Figure,
    FigureWithFace,
    Speck,
    Ghost,
    Blot,
    Badge,
    Flame,
    Smoke,
    Firelight,
    Shading,
    SolidInSun,
    FigureInSun,
}

#[derive(Clone, Copy, PartialEq)]
enum Finish {
    Opaque,
    /// Blended, and seen from both sides.
    Clear,
    /// Blended over whatever is there, whose depth it reads for itself.
    Veil,
    /// Only depth, for the shadow map.
    Depth,
}

/// What a pipeline binds beside the view.
#[derive(Clone, Copy, PartialEq)]
pub enum Reads {
    Nothing,
    Texels,
    /// With the depth of the scene, and the shadow map.
    Depths,
}

impl Kind {
    /// Its two shaders, their inputs, and how it is drawn.
    fn recipe(self) -> (&'static str, &'static str, &'static [Input], Finish, Reads) {
        use Finish::{Clear, Depth, Opaque, Veil};
        use Reads::{Depths, Nothing, Texels};
        match self {
            Self::Floor => ("floor_corner", "tiled", &[CORNER], Opaque, Nothing),
            Self::Solid => ("solid", "tinted", &[CORNER], Opaque, Nothing),
            Self::Wash => ("solid", "tinted", &[CORNER], Clear, Nothing),
            Self::Sheet => ("sheet_corner", "sheet", &[CORNER, LAYER], Clear, Texels),
            Self::Figure => ("figure", "clothed", &[FIGURE, PERSON], Opaque, Nothing),
            Self::FigureWithFace => ("close_figure", "faced", &[FIGURE, PERSON], Opaque, Nothing),
            Self::Speck => ("speck", "tinted", &[FIGURE, SPECK], Opaque, Nothing),
            Self::Ghost => ("figure", "clothed", &[FIGURE, PERSON], Clear, Nothing),
            Self::Blot => ("blot_corner", "blot", &[PERSON], Clear, Nothing),
            Self::Badge => ("badge_corner", "badge", &[BADGE], Clear, Texels),
            Self::Flame => ("tongue_corner", "tongue", &[TONGUE], Clear, Nothing),
            Self::Smoke => ("volume_corner", "smoke", &[VOLUME], Veil, Depths),
            Self::Firelight => ("volume_corner", "firelight", &[VOLUME], Veil, Depths),
            Self::Shading => ("screen_corner", "shading", &[], Veil, Depths),
            Self::SolidInSun => ("solid", "", &[CORNER], Depth, Nothing),
            Self::FigureInSun => ("figure", "", &[FIGURE, PERSON], Depth, Nothing),
        }
    }

    pub fn reads(self) -> Reads {
        self.recipe().4
    }
}

pub struct Pipelines {
    pub view_layout: BindGroupLayout,
    pub texels_layout: BindGroupLayout,
    pub depths_layout: BindGroupLayout,
    device: RenderDevice,
    module: ShaderModule,
    format: TextureFormat,
    samples: u32,
    built: HashMap<Kind, RenderPipeline>,
}

impl Pipelines {
    pub fn new(device: &RenderDevice, format: TextureFormat, samples: u32) -> Self {
        let (depth, depth_type) = match samples {
            1 => (texture_depth_2d(), "texture_depth_2d"),
            _ => (texture_depth_2d_multisampled(), "texture_depth_multisampled_2d"),
        };
        let module = device.create_and_validate_shader_module(ShaderModuleDescriptor {
            label: Some("throng"),
            source: ShaderSource::Wgsl(format!("alias SceneDepth = {depth_type};{SHADERS}").into()),
        });
        let view = uniform_buffer_sized(false, None);
        let view = BindGroupLayoutEntries::single(ShaderStages::VERTEX_FRAGMENT, view);
        let texels = texture_2d(TextureSampleType::Float { filterable: true });
        let texels = (texels, sampler(SamplerBindingType::Filtering));
        let texels = BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, texels);
        let depths = (depth, texture_depth_2d());
        let depths = BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, depths);
        Self {
            view_layout: device.create_bind_group_layout("view", &view),
            texels_layout: device.create_bind_group_layout("texels", &texels),
            depths_layout: device.create_bind_group_layout("depths", &depths),
            device: device.clone(),
            module,
            format,
            samples,
            built: HashMap::new(),
        }
    }

    pub fn get(&mut self, kind: Kind) -> RenderPipeline {
        let pipeline = self.built.get(&kind).cloned().unwrap_or_else(|| self.build(kind));
        self.built.insert(kind, pipeline.clone());
        pipeline
    }

    fn build(&self, kind: Kind) -> RenderPipeline {
        let (vertex, fragment, inputs, finish, reads) = kind.recipe();
        let groups = [&self.view_layout, &self.texels_layout, &self.depths_layout];
        let layout = self.device.create_pipeline_layout(&PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &groups.map(|group| Some(&**group))[..=reads as usize],
            immediate_size: 0,
        });
        let attributes: Vec<_> = inputs.iter().map(attributes_of).collect();
        let buffers: Vec<_> = inputs.iter().zip(&attributes).map(buffer_layout).collect();
        let is_blended = matches!(finish, Finish::Clear | Finish::Veil);
        let targets = [Some(ColorTargetState {
            format: self.format,
            blend: is_blended.then_some(BlendState::ALPHA_BLENDING),
            write_mask: ColorWrites::COLOR,
        })];
        self.device.create_render_pipeline(&RawRenderPipelineDescriptor {
            label: Some(vertex),
            layout: Some(&layout),
            vertex: RawVertexState {
                module: &self.module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers: &buffers,
            },
            fragment: (finish != Finish::Depth).then(|| RawFragmentState {
                module: &self.module,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets: &targets,
            }),
            primitive: PrimitiveState {
                cull_mode: (finish != Finish::Clear).then_some(Face::Back),
                ..Default::default()
            },
            depth_stencil: Some(DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(!is_blended),
                depth_compare: Some(match finish {
                    Finish::Veil => CompareFunction::Always,
                    _ => CompareFunction::GreaterEqual,
                }),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: MultisampleState {
                count: if finish == Finish::Depth { 1 } else { self.samples },
                ..Default::default()
            },
            multiview_mask: None,
            cache: None,
        })
    }
}

fn attributes_of(&(_, first, formats): &Input) -> Vec<VertexAttribute> {
    let mut end = 0;
    let place = |(&format, shader_location): (&VertexFormat, u32)| {
        let offset = end;
        end += format.size();
        VertexAttribute { format, offset, shader_location }
    };
    formats.iter().zip(first..).map(place).collect()
}

fn buffer_layout<'a>(
    (input, attributes): (&Input, &'a Vec<VertexAttribute>),
) -> RawVertexBufferLayout<'a> {
    RawVertexBufferLayout {
        array_stride: input.2.iter().map(VertexFormat::size).sum(),
        step_mode: input.0,
        attributes,
    }
}
