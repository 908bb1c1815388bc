//! Draws furniture, seats and the terraces under them.

use bevy::math::{Vec2, Vec3};
use throng_geometry::Region;
use throng_model::prop::Rgb;
use throng_scene::fabric::furniture::{Furniture, FurnitureKind};
use throng_scene::fabric::seating::Seating;

use super::Levels;
use super::fixtures::{Footprint, WOOD};
use super::props::Sketch;
use super::shapes::Shapes;
use crate::viewer::palette::{FLOOR, STAIR, STEEL, WALL, mix};

const LINEN: Rgb = [226, 232, 240];
const PLUSH: Rgb = [128, 84, 96];
/// In metres: the thickness of a table's top, and the heights of a cushion, a seat's back and a rail.
const TOP: f32 = 0.05;
const CUSHION: f32 = 0.4;
const SEAT_BACK: f32 = 0.8;
const RAIL: f32 = 0.9;
/// In a scene with more seats than this, a row is drawn as one bench.
const FEW_SEATS: usize = 3000;

/// Nothing is drawn much above walls that are cut away to `wall_height`.
pub fn furnish(sketch: &mut Sketch, levels: Levels, floor: u32, wall_height: f32) {
    let plan = &levels.site.scene.plan;
    let mut joiner = Joiner { solid: &mut sketch.solid, levels, floor };
    for item in plan.furniture.iter().filter(|item| item.floor == floor as usize) {
        joiner.furniture(item, wall_height);
    }
    let are_few = plan.seating.iter().map(|block| block.seats.len()).sum::<usize>() <= FEW_SEATS;
    for block in plan.seating.iter().filter(|block| block.floor == floor as usize) {
        joiner.seating(block, are_few);
    }
}

struct Joiner<'a> {
    solid: &'a mut Shapes,
    levels: Levels<'a>,
    floor: u32,
}

impl Joiner<'_> {
    /// An area `depth` thick, whose top at each point is `top`.
    fn slab(&mut self, area: &Region, top: impl Fn(Vec2) -> Vec3, depth: f32, colour: Rgb) {
        let origin = self.levels.site.origin;
        for triangle in area.triangles(origin) {
            self.solid.face(&triangle.0.map(&top), colour);
        }
        for edge in area.edges().map(|edge| edge.local(origin)) {
            let [a, b] = [edge.a, edge.b].map(|at| top(at) - Vec3::Z * depth);
            self.solid.side(a, b, depth, colour);
        }
    }

    fn furniture(&mut self, item: &Furniture, wall_height: f32) {
        let (levels, floor, plan) = (self.levels, self.floor, &self.levels.site.scene.plan);
        let hall =
            levels.site.floors[floor as usize].extent.center() + levels.shift(floor).truncate();
        let pieces = item.area.polygons().iter().map(|polygon| {
            let corners = polygon[0].iter().map(|&at| levels.ground(floor, plan.local(at)));
            (Footprint::of(&corners.collect::<Vec<_>>(), hall), polygon[0].len() == 4)
        });
        let height = item.height.min(wall_height + 0.3);
        let raised = |lift: f32| move |at| levels.ground(floor, at) + Vec3::Z * lift;
        let (colour, has_legs) = match item.kind {
            FurnitureKind::Desk | FurnitureKind::Table | FurnitureKind::Bench => (WOOD, true),
            FurnitureKind::Counter | FurnitureKind::Shelves => (mix(WOOD, PLUSH, 0.3), false),
            FurnitureKind::Bed => (LINEN, false),
            FurnitureKind::Gates => (STEEL, false),
            FurnitureKind::Train => {
                return pieces.for_each(|(piece, _)| piece.train(self.solid, item.height));
            }
            FurnitureKind::Stage => {
                // Where nobody can walk, it is raised over whatever obstacle it stands on.
                let is_walked = item.area.intersection(&plan.floors[item.floor].shell).area() > 1.0;
                let deck = if is_walked { 0.015 } else { wall_height.min(1.2) + 0.1 };
                return pieces.for_each(|(piece, _)| piece.stage(self.solid, deck, item.height));
            }
        };
        for (piece, _) in pieces.filter(|(_, is_oblong)| *is_oblong) {
            piece.details(self.solid, item.kind, height);
        }
        self.slab(&item.area, raised(height), if has_legs { TOP } else { height }, colour);
        let inset = if has_legs { item.area.offset(-0.08) } else { Region::default() };
        for ring in inset.rings() {
            for &corner in ring.iter().step_by(ring.len().div_ceil(4)) {
                let foot = raised(0.0)(levels.site.scene.plan.local(corner));
                self.solid.post(foot, 0.06, height - TOP, STEEL);
            }
        }
    }

    fn seating(&mut self, block: &Seating, are_few: bool) {
        let (levels, floor, plan) = (self.levels, self.floor, &self.levels.site.scene.plan);
        let lowest = block.rows.terraces().map(|(_, height)| height).fold(0.0, f32::min);
        for (row, (ring, height)) in block.rows.terraces().enumerate() {
            let level = |lift: f32| {
                move |at| {
                    levels.raise(floor, at, levels.site.base(floor, at) + height) + Vec3::Z * lift
                }
            };
            let terrace = Region::from_ring(ring);
            if block.rows.is_raked() {
                let depth = level(0.0)(Vec2::ZERO).z
                    - levels
                        .raise(floor, Vec2::ZERO, levels.site.base(floor, Vec2::ZERO) + lowest)
                        .z;
                let ground = terrace.intersection(&plan.floors[block.floor].shell);
                self.slab(
                    &ground,
                    level(0.0),
                    depth + TOP,
                    mix(FLOOR, STAIR, 0.4 + 0.3 * (row % 2) as f32),
                );
                self.slab(
                    &block.rails.intersection(&terrace.offset(0.1)),
                    level(RAIL),
                    depth + RAIL,
                    WALL,
                );
            }
            if !are_few {
                self.slab(
                    &block.backs.intersection(&terrace.offset(-0.01)),
                    level(SEAT_BACK),
                    SEAT_BACK,
                    PLUSH,
                );
            }
        }
        let width = block.rows.seat_width() as f32 - 0.05;
        for seat in block.seats.iter().filter(|_| are_few) {
            let (at, ahead) =
                (levels.ground(floor, plan.local(seat.at)), seat.facing.as_vec2().extend(0.0));
            let cushion = at + Vec3::Z * (CUSHION - 0.1);
            self.solid.block(cushion - ahead * 0.18, cushion + ahead * 0.16, width, 0.1, PLUSH);
            self.solid.block(at - ahead * 0.26, at - ahead * 0.18, width, SEAT_BACK, PLUSH);
        }
    }
}
