//! Height maps: PNG pictures whose shades are heights.

use std::io::Cursor;
use std::path::Path;

use glam::{DVec2, dvec2};
use png::{BitDepth, ColorType, Decoder, Transformations};
use serde::{Deserialize, Serialize};
use throng_model::files::{has_extension, named_in, read_bytes};

/// The longest side of a picture, in pixels.
const MOST_PIXELS: u32 = 4097;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Picture {
    /// A PNG file, relative to the scene's file.
    File(String),
    /// The bytes of a PNG file in hexadecimal, as a recording keeps them.
    Png(String),
}

/// From 0 for black to 1 for white, in rows from north to south.
#[derive(Default)]
pub(super) struct Shades {
    columns: usize,
    values: Vec<f32>,
}

impl Picture {
    pub(super) fn read(&self, folder: &Path) -> Result<Shades, String> {
        match self {
            Self::File(name) => {
                let path = named_in(folder, name);
                if !has_extension(&path, "png") {
                    return Err(format!("{}: a height map must be a .png file", path.display()));
                }
                let bytes = read_bytes(&path).map_err(|error| error.to_string())?;
                decode(&bytes).map_err(|cause| format!("{}: {cause}", path.display()))
            }
            Self::Png(digits) => decode(
                &from_hexadecimal(digits).ok_or("these are not pairs of hexadecimal digits")?,
            ),
        }
    }
}

fn from_hexadecimal(digits: &str) -> Option<Vec<u8>> {
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    digits
        .as_bytes()
        .chunks(2)
        .map(|pair| Some((digit(&pair[0])? << 4 | digit(pair.get(1)?)?) as u8))
        .collect()
}

fn decode(bytes: &[u8]) -> Result<Shades, String> {
    let damaged = |cause| format!("this is not a whole PNG picture: {cause}");
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::EXPAND);
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    if width.max(height) > MOST_PIXELS {
        return Err(format!(
            "the picture has {width} by {height} pixels; the limit is {MOST_PIXELS} each way"
        ));
    }
    let mut reader = decoder.read_info().map_err(damaged)?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut pixels).map_err(damaged)?;
    let bytes = if frame.bit_depth == BitDepth::Sixteen { 2 } else { 1 };
    let colours = if matches!(frame.color_type, ColorType::Rgb | ColorType::Rgba) { 3 } else { 1 };
    // A single byte, written twice, is the same shade in sixteen bits.
    let level =
        |sample: &[u8]| f32::from(u16::from_be_bytes([sample[0], sample[bytes - 1]])) / 65_535.0;
    let shade =
        |pixel: &[u8]| pixel.chunks(bytes).take(colours).map(level).sum::<f32>() / colours as f32;
    let values = pixels[..frame.buffer_size()]
        .chunks(bytes * frame.color_type.samples())
        .map(shade)
        .collect();
    Ok(Shades { columns: frame.width as usize, values })
}

impl Shades {
    /// The shade at a point from (0, 0) in the south-west pixel to (1, 1) in the north-east one.
    pub(super) fn at(&self, point: DVec2) -> f64 {
        let last = dvec2(self.columns as f64, (self.values.len() / self.columns) as f64) - 1.0;
        let pixel = dvec2(point.x, 1.0 - point.y).clamp(DVec2::ZERO, DVec2::ONE) * last;
        let (low, high, offset) = (pixel.floor(), pixel.ceil(), pixel - pixel.floor());
        let shade = |x: f64, y: f64| f64::from(self.values[y as usize * self.columns + x as usize]);
        let row = |y: f64| shade(low.x, y) * (1.0 - offset.x) + shade(high.x, y) * offset.x;
        row(low.y) * (1.0 - offset.y) + row(high.y) * offset.y
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn png(colour: ColorType, depth: BitDepth, [width, height]: [u32; 2], data: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(colour);
        encoder.set_depth(depth);
        if colour == ColorType::Indexed {
            encoder.set_palette(&[255, 255, 255, 0, 0, 0]);
        }
        encoder.write_header().unwrap().write_image_data(data).unwrap();
        bytes
    }

    #[test]
    fn every_kind_of_png_gives_the_same_heights_with_north_at_the_top() {
        for (colour, depth, data) in [
            (ColorType::Grayscale, BitDepth::One, &[128, 0][..]),
            (ColorType::Grayscale, BitDepth::Eight, &[255, 0]),
            (ColorType::Grayscale, BitDepth::Sixteen, &[255, 255, 0, 0]),
            (ColorType::GrayscaleAlpha, BitDepth::Eight, &[255, 7, 0, 200]),
            (ColorType::Indexed, BitDepth::Eight, &[0, 1]),
            (ColorType::Rgba, BitDepth::Eight, &[255, 255, 255, 9, 0, 0, 0, 255]),
        ] {
            let shades = decode(&png(colour, depth, [1, 2], data)).unwrap();
            assert_eq!(
                [0.0, 0.25, 1.0, 7.0].map(|y| shades.at(dvec2(0.5, y))),
                [0.0, 0.25, 1.0, 1.0],
                "{colour:?}"
            );
        }
    }

    #[test]
    fn sixteen_bits_keep_their_fine_steps() {
        let shades =
            decode(&png(ColorType::Grayscale, BitDepth::Sixteen, [1, 1], &[0, 1])).unwrap();
        assert!((shades.at(DVec2::ZERO) * 65_535.0 - 1.0).abs() < 1e-6);
    }

    #[test]
    fn a_picture_that_is_cut_short_or_too_large_is_refused() {
        let whole = png(ColorType::Grayscale, BitDepth::Eight, [2, 2], &[0, 50, 100, 150]);
        assert!((0..whole.len() - 20).all(|length| decode(&whole[..length]).is_err()));
        let wide = png(ColorType::Grayscale, BitDepth::Eight, [5000, 1], &[0; 5000]);
        assert!(decode(&wide).is_err_and(|cause| cause.contains("5000 by 1 pixels")));
    }
}
