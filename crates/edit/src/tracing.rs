//! Laying a picture under a floor, and scaling it by two points.

use std::path::Path;

use glam::DVec2;
use throng_document::{Node, recover};
use throng_geometry::Line;
use throng_model::shape::Point;
use throng_scene::origin::path_from;
use throng_scene::picture::{Image, Picture};

pub fn picture_of(root: &Node, floor: usize) -> Option<Picture> {
    let recovered = recover(&mut root.field("floors")?.items.get(floor)?.field("picture")?.clone());
    recovered.value.filter(|_| recovered.diagnostics.is_empty())
}

fn set_picture(root: &mut Node, floor: usize, picture: &Picture) -> Option<()> {
    let Image::File(name) = &picture.image;
    let floor = root.entry("floors").items.get_mut(floor)?;
    floor.entry("picture").assign(Node::record([
        ("image", Node::call("File", [Node::string(name)])),
        ("corner", Node::point(picture.corner.into())),
        ("width", Node::number(picture.width)),
    ]));
    Some(())
}

/// `folder` is what the syntax tree's paths are relative to.
pub fn lay_picture(
    root: &mut Node,
    floor: usize,
    file: &Path,
    folder: &Path,
    corner: DVec2,
    width: f64,
) {
    let image = Image::File(path_from(folder, file));
    set_picture(root, floor, &Picture { image, corner: corner.into(), width });
}

/// Scales a floor's picture about the start of `marked`, so that this is `metres` long.
pub fn scale_picture(root: &mut Node, floor: usize, marked: Line, metres: f64) -> Option<()> {
    let mut picture = picture_of(root, floor)?;
    let scale = Some(metres / marked.length()).filter(|scale| scale.is_normal() && *scale > 0.0)?;
    picture.corner = Point::from(marked.a + (DVec2::from(picture.corner) - marked.a) * scale);
    picture.width *= scale;
    set_picture(root, floor, &picture)
}
