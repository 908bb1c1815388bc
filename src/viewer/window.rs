//! The window: gives the viewer its frames, and draws no more of them than it needs.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::{
    MonitorSelection, RequestRedraw, WindowCloseRequested, WindowEvent, WindowMode,
};
use bevy::winit::{UpdateMode, WinitSettings};
use bevy_egui::{EguiContext, EguiPrimaryContextPass, PrimaryEguiContext};
use miette::{IntoDiagnostic, miette};
use throng_edit::Autosave;
use throng_model::files::write_atomically;

use super::film::Photo;
use super::gpu::{self, RenderData};
use super::host;
use super::loader::describe;
use super::panels::{Viewer, theme};
use super::probe::{self, Probe};
use super::saving::unused_path;

/// How long frames go on after the last input, for tooltips and scrolling to finish.
const AFTERGLOW: Duration = Duration::from_millis(800);
const IDLE_FRAME: Duration = Duration::from_secs(1);
/// Software drawing takes its time from the simulation, so it is given fewer frames.
const SOFTWARE_FRAME: Duration = Duration::from_millis(50);
const HARDWARE_FRAME: Duration = Duration::from_millis(8);

/// Runs until the window is closed. It must be called on the main thread.
pub fn open(mut viewer: Viewer, size: [u32; 2], widgets: Option<PathBuf>) -> miette::Result<()> {
    let mut window = Window {
        title: "Throng".into(),
        name: Some("throng".into()),
        resolution: size.into(),
        ..default()
    };
    (window.resize_constraints.min_width, window.resize_constraints.min_height) = (900.0, 560.0);
    let mut app = host::app(host::plugins().set(WindowPlugin {
        primary_window: Some(window),
        close_when_requested: false,
        ..default()
    }))?;
    viewer.editor.use_autosave(Autosave::of_user());
    app.insert_resource(viewer)
        .add_systems(Startup, set_up)
        .add_systems(Update, (close_when_saved, take_screenshot, fill_screen))
        .add_systems(EguiPrimaryContextPass, show)
        .add_systems(Last, (pace, probe::report.run_if(resource_exists::<Probe>)));
    if let Some(path) = widgets {
        // Once the window is open, a file that cannot be written would end it abruptly.
        write_atomically(&path, "{}").into_diagnostic()?;
        app.insert_resource(Probe(path));
    }
    match app.run() {
        AppExit::Success => Ok(()),
        AppExit::Error(_) => {
            Err(miette!(help = "Updating its driver may help.", "the graphics device failed"))
        }
    }
}

fn set_up(mut commands: Commands) {
    let mut egui = EguiContext::default();
    theme::apply(egui.get_mut());
    commands.spawn((gpu::camera(Msaa::Off), egui, PrimaryEguiContext));
}

fn show(
    mut egui: Single<&mut EguiContext>,
    mut viewer: ResMut<Viewer>,
    mut render_data: ResMut<RenderData>,
    adapter: Res<RenderAdapterInfo>,
) {
    viewer.session.scene_view.in_software = host::draws_in_software(&adapter);
    render_data.picture = Arc::new(viewer.show(&mut host::root_ui(egui.get_mut())));
}

fn close_when_saved(
    mut asked: MessageReader<WindowCloseRequested>,
    mut viewer: ResMut<Viewer>,
    mut exit: MessageWriter<AppExit>,
) {
    if asked.read().count() > 0 {
        viewer.ask_to_quit();
    }
    if viewer.is_done {
        exit.write(AppExit::Success);
    }
}

fn take_screenshot(
    mut commands: Commands,
    viewer: Res<Viewer>,
    pending: Query<(), With<Screenshot>>,
) {
    if !viewer.wants_screenshot || !pending.is_empty() {
        return;
    }
    commands.spawn(Screenshot::primary_window()).observe(
        |shot: On<ScreenshotCaptured>, mut viewer: ResMut<Viewer>| {
            viewer.wants_screenshot = false;
            let path = unused_path(&viewer.session.scene.name, "png");
            match Photo::of(shot.image.clone()).and_then(|photo| photo.save(&path)) {
                Ok(()) => viewer.loader.say(format!("Saved {}", path.display())),
                Err(error) => viewer.loader.warn(describe(&error)),
            }
        },
    );
}

fn fill_screen(
    viewer: Res<Viewer>,
    mut window: Single<&mut Window>,
    mut was_presenting: Local<bool>,
) {
    if std::mem::replace(&mut *was_presenting, viewer.presenting) != viewer.presenting {
        let full = WindowMode::BorderlessFullscreen(MonitorSelection::Current);
        window.mode = if viewer.presenting { full } else { WindowMode::Windowed };
    }
}

fn pace(
    viewer: Res<Viewer>,
    adapter: Res<RenderAdapterInfo>,
    mut input: MessageReader<WindowEvent>,
    mut redraws: ResMut<Messages<RequestRedraw>>,
    mut settings: ResMut<WinitSettings>,
    camera: Single<(&mut EguiContext, &mut Msaa)>,
    mut last_stir: Local<Option<Instant>>,
) {
    // egui asks for another frame after every one, as it is told of the modifier keys in each.
    let (mut egui, mut smoothing) = camera.into_inner();
    redraws.clear();
    egui.get_mut().set_request_repaint_callback(|_| {});
    if input.read().count() > 0 || viewer.is_moving() {
        *last_stir = Some(Instant::now());
    }
    let wait = match last_stir.get_or_insert_with(Instant::now).elapsed() {
        quiet if quiet > AFTERGLOW => IDLE_FRAME,
        _ if host::draws_in_software(&adapter) => SOFTWARE_FRAME,
        _ => HARDWARE_FRAME,
    };
    // In software, smooth edges are too dear for a picture that moves.
    let is_hurried = wait == SOFTWARE_FRAME && !viewer.wants_screenshot;
    smoothing.set_if_neq(if is_hurried { Msaa::Off } else { Msaa::Sample4 });
    let mode = UpdateMode::reactive_low_power(wait);
    *settings = WinitSettings { focused_mode: mode, unfocused_mode: mode };
}
