//! Takes pictures off screen, with no window.

use std::sync::mpsc;
use std::time::{Duration, Instant};

use bevy::app::PluginGroupBuilder;
use bevy::camera::RenderTarget;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
use miette::{Result, miette};

use super::film::Photo;
use super::{gpu, host};

const PATIENCE: Duration = Duration::from_secs(300);

pub struct OffscreenRenderer {
    pub app: App,
    pub camera: Entity,
    target: Handle<Image>,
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
        let image = Image::new_target_texture(width, height, TextureFormat::Rgba8UnormSrgb, None);
        let target = app.world_mut().resource_mut::<Assets<Image>>().add(image);
        let camera = (gpu::camera(smooth_edges), RenderTarget::Image(target.clone().into()));
        let camera = app.world_mut().spawn(camera).id();
        Ok(Self { app, camera, target })
    }

    /// Runs the frames in which shaders load and egui lays itself out.
    pub fn warm_up(&mut self) {
        for _ in 0..4 {
            self.app.update();
        }
    }

    pub fn take(&mut self) -> Result<Photo> {
        let (send, taken) = mpsc::channel();
        let mut request = self.app.world_mut().spawn(Screenshot::image(self.target.clone()));
        request.observe(move |shot: On<ScreenshotCaptured>| drop(send.send(shot.image.clone())));
        let start = Instant::now();
        while start.elapsed() < PATIENCE && self.app.should_exit().is_none() {
            self.app.update();
            self.wait_for_device();
            if let Ok(image) = taken.try_recv() {
                return Photo::of(image);
            }
        }
        Err(miette!("the graphics device gave no picture; a smaller size may help"))
    }

    pub fn wait_for_device(&self) {
        let device = self.app.world().resource::<bevy::render::renderer::RenderDevice>();
        // A lost device ends the app, which is noticed there.
        let _ = device.poll(bevy::render::render_resource::PollType::wait_indefinitely());
    }
}
