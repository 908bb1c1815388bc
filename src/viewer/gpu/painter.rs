//! Turns a picture into draw calls, whose number does not depend on how many people there are.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Weak};

use bevy::render::render_phase::TrackedRenderPass;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bytemuck::{Pod, cast_slice};

use super::figure::{Detail, figure};
use super::picture::{Picture, Sheet, Triangles};
use super::pipelines::Pipelines;

pub struct Painter {
    device: RenderDevice,
    queue: RenderQueue,
    pipelines: Pipelines,
    sampler: Sampler,
    /// The corners, the indices and the number of indices of each level of detail.
    figures: [(Buffer, Buffer, u32); 3],
    meshes: Kept<Buffer>,
    textures: Kept<BindGroup>,
}

/// One draw call.
pub struct Call {
    pipeline: RenderPipeline,
    buffers: Vec<Buffer>,
    indices: Option<Buffer>,
    texture: Option<BindGroup>,
    corners: u32,
    instances: u32,
}

impl Painter {
    pub fn new(
        device: &RenderDevice,
        queue: &RenderQueue,
        format: TextureFormat,
        samples: u32,
    ) -> Self {
        let figures = Detail::ALL.map(figure).map(|figure| {
            let corners = upload(device, &figure.corners, BufferUsages::VERTEX);
            let indices = upload(device, &figure.indices, BufferUsages::INDEX);
            (corners, indices, figure.indices.len() as u32)
        });
        Self {
            device: device.clone(),
            queue: queue.clone(),
            pipelines: Pipelines::new(device, format, samples),
            sampler: device.create_sampler(&SamplerDescriptor {
                mag_filter: FilterMode::Linear,
                min_filter: FilterMode::Linear,
                ..Default::default()
            }),
            figures,
            meshes: Kept::default(),
            textures: Kept::default(),
        }
    }

    /// Sends the picture to the device. Gives the view, and the calls in the order to make them.
    pub fn prepare(&mut self, picture: &Picture) -> (BindGroup, Vec<Call>) {
        let Pipelines { floor, solid, wash, figure, speck, ghost, shadow, flame, .. } =
            &self.pipelines;
        let [floor, solid, wash, figure, speck, ghost, shadow, flame] =
            [floor, solid, wash, figure, speck, ghost, shadow, flame].map(Clone::clone);
        let people = picture.people.each_ref().map(|people| self.instances(people));
        let mut calls = Vec::new();

        // Near things first, so that the depth test spares the pixels behind them.
        calls.extend(self.figures(&figure, Detail::Near, &people[0]));
        calls.extend(self.figures(&figure, Detail::Middle, &people[1]));
        calls.extend(self.figures(&speck, Detail::Far, &people[2]));
        calls.extend(picture.solids.iter().filter_map(|mesh| self.mesh(&solid, mesh)));
        calls.extend(picture.floors.iter().filter_map(|mesh| self.mesh(&floor, mesh)));
        calls.extend(picture.washes.iter().filter_map(|mesh| self.mesh(&wash, mesh)));
        calls.extend(people[..2].iter().filter_map(|people| cards(&shadow, 3, people)));
        calls.extend(self.figures(&ghost, Detail::Middle, &self.instances(&picture.ghosts)));
        calls.extend(picture.sheets.iter().filter_map(|sheet| self.sheet(sheet)));
        calls.extend(cards(&flame, 6, &self.instances(&picture.flames)));
        self.meshes.sweep();
        self.textures.sweep();

        let view = upload(&self.device, &[picture.view], BufferUsages::UNIFORM);
        let entries = BindGroupEntries::single(view.as_entire_binding());
        (self.device.create_bind_group("view", &self.pipelines.view_layout, &entries), calls)
    }

    fn instances<T: Pod>(&self, items: &[T]) -> Option<(Buffer, u32)> {
        let buffer = || upload(&self.device, items, BufferUsages::VERTEX);
        (!items.is_empty()).then(|| (buffer(), items.len() as u32))
    }

    fn figures(
        &self,
        pipeline: &RenderPipeline,
        detail: Detail,
        people: &Option<(Buffer, u32)>,
    ) -> Option<Call> {
        let (corners, indices, count) = self.figures[detail as usize].clone();
        let mut call = cards(pipeline, count, people)?;
        call.buffers.insert(0, corners);
        call.indices = Some(indices);
        Some(call)
    }

    fn mesh(&mut self, pipeline: &RenderPipeline, mesh: &Triangles) -> Option<Call> {
        if mesh.is_empty() {
            return None;
        }
        let corners = self.meshes.get(mesh, || upload(&self.device, mesh, BufferUsages::VERTEX));
        cards(pipeline, mesh.len() as u32, &Some((corners, 1)))
    }

    fn sheet(&mut self, sheet: &Sheet) -> Option<Call> {
        let mut call = self.mesh(&self.pipelines.sheet.clone(), &sheet.floor)?;
        let (corner, size) = (sheet.extent.min, sheet.extent.size());
        let layer = |&lift| [corner.x, corner.y, size.x, size.y, lift];
        let (layers, count) = self.instances(&sheet.lifts.iter().map(layer).collect::<Vec<_>>())?;
        call.buffers.push(layers);
        call.instances = count;
        call.texture = Some(self.textures.get(&sheet.texels, || {
            let (width, colours) = (sheet.texels.columns as u32, &sheet.texels.colours);
            let descriptor = TextureDescriptor {
                label: Some("field"),
                size: Extent3d {
                    width,
                    height: colours.len() as u32 / width,
                    depth_or_array_layers: 1,
                },
                mip_level_count: 1,
                sample_count: 1,
                dimension: TextureDimension::D2,
                format: TextureFormat::Rgba8Unorm,
                usage: TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            };
            let (device, order) = (&self.device, TextureDataOrder::default());
            let texture = device.create_texture_with_data(
                &self.queue,
                &descriptor,
                order,
                cast_slice(colours),
            );
            let view = texture.create_view(&Default::default());
            let entries = BindGroupEntries::sequential((&view, &self.sampler));
            device.create_bind_group("sheet", &self.pipelines.sheet_layout, &entries)
        }));
        Some(call)
    }
}

impl Call {
    pub fn make<'a>(&'a self, pass: &mut TrackedRenderPass<'a>, view: &'a BindGroup) {
        pass.set_render_pipeline(&self.pipeline);
        pass.set_bind_group(0, view, &[]);
        if let Some(texture) = &self.texture {
            pass.set_bind_group(1, texture, &[]);
        }
        for (slot, buffer) in self.buffers.iter().enumerate() {
            pass.set_vertex_buffer(slot, buffer.slice(..));
        }
        match &self.indices {
            Some(indices) => {
                pass.set_index_buffer(indices.slice(..), IndexFormat::Uint16);
                pass.draw_indexed(0..self.corners, 0, 0..self.instances);
            }
            None => pass.draw(0..self.corners, 0..self.instances),
        }
    }
}

/// A call that reads one buffer.
fn cards(pipeline: &RenderPipeline, corners: u32, from: &Option<(Buffer, u32)>) -> Option<Call> {
    let (buffer, instances) = from.clone()?;
    Some(Call {
        pipeline: pipeline.clone(),
        buffers: vec![buffer],
        indices: None,
        texture: None,
        corners,
        instances,
    })
}

fn upload<T: Pod>(device: &RenderDevice, items: &[T], usage: BufferUsages) -> Buffer {
    device.create_buffer_with_data(&BufferInitDescriptor {
        label: None,
        contents: cast_slice(items),
        usage,
    })
}

/// Copies on the device, by the address of their source. A weak hold on it keeps that unique.
struct Kept<T>(HashMap<usize, (Weak<dyn Any + Send + Sync>, T)>);

impl<T> Default for Kept<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T: Clone> Kept<T> {
    fn get<S: Any + Send + Sync>(&mut self, source: &Arc<S>, make: impl FnOnce() -> T) -> T {
        let entry = self.0.entry(Arc::as_ptr(source).addr());
        entry.or_insert_with(|| (Arc::<S>::downgrade(source), make())).1.clone()
    }

    /// Forgets the copies whose source is gone.
    fn sweep(&mut self) {
        self.0.retain(|_, (source, _)| source.strong_count() > 0);
    }
}
