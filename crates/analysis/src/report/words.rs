//! Figures as a reader wants them: rounded, with their unit and their interval.

use crate::statistics::Estimate;

pub(super) const NONE: &str = "–";

fn tenths(number: f64) -> String {
    format!("{:.1}", (number * 10.0).round() / 10.0 + 0.0).replace('-', "−")
}

/// A time; an infinite one belongs to a run that left someone inside.
pub(super) fn seconds(time: f64) -> String {
    match time.is_finite() {
        true => format!("{}\u{a0}s", tenths(time)),
        false => "not all out".into(),
    }
}

/// A mean head count, whose interval stops at nobody.
pub(super) fn people(count: f64) -> String {
    tenths(count.max(0.0)).trim_end_matches(".0").into()
}

pub(super) fn percent(share: f64) -> String {
    format!("{:.0}\u{a0}%", share * 100.0)
}

pub(super) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// The interval alone, if the sample gives one.
pub(super) fn interval(estimate: Estimate, show: impl Fn(f64) -> String) -> Option<String> {
    match (estimate.low.is_finite(), estimate.high.is_finite()) {
        (true, true) if estimate.low == estimate.high => None,
        (true, true) => Some(format!("{} to {}", show(estimate.low), show(estimate.high))),
        (true, false) => Some(format!("at least {}", show(estimate.low))),
        (false, true) => Some(format!("at most {}", show(estimate.high))),
        (false, false) => None,
    }
}

/// A value with its interval in brackets.
pub(super) fn estimate(estimate: Option<Estimate>, show: impl Fn(f64) -> String) -> String {
    let Some(estimate) = estimate else {
        return NONE.into();
    };
    match interval(estimate, &show) {
        Some(interval) => format!("{} ({interval})", show(estimate.value)),
        None => show(estimate.value),
    }
}
