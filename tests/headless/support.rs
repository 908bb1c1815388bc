//! What the tests share.

use std::path::PathBuf;
use std::process::{Command, Output};

use throng::Scene;

/// A scene from its fields, less the version.
pub fn scene(fields: &str) -> Scene {
    Scene::from_ron(&format!("(version: 1, {fields})")).unwrap_or_else(|error| panic!("{error}"))
}

/// The program, to be started.
pub fn program() -> Command {
    Command::new(env!("CARGO_BIN_EXE_throng"))
}

/// Runs the program.
pub fn throng(arguments: &[&str]) -> Output {
    program().args(arguments).output().unwrap()
}

/// Runs the program, which must succeed, and gives what it printed.
pub fn printed(arguments: &[&str]) -> String {
    let output = throng(arguments);
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{text}{}", String::from_utf8_lossy(&output.stderr));
    text
}

/// A file of the reference data, which is not part of the repository.
pub fn data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("THRONG_DATA").expect("THRONG_DATA names the data folder"))
        .join(path)
}

/// A scene that ships, with a variant and some `--set`s.
pub fn shipped(name: &str, variant: Option<&str>, sets: &[&str]) -> Scene {
    let options = throng::LoadOptions {
        variant: variant.map(Into::into),
        sets: sets.iter().map(|&set| set.into()).collect(),
        seed: None,
    };
    Scene::load(name, &options).unwrap_or_else(|error| panic!("{error}"))
}
