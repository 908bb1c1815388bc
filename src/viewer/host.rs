//! The Bevy app around the viewer: a graphics device, egui, and the pass that draws the picture.

use std::panic::{self, AssertUnwindSafe};

use bevy::app::{PanicHandlerPlugin, PluginGroupBuilder, TerminalCtrlCHandlerPlugin};
use bevy::asset::AssetEventSystems;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::renderer::RenderAdapterInfo;
use bevy_egui::egui::{self, LayerId, Ui, UiBuilder};
use bevy_egui::{EguiGlobalSettings, EguiPlugin, EguiPostUpdateSet};
use miette::{Report, Result, miette};

use super::gpu;

/// Bevy's plugins, with its stock lit materials if they are built.
pub fn stock_plugins() -> PluginGroupBuilder {
    DefaultPlugins
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<PanicHandlerPlugin>()
        .disable::<TerminalCtrlCHandlerPlugin>()
        .disable::<PipelinedRenderingPlugin>()
}

/// Those of Bevy's plugins that the viewer needs.
pub fn plugins() -> PluginGroupBuilder {
    let plugins = stock_plugins();
    #[cfg(feature = "stock-drawing")]
    let plugins = plugins.disable::<bevy::pbr::PbrPlugin>().disable::<bevy::light::LightPlugin>();
    plugins
}

/// Starts the graphics device, or says what to do about there being none.
pub fn app(plugins: PluginGroupBuilder) -> Result<App> {
    // glibc keeps about as much freed memory as the largest block that it has seen freed. Without
    // one, each frame's buffers go back to the system and are paged in again.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(30 << 20)));
    let mut app = App::new();
    // Bevy reports a missing display or adapter only by panicking.
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let started = panic::catch_unwind(AssertUnwindSafe(|| {
        app.add_plugins(plugins);
    }));
    panic::set_hook(hook);
    started.map_err(|cause| explain(cause.downcast_ref::<String>().map_or("", String::as_str)))?;

    app.add_plugins((EguiPlugin { bindless_mode_array_size: None }, gpu::plugin));
    // egui adds each new letter to a texture. Unless Bevy hears of that in the same frame, the frame
    // is drawn with the old texture, which lacks the letter.
    app.configure_sets(PostUpdate, EguiPostUpdateSet::PostProcessOutput.before(AssetEventSystems));
    let mut settings = app.world_mut().resource_mut::<EguiGlobalSettings>();
    settings.auto_create_primary_context = false;
    // A frame's systems are many and brief, so handing them to other threads only slows it.
    for part in app.sub_apps_mut().iter_mut() {
        for (_, schedule) in part.world_mut().resource_mut::<Schedules>().iter_mut() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
    }
    Ok(app)
}

fn explain(cause: &str) -> Report {
    if cause.contains("event loop") {
        miette!(
            help = "Start Throng from a desktop, or over `ssh -X`. On Debian the window needs the packages \
                    libxcursor1, libxi6 and libxkbcommon-x11-0. `throng run` and `throng shot` need no display.",
            "cannot open a window: there is no usable display"
        )
    } else if cause.contains("GPU") {
        miette!(
            help = "Install your graphics card's driver, or one that draws in software: on Debian, the packages \
                    mesa-vulkan-drivers and libvulkan1. `throng run` needs neither.",
            "cannot draw: there is no usable graphics adapter"
        )
    } else {
        miette!(
            help = "`throng run` needs neither a display nor a graphics adapter.",
            "cannot start drawing: {cause}"
        )
    }
}

/// Whether the pictures are drawn by the processor, on which every pixel costs.
pub fn draws_in_software(adapter: &RenderAdapterInfo) -> bool {
    // Bevy does not export the type of this field.
    format!("{:?}", adapter.device_type) == "Cpu"
}

/// A `Ui` that covers the whole target.
pub fn root_ui(context: &egui::Context) -> Ui {
    let whole = UiBuilder::new().layer_id(LayerId::background()).max_rect(context.viewport_rect());
    Ui::new(context.clone(), "root".into(), whole)
}
