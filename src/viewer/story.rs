//! What happened on a branch, and when, in words.

use throng_analysis::timeline::{Branch, Sample};
use throng_model::prop::Rgb;
use throng_scene::Scene;
use throng_scene::event::Event;

use super::palette::Palette;
use super::panels::theme::clock;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    /// One of the scene's own events.
    Scene,
    Trainer,
    /// How the crowd fared.
    Outcome,
}

/// Its words, and whether a sample is past it.
type Milestone = (&'static str, fn(&Sample) -> bool);

pub struct Happening {
    pub time: f64,
    pub cause: Cause,
    pub text: String,
}

/// In order of time, with the scene's events that are still to come.
pub fn happenings(scene: &Scene, branch: &Branch) -> Vec<Happening> {
    let mut all = Vec::new();
    let mut add = |time, cause, text| all.push(Happening { time, cause, text });
    for fire in &scene.fire.fires {
        add(fire.start, Cause::Scene, format!("Fire breaks out: {}", fire.name));
    }
    for event in &scene.events {
        add(event.at, Cause::Scene, event.action.to_string());
    }
    for action in &branch.actions {
        add(action.step as f64 * scene.time_step, Cause::Trainer, action.what.to_string());
    }
    let milestones: [Milestone; 5] = [
        ("The alarm sounds", |sample| sample.alarm.is_some()),
        ("People find their way blocked", |sample| sample.stranded + sample.stuck > 0),
        ("The first person is safe", |sample| sample.safe > 0),
        ("The first person is in untenable conditions", |sample| sample.exposed > 0),
        ("The first person goes down", |sample| sample.overcome > 0),
    ];
    for (text, is_past) in milestones {
        if let Some(sample) = branch.samples.iter().find(|sample| is_past(sample)) {
            add(sample.time, Cause::Outcome, text.into());
        }
    }
    if let Some(end) = branch.samples.last().filter(|_| branch.outcome.is_some()) {
        let inside = (end.inside + end.out).saturating_sub(end.safe);
        let text = format!("The end: {} safe, {} down, {inside} inside", end.safe, end.down);
        add(end.time, Cause::Outcome, text);
    }
    all.sort_by(|a, b| a.time.total_cmp(&b.time));
    all
}

/// A, B and so on; numbers, once the letters run out.
pub fn branch_name(index: usize) -> String {
    ('A'..='Z').nth(index).map_or_else(|| (index + 1).to_string(), String::from)
}

pub fn branch_colour(index: usize) -> Rgb {
    Palette::ColourBlind.kind([5, 4, 2, 6, 3, 1][index % 6])
}

/// What sets a branch apart.
pub fn branch_title(scene: &Scene, branch: &Branch) -> String {
    let events = branch.own_actions().iter().map(|action| action.event(scene.time_step));
    title_of(&events.collect::<Vec<_>>())
}

pub fn title_of(done: &[Event]) -> String {
    let Some((first, rest)) = done.split_first() else {
        return "Nothing done".into();
    };
    let more = if rest.is_empty() { String::new() } else { format!(", and {} more", rest.len()) };
    format!("{} at {}{more}", first.action, clock(first.at))
}
