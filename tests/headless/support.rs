//! What the tests share.

use std::process::{Command, Output};

pub use throng_testing::data;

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
