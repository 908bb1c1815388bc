//! `throng assess`: gathers a class's attempts at drills.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use miette::{IntoDiagnostic, Result, bail};
use throng_analysis::training::Class;
use throng_model::files::{has_extension, write_atomically};

use super::Outcome;
use super::output::{say, show};

const EXAMPLES: &str = "\
Examples:
  throng assess attempts -o class.html
  throng assess attempts -o marks.csv";

#[derive(Args, Debug)]
#[command(after_help = EXAMPLES)]
pub(super) struct Assess {
    /// A folder of .attempt files, which the window saves after a drill
    #[arg(value_hint = ValueHint::DirPath)]
    folder: PathBuf,
    /// An .html page or a .csv table
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    output: Option<PathBuf>,
}

impl Assess {
    pub(super) fn run(self) -> Result<Outcome> {
        let class = Class::gather(&self.folder)?;
        if let Some(path) = &self.output {
            let contents = match path {
                _ if has_extension(path, "csv") => class.csv(),
                _ if has_extension(path, "html") => class.html().into_bytes(),
                _ => bail!("`{}` must end in .html or .csv", path.display()),
            };
            write_atomically(path, contents).into_diagnostic()?;
        }
        for table in &class.tables {
            say(table.summary())?;
            table
                .commonest_mistakes()
                .iter()
                .try_for_each(|mistake| say(format!("  {mistake}")))?;
        }
        class.unread.iter().for_each(|error| show(error));
        Ok(if class.unread.is_empty() { Outcome::Done } else { Outcome::Refused })
    }
}
