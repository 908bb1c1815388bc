//! Frames for rows that have only times.

use super::tracks::{Row, Tracks};
use crate::statistics::{quantile, sorted};

/// A time may be this far from its frame's, in seconds, as one written to two decimals is.
const ROUNDING: f64 = 0.011;

/// Rows that keep to no common rate are interpolated at least this often, in seconds.
const LONGEST_STEP: f64 = 0.1;

/// Times from here on are dates, and not the seconds of a run.
const DATE: f64 = 1e8;

/// Gives `tracks` these rows, each with its time in seconds, and a rate and a start to match.
pub(super) fn put_in_frames(mut rows: Vec<(f64, Row)>, tracks: &mut Tracks) -> Result<(), String> {
    rows.sort_by(|a, b| a.1.id.cmp(&b.1.id).then(a.0.total_cmp(&b.0)));
    rows.dedup();
    let steps = || rows.windows(2).filter(|pair| pair[0].1.id == pair[1].1.id);
    if let Some([(time, row), _]) = steps().find(|pair| pair[0].0 == pair[1].0) {
        return Err(format!("person {} is in two places at {time} s", row.id));
    }
    let first = rows.iter().map(|row| row.0).fold(f64::INFINITY, f64::min);
    let span = rows.iter().map(|row| row.0 - first).fold(0.0, f64::max);
    let gaps = sorted(steps().map(|pair| pair[1].0 - pair[0].0));
    let usual = quantile(&gaps, 0.5).ok_or("nobody in it is seen at two times")?;
    // Rounded times make each gap a little off, and their sum is not.
    let total: f64 = gaps.iter().sum();
    let mut step = total / gaps.iter().map(|gap| (gap / usual).round()).sum::<f64>();
    step = span / (span / step).round().max(1.0);
    let frame = |time: f64| ((time - first) / step).round();
    let is_regular = steps().all(|pair| frame(pair[0].0) < frame(pair[1].0))
        && rows.iter().all(|row| (row.0 - first - frame(row.0) * step).abs() <= ROUNDING);
    if !is_regular {
        // However odd the times, the rows do not grow past a few times their number.
        step = step.min(LONGEST_STEP).max(total / (4 * rows.len()).max(1_000_000) as f64);
        tracks
            .notes
            .push(format!("its times keep to no one rate; interpolating every {step:.3} s"));
    }
    if span / step >= f64::from(u32::MAX - 1) {
        return Err(format!("its times span {span} s in steps of {step:e} s, which is too many"));
    }
    if first >= DATE {
        tracks.notes.push("its times are dates; counting from the first".into());
    }
    tracks.start = if first >= DATE { 0.0 } else { first };
    (tracks.fps, tracks.is_timed) = (Some(1.0 / step), true);
    rows.iter_mut().for_each(|row| row.0 = (row.0 - first) / step);
    tracks.rows = match is_regular {
        true => {
            rows.iter().map(|&(frame, row)| Row { frame: frame.round() as u32, ..row }).collect()
        }
        false => rows.chunk_by(|a, b| a.1.id == b.1.id).flat_map(interpolated).collect(),
    };
    Ok(())
}

/// One person in each whole frame, from rows at fractions of frames. Both ends of their way are kept.
fn interpolated(rows: &[(f64, Row)]) -> impl Iterator<Item = Row> {
    let frames = (rows[0].0 + 1e-6) as u32..=(rows[rows.len() - 1].0 - 1e-6).ceil() as u32;
    frames.map(|frame| {
        let next = rows.partition_point(|row| row.0 <= frame.into());
        let ((from, a), (to, b)) = (rows[next.saturating_sub(1)], rows[next.min(rows.len() - 1)]);
        let share = if to > from { (f64::from(frame) - from) / (to - from) } else { 0.0 };
        Row { id: a.id, frame, at: a.at.lerp(b.at, share), z: a.z + (b.z - a.z) * share }
    })
}
