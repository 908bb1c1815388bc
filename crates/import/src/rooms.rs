//! Rooms from loose wall lines: bridge the gaps, find what they enclose, and leave out the masonry.

use glam::DVec2;
use i_overlay::mesh::float::outline::offset::OutlineOffset;
use i_overlay::mesh::float::style::{LineJoin, OutlineStyle};
use throng_geometry::buckets::Buckets;
use throng_geometry::slips::without_slips;
use throng_geometry::{Line, Region, ring};

use super::Report;
use super::drawing::{SAME_CORNER, Stroke, place};

/// A line has no thickness, and a wall needs some. In metres, as are the rest.
const WALL_THICKNESS: f64 = 0.01;
/// The widest opening in an outer wall that does not let the outside in.
const WIDEST_DOORWAY: f64 = 3.0;
/// Any enclosed space narrower than this is the inside of a wall.
const NARROWEST_ROOM: f64 = 0.6;
/// Any smaller, in square metres, is a pillar or a shaft, unless it has a door.
const SMALLEST_ROOM: f64 = 2.0;
const BUCKET: f64 = 2.0;
/// Bounds the work where lines are piled on each other.
const MAX_NEARBY: usize = 2000;
const MAX_LENGTH: f64 = 1e6;

/// Wall lines that can be searched by place.
pub(super) struct Walls {
    lines: Vec<Line>,
    buckets: Buckets,
    gap: f64,
}

impl Walls {
    /// Takes in `strokes`, and a bridge from each loose end to any wall within `gap`.
    pub(super) fn new(strokes: &[Stroke], gap: f64, report: &mut Report) -> Result<Self, String> {
        let lines = || strokes.iter().flat_map(Stroke::edges);
        if lines().map(Line::length).sum::<f64>() > MAX_LENGTH {
            return Err(format!(
                "its walls are more than {} km long; check `--units`",
                MAX_LENGTH / 1e3
            ));
        }
        let mut walls = Self { lines: Vec::new(), buckets: Buckets::new(BUCKET), gap };
        lines().for_each(|line| walls.add(line));
        let mut first = 0;
        for stroke in strokes {
            let (ends, own) = (stroke.ends(), first..first + stroke.corners.len() - 1);
            first = own.end;
            for (end, edge) in [(ends.a, own.start), (ends.b, own.end - 1)] {
                let nearest = walls.nearest(end, |other| other != edge);
                if let Some(to) = nearest.filter(|to| to.distance(end) >= SAME_CORNER) {
                    let width = to.distance(end);
                    report.recovered(format!(
                        "{}: closed a gap of {width:.3} m at {}",
                        stroke.element,
                        place(end)
                    ));
                    walls.add(Line::new(end, to));
                }
            }
        }
        Ok(walls)
    }

    fn add(&mut self, line: Line) {
        let pieces = (line.length() / BUCKET).ceil().max(1.0);
        for piece in 0..pieces as usize {
            let [from, to] = [piece, piece + 1].map(|end| line.at(end as f64 / pieces));
            self.buckets.insert(self.lines.len(), Line::new(from, to).bounds());
        }
        self.lines.push(line);
    }

    fn nearest(&self, to: DVec2, among: impl Fn(usize) -> bool) -> Option<DVec2> {
        let near = self.buckets.near(to, self.gap).take(MAX_NEARBY).filter(|&line| among(line));
        near.map(|line| self.lines[line].closest(to))
            .filter(|point| point.distance(to) <= self.gap.max(SAME_CORNER))
            .min_by(|a, b| a.distance(to).total_cmp(&b.distance(to)))
    }

    /// The doorway that a line spans, if it runs from wall to wall as no leaf or swing does.
    pub(super) fn doorway(&self, line: Line) -> Option<Line> {
        let [a, b] = [line.a, line.b].map(|end| self.nearest(end, |_| true));
        let doorway = Line::new(a?, b?);
        self.nearest(doorway.at(0.5), |_| true).is_none().then_some(doorway)
    }

    pub(super) fn solid(&self) -> Region {
        thicken(self.lines.iter().copied())
    }
}

/// Lines as thin strips.
pub(super) fn thicken(lines: impl Iterator<Item = Line>) -> Region {
    Region::new(
        lines.filter(|line| line.a != line.b).map(|line| vec![ring::around(line, WALL_THICKNESS)]),
    )
}

/// All that lies within the outer walls, given those walls with their doors shut.
pub(super) fn envelope(shut: &Region, report: &mut Report) -> Region {
    let plain = shut.filled();
    let reach = WIDEST_DOORWAY / 2.0;
    let spanned = offset_sharply(&offset_sharply(&plain, reach).filled(), -reach);
    // Spanning also fills recesses in the facade, so it is used only if it finds a whole room.
    if spanned.difference(&plain).offset(-reach).is_empty() && plain.area() > spanned.area() / 2.0 {
        return plain;
    }
    report.recovered(format!("closed the openings of up to {WIDEST_DOORWAY} m in the outer wall"));
    Region::union([&plain, &spanned])
}

/// As [`Region::offset`], but corners stay corners.
fn offset_sharply(region: &Region, distance: f64) -> Region {
    let rings: Vec<Vec<_>> =
        region.rings().map(|ring| ring.iter().map(DVec2::to_array).collect()).collect();
    let style = OutlineStyle::new(distance).line_join(LineJoin::Miter(0.2));
    let corners = |ring: Vec<[f64; 2]>| ring.into_iter().map(DVec2::from).collect();
    Region::new(
        rings.outline(&style).into_iter().map(|shape| shape.into_iter().map(corners).collect()),
    )
}

/// The parts of `open` that people could be in.
pub(super) fn rooms(open: &Region, doors: &[Line], report: &mut Report) -> Region {
    let (rooms, solid): (Vec<_>, Vec<_>) = open.polygons().iter().cloned().partition(|polygon| {
        let part = Region::new([polygon.clone()]);
        let has_door = || doors.iter().any(|door| part.contains(door.at(0.5)));
        (part.area() >= SMALLEST_ROOM || has_door())
            && !part.offset(-NARROWEST_ROOM / 2.0).is_empty()
    });
    if !solid.is_empty() {
        report
            .used(format!("{} narrow or small enclosed spaces are taken to be solid", solid.len()));
    }
    // Where walls meet at a slant, their thickness leaves tiny notches.
    Region::new(rooms.into_iter().map(|room| room.into_iter().map(without_slips).collect()))
}

/// The strip just inside a door, if the other side of that door is outdoors.
pub(super) fn exit_at(door: Line, floor: &Region, indoors: &Region) -> Option<Region> {
    const DEPTH: f64 = 0.5;
    let across = (door.b - door.a).normalize_or_zero().perp() * DEPTH;
    let leads_in = |step: &DVec2| {
        floor.contains(door.at(0.5) + *step) && !indoors.contains(door.at(0.5) - *step)
    };
    let inward = [across, -across].into_iter().find(leads_in)?;
    Some(Region::from_ring(vec![door.a, door.b, door.b + inward, door.a + inward]))
}
