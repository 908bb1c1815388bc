//! Pictures and videos of a run, taken off screen.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender, TrySendError};

use bevy::prelude::*;
use bevy_egui::egui::{self, RichText};
use bevy_egui::{EguiContext, EguiPrimaryContextPass, PrimaryEguiContext};
use miette::{bail, miette};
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
use super::runner::spawn;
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
    moment: Arc<Moment>,
}

/// What the simulation's thread sends.
enum News {
    /// It has simulated this many seconds.
    Reached(f64),
    /// One from before the first picture, which leaves trails.
    LeadIn(Moment),
    Picture(Moment),
}

/// `report` hears how much is done, and says whether to go on.
pub fn shoot(
    timeline: Timeline,
    mut scene_view: SceneView,
    shoot: &Shoot,
    report: &mut dyn FnMut(f64) -> bool,
) -> miette::Result<()> {
    let is_still = has_extension(shoot.path, "png");
    let mut film =
        (!is_still).then(|| Film::start(shoot.path, shoot.size, FRAMES_A_SECOND)).transpose()?;
    let (time_step, limit) = (scene_view.site.scene.time_step, scene_view.site.scene.time_limit);
    let until = if is_still { shoot.from } else { shoot.until.unwrap_or(limit) }.min(limit);
    let lead_in = if scene_view.look.shows(TRAILS, false) { TRAIL_SECONDS } else { 0.0 };
    let (from, seconds) = (shoot.from, shoot.speed / f64::from(FRAMES_A_SECOND));

    let mut offscreen = OffscreenRenderer::new(host::plugins(), shoot.size, Msaa::Sample4)?;
    scene_view.in_software = host::draws_in_software(offscreen.app.world().resource());
    offscreen.app.insert_resource(Sitting { scene_view, moment: Arc::default() });
    offscreen.app.add_systems(EguiPrimaryContextPass, compose);
    let mut egui = EguiContext::default();
    theme::apply(egui.get_mut());
    egui.get_mut().set_zoom_factor((shoot.size[1] as f32 / 720.0).max(1.0));
    offscreen.app.world_mut().entity_mut(offscreen.camera).insert((egui, PrimaryEguiContext));

    // The next moment is simulated while this one is drawn.
    let (send, news) = mpsc::sync_channel(1);
    let times = [from - lead_in, from, until];
    let simulation = spawn("simulation", move || simulate(timeline, times, seconds, &send));
    let mut is_first = true;
    for news in news {
        let (moment, is_taken) = match news {
            News::Reached(time) if report(time / until.max(time_step)) => continue,
            News::Reached(_) => bail!("cancelled; nothing was saved"),
            News::LeadIn(moment) => (moment, false),
            News::Picture(moment) => (moment, true),
        };
        if is_taken && !report(moment.frame.time / until.max(time_step)) {
            bail!("cancelled; nothing was saved");
        }
        let sitting = offscreen.app.world_mut().resource_mut::<Sitting>().into_inner();
        sitting.moment = Arc::new(moment);
        sitting.scene_view.follow_now(&sitting.moment, if is_first { 1.0 } else { seconds });
        if !is_taken {
            continue;
        }
        if std::mem::take(&mut is_first) {
            offscreen.warm_up();
        }
        match &mut film {
            Some(film) => film.add(&offscreen.take()?)?,
            None => return offscreen.take()?.save(shoot.path),
        }
    }
    simulation.join().map_err(|_| miette!("the run could not go on; nothing was saved"))?;
    film.map_or(Ok(()), Film::finish)
}

/// Sends the moments from the start of the lead-in to the first picture, and then those of a video,
/// which are `seconds` apart. It stops when nobody listens.
fn simulate(
    mut timeline: Timeline,
    [start, from, until]: [f64; 3],
    seconds: f64,
    send: &SyncSender<News>,
) -> Option<()> {
    let time_step = timeline.simulation().scene().time_step;
    let mut moment_at = |time: f64| {
        let mut steps = timeline.simulation().steps()..;
        let is_heard = || {
            let reached = News::Reached(steps.next().unwrap_or(0) as f64 * time_step);
            !matches!(send.try_send(reached), Err(TrySendError::Disconnected(_)))
        };
        let is_there = timeline.seek((time.max(0.0) / time_step - 1e-6).ceil() as u64, is_heard);
        is_there.then(|| Moment::of(&timeline, Arc::new(timeline.simulation().fields()), None))
    };
    for time in (0..).map(|part| start + f64::from(part) / 4.0).take_while(|&time| time < from) {
        send.send(News::LeadIn(moment_at(time)?)).ok()?;
    }
    send.send(News::Picture(moment_at(from)?)).ok()?;
    let times = (1..).map(|frame| from + f64::from(frame) * seconds);
    for time in times.take_while(|&time| time <= until + 1e-9) {
        send.send(News::Picture(moment_at(time).filter(|moment| !moment.ended)?)).ok()?;
    }
    Some(())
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
    scene_view.aim(view, ui.pixels_per_point(), f32::INFINITY);
    scene_view.follow_now(moment, 0.0);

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
