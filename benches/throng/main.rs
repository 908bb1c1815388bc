//! The benchmarks. `cargo bench` runs them all, and `cargo bench -- NAME` runs one.
//!
//! Each is one file, and prints a Markdown table of figures that were measured side by side.

mod avoidance;
mod avoidance_scaling;
mod baseline;
mod continuum;
mod counterflow;
mod crowds;
#[cfg(feature = "stock-drawing")]
mod drawing;
mod fire;
#[cfg(feature = "window")]
mod frames;
mod jupedsim;
mod measure;
mod planner;
mod scaling;
mod stalls;
mod step;
mod trips;

use std::process::ExitCode;

use measure::Table;

struct Benchmark {
    name: &'static str,
    about: &'static str,
    run: fn() -> Table,
}

const BENCHMARKS: &[Benchmark] = &[
    Benchmark {
        name: "steady-flow",
        about: "About 2,000 people for 30 minutes, on one thread",
        run: scaling::steady_flow,
    },
    Benchmark {
        name: "step",
        about: "The whole step beside the avoidance of dodgy_2d with kiddo, on one thread",
        run: step::run,
    },
    Benchmark {
        name: "jupedsim",
        about: "The whole step beside JuPedSim, each at its default time step, on one thread",
        run: jupedsim::run,
    },
    Benchmark {
        name: "baseline",
        about: "A simulated second beside one of another build, on one thread",
        run: baseline::run,
    },
    Benchmark {
        name: "stalls",
        about: "Loading, and the slowest step of the first minute, on one thread",
        run: stalls::run,
    },
    Benchmark {
        name: "threads",
        about: "The whole step on one thread and on two",
        run: scaling::threads,
    },
    Benchmark {
        name: "walls",
        about: "Loading and stepping with ten times the walls, on one thread",
        run: scaling::walls,
    },
    Benchmark {
        name: "people",
        about: "The whole step as the crowd grows, on one thread",
        run: scaling::people,
    },
    Benchmark {
        name: "avoidance",
        about: "Neighbour search and ORCA beside dodgy_2d with kiddo, on one thread",
        run: avoidance::run,
    },
    Benchmark {
        name: "avoidance-scaling",
        about: "Neighbour search and ORCA as crowds grow, thin out and stack up, on one thread",
        run: avoidance_scaling::run,
    },
    Benchmark {
        name: "fire",
        about: "The office tower on fire beside its drill, on one thread",
        run: fire::run,
    },
    #[cfg(feature = "stock-drawing")]
    Benchmark {
        name: "drawing",
        about: "Instanced figures beside one stock PBR entity each, at 1280 × 720",
        run: drawing::run,
    },
    #[cfg(feature = "window")]
    Benchmark {
        name: "frames",
        about: "A frame of a video and of the window, beside one of another build",
        run: frames::run,
    },
    Benchmark {
        name: "continuum",
        about: "One solution of the fields as cells, goals and people vary, on one thread",
        run: continuum::fields,
    },
    Benchmark {
        name: "continuum-orca",
        about: "Whole steps of one counterflow under each way of moving, on one thread",
        run: continuum::beside_orca,
    },
    Benchmark {
        name: "planner",
        about: "Planning for actors who cross a yard of barriers and vehicles, on one thread",
        run: planner::run,
    },
    Benchmark {
        name: "trips",
        about: "Attraction-based and feature-based search for trips, on one thread",
        run: trips::run,
    },
];

fn main() -> ExitCode {
    let (flags, names): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument.starts_with('-'));
    let known = |name: &String| BENCHMARKS.iter().any(|benchmark| benchmark.name == name);
    if let Some(unknown) = names.iter().find(|name| !known(name)) {
        eprintln!("There is no benchmark named `{unknown}`. There are:\n{}", list());
        return ExitCode::FAILURE;
    }
    // `cargo test --all-targets` starts this too, but without `--bench`.
    if names.is_empty() && flags != ["--bench"] {
        println!("{}", list());
        return ExitCode::SUCCESS;
    }
    for Benchmark { name, about, run } in BENCHMARKS {
        if names.is_empty() || names.iter().any(|chosen| chosen == name) {
            println!("## {name}\n\n{about}.\n\n{}", run());
        }
    }
    ExitCode::SUCCESS
}

fn list() -> String {
    let lines =
        BENCHMARKS.iter().map(|Benchmark { name, about, .. }| format!("  {name:20} {about}"));
    lines.collect::<Vec<_>>().join("\n")
}
