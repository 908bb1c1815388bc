//! The editor's right panel: the values of what is selected, or of the whole scene.

use bevy_egui::egui::{self, Ui};
use throng_document::{Kind, Node, print};
use throng_edit::{Trail, ValueContext, things};

use super::Editor;
use super::dialogs::Dialog;
use super::rows::{Change, Rows};

#[derive(Default)]
pub(super) struct Properties {
    /// The value that is being typed or dragged. That is one change, however long it takes.
    adjusting: Option<Trail>,
}

impl Editor {
    pub(super) fn inspector(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
        self.heading(ui);
        let trail = match &self.state.selection[..] {
            [] => Trail::new(),
            [thing] => thing.clone(),
            _ => return,
        };
        let around =
            ValueContext { centre: self.canvas.view.centre.round(), names: &self.problems.names };
        let mut rows = Rows { root: self.state.document.root(), around: &around, change: None };
        egui::ScrollArea::both()
            .id_salt(&trail)
            .auto_shrink(false)
            .show(ui, |ui| rows.whole(ui, &trail));
        let is_at_rest =
            !ui.input(|input| input.pointer.any_down()) && !ui.ctx().text_edit_focused();
        if let Some((trail, change)) = rows.change {
            self.apply(trail, change);
        } else if is_at_rest && self.properties.adjusting.take().is_some() {
            self.state.document.commit();
        }
    }

    fn heading(&mut self, ui: &mut Ui) {
        self.state.figures();
        match &self.state.selection[..] {
            [] => return drop(ui.heading("Scene")),
            [thing] => ui.add(
                egui::Label::new(
                    egui::RichText::new(self.state.document.root().path_of(thing)).heading(),
                )
                .truncate(),
            ),
            several => ui.heading(format!("{} things", several.len())),
        };
        ui.horizontal(|ui| {
            if ui.button("Duplicate").on_hover_text("Ctrl+D").clicked() {
                self.canvas.duplicate(&mut self.state);
            }
            if ui.button("Delete").clicked() {
                self.state.delete();
            }
            if ui
                .button("Whole scene")
                .on_hover_text("Its settings, events and expectations")
                .clicked()
            {
                self.state.selection.clear();
            }
        });
    }

    fn apply(&mut self, trail: Trail, change: Change) {
        let around =
            ValueContext { centre: self.canvas.view.centre.round(), names: &self.problems.names };
        let document = &mut self.state.document;
        match change {
            Change::Set(value) => {
                if self.properties.adjusting.replace(trail.clone()).as_ref() != Some(&trail) {
                    document.commit();
                }
                // Afresh, so that a name is followed from what it was before the typing began.
                let root = document.change_afresh();
                match root.at_mut(&trail) {
                    Some(node) if node.key() == Some("name") && trail.len() > 1 => {
                        _ = things::rename(root, &trail, &value.word)
                    }
                    node => node.into_iter().for_each(|node| node.assign(value.clone())),
                }
            }
            Change::Keyword(keyword) => {
                _ = document.edit(|root| around.fill(root, &trail, Node::leaf(Kind::Word, keyword)))
            }
            Change::AddField(field) => {
                _ = document.edit(|root| around.add_field(root, &trail, field))
            }
            Change::AddEntry(entry) => {
                _ = document.edit(|root| root.at_mut(&trail).map(|map| map.items.push(entry)))
            }
            Change::AddItem => _ = document.edit(|root| around.add_item(root, &trail)),
            Change::Remove => {
                self.state.selection.retain(|thing| *thing != trail);
                document.edit(|root| things::delete(root, &[trail]));
            }
            Change::AsText => {
                let text = document.root().at(&trail).map(print).unwrap_or_default();
                self.dialog = Some(Dialog::Text { trail, text });
            }
        }
    }
}
