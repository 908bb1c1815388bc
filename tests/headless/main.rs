//! Tests of the library and the command line that need no window.

mod actors;
mod audit;
mod blockages;
mod buildings;
mod cases;
mod commands;
mod continuum;
mod crush;
mod designing;
mod determinism;
mod events;
mod fire;
mod minds;
mod movement;
mod never_stuck;
mod parties;
mod playing;
mod program;
mod queues;
mod real_plans;
mod recordings;
mod routes;
mod studies;
mod support;
mod towns;
