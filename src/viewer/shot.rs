//! Pictures and videos of a run, taken off screen.

use std::path::Path;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{self, RichText};
use bevy_egui::{EguiContext, EguiPrimaryContextPass, PrimaryEguiContext};
use miette::bail;
use throng_analysis::timeline::Timeline;
use throng_model::files::has_extension;

use super::draw::crowd::TRAIL_SECONDS;
use super::draw::props::Sketch;
use super::film::Film;
use super::gpu::RenderData;
use super::host;
use super::moment::Moment;
use super::offscreen::OffscreenRenderer;
use super::panels::theme::{self, clock};
use super::panels::viewport::corner;
use super::scene_view::SceneView;
use super::scene_view::look::TRAILS;

const FRAMES_A_SECOND: u32 = 20;

pub struct Shoot<'a> {
    /// In simulated seconds.
    pub from: f64,
    /// Where a video stops, if not at the end of the run.
    pub until: Option<f64>,
    /// Simulated seconds for each of a video's.
    pub speed: f64,
    pub size: [u32; 2],
    /// A PNG is one picture. Anything else is a video.
    pub path: &'a Path,
}

/// What is in front of the off-screen renderer's camera.
#[derive(Resource)]
struct Sitting {
    scene_view: SceneView,
    moment: Moment,
}

/// `report` hears how much is done, and says whether to go on.
pub fn shoot(
    mut timeline: Timeline,
    scene_view: SceneView,
    shoot: &Shoot,
    report: &mut dyn FnMut(f64) -> bool,
) -> miette::Result<()> {
    let is_still = has_extension(shoot.path, "png");
    let film =
        (!is_still).then(|| Film::start(shoot.path, shoot.size, FRAMES_A_SECOND)).transpose()?;
    let (time_step, limit) = (scene_view.site.scene.time_step, scene_view.site.scene.time_limit);
    let until = if is_still { shoot.from } else { shoot.until.unwrap_or(limit) }.min(limit);
    let lead_in = if scene_view.look.shows(TRAILS, false) { TRAIL_SECONDS } else { 0.0 };

    let mut offscreen = OffscreenRenderer::new(host::plugins(), shoot.size, Msaa::Sample4)?;
    offscreen.app.insert_resource(Sitting { scene_view, moment: Moment::plain(&timeline) });
    offscreen.app.add_systems(EguiPrimaryContextPass, compose);
    let mut egui = EguiContext::default();
    theme::apply(egui.get_mut());
    egui.get_mut().set_zoom_factor((shoot.size[1] as f32 / 720.0).max(1.0));
    offscreen.app.world_mut().entity_mut(offscreen.camera).insert((egui, PrimaryEguiContext));

    // Says whether the run goes on after `time`.
    let mut advance = |offscreen: &mut OffscreenRenderer, time: f64, seconds: f64| {
        let (first, step) =
            (timeline.simulation().steps(), (time / time_step - 1e-6).ceil() as u64);
        let mut steps = first..;
        if !timeline.seek(step, || {
            report(steps.next().unwrap_or(0) as f64 * time_step / until.max(time_step))
        }) {
            bail!("cancelled; nothing was saved");
        }
        let sitting = offscreen.app.world_mut().resource_mut::<Sitting>().into_inner();
        sitting.moment = Moment::plain(&timeline);
        sitting.scene_view.follow(&sitting.moment, seconds);
        Ok(!sitting.moment.ended)
    };
    for back in (0..=(lead_in * 4.0) as u32).rev() {
        advance(&mut offscreen, (shoot.from - f64::from(back) / 4.0).max(0.0), 1.0)?;
    }
    offscreen.warm_up();
    let Some(mut film) = film else {
        return offscreen.take()?.save(shoot.path);
    };
    let seconds = shoot.speed / f64::from(FRAMES_A_SECOND);
    for time in (1..).map(|frame| shoot.from + f64::from(frame) * seconds) {
        film.add(&offscreen.take()?)?;
        if time > until + 1e-9 || !advance(&mut offscreen, time, seconds)? {
            break;
        }
    }
    film.finish()
}

fn compose(
    mut egui: Single<&mut EguiContext>,
    sitting: ResMut<Sitting>,
    mut render_data: ResMut<RenderData>,
) {
    let Sitting { scene_view, moment } = sitting.into_inner();
    let mut ui = host::root_ui(egui.get_mut());
    let view = ui.max_rect();
    // With no easing, as the view has another size in the first frames.
    scene_view.aim(view, f32::INFINITY);

    let summary = &moment.summary;
    let overcome = if summary.overcome > 0 {
        format!(", {} overcome", summary.overcome)
    } else {
        String::new()
    };
    let title = theme::card().show(
        &mut corner(&mut ui, view, egui::Layout::top_down(egui::Align::Min)),
        |ui| {
            ui.label(RichText::new(&scene_view.site.scene.name).size(17.0));
            ui.weak(format!(
                "{}    {} inside, {} out{overcome}",
                clock(moment.frame.time),
                summary.inside,
                summary.out
            ));
        },
    );
    let covered = vec![title.response.rect];
    render_data.picture = Arc::new(scene_view.compose(&mut ui, moment, Sketch::default(), covered));
}
