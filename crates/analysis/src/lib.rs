//! What is learnt from runs: measures, expectations, recordings, studies and reports.

mod digest;
pub mod expect;
pub mod experiment;
mod format_1;
mod hazards;
pub mod hurst;
mod inputs;
mod measure;
mod parallel;
pub mod paths;
pub mod people_table;
pub mod recording;
pub mod report;
mod run;
pub mod sketch;
mod spreadsheet;
mod standing;
mod statistics;
pub mod study;
pub mod timeline;
pub mod training;
pub mod trajectory;
pub mod trips;

pub use measure::Meter;
pub use run::{FRAME_RATES, RunError, RunOptions, Sampler, Told, follow, run};

/// Differs between builds from different sources, even if their version is the same.
pub fn build() -> String {
    let crates = [
        throng_assets::FINGERPRINT,
        throng_geometry::FINGERPRINT,
        throng_model::FINGERPRINT,
        throng_document::FINGERPRINT,
        throng_scene::FINGERPRINT,
        throng_trips::FINGERPRINT,
        throng_sim::FINGERPRINT,
        throng_fingerprint::of_sources!(),
    ];
    format!("{:016x}", crates.into_iter().fold(0, |all: u64, one| all.rotate_left(9) ^ one))
}
