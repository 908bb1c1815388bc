//! The simulation.
mod motion;
mod navigation;
