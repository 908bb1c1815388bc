//! The drawing board: a document, what is selected in it, and what the pointer is doing.

use std::sync::Arc;

use bevy::math::DVec2;

use super::Document;
use super::figures::{Figure, Trail, figures};
use super::snap::{Snapped, snap};
use super::things::{self, floor_names};
use super::tools::{Gesture, RULER, Tool};
use crate::geometry::Line;

/// The pointer, in metres.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pointer {
    pub at: DVec2,
    /// How near counts as on something.
    pub reach: f64,
    /// The grid's spacing.
    pub grid: f64,
    pub snaps: bool,
    /// Whether a click adds to the selection.
    pub adds: bool,
}

/// What a press has taken hold of.
#[derive(Clone, Debug)]
pub(crate) enum Grip {
    /// A tool's next point.
    Pen,
    Corner(Trail),
    /// The selection as it was, and the corner of it that snaps.
    Things(Vec<Figure>, DVec2),
    /// A box that selects what it holds.
    Band,
}

#[derive(Debug)]
pub(crate) struct Board {
    pub document: Document,
    pub floor: usize,
    pub selection: Vec<Trail>,
    tool: Option<&'static Tool>,
    /// The points drawn so far with the tool.
    sketch: Vec<DVec2>,
    /// The grip, where the press was, and whether the pointer has left that spot.
    held: Option<(Grip, DVec2, bool)>,
    /// The line last drawn with the ruler, for the taking.
    pub measured: Option<Line>,
    found: Option<(u64, Arc<[Figure]>)>,
}

impl Board {
    pub(crate) fn new(document: Document) -> Self {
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
    pub(crate) fn figures(&mut self) -> Arc<[Figure]> {
        let (root, revision) = (self.document.root(), self.document.revision());
        self.found.take_if(|(known, _)| *known != revision);
        self.floor = self.floor.min(floor_names(root).len().saturating_sub(1));
        self.selection.retain(|thing| root.at(thing).is_some());
        self.found
            .get_or_insert_with(|| (revision, figures(root, self.document.folder()).into()))
            .1
            .clone()
    }

    pub(crate) fn shows(&self, figure: &Figure) -> bool {
        figure.floors.contains(&self.floor)
    }

    pub(crate) fn is_selected(&self, figure: &Figure) -> bool {
        self.selection.contains(&figure.thing)
    }

    pub(crate) fn tool(&self) -> Option<&'static Tool> {
        self.tool
    }

    /// With no tool, the pointer selects.
    pub(crate) fn take_up(&mut self, tool: Option<&'static Tool>) {
        (self.tool, self.held) = (tool, None);
        self.sketch.clear();
    }

    pub(crate) fn sketch(&self) -> &[DVec2] {
        &self.sketch
    }

    /// What is held, and where it was taken.
    pub(crate) fn held(&self) -> Option<(&Grip, DVec2)> {
        self.held.as_ref().map(|(grip, from, _)| (grip, *from))
    }

    pub(crate) fn is_dragging(&self) -> bool {
        self.held.as_ref().is_some_and(|&(_, _, moved)| moved)
    }

    /// Where `at` lands. Nothing snaps to what is being dragged.
    pub(crate) fn landing(&mut self, at: DVec2, pointer: Pointer) -> Snapped {
        if !pointer.snaps {
            return Snapped {
                at: (at * 1e3).round() / 1e3,
                caught: false,
            };
        }
        let all = self.figures();
        let is_dragged = |figure: &Figure| self.tool.is_none() && self.is_selected(figure);
        let guides = all
            .iter()
            .filter(|figure| self.shows(figure) && !is_dragged(figure));
        let own = self.sketch.iter().map(|&at| Line::new(at, at));
        snap(
            at,
            guides
                .flat_map(|figure| figure.guides.iter().copied())
                .chain(own),
            pointer.reach,
            pointer.grid,
        )
    }

    /// The nearest corner of the selection within reach, and its figure.
    fn corner_at(&mut self, pointer: Pointer) -> Option<(Figure, Trail)> {
        let all = self.figures();
        let chosen = all
            .iter()
            .filter(|figure| self.shows(figure) && self.is_selected(figure));
        let corners = chosen.flat_map(|figure| {
            figure
                .corners
                .iter()
                .map(move |(trail, at)| (figure, trail, at.distance(pointer.at)))
        });
        let (figure, trail, _) = corners
            .filter(|corner| corner.2 <= pointer.reach)
            .min_by(|a, b| a.2.total_cmp(&b.2))?;
        Some((figure.clone(), trail.clone()))
    }

    pub(crate) fn press(&mut self, pointer: Pointer) {
        self.document.commit();
        let grip = match self.tool {
            Some(_) => Grip::Pen,
            None => self
                .take_handle(pointer)
                .map_or_else(|| self.take_things(pointer), Grip::Corner),
        };
        self.held = Some((grip, pointer.at, false));
    }

    /// A corner, or the middle of an edge, which becomes a corner.
    fn take_handle(&mut self, pointer: Pointer) -> Option<Trail> {
        if self.selection.len() != 1 || pointer.adds {
            return None;
        }
        if self.corner_at(pointer).is_none() {
            let all = self.figures();
            let mut chosen = all
                .iter()
                .filter(|figure| self.shows(figure) && self.is_selected(figure));
            let (figure, middle) = chosen.find_map(|figure| {
                let middles = things::middles(self.document.root(), figure, pointer.reach);
                Some((
                    figure,
                    middles
                        .into_iter()
                        .find(|middle| middle.distance(pointer.at) <= pointer.reach)?,
                ))
            })?;
            things::split_edge(self.document.change(), figure, middle);
        }
        self.corner_at(pointer).map(|(_, corner)| corner)
    }

    fn take_things(&mut self, pointer: Pointer) -> Grip {
        let all = self.figures();
        let claims = all.iter().filter(|figure| self.shows(figure));
        let claims =
            claims.filter_map(|figure| Some((figure, figure.claim(pointer.at, pointer.reach)?)));
        let hit = claims
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(figure, _)| figure);
        let was_selected = hit.is_some_and(|figure| self.is_selected(figure));
        if !pointer.adds && !was_selected {
            self.selection.clear();
        }
        // The ground is under everything, so a drag on it draws a band unless it is already selected.
        let Some(figure) = hit.filter(|figure| was_selected || figure.kind != "walkable") else {
            self.selection
                .extend(hit.map(|figure| figure.thing.clone()));
            return Grip::Band;
        };
        match (was_selected, pointer.adds) {
            (false, _) => self.selection.push(figure.thing.clone()),
            (true, true) => self.selection.retain(|thing| *thing != figure.thing),
            (true, false) => {}
        }
        let corners = figure
            .guides
            .iter()
            .flat_map(|guide| [guide.a, guide.b])
            .filter(|_| figure.corners.is_empty());
        let corners = corners.chain(figure.corners.iter().map(|&(_, at)| at));
        let anchor =
            corners.min_by(|a, b| a.distance(pointer.at).total_cmp(&b.distance(pointer.at)));
        Grip::Things(self.chosen(), anchor.unwrap_or(pointer.at))
    }

    fn chosen(&mut self) -> Vec<Figure> {
        self.figures()
            .iter()
            .filter(|figure| self.is_selected(figure))
            .cloned()
            .collect()
    }

    pub(crate) fn drag(&mut self, pointer: Pointer) {
        let Some((grip, from, moved)) = self.held.take() else {
            return;
        };
        let leaves = !moved && from.distance(pointer.at) > pointer.reach / 2.0;
        match &grip {
            Grip::Pen
                if leaves
                    && self.sketch.is_empty()
                    && self.tool.is_some_and(|tool| tool.gesture != Gesture::Point) =>
            {
                let first = self.landing(from, pointer).at;
                self.sketch.push(first);
                return self.held = Some((grip, from, true));
            }
            // After the first click, a slip of the hand is still a click.
            Grip::Pen => return self.held = Some((grip, from, moved)),
            _ if !leaves && !moved => {}
            Grip::Corner(corner) => {
                let to = self.landing(pointer.at, pointer).at;
                things::move_corner(self.document.change(), corner, to);
            }
            Grip::Things(figures, anchor) => {
                let offset = self.landing(*anchor + pointer.at - from, pointer).at - *anchor;
                things::shift(self.document.change(), figures, offset);
            }
            Grip::Band => {}
        }
        self.held = Some((grip, from, moved || leaves));
    }

    pub(crate) fn release(&mut self, pointer: Pointer) {
        self.drag(pointer);
        match self.held.take() {
            Some((Grip::Pen, _, dragged)) => self.add_point(pointer, dragged),
            Some((Grip::Band, from, true)) => {
                let (low, high) = Line::new(from, pointer.at).bounds();
                let within =
                    |(from, to): (DVec2, DVec2)| from.cmpge(low).all() && to.cmple(high).all();
                let all = self.figures();
                let caught = all
                    .iter()
                    .filter(|figure| self.shows(figure) && figure.bounds().is_some_and(within));
                let mut things: Vec<_> = caught.map(|figure| figure.thing.clone()).collect();
                things.extend(self.selection.drain(..).filter(|_| pointer.adds));
                things.sort_unstable();
                things.dedup();
                self.selection = things;
            }
            _ => self.document.commit(),
        }
    }

    fn add_point(&mut self, pointer: Pointer, dragged: bool) {
        let Some(tool) = self.tool else { return };
        let at = self.landing(pointer.at, pointer).at;
        let is_at = |point: Option<&DVec2>| {
            point.is_some_and(|point| point.distance(at) <= pointer.reach / 2.0)
        };
        let (repeats, comes_round) = (is_at(self.sketch.last()), is_at(self.sketch.first()));
        if !repeats && (!comes_round || tool.gesture == Gesture::Path) {
            self.sketch.push(at);
        }
        let is_whole = match tool.gesture {
            Gesture::Point => true,
            Gesture::Line | Gesture::Circle => self.sketch.len() == 2,
            Gesture::Area | Gesture::Path => repeats || comes_round,
        };
        if dragged || is_whole {
            self.finish();
        }
    }

    /// Adds what has been sketched.
    pub(crate) fn finish(&mut self) {
        let (points, floor) = (std::mem::take(&mut self.sketch), self.floor);
        match (self.tool, &points[..]) {
            (Some(tool), &[a, b]) if *tool == RULER => self.measured = Some(Line::new(a, b)),
            (Some(tool), [_, ..]) => {
                let folder = self.document.folder().to_owned();
                self.selection = Vec::from_iter(
                    self.document
                        .edit(|root| tool.apply(root, floor, &points, &folder)),
                );
            }
            _ => {}
        }
    }

    /// Backs out one step: the drag, the sketch, the tool, the selection.
    pub(crate) fn cancel(&mut self) {
        if self.held.take().is_some() {
            self.document.change_afresh();
            self.document.commit();
            self.sketch.clear();
        } else if std::mem::take(&mut self.sketch).is_empty() && self.tool.take().is_none() {
            self.selection.clear();
        }
    }

    pub(crate) fn remove_corner(&mut self, pointer: Pointer) {
        if let Some((figure, corner)) = self.corner_at(pointer).filter(|_| self.held.is_none()) {
            self.document
                .edit(|root| things::remove_corner(root, &figure, &corner));
        }
    }

    /// Takes back the last point of a sketch, or else deletes the selection.
    pub(crate) fn delete(&mut self) {
        if self.held.is_none() && self.sketch.pop().is_none() {
            let things = std::mem::take(&mut self.selection);
            self.document.edit(|root| things::delete(root, &things));
        }
    }

    pub(crate) fn duplicate(&mut self, offset: DVec2) {
        let folder = self.document.folder().to_owned();
        self.held = None;
        self.selection = self
            .document
            .edit(|root| things::duplicate(root, &self.selection, offset, &folder));
    }

    pub(crate) fn nudge(&mut self, offset: DVec2) {
        let chosen = self.chosen();
        self.document
            .edit(|root| things::shift(root, &chosen, offset));
    }

    /// Undoes or redoes. Trails may then lead elsewhere, so nothing stays selected.
    pub(crate) fn travel(&mut self, step: fn(&mut Document)) {
        self.take_up(self.tool);
        self.selection.clear();
        step(&mut self.document);
    }
}
