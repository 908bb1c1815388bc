//! Warns of people who have no way to their exit, even with every door open.

use glam::Vec2;
use throng_geometry::bounds;
use throng_geometry::mesh::{Cell, CellId, passable_gap};
use throng_model::population::CORE;
use throng_model::shape::Point;

use super::Scene;
use super::building::Building;
use super::checker::Checker;
use super::goal::Ending;
use super::group::Group;
use super::lift::Lift;
use super::placement::Spots;
use super::zone::Zone;

/// Pockets smaller than this, in square metres, hold nobody.
const SMALLEST_ROOM: f32 = 0.5;
/// Persons a square metre.
const DENSEST: f64 = 5.0;

pub(super) fn warn_of_no_way(check: &mut Checker, scene: &Scene) {
    let mut floods: Vec<(_, Vec<bool>)> = Vec::new();
    let mut reaches = |group: &Group, gap: f32| {
        let key = (group.goal.ending, group.response.need.map(|_| group.name.clone()), gap);
        let known = floods.iter().position(|(other, _)| *other == key);
        let index = known.unwrap_or_else(|| {
            floods.push((key, cells_that_reach(scene, group, gap)));
            floods.len() - 1
        });
        stranded_spot(scene, group, &floods[index].1)
    };
    let mut warn = |check: &mut Checker, group: &Group| {
        if group.placement.count == 0 || matches!(group.goal.ending, Ending::Stay | Ending::Repeat)
        {
            return;
        }
        let radius = group.builds.iter().map(|kind| kind.radius.typical()).fold(0.0, f32::max);
        let gap = passable_gap(radius * CORE);
        let has_goal = group.response.assembly.is_some()
            || group.response.need.is_some()
            || !scene.plan.ordinary_exits().is_empty();
        let nowhere = || stranded_spot(scene, group, &vec![false; scene.plan.mesh.cells.len()]);
        let Some(spot) = (if has_goal { reaches(group, gap) } else { nowhere() }) else {
            return;
        };
        let at = scene.plan.global(spot);
        let cause = match reaches(group, 0.0) {
            _ if !has_goal => "the scene has no exit".into(),
            None => format!("a gap on the way is narrower than the {gap:.2} m that they need"),
            Some(_) if scene.plan.doors.iter().any(|door| door.onward.is_some()) => {
                "walls or one-way doors shut them in".into()
            }
            Some(_) => "walls shut them in".into(),
        };
        let message = format!("people at {} have no way out: {cause}", Point::from(at));
        check.warn("place", message).place = Some((group.placement.floor, at));
    };
    for (index, group) in scene.groups.iter().enumerate() {
        check.source_of("groups", index, |check| warn(check, group));
    }
    for (index, point) in scene.building.assembly_points.iter().enumerate() {
        let bound = scene.groups.iter().filter(|group| group.response.assembly == Some(index));
        let (count, area) = (
            bound.map(|group| group.placement.count).sum::<u32>(),
            scene.zones[point.zone as usize].size,
        );
        if f64::from(count) > area * DENSEST {
            let message =
                format!("{count} people are sent here, and cannot all stand on its {area:.0} m²");
            check.source_of("assembly_points", index, |check| _ = check.warn("area", message));
        }
    }
}

/// By cell, whether there is a way to an exit or an assembly point.
pub fn cells_that_reach_safety(scene: &Scene, gap: f32) -> Vec<bool> {
    let points =
        scene.building.assembly_points.iter().map(|point| &scene.zones[point.zone as usize]);
    flood(scene, scene.plan.ordinary_exits().iter().map(|exit| &exit.zone).chain(points), gap)
}

fn cells_that_reach(scene: &Scene, group: &Group, gap: f32) -> Vec<bool> {
    match group.goal.ending {
        _ if group.response.need.is_some() => {
            let Building { refuges, compartments, assembly_points, .. } = &*scene.building;
            // The compartment that they are in is the one that they may have to leave.
            let others = compartments.iter().filter(|compartment| {
                let zone = &scene.zones[compartment.zone as usize];
                let start = stranded_spot(scene, group, &vec![false; scene.plan.mesh.cells.len()]);
                zone.floor != group.placement.floor
                    || start.is_none_or(|at| !zone.whole.contains(scene.plan.global(at)))
            });
            let shelters = others.chain(refuges).chain(assembly_points);
            let exits = scene.plan.ordinary_exits().iter().map(|exit| &exit.zone);
            flood(
                scene,
                shelters.map(|shelter| &scene.zones[shelter.zone as usize]).chain(exits),
                gap,
            )
        }
        Ending::Exit(exit) => flood(scene, [&scene.plan.exits[exit as usize].zone], gap),
        _ if scene.plan.ordinary_exits().is_empty() => cells_that_reach_safety(scene, gap),
        _ => flood(scene, scene.plan.ordinary_exits().iter().map(|exit| &exit.zone), gap),
    }
}

fn flood<'a>(scene: &Scene, goals: impl IntoIterator<Item = &'a Zone>, gap: f32) -> Vec<bool> {
    let plan = &scene.plan;
    let cells = |zone: &Zone| zone.patch(plan).pieces.into_iter().map(|piece| piece.cell);
    let mut reached = vec![false; plan.mesh.cells.len()];
    let mut open: Vec<CellId> = goals.into_iter().flat_map(cells).collect();
    // A lift that is reached at one landing is reached at all.
    let shaft = |lift: &Lift| {
        lift.landings
            .iter()
            .flat_map(|landing| cells(&scene.zones[landing.zone as usize]))
            .collect()
    };
    let mut shafts: Vec<Vec<CellId>> = scene.building.lifts.iter().map(shaft).collect();
    while let Some(cell) = open.pop().or_else(|| {
        let is_reached = |shaft: &mut Vec<CellId>| shaft.iter().any(|&cell| reached[cell as usize]);
        open.extend(shafts.extract_if(.., is_reached).flatten());
        open.pop()
    }) {
        if std::mem::replace(&mut reached[cell as usize], true) {
            continue;
        }
        for opening in plan.mesh.cell(cell).openings.iter().flatten() {
            let portal = plan.mesh.portal(opening.portal);
            // The first of a portal's cells is on its left.
            let (is_left, leftwards) =
                (portal.cells[0] == cell, (portal.segment.b - portal.segment.a).perp());
            let onward = portal.gate.and_then(|gate| plan.doors[gate as usize].onward);
            if portal.gap >= gap
                && onward.is_none_or(|onward| (onward.dot(leftwards) > 0.0) == is_left)
            {
                open.push(portal.cells[usize::from(is_left)]);
            }
        }
    }
    reached
}

fn stranded_spot(scene: &Scene, group: &Group, reached: &[bool]) -> Option<Vec2> {
    let (plan, floor) = (&scene.plan, group.placement.floor);
    let is_cut_off = |cell: CellId| !reached[cell as usize];
    match &group.placement.spots {
        Spots::Given(points) => {
            let mut places = points.iter().filter_map(|&point| plan.locate(floor, point));
            places.find(|place| is_cut_off(place.cell)).map(|place| place.at)
        }
        Spots::Within(zone) => {
            let (low, high) = zone.reachable.bounds()?;
            let may_be_cut_off = |(cell, &reached): (&Cell, &bool)| {
                !reached
                    && !cell.is_furnished
                    && cell.surface as usize == floor
                    && bounds::overlap(cell.shape.bounds(), (plan.local(low), plan.local(high)))
            };
            if !plan.mesh.cells.iter().zip(reached).any(may_be_cut_off) {
                return None;
            }
            let mut pieces = zone.patch(plan).pieces;
            let all = pieces.len();
            pieces.retain(|piece| is_cut_off(piece.cell));
            let area: f32 = pieces.iter().map(|piece| piece.shape.area()).sum();
            let largest = pieces.iter().max_by(|a, b| a.shape.area().total_cmp(&b.shape.area()));
            largest
                .filter(|_| area > SMALLEST_ROOM || pieces.len() == all)
                .map(|piece| piece.shape.centre())
        }
    }
}
