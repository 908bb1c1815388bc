//! `throng._native`, on which the Python package in `../throng` is built. It is no public API.
//!
//! Scenes and interventions come in as RON, and results go out as JSON or as NumPy arrays.

mod columns;
mod failure;
mod importing;
mod layers;
mod run;
mod scene;
mod schema;
mod simulation;
mod steering;
mod study;
mod threads;
mod tracks;
mod trails;

// For the shipped scenes, which it submits as it is linked.
use throng as _;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::columns::column_names;
    #[pymodule_export]
    use crate::importing::import_files;
    #[pymodule_export]
    use crate::scene::{Scene, advice, shipped_scenes, tidy_value};
    #[pymodule_export]
    use crate::schema::schema;
    #[pymodule_export]
    use crate::simulation::{Simulation, Snapshot, check_writable};
    #[pymodule_export]
    use crate::study::run_study;
    #[pymodule_export]
    use crate::threads::set_threads;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
