//! The command line, one file a command.

mod arguments;
mod check;
mod export;
mod import;
mod new;
mod measure;
mod output;
mod report;
mod run;
mod scenes;
mod study;
mod summary;
mod test;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand, value_parser};
use miette::{IntoDiagnostic, Result};

const EXAMPLES: &str = "\
Examples:
  throng                                  Open the window
  throng run narrow-passage --json        Run a shipped scene without the window
  throng run hall --set 'groups.guests.speed=Fixed(1.1)' --trajectories walk.txt
  throng new my.ron && throng my.ron      Start a scene; it reloads when saved
  throng test my.ron --seeds 1..10        Check its expectations

Exit status: 0 done, 1 an expectation failed, 2 bad input or usage.";

#[derive(Parser, Debug)]
#[command(version, about, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Threads that compute [default: one a core]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
}

#[derive(Subcommand, Debug)]
enum Command {
    /// Run a scene without the window, and print a summary
    Run(run::Run),
    /// Hold scenes against their expectations
    Test(test::Test),
    /// Run a scene over many seeds and variations
    Study(study::StudyArgs),
    /// Make an HTML report on a recording or a study
    Report(report::Report),
    /// Measure flow, density and speed in a trajectory file, simulated or real
    Measure(measure::Measure),
    /// Write a recording's trajectories, for one floor or for all
    Export(export::Export),
    /// Report every error and warning of scenes, without running them
    Check(check::Check),
    /// Write a commented scene to start from
    New(new::New),
    /// Make a scene from a DXF or WKT file
    Import(import::Import),
    /// List the shipped scenes, or print one
    Scenes(scenes::Scenes),
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
}

/// How a command ended, as its exit status. An error is bad input too.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Outcome {
    Done = 0,
    /// An expectation failed.
    Failed = 1,
    /// Bad input, which has been reported.
    Refused = 2,
}

/// Runs the `throng` program on this process's arguments.
pub fn main() -> ExitCode {
    let outcome = Cli::parse().run().unwrap_or_else(|error| {
        output::show_error(&error);
        Outcome::Refused
    });
    ExitCode::from(outcome as u8)
}

impl Cli {
    fn run(self) -> Result<Outcome> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, usize::from))
            .stack_size(8 << 20)
            .build_global()
            .into_diagnostic()?;
        // Inside the pool, so that `--threads` counts the caller.
        rayon::scope(|_| self.command.run())
    }
}

impl Command {
    fn run(self) -> Result<Outcome> {
        match self {
            Self::Run(command) => command.run(),
            Self::Test(command) => command.run(),
            Self::Study(command) => command.run(),
            Self::Report(command) => command.run(),
            Self::Measure(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::New(command) => command.run(),
            Self::Import(command) => command.run(),
            Self::Scenes(command) => command.run(),
            Self::Completions { shell } => print_completions(shell),
        }
    }
}

fn print_completions(shell: clap_complete::Shell) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "throng", &mut script);
    output::say(String::from_utf8_lossy(&script))?;
    Ok(Outcome::Done)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_arguments_clash() {
        Cli::command().debug_assert();
    }
}
