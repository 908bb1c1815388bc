//! What the tests of several crates share.

pub mod fuzz;
pub mod sample;

use std::path::{Path, PathBuf};

use proptest::test_runner::{Config, RngSeed};

/// The same cases on every run. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` try others.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A small scene with a door to lock.
pub const TWO_ROOMS: &str = include_str!("two-rooms.ron");

/// The files of `scenes/` as they are on disk, for tests that are linked without the program.
pub fn shipped_files() -> Vec<(PathBuf, &'static [u8])> {
    let files = files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scenes"));
    files.into_iter().map(|(path, contents)| (path, &*contents.leak())).collect()
}

/// The files in a folder, at any depth, each with its path from there.
pub fn files_under(root: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let (mut files, mut paths) = (Vec::new(), vec![root.to_owned()]);
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else {
            files.push((path.strip_prefix(root).unwrap().into(), std::fs::read(&path).unwrap()));
        }
    }
    files
}

/// A file of the reference data, which is not part of the repository.
pub fn data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("THRONG_DATA").expect("THRONG_DATA names the data folder"))
        .join(path)
}
