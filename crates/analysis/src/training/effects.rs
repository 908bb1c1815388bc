//! What one order changed: the run is made again without it.

use throng_model::Figures;
use throng_scene::Scene;

use super::play;
use crate::timeline::{Action, END};

/// Runs that end within this many seconds of each other are as good as the same.
const SAME_TIME: f64 = 5.0;

/// In words. `results` are those of the run with all the orders.
pub fn effect_of(scene: &Scene, orders: &[Action], index: usize, results: &Figures) -> String {
    let others = [&orders[..index], &orders[index + 1..]].concat();
    let without = play(scene, &others, END, |_, _| {}).figures();
    let gain = |path: &[&str]| Some(results.number(path)? - without.number(path)?);
    let mut changes = Vec::new();
    let counts: [(&[&str], _); 3] =
        [(&["overcome"], "overcome"), (&["tenability", "exposed"], "exposed"), (&["safe"], "safe")];
    for (path, word) in counts {
        if let Some(gain) = gain(path).filter(|&gain| gain != 0.0) {
            changes.push(format!(
                "{} {} {word}",
                gain.abs(),
                if gain > 0.0 { "more" } else { "fewer" }
            ));
        }
    }
    let is_comparable = gain(&["safe"]) == Some(0.0);
    if let Some(gain) = gain(&["last_safe"]).filter(|gain| is_comparable && gain.abs() >= SAME_TIME)
    {
        let word = if gain > 0.0 { "later" } else { "sooner" };
        changes.push(format!("the last safe {:.0} s {word}", gain.abs()));
    }
    match changes.is_empty() {
        true => "no difference".into(),
        false => changes.join(", "),
    }
}
