//! Test results as JUnit XML, which CI servers display.

use quick_junit::{NonSuccessKind, Report, SerializeError, TestCase, TestCaseStatus, TestSuite};

use super::{SceneOutcome, list_values};

/// `quick-junit` would drop the text after an escape character, and keep two that XML forbids.
fn text(raw: &str) -> String {
    let forbidden = |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}');
    raw.replace(forbidden, " ")
}

/// A suite for each scene, and a case for each expectation.
pub fn junit(outcomes: &[SceneOutcome]) -> Result<String, SerializeError> {
    Report::new("throng").add_test_suites(outcomes.iter().map(suite)).to_string()
}

fn suite(outcome: &SceneOutcome) -> TestSuite {
    let mut suite = TestSuite::new(text(&outcome.scene));
    let mut add = |name: &str, problem: Option<NonSuccessKind>, details: &str| {
        let status = problem.map_or_else(TestCaseStatus::success, TestCaseStatus::non_success);
        let mut case = TestCase::new(text(name), status);
        case.set_classname(text(&outcome.scene));
        case.status.set_message(text(details.lines().next().unwrap_or_default()));
        case.status.set_description(text(details));
        case.system_out = problem.is_none().then(|| text(details).into());
        suite.add_test_case(case);
    };
    if let Some(error) = &outcome.error {
        add("the scene can be tested", Some(NonSuccessKind::Error), error);
    }
    for verdict in &outcome.expectations {
        let failures: Vec<_> = verdict.failures.iter().map(ToString::to_string).collect();
        match verdict.passed {
            true => add(&verdict.name(), None, &list_values(&verdict.values)),
            false => add(&verdict.name(), Some(NonSuccessKind::Failure), &failures.join("\n")),
        }
    }
    suite
}
