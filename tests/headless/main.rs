//! Tests of the library and the command line that need no window.

mod audit;
mod cases;
mod commands;
mod designing;
mod determinism;
mod events;
mod fire;
mod program;
mod real_plans;
mod recordings;
mod routes;
mod studies;
mod support;
