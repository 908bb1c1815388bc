//! What can go wrong, and the exception that each raises.

use std::panic::{AssertUnwindSafe, catch_unwind};

use pyo3::exceptions::PyValueError;
use pyo3::{PyErr, import_exception};
use throng_analysis::RunError;

import_exception!(throng.errors, SceneError);
import_exception!(throng.errors, Refusal);
import_exception!(throng.errors, FileError);
import_exception!(throng.errors, InternalError);

pub type Fallible<T> = Result<T, Failure>;

/// It holds nothing of Python's, so any thread can make one.
#[derive(Debug)]
pub enum Failure {
    Scene(String),
    Refused(String),
    File(String),
    Argument(String),
    Internal(String),
}

/// Serde names the type that a whole number does not fit.
fn without_rust_types(message: String) -> String {
    let ranges: [(&str, i64, u64); 6] = [
        ("u8", 0, u8::MAX.into()),
        ("u16", 0, u16::MAX.into()),
        ("u32", 0, u32::MAX.into()),
        ("u64", 0, u64::MAX),
        ("usize", 0, usize::MAX as u64),
        ("i32", i32::MIN.into(), i32::MAX as u64),
    ];
    ranges.into_iter().fold(message, |message, (name, least, most)| {
        let range = format!("expected a whole number from {least} to {most}");
        message.replace(&format!("expected {name}"), &range)
    })
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Scene(message) => SceneError::new_err(without_rust_types(message)),
            Failure::Refused(message) => Refusal::new_err(without_rust_types(message)),
            Failure::File(message) => FileError::new_err(message),
            Failure::Argument(message) => PyValueError::new_err(message),
            Failure::Internal(message) => InternalError::new_err(message),
        }
    }
}

impl From<throng_model::files::FileError> for Failure {
    fn from(error: throng_model::files::FileError) -> Self {
        Self::File(error.to_string())
    }
}

/// Options are checked before a run begins, so only its files are left to fail.
impl From<RunError> for Failure {
    fn from(error: RunError) -> Self {
        Self::File(error.to_string())
    }
}

impl From<throng_sim::Refusal> for Failure {
    fn from(refusal: throng_sim::Refusal) -> Self {
        Self::Refused(refusal.to_string())
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self::Internal(error.to_string())
    }
}

/// Turns a panic into a failure. PyO3's own exception for one escapes `except Exception`.
pub fn catching<T>(work: impl FnOnce() -> Fallible<T>) -> Fallible<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let written = panic.downcast_ref::<String>().map(String::as_str);
        let cause = written.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no cause given");
        Err(Failure::Internal(format!("a bug in Throng: {cause}")))
    })
}
