//! `throng scenes`: lists the shipped scenes, or prints one.

use clap::Args;
use miette::{Result, miette};
use throng_document::{Node, print, suggest};
use throng_scene::origin::Origin;
use throng_scene::shipped;
use throng_scene::text::SceneText;

use super::Outcome;
use super::output::say;

const EXAMPLES: &str = "\
Examples:
  throng scenes
  throng scenes hall > copy.ron";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(super) struct Scenes {
    /// Print this scene's text, to copy and change
    name: Option<String>,
}

impl Scenes {
    pub(super) fn run(self) -> Result<Outcome> {
        let names: Vec<_> = shipped::names().collect();
        if let Some(name) = self.name {
            let found = shipped::find(&name).ok_or_else(|| {
                miette!(help = suggest(&name, &names), "no shipped scene is named `{name}`")
            })?;
            say(print(&SceneText::read(Origin::Shipped(found))?.own).trim_end())?;
            return Ok(Outcome::Done);
        }
        let width = names.iter().map(|name| name.len()).max().unwrap_or(0);
        for name in names {
            let text = SceneText::read(Origin::Shipped(name))?;
            let title = text.own.field("name").and_then(Node::text).unwrap_or_default();
            let variants = match text.variants().join(", ") {
                none if none.is_empty() => none,
                list => format!(" (variants: {list})"),
            };
            say(format!("{name:width$}  {title}{variants}"))?;
        }
        Ok(Outcome::Done)
    }
}
