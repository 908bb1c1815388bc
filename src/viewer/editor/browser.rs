//! Choosing a file, with no help from the desktop, so that it works wherever the window does.

use std::path::{Path, PathBuf};

use bevy_egui::egui::{self, Key, Ui};

use super::files::{Next, PICTURES, PLANS, is_one_of};
use crate::viewer::panels::theme;

const MAX_ENTRIES: usize = 5000;

pub(super) enum Purpose {
    Open,
    Import,
    Picture,
    SaveAs(Option<Next>),
}

pub(super) struct Browser {
    pub purpose: Purpose,
    folder: PathBuf,
    /// Folders first, each with whether it is a file.
    entries: Vec<(bool, String)>,
    /// A name in the folder, or a whole path.
    typed: String,
}

impl Browser {
    pub(super) fn new(purpose: Purpose, folder: &Path) -> Self {
        let mut browser =
            Self { purpose, folder: PathBuf::new(), entries: Vec::new(), typed: String::new() };
        browser.enter(folder);
        browser
    }

    /// The title, the button, and the extensions that are listed.
    fn wording(&self) -> (&'static str, &'static str, &'static [&'static str]) {
        match self.purpose {
            Purpose::Open => ("Open a scene or a recording", "Open", &["ron", "sqlite"]),
            Purpose::Import => ("Import a plan", "Open", PLANS),
            Purpose::Picture => ("Trace a picture", "Open", PICTURES),
            Purpose::SaveAs(_) => ("Save the scene", "Save", &["ron"]),
        }
    }

    fn enter(&mut self, folder: &Path) {
        let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.into());
        let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let listed = paths.filter(|path| path.is_dir() || is_one_of(path, self.wording().2));
        let named = listed
            .filter_map(|path| Some((!path.is_dir(), path.file_name()?.to_str()?.to_owned())));
        self.entries = named.filter(|(_, name)| !name.starts_with('.')).take(MAX_ENTRIES).collect();
        self.entries.sort_by_key(|(is_file, name)| (*is_file, name.to_lowercase()));
        self.folder = folder;
    }

    fn target(&self) -> PathBuf {
        let typed = self.typed.trim().trim_matches('"');
        let in_home =
            typed.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let path = in_home.unwrap_or_else(|| self.folder.join(typed));
        let is_saving = matches!(self.purpose, Purpose::SaveAs(_));
        if is_saving && !path.is_dir() && !is_one_of(&path, &["ron"]) {
            path.with_added_extension("ron")
        } else {
            path
        }
    }

    /// Gives the file once it is chosen.
    pub(super) fn show(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let (title, verb, _) = self.wording();
        ui.heading(title);
        ui.horizontal(|ui| {
            if let Some(parent) =
                self.folder.parent().map(PathBuf::from).filter(|_| ui.button("Up").clicked())
            {
                self.enter(&parent);
            }
            ui.add(egui::Label::new(self.folder.display().to_string()).truncate());
        });
        let mut chosen = self.listing(ui);
        let field = egui::TextEdit::singleline(&mut self.typed)
            .hint_text("name or path")
            .desired_width(f32::INFINITY);
        ui.add(field).request_focus();
        chosen |= ui.input(|input| input.key_pressed(Key::Enter));
        if matches!(self.purpose, Purpose::SaveAs(_)) && self.target().is_file() {
            ui.colored_label(
                theme::WARNING,
                "This file exists. What it holds is kept beside it, as a .bak file.",
            );
        }
        ui.horizontal(|ui| {
            chosen |= ui.button(verb).clicked();
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
        let target = chosen.then(|| self.target())?;
        if !target.is_dir() {
            return Some(target);
        }
        self.enter(&target);
        self.typed.clear();
        None
    }

    /// Says whether a file was chosen in it.
    fn listing(&mut self, ui: &mut Ui) -> bool {
        let mut clicked = None;
        let area = egui::ScrollArea::vertical().max_height(260.0).auto_shrink(false);
        area.show_rows(ui, ui.spacing().interact_size.y, self.entries.len(), |ui, rows| {
            for (is_file, name) in &self.entries[rows] {
                let label = if *is_file { name.clone() } else { format!("{name}/") };
                if ui.selectable_label(*name == self.typed, label).clicked() {
                    clicked = Some((*is_file, name.clone()));
                }
            }
        });
        match clicked {
            Some((true, name)) => return std::mem::replace(&mut self.typed, name.clone()) == name,
            Some((false, name)) => self.enter(&self.folder.join(name)),
            None => {}
        }
        false
    }
}
