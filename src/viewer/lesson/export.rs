//! A lesson as a captioned video, or as a handout.

use std::path::Path;
use std::sync::Arc;

use miette::{IntoDiagnostic, Result, bail};
use throng_analysis::training::{Sheet, handout};
use throng_model::files::{has_extension, write_atomically};

use super::{Lesson, Step};
use crate::viewer::draw::Site;
use crate::viewer::film::{Film, Photo};
use crate::viewer::scene_view::SceneView;
use crate::viewer::shot::{FRAMES_A_SECOND, Side, Studio, Take};

/// How fast a class reads.
const WORDS_A_SECOND: f64 = 3.0;
/// The seconds that a class gets to think about a question.
const THINKING: f64 = 5.0;

/// Writes a handout if `path` ends in .html, and otherwise a video.
/// `report` hears how much is done, and says whether to go on.
pub fn publish(
    lesson: &Lesson,
    path: &Path,
    size: [u32; 2],
    report: &mut dyn FnMut(f64) -> bool,
) -> Result<()> {
    if lesson.steps.is_empty() {
        bail!("the lesson has no steps");
    }
    if !["html"].iter().chain(&Film::KINDS).any(|kind| has_extension(path, kind)) {
        bail!("`{}` must end in .html for a handout, or .mp4, .webm or .gif", path.display());
    }
    let is_handout = has_extension(path, "html");
    let mut film = (!is_handout).then(|| Film::start(path, size, FRAMES_A_SECOND)).transpose()?;
    let (mut studio, mut sheets) = (Studio::new(size)?, Vec::new());
    for (index, step) in lesson.steps.iter().enumerate() {
        let mut report = |share: f64| report((index as f64 + share) / lesson.steps.len() as f64);
        let end = step.at + step.plays;
        let Some(film) = &mut film else {
            let take = take_of(lesson, step, end, String::new())?;
            studio.take(take, &mut report, &mut |photo| {
                let (caption, answer) = (step.caption.clone(), step.answer.clone());
                sheets.push(Sheet { caption, answer, png: photo.png()?, size });
                Ok(())
            })?;
            continue;
        };
        let (mut frames, mut last) = (0, None);
        let take = take_of(lesson, step, step.at, step.caption.clone())?;
        studio.take(Take { until: end, ..take }, &mut report, &mut |photo| {
            frames += 1;
            film.add(last.insert(photo))
        })?;
        let pause = if step.answer.is_some() { THINKING } else { 0.0 };
        let unread = reading_time(&step.caption) - f64::from(frames) / f64::from(FRAMES_A_SECOND);
        last.map_or(Ok(()), |photo| hold(film, &photo, unread.max(1.0) + pause))?;
        if let Some(answer) = &step.answer {
            studio.recaption(answer.clone());
            hold(film, &studio.photo()?, reading_time(answer))?;
        }
    }
    match film {
        Some(film) => film.finish(),
        None => write_atomically(path, handout(&lesson.name, sheets)).into_diagnostic(),
    }
}

/// One picture of a step, at `time`.
fn take_of(lesson: &Lesson, step: &Step, time: f64, caption: String) -> Result<Take> {
    let side = |run| {
        let timeline = lesson.source_of(run)?.timeline()?;
        let mut scene_view = SceneView::new(Arc::new(Site::of(timeline.simulation())));
        step.view.apply(&mut scene_view);
        let title = step.beside.map(|_| lesson.title_of(run));
        Ok(Side { timeline, scene_view, title })
    };
    let sides = [step.run].into_iter().chain(step.beside).map(side).collect::<Result<_>>()?;
    Ok(Take { sides, from: time, until: time, speed: step.speed, caption })
}

fn reading_time(text: &str) -> f64 {
    2.0 + text.split_whitespace().count() as f64 / WORDS_A_SECOND
}

fn hold(film: &mut Film, photo: &Photo, seconds: f64) -> Result<()> {
    (0..(seconds * f64::from(FRAMES_A_SECOND)) as u32).try_for_each(|_| film.add(photo))
}
