//! What is over the head of somebody who is indoors.

use bevy::math::Vec3;
use throng_geometry::Region;

use super::Site;
use super::shapes::Shapes;
use crate::viewer::palette::WALL;

/// Ceilings take no sun, and would be dark if they were lit as other faces are.
const CEILING: [u8; 4] = [206, 206, 204, 255];

impl Site {
    /// Whether a storey has rooms, or is plainly indoors without.
    pub fn has_roof(&self, floor: u32, has_smoke: bool) -> bool {
        let plan = &self.scene.plan;
        let is_indoors = has_smoke || !self.scene.fire.fires.is_empty() || self.is_building;
        self.home_of(floor) == floor
            && (plan.rooms.iter().any(|room| room.floor == floor as usize)
                || is_indoors && plan.floors[floor as usize].town.is_none())
    }

    /// The height of a storey's walls, which close the gap up to the next.
    pub fn storey_height(&self, floor: u32) -> f32 {
        let (floors, own) = (&self.scene.plan.floors, &self.scene.plan.floors[floor as usize]);
        let gaps = self.storeys().map(|other| floors[other as usize].elevation - own.elevation);
        let next = gaps.filter(|&gap| (own.ceiling..own.ceiling + 1.5).contains(&gap));
        next.reduce(f32::min).map_or(own.ceiling, |gap| own.ceiling.max(gap - 0.01))
    }

    /// Stairs and atria rise through it.
    pub fn ceiling(&self, ceilings: &mut Shapes, walls: &mut Shapes, floor: u32, has_smoke: bool) {
        let (plan, own) = (&self.scene.plan, &self.scene.plan.floors[floor as usize]);
        if !self.has_roof(floor, has_smoke) {
            return;
        }
        let rooms = plan.rooms.iter().filter(|room| room.floor == floor as usize);
        let rooms = Some(Region::union(rooms.map(|room| &room.area))).filter(|all| !all.is_empty());
        let roofed = rooms.unwrap_or_else(|| Region::union([&own.shell, &own.wells]).filled());
        let parts = (0..)
            .zip(plan.surfaces())
            .filter(|&(surface, _)| surface != floor && self.home_of(surface) == floor);
        let wells = Region::union(parts.map(|(_, ground)| ground)).offset(0.15);
        let mut low = roofed.difference(&wells);
        let mut cover = |area: &Region, height: f32| {
            for triangle in area.triangles(self.origin) {
                let [a, b, c] = triangle.0.map(|at| at.extend(own.elevation + height));
                ceilings.flat(&[a, c, b], CEILING);
            }
        };
        for atrium in &self.scene.fire.atria {
            let area = atrium.zone.walkable.offset(1.0).filled().offset(-1.0);
            if atrium.zone.floor == floor as usize {
                cover(&area, atrium.height);
                for edge in area.edges().map(|edge| edge.local(self.origin)) {
                    let [a, b] =
                        [edge.a, edge.b].map(|at| at.extend(own.elevation) + Vec3::Z * own.ceiling);
                    let is_open =
                        |&gallery: &usize| plan.mesh.nearest(gallery, edge.at(0.5), 1.0).is_some();
                    if !atrium.galleries.iter().any(is_open) {
                        walls.side(b, a, atrium.height - own.ceiling, WALL);
                    }
                }
                low = low.difference(&area);
            }
        }
        cover(&low, own.ceiling);
    }
}
