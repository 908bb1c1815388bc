//! Draws a [`Picture`] in passes of its own, within Bevy's 3D schedule and under the panels.

pub mod figure;
pub mod glyphs;
mod memory;
mod painter;
mod picture;
mod pipelines;

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use bevy::camera::CameraOutputMode;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::core_pipeline::{Core3d, Core3dSystems};
use bevy::prelude::*;
use bevy::render::RenderApp;
use bevy::render::extract_resource::{ExtractResource, ExtractResourcePlugin};
use bevy::render::render_resource::{
    LoadOp, Operations, RenderPassDepthStencilAttachment, RenderPassDescriptor, StoreOp,
    TextureUsages,
};
use bevy::render::renderer::{RenderContext, RenderQueue, ViewQuery};
use bevy::render::view::{NoIndirectDrawing, ViewDepthTexture, ViewTarget};

use super::palette::BACKDROP;
use painter::{Call, Painter, Passes};
pub use picture::*;

/// The picture to draw in this frame.
#[derive(Resource, Clone, Default, ExtractResource)]
pub struct RenderData {
    pub picture: Arc<Picture>,
    draw_calls: Arc<AtomicUsize>,
}

impl RenderData {
    /// How many draw calls the last picture took.
    #[cfg(any(test, feature = "stock-drawing"))]
    pub fn draw_calls(&self) -> usize {
        self.draw_calls.load(Ordering::Relaxed)
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<RenderData>().add_plugins(ExtractResourcePlugin::<RenderData>::default());
    let pass = paint.after(Core3dSystems::MainPass).before(Core3dSystems::EarlyPostProcess);
    // Bevy's own pass would only clear the target and resolve it once more.
    let has_no_picture = |data: Res<RenderData>| data.picture.viewport.is_empty();
    let render_app = app.sub_app_mut(RenderApp).add_systems(Core3d, pass);
    render_app.configure_sets(Core3d, Core3dSystems::MainPass.run_if(has_no_picture));
}

/// A camera that gives the pass its target. The picture brings its own point of view.
pub fn camera(smooth_edges: Msaa) -> impl Bundle {
    let [red, green, blue] = BACKDROP;
    let camera = Camera {
        clear_color: Color::srgb_u8(red, green, blue).into(),
        output_mode: CameraOutputMode::Write {
            blend_state: None,
            clear_color: ClearColorConfig::None,
        },
        ..default()
    };
    let depth = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
    (
        Camera3d { depth_texture_usages: depth.into(), ..default() },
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
    mut painters: Local<HashMap<(Msaa, usize), Painter>>,
    mut context: RenderContext,
) {
    let (target, depth, msaa) = view.into_inner();
    let (size, format) = (target.main_texture().size(), target.main_texture_format());
    let whole = Rect::new(0.0, 0.0, size.width as f32, size.height as f32);
    let pictures = std::iter::successors(Some(&*render_data.picture), |one| one.beside.as_deref());
    let mut calls = 0;
    for (side, picture) in pictures.enumerate() {
        // While the window is resized, the picture can be a frame out of date.
        let area = picture.viewport.intersect(whole);
        if !area.is_empty() {
            let new = || Painter::new(context.render_device(), &queue, format, msaa.samples());
            let painter = painters.entry((*msaa, side)).or_insert_with(new);
            calls += paint_one(picture, area, painter, (target, depth), &mut context);
        }
    }
    render_data.draw_calls.store(calls, Ordering::Relaxed);
}

/// Gives the number of draw calls.
fn paint_one(
    picture: &Picture,
    area: Rect,
    painter: &mut Painter,
    (target, depth): (&ViewTarget, &ViewDepthTexture),
    context: &mut RenderContext,
) -> usize {
    let Passes { sun, mut solid, mut clear } = painter.prepare(picture);
    let calls = sun.len() + solid.len() + clear.len();
    let view = picture.view;
    if view.is_fine() {
        let view = painter.bind_view(view.of_sun());
        let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
            label: Some("shadows"),
            depth_stencil_attachment: Some(RenderPassDepthStencilAttachment {
                view: painter.shadow_map(),
                depth_ops: Some(Operations { load: LoadOp::Clear(0.0), store: StoreOp::Store }),
                stencil_ops: None,
            }),
            ..default()
        });
        pass.set_bind_group(0, &view, &[]);
        sun.iter().for_each(|call| call.make(&mut pass));
    }

    // Depth cannot be read in the pass that writes it. Where nothing reads it, one pass will do.
    let depths = clear.iter().any(Call::reads_depth).then(|| painter.bind_depths(depth.view()));
    let mut colours = target.get_color_attachment();
    match depths {
        Some(_) => colours.resolve_target = None,
        None => solid.append(&mut clear),
    }
    let view = painter.bind_view(view);
    let mut draw = |calls: &[Call], colours, depth, depths: Option<_>| {
        let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
            label: Some("throng"),
            color_attachments: &[Some(colours)],
            depth_stencil_attachment: Some(depth),
            ..default()
        });
        pass.set_viewport(area.min.x, area.min.y, area.width(), area.height(), 0.0, 1.0);
        pass.set_bind_group(0, &view, &[]);
        if let Some(depths) = depths {
            pass.set_bind_group(2, depths, &[]);
        }
        calls.iter().for_each(|call| call.make(&mut pass));
    };
    let store = if depths.is_some() { StoreOp::Store } else { StoreOp::Discard };
    draw(&solid, colours, depth.get_attachment(store), None);
    if depths.is_some() {
        let read_only = RenderPassDepthStencilAttachment {
            view: depth.view(),
            depth_ops: None,
            stencil_ops: None,
        };
        draw(&clear, target.get_color_attachment(), read_only, depths.as_ref());
    }
    calls
}
