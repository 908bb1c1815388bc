//! `throng check`: reports every error and warning without running.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use clap::{Args, ValueHint};
use miette::Result;
use throng_analysis::training::mistyped_figures;
use throng_document::Diagnostic;
use throng_scene::text::{LoadOptions, SceneText};

use super::Outcome;
use super::arguments::Changes;
use super::output::{note, say, show};

const EXAMPLES: &str = "\
Examples:
  throng check hall narrow-passage
  throng check hall --set time_step=0.1";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(super) struct Check {
    /// Scene files, or names of shipped scenes; each is checked with all its variants
    #[arg(required = true, value_name = "SCENE", value_hint = ValueHint::FilePath)]
    scenes: Vec<PathBuf>,
    #[command(flatten)]
    changes: Changes,
}

impl Check {
    pub(super) fn run(self) -> Result<Outcome> {
        let mut outcome = Outcome::Done;
        for scene in &self.scenes {
            let mut said = BTreeSet::new();
            let (mut errors, mut warnings) = (0, 0);
            for (variant, mut diagnostics) in self.diagnostics_by_variant(scene) {
                diagnostics.retain(|diagnostic| said.insert(diagnostic.plain()));
                if let Some(name) = variant.filter(|_| !diagnostics.is_empty()) {
                    note(format!("In the variant `{name}`:"));
                }
                for diagnostic in diagnostics {
                    show(&diagnostic);
                    *(if diagnostic.warning { &mut warnings } else { &mut errors }) += 1;
                }
            }
            say(format!("{}: {}", scene.display(), verdict(errors, warnings)))?;
            if errors > 0 {
                outcome = Outcome::Refused;
            }
        }
        Ok(outcome)
    }

    fn diagnostics_by_variant(&self, scene: &Path) -> Vec<(Option<String>, Vec<Diagnostic>)> {
        let text = match SceneText::open(scene) {
            Ok(text) => text,
            Err(error) => return vec![(None, error.0)],
        };
        let options = self.changes.options(None);
        let mut variants = vec![options.variant.clone()];
        if options.variant.is_none() {
            variants.extend(text.variants().into_iter().map(|name| Some(name.into())));
        }
        let check = |variant: Option<String>| {
            let options = LoadOptions { variant: variant.clone(), ..options.clone() };
            let diagnostics = match text.load(&options) {
                Ok(loaded) => {
                    [mistyped_figures(&loaded.scene, &text, &options), loaded.warnings].concat()
                }
                Err(error) => error.0,
            };
            (variant, diagnostics)
        };
        variants.into_iter().map(check).collect()
    }
}

fn verdict(errors: usize, warnings: usize) -> String {
    let count = |number, noun| format!("{number} {noun}{}", if number == 1 { "" } else { "s" });
    match (errors, warnings) {
        (0, 0) => "ok".into(),
        (0, _) => format!("ok, {}", count(warnings, "warning")),
        _ => format!("{}, {}", count(errors, "error"), count(warnings, "warning")),
    }
}
