//! Trajectory files: writing text and CSV, and reading them for measuring.

mod read;
mod tracks;
