//! What some people have that changes how their bodies meet others and the walls.

use throng_geometry::mesh::{Place, Pose};
use throng_model::frame::PersonId;

use crate::prelude::*;
use crate::world::site::Site;
use crate::world::{HooksApp, StateApp};

pub(super) fn plugin(app: &mut App) {
    app.add_state::<Aboard>().add_state::<Escort>().add_state::<LongBody>().add_view(
        |_, person, view| {
            view.is_in_lift = person.contains::<Aboard>();
            view.escorts = person.get::<Escort>().map(|escort| escort.0);
            view.heading = person.get::<LongBody>().map_or(view.heading, |body| body.axis);
        },
    );
}

/// In the car of the lift of this index. They keep a place on the floor that they got in at, but
/// meet nobody there.
#[derive(Component, Clone, Copy, Debug, Serialize)]
pub struct Aboard(pub u32);

/// They hold or push this person. Together they move as one, and are not in each other's way.
#[derive(Component, Clone, Copy, Debug, Serialize)]
pub struct Escort(pub PersonId);

/// A body that is longer than it is wide, and goes only where it can be turned.
#[derive(Component, Clone, Copy, Debug, Serialize)]
pub struct LongBody {
    /// Half its length and half its width.
    pub half: Vec2,
    /// The unit vector along its length.
    pub axis: Vec2,
}

impl LongBody {
    /// Lying along the nearest wall, or square to it, whichever first fits as it stands.
    pub fn placed(site: &Site, place: Place, half: Vec2) -> Self {
        let walls = site.mesh().walls_near(place.cell).iter().map(|wall| wall.segment);
        let nearest = walls.min_by_key(|wall| wall.distance(place.at).to_bits());
        let along = nearest.map_or(Vec2::X, |wall| (wall.b - wall.a).normalize_or(Vec2::X));
        let shift = |&axis: &Vec2| {
            let fitted = site.mesh().fit(Pose { place, axis }, half);
            fitted.map_or(f32::INFINITY, |pose| pose.place.at.distance(place.at)).to_bits()
        };
        Self { half, axis: [along, along.perp()].into_iter().min_by_key(shift).unwrap_or(along) }
    }
}
