//! Draws exits and their signs, doors and barriers.

use bevy::math::{Vec2, Vec3};
use throng_scene::door::{Door, DoorState};

use super::place::Cut;
use super::props::Sketch;
use super::shapes::{strip, with_alpha};
use super::{Label, Levels, PAINT};
use crate::viewer::gpu::Badge;
use crate::viewer::gpu::glyphs::Glyph;
use crate::viewer::palette::{DOOR, DOOR_SHUT, EXIT, SIGN, UNMOVED, WALL, WALL_TOP, mix};

/// With more, each has only its name over it, to spare the room.
const FEW_EXITS: usize = 6;
/// The height of an exit's sign, in metres.
const OVER_A_DOOR: f32 = 2.35;

/// Exits are green and have a lit sign while open, and are red while shut.
pub fn exits(sketch: &mut Sketch, levels: Levels, shut: &[bool], cut: Cut) {
    let plan = &levels.site.scene.plan;
    for (exit, &shut) in plan.ordinary_exits().iter().zip(shut) {
        let (floor, middle) = (exit.zone.floor as u32, plan.local(exit.zone.centre()));
        if !levels.shows(floor) {
            continue;
        }
        let colour = if shut { DOOR_SHUT } else { EXIT };
        for triangle in levels.site.drape(floor, &exit.zone.walkable) {
            let corners = triangle.0.map(|at| levels.ground(floor, at) + Vec3::Z * PAINT);
            sketch.wash.flat(&corners, with_alpha(colour, 215));
        }
        if !shut {
            // It hangs inside the door, where there is one.
            let door = plan.doors.iter().find(|door| exit.has_door && door.name == exit.name);
            let door = door.map(|door| plan.local(door.line.at(0.5)));
            let at = door.map_or(middle, |door| door + (door - middle).normalize_or_zero() * 0.4);
            let height = if cut == Cut::Low { 1.6 } else { OVER_A_DOOR };
            sign(sketch, levels, (floor, at), height, true);
        }
        let is_plain =
            plan.ordinary_exits().len() > FEW_EXITS || exit.name.to_lowercase().contains("exit");
        let named = if is_plain { "" } else { "Exit: " };
        let text = format!("{named}{}{}", exit.name, if shut { " (shut)" } else { "" });
        let at = levels.ground(floor, middle) + Vec3::Z * (2.2 + 8.0 * sketch.hair);
        sketch.labels.push(Label { at, text, colour });
    }
    for own in levels.site.scene.signs.iter().filter(|own| levels.shows(own.at.0 as u32)) {
        sign(
            sketch,
            levels,
            (own.at.0 as u32, plan.local(own.at.1)),
            own.height + 0.25,
            own.is_lit,
        );
    }
}

fn sign(sketch: &mut Sketch, levels: Levels, (floor, at): (u32, Vec2), height: f32, is_lit: bool) {
    let radius = (4.0 * sketch.hair).clamp(0.22, 2.0);
    sketch.signs.push(Badge {
        point: (levels.ground(floor, at) + Vec3::Z * height.max(2.0 * radius)).into(),
        radius,
        colour: with_alpha(if is_lit { SIGN } else { EXIT }, 255),
        glyph: Glyph::Runner as u8,
        is_square: 1,
        glows: is_lit.into(),
        precedence: 0,
    });
}

/// A door is a threshold while open, and a panel otherwise: red if nobody can pass.
pub fn door(sketch: &mut Sketch, levels: Levels, door: &Door, cut: Cut) {
    if !levels.shows(door.floor as u32) {
        return;
    }
    let line = door.line.local(levels.site.origin);
    let [a, b] = [line.a, line.b].map(|at| levels.ground(door.floor as u32, at));
    let wall_height = cut.height(levels.site, door.floor as u32);
    // The lanes of a line of gates have no head, and no frame.
    let is_lane = door.head >= levels.site.scene.plan.floors[door.floor].ceiling;
    let height = if is_lane { 0.9 } else { (wall_height + 0.25).min(door.head) };
    if matches!(cut, Cut::Within { .. }) && !door.low && !is_lane && height < wall_height {
        let up = Vec3::Z * height;
        sketch.solid.block(a + up, b + up, 0.2, wall_height - height, WALL);
        sketch.solid.face(&strip(a + up, b + up, -0.2), WALL);
    }
    match (door.state, door.low) {
        (DoorState::Open, true) => {}
        (DoorState::Open, false) if levels.are_glass() => {}
        (DoorState::Closed, false) if levels.are_glass() => {
            let up = Vec3::Z * door.head;
            sketch.wash.flat(&[a, b, b + up, a + up], with_alpha(DOOR, 50));
        }
        (DoorState::Open, false) => {
            let lift = Vec3::Z * 2.0 * PAINT;
            sketch.wash.flat(&strip(a + lift, b + lift, 0.24), with_alpha(DOOR, 220));
            let along = (b - a).normalize_or_zero() * 0.05;
            for post in [a, b] {
                sketch.solid.block(post - along, post + along, 0.3, height, DOOR);
            }
        }
        (_, true) => barrier(sketch, a, b, door.heights),
        (DoorState::Closed, false) => sketch.solid.block(a, b, 0.12, height, DOOR),
        (_, false) => sketch.solid.block(a, b, 0.16, height, DOOR_SHUT),
    }
}

fn barrier(sketch: &mut Sketch, a: Vec3, b: Vec3, [bottom, top]: [f32; 2]) {
    let spans = (a.distance(b) / 1.5).ceil().min(400.0);
    let along = (b - a).normalize_or_zero() * 0.04;
    for post in 0..=spans as u16 {
        let foot = a.lerp(b, f32::from(post) / spans);
        sketch.solid.block(foot - along, foot + along, 0.12, top, mix(UNMOVED, WALL_TOP, 0.8));
    }
    let rail = (top - bottom) / 4.5;
    for lift in [bottom + rail, top - rail * 1.1].map(|height| Vec3::Z * height) {
        sketch.solid.block(a + lift, b + lift, 0.09, rail, [244, 128, 36]);
    }
    sketch.shade.cast_shadow(a, b, 0.5);
    sketch.shade.cast_shadow(b, a, 0.5);
}
