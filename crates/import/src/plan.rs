//! From a drawing's layers to a floor with doors, exits and people.

use throng_geometry::{Line, Region};

use super::draft::{Draft, Start};
use super::drawing::{Drawing, Label, SAME_CORNER, Stroke, place};
use super::layers::Role;
use super::outlines::{Area, areas, join, left_open};
use super::rooms::{Walls, envelope, exit_at, rooms, thicken};
use super::sorting::sort_by_role;
use super::{ImportOptions, Report, check_extent};

/// Persons a square metre in a start area that names no number.
const DEFAULT_DENSITY: f64 = 0.5;
const MAX_DEFAULT_PEOPLE: f64 = 1000.0;

pub(super) fn interpret(
    drawing: Drawing,
    options: &ImportOptions,
    report: &mut Report,
) -> Result<Draft, String> {
    let (mut strokes, labels) = sort_by_role(drawing, options, report)?;
    check_extent(strokes.values().flatten().flat_map(|stroke| &stroke.corners))?;
    let mut take = |role| strokes.remove(&role).unwrap_or_default();
    let (wall_lines, door_lines, journeys) =
        (take(Role::Walls), take(Role::Doors), take(Role::Journeys));
    let [walkable, obstacles, exits, starts] =
        [Role::Walkable, Role::Obstacles, Role::Exits, Role::Starts]
            .map(|role| join(take(role), options.gap, report));
    let [walkable, exits, starts] = [walkable, exits, starts].map(|joined| areas(joined, report));
    let obstacles = solids(obstacles, report);

    let mut draft = Draft::default();
    let indoors = lay_floor(&mut draft, &walkable, &wall_lines, &door_lines, options.gap, report)?;
    if draft.walkable.is_empty() {
        return Err(
            "no line encloses a floor; map layers with `--layer NAME=ROLE`, or try a wider `--gap`"
                .into(),
        );
    }
    draft.obstacles = obstacles.iter().map(|area| area.region.clone()).collect();
    let floor = draft.floor();
    warn_of_covered_exits(&exits, &obstacles, &wall_lines, report);
    draft.exits = on_floor(exits, &floor, report).map(|area| area.region).collect();
    if draft.exits.is_empty() {
        let exits = &mut draft.exits;
        draft
            .doors
            .retain(|&door| exit_at(door, &floor, &indoors).map(|exit| exits.push(exit)).is_none());
        if !exits.is_empty() {
            report.used(format!("{} doors in the outer wall become exits", exits.len()));
        }
    }
    for area in Vec::from_iter(on_floor(starts, &floor, report)) {
        let usable = area.region.intersection(&floor).area();
        let default = (usable * DEFAULT_DENSITY).clamp(1.0, MAX_DEFAULT_PEOPLE);
        let mut labelled = |key| parameter(&labels, &area.region, key, report);
        draft.starts.push(Start {
            people: options.people.unwrap_or_else(|| labelled("number").unwrap_or(default) as u32),
            radius: labelled("radius"),
            exit: journeys.iter().find_map(|journey| exit_of(journey, &area.region, &draft.exits)),
            area: area.region,
        });
    }
    Ok(draft)
}

/// Closed outlines are solid, and open ones are thin walls.
fn solids(joined: Vec<Stroke>, report: &mut Report) -> Vec<Area> {
    let solid = |stroke: Stroke| {
        if stroke.ends().length() < SAME_CORNER {
            return Area::new(stroke, report);
        }
        report.warn(left_open(&stroke.element, stroke.ends(), "it is taken as a thin wall"));
        Some(Area { region: thicken(stroke.edges()), element: stroke.element })
    };
    joined.into_iter().filter_map(solid).collect()
}

/// Sets the walkable area and the doors, and returns all that is indoors.
fn lay_floor(
    draft: &mut Draft,
    outlines: &[Area],
    wall_lines: &[Stroke],
    door_lines: &[Stroke],
    gap: f64,
    report: &mut Report,
) -> Result<Region, String> {
    let walls = Walls::new(wall_lines, gap, report)?;
    let spanned = |door: &Stroke| match door.corners[..] {
        [a, b] if wall_lines.is_empty() => Some(Line::new(a, b)),
        [a, b] => walls.doorway(Line::new(a, b)),
        _ => None,
    };
    draft.doors = door_lines.iter().filter_map(spanned).collect();
    if let others @ 1.. = door_lines.len() - draft.doors.len() {
        report.skipped(format!(
            "{others} lines on door layers: they do not run straight from wall to wall"
        ));
    }
    let solid = walls.solid();
    let indoors = match outlines {
        [] => envelope(&Region::union([&solid, &thicken(draft.doors.iter().copied())]), report),
        _ => with_holes(outlines, report),
    };
    draft.walkable = match wall_lines {
        [] => indoors.clone(),
        _ => rooms(&indoors.difference(&solid), &draft.doors, report),
    };
    Ok(indoors)
}

/// The union of outlines, where one that lies clear inside another is a hole in it.
fn with_holes(outlines: &[Area], report: &mut Report) -> Region {
    let mut largest_first: Vec<_> = outlines.iter().collect();
    largest_first.sort_by(|a, b| b.region.area().total_cmp(&a.region.area()));
    largest_first.into_iter().fold(Region::default(), |floor, area| {
        if area.region.offset(10.0 * SAME_CORNER).difference(&floor).is_empty() {
            report.used(format!("{} lies within another outline, so it is a hole", area.element));
            return floor.difference(&area.region);
        }
        Region::union([&floor, &area.region])
    })
}

fn middle(region: &Region) -> String {
    place(region.bounds().map(|(low, high)| low.midpoint(high)).unwrap_or_default())
}

fn on_floor(areas: Vec<Area>, floor: &Region, report: &mut Report) -> impl Iterator<Item = Area> {
    areas.into_iter().filter(|area| {
        let off = area.region.intersection(floor).is_empty();
        if off {
            report.warn(format!(
                "{} at {} is left out, as none of it is walkable",
                area.element,
                middle(&area.region)
            ));
        }
        !off
    })
}

fn warn_of_covered_exits(
    exits: &[Area],
    obstacles: &[Area],
    walls: &[Stroke],
    report: &mut Report,
) {
    /// An exit may be drawn a little into the walls around it.
    const MARGIN: f64 = 0.15;
    for exit in exits {
        let core = exit.region.offset(-MARGIN);
        let solids = obstacles.iter().map(|area| (&area.element, area.region.clone()));
        for (element, solid) in
            solids.chain(walls.iter().map(|wall| (&wall.element, thicken(wall.edges()))))
        {
            let covered = solid.intersection(&core);
            if !covered.is_empty() {
                report.warn(format!(
                    "{element} is drawn over an exit at {}: {}",
                    middle(&covered),
                    exit.element
                ));
            }
        }
    }
}

/// The number after `key=` in a label within an area, as JuPedSim's plans have it.
fn parameter(labels: &[Label], area: &Region, key: &str, report: &mut Report) -> Option<f64> {
    labels.iter().filter(|label| area.contains(label.at)).find_map(|label| {
        let text = label.text.to_lowercase();
        let value = text.split_once(key)?.1.trim_start().strip_prefix('=')?.trim_start();
        let digits = value.split(|c: char| !c.is_ascii_digit() && !".,".contains(c)).next()?;
        let number = digits.trim_end_matches(',').replace(',', ".").parse().ok();
        if number.is_none() {
            report.warn(format!("{}: `{key}=` is not followed by a number", label.element));
        }
        number
    })
}

/// The exit that a journey drawn from a start area ends in.
fn exit_of(journey: &Stroke, start: &Region, exits: &[Region]) -> Option<usize> {
    let Line { a, b } = journey.ends();
    let (_, end) = [(a, b), (b, a)].into_iter().find(|&(from, _)| start.contains(from))?;
    exits.iter().position(|exit| exit.contains(end))
}
