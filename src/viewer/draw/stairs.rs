//! Draws steps, ramps and escalators, with their handrails.

use bevy::math::{Vec2, Vec3};
use throng_scene::stair::{Stair, StairKind};

use super::Levels;
use super::shapes::{Shapes, strip};
use crate::viewer::palette::{GLASS, SHADE, STAIR, STEEL, mix};

/// In metres: the height of a handrail, and the most between its posts.
const RAIL: f32 = 0.95;
const POSTS_APART: f32 = 1.3;

/// The number of a flight's steps, which feet keep to.
pub fn steps_in(stair: &Stair) -> u16 {
    (stair.rise() / stair.riser).round().clamp(2.0, 200.0) as u16
}

pub fn flight(solid: &mut Shapes, levels: Levels, surface: u32, stair: &Stair) {
    let path: Vec<Vec2> = stair.path.iter().map(|&at| levels.site.scene.plan.local(at)).collect();
    let along = |share: f32| {
        let mut left = share * stair.length as f32;
        let mut legs = path.array_windows().map(|&[a, b]| {
            left -= a.distance(b);
            (left <= 0.0).then(|| b.move_towards(a, -left))
        });
        levels.ground(surface, legs.find_map(|at| at).unwrap_or(path[path.len() - 1]))
    };
    let (width, count) = (stair.width as f32, f32::from(steps_in(stair)));
    let is_escalator = matches!(stair.kind, StairKind::Escalator(_));
    let colour = if is_escalator { STEEL } else { STAIR };
    for step in (0..steps_in(stair)).map(f32::from) {
        let [front, back] = [step, step + 1.0].map(|step| along(step / count));
        if stair.kind == StairKind::Ramp {
            solid.face(&strip(front, back, width), colour);
            continue;
        }
        let (depth, base) =
            (back.z - front.z + 0.1, front.z.midpoint(back.z) - (back.z - front.z + 0.1));
        // On a curve the steps overlap, or their outer ends would gape.
        let [front, back] = [front, if path.len() > 2 { front.lerp(back, 1.8) } else { back }];
        let shade = mix(colour, SHADE, 0.07 * (step % 2.0));
        solid.block(front.with_z(base), back.with_z(base), width, depth, shade);
    }

    let spans = (stair.length as f32 / POSTS_APART).ceil().min(100.0);
    for span in (0..spans as u8).map(f32::from) {
        let [right, far_right, far_left, left] =
            strip(along(span / spans), along((span + 1.0) / spans), width);
        for [low, high] in [[right, far_right], [left, far_left]] {
            let up = Vec3::Z * RAIL;
            if is_escalator {
                solid.block(low, high, 0.06, RAIL, mix(GLASS, STEEL, 0.4));
                solid.block(low + up, high + up, 0.1, 0.06, SHADE);
            } else {
                solid.block(low + up, high + up, 0.05, 0.05, mix(STEEL, SHADE, 0.4));
                solid.post(low, 0.04, RAIL, STEEL);
                if span + 1.0 == spans {
                    solid.post(high, 0.04, RAIL, STEEL);
                }
            }
        }
    }
}
