//! Turns a picture into draw calls, whose number does not depend on how many people there are.

use std::sync::Arc;

use bevy::render::render_phase::TrackedRenderPass;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bytemuck::cast_slice;

use super::figure::{Detail, Figure, bed, figure, wheelchair};
use super::glyphs;
use super::memory::{Items, Kept, items, texture, upload};
use super::picture::{Figures, Picture, Sheet, Smoke, Texels, Triangles, View};
use super::pipelines::{DEPTH, Kind, Pipelines, Reads};

/// The side of the shadow map, in texels.
const SHADOW_MAP: u32 = 2048;

/// Corners and indices.
type Mesh = (Buffer, (Buffer, u32));

pub struct Painter {
    device: RenderDevice,
    queue: RenderQueue,
    pipelines: Pipelines,
    sampler: Sampler,
    /// Each level of detail, then the wheelchair and the bed.
    figures: Vec<Mesh>,
    glyphs: Arc<Texels>,
    shadow_map: TextureView,
    meshes: Kept<Buffer>,
    /// For each of `figures`, then the ghosts and the badges.
    crowds: Kept<[Items; 8]>,
    textures: Kept<BindGroup>,
}

/// One draw call.
pub struct Call {
    pipeline: RenderPipeline,
    reads: Reads,
    buffers: Vec<Buffer>,
    indices: Option<Buffer>,
    texels: Option<BindGroup>,
    corners: u32,
    instances: u32,
}

/// The calls of each pass, in the order to make them.
#[derive(Default)]
pub struct Passes {
    /// Into the shadow map.
    pub sun: Vec<Call>,
    pub solid: Vec<Call>,
    /// These write no depth, so they may read it.
    pub clear: Vec<Call>,
}

impl Painter {
    pub fn new(
        device: &RenderDevice,
        queue: &RenderQueue,
        format: TextureFormat,
        samples: u32,
    ) -> Self {
        let mesh = |Figure { corners, indices }| {
            let indices = (upload(device, &indices, BufferUsages::INDEX), indices.len() as u32);
            (upload(device, &corners, BufferUsages::VERTEX), indices)
        };
        let figures = Detail::ALL.map(figure).into_iter().chain([wheelchair(), bed()]);
        let shadow_map = texture([SHADOW_MAP; 2], DEPTH, TextureUsages::RENDER_ATTACHMENT);
        Self {
            device: device.clone(),
            queue: queue.clone(),
            pipelines: Pipelines::new(device, format, samples),
            sampler: device.create_sampler(&SamplerDescriptor {
                mag_filter: FilterMode::Linear,
                min_filter: FilterMode::Linear,
                ..Default::default()
            }),
            figures: figures.map(mesh).collect(),
            glyphs: Arc::new(glyphs::atlas()),
            shadow_map: device.create_texture(&shadow_map).create_view(&Default::default()),
            meshes: Kept::default(),
            crowds: Kept::default(),
            textures: Kept::default(),
        }
    }

    /// Sends the picture to the device.
    pub fn prepare(&mut self, picture: &Picture) -> Passes {
        let Passes { mut sun, mut solid, mut clear } = Passes::default();
        let is_fine = picture.view.is_fine();
        let crowds: Vec<_> = picture.crowds.iter().map(|crowd| self.crowd(crowd)).collect();
        // Near things first, so that the depth test spares the pixels behind them.
        let figure = Kind::Figure;
        let kinds = [Kind::FigureWithFace, figure, figure, Kind::Speck, figure, figure];
        for (mesh, kind) in kinds.into_iter().enumerate() {
            for crowd in &crowds {
                solid.extend(self.figures(kind, mesh, &crowd[mesh]));
                if is_fine && kind != Kind::Speck {
                    sun.extend(self.figures(Kind::FigureInSun, mesh, &crowd[mesh]));
                }
            }
        }
        solid.extend(self.meshes(Kind::Solid, &picture.solids));
        solid.extend(self.meshes(Kind::Floor, &picture.floors));

        clear.extend(self.meshes(Kind::Wash, &picture.washes));
        if is_fine {
            sun.extend(self.meshes(Kind::SolidInSun, &picture.solids));
            clear.push(self.call(Kind::Shading, 3));
        }
        for crowd in &crowds {
            for people in crowd[..Detail::Far as usize].iter().filter(|_| !is_fine) {
                clear.extend(self.cards(Kind::Blot, 3, people));
            }
        }
        clear.extend(picture.sheets.iter().filter_map(|sheet| self.sheet(sheet)));
        for [.., ghosts, _] in &crowds {
            clear.extend(self.figures(Kind::Ghost, Detail::Near as usize, ghosts));
        }
        // From outside, badges lie over the smoke. From within, it hides them with their bearers.
        let mut badges: Vec<_> =
            crowds.iter().filter_map(|[.., badges]| self.cards(Kind::Badge, 6, badges)).collect();
        if picture.view.is_within() {
            clear.append(&mut badges);
        }
        clear.extend(picture.smoke.iter().filter_map(|smoke| self.smoke(smoke)));
        clear.extend(self.cards(Kind::Firelight, 36, &items(&self.device, &picture.firelight)));
        clear.extend(self.cards(Kind::Flame, 6, &items(&self.device, &picture.flames)));
        clear.extend(self.cards(Kind::Badge, 6, &items(&self.device, &picture.signs)));
        clear.extend(self.meshes(Kind::Wash, &picture.notes));
        clear.append(&mut badges);
        self.meshes.sweep();
        self.crowds.sweep();
        self.textures.sweep();
        Passes { sun, solid, clear }
    }

    pub fn shadow_map(&self) -> &TextureView {
        &self.shadow_map
    }

    pub fn bind_view(&self, view: View) -> BindGroup {
        let view = upload(&self.device, &[view], BufferUsages::UNIFORM);
        let entries = BindGroupEntries::single(view.as_entire_binding());
        self.device.create_bind_group("view", &self.pipelines.view_layout, &entries)
    }

    pub fn bind_depths(&self, scene: &TextureView) -> BindGroup {
        let entries = BindGroupEntries::sequential((scene, &self.shadow_map));
        self.device.create_bind_group("depths", &self.pipelines.depths_layout, &entries)
    }

    fn crowd(&mut self, crowd: &Arc<Figures>) -> [Items; 8] {
        let device = &self.device;
        self.crowds.get(crowd, || {
            let [close, near, middle] = crowd.posed.each_ref().map(|people| items(device, people));
            let [wheelchairs, beds, ghosts] =
                [&crowd.wheelchairs, &crowd.beds, &crowd.ghosts].map(|some| items(device, some));
            let (specks, badges) = (items(device, &crowd.specks), items(device, &crowd.badges));
            [close, near, middle, specks, wheelchairs, beds, ghosts, badges]
        })
    }

    /// Its texels are the glyphs until others are given.
    fn call(&mut self, kind: Kind, corners: u32) -> Call {
        let reads = kind.reads();
        Call {
            pipeline: self.pipelines.get(kind),
            reads,
            buffers: Vec::new(),
            indices: None,
            texels: (reads != Reads::Nothing).then(|| self.texels(&self.glyphs.clone())),
            corners,
            instances: 1,
        }
    }

    /// A call that reads one buffer.
    fn cards(&mut self, kind: Kind, corners: u32, from: &Items) -> Option<Call> {
        let (buffer, instances) = from.clone()?;
        Some(Call { buffers: vec![buffer], instances, ..self.call(kind, corners) })
    }

    fn figures(&mut self, kind: Kind, mesh: usize, people: &Items) -> Option<Call> {
        let (corners, (indices, count)) = self.figures[mesh].clone();
        let mut call = self.cards(kind, count, people)?;
        call.buffers.insert(0, corners);
        call.indices = Some(indices);
        Some(call)
    }

    fn meshes(&mut self, kind: Kind, meshes: &[Triangles]) -> Vec<Call> {
        meshes.iter().filter_map(|mesh| self.mesh(kind, mesh)).collect()
    }

    fn mesh(&mut self, kind: Kind, mesh: &Triangles) -> Option<Call> {
        if mesh.is_empty() {
            return None;
        }
        let corners = self.meshes.get(mesh, || upload(&self.device, mesh, BufferUsages::VERTEX));
        self.cards(kind, mesh.len() as u32, &Some((corners, 1)))
    }

    fn sheet(&mut self, sheet: &Sheet) -> Option<Call> {
        let mut call = self.mesh(Kind::Sheet, &sheet.floor)?;
        let (corner, size) = (sheet.extent.min, sheet.extent.size());
        let layer = [corner.x, corner.y, size.x, size.y, sheet.lift];
        call.buffers.push(upload(&self.device, &layer, BufferUsages::VERTEX));
        Some(Call { texels: Some(self.texels(&sheet.texels)), ..call })
    }

    fn smoke(&mut self, smoke: &Smoke) -> Option<Call> {
        let call = self.cards(Kind::Smoke, 36, &items(&self.device, &[smoke.volume]))?;
        Some(Call { texels: Some(self.texels(&smoke.texels)), ..call })
    }

    fn texels(&mut self, texels: &Arc<Texels>) -> BindGroup {
        self.textures.get(texels, || {
            let size = [texels.columns, texels.colours.len() / texels.columns].map(|n| n as u32);
            let texture = self.device.create_texture_with_data(
                &self.queue,
                &texture(size, TextureFormat::Rgba8Unorm, TextureUsages::empty()),
                TextureDataOrder::default(),
                cast_slice(&texels.colours),
            );
            let view = texture.create_view(&Default::default());
            let entries = BindGroupEntries::sequential((&view, &self.sampler));
            self.device.create_bind_group("texels", &self.pipelines.texels_layout, &entries)
        })
    }
}

impl Call {
    /// The pass has the view bound, and the depths if this reads them.
    pub fn make<'a>(&'a self, pass: &mut TrackedRenderPass<'a>) {
        pass.set_render_pipeline(&self.pipeline);
        if let Some(texels) = &self.texels {
            pass.set_bind_group(1, texels, &[]);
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

    pub fn reads_depth(&self) -> bool {
        self.reads == Reads::Depths
    }
}
