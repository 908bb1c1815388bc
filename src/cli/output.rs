//! Results on standard output; errors, warnings and progress on standard error.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use miette::{Diagnostic, MietteHandlerOpts, Report, ReportHandler, Result, miette};
use throng_document::SceneError;

/// Prints a line of results. A reader that has gone away, as `head` does, is no error.
pub(super) fn say(line: impl Display) -> Result<()> {
    match writeln!(io::stdout().lock(), "{line}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(miette!("cannot write to standard output: {error}"))
        }
        _ => Ok(()),
    }
}

pub(super) fn say_json(results: &impl serde::Serialize) -> Result<()> {
    say(serde_json::to_string_pretty(results).map_err(|error| miette!("{error}"))?)
}

/// Prints a line on standard error, where a failure has nobody left to tell.
pub(super) fn note(line: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{line}");
}

/// Prints an error or warning with the text that it points at.
pub(super) fn show(diagnostic: &dyn Diagnostic) {
    note(std::fmt::from_fn(|f| {
        // Unwrapped, so that paths and commands can be copied and searched for.
        let handler = MietteHandlerOpts::new().wrap_lines(false).context_lines(0);
        handler.build().debug(diagnostic, f)
    }));
}

pub(super) fn show_error(error: &Report) {
    match error.downcast_ref::<SceneError>() {
        Some(error) => error.0.iter().for_each(|diagnostic| show(diagnostic)),
        None => show(error.as_ref()),
    }
}

/// A bar that counts `unit`s. It is drawn only on a terminal, and clears itself when dropped.
pub(super) fn progress(length: u64, unit: &str) -> ProgressBar {
    let template = format!("{{wide_bar}} {{pos}}/{{len}} {unit} {{msg}}");
    let style =
        ProgressStyle::with_template(&template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(200));
    bar
}
