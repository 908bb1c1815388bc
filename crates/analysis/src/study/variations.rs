//! The scenes that a study compares: each scene, with each combination of the values varied.

use std::path::PathBuf;
use std::str::FromStr;

use miette::{Result, bail};
use serde::{Deserialize, Serialize};
use throng_model::random::Digest;
use throng_scene::Scene;
use throng_scene::text::{LoadOptions, SceneText};

use crate::sketch::Sketch;

const MAX_VARIATIONS: usize = 1000;

/// One `--vary PATH=V1,V2`.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    path: String,
    values: Vec<String>,
}

impl Axis {
    pub fn is_variant(&self) -> bool {
        self.path.eq_ignore_ascii_case("variant")
    }
}

impl FromStr for Axis {
    type Err = String;

    /// Commas within brackets or double quotes belong to a value.
    fn from_str(text: &str) -> Result<Self, String> {
        let (path, list) = text.split_once('=').ok_or("expected PATH=V1,V2")?;
        let (mut depth, mut quoted, mut escaped) = (0, false, false);
        let ends_a_value = |c: char| {
            match (c, std::mem::take(&mut escaped)) {
                (_, true) => {}
                ('\\', _) => escaped = quoted,
                ('"', _) => quoted = !quoted,
                ('(' | '[' | '{', _) if !quoted => depth += 1,
                (')' | ']' | '}', _) if !quoted => depth -= 1,
                _ => {}
            }
            c == ',' && depth == 0 && !quoted
        };
        let values: Vec<String> =
            list.split(ends_a_value).map(|value| value.trim().into()).collect();
        for (index, value) in values.iter().enumerate() {
            if value.is_empty() {
                return Err("a value is missing".into());
            } else if values[..index].contains(value) {
                return Err(format!("`{value}` is given twice"));
            }
        }
        Ok(Self { path: path.trim().into(), values })
    }
}

/// What a study keeps of a variation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry {
    /// What the report calls it.
    pub label: String,
    /// The scene as named on the command line, without its folder, and each varied path with its value.
    pub source: String,
    pub settings: Vec<(String, String)>,
    /// Differs if the scene, a file that it reads or the build differs.
    pub fingerprint: u64,
    pub scene: String,
    pub sketch: Sketch,
}

pub struct Variation {
    pub(super) entry: Entry,
    pub(super) scene: Scene,
}

pub fn variations(
    scenes: &[PathBuf],
    options: &LoadOptions,
    axes: &[Axis],
) -> Result<Vec<Variation>> {
    let stem = |path: &PathBuf| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let mut texts = Vec::new();
    for path in scenes {
        let is_ambiguous = scenes.iter().filter(|other| stem(other) == stem(path)).count() > 1;
        let source = if is_ambiguous { path.display().to_string() } else { stem(path) };
        texts.push((source, SceneText::open(path)?));
    }
    variations_of(&texts, options, axes)
}

/// As [`variations`], for scenes that have been read, each with its name. The last axis varies fastest.
pub fn variations_of(
    scenes: &[(String, SceneText)],
    options: &LoadOptions,
    axes: &[Axis],
) -> Result<Vec<Variation>> {
    let count =
        axes.iter().try_fold(scenes.len(), |count, axis| count.checked_mul(axis.values.len()));
    if count.is_none_or(|count| count > MAX_VARIATIONS) {
        bail!("a study has at most {MAX_VARIATIONS} variations");
    }
    let mut combinations: Vec<Vec<(&Axis, &str)>> = vec![Vec::new()];
    for (index, axis) in axes.iter().enumerate() {
        if axis.path.eq_ignore_ascii_case("seed")
            || axes[..index].iter().any(|other| other.path == axis.path)
        {
            bail!("`{}` is varied twice", axis.path);
        }
        let extended = combinations.iter().flat_map(|start| {
            axis.values.iter().map(move |value| [start, &[(axis, value.as_str())][..]].concat())
        });
        combinations = extended.collect();
    }
    let mut found = Vec::new();
    for (source, text) in scenes {
        for combination in &combinations {
            let named = (scenes.len() > 1 || axes.is_empty()).then(|| source.clone());
            let parts = combination.iter().map(|&(axis, value)| match axis.is_variant() {
                true => value.into(),
                false => format!("{} = {value}", axis.path),
            });
            let scene = text.load(&with(options, combination))?.scene;
            // The study's seeds take the place of the scene's.
            let written = scene.with_seed(1).to_ron()?;
            let entry = Entry {
                label: named.into_iter().chain(parts).collect::<Vec<_>>().join(", "),
                source: source.clone(),
                settings: combination
                    .iter()
                    .map(|&(axis, value)| (axis.path.clone(), value.into()))
                    .collect(),
                fingerprint: fingerprint(&written, &scene),
                scene: written,
                sketch: Sketch::of(&scene)
                    .after(scene.events.iter().map(|event| (event.at, &event.action))),
            };
            found.push(Variation { entry, scene });
        }
    }
    Ok(found)
}

fn with(options: &LoadOptions, combination: &[(&Axis, &str)]) -> LoadOptions {
    let mut options = options.clone();
    for &(axis, value) in combination {
        match axis.is_variant() {
            true => options.variant = Some(value.trim_matches('"').into()),
            false => options.sets.push(format!("{}={value}", axis.path)),
        }
    }
    options
}

fn fingerprint(written: &str, scene: &Scene) -> u64 {
    let text = Digest::default().with_text(&crate::build()).with_text(written);
    scene.fire.fds.as_ref().map_or(text, |fds| fds.digest(text)).0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_split_only_at_their_outer_commas() {
        let axis: Axis = r#"a.b=Rect((0, 0), (1, 2)), "x,\"(" ,3"#.parse().unwrap();
        assert_eq!(axis.values, ["Rect((0, 0), (1, 2))", r#""x,\"(""#, "3"]);
        for wrong in ["a", "a=", "a=1,,2", "a=1,1"] {
            assert!(wrong.parse::<Axis>().is_err(), "{wrong}");
        }
    }
}
