//! Showing the waypoint graph, and one person's way over it.

use throng_model::prop::{Form, Prop, Rgb};

use super::cache::{FieldCache, Key};
use super::route::Choices;
use crate::perception::KnownBlockages;
use crate::prelude::*;
use crate::world::inspect::Inspection;
use crate::world::people::{Body, Destination, Motion, Roster, Route, Target};
use crate::world::site::Site;
use crate::world::{ActiveScene, HooksApp};

const OVERLAY: &str = "Waypoints";
const IDLE: Rgb = [120, 150, 190];

pub(super) fn plugin(app: &mut App) {
    app.add_scenery(draw_graph).add_props(draw_loads).add_inspection(tell_way);
}

/// The links across a cell, from the middle of each of its portals to its own.
fn links(site: &Site, cell: usize, width: f32, colour: Rgb) -> Option<Prop> {
    let cell =
        site.plan.mesh.cells.get(cell).filter(|cell| {
            !cell.is_furnished && site.plan.stair(cell.surface as usize).is_none()
        })?;
    let ends = cell
        .openings
        .iter()
        .flatten()
        .map(|opening| site.plan.mesh.portal(opening.portal).segment.at(0.5));
    let points = ends.flat_map(|end| [cell.shape.centre(), end]).skip(1).collect::<Vec<_>>();
    (points.len() > 1)
        .then(|| Prop::new(cell.surface, Form::Line { points, width }, colour).in_overlay(OVERLAY))
}

fn draw_graph(world: &World, props: &mut Vec<Prop>) {
    let (site, scene) = (world.resource::<Site>(), world.resource::<ActiveScene>());
    props.extend((0..site.plan.mesh.cells.len()).filter_map(|cell| links(site, cell, 0.03, IDLE)));
    for waypoint in &scene.waypoints {
        let (floor, at) = (waypoint.floor as u32, scene.plan.local(waypoint.at));
        let link = |&to: &usize| Form::Line {
            points: vec![at, scene.plan.local(scene.waypoints[to].at)],
            width: 0.12,
        };
        props.extend(
            waypoint.links.iter().map(|to| Prop::new(floor, link(to), IDLE).in_overlay(OVERLAY)),
        );
        props.push(
            Prop::new(floor, Form::Marker { at }, IDLE)
                .labelled(&waypoint.name)
                .in_overlay(OVERLAY),
        );
    }
}

fn draw_loads(world: &World, props: &mut Vec<Prop>) {
    let site = world.resource::<Site>();
    let motions =
        world.resource::<Roster>().entities().filter_map(|person| world.get::<Motion>(person));
    let mut cells: Vec<u32> = motions.map(|motion| site.plan_cell(motion.place)).collect();
    cells.sort_unstable();
    props.extend(cells.chunk_by(PartialEq::eq).filter_map(|people| {
        links(
            site,
            people[0] as usize,
            (0.05 + 0.03 * people.len() as f32).min(0.5),
            [230, 140, 40],
        )
    }));
}

fn tell_way(world: &World, person: EntityRef, inspection: &mut Inspection) {
    let Ok((route, choices, motion, body, known)) =
        person.get_components::<(&Route, &Choices, &Motion, &Body, &KnownBlockages)>()
    else {
        return;
    };
    let site = world.resource::<Site>();
    let here = site.spot(motion.place);
    let bound = match route.bound {
        _ if route.stranded => "knows of no open way".into(),
        Destination::Target(Target::AnyExit) => "any exit".into(),
        Destination::Target(Target::Exit(exit)) => site.plan.exits[exit as usize].name.clone(),
        Destination::Target(Target::Zone(_)) => "their next stop".into(),
        _ => return,
    };
    inspection.facts.push(("Bound for", bound));
    if !known.blockages().is_empty() {
        let names: Vec<&str> =
            known.blockages().iter().map(|blockage| blockage.name(site)).collect();
        inspection.facts.push(("Keeps away from", names.join(", ")));
    }
    // A behaviour may already have told of the way beyond the destination.
    let beyond = std::mem::replace(&mut inspection.route, vec![(here.surface, here.at)]);
    let chosen = choices.detour.and_then(|detour| detour.end(site));
    let turns = choices.via.into_iter().chain(chosen.map(|place| site.spot(place)));
    inspection.route.extend(turns.map(|turn| (turn.surface, turn.at)));
    let key = Key::new(route.bound, body, known, world.resource::<Tuning>());
    let guide = world
        .resource::<FieldCache>()
        .guide(site, &key)
        .filter(|guide| !guide.field.goals.is_empty());
    let start = chosen.unwrap_or(motion.place);
    if let Some((guide, first)) = guide.and_then(|guide| Some((guide, guide.first_leg(start)?))) {
        inspection.route.extend(guide.legs(first).map(|leg| (site.spot(leg.from).surface, leg.to)));
    }
    inspection.route.extend(beyond);
}
