//! Scenes played through the simulation.

mod accounts;
mod actors;
mod audit;
mod blockages;
mod buildings;
mod cases;
mod choices;
mod continuum;
mod crush;
mod determinism;
mod events;
mod fire;
mod minds;
mod movement;
mod never_stuck;
mod parties;
mod playing;
mod plugins;
mod queues;
mod real_plans;
mod routes;
mod stops;
mod strangers;
mod support;
mod together;
mod towns;
