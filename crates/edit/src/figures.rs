//! What a syntax tree puts on the plan: every shape, line and point, whichever field holds it.

use std::path::Path;

use glam::DVec2;
use throng_document::probe::Form;
use throng_document::{Kind, Node, recover};
use throng_geometry::{Line, Region, bounds, ring};
use throng_model::shape::Shape;
use throng_scene::checker::Checker;
use throng_scene::names::Names;

use super::Probe;
use super::storeys::Storeys;
use super::things::thing_of;

/// The item indices that lead to a value of the syntax tree.
pub type Trail = Vec<usize>;

/// One shape, line or set of points.
#[derive(Clone, Debug)]
pub struct Figure {
    /// What is selected, moved and deleted with it: an exit, a group, an obstacle.
    pub thing: Trail,
    /// The list that holds that thing, such as `exits` or `obstacles`.
    pub kind: String,
    pub label: String,
    /// The value itself.
    pub trail: Trail,
    /// A stair is on two floors.
    pub floors: Vec<usize>,
    pub outline: Outline,
    /// The points that can be dragged, each with its trail.
    pub corners: Vec<(Trail, DVec2)>,
    /// What other things snap to: its edges, or the line that a wall is built along.
    pub guides: Vec<Line>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outline {
    /// Empty if the shape is not valid; its corners are then all that there is to draw.
    Area(Region),
    Path,
    Points,
}

impl Figure {
    pub fn bounds(&self) -> Option<(DVec2, DVec2)> {
        let boxes = self.guides.iter().copied().map(Line::bounds);
        bounds::of_boxes(boxes)
    }

    /// How readily a click at `at` picks it, the least first: lines and points, then small areas.
    pub fn claim(&self, at: DVec2, reach: f64) -> Option<f64> {
        let near = || self.guides.iter().any(|edge| edge.distance(at) <= reach);
        match &self.outline {
            Outline::Area(region) if !region.is_empty() => {
                (region.contains(at) || near()).then(|| region.area())
            }
            Outline::Points => near().then_some(-1.0),
            _ => near().then_some(0.0),
        }
    }
}

/// All figures, in the order of the syntax tree. `folder` is what `File(…)` is relative to.
pub fn figures(root: &Node, folder: &Path) -> Vec<Figure> {
    let mut finder = Finder {
        root,
        storeys: Storeys::of(root),
        checker: Checker::new(Names::default(), folder),
        found: Vec::new(),
    };
    finder.search(root, &mut Vec::new(), &[0]);
    finder.found
}

struct Finder<'a> {
    root: &'a Node,
    storeys: Storeys,
    checker: Checker,
    found: Vec<Figure>,
}

impl Finder<'_> {
    fn search(&mut self, node: &Node, trail: &mut Trail, floors: &[usize]) {
        let floors = &self.floors_of(node, trail).unwrap_or_else(|| floors.into());
        if let Some(shape) =
            shape_of(node).filter(|_| Probe::new(self.root, trail).form().is_some_and(is_shape))
        {
            let region = self.checker.region("", &shape);
            return self.add(trail, floors, Outline::Area(region), points_within(node, trail));
        }
        let corners = own_points(self.root, node, trail);
        if !corners.is_empty() {
            let outline = self.outline_of(node, trail, &corners);
            self.add(trail, floors, outline, corners);
        }
        for (index, item) in node.items.iter().enumerate() {
            if item.is_group() && item.as_point().is_none() {
                trail.push(index);
                self.search(item, trail, floors);
                trail.pop();
            }
        }
    }

    fn outline_of(&self, node: &Node, trail: &[usize], corners: &[(Trail, DVec2)]) -> Outline {
        let owner = trail.split_last().and_then(|(_, owner)| self.root.at(owner));
        let width = node.field("width").and_then(Node::as_number);
        match (corners, width) {
            ([_], _) => Outline::Points,
            // `At` lists people, and any other list of points is a line through them.
            _ if owner.is_some_and(|owner| owner.is_keyword("At")) => Outline::Points,
            (&[(_, a), (_, b)], Some(width)) if width.max(a.distance(b)) < 1e4 => {
                let aside = (b - a).normalize_or_zero().perp() * width / 2.0;
                Outline::Area(Region::from_ring(ring::strip(Line::new(a, b), aside)))
            }
            _ => Outline::Path,
        }
    }

    fn floors_of(&self, node: &Node, trail: &[usize]) -> Option<Vec<usize>> {
        if let &[list, index] = trail
            && self.root.position("floors") == Some(list)
        {
            return Some(vec![index]);
        }
        Some(self.storeys.named_by(node)).filter(|floors| !floors.is_empty())
    }

    fn add(
        &mut self,
        trail: &[usize],
        floors: &[usize],
        outline: Outline,
        corners: Vec<(Trail, DVec2)>,
    ) {
        let thing = thing_of(self.root, trail);
        let mut owners = (1..=thing.len()).rev().filter_map(|depth| self.root.at(&thing[..depth]));
        let is_wall = self.root.at(trail).is_some_and(|node| node.is_keyword("Wall"));
        let guides = match &outline {
            Outline::Area(region) if !region.is_empty() && !is_wall => region.edges().collect(),
            Outline::Points => corners.iter().map(|&(_, at)| Line::new(at, at)).collect(),
            _ => corners.array_windows().map(|[a, b]| Line::new(a.1, b.1)).collect(),
        };
        self.found.push(Figure {
            guides,
            label: self.root.at(&thing).and_then(Node::name).unwrap_or_default().into(),
            kind: owners.find_map(Node::key).unwrap_or_default().to_lowercase(),
            thing,
            trail: trail.into(),
            floors: floors.into(),
            outline,
            corners,
        });
    }
}

pub(super) fn shape_of(node: &Node) -> Option<Shape> {
    let tagged = node.kind == Kind::Round && !node.word.is_empty() && !node.has_fields();
    let recovered = tagged.then(|| recover(&mut node.clone()))?;
    recovered.value.filter(|_| recovered.diagnostics.is_empty())
}

pub(super) fn is_shape(form: Form) -> bool {
    matches!(form, Form::Enum(keywords) if keywords.contains(&"Wkt"))
}

/// The items of a value that are points of the plan, and not merely pairs of numbers.
fn own_points(root: &Node, node: &Node, trail: &[usize]) -> Vec<(Trail, DVec2)> {
    let pairs = node.items.iter().enumerate();
    let mut pairs: Vec<_> = pairs
        .filter_map(|(index, item)| Some(([trail, &[index]].concat(), item.as_point()?)))
        .collect();
    pairs.retain(|(trail, _)| Probe::new(root, trail).form() == Some(Form::Point));
    pairs
}

pub(super) fn points_within(node: &Node, trail: &[usize]) -> Vec<(Trail, DVec2)> {
    if let Some(at) = node.as_point() {
        return vec![(trail.into(), at)];
    }
    let items = node.items.iter().enumerate();
    items.flat_map(|(index, item)| points_within(item, &[trail, &[index]].concat())).collect()
}
