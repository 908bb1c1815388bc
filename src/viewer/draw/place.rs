//! Draws the place: floors, walls, stairs and ceilings.

use bevy::math::{Vec2, Vec3};
use throng_geometry::Region;
use throng_model::prop::{Form, Rgb};

use super::furnishing::furnish;
use super::props::{Drawing, Sketch};
use super::shapes::{Shapes, lit, with_alpha};
use super::{Levels, PAINT, Site, stairs};
use crate::viewer::gpu::{Rgba, Triangles};
use crate::viewer::palette::{FLOOR, GLASS, GRASS, PITCH, SHADE, STAIR, WALL, WALL_TOP, mix};

const CUT_WALLS: f32 = 0.9;
pub const WHOLE_WALLS: f32 = 2.6;
/// The edge of a town's streets, whose buildings are drawn for themselves.
const KERB: f32 = 0.15;
/// What buildings are cut away to, so that the streets behind them show.
const CUT_BUILDINGS: f32 = 3.5;
const SLAB: f32 = 0.25;
/// An obstacle of more square metres than this among seats is a pitch.
const SMALLEST_PITCH: f32 = 1500.0;

/// How much of the walls is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cut {
    Low,
    Whole,
    /// As somebody sees them who stands there, with ceilings. Smoke shows a place to be indoors.
    Within {
        has_smoke: bool,
    },
}

impl Cut {
    pub fn height(self, site: &Site, floor: u32) -> f32 {
        match self {
            Self::Low => CUT_WALLS,
            Self::Within { has_smoke } if site.has_roof(floor, has_smoke) => {
                site.storey_height(floor)
            }
            _ => WHOLE_WALLS,
        }
    }
}

/// What does not change while a scene runs.
pub struct Place {
    /// By floor; empty if it is not in view.
    pub floors: Vec<Triangles>,
    pub ceilings: Triangles,
    pub drawing: Drawing,
}

impl Place {
    pub fn new(levels: Levels, cut: Cut) -> Self {
        let site = levels.site;
        let mut sketch = Sketch::default();
        let mut floors = vec![Triangles::default(); site.floors.len()];
        let mut ceilings = Shapes::default();
        for floor in levels.shown() {
            let wall_height = cut.height(site, floor);
            let mut ground = Shapes::default();
            // Flat triangles cut across a hollow, and would cover what lies in it.
            let sunk = Vec3::Z
                * Some(site.grain(floor) * 0.02).filter(|depth| depth.is_finite()).unwrap_or(0.0);
            for triangle in &site.floors[floor as usize].ground {
                ground.blend(
                    triangle.0.map(|at| {
                        (levels.base(floor, at) - sunk, ground_colour(levels, floor, at))
                    }),
                );
            }
            floors[floor as usize] = ground.cropped(levels).finish();
            if levels.are_glass() {
                glass(&mut sketch, levels, floor, wall_height);
                continue;
            }
            if let Cut::Within { has_smoke } = cut {
                site.ceiling(&mut ceilings, &mut sketch.solid, floor, has_smoke);
            }
            furnish(&mut sketch, levels, floor, wall_height);
            ground_under(&mut sketch.solid, levels, floor as usize);
            if site.scene.plan.floors[floor as usize].town.is_some() {
                walls(&mut sketch, levels, floor, KERB, GRASS);
            } else {
                let cores: f32 =
                    site.floors[floor as usize].walls.cores.iter().map(|it| it.area()).sum();
                let is_pitch = cores > SMALLEST_PITCH && !site.scene.plan.seating.is_empty();
                let core = if is_pitch { PITCH } else { mix(WALL_TOP, WALL, 0.3) };
                walls(&mut sketch, levels, floor, wall_height, core);
            }
        }
        for (surface, stair) in (site.floors.len() as u32..).zip(&site.scene.plan.stairs) {
            if levels.shows_surface(surface) {
                stairs::flight(&mut sketch.solid, levels, surface, stair);
            }
        }
        for prop in site.scenery.iter().filter(|prop| prop.overlay.is_none()) {
            let mut prop = prop.clone();
            if let Form::Prism { height, .. } = &mut prop.form
                && cut == Cut::Low
            {
                *height = height.min(CUT_BUILDINGS);
            }
            sketch.prop(&prop, levels);
        }
        Self { floors, ceilings: ceilings.finish(), drawing: sketch.finish(levels) }
    }
}

/// Hills are green, with their slopes exaggerated so that the light shows them.
fn ground_colour(levels: Levels, floor: u32, at: Vec2) -> Rgba {
    let grain = levels.site.grain(floor);
    if grain.is_infinite() {
        return lit(FLOOR, Vec3::Z);
    }
    let rise = |along: Vec2| {
        levels.site.height(floor, at + along * grain)
            - levels.site.height(floor, at - along * grain)
    };
    lit(GRASS, Vec3::new(-rise(Vec2::X), -rise(Vec2::Y), grain * 0.4).normalize())
}

fn walls(sketch: &mut Sketch, levels: Levels, floor: u32, height: f32, core: Rgb) {
    let walls = &levels.site.floors[floor as usize].walls;
    let on = |at: Vec2, lift: f32| levels.base(floor, at) + Vec3::Z * lift;
    for face in &walls.faces {
        sketch.solid.side(on(face.a, -SLAB), on(face.b, -SLAB), height + SLAB, WALL);
        sketch.shade.cast_shadow(on(face.a, 0.0), on(face.b, 0.0), height);
    }
    for (triangles, colour) in [(&walls.tops, WALL_TOP), (&walls.cores, core)] {
        for triangle in triangles {
            sketch.solid.face(&triangle.0.map(|at| on(at, height)), colour);
        }
    }
}

/// A floor that hides nothing: a pane, with the foot of its walls drawn in.
fn glass(sketch: &mut Sketch, levels: Levels, floor: u32, height: f32) {
    let storey = &levels.site.floors[floor as usize];
    let on = |at: Vec2| levels.base(floor, at);
    for triangle in &storey.ground {
        let corners = triangle.0.map(|at| on(at) - Vec3::Z * PAINT);
        match storey.home == floor {
            true => sketch.wash.flat(&corners, with_alpha(GLASS, 42)),
            false => sketch.solid.face(&corners, STAIR),
        }
    }
    for face in &storey.walls.faces {
        let foot = [face.a, face.b].map(on);
        let [under, over] = [-0.12, height].map(|lift| foot.map(|end| end + Vec3::Z * lift));
        sketch.wash.fade((under, with_alpha(GLASS, 50)), (foot, with_alpha(GLASS, 50)));
        sketch.wash.fade((foot, with_alpha(GLASS, 12)), (over, with_alpha(GLASS, 0)));
    }
}

/// Nobody walks under a stair, so the lowest floor would have a hole there.
fn ground_under(solid: &mut Shapes, levels: Levels, lower: usize) {
    let floors = &levels.site.scene.plan.floors;
    let is_lowest = floors.iter().all(|floor| floor.elevation >= floors[lower].elevation);
    if is_lowest && !floors[lower].wells.is_empty() {
        let built = Region::union([&floors[lower].shell, &floors[lower].obstacles]).filled();
        let hole = floors[lower].wells.intersection(&built);
        for triangle in levels.site.drape(lower as u32, &hole) {
            let corners = triangle.0.map(|at| levels.ground(lower as u32, at) - Vec3::Z * PAINT);
            solid.face(&corners, mix(FLOOR, SHADE, 0.2));
        }
    }
}
