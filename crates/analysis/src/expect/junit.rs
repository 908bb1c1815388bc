//! Test results as JUnit XML, which CI servers display.

use quick_xml::escape::escape;

use super::{SceneOutcome, list_values};

/// Escaped, and without the characters that XML cannot hold at all.
fn text(raw: &str) -> String {
    let forbidden = |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}');
    escape(raw.replace(forbidden, " ")).into()
}

/// A suite for each scene, and a case for each expectation.
pub fn junit(outcomes: &[SceneOutcome]) -> String {
    let suites: String = outcomes.iter().map(suite).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"throng\">\n{suites}</testsuites>\n"
    )
}

fn suite(outcome: &SceneOutcome) -> String {
    let scene = text(&outcome.scene);
    let case = |name: &str, body: String| {
        format!("    <testcase classname=\"{scene}\" name=\"{}\">{body}</testcase>\n", text(name))
    };
    let problem = |tag: &str, details: &str| {
        let first_line = details.lines().next().unwrap_or_default();
        format!("<{tag} message=\"{}\">{}</{tag}>", text(first_line), text(details))
    };
    let mut cases = Vec::from_iter(
        outcome.error.iter().map(|error| case("the scene can be tested", problem("error", error))),
    );
    let errors = cases.len();
    for verdict in &outcome.expectations {
        let details: Vec<_> = verdict.failures.iter().map(ToString::to_string).collect();
        let body = match verdict.passed {
            true => format!("<system-out>{}</system-out>", text(&list_values(&verdict.values))),
            false => problem("failure", &details.join("\n")),
        };
        cases.push(case(&verdict.name(), body));
    }
    let failures = outcome.expectations.iter().filter(|verdict| !verdict.passed).count();
    format!(
        "  <testsuite name=\"{scene}\" tests=\"{}\" failures=\"{failures}\" errors=\"{errors}\">\n{}  </testsuite>\n",
        cases.len(),
        cases.concat()
    )
}
