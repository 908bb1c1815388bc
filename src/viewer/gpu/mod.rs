//! Draws a [`Picture`] in a pass of its own, within Bevy's 3D schedule and under the panels.

pub mod figure;
mod painter;
mod picture;
mod pipelines;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::core_pipeline::{Core3d, Core3dSystems};
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::extract_resource::{ExtractResource, ExtractResourcePlugin};
use bevy::render::render_resource::{RenderPassDescriptor, StoreOp};
use bevy::render::renderer::{RenderContext, RenderQueue, ViewQuery};
use bevy::render::view::{NoIndirectDrawing, ViewDepthTexture, ViewTarget};

use super::palette::BACKDROP;
use painter::Painter;
pub use picture::*;

/// The picture to draw in this frame.
#[derive(Resource, Clone, Default, ExtractResource)]
pub struct RenderData {
    pub picture: Arc<Picture>,
    draw_calls: Arc<AtomicUsize>,
}

impl RenderData {
    /// How many draw calls the last picture took.
    #[cfg(feature = "stock-drawing")]
    pub fn draw_calls(&self) -> usize {
        self.draw_calls.load(Ordering::Relaxed)
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<RenderData>().add_plugins(ExtractResourcePlugin::<RenderData>::default());
    let pass = paint.after(Core3dSystems::MainPass).before(Core3dSystems::EarlyPostProcess);
    app.sub_app_mut(RenderApp).add_systems(Core3d, pass);
}

/// A camera that gives the pass its target. The picture brings its own point of view.
pub fn camera(smooth_edges: Msaa) -> impl Bundle {
    let [red, green, blue] = BACKDROP;
    let camera = Camera { clear_color: Color::srgb_u8(red, green, blue).into(), ..default() };
    (
        Camera3d::default(),
        camera,
        smooth_edges,
        Tonemapping::None,
        DebandDither::Disabled,
        NoIndirectDrawing,
    )
}

fn paint(
    view: ViewQuery<(&ViewTarget, &ViewDepthTexture, &Msaa)>,
    render_data: Res<RenderData>,
    queue: Res<RenderQueue>,
    mut painters: Local<HashMap<Msaa, Painter>>,
    mut context: RenderContext,
) {
    let (target, depth, msaa) = view.into_inner();
    let size = target.main_texture().size();
    // While the window is resized, the picture can be a frame out of date.
    let whole = Rect::new(0.0, 0.0, size.width as f32, size.height as f32);
    let area = render_data.picture.viewport.intersect(whole);
    if area.is_empty() {
        return;
    }
    let painter = painters.entry(*msaa).or_insert_with(|| {
        Painter::new(context.render_device(), &queue, target.main_texture_format(), msaa.samples())
    });
    let (view, calls) = painter.prepare(&render_data.picture);
    render_data.draw_calls.store(calls.len(), Ordering::Relaxed);
    let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("throng"),
        color_attachments: &[Some(target.get_color_attachment())],
        depth_stencil_attachment: Some(depth.get_attachment(StoreOp::Discard)),
        ..default()
    });
    pass.set_viewport(area.min.x, area.min.y, area.width(), area.height(), 0.0, 1.0);
    for call in &calls {
        call.make(&mut pass, &view);
    }
}
