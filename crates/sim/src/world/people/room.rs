//! Finding room for somebody who enters.

use bevy_platform::collections::HashMap;
use glam::{DVec2, IVec2, Vec2};
use throng_geometry::mesh::{Place, WIDEST_BODY};
use throng_geometry::{Triangle, bounds};
use throng_model::population::CORE;
use throng_model::random::Stream;
use throng_scene::zone::Zone;

use crate::world::site::{Site, Spot};

/// Picks points evenly over a zone.
pub(super) struct Sampler {
    surface: usize,
    /// Each with the area up to and including it.
    triangles: Vec<(f64, Triangle)>,
}

impl Sampler {
    pub fn new(zone: &Zone, origin: DVec2) -> Self {
        // Picking from the whole shape keeps people's places when a wall elsewhere in it moves.
        let mostly_walkable = zone.walkable.area() > 0.5 * zone.whole.area();
        let area = if mostly_walkable { &zone.whole } else { &zone.walkable };
        let running = area.triangles(origin).into_iter().scan(0.0, |sum, triangle| {
            *sum += f64::from(triangle.area());
            Some((*sum, triangle))
        });
        Self { surface: zone.floor, triangles: running.collect() }
    }

    /// The box around the zone, grown by the widest body.
    pub fn surroundings(&self) -> (Vec2, Vec2) {
        let boxes = self.triangles.iter().map(|(_, triangle)| triangle.bounds());
        let (low, high) = bounds::of_boxes(boxes).unwrap_or_default();
        (low - WIDEST_BODY as f32, high + WIDEST_BODY as f32)
    }

    fn pick(&self, stream: &mut Stream) -> Option<Vec2> {
        let share = f64::from(stream.uniform()) * self.triangles.last()?.0;
        let (_, triangle) =
            self.triangles.get(self.triangles.partition_point(|&(sum, _)| sum < share))?;
        Some(triangle.spread(stream.uniform(), stream.uniform()))
    }

    /// A place where a disc touches no wall and nobody, with all bodies scaled by `scale`.
    pub fn find(
        &self,
        site: &Site,
        taken: &Taken,
        stream: &mut Stream,
        attempt: Attempt,
    ) -> Option<Place> {
        let Attempt { radius, scale, tries } = attempt;
        let spots = (0..tries).filter_map(|_| self.pick(stream));
        spots
            .filter(|&at| taken.is_free(Spot { surface: self.surface as u32, at }, radius, scale))
            .filter_map(|at| site.mesh().locate(self.surface, at))
            .find(|&place| site.clearance(place) >= radius * scale)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Attempt {
    radius: f32,
    scale: f32,
    tries: usize,
}

impl Attempt {
    pub fn at_ease(radius: f32) -> Self {
        Self { radius, scale: 1.0, tries: 30 }
    }

    /// With bodies pressed almost to their cores.
    pub fn squeezed(radius: f32, tries: usize) -> Self {
        Self { radius, scale: CORE + 0.01, tries }
    }
}

/// The bodies that are already there.
#[derive(Default)]
pub struct Taken(HashMap<(u32, IVec2), Vec<(Vec2, f32)>>);

impl Taken {
    const SQUARE: f32 = 2.0;

    pub fn add(&mut self, spot: Spot, radius: f32) {
        self.0.entry((spot.surface, Self::square(spot.at))).or_default().push((spot.at, radius));
    }

    /// Whether a disc touches nobody, with all bodies scaled by `scale`.
    pub fn is_free(&self, spot: Spot, radius: f32, scale: f32) -> bool {
        let reach = (radius + WIDEST_BODY as f32 / 2.0) * scale.max(1.0);
        let (low, high) = (Self::square(spot.at - reach), Self::square(spot.at + reach));
        let squares =
            (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y)));
        let mut bodies = squares.filter_map(|square| self.0.get(&(spot.surface, square))).flatten();
        bodies.all(|&(at, other)| at.distance(spot.at) >= (radius + other) * scale)
    }

    fn square(at: Vec2) -> IVec2 {
        (at / Self::SQUARE).floor().as_ivec2()
    }
}
