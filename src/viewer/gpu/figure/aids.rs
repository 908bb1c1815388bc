//! A wheelchair and a wheeled bed, drawn as figures that never bend.

use std::f32::consts::FRAC_PI_2;

use bevy::math::{Affine3A, Quat, Vec3, vec3};

use super::Material::{self, Bright, Dark, Outer, Top};
use super::{Figure, FigureCorner, Limb, plain};

pub fn wheelchair() -> Figure {
    let mut chair = Figure::default();
    chair.block(vec3(-0.2, -0.24, 0.38), vec3(0.3, 0.24, 0.44), Dark);
    chair.block(vec3(-0.22, -0.24, 0.44), vec3(-0.16, 0.24, 0.95), Outer);
    chair.block(vec3(0.36, -0.2, 0.01), vec3(0.62, 0.2, 0.035), Dark);
    for side in [-1.0, 1.0] {
        let bar = |chair: &mut Figure, [x, z]: [f32; 2], [to_x, to_z]: [f32; 2], material| {
            let y = side * 0.27;
            chair.block(vec3(x, y - 0.02, z), vec3(to_x, y + 0.02, to_z), material);
        };
        bar(&mut chair, [-0.36, 0.92], [-0.16, 0.96], Dark);
        bar(&mut chair, [-0.18, 0.66], [0.26, 0.7], Dark);
        bar(&mut chair, [0.3, 0.08], [0.34, 0.68], Outer);
        chair.wheel(vec3(-0.06, side * 0.33, 0.31), 0.31);
        chair.wheel(vec3(0.34, side * 0.27, 0.07), 0.07);
    }
    chair
}

/// Its head is at the back. The blanket has the colour of the occupant's top.
pub fn bed() -> Figure {
    let mut bed = Figure::default();
    bed.block(vec3(-1.02, -0.45, 0.36), vec3(1.02, 0.45, 0.44), Outer);
    bed.block(vec3(-1.0, -0.43, 0.44), vec3(1.0, 0.43, 0.58), Bright);
    bed.block(vec3(-0.96, -0.27, 0.58), vec3(-0.6, 0.27, 0.65), Bright);
    bed.block(vec3(-0.2, -0.44, 0.5), vec3(0.98, 0.44, 0.66), Top);
    bed.block(vec3(-0.2, -0.26, 0.66), vec3(0.96, 0.26, 0.84), Top);
    bed.block(vec3(0.68, -0.22, 0.84), vec3(0.98, 0.22, 0.92), Top);
    bed.block(vec3(-1.05, -0.45, 0.36), vec3(-1.01, 0.45, 1.0), Outer);
    bed.block(vec3(1.01, -0.45, 0.36), vec3(1.05, 0.45, 0.88), Outer);
    for y in [-0.46, 0.46] {
        bed.block(vec3(-0.75, y - 0.015, 0.76), vec3(0.15, y + 0.015, 0.8), Outer);
        for x in [-0.73, -0.3, 0.13] {
            bed.block(vec3(x - 0.015, y - 0.015, 0.4), vec3(x + 0.015, y + 0.015, 0.76), Outer);
        }
        for foot in [-0.85, 0.85].map(|x| vec3(x, y * 0.85, 0.08)) {
            bed.block(foot - vec3(0.02, 0.02, 0.0), foot + vec3(0.02, 0.02, 0.3), Outer);
            bed.wheel(foot, 0.08);
        }
    }
    bed
}

impl Figure {
    fn block(&mut self, low: Vec3, high: Vec3, material: Material) {
        let part = [Limb::Trunk as u8, material as u8, 0, material as u8];
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            let [normal, along, across] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3]);
            let first = self.corners.len() as u16;
            for (u, v) in [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)] {
                let corner = (normal + along * u) * sign + across * v;
                let point = (low.midpoint(high) + corner * (high - low) / 2.0).into();
                self.corners.push(FigureCorner { point, normal: (normal * sign).into(), part });
            }
            self.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
        }
    }

    fn wheel(&mut self, hub: Vec3, radius: f32) {
        let (spokes, tyre, rim) = (plain(Bright), plain(Dark), 0.8 * radius);
        let rings = [
            (-0.03, 0.0, 0.0, 0.0, spokes),
            (-0.025, 0.0, rim, rim, tyre),
            (0.0, 0.0, radius, radius, tyre),
            (0.025, 0.0, rim, rim, spokes),
            (0.03, 0.0, 0.0, 0.0, spokes),
        ];
        let place = Affine3A::from_rotation_translation(Quat::from_rotation_x(FRAC_PI_2), hub);
        self.loft_at(&rings, if radius > 0.2 { 16 } else { 6 }, Limb::Trunk, place);
    }
}
