//! `throng shot`: renders a picture or a video off screen.

use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, ValueHint};
use miette::{Result, bail, miette};
use throng_document::{same_name, suggest};
use throng_model::files::has_extension;
use throng_model::frame::PersonId;

use super::Outcome;
use super::arguments::{SceneArgs, seconds};
use super::output::progress;
use crate::viewer::{
    Colouring, Floors, Palette, Quality, SceneView, Shoot, Site, Source, Viewpoint, publish, shoot,
    time_named,
};

const EXAMPLES: &str = "\
Examples:
  throng shot hall --at 10 -o hall.png
  throng shot narrow-passage --at 5 --until 15 --speed 2 --show density --camera plan -o queue.mp4
  throng shot gate-crush.lesson -o handout.html";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(super) struct Shot {
    #[command(flatten)]
    scene: SceneArgs,
    /// A .png; or, with ffmpeg, an .mp4, .webm or .gif. For a lesson, a video or an .html handout
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: PathBuf,
    /// The time or bookmark of the picture, or at which a video starts
    #[arg(long, value_name = "SECONDS|NAME", default_value = "0")]
    at: String,
    /// When a video stops [default: the end of the run]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    until: Option<f64>,
    /// Simulated seconds in each of a video's
    #[arg(long, value_name = "N", default_value = "1", value_parser = factor)]
    speed: f64,
    /// In pixels
    #[arg(long, value_name = "WIDTHxHEIGHT", default_value = "1280x720", value_parser = size)]
    size: [u32; 2],
    /// Where the picture is taken from
    #[arg(long, value_enum, default_value = "orbit")]
    camera: Viewpoint,
    /// The person to mark, to follow, or to look through the eyes of
    #[arg(long, value_name = "ID", required_if_eq_any = [("camera", "follow"), ("camera", "eyes")])]
    person: Option<u32>,
    /// Show only this floor
    #[arg(long, value_name = "NAME")]
    floor: Option<String>,
    /// Show a section through this stair
    #[arg(long, value_name = "STAIR", conflicts_with = "floor")]
    section: Option<String>,
    /// How much work goes into the picture
    #[arg(long, value_enum, default_value = "automatic")]
    quality: Quality,
    /// What people are coloured by
    #[arg(long, value_enum)]
    colour: Option<Colouring>,
    /// Use the colours for colour-blind viewers
    #[arg(long)]
    colour_blind: bool,
    /// Add an overlay, such as density or trails; may be repeated
    #[arg(long = "show", value_name = "OVERLAY")]
    overlays: Vec<String>,
}

impl Shot {
    pub(super) fn run(self) -> Result<Outcome> {
        let options = self.scene.changes.options(self.scene.seed);
        let source = Source::open(&self.scene.scene, options)?;
        let bar = progress(100, "%");
        let mut report = |share: f64| {
            bar.set_position((share * 100.0) as u64);
            true
        };
        if let Some(lesson) = &source.lesson {
            publish(lesson, &self.output, self.size, &mut report)?;
            return Ok(Outcome::Done);
        }
        let mut timeline = source.timeline()?;
        let mut scene_view = SceneView::new(Arc::new(Site::of(timeline.simulation())));
        let from = time_named(&self.at, &scene_view.site.scene)?;
        match self.until {
            Some(_) if has_extension(&self.output, "png") => {
                bail!("`--until` is for a video, and a .png is one picture")
            }
            Some(until) if until < from => bail!("`--until` is before `--at`"),
            _ => {}
        }
        scene_view.look.colouring = self.colour.unwrap_or(scene_view.look.colouring);
        scene_view.chosen = self.person.map(PersonId);
        scene_view.look.palette =
            if self.colour_blind { Palette::ColourBlind } else { Palette::Usual };
        scene_view.set_viewpoint(self.camera);
        if let Some(floor) = &self.floor {
            let names: Vec<_> =
                scene_view.site.scene.plan.floors.iter().map(|floor| floor.name.as_str()).collect();
            scene_view.look.floors = Floors::One(position("floor", floor, &names)? as u32);
        }
        if let Some(stair) = &self.section {
            let names: Vec<_> =
                scene_view.site.sections.iter().map(|one| one.name.as_str()).collect();
            scene_view.look.floors = Floors::Section(position("stair", stair, &names)? as u32);
        }
        scene_view.look.quality = self.quality;
        // Some overlays and people are there only once the run is under way.
        let step = (from / scene_view.site.scene.time_step).round() as u64;
        rayon::scope(|_| timeline.seek(step, || true));
        let moment = crate::viewer::Moment::plain(&timeline);
        let overlays = scene_view.overlays(&moment);
        for name in &self.overlays {
            let names: Vec<_> = overlays.iter().map(|(name, _)| *name).collect();
            let (name, usually) = overlays[position("overlay", name, &names)?];
            scene_view.look.set(name, usually, true);
        }
        if let Some(id) =
            scene_view.chosen.filter(|&id| moment.frame.people.iter().all(|person| person.id != id))
        {
            bail!("person {id} is not in the place at {from} s");
        }
        let request = Shoot {
            from,
            until: self.until,
            speed: self.speed,
            size: self.size,
            path: &self.output,
        };
        shoot(timeline, scene_view, &request, &mut report)?;
        Ok(Outcome::Done)
    }
}

fn position(kind: &str, name: &str, names: &[&str]) -> Result<usize> {
    let found = names.iter().position(|known| same_name(known, name));
    found.ok_or_else(|| miette!(help = suggest(name, names), "there is no {kind} `{name}`"))
}

/// Parses `1280x720`.
pub(super) fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |side: &str| side.trim().parse().ok().filter(|side| (200..=8192).contains(side));
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| "expected a width and a height from 200 to 8192, such as 1280x720".into())
}

fn factor(text: &str) -> Result<f64, String> {
    super::arguments::within(text, 0.05..=1000.0)
}
