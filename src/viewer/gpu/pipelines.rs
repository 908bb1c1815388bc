//! The render pipelines, one for each kind of thing in a picture.

use bevy::render::render_resource::binding_types::{sampler, texture_2d, uniform_buffer_sized};
use bevy::render::render_resource::*;
use bevy::render::renderer::RenderDevice;

use VertexFormat::{Float32, Float32x3, Float32x4, Uint32x2, Unorm8x4};
use VertexStepMode::{Instance, Vertex};

const SHADERS: &str = concat!(
    include_str!("../../../shaders/common.wgsl"),
    include_str!("../../../shaders/place.wgsl"),
    include_str!("../../../shaders/people.wgsl"),
    include_str!("../../../shaders/flames.wgsl"),
);

/// A vertex buffer: how it steps, its first location in the shader, and its fields in order.
type Input = (VertexStepMode, u32, &'static [VertexFormat]);

const CORNER: Input = (Vertex, 0, &[Float32x3, Unorm8x4]);
const LAYER: Input = (Instance, 2, &[Float32x4, Float32]);
const FIGURE: Input = (Vertex, 0, &[Float32x3, Float32x3, Uint32x2]);
const PERSON: Input = (Instance, 3, &[Float32x4, Float32x4, Float32x4, Unorm8x4, Unorm8x4]);
const TONGUE: Input = (Instance, 0, &[Float32x3, Float32x3]);

#[derive(Clone, Copy, PartialEq)]
enum Finish {
    Opaque,
    /// Blended, and seen from both sides.
    Clear,
    /// Blended, with a field's texels.
    Textured,
}

pub struct Pipelines {
    pub view_layout: BindGroupLayout,
    pub sheet_layout: BindGroupLayout,
    pub floor: RenderPipeline,
    pub solid: RenderPipeline,
    pub wash: RenderPipeline,
    pub sheet: RenderPipeline,
    pub figure: RenderPipeline,
    pub speck: RenderPipeline,
    pub ghost: RenderPipeline,
    pub shadow: RenderPipeline,
    pub flame: RenderPipeline,
}

impl Pipelines {
    pub fn new(device: &RenderDevice, format: TextureFormat, samples: u32) -> Self {
        let module = device.create_and_validate_shader_module(ShaderModuleDescriptor {
            label: Some("throng"),
            source: ShaderSource::Wgsl(SHADERS.into()),
        });
        let view = uniform_buffer_sized(false, None);
        let view = BindGroupLayoutEntries::single(ShaderStages::VERTEX_FRAGMENT, view);
        let view_layout = device.create_bind_group_layout("view", &view);
        let texels = texture_2d(TextureSampleType::Float { filterable: true });
        let sheet = (texels, sampler(SamplerBindingType::Filtering));
        let sheet = BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, sheet);
        let sheet_layout = device.create_bind_group_layout("sheet", &sheet);

        let build = |vertex: &str, fragment: &str, inputs: &[Input], finish: Finish| {
            let groups = [Some(&*view_layout), Some(&*sheet_layout)];
            let layout = device.create_pipeline_layout(&PipelineLayoutDescriptor {
                label: None,
                bind_group_layouts: &groups[..if finish == Finish::Textured { 2 } else { 1 }],
                immediate_size: 0,
            });
            let attributes: Vec<_> = inputs.iter().map(attributes_of).collect();
            let buffers: Vec<_> = inputs.iter().zip(&attributes).map(buffer_layout).collect();
            let opaque = finish == Finish::Opaque;
            device.create_render_pipeline(&RawRenderPipelineDescriptor {
                label: Some(vertex),
                layout: Some(&layout),
                vertex: RawVertexState {
                    module: &module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers: &buffers,
                },
                fragment: Some(RawFragmentState {
                    module: &module,
                    entry_point: Some(fragment),
                    compilation_options: Default::default(),
                    targets: &[Some(ColorTargetState {
                        format,
                        blend: (!opaque).then_some(BlendState::ALPHA_BLENDING),
                        write_mask: ColorWrites::COLOR,
                    })],
                }),
                primitive: PrimitiveState {
                    cull_mode: opaque.then_some(Face::Back),
                    ..Default::default()
                },
                depth_stencil: Some(DepthStencilState {
                    format: TextureFormat::Depth32Float,
                    depth_write_enabled: Some(opaque),
                    depth_compare: Some(CompareFunction::GreaterEqual),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: MultisampleState { count: samples, ..Default::default() },
                multiview_mask: None,
                cache: None,
            })
        };
        Self {
            floor: build("floor_corner", "tiled", &[CORNER], Finish::Opaque),
            solid: build("solid", "tinted", &[CORNER], Finish::Opaque),
            wash: build("solid", "tinted", &[CORNER], Finish::Clear),
            sheet: build("sheet_corner", "sheet", &[CORNER, LAYER], Finish::Textured),
            figure: build("figure", "tinted", &[FIGURE, PERSON], Finish::Opaque),
            speck: build("speck", "tinted", &[FIGURE, PERSON], Finish::Opaque),
            ghost: build("figure", "tinted", &[FIGURE, PERSON], Finish::Clear),
            shadow: build("shadow_corner", "shadow", &[PERSON], Finish::Clear),
            flame: build("tongue_corner", "tongue", &[TONGUE], Finish::Clear),
            view_layout,
            sheet_layout,
        }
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
