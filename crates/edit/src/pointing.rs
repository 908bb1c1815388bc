//! What a press, a drag and a release do to the editor's state.

use glam::DVec2;
use throng_geometry::Line;

use super::figures::Figure;
use super::handles::{Handle, handles, split_edge};
use super::snap::{Snapped, snap};
use super::tools::Gesture;
use super::{EditorState, things};

/// The pointer, in metres.
#[derive(Clone, Copy, Debug)]
pub struct Pointer {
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
pub enum Grip {
    /// A tool's next point.
    Pen,
    Handle(Handle),
    /// The selection as it was, and the corner of it that snaps.
    Things(Vec<Figure>, DVec2),
    /// A box that selects what it holds.
    Band,
}

impl EditorState {
    /// What is held, and where it was taken.
    pub fn held(&self) -> Option<(&Grip, DVec2)> {
        self.held.as_ref().map(|(grip, from, _)| (grip, *from))
    }

    pub fn is_dragging(&self) -> bool {
        self.held.as_ref().is_some_and(|&(_, _, moved)| moved)
    }

    /// Where `at` lands. Nothing snaps to what is being dragged.
    pub fn landing(&mut self, at: DVec2, pointer: Pointer) -> Snapped {
        if !pointer.snaps {
            return Snapped { at: (at * 1e3).round() / 1e3, caught: false };
        }
        let all = self.figures();
        let is_dragged = |figure: &Figure| self.tool.is_none() && self.is_selected(figure);
        let guides = all.iter().filter(|figure| self.shows(figure) && !is_dragged(figure));
        let own = self.sketch.iter().map(|&at| Line::new(at, at));
        snap(
            at,
            guides.flat_map(|figure| figure.guides.iter().copied()).chain(own),
            pointer.reach,
            pointer.grid,
        )
    }

    /// The nearest handle within reach, and its figure. Only a thing selected alone has handles.
    fn handle_at(&mut self, pointer: Pointer) -> Option<(Figure, Handle)> {
        let mut chosen = self.chosen();
        chosen.retain(|figure| {
            self.shows(figure) && self.selection.len() == 1 && self.tool.is_none()
        });
        let distance = |(_, handle): &(_, Handle)| handle.at.distance(pointer.at);
        let of = |figure| {
            handles(self.document.root(), figure, pointer.reach)
                .into_iter()
                .map(move |handle| (figure, handle))
        };
        let near = chosen.iter().flat_map(of).filter(|found| distance(found) <= pointer.reach);
        let (figure, handle) = near.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        Some((figure.clone(), handle))
    }

    /// Removes the corner under the pointer, or adds one in the middle of an edge.
    pub fn toggle_corner(&mut self, pointer: Pointer) {
        if let Some((figure, handle)) = self.handle_at(pointer).filter(|_| self.held.is_none()) {
            self.document.edit(|root| handle.toggle_corner(root, &figure));
        }
    }

    pub fn press(&mut self, pointer: Pointer) {
        self.document.commit();
        let grip = match self.handle_at(pointer).filter(|_| !pointer.adds) {
            Some((figure, middle)) if middle.is_middle() => Grip::Handle(
                split_edge(self.document.change(), &figure, middle.at).unwrap_or(middle),
            ),
            Some((_, handle)) => Grip::Handle(handle),
            None if self.tool.is_some() => Grip::Pen,
            None => self.take_things(pointer),
        };
        self.held = Some((grip, pointer.at, false));
    }

    fn take_things(&mut self, pointer: Pointer) -> Grip {
        let all = self.figures();
        let claims = all.iter().filter(|figure| self.shows(figure));
        let claims =
            claims.filter_map(|figure| Some((figure, figure.claim(pointer.at, pointer.reach)?)));
        let hit = claims.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(figure, _)| figure);
        let was_selected = hit.is_some_and(|figure| self.is_selected(figure));
        if !pointer.adds && !was_selected {
            self.selection.clear();
        }
        // The ground is under everything, so a drag on it draws a band unless it is already selected.
        let Some(figure) = hit.filter(|figure| was_selected || figure.kind != "walkable") else {
            self.selection.extend(hit.map(|figure| figure.thing.clone()));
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

    pub fn drag(&mut self, pointer: Pointer) {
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
            Grip::Handle(handle) => {
                let to = self.landing(pointer.at, pointer).at;
                handle.drag(self.document.change(), to);
            }
            Grip::Things(figures, anchor) => {
                let offset = self.landing(*anchor + pointer.at - from, pointer).at - *anchor;
                things::shift(self.document.change(), figures, offset);
            }
            Grip::Band => {}
        }
        self.held = Some((grip, from, moved || leaves));
    }

    pub fn release(&mut self, pointer: Pointer) {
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
}
