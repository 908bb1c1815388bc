//! `throng new`: writes a commented scene to start from.

use std::path::PathBuf;

use clap::Args;
use miette::{Result, miette};
use throng_assets::STARTER;
use throng_model::files::write_atomically;

use super::Outcome;
use super::output::say;

const EXAMPLES: &str = "\
Examples:
  throng new my.ron";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(super) struct New {
    /// The scene to write
    #[arg(value_name = "SCENE.ron", default_value = "scene.ron")]
    file: PathBuf,
}

impl New {
    pub(super) fn run(mut self) -> Result<Outcome> {
        if self.file.extension().is_none() {
            self.file.set_extension("ron");
        }
        let name = self.file.display();
        if self.file.exists() {
            return Err(miette!(help = "choose another name", "{name} already exists"));
        }
        write_atomically(&self.file, STARTER)?;
        say(format!("wrote {name}; open it with `throng {name}`"))?;
        Ok(Outcome::Done)
    }
}
