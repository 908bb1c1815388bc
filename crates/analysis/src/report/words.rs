//! Figures as a reader wants them: rounded, with their unit and their interval.

use crate::statistics::Estimate;

pub(super) const NONE: &str = "–";
pub(super) const NOT_ASSESSED: &str = "not assessed";

fn tenths(number: f64) -> String {
    format!("{:.1}", (number * 10.0).round() / 10.0 + 0.0).replace('-', "−")
}

/// A time; an infinite one belongs to a run that left someone short of safety.
pub(super) fn seconds(time: f64) -> String {
    match time.is_finite() {
        true => format!("{}\u{a0}s", tenths(time)),
        false => "not all safe".into(),
    }
}

/// A mean head count.
pub(super) fn people(count: f64) -> String {
    tenths(count).trim_end_matches(".0").into()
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

/// Such as "shut from 20 s to 60 s", given the times at which it was shut and opened by turns.
pub(super) fn shut(switched: &[f64]) -> Option<String> {
    let spell = |times: &[f64]| match *times {
        [0.0] => "throughout".into(),
        [from] => format!("from {}", seconds(from)),
        _ => format!("from {} to {}", seconds(times[0]), seconds(times[1])),
    };
    let spells: Vec<_> = switched.chunks(2).map(spell).collect();
    (!spells.is_empty()).then(|| format!("shut {}", spells.join(" and ")))
}
