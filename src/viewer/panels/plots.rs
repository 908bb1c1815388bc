//! The Plots tab: people safe and harmed, flow by exit, and emotion by personality.

use std::sync::Arc;

use bevy_egui::egui::{Ui, vec2};
use egui_plot::{Line, LineStyle, Plot, VLine, uniform_grid_spacer};
use throng_analysis::timeline::{Branch, Sample};
use throng_model::emotion::Pair;
use throng_model::prop::Rgb;
use throng_scene::claim::brief;

use super::theme::{self, choice, clock, section};
use crate::viewer::draw::colouring::of_personality;
use crate::viewer::palette::ink;
use crate::viewer::session::Session;
use crate::viewer::story::{branch_colour, branch_name};

/// Flow is the mean over this many samples, which are a second apart.
const FLOW_SAMPLES: usize = 5;
const MOST_POINTS: usize = 300;
const MOST_CURVES: usize = 10;

pub struct Curve {
    pub name: String,
    colour: Rgb,
    points: Vec<[f64; 2]>,
    dashed: bool,
}

impl Curve {
    /// `value` is given the samples up to each in turn.
    fn new(
        name: &str,
        colour: Rgb,
        branch: &Branch,
        value: impl Fn(&[Arc<Sample>]) -> Option<f64>,
    ) -> Self {
        let samples = &branch.samples;
        let indices = (0..samples.len()).rev().step_by(samples.len() / MOST_POINTS + 1).rev();
        let points =
            indices.filter_map(|index| Some([samples[index].time, value(&samples[..=index])?]));
        Self { name: name.into(), colour, points: points.collect(), dashed: false }
    }
}

/// `mood` is the pair that is plotted.
pub fn show(ui: &mut Ui, session: &Session, mood: &mut Pair) {
    let (moment, scene, palette) =
        (session.moment(), &session.scene, session.scene_view.look.palette);
    head_counts(ui, session);

    section(ui, "Flow by exit, persons a second");
    let flows = scene.plan.exits.iter().enumerate().map(|(index, exit)| {
        Curve::new(&exit.name, palette.kind(index), moment.branch(), |samples| {
            let (then, now) =
                (&samples[samples.len().saturating_sub(FLOW_SAMPLES + 1)], samples.last()?);
            Some((now.exits[index] - then.exits[index]) as f64 / (now.time - then.time).max(1.0))
        })
    });
    plot(ui, "flow", &flows.take(MOST_CURVES).collect::<Vec<_>>(), session);

    section(ui, "Emotion by personality");
    choice(ui, mood, &Pair::ALL.map(|pair| (pair, pair.title())));
    let moods = scene.personalities.iter().enumerate().map(|(index, personality)| {
        let level = |samples: &[Arc<Sample>]| Some(samples.last()?.moods[index]?[*mood].into());
        Curve::new(&personality.name, of_personality(index, scene, palette), moment.branch(), level)
    });
    plot(ui, "mood", &moods.filter(|curve| !curve.points.is_empty()).collect::<Vec<_>>(), session);
}

/// The people who are safe, and each sign of harm or crowding that there has been.
pub fn head_counts(ui: &mut Ui, session: &Session) {
    let harms = [
        ("People overcome", by_branch(session, |sample| sample.overcome as f64)),
        ("People exposed", by_branch(session, |sample| sample.exposed as f64)),
        ("People queuing", by_branch(session, |sample| sample.queuing as f64)),
        ("Highest density, /m²", by_branch(session, |sample| sample.density.into())),
    ];
    let rises = |curve: &Curve| curve.points.iter().any(|point| point[1] > 0.0);
    let harms = harms.into_iter().filter(|(_, curves)| curves.iter().any(rises));
    for (title, curves) in
        [("People safe", by_branch(session, |sample| sample.safe as f64))].into_iter().chain(harms)
    {
        section(ui, title);
        plot(ui, title, &curves, session);
    }
}

/// A value on the current branch, and dashed on the one that it is compared with.
pub fn by_branch(session: &Session, value: fn(&Sample) -> f64) -> Vec<Curve> {
    let moment = session.moment();
    let curve = |index: usize| {
        let (name, branch) = (format!("Branch {}", branch_name(index)), &moment.branches[index]);
        let curve =
            Curve::new(&name, branch_colour(index), branch, |samples| Some(value(samples.last()?)));
        Curve { dashed: index != moment.current, ..curve }
    };
    moment.other.into_iter().chain([moment.current]).map(curve).collect()
}

pub fn plot(ui: &mut Ui, id: &str, curves: &[Curve], session: &Session) {
    let now = session.runner.moment.frame.time;
    let end = curves
        .iter()
        .filter_map(|curve| curve.points.last())
        .map(|point| point[0])
        .fold(now.max(10.0), f64::max);
    let tick = [5.0, 15.0, 30.0, 60.0, 120.0, 300.0, 900.0]
        .into_iter()
        .find(|tick| end / tick < 4.5)
        .unwrap_or((end / 7200.0).ceil() * 1800.0);
    let highest =
        curves.iter().flat_map(|curve| &curve.points).map(|point| point[1]).fold(0.0, f64::max);
    let lowest =
        curves.iter().flat_map(|curve| &curve.points).map(|point| point[1]).fold(0.0, f64::min);
    let highest = highest.max(if lowest == 0.0 && highest == 0.0 { 1.0 } else { 0.1 });
    let decade = 10f64.powf(((highest - lowest) / 4.0).log10().floor());
    let rung = [1.0, 2.0, 5.0]
        .into_iter()
        .find(|rung| (highest - lowest) / (rung * decade) <= 4.0)
        .unwrap_or(10.0)
        * decade;
    Plot::new(id)
        .height((ui.ctx().content_rect().height() * 0.14).clamp(80.0, 190.0))
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .set_margin_fraction(vec2(0.04, 0.1))
        .include_x(0.0)
        .include_x(end)
        .include_y(0.0)
        .include_y(highest)
        .y_grid_spacer(uniform_grid_spacer(move |_| [rung; 3]))
        .grid_color(theme::RAISED)
        .x_grid_spacer(uniform_grid_spacer(move |_| [tick; 3]))
        .custom_x_axes(vec![
            egui_plot::AxisHints::new_x()
                .label_spacing(10.0..=20.0)
                .formatter(|mark, _| clock(mark.value)),
        ])
        .custom_y_axes(vec![
            egui_plot::AxisHints::new_y()
                .label_spacing(4.0..=8.0)
                .formatter(|mark, _| brief(mark.value))
                .min_thickness(30.0),
        ])
        .show(ui, |plot| {
            plot.vline(VLine::new("Now", now).color(theme::QUIET).width(1.0));
            for curve in curves {
                let style = if curve.dashed { LineStyle::dashed_dense() } else { LineStyle::Solid };
                plot.line(
                    Line::new(&curve.name, curve.points.clone())
                        .color(ink(curve.colour))
                        .width(2.0)
                        .style(style),
                );
            }
        });
    if curves.len() > 1 {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().interact_size.y = 14.0;
            curves.iter().for_each(|curve| theme::keyed(ui, curve.colour, &curve.name));
        });
    }
}
