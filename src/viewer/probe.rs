//! Keeps a file up to date with the window's named widgets, for scripts that drive it.

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_egui::{EguiContext, EguiOutput};
use serde_json::json;
use throng_model::files::write_atomically;

/// The file, which gets `{"frame": n, "widgets": [{"name", "role", "value", "on", "rect"}]}` in pixels.
#[derive(Resource)]
pub struct Probe(pub PathBuf);

pub fn report(
    probe: Res<Probe>,
    egui: Single<(&mut EguiContext, &EguiOutput)>,
    mut frame: Local<u64>,
) -> Result {
    let (mut context, output) = egui.into_inner();
    context.get_mut().enable_accesskit();
    let Some(tree) = &output.platform_output.accesskit_update else {
        return Ok(());
    };
    let scale = f64::from(output.pixels_per_point);
    let widgets = tree.nodes.iter().filter_map(|(_, node)| {
        let rect = node.bounds()?;
        Some(json!({
            "name": node.label().or(node.value())?,
            "role": format!("{:?}", node.role()),
            "value": node.numeric_value(),
            "on": node.toggled() == Some(true.into()),
            "rect": ([rect.x0, rect.y0, rect.x1, rect.y1].map(|side| side * scale)),
        }))
    });
    *frame += 1;
    let text = json!({ "frame": *frame, "widgets": widgets.collect::<Vec<_>>() }).to_string();
    Ok(write_atomically(&probe.0, text)?)
}
