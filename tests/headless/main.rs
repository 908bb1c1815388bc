//! Tests of the library and the command line that need no window.

mod audit;
mod cases;
mod determinism;
mod real_plans;
mod routes;
mod support;
