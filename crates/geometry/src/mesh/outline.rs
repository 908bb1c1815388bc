//! The edges that a surface's triangulation must keep: walls, gates and joins, split where they meet.

use glam::DVec2;

use super::WIDEST_BODY;
use crate::buckets::Buckets;
use crate::{Line, Region, bounds};

/// Points nearer than this to an edge are on it.
pub const TOUCHING: f64 = 0.004;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Part of the wall with this index, with the walkable side on its left.
    Wall(u32),
    Gate(u32),
    Join(u32),
    /// The edge of furniture, with the walkable side on its left.
    Rim,
    /// Open ground across a narrow gap.
    Span,
}

impl Kind {
    /// Whether the surface goes on beyond such an edge.
    pub fn is_inner(self) -> bool {
        matches!(self, Self::Gate(_) | Self::Span)
    }

    /// Whether it has cells on both sides.
    pub fn has_far_side(self) -> bool {
        self.is_inner() || self == Self::Rim
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub line: Line,
    pub kind: Kind,
}

pub struct Outline {
    pub edges: Vec<Edge>,
    /// The whole walls that `Kind::Wall` refers to.
    pub walls: Vec<Line>,
}

impl Outline {
    /// The boundary of `region`, less the `joins` that lie along it.
    pub fn new(region: &Region, origin: DVec2, joins: &[(u32, Line)]) -> Self {
        let mut outline = Self { edges: Vec::new(), walls: Vec::new() };
        for edge in region.edges() {
            let line = Line::new(edge.a - origin, edge.b - origin);
            let ends = joins.iter().flat_map(|(_, join)| [join.a, join.b]);
            for line in split(line, ends.filter(|&end| line.distance(end) < TOUCHING).collect()) {
                outline.add_boundary(line, joins);
            }
        }
        outline
    }

    fn add_boundary(&mut self, line: Line, joins: &[(u32, Line)]) {
        let lies_on = |join: &Line| join.distance(line.a).max(join.distance(line.b)) < TOUCHING;
        let kind = match joins.iter().find(|(_, join)| lies_on(join)) {
            Some(&(index, _)) => Kind::Join(index),
            None => {
                self.walls.push(line);
                Kind::Wall(self.walls.len() as u32 - 1)
            }
        };
        self.edges.push(Edge { line, kind });
    }

    /// Adds the parts of `lines` that cross walkable ground.
    pub fn add_inner(&mut self, lines: &[Edge], spacing: f64, is_walkable: impl Fn(DVec2) -> bool) {
        let boxes = self.edges.iter().map(|edge| edge.line.bounds());
        let all = bounds::of_boxes(boxes);
        let Some((least, most)) = all.filter(|_| !lines.is_empty()) else { return };
        let mut buckets = self.buckets(spacing);
        for &new in lines {
            let ((low, high), margin) = (new.line.bounds(), 4.0 * TOUCHING);
            let (low, high) = (low.max(least) - margin, high.min(most) + margin);
            let mut near: Vec<_> = buckets.within(low, high).collect();
            near.sort_unstable();
            near.dedup();
            let known = self.edges.len();
            self.add_crossing(new, &near, &is_walkable);
            for (index, edge) in self.edges.iter().enumerate().skip(known) {
                buckets.insert(index, edge.line.bounds());
            }
        }
    }

    /// `near` has, in order, every edge that the line may touch.
    fn add_crossing(
        &mut self,
        Edge { line: new, kind }: Edge,
        near: &[usize],
        is_walkable: impl Fn(DVec2) -> bool,
    ) {
        let known = self.edges.len();
        // Lengthened a little, so that an end that all but touches an edge meets it.
        let overshoot = (new.b - new.a).normalize_or_zero() * TOUCHING;
        let (exact, new) = (new, Line::new(new.a - overshoot, new.b + overshoot));
        let mut cuts = Vec::new();
        let mut meetings = Vec::new();
        for &index in near {
            let edge = &self.edges[index];
            let ends = [edge.line.a, edge.line.b];
            if let Some(&end) = ends.iter().find(|&&end| new.distance(end) < TOUCHING) {
                meetings.push(end);
            } else if let Some(fraction) = edge.line.crossing(new) {
                meetings.push(edge.line.at(fraction));
                cuts.push((index, edge.line.at(fraction)));
            }
        }
        self.cut(cuts);
        let is_free = |end: &DVec2| meetings.iter().all(|at| at.distance(*end) > 3.0 * TOUCHING);
        // The next edge of a rim starts where this one ends.
        let ends = if kind == Kind::Rim { [exact.a, exact.b] } else { [new.a, new.b] };
        let free_ends: Vec<DVec2> = ends.into_iter().filter(is_free).collect();
        meetings.extend(free_ends);
        for line in chain(new, meetings) {
            let middle = line.at(0.5);
            let mut edges =
                near.iter().map(|&index| &self.edges[index]).chain(&self.edges[known..]);
            let on_an_edge = edges.any(|edge| edge.line.distance(middle) < TOUCHING);
            if is_walkable(middle) && !on_an_edge {
                self.edges.push(Edge { line, kind });
            }
        }
    }

    /// Splits edges into equal parts no longer than `spacing`.
    pub fn subdivide(&mut self, spacing: f64) {
        let cuts = self.edges.iter().enumerate().flat_map(|(index, edge)| {
            let parts = (edge.line.length() / spacing - 1e-6).ceil() as u32;
            (1..parts).map(move |part| (index, edge.line.at(f64::from(part) / f64::from(parts))))
        });
        self.cut(cuts.collect());
    }

    /// Puts a vertex opposite each of `corners` across a narrow gap, so that an edge spans the gap.
    pub fn mark_narrow_gaps(&mut self, corners: &[DVec2], spacing: f64) {
        let buckets = self.buckets(spacing / 3.0);
        let mut cuts = Vec::new();
        for &corner in corners {
            for index in buckets.near(corner, WIDEST_BODY) {
                let Edge { line, kind } = self.edges[index];
                let opposite = line.closest(corner);
                let faces_it = matches!(kind, Kind::Gate(_)) || line.side(corner) > 0.0;
                let is_new = opposite.distance(line.a).min(opposite.distance(line.b)) > 0.03;
                if faces_it && is_new && opposite.distance(corner) < WIDEST_BODY {
                    cuts.push((index, opposite));
                }
            }
        }
        self.cut(cuts);
    }

    /// Lines from `corners` across those narrow gaps that a gate runs into. Left to itself, the
    /// triangulation would go by the gate, and lose the width that the gap has while it is open.
    pub fn spans_past_gates(&self, corners: &[DVec2], spacing: f64) -> Vec<Edge> {
        let buckets = self.buckets(spacing);
        let mut spans = Vec::new();
        for &corner in corners {
            let near = buckets.near(corner, WIDEST_BODY).map(|index| self.edges[index]);
            let (gates, walls): (Vec<_>, Vec<_>) = near.partition(|edge| edge.kind.is_inner());
            for wall in walls.iter().filter(|wall| wall.line.side(corner) > 0.0) {
                let line = Line::new(corner, wall.line.closest(corner));
                let (middle, radius) = (line.at(0.5), line.length() / 2.0 - TOUCHING);
                let runs_in = |gate: &Edge| {
                    let ends = [gate.line.a, gate.line.b];
                    ends.iter().any(|end| end.distance(middle) < radius)
                        || gate.line.crossing(line).is_some()
                            && ends.iter().all(|&end| line.distance(end) > TOUCHING)
                };
                if line.length() < WIDEST_BODY
                    && gates.iter().any(runs_in)
                    && walls.iter().all(|wall| wall.line.distance(middle) > radius)
                {
                    spans.push(Edge { line, kind: Kind::Span });
                }
            }
        }
        spans
    }

    pub fn buckets(&self, size: f64) -> Buckets {
        let mut buckets = Buckets::new(size);
        for (index, edge) in self.edges.iter().enumerate() {
            buckets.insert(index, edge.line.bounds());
        }
        buckets
    }

    /// Splits edges at points on them. Joins stay whole, to match the other surface's.
    fn cut(&mut self, mut cuts: Vec<(usize, DVec2)>) {
        cuts.sort_by_key(|&(index, _)| index);
        for on_one_edge in cuts.chunk_by(|a, b| a.0 == b.0) {
            let index = on_one_edge[0].0;
            let Edge { line, kind } = self.edges[index];
            if !matches!(kind, Kind::Join(_)) {
                let parts = split(line, on_one_edge.iter().map(|&(_, at)| at).collect());
                self.edges[index].line = parts[0];
                self.edges.extend(parts[1..].iter().map(|&line| Edge { line, kind }));
            }
        }
    }
}

/// The parts of `line` between its ends and `points`; never none.
fn split(line: Line, mut points: Vec<DVec2>) -> Vec<Line> {
    points.retain(|point| point.distance(line.a).min(point.distance(line.b)) > TOUCHING);
    if points.is_empty() {
        return vec![line];
    }
    points.extend([line.a, line.b]);
    chain(line, points)
}

/// Lines from each of `points` to the next, in their order along `line`.
fn chain(line: Line, mut points: Vec<DVec2>) -> Vec<Line> {
    points.sort_by(|&a, &b| line.closest_fraction(a).total_cmp(&line.closest_fraction(b)));
    points.dedup_by(|a, b| a.distance(*b) < TOUCHING / 2.0);
    points.windows(2).map(|pair| Line::new(pair[0], pair[1])).collect()
}
