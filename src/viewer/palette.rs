//! The colours of the place and of people.

use bevy_egui::egui::Color32;
use throng_model::prop::Rgb;

pub const BACKDROP: Rgb = [43, 51, 63];
pub const FLOOR: Rgb = [226, 223, 216];
pub const GRASS: Rgb = [190, 208, 164];
pub const PITCH: Rgb = [96, 156, 88];
pub const WALL: Rgb = [244, 242, 238];
pub const WALL_TOP: Rgb = [104, 114, 130];
pub const STAIR: Rgb = [196, 200, 208];
pub const SHADE: Rgb = [20, 26, 44];
pub const EXIT: Rgb = [28, 170, 96];
pub const SIGN: Rgb = [10, 200, 96];
pub const DOOR: Rgb = [190, 134, 72];
pub const DOOR_SHUT: Rgb = [206, 62, 52];
pub const ROUTE: Rgb = [20, 110, 235];
pub const GHOST: Rgb = [150, 70, 220];
pub const VEST: Rgb = [214, 255, 40];
pub const QUEUE: Rgb = [255, 200, 60];
pub const CASUALTY: Rgb = [16, 16, 20];
pub const FALLEN: Rgb = [20, 120, 200];
/// The body of somebody who is down, and the ground under it.
pub const ASHEN: Rgb = [236, 236, 242];
pub const HARM: Rgb = [150, 0, 24];
pub const FRAME: Rgb = [120, 140, 168];
pub const STEEL: Rgb = [132, 142, 156];
pub const GLASS: Rgb = [170, 200, 230];
pub const UNMOVED: Rgb = [140, 148, 160];

/// Sets of colours for things that differ in kind.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Palette {
    #[default]
    Usual,
    /// After Okabe and Ito, for any kind of colour vision.
    ColourBlind,
}

/// The first four are the published colours of neutral, aggressive, impulsive and shy.
const USUAL: [Rgb; 10] = [
    [52, 120, 230],
    [226, 58, 52],
    [48, 172, 84],
    [246, 196, 32],
    [244, 128, 36],
    [28, 186, 196],
    [150, 88, 214],
    [140, 88, 56],
    [236, 104, 176],
    [112, 128, 60],
];
const COLOUR_BLIND: [Rgb; 10] = [
    [0, 114, 178],
    [213, 94, 0],
    [0, 158, 115],
    [240, 228, 66],
    [230, 159, 0],
    [86, 180, 233],
    [204, 121, 167],
    [50, 50, 50],
    [250, 250, 250],
    [102, 51, 128],
];
const USUAL_RAMP: [Rgb; 4] = [[52, 120, 230], [60, 190, 150], [246, 196, 32], [220, 40, 44]];
const COLOUR_BLIND_RAMP: [Rgb; 4] = [[250, 226, 70], [90, 190, 120], [44, 116, 150], [70, 16, 96]];

impl Palette {
    pub fn kind(self, index: usize) -> Rgb {
        let colours = if self == Self::Usual { &USUAL } else { &COLOUR_BLIND };
        colours[index % colours.len()]
    }

    /// The colour of an amount from 0 to 1.
    pub fn amount(self, share: f32) -> Rgb {
        let stops = if self == Self::Usual { &USUAL_RAMP } else { &COLOUR_BLIND_RAMP };
        let place = share.clamp(0.0, 1.0) * 3.0;
        let below = (place as usize).min(2);
        mix(stops[below], stops[below + 1], place - below as f32)
    }
}

pub fn mix(from: Rgb, to: Rgb, share: f32) -> Rgb {
    let blend = |part: usize| f32::from(from[part]) * (1.0 - share) + f32::from(to[part]) * share;
    [0, 1, 2].map(|part| blend(part).round() as u8)
}

pub fn ink([red, green, blue]: Rgb) -> Color32 {
    Color32::from_rgb(red, green, blue)
}
