//! The discomfort of each node: painted, from hazards, and foreseen from vehicles and people.

use rayon::prelude::*;
use throng_geometry::mesh::Place;
use throng_geometry::track::Forecast;

use super::basis::Basis;
use super::grid::Grid;
use super::solution::FieldInputs;
use crate::hazard::Now;
use crate::perception::Member;
use crate::world::GRAIN;
use crate::world::site::Site;

/// The discomfort that is the same for everyone.
pub(super) fn common(around: &FieldInputs, basis: &Basis) -> Vec<f32> {
    let mut levels = vec![0.0; basis.grid.places.len()];
    add_traffic(around, &basis.grid, &mut levels);
    add_dangers(around, &basis.grid, &mut levels);
    if let Some(hazards) = &around.hazards {
        let (now, rules) = (
            Now::new(&around.site, &around.parameters, &around.clock),
            &around.parameters.continuum,
        );
        levels.par_iter_mut().zip(&basis.grid.places).with_min_len(GRAIN).for_each(
            |(level, &place)| {
                let here = hazards.at(now, place);
                *level += (rules.smoke * here.air.smoke + rules.water * here.water)
                    .min(rules.danger / 4.0);
            },
        );
    }
    for (area, nodes) in around.scene.discomfort.iter().zip(&basis.painted) {
        let level = area.level(around.clock.time(), around.parameters.continuum.foresight.into());
        nodes.iter().for_each(|&(node, share)| levels[node] += level * share);
    }
    levels
}

/// Highest where a vehicle is, and fading along its way ahead.
fn add_traffic(around: &FieldInputs, grid: &Grid, levels: &mut [f32]) {
    let rules = &around.parameters.continuum;
    let room = around.parameters.traffic.margin + grid.cell / 2.0;
    let forecasts =
        around.scene.vehicles.iter().filter_map(|vehicle| {
            vehicle.track.forecast(around.clock.time() as f32, rules.foresight)
        });
    for Forecast { surface, bodies, .. } in forecasts {
        for (ahead, body) in bodies {
            let level = rules.traffic * (1.0 - ahead / rules.foresight.max(1e-3));
            let reach = body.reach() + room;
            let nodes =
                grid.nodes_within(surface as usize, (body.centre - reach, body.centre + reach));
            for (node, _) in nodes.filter(|&(_, at)| body.clearance(at).0 < room) {
                levels[node as usize] = level.max(levels[node as usize]);
            }
        }
    }
}

fn add_dangers(around: &FieldInputs, grid: &Grid, levels: &mut [f32]) {
    let FieldInputs { site, parameters, .. } = around;
    for danger in &around.dangers.0 {
        let Some(centre) = site.locate(danger.centre) else {
            continue;
        };
        let reach = danger.radius + parameters.routing.danger_margin + grid.cell / 2.0;
        for (node, at) in grid
            .nodes_within(danger.centre.surface as usize, (centre.at - reach, centre.at + reach))
        {
            let depth = 1.0 - at.distance(centre.at) / reach;
            if depth > 0.0 && site.sees(centre, site.spot(grid.places[node as usize])) {
                // It rises towards the middle, so those caught in it take the shortest way out.
                levels[node as usize] += parameters.continuum.danger * (0.25 + depth).min(1.0);
            }
        }
    }
}

/// Splats somebody where they will be halfway through the next `seconds`, and at their end.
#[inline]
pub(super) fn foresee(
    site: &Site,
    grid: &Grid,
    member: &Member,
    seconds: f32,
    mut add: impl FnMut(usize, f32),
) {
    let mut place = member.place;
    for _ in 0..2 {
        let to = place.at + member.velocity * seconds / 2.0;
        let trace = site.mesh().trace(place, to, |crossing| !site.stops_feet(crossing.portal));
        place = Place { cell: trace.cell, at: place.at.lerp(to, trace.fraction) };
        grid.splat(site.mesh(), place, |node, share| add(node, share / 2.0));
    }
}
