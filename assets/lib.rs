//! The files in this folder, embedded. Each is described at its top.

/// Differs between builds of this crate from different sources.
pub const FINGERPRINT: u64 = throng_fingerprint::of_sources!();

pub const AIDS: &str = include_str!("aids.ron");
pub const BEHAVIOURS: &str = include_str!("behaviours.ron");
pub const EMOTIONS: &str = include_str!("emotions.ron");
pub const FUELS: &str = include_str!("fuels.ron");
pub const PERSONALITIES: &str = include_str!("personalities.ron");
pub const POPULATIONS: &str = include_str!("populations.ron");
pub const SITUATIONS: &str = include_str!("situations.ron");
pub const STARTER: &str = include_str!("starter.ron");
pub const TRACKS: &str = include_str!("tracks.ron");
pub const REPORT_PAGE: &str = include_str!("report/page.html");

/// Each section of the parameters, by name.
pub const PARAMETERS: &[(&str, &str)] = &[
    ("assistance", include_str!("parameters/assistance.ron")),
    ("company", include_str!("parameters/company.ron")),
    ("continuum", include_str!("parameters/continuum.ron")),
    ("crush", include_str!("parameters/crush.ron")),
    ("emotion", include_str!("parameters/emotion.ron")),
    ("fire", include_str!("parameters/fire.ron")),
    ("harm", include_str!("parameters/harm.ron")),
    ("knowledge", include_str!("parameters/knowledge.ron")),
    ("lifts", include_str!("parameters/lifts.ron")),
    ("personality", include_str!("parameters/personality.ron")),
    ("planner", include_str!("parameters/planner.ron")),
    ("response", include_str!("parameters/response.ron")),
    ("routing", include_str!("parameters/routing.ron")),
    ("seats", include_str!("parameters/seats.ron")),
    ("slopes", include_str!("parameters/slopes.ron")),
    ("smoke", include_str!("parameters/smoke.ron")),
    ("stairs", include_str!("parameters/stairs.ron")),
    ("strolling", include_str!("parameters/strolling.ron")),
    ("tenability", include_str!("parameters/tenability.ron")),
    ("traffic", include_str!("parameters/traffic.ron")),
    ("venue", include_str!("parameters/venue.ron")),
    ("walking", include_str!("parameters/walking.ron")),
];
