//! The command line, one file a command.

mod arguments;
mod check;
mod import;
mod new;
mod output;
mod scenes;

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
