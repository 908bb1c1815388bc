//! The dialog that opens a shipped scene, a file or a recording.

use std::sync::LazyLock;

use bevy_egui::egui::{self, RichText, Sense, Ui, UiBuilder, vec2};
use throng_document::Node;
use throng_scene::origin::Origin;
use throng_scene::shipped;
use throng_scene::text::SceneText;

use super::theme::{self, named, section};
use crate::viewer::editor::Editor;
use crate::viewer::lesson::Lesson;

struct Entry {
    name: String,
    title: String,
    description: String,
    /// "Scenes", "Drills", "Lessons", or the folder that it is in.
    shelf: &'static str,
}

static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let entry = |name: &'static str| {
        let root = SceneText::read(Origin::Shipped(name)).ok()?.merged();
        let text = |field| root.field(field).and_then(Node::text);
        let shelf = if root.field("drill").is_some() { "Drills" } else { "Scenes" };
        Some(Entry {
            name: name.into(),
            title: text("name").unwrap_or(name).into(),
            description: text("description").unwrap_or_default().into(),
            shelf: name.split_once('/').map_or(shelf, |(folder, _)| folder),
        })
    };
    let mut entries: Vec<_> = shipped::names().filter_map(entry).collect();
    entries.extend(Lesson::shipped().filter_map(|path| {
        let Lesson { name: title, description, .. } = Lesson::open(path).ok()?;
        Some(Entry { name: path.display().to_string(), title, description, shelf: "Lessons" })
    }));
    entries.sort_by_key(|entry| (entry.name.contains('/'), entry.shelf));
    entries
});

/// Says whether the dialog is done with.
pub fn show(ui: &mut Ui, editor: &mut Editor) -> bool {
    let mut chosen = None;
    ui.heading("Open a scene");
    theme::scrolled(ui, |ui| {
        for shelf in ENTRIES.chunk_by(|a, b| a.shelf == b.shelf) {
            let mut cards = |ui: &mut Ui| {
                for row in shelf.chunks(3) {
                    ui.columns(3, |columns| {
                        for (ui, entry) in columns.iter_mut().zip(row) {
                            if card(ui, entry) {
                                chosen = Some(entry.name.clone());
                            }
                        }
                    });
                }
            };
            if shelf[0].name.contains('/') {
                ui.collapsing(format!("{} ({})", shelf[0].shelf, shelf.len()), cards);
            } else {
                section(ui, shelf[0].shelf);
                cards(ui);
            }
        }
    });
    ui.add_space(6.0);
    let closed = ui.horizontal(|ui| {
        let browses = ui.button("Open a file…").clicked();
        if browses {
            editor.ask_to_open();
        }
        ui.button("Close").clicked() || browses
    });
    chosen.map(|name| editor.open(name.into())).is_some() || closed.inner
}

fn card(ui: &mut Ui, entry: &Entry) -> bool {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 64.0), Sense::click());
    ui.painter().rect_filled(rect, 6.0, ui.style().interact(&response).bg_fill);
    let mut inside = ui.new_child(
        UiBuilder::new()
            .max_rect(rect.shrink2(vec2(9.0, 6.0)))
            .layout(egui::Layout::top_down(egui::Align::Min)),
    );
    inside.spacing_mut().item_spacing.y = 3.0;
    inside
        .add(egui::Label::new(RichText::new(&entry.title).color(egui::Color32::WHITE)).truncate());
    let mut words = egui::text::LayoutJob::simple(
        entry.description.clone(),
        egui::FontId::proportional(12.0),
        theme::QUIET,
        inside.available_width(),
    );
    words.wrap.max_rows = 2;
    ui.painter().galley(inside.cursor().min, ui.painter().layout_job(words), theme::QUIET);
    named(response, &format!("Open {}", entry.name)).on_hover_text(&entry.description).clicked()
}
