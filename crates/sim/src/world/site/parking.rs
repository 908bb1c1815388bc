//! Vehicles that stand for long enough to be worth a way round.

use throng_geometry::Footprint;

use super::Site;
use crate::prelude::*;
use crate::world::{ActiveScene, BeatClock, Phase, Step};

/// A vehicle is parked if it stands for this many seconds more.
const PARKED_FOR: f32 = 10.0;

pub(super) fn plugin(app: &mut App) {
    if !app.world().resource::<ActiveScene>().vehicles.is_empty() {
        app.add_systems(Step, park.in_set(Phase::Arrive).before(crate::world::people::admit));
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Parked {
    pub surface: u32,
    /// Anticlockwise, in decimetres.
    corners: [[i32; 2]; 4],
}

impl Parked {
    fn new((surface, body): (u32, Footprint)) -> Self {
        Self {
            surface,
            corners: body.corners(0.0).map(|corner| (corner * 10.0).round().as_ivec2().to_array()),
        }
    }

    pub fn corners(self) -> [Vec2; 4] {
        self.corners.map(|corner| IVec2::from_array(corner).as_vec2() / 10.0)
    }
}

fn park(scene: Res<ActiveScene>, clock: Res<BeatClock>, mut site: ResMut<Site>) {
    let now = clock.time() as f32;
    let standing = scene.vehicles.iter().filter_map(|vehicle| {
        let here = vehicle.track.at(now)?;
        let stays = [0.1, 0.5, 1.0]
            .iter()
            .all(|share| vehicle.track.at(now + share * PARKED_FOR) == Some(here));
        stays.then(|| Parked::new(here))
    });
    site.parked.clear();
    site.parked.extend(standing);
}
