//! The command line, one file a command.

mod arguments;
mod assess;
mod check;
mod export;
mod import;
mod measure;
mod new;
mod output;
mod replay;
mod report;
mod run;
mod scenes;
#[cfg(feature = "window")]
mod shot;
mod study;
mod summary;
mod test;
mod tracks;
mod trips;
#[cfg(feature = "window")]
mod window;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand, value_parser};
use miette::{IntoDiagnostic, Result, miette};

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
    command: Option<Command>,
    #[cfg(feature = "window")]
    #[command(flatten, next_help_heading = "The window")]
    window: window::Window,
    /// Threads that compute [default: one a core]
    #[arg(long, global = true, help_heading = None, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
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
    /// Gather trainees' attempts at drills into a table for the class
    Assess(assess::Assess),
    /// Measure flow, density and speed in a trajectory file, simulated or real
    Measure(measure::Measure),
    /// Simulate the people of a trajectory file, and compare their times with the real ones
    Replay(replay::Replay),
    /// Write a recording's trajectories, for one floor or for all
    Export(export::Export),
    /// Render a picture or a video off screen
    #[cfg(feature = "window")]
    Shot(shot::Shot),
    /// Report every error and warning of scenes, without running them
    Check(check::Check),
    /// Write a commented scene to start from
    New(new::New),
    /// Make a scene from an IFC, DXF, WKT or OpenStreetMap file
    Import(import::Import),
    /// Make human-like trips over a map, as GPX or GeoJSON
    Trips(trips::Trips),
    /// List the shipped scenes, or print one
    Scenes(scenes::Scenes),
    /// Print a script that completes these commands in a shell
    #[command(
        after_help = "Examples:\n  source <(throng completions bash)\n  mkdir -p ~/.zfunc && throng completions zsh > ~/.zfunc/_throng"
    )]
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
        match self.command {
            #[cfg(feature = "window")]
            Some(_) if self.window.is_asked_for() => {
                Err(miette!("a command comes first, and its scene and options after it"))
            }
            // It waits for a simulation on another thread, which needs the pool for itself.
            #[cfg(feature = "window")]
            Some(Command::Shot(command)) => command.run(),
            // Inside the pool, so that `--threads` counts the caller.
            Some(command) => rayon::scope(|_| command.run()),
            #[cfg(feature = "window")]
            None => self.window.run(),
            #[cfg(not(feature = "window"))]
            None => Err(miette!(
                help = "`throng --help` lists the commands",
                "this program was built without the window"
            )),
        }
    }
}

impl Command {
    fn run(self) -> Result<Outcome> {
        match self {
            Self::Run(command) => command.run(),
            Self::Test(command) => command.run(),
            Self::Study(command) => command.run(),
            Self::Report(command) => command.run(),
            Self::Assess(command) => command.run(),
            Self::Measure(command) => command.run(),
            Self::Replay(command) => command.run(),
            Self::Export(command) => command.run(),
            #[cfg(feature = "window")]
            Self::Shot(command) => command.run(),
            Self::Check(command) => command.run(),
            Self::New(command) => command.run(),
            Self::Import(command) => command.run(),
            Self::Trips(command) => command.run(),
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
