//! Tests of the command line that need no window.

mod commands;
mod designing;
mod determinism;
mod drills;
mod minds;
mod program;
mod recordings;
mod replays;
mod studies;
mod support;
mod towns;
