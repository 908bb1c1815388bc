//! The editor's state: a document, the tool in hand and what is selected.

use std::sync::Arc;

use glam::DVec2;
use throng_geometry::Line;

use super::figures::{Figure, Trail, figures};
use super::pointing::Grip;
use super::storeys::floor_names;
use super::tools::{RULER, Tool};
use super::{Document, things};

#[derive(Debug)]
pub struct EditorState {
    pub document: Document,
    pub floor: usize,
    pub selection: Vec<Trail>,
    pub(super) tool: Option<&'static Tool>,
    /// The points drawn so far with the tool.
    pub(super) sketch: Vec<DVec2>,
    /// The grip, where the press was, and whether the pointer has left that spot.
    pub(super) held: Option<(Grip, DVec2, bool)>,
    /// The line last drawn with the ruler, for the taking.
    pub measured: Option<Line>,
    found: Option<(u64, Arc<[Figure]>)>,
}

impl EditorState {
    pub fn new(document: Document) -> Self {
        Self {
            document,
            floor: 0,
            selection: Vec::new(),
            tool: None,
            sketch: Vec::new(),
            held: None,
            measured: None,
            found: None,
        }
    }

    /// The figures of all floors.
    pub fn figures(&mut self) -> Arc<[Figure]> {
        let (root, revision) = (self.document.root(), self.document.revision());
        self.found.take_if(|(known, _)| *known != revision);
        self.floor = self.floor.min(floor_names(root).len().saturating_sub(1));
        self.selection.retain(|thing| root.at(thing).is_some());
        self.found
            .get_or_insert_with(|| (revision, figures(root, self.document.folder()).into()))
            .1
            .clone()
    }

    pub fn shows(&self, figure: &Figure) -> bool {
        figure.floors.contains(&self.floor)
    }

    pub fn is_selected(&self, figure: &Figure) -> bool {
        self.selection.contains(&figure.thing)
    }

    pub fn tool(&self) -> Option<&'static Tool> {
        self.tool
    }

    /// With no tool, the pointer selects.
    pub fn take_up(&mut self, tool: Option<&'static Tool>) {
        (self.tool, self.held) = (tool, None);
        self.sketch.clear();
    }

    pub fn sketch(&self) -> &[DVec2] {
        &self.sketch
    }

    pub(super) fn chosen(&mut self) -> Vec<Figure> {
        self.figures().iter().filter(|figure| self.is_selected(figure)).cloned().collect()
    }

    /// Adds what has been sketched.
    pub fn finish(&mut self) {
        let (points, floor) = (std::mem::take(&mut self.sketch), self.floor);
        match (self.tool, &points[..]) {
            (Some(tool), &[a, b]) if *tool == RULER => self.measured = Some(Line::new(a, b)),
            (Some(tool), [_, ..]) => {
                let folder = self.document.folder().to_owned();
                self.selection = Vec::from_iter(
                    self.document.edit(|root| tool.apply(root, floor, &points, &folder)),
                );
            }
            _ => {}
        }
    }

    /// Backs out one step: the drag, the sketch, the tool, the selection.
    pub fn cancel(&mut self) {
        if self.held.take().is_some() {
            self.document.change_afresh();
            self.document.commit();
            self.sketch.clear();
        } else if std::mem::take(&mut self.sketch).is_empty() && self.tool.take().is_none() {
            self.selection.clear();
        }
    }

    /// Takes back the last point of a sketch, or else deletes the selection.
    pub fn delete(&mut self) {
        if self.held.is_none() && self.sketch.pop().is_none() {
            let things = std::mem::take(&mut self.selection);
            self.document.edit(|root| things::delete(root, &things));
        }
    }

    pub fn duplicate(&mut self, offset: DVec2) {
        let folder = self.document.folder().to_owned();
        self.held = None;
        self.selection =
            self.document.edit(|root| things::duplicate(root, &self.selection, offset, &folder));
    }

    pub fn nudge(&mut self, offset: DVec2) {
        self.held = None;
        let chosen = self.chosen();
        self.document.edit(|root| things::shift(root, &chosen, offset));
    }

    /// Undoes or redoes. Trails may then lead elsewhere, so nothing stays selected.
    pub fn travel(&mut self, step: fn(&mut Document)) {
        self.take_up(self.tool);
        self.selection.clear();
        step(&mut self.document);
    }
}
