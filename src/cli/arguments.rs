//! Arguments that several commands share.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueHint};
use throng_document::SceneError;
use throng_model::files::has_extension;
use throng_scene::Scene;
use throng_scene::text::{LoadOptions, SceneText};

use super::output::show;

const MAX_SEEDS: u64 = 1_000_000;

/// Changes to a scene as it is loaded.
#[derive(Args, Clone, Debug, Default)]
pub(super) struct Changes {
    /// Use one of the scene's variants
    #[arg(long, value_name = "NAME")]
    pub variant: Option<String>,
    /// Change a field, such as 'groups.guests.speed=Fixed(1.1)'; may be repeated
    #[arg(long = "set", value_name = "PATH=VALUE")]
    pub sets: Vec<String>,
}

impl Changes {
    pub(super) fn options(&self, seed: Option<u64>) -> LoadOptions {
        LoadOptions { variant: self.variant.clone(), sets: self.sets.clone(), seed }
    }
}

/// One scene, for one run.
#[derive(Args, Clone, Debug)]
pub(super) struct SceneArgs {
    /// A scene file, or the name of a shipped scene
    #[arg(value_hint = ValueHint::FilePath)]
    pub scene: PathBuf,
    /// Use this seed in place of the scene's
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    #[command(flatten)]
    pub changes: Changes,
}

impl SceneArgs {
    /// Loads the scene, and shows its warnings.
    pub(super) fn load(&self) -> Result<Scene, SceneError> {
        let loaded = SceneText::open(&self.scene)?.load(&self.changes.options(self.seed))?;
        loaded.warnings.iter().for_each(|warning| show(warning));
        Ok(loaded.scene)
    }
}

/// Refuses an output that would replace the input.
pub(super) fn keep_apart(input: &Path, output: &Path) -> miette::Result<()> {
    if input
        .canonicalize()
        .is_ok_and(|input| output.canonicalize().is_ok_and(|output| input == output))
    {
        miette::bail!("{} is the file being read; write to another", output.display());
    }
    Ok(())
}

/// Refuses to replace a scene, a plan or a map with results, as when an option's own file is forgotten.
pub(super) fn spare_sources(output: &Path) -> miette::Result<()> {
    let is_source =
        ["ron", "wkt", "dxf", "osm", "pbf"].iter().any(|ending| has_extension(output, ending));
    if is_source && output.is_file() {
        miette::bail!(
            "{} is a scene or a plan, and would be replaced; write to another file",
            output.display()
        );
    }
    Ok(())
}

/// Parses a number within a range. NaN never is.
pub(super) fn within(text: &str, range: RangeInclusive<f64>) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
}

/// Parses `A..B`, both ends included, or one seed.
pub(super) fn seeds(text: &str) -> Result<RangeInclusive<u64>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let parse = |seed: &str| seed.trim_start_matches('=').trim().parse::<u64>();
    match (parse(first), parse(last)) {
        (Ok(first), Ok(last)) if first > last => Err("the first seed is past the last".into()),
        (Ok(first), Ok(last)) if last - first >= MAX_SEEDS => {
            Err(format!("at most {MAX_SEEDS} seeds are allowed"))
        }
        (Ok(first), Ok(last)) => Ok(first..=last),
        _ => Err("expected whole numbers, such as 1..10".into()),
    }
}

/// Parses a time that is finite and not negative.
pub(super) fn seconds(text: &str) -> Result<f64, String> {
    let seconds = text.trim().parse().ok();
    seconds
        .filter(|seconds: &f64| seconds.is_finite() && *seconds >= 0.0)
        .ok_or_else(|| "expected a number of seconds, 0 or more".into())
}

/// Parses one of some names, each with its help and its value.
pub(super) fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    choices: [(&'static str, &'static str, T); N],
) -> impl TypedValueParser<Value = T> {
    let names = choices.map(|(name, help, _)| match help {
        "" => PossibleValue::new(name),
        _ => PossibleValue::new(name).help(help),
    });
    PossibleValuesParser::new(names).map(move |given| {
        let chosen = choices.iter().find(|(name, ..)| name.eq_ignore_ascii_case(&given));
        chosen.expect("clap has checked the name").2
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_of_seeds_includes_both_ends() {
        assert_eq!(seeds("1..10"), Ok(1..=10));
        assert_eq!(seeds("4"), Ok(4..=4));
        for wrong in ["3..1", "..4", "-1..2", "0..18446744073709551615"] {
            assert!(seeds(wrong).is_err(), "{wrong}");
        }
    }
}
