//! Hazards from the output of NIST's Fire Dynamics Simulator: a `.smv` index and its `.sf` slices.

mod index;
mod output;
mod quantity;
mod records;
mod slice;
#[cfg(test)]
mod tests;

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};
use throng_model::air::Air;
use throng_model::files::named_in;
use throng_model::random::Digest;
use throng_model::shape::Point;
use throng_model::tenability::Unknown;

use super::checker::{Checker, LATEST};
use super::plan::Plan;
use output::FdsOutput;

/// The height above the ground at which people breathe and see, in metres.
const HEAD_HEIGHT: f64 = 1.8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RawFds {
    /// The `.smv` file, relative to the scene's.
    pub smv: String,
    /// Where FDS's origin lies in the scene, and at what height.
    #[serde(default)]
    pub origin: Point,
    #[serde(default)]
    pub elevation: f64,
    /// The scene's time at FDS's time 0.
    #[serde(default)]
    pub start: f64,
}

/// An FDS run, placed in a scene.
#[derive(Debug)]
pub struct FdsSource {
    output: FdsOutput,
    origin: DVec3,
    start: f64,
}

impl RawFds {
    pub(super) fn check(&self, check: &mut Checker, plan: &Plan) -> Option<FdsSource> {
        let elevation = check.within("elevation", self.elevation, -1e4..=1e4);
        let origin = check.point("origin", self.origin).extend(elevation);
        let start = check.within("start", self.start, -LATEST..=LATEST);
        let output = FdsOutput::read(&named_in(&check.folder, &self.smv));
        let output = output.map_err(|error| _ = check.error("smv", error.to_string())).ok()?;
        let source = FdsSource { output, origin, start };
        source.check_cover(check, plan);
        Some(source)
    }
}

impl FdsSource {
    /// The air at head height over ground that is `level` metres up, and what the output cannot say of it.
    pub fn air(&self, at: DVec2, level: f32, time: f64) -> (Air, Unknown) {
        if time < self.start {
            return (Air::FRESH, Unknown::default());
        }
        (self.output.sample(self.head(at, level), (time - self.start) as f32), Unknown::default())
    }

    /// Mixes in the slices' values, which a scene's text does not hold.
    pub fn digest(&self, so_far: Digest) -> Digest {
        self.output.digest(so_far)
    }

    fn head(&self, at: DVec2, level: f32) -> DVec3 {
        at.extend(f64::from(level) + HEAD_HEIGHT) - self.origin
    }

    /// Ground that no slice speaks for has fresh air, which would flatter a misplaced run.
    fn check_cover(&self, check: &mut Checker, plan: &Plan) {
        let (mut covered, mut all) = (0.0, 0.0);
        for cell in &plan.mesh.cells {
            let at = plan.global(cell.shape.centre());
            all += cell.shape.area();
            if self.output.covers(self.head(at, plan.height(cell.surface as usize, at))) {
                covered += cell.shape.area();
            }
        }
        if covered == 0.0 && all > 0.0 {
            let advice = "set `origin` and `elevation`, or add a slice 1.8 m above the floor";
            check.error(
                "smv",
                format!("no slice lies over the walkable area at head height; {advice}"),
            );
        } else if covered < 0.95 * all {
            let share = 100.0 * covered / all;
            check.warn(
                "smv",
                format!(
                    "the slices cover {share:.0} % of the walkable area; the rest has fresh air"
                ),
            );
        }
    }
}
