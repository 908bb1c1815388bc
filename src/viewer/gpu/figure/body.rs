//! The rings of the human figure, at each level of detail.

use super::Material::{Bottom, Bright, Dark, Hair, Outer, Skin, Top};
use super::{Cloth, Detail, Figure, Garment, Limb, Ring, only_with, plain};

const TOP: Cloth = plain(Top);
const BOTTOM: Cloth = plain(Bottom);
const SKIN: Cloth = plain(Skin);
const HAIR: Cloth = plain(Hair);
const SHOE: Cloth = plain(Dark);
const CROWN: Cloth = Cloth(Hair, Garment::Hat, Outer);
const VEST: Cloth = Cloth(Top, Garment::Vest, Outer);
const VEST_BAND: Cloth = Cloth(Top, Garment::Vest, Bright);
const FOREARM: Cloth = Cloth(Top, Garment::ShortSleeves, Skin);
const CUFF: Cloth = Cloth(Top, Garment::Bands, Bright);
const SHIN: Cloth = Cloth(Bottom, Garment::Skirt, Skin);
const THIGH_BAND: Cloth = Cloth(Bottom, Garment::Bands, Bright);

const HEAD: &[Ring] = &[
    (1.44, 0.0, 0.052, 0.055, SKIN),
    (1.5, 0.005, 0.047, 0.047, SKIN),
    (1.515, 0.03, 0.07, 0.056, SKIN),
    (1.555, 0.02, 0.096, 0.079, SKIN),
    (1.61, 0.012, 0.108, 0.092, SKIN),
    (1.67, 0.01, 0.108, 0.094, SKIN),
    (1.72, 0.008, 0.08, 0.072, SKIN),
    (1.745, 0.005, 0.0, 0.0, SKIN),
];
/// It sinks into the head in front, which makes the hairline.
const SCALP: &[Ring] = &[
    (1.545, -0.035, 0.04, 0.05, HAIR),
    (1.6, -0.03, 0.085, 0.093, HAIR),
    (1.665, -0.012, 0.112, 0.104, HAIR),
    (1.705, 0.005, 0.116, 0.1, HAIR),
    (1.748, 0.005, 0.078, 0.068, HAIR),
    (1.768, 0.0, 0.0, 0.0, HAIR),
];
const NOSE: &[Ring] = &[
    (1.588, 0.115, 0.0, 0.0, SKIN),
    (1.6, 0.116, 0.022, 0.018, SKIN),
    (1.645, 0.115, 0.0, 0.0, SKIN),
];
const EAR: &[Ring] = &[
    (1.592, 0.014, 0.0, 0.0, SKIN),
    (1.602, 0.012, 0.012, 0.009, SKIN),
    (1.636, 0.006, 0.018, 0.012, SKIN),
    (1.646, 0.006, 0.0, 0.0, SKIN),
];
const TRUNK: &[Ring] = &[
    (0.82, 0.0, 0.0, 0.0, BOTTOM),
    (0.87, 0.0, 0.115, 0.18, BOTTOM),
    (0.97, 0.0, 0.125, 0.185, VEST),
    (1.08, 0.004, 0.12, 0.168, VEST_BAND),
    (1.14, 0.006, 0.122, 0.17, VEST),
    (1.3, 0.008, 0.135, 0.2, VEST),
    (1.41, 0.0, 0.11, 0.225, VEST),
    (1.475, 0.0, 0.058, 0.075, VEST),
    (1.48, 0.0, 0.0, 0.0, VEST),
];
const LEG: &[Ring] = &[
    (0.0, 0.045, 0.0, 0.0, SHOE),
    (0.002, 0.045, 0.135, 0.056, SHOE),
    (0.05, 0.04, 0.125, 0.055, SHOE),
    (0.1, 0.0, 0.052, 0.048, SHIN),
    (0.33, -0.005, 0.072, 0.066, SHIN),
    (0.5, 0.005, 0.072, 0.068, THIGH_BAND),
    (0.58, 0.005, 0.082, 0.076, BOTTOM),
    (0.92, 0.0, 0.105, 0.092, BOTTOM),
    (0.98, 0.0, 0.0, 0.0, BOTTOM),
];
const ARM: &[Ring] = &[
    (0.74, 0.005, 0.0, 0.0, SKIN),
    (0.765, 0.005, 0.035, 0.016, SKIN),
    (0.83, 0.003, 0.045, 0.024, SKIN),
    (0.89, 0.0, 0.03, 0.027, FOREARM),
    (0.905, 0.0, 0.04, 0.038, FOREARM),
    (1.13, 0.0, 0.051, 0.048, CUFF),
    (1.2, 0.0, 0.058, 0.054, TOP),
    (1.39, 0.0, 0.067, 0.06, TOP),
    (1.445, 0.0, 0.0, 0.0, TOP),
];
const THUMB: &[Ring] = &[
    (0.795, 0.068, 0.0, 0.0, SKIN),
    (0.84, 0.045, 0.016, 0.014, SKIN),
    (0.88, 0.02, 0.0, 0.0, SKIN),
];

/// Each is a garment, its material, the limb that it moves with, and its rings without their cloth.
type Extra = (Garment, super::Material, Limb, &'static [[f32; 4]]);

#[rustfmt::skip]
const EXTRAS: &[Extra] = &[
    (Garment::LongHair, Hair, Limb::Head, &[[1.4, -0.1, 0.0, 0.0], [1.43, -0.085, 0.05, 0.105], [1.6, -0.04, 0.09, 0.112], [1.69, -0.01, 0.1, 0.1]]),
    (Garment::Bun, Hair, Limb::Head, &[[1.65, -0.13, 0.0, 0.0], [1.675, -0.13, 0.045, 0.045], [1.725, -0.125, 0.045, 0.045], [1.75, -0.12, 0.0, 0.0]]),
    (Garment::Hat, Outer, Limb::Head, &[[1.68, 0.05, 0.17, 0.1], [1.7, 0.005, 0.128, 0.113], [1.76, 0.0, 0.095, 0.085], [1.79, 0.0, 0.0, 0.0]]),
    (Garment::Brim, Outer, Limb::Head, &[[1.655, -0.03, 0.2, 0.155], [1.7, 0.0, 0.14, 0.128], [1.775, 0.0, 0.108, 0.095], [1.815, 0.0, 0.0, 0.0]]),
    (Garment::Skirt, Bottom, Limb::Trunk, &[[0.53, 0.0, 0.21, 0.235], [0.85, 0.0, 0.15, 0.212], [0.98, 0.0, 0.126, 0.186]]),
    (Garment::Bag, Outer, Limb::Trunk, &[[1.02, -0.17, 0.0, 0.0], [1.04, -0.18, 0.085, 0.135], [1.3, -0.18, 0.08, 0.13], [1.38, -0.16, 0.0, 0.0]]),
    (Garment::Cylinder, Bright, Limb::Trunk, &[[0.92, -0.21, 0.0, 0.0], [0.96, -0.21, 0.085, 0.085], [1.39, -0.21, 0.085, 0.085], [1.46, -0.21, 0.0, 0.0]]),
];
const STICK: &[Ring] = &[
    (0.0, 0.03, 0.013, 0.013, only_with(Garment::Stick, Dark)),
    (0.82, 0.02, 0.015, 0.015, only_with(Garment::Stick, Dark)),
];

const NEAR_HEAD: &[Ring] = &[
    (1.47, 0.02, 0.0, 0.0, SKIN),
    (1.56, 0.015, 0.11, 0.1, SKIN),
    (1.675, 0.005, 0.128, 0.115, CROWN),
    (1.755, 0.0, 0.075, 0.07, CROWN),
    (1.77, 0.0, 0.0, 0.0, CROWN),
];
const NEAR_TRUNK: &[Ring] =
    &[(0.88, 0.0, 0.135, 0.21, VEST), (1.41, 0.0, 0.14, 0.27, VEST), (1.51, 0.0, 0.0, 0.0, VEST)];
const NEAR_LEG: &[Ring] = &[
    (0.0, 0.05, 0.16, 0.07, SHOE),
    (0.1, 0.0, 0.06, 0.06, SHIN),
    (0.5, 0.0, 0.085, 0.08, BOTTOM),
    (0.94, 0.0, 0.12, 0.105, BOTTOM),
];
const NEAR_ARM: &[Ring] = &[
    (0.74, 0.0, 0.0, 0.0, SKIN),
    (0.89, 0.0, 0.055, 0.055, FOREARM),
    (1.13, 0.0, 0.065, 0.065, TOP),
    (1.42, 0.0, 0.08, 0.08, TOP),
];
const PLAIN_HEAD: &[Ring] =
    &[(1.42, 0.0, 0.0, 0.0, SKIN), (1.66, 0.01, 0.14, 0.135, CROWN), (1.76, 0.0, 0.0, 0.0, CROWN)];
const PLAIN_TRUNK: &[Ring] =
    &[(0.8, 0.0, 0.15, 0.25, VEST), (1.4, 0.0, 0.18, 0.32, VEST), (1.52, 0.0, 0.0, 0.0, VEST)];
const PLAIN_LEG: &[Ring] = &[(0.0, 0.0, 0.07, 0.07, BOTTOM), (0.92, 0.0, 0.13, 0.12, BOTTOM)];
const SPINDLE: &[Ring] =
    &[(0.0, 0.0, 0.0, 0.0, TOP), (1.25, 0.0, 0.33, 0.33, TOP), (1.75, 0.0, 0.0, 0.0, TOP)];

pub fn figure(detail: Detail) -> Figure {
    let mut figure = Figure::default();
    match detail {
        Detail::Close => close(&mut figure),
        Detail::Near => {
            figure.loft(NEAR_HEAD, 5, Limb::Head, 0.0);
            // Hair covers the back of the head.
            for corner in figure.corners.iter_mut().filter(|corner| corner.point[0] < -0.05) {
                corner.part[1] = Hair as u8;
            }
            figure.loft(NEAR_TRUNK, 6, Limb::Trunk, 0.0);
            for side in [-1.0, 1.0] {
                figure.loft(NEAR_LEG, 3, Limb::Leg, side * 0.105);
                figure.loft(NEAR_ARM, 3, Limb::Arm, side * 0.25);
            }
        }
        Detail::Middle => {
            figure.loft(PLAIN_HEAD, 4, Limb::Head, 0.0);
            figure.loft(PLAIN_TRUNK, 4, Limb::Trunk, 0.0);
            for side in [-1.0, 1.0] {
                figure.loft(PLAIN_LEG, 3, Limb::Leg, side * 0.11);
            }
        }
        Detail::Far => figure.loft(SPINDLE, 4, Limb::Trunk, 0.0),
    }
    figure
}

fn close(figure: &mut Figure) {
    figure.loft(HEAD, 12, Limb::Head, 0.0);
    figure.loft(SCALP, 12, Limb::Head, 0.0);
    figure.loft(NOSE, 4, Limb::Head, 0.0);
    figure.loft(TRUNK, 10, Limb::Trunk, 0.0);
    figure.loft(STICK, 4, Limb::Arm, -0.235);
    for side in [-1.0, 1.0] {
        figure.loft(EAR, 6, Limb::Head, side * 0.096);
        figure.loft(LEG, 7, Limb::Leg, side * 0.095);
        figure.loft(ARM, 6, Limb::Arm, side * 0.235);
        figure.loft(THUMB, 3, Limb::Arm, side * 0.23);
    }
    for &(garment, material, limb, rings) in EXTRAS {
        let clothe = |&[z, ahead, depth, width]: &[f32; 4]| {
            (z, ahead, depth, width, only_with(garment, material))
        };
        figure.loft(&rings.iter().map(clothe).collect::<Vec<_>>(), 10, limb, 0.0);
    }
}
