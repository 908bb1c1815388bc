//! Hazards from the output of NIST's Fire Dynamics Simulator: a `.smv` index and its `.sf` slices.

mod channel;
mod cover;
mod index;
mod output;
mod quantity;
mod reading;
mod records;
mod slice;
#[cfg(test)]
mod tests;
mod timeline;
mod visibility;

use std::sync::Arc;

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};
use throng_geometry::relief::Relief;
use throng_model::air::Air;
use throng_model::files::named_in;
use throng_model::parameters::Parameters;
use throng_model::random::Digest;
use throng_model::shape::Point;
use throng_model::tenability::Unknown;

use super::checker::{Checker, LATEST};
use super::plan::Plan;
use output::FdsOutput;
use slice::{Footing, Head};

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
    /// The visibility below which a place is untenable, in metres.
    least_sight: f32,
    /// The elevation and relief of each floor that terrain slices follow; none among level storeys.
    grounds: Vec<(f32, Option<Arc<Relief>>)>,
    plan_origin: DVec2,
}

impl RawFds {
    pub(super) fn check(
        &self,
        check: &mut Checker,
        plan: &Plan,
        parameters: &Parameters,
        time_limit: f64,
    ) -> Option<FdsSource> {
        let elevation = check.within("elevation", self.elevation, -1e4..=1e4);
        let origin = check.point("origin", self.origin).extend(elevation);
        let start = check.within("start", self.start, -LATEST..=LATEST);
        let output = FdsOutput::read(&named_in(&check.folder, &self.smv));
        let output = output.map_err(|error| _ = check.error("smv", error.to_string())).ok()?;
        let grounds = plan.floors.iter().filter(|it| it.relief.is_some() || plan.floors.len() == 1);
        let source = FdsSource {
            output,
            origin,
            start,
            least_sight: parameters.tenability.visibility,
            grounds: grounds.map(|floor| (floor.elevation, floor.relief.clone())).collect(),
            plan_origin: plan.origin,
        };
        source.check_cover(check, plan, time_limit);
        Some(source)
    }
}

impl FdsSource {
    /// The air at head height over ground that is `level` metres up, and what the output cannot say of it.
    pub fn air(&self, at: DVec2, level: f32, time: f64) -> (Air, Unknown) {
        if time < self.start {
            return (Air::FRESH, Unknown::default());
        }
        self.output.sample(self.head(at, level), (time - self.start) as f32, self.least_sight)
    }

    /// Mixes in the slices' values, which a scene's text does not hold.
    pub fn digest(&self, so_far: Digest) -> Digest {
        self.output.digest(so_far)
    }

    fn head(&self, at: DVec2, level: f32) -> Head {
        let local = (at - self.plan_origin).as_vec2();
        let is_underfoot = |(elevation, relief): &(f32, Option<Arc<Relief>>)| {
            let ground = elevation + relief.as_ref().map_or(0.0, |relief| relief.height(local));
            f64::from(ground - level).abs() <= channel::NEAR
        };
        let footing = match self.grounds.iter().any(is_underfoot) {
            true => Footing::Ground,
            false if self.grounds.is_empty() => Footing::Storey,
            false => Footing::Aloft,
        };
        Head { at: at.extend(f64::from(level) + HEAD_HEIGHT) - self.origin, footing }
    }
}
