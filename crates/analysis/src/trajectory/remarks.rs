//! What the lines above a trajectory say of its frame rate and unit. They come in lower case.

use super::cells::number;
use super::tracks::Unit;

pub(super) fn frame_rate_in(remark: &str) -> Option<f64> {
    let after = ["framerate", "frame rate", "fps"].iter().find_map(|word| remark.split_once(word));
    let mut words = after?.1.split(|c: char| !c.is_ascii_digit() && !".,-".contains(c));
    words.find_map(|word| number(word.trim_matches(',')))
}

/// Finds `x/cm`, `x [m]`, `in metres` and the like.
pub(super) fn unit_in(remark: &str) -> Option<Unit> {
    let words: Vec<_> =
        remark.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
    let after = |lead: &str| {
        words.windows(2).filter(|pair| pair[0] == lead).find_map(|pair| pair[1].parse().ok())
    };
    after("x").or_else(|| after("in")).or_else(|| after("unit"))
}
