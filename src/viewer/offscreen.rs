//! Takes pictures off screen, with no window.

use std::sync::mpsc;

use bevy::app::PluginGroupBuilder;
use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::*;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::texture::GpuImage;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use miette::{Result, miette};

use super::film::Photo;
use super::{gpu, host};

pub struct OffscreenRenderer {
    pub app: App,
    pub camera: Entity,
    target: Handle<Image>,
    /// Made for the first picture, and used for all.
    readback: Option<Buffer>,
}

impl OffscreenRenderer {
    pub fn new(
        plugins: PluginGroupBuilder,
        [width, height]: [u32; 2],
        smooth_edges: Msaa,
    ) -> Result<Self> {
        let no_window = WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        };
        let mut app = host::app(plugins.set(no_window).disable::<WinitPlugin>())?;
        app.finish();
        app.cleanup();
        let mut image =
            Image::new_target_texture(width, height, TextureFormat::Rgba8UnormSrgb, None);
        image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        let target = app.world_mut().resource_mut::<Assets<Image>>().add(image);
        let camera = (gpu::camera(smooth_edges), RenderTarget::Image(target.clone().into()));
        let camera = app.world_mut().spawn(camera).id();
        Ok(Self { app, camera, target, readback: None })
    }

    /// Runs the frames in which shaders load and egui lays itself out.
    pub fn warm_up(&mut self) {
        for _ in 0..4 {
            self.app.update();
        }
    }

    /// Draws one frame, and gives that very frame.
    pub fn take(&mut self) -> Result<Photo> {
        self.app.update();
        let photo = if self.app.should_exit().is_none() { self.read() } else { None };
        photo.ok_or_else(|| miette!("the graphics device gave no picture; a smaller size may help"))
    }

    fn read(&mut self) -> Option<Photo> {
        let world = self.app.sub_app(RenderApp).world();
        let (device, queue) = (world.resource::<RenderDevice>(), world.resource::<RenderQueue>());
        let texture = &world.resource::<RenderAssets<GpuImage>>().get(&self.target)?.texture;
        let (width, height) = (texture.width(), texture.height());
        let row = RenderDevice::align_copy_bytes_per_row(4 * width as usize);
        let buffer = self.readback.get_or_insert_with(|| {
            device.create_buffer(&BufferDescriptor {
                label: Some("readback"),
                size: row as u64 * u64::from(height),
                usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
                mapped_at_creation: false,
            })
        });
        let layout = TexelCopyBufferLayout { bytes_per_row: Some(row as u32), ..default() };
        let mut encoder = device.create_command_encoder(&default());
        let copy = TexelCopyBufferInfo { buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), copy, texture.size());
        queue.submit([encoder.finish()]);

        let (send, mapped) = mpsc::channel();
        buffer.slice(..).map_async(MapMode::Read, move |result| _ = send.send(result));
        device.poll(PollType::wait_indefinitely()).ok()?;
        mapped.recv().ok()?.ok()?;
        let mut pixels = Vec::with_capacity(4 * width as usize * height as usize);
        for row in buffer.slice(..).get_mapped_range().chunks(row) {
            pixels.extend_from_slice(&row[..4 * width as usize]);
        }
        buffer.unmap();
        Some(Photo { size: [width, height], pixels })
    }

    #[cfg(feature = "stock-drawing")]
    pub fn wait_for_device(&self) {
        // A lost device ends the app, which is noticed there.
        let _ = self.app.world().resource::<RenderDevice>().poll(PollType::wait_indefinitely());
    }
}
