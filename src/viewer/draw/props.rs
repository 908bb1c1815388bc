//! Turns the simulation's props into triangles, flames and labels.

use std::sync::Arc;

use bevy::math::{Vec2, Vec3};
use throng_geometry::Region;
use throng_model::prop::{Form, Prop, Rgb};

use super::crowd::dress::{Age, Dress, Role};
use super::crowd::joints::{Bearing, Joints};
use super::place::WHOLE_WALLS;
use super::shapes::{Shapes, with_alpha};
use super::{Floors, Label, Levels, PAINT};
use crate::viewer::gpu::figure::FIGURE_HEIGHT;
use crate::viewer::gpu::{Badge, Figures, Person, Picture, Tongue, Triangles, Volume};
use crate::viewer::palette::{SHADE, mix};

const PIN_HEIGHT: f32 = 0.7;
const MOST_TONGUES: f32 = 90.0;
/// Each light is worked out for every pixel that it reaches.
const MOST_LIGHTS: usize = 4;

/// Things that are being drawn.
#[derive(Default)]
pub struct Sketch {
    pub solid: Shapes,
    pub wash: Shapes,
    /// The shadows of a plain picture.
    pub shade: Shapes,
    pub signs: Vec<Badge>,
    pub labels: Vec<Label>,
    /// The least width of a line, so that it does not break up on the screen.
    pub hair: f32,
    flames: Vec<Tongue>,
    firelight: Vec<Volume>,
    stewards: Vec<Person>,
}

/// A finished sketch, which can be used in many pictures.
#[derive(Default)]
pub struct Drawing {
    pub labels: Vec<Label>,
    solid: Triangles,
    wash: Triangles,
    shade: Triangles,
    signs: Vec<Badge>,
    flames: Vec<Tongue>,
    firelight: Vec<Volume>,
    stewards: Arc<Figures>,
}

impl Drawing {
    pub fn add_to(&self, picture: &mut Picture) {
        picture.solids.push(self.solid.clone());
        picture.washes.extend((!picture.view.is_fine()).then(|| self.shade.clone()));
        picture.washes.push(self.wash.clone());
        picture.signs.extend(&self.signs);
        picture.flames.extend(&self.flames);
        picture.firelight.extend(&self.firelight);
        picture.crowds.push(self.stewards.clone());
    }
}

impl Sketch {
    /// Leaves out what a section cuts away.
    pub fn finish(mut self, levels: Levels) -> Drawing {
        let is_shown = |[x, y, _]: [f32; 3]| levels.shows_spot(Vec2::new(x, y));
        self.signs.retain(|sign| is_shown(sign.point));
        self.flames.retain(|flame| is_shown(flame.foot));
        self.stewards.retain(|steward| is_shown(steward.point));
        self.firelight.retain(|light| is_shown([light.detail[0], light.detail[1], 0.0]));
        let [solid, wash, shade] =
            [self.solid, self.wash, self.shade].map(|shapes| shapes.cropped(levels).finish());
        let Self { labels, signs, flames, firelight, stewards, .. } = self;
        let stewards =
            Arc::new(Figures { posed: [stewards, vec![], vec![]], ..Figures::default() });
        Drawing { labels, solid, wash, shade, signs, flames, firelight, stewards }
    }

    pub fn prop(&mut self, prop: &Prop, levels: Levels) {
        if !levels.shows(prop.floor) {
            return;
        }
        let on = |at: Vec2, lift: f32| levels.ground(prop.floor, at) + Vec3::Z * lift;
        let (colour, paint) = (prop.colour, with_alpha(prop.colour, 230));
        let top = match prop.form {
            // A lift's car at another storey belongs there only while floors are at their true heights.
            Form::Block { lift, .. }
                if lift.abs() > WHOLE_WALLS
                    && levels.floors != Floors::All
                    && !levels.are_glass() =>
            {
                return;
            }
            Form::Block { centre, size, heading, lift } => {
                let (base, half) =
                    (on(centre, lift), (Vec2::from_angle(heading) * size.x / 2.0).extend(0.0));
                self.solid.block(base - half, base + half, size.y, size.z, colour);
                self.shade.glow(on(centre, PAINT), size.truncate().length() * 0.6, SHADE, 110);
                on(centre, lift + size.z)
            }
            Form::Prism { ref area, height } => {
                let middle =
                    area.bounds().map(|(low, high)| low.midpoint(high) - levels.site.origin);
                self.prism(area, height, colour, prop.floor, levels);
                on(middle.unwrap_or_default().as_vec2(), height)
            }
            Form::Line { ref points, width } => {
                self.wash.line(
                    points.iter().map(|&at| on(at, 2.0 * PAINT)),
                    width.max(self.hair),
                    paint,
                );
                on(points.get(points.len() / 2).copied().unwrap_or_default(), 0.3)
            }
            Form::Ring { centre, radius } => {
                self.wash.ring(
                    on(centre, 2.0 * PAINT),
                    radius,
                    (0.07 + radius * 0.01).max(self.hair),
                    paint,
                );
                on(centre, 2.0)
            }
            Form::Arrow { from, to, lift } => {
                let lift = lift.max(2.0 * PAINT);
                self.wash.arrow(on(from, lift), on(to, lift), paint);
                on(from.midpoint(to), lift)
            }
            Form::Flame { centre, radius, height, lift } => {
                self.flames(
                    on(centre, lift.max(PAINT)),
                    radius.max(3.0 * self.hair),
                    height.max(8.0 * self.hair),
                );
                let ceiling = levels.site.scene.plan.floors[prop.floor as usize].ceiling;
                self.light(on(centre, 0.0), radius, [lift + 0.5 * height, ceiling]);
                on(centre, lift + height)
            }
            Form::Steward { at, heading } => {
                let dress = Dress::new(Role::Staff, Age::Adult, self.stewards.len() as u32);
                let joints = Joints::of(&Bearing { quirk: dress.quirk, ..Bearing::default() });
                let figure = dress.figure(&joints, FIGURE_HEIGHT, SHADE);
                self.stewards.push(Person { point: on(at, 0.0).into(), heading, ..figure });
                on(at, FIGURE_HEIGHT)
            }
            Form::Marker { at } => {
                self.solid.pin(on(at, 1.9), PIN_HEIGHT, colour);
                on(at, 1.9 + PIN_HEIGHT)
            }
        };
        self.labels.extend(prop.label.iter().map(|text| Label {
            at: top,
            text: text.clone(),
            colour,
        }));
    }

    fn prism(&mut self, area: &Region, height: f32, colour: Rgb, floor: u32, levels: Levels) {
        let triangles = levels.site.drape(floor, area);
        let up = Vec3::Z * height.max(PAINT);
        for triangle in triangles {
            let corners = triangle.0.map(|at| levels.ground(floor, at) + up);
            if height > 0.0 {
                self.solid.face(&corners, mix(colour, SHADE, 0.12));
            } else {
                self.wash.flat(&corners, with_alpha(colour, 150));
            }
        }
        for edge in area.edges().filter(|_| height > 0.0) {
            let edge = edge.local(levels.site.origin);
            let [a, b] = [edge.a, edge.b].map(|at| levels.ground(floor, at));
            self.solid.side(a, b, height, colour);
            self.shade.cast_shadow(a, b, height);
        }
    }

    /// Lights the storey around flames at `height` over `foot`. Those near others add to their light.
    fn light(&mut self, foot: Vec3, radius: f32, [height, ceiling]: [f32; 2]) {
        let (mut middle, mut reach) = (foot + Vec3::Z * height, (4.5 + 2.5 * radius).min(14.0));
        let is_near = |light: &Volume| {
            (light.low[2] - foot.z).abs() < 1.0
                && Vec3::from_slice(&light.detail).distance(middle) < 7.0
        };
        if let Some(index) = self.firelight.iter().position(is_near) {
            let other = self.firelight.swap_remove(index).detail;
            let gap = Vec3::from_slice(&other).distance(middle);
            (middle, reach) = (Vec3::from_slice(&other), other[3].max(reach + gap));
        }
        if self.firelight.len() < MOST_LIGHTS {
            self.firelight.push(Volume {
                low: (middle - reach).with_z(foot.z - 0.3).into(),
                high: (middle + reach).with_z(foot.z + ceiling + 0.05).into(),
                detail: middle.extend(reach).into(),
            });
        }
    }

    /// Tongues on a sunflower's spiral, so that a growing fire adds new ones at its rim.
    fn flames(&mut self, centre: Vec3, radius: f32, height: f32) {
        self.wash.glow(centre, radius * 1.1, [40, 16, 8], 220);
        let spacing = (radius / MOST_TONGUES.sqrt()).max(0.27).max(2.0 * self.hair);
        let count = (radius / spacing).powi(2).ceil().max(3.0);
        for index in (0..count as u32).rev() {
            let (index, reach) = (index as f32, (index as f32 / count).sqrt());
            let offset = Vec2::from_angle(index * 2.4) * (spacing * index.sqrt()).min(radius);
            let seed = (index * 0.618 + centre.x * 0.37 + centre.y * 0.71).rem_euclid(1.0);
            self.flames.push(Tongue {
                foot: (centre + offset.extend(0.0)).into(),
                opacity: 1.0,
                width: spacing * (2.2 + seed),
                height: (0.6 + height) * (1.3 - 0.6 * reach) * (0.7 + 0.6 * seed),
                seed,
            });
        }
    }
}
