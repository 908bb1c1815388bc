//! Many runs on all cores, as `throng study` makes them.

use std::path::PathBuf;

use pyo3::prelude::*;
use serde_json::json;
use throng_analysis::study::{Axis, Shard, Study, variations_of};
use throng_document::SceneError;
use throng_scene::text::LoadOptions;

use crate::failure::{Failure, Fallible};
use crate::scene::Scene;
use crate::threads::long_job;

fn failure(kind: fn(String) -> Failure) -> impl Fn(miette::Report) -> Failure {
    move |error| match error.downcast::<SceneError>() {
        Ok(error) => error.into(),
        Err(error) => kind(match error.help() {
            Some(help) => format!("{error}; {help}").replace("--out", "`out`"),
            None => error.to_string().replace("--out", "`out`"),
        }),
    }
}

/// Each of `axes` is `PATH=V1,V2`. It gives JSON: each run's variation and results, and the report.
#[pyfunction]
pub fn run_study(
    py: Python,
    scenes: Vec<(String, PyRef<Scene>)>,
    axes: Vec<String>,
    seeds: (u64, u64),
    folder: PathBuf,
    within: Option<f64>,
) -> PyResult<String> {
    let scenes: Vec<_> = scenes.into_iter().map(|(name, scene)| (name, scene.clone())).collect();
    let axis = |text: &String| {
        text.parse().map_err(|cause| Failure::Argument(format!("vary: `{text}`: {cause}")))
    };
    let axes: Vec<Axis> = axes.iter().map(axis).collect::<Fallible<_>>()?;
    long_job(py, move |stop| {
        let texts = scenes.into_iter().map(|(name, scene)| Ok((name, scene.reread()?)));
        let texts = texts.collect::<Fallible<Vec<_>>>()?;
        let variations = variations_of(&texts, &LoadOptions::default(), &axes)
            .map_err(failure(Failure::Argument))?;
        let run = || {
            let mut study = Study::begin(&folder, &variations, seeds.0..=seeds.1)?.stopped_by(stop);
            let is_precise = match within {
                Some(within) => study.run_until_within(within, &variations, || {})?,
                None => study.run(Shard::default(), &variations, || {}).map(|()| true)?,
            };
            study.write_table()?;
            let report = study.report()?;
            miette::Result::Ok(json!({
                "runs": study.results()?,
                "answer": report.answer(),
                "html": report.html(),
                "is_precise": is_precise,
            }))
        };
        Ok(run().map_err(failure(Failure::File))?.to_string())
    })
}
