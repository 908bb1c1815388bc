//! Buffers and textures on the device.

use std::any::Any;
use std::collections::HashMap;
use std::sync::{Arc, Weak};

use bevy::render::render_resource::*;
use bevy::render::renderer::RenderDevice;
use bytemuck::{Pod, cast_slice};

/// A buffer and the number of items in it, unless there are none.
pub type Items = Option<(Buffer, u32)>;

/// One that shaders can read.
pub fn texture(
    [width, height]: [u32; 2],
    format: TextureFormat,
    usage: TextureUsages,
) -> TextureDescriptor<'static> {
    TextureDescriptor {
        label: None,
        size: Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format,
        usage: usage | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    }
}

pub fn items<T: Pod>(device: &RenderDevice, items: &[T]) -> Items {
    (!items.is_empty()).then(|| (upload(device, items, BufferUsages::VERTEX), items.len() as u32))
}

pub fn upload<T: Pod>(device: &RenderDevice, items: &[T], usage: BufferUsages) -> Buffer {
    device.create_buffer_with_data(&BufferInitDescriptor {
        label: None,
        contents: cast_slice(items),
        usage,
    })
}

/// Copies on the device, by the address of their source. A weak hold on it keeps that unique.
pub struct Kept<T>(HashMap<usize, (Weak<dyn Any + Send + Sync>, T)>);

impl<T> Default for Kept<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T: Clone> Kept<T> {
    pub fn get<S: Any + Send + Sync>(&mut self, source: &Arc<S>, make: impl FnOnce() -> T) -> T {
        let entry = self.0.entry(Arc::as_ptr(source).addr());
        entry.or_insert_with(|| (Arc::<S>::downgrade(source), make())).1.clone()
    }

    /// Forgets the copies whose source is gone.
    pub fn sweep(&mut self) {
        self.0.retain(|_, (source, _)| source.strong_count() > 0);
    }
}
