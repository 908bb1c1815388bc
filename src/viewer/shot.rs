//! Pictures and videos of a run, taken off screen.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender, TrySendError};

use bevy::prelude::*;
use bevy_egui::egui;
use bevy_egui::{EguiContext, EguiPrimaryContextPass, PrimaryEguiContext};
use miette::{bail, miette};
use throng_analysis::timeline::Timeline;
use throng_model::files::has_extension;

use super::draw::crowd::TRAIL_SECONDS;
use super::draw::props::Sketch;
use super::film::{Film, Photo};
use super::gpu::{Picture, RenderData};
use super::host;
use super::moment::Moment;
use super::offscreen::OffscreenRenderer;
use super::panels::theme;
use super::panels::viewport::{halves, heading};
use super::runner::spawn;
use super::scene_view::SceneView;
use super::scene_view::look::TRAILS;

pub const FRAMES_A_SECOND: u32 = 20;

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

/// A stretch of one run, or of two side by side. If it has no length, it is one picture.
pub struct Take {
    pub sides: Vec<Side>,
    pub from: f64,
    pub until: f64,
    pub speed: f64,
    pub caption: String,
}

pub struct Side {
    pub timeline: Timeline,
    pub scene_view: SceneView,
    /// In place of the scene's name.
    pub title: Option<String>,
}

pub struct Studio {
    offscreen: OffscreenRenderer,
}

/// What is in front of the off-screen renderer's camera.
#[derive(Default, Resource)]
struct Sitting {
    /// Each with its title.
    views: Vec<(SceneView, String)>,
    moments: Vec<Arc<Moment>>,
    caption: String,
}

/// What the simulation's thread sends. Moments come one for each side.
enum News {
    /// It has simulated this many seconds.
    Reached(f64),
    /// From before the first picture, which leaves trails.
    LeadIn(Vec<Moment>),
    Picture(Vec<Moment>),
}

/// `report` hears how much is done, and says whether to go on.
pub fn shoot(
    timeline: Timeline,
    scene_view: SceneView,
    shoot: &Shoot,
    report: &mut dyn FnMut(f64) -> bool,
) -> miette::Result<()> {
    let is_still = has_extension(shoot.path, "png");
    let mut film =
        (!is_still).then(|| Film::start(shoot.path, shoot.size, FRAMES_A_SECOND)).transpose()?;
    let limit = scene_view.site.scene.time_limit;
    let take = Take {
        sides: vec![Side { timeline, scene_view, title: None }],
        from: shoot.from,
        until: if is_still { shoot.from } else { shoot.until.unwrap_or(limit) }.min(limit),
        speed: shoot.speed,
        caption: String::new(),
    };
    Studio::new(shoot.size)?.take(take, report, &mut |photo| match &mut film {
        Some(film) => film.add(&photo),
        None => photo.save(shoot.path),
    })?;
    film.map_or(Ok(()), Film::finish)
}

impl Studio {
    pub fn new(size: [u32; 2]) -> miette::Result<Self> {
        let mut offscreen = OffscreenRenderer::new(host::plugins(), size, Msaa::Sample4)?;
        offscreen.app.init_resource::<Sitting>().add_systems(EguiPrimaryContextPass, compose);
        let mut egui = EguiContext::default();
        theme::apply(egui.get_mut());
        egui.get_mut().set_zoom_factor((size[1] as f32 / 720.0).max(1.0));
        offscreen.app.world_mut().entity_mut(offscreen.camera).insert((egui, PrimaryEguiContext));
        Ok(Self { offscreen })
    }

    fn sitting(&mut self) -> &mut Sitting {
        self.offscreen.app.world_mut().resource_mut::<Sitting>().into_inner()
    }

    /// Hands each picture to `keep`.
    pub fn take(
        &mut self,
        Take { sides, from, until, speed, caption }: Take,
        report: &mut dyn FnMut(f64) -> bool,
        keep: &mut dyn FnMut(Photo) -> miette::Result<()>,
    ) -> miette::Result<()> {
        let has_trails = sides.iter().any(|side| side.scene_view.look.shows(TRAILS, false));
        let times = [from - if has_trails { TRAIL_SECONDS } else { 0.0 }, from, until];
        let seconds = speed / f64::from(FRAMES_A_SECOND);
        let in_software = host::draws_in_software(self.offscreen.app.world().resource());
        let seat = |Side { timeline, mut scene_view, title }| {
            scene_view.in_software = in_software;
            let title = title.unwrap_or_else(|| scene_view.site.scene.name.clone());
            (timeline, (scene_view, title))
        };
        let (timelines, views) = sides.into_iter().map(seat).unzip();
        *self.sitting() = Sitting { views, moments: Vec::new(), caption };

        // The next moment is simulated while this one is drawn.
        let (send, news) = mpsc::sync_channel(1);
        let simulation = spawn("simulation", move || simulate(timelines, times, seconds, &send));
        let mut is_first = true;
        for news in news {
            let (time, moments, is_taken) = match news {
                News::Reached(time) => (time, Vec::new(), false),
                News::LeadIn(moments) => (moments[0].frame.time, moments, false),
                News::Picture(moments) => (moments[0].frame.time, moments, true),
            };
            if !report((time / until).min(1.0)) {
                bail!("cancelled; nothing was saved");
            }
            if moments.is_empty() {
                continue;
            }
            let sitting = self.sitting();
            sitting.moments = moments.into_iter().map(Arc::new).collect();
            for ((scene_view, _), moment) in sitting.views.iter_mut().zip(&sitting.moments) {
                scene_view.follow_now(moment, if is_first { 1.0 } else { seconds });
            }
            if is_taken && std::mem::take(&mut is_first) {
                self.offscreen.warm_up();
            }
            if is_taken {
                keep(self.photo()?)?;
            }
        }
        simulation.join().map_err(|_| miette!("the run could not go on; nothing was saved"))?;
        Ok(())
    }

    pub fn recaption(&mut self, caption: String) {
        self.sitting().caption = caption;
        self.offscreen.warm_up();
    }

    pub fn photo(&mut self) -> miette::Result<Photo> {
        self.offscreen.take()
    }
}

/// Sends the moments from the start of the lead-in to the first picture, and then those of a video,
/// which are `seconds` apart. It stops when nobody listens.
fn simulate(
    mut timelines: Vec<Timeline>,
    [start, from, until]: [f64; 3],
    seconds: f64,
    send: &SyncSender<News>,
) -> Option<()> {
    let moment_at = |timeline: &mut Timeline, time: f64| {
        let time_step = timeline.simulation().scene().time_step;
        let mut steps = timeline.simulation().steps()..;
        let is_heard = || {
            let reached = News::Reached(steps.next().unwrap_or(0) as f64 * time_step);
            !matches!(send.try_send(reached), Err(TrySendError::Disconnected(_)))
        };
        let is_there = timeline.seek((time.max(0.0) / time_step - 1e-6).ceil() as u64, is_heard);
        is_there.then(|| Moment::of(timeline, Arc::new(timeline.simulation().fields()), None))
    };
    let mut moments_at = |time| -> Option<Vec<_>> {
        timelines.iter_mut().map(|timeline| moment_at(timeline, time)).collect()
    };
    for time in (0..).map(|part| start + f64::from(part) / 4.0).take_while(|&time| time < from) {
        send.send(News::LeadIn(moments_at(time)?)).ok()?;
    }
    send.send(News::Picture(moments_at(from)?)).ok()?;
    let times = (1..).map(|frame| from + f64::from(frame) * seconds);
    for time in times.take_while(|&time| time <= until + 1e-9) {
        let moments = moments_at(time).filter(|all| all.iter().any(|moment| !moment.ended))?;
        send.send(News::Picture(moments)).ok()?;
    }
    Some(())
}

fn compose(
    mut egui: Single<&mut EguiContext>,
    sitting: ResMut<Sitting>,
    mut render_data: ResMut<RenderData>,
) {
    let Sitting { views, moments, caption } = sitting.into_inner();
    let mut ui = host::root_ui(egui.get_mut());
    if !caption.is_empty() {
        theme::caption_bar(&mut ui, caption, |_| {});
    }
    let whole = ui.available_rect_before_wrap();
    let rects = if views.len() > 1 { halves(&ui, whole).into() } else { vec![whole] };
    let sides = views.iter_mut().zip(&*moments).zip(rects);
    let pictures = sides.map(|(((scene_view, title), moment), rect)| {
        compose_side(&mut ui, scene_view, title, moment, rect)
    });
    let picture = pictures.reduce(|first, second| Picture { beside: Some(second.into()), ..first });
    render_data.picture = Arc::new(picture.unwrap_or_default());
}

fn compose_side(
    ui: &mut egui::Ui,
    scene_view: &mut SceneView,
    title: &str,
    moment: &Arc<Moment>,
    view: egui::Rect,
) -> Picture {
    // With no easing, as the view has another size in the first frames.
    scene_view.aim(view, ui.pixels_per_point(), f32::INFINITY);
    scene_view.follow_now(moment, 0.0);
    let covered = vec![heading(ui, view, title, moment)];
    scene_view.compose(ui, moment, Sketch::default(), covered)
}
