//! The picture under a floor.

use std::path::{Path, PathBuf};

use bevy::asset::RenderAssetUsages;
use bevy::image::{CompressedImageFormats, Image, ImageFormat, ImageSampler, ImageType};
use bevy::math::{DVec2, dvec2};
use bevy_egui::egui::{
    Align2, Color32, ColorImage, FontId, Pos2, Rect, TextureHandle, TextureOptions,
};
use throng_edit::{EditorState, RULER, tracing};
use throng_model::files::{FileError, named_in, read_bytes};
use throng_scene::picture;

use super::paint::Paint;
use super::view::View;
use crate::viewer::panels::theme;

/// The longest side that is kept, in pixels.
const LARGEST: u32 = 4096;

#[derive(Default)]
pub(super) struct Underlay {
    loaded: Option<(PathBuf, Result<TextureHandle, String>)>,
}

impl Underlay {
    /// Says whether there is a picture.
    pub(super) fn show(&mut self, paint: &Paint, state: &EditorState) -> bool {
        let Some(picture) = tracing::picture_of(state.document.root(), state.floor) else {
            return false;
        };
        let picture::Image::File(name) = &picture.image;
        let (path, context) = (named_in(state.document.folder(), name), paint.painter.ctx());
        self.loaded.take_if(|(known, _)| *known != path);
        let (_, texture) = self.loaded.get_or_insert_with(|| {
            let largest = LARGEST.min(context.input(|input| input.max_texture_side) as u32);
            let texture = read(&path, largest)
                .map(|image| context.load_texture("underlay", image, TextureOptions::LINEAR));
            (path, texture)
        });
        match texture {
            Ok(texture) => {
                let low = DVec2::from(picture.corner);
                let high =
                    low + dvec2(1.0, 1.0 / f64::from(texture.aspect_ratio())) * picture.width;
                let rect =
                    Rect::from_two_pos(paint.view.on_screen(low), paint.view.on_screen(high));
                paint.painter.image(
                    texture.id(),
                    rect,
                    Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0)),
                    Color32::from_gray(190),
                );
            }
            Err(cause) => {
                paint.painter.text(
                    paint.view.rect.center_top(),
                    Align2::CENTER_TOP,
                    &*cause,
                    FontId::default(),
                    theme::BAD,
                );
            }
        }
        texture.is_ok()
    }
}

/// Lays a picture in the middle of the view, and takes up the ruler to scale it.
pub(super) fn lay(state: &mut EditorState, view: &View, path: &Path) -> Result<(), String> {
    let [columns, rows] = read(path, LARGEST)?.size.map(|side| side as f64);
    let (low, high) = view.bounds();
    let size = dvec2(columns, rows) * ((high - low) * 0.9 / dvec2(columns, rows)).min_element();
    let (floor, folder) = (state.floor, state.document.folder().to_owned());
    state.document.edit(|root| {
        tracing::lay_picture(root, floor, path, &folder, view.centre - size / 2.0, size.x)
    });
    state.take_up(Some(&RULER));
    Ok(())
}

fn read(path: &Path, largest: u32) -> Result<ColorImage, String> {
    let bytes = read_bytes(path).map_err(|error| error.to_string())?;
    let failed = |cause: &dyn ToString| FileError::reading(path, cause.to_string()).to_string();
    let format = if bytes.starts_with(b"\x89PNG") { ImageFormat::Png } else { ImageFormat::Jpeg };
    let (kind, none) = (ImageType::Format(format), CompressedImageFormats::NONE);
    let image = Image::from_buffer(
        &bytes,
        kind,
        none,
        true,
        ImageSampler::Default,
        RenderAssetUsages::default(),
    );
    let mut image = image
        .map_err(|cause| failed(&cause))?
        .try_into_dynamic()
        .map_err(|_| failed(&"save it with 8 bits a colour"))?;
    if image.width().max(image.height()) > largest {
        image = image.thumbnail(largest, largest);
    }
    let size = [image.width(), image.height()].map(|side| side as usize);
    Ok(ColorImage::from_rgba_unmultiplied(size, &image.into_rgba8()))
}
