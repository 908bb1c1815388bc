use glam::{DVec2, dvec2, vec2};

use super::*;
use crate::{Line, Region};

fn mesh_of(surfaces: &[&Region], gates: Vec<Gate>, joins: Vec<Join>) -> Mesh {
    Mesh::new(&Layout {
        origin: DVec2::ZERO,
        surfaces: surfaces.to_vec(),
        furniture: Vec::new(),
        gates,
        joins,
    })
}

/// A hall parted by a wall that stops `gap` short of the far side.
fn parted_hall(gap: f64) -> Region {
    Region::rect(0.0, 0.0, 20.0, 10.0).difference(&Region::rect(10.3, 0.0, 10.4, 10.0 - gap))
}

#[test]
fn cells_cover_the_walkable_area_and_no_more() {
    let hall = parted_hall(1.0);
    let mesh = mesh_of(&[&hall], vec![], vec![]);
    let area: f32 = mesh.cells.iter().map(|cell| cell.shape.area()).sum();
    assert!((f64::from(area) - hall.area()).abs() < 1e-3);
    assert!(mesh.locate(0, vec2(10.35, 5.0)).is_none());
}

#[test]
fn a_line_stops_at_a_wall_and_passes_its_end() {
    let mesh = mesh_of(&[&parted_hall(1.0)], vec![], vec![]);
    let trace = |y| mesh.trace(mesh.locate(0, vec2(0.3, y)).unwrap(), vec2(19.3, y), |_| true);
    assert!(trace(9.5).arrived);
    assert!(!trace(5.0).arrived);
    assert!((trace(5.0).fraction * 19.0 - 10.0).abs() < 1e-3);
}

#[test]
fn the_gap_between_a_corner_and_a_long_wall_has_its_exact_width() {
    let mesh = mesh_of(&[&parted_hall(0.28)], vec![], vec![]);
    let [west, east] = [2.0, 18.0].map(|x| mesh.locate(0, vec2(x, 5.0)).unwrap().cell);
    assert!(mesh.flood(west, |portal| portal.gap > 0.27).contains(&east));
    assert!(!mesh.flood(west, |portal| portal.gap > 0.29).contains(&east));
}

#[test]
fn a_gate_drawn_into_the_walls_seals_the_doorway() {
    let gate = Gate { surface: 0, line: Line::new(dvec2(10.35, 8.0), dvec2(10.35, 11.0)) };
    let mesh = mesh_of(&[&parted_hall(1.0)], vec![gate], vec![]);
    let [west, east] = [2.0, 18.0].map(|x| mesh.locate(0, vec2(x, 5.0)).unwrap().cell);
    assert!(mesh.flood(west, |_| true).contains(&east));
    assert!(!mesh.flood(west, |portal| portal.gate.is_none()).contains(&east));
}

#[test]
fn a_line_up_a_stair_ends_on_the_upper_floor() {
    let stair = Region::rect(4.0, 4.0, 8.0, 6.0);
    let floor = Region::rect(0.0, 0.0, 12.0, 10.0).difference(&stair);
    let join =
        |floor, x| Join { surfaces: [floor, 2], line: Line::new(dvec2(x, 4.0), dvec2(x, 6.0)) };
    let mesh = mesh_of(&[&floor, &floor, &stair], vec![], vec![join(0, 4.0), join(1, 8.0)]);
    let trace = mesh.trace(mesh.locate(0, vec2(1.0, 5.0)).unwrap(), vec2(11.0, 5.2), |_| true);
    assert!(trace.arrived);
    assert_eq!(mesh.surface_of(trace.cell), 1);
}

#[test]
fn the_walls_of_the_storey_above_are_not_near_the_foot_of_a_winding_stair() {
    let (floor, landing) = (Region::rect(0.0, 0.0, 2.0, 2.2), Region::rect(3.0, 0.0, 4.0, 2.2));
    let flights = [Region::rect(2.0, 0.0, 3.0, 1.0), Region::rect(2.0, 1.2, 3.0, 2.2)];
    let join = |surfaces, x, y| Join { surfaces, line: Line::new(dvec2(x, y), dvec2(x, y + 1.0)) };
    let joins = vec![
        join([0, 3], 2.0, 0.0),
        join([1, 3], 3.0, 0.0),
        join([1, 4], 3.0, 1.2),
        join([2, 4], 2.0, 1.2),
    ];
    let mesh = mesh_of(&[&floor, &landing, &floor, &flights[0], &flights[1]], vec![], joins);
    let walls = mesh.walls_near(mesh.locate(3, vec2(2.1, 0.5)).unwrap().cell);
    assert!(walls.iter().all(|wall| wall.segment.distance(vec2(2.0, 0.5)) > 0.49));
}

fn gate(from: DVec2, to: DVec2) -> Gate {
    Gate { surface: 0, line: Line::new(from, to) }
}

/// Whether a body of this width gets from one end of a 20 m hall to the other, shut gates aside.
fn lets_through(mesh: &Mesh, width: f32) -> bool {
    let [west, east] = [2.0, 18.0].map(|x| mesh.locate(0, vec2(x, 5.0)).unwrap().cell);
    mesh.flood(west, |portal| portal.gap > width).contains(&east)
}

#[test]
fn the_end_of_a_gate_narrows_a_gap_only_while_it_is_shut() {
    let corridor = Region::rect(0.0, 4.75, 20.0, 5.25);
    let open = mesh_of(&[&corridor], vec![gate(dvec2(15.0, 4.0), dvec2(15.0, 5.0))], vec![]);
    assert!(lets_through(&open, 0.49) && !lets_through(&open, 0.51));
    let shut = open.with_shut(|_| true).unwrap();
    let [west, east] = [2.0, 18.0].map(|x| shut.locate(0, vec2(x, 5.0)).unwrap().cell);
    let passes_beside = |width| {
        shut.flood(west, |portal| portal.gate.is_none() && portal.gap > width).contains(&east)
    };
    assert!(passes_beside(0.24) && !passes_beside(0.26));
    assert!(shut.with_shut(|_| true).is_none());
    assert!(lets_through(&shut.with_shut(|_| false).unwrap(), 0.49));
}

#[test]
fn a_pillar_before_a_door_does_not_narrow_it() {
    let hall = parted_hall(0.6).difference(&Region::rect(9.0, 9.5, 9.4, 9.7));
    let mesh = mesh_of(&[&hall], vec![gate(dvec2(10.35, 9.0), dvec2(10.35, 11.0))], vec![]);
    assert!(lets_through(&mesh, 0.59) && !lets_through(&mesh, 0.61));
}

#[test]
fn an_open_gate_through_a_gap_at_any_angle_leaves_it_its_width() {
    for degrees in (0..180).step_by(5) {
        for (y, length) in [(9.65, 0.2), (9.8, 0.5), (9.9, 1.0), (9.75, 4.0)] {
            let (middle, half) = (
                dvec2(10.33, y),
                DVec2::from_angle(f64::from(degrees).to_radians()) * length / 2.0,
            );
            let mesh =
                mesh_of(&[&parted_hall(0.4)], vec![gate(middle - half, middle + half)], vec![]);
            let passes = [0.39, 0.43].map(|width| lets_through(&mesh, width));
            assert_eq!(passes, [true, false], "{length} m at {degrees}° through y = {y}");
        }
    }
}

#[test]
fn walls_measured_in_fours_are_as_far_as_measured_alone() {
    let hall = parted_hall(0.6).difference(&Region::rect(9.0, 8.5, 9.4, 9.1));
    let mesh = mesh_of(&[&hall], vec![gate(dvec2(10.35, 9.0), dvec2(10.35, 11.0))], vec![]);
    let mut gates = 0;
    for (id, cell) in (0..).zip(&mesh.cells) {
        let (at, mut measured) = (cell.shape.spread(0.2, 0.3), Vec::new());
        for (quad, walls) in mesh.nearby_walls(id).in_fours() {
            for index in (0..4).filter(|index| quad.present >> index & 1 == 1) {
                let wall = &walls[index];
                let alone = wall.segment.closest(at).distance_squared(at);
                assert_eq!(quad.distances_squared(at)[index], alone);
                assert_eq!(quad.gates >> index & 1 == 1, wall.gate.is_some());
                measured.push(*wall);
            }
            gates += quad.gates.count_ones();
        }
        assert_eq!(measured, mesh.walls_near(id));
    }
    assert!(gates > 0);
}

#[test]
fn furniture_stops_feet_and_leaves_its_gap_but_is_seen_over() {
    let (room, desk) = (Region::rect(0.0, 0.0, 10.0, 4.0), Region::rect(4.0, 0.0, 5.0, 3.5));
    let (surfaces, furniture) = (vec![&room], vec![&desk]);
    let mesh = Mesh::new(&Layout {
        origin: DVec2::ZERO,
        surfaces,
        furniture,
        gates: vec![],
        joins: vec![],
    });
    let [west, east] = [1.0, 9.0].map(|x| mesh.locate(0, vec2(x, 1.0)).unwrap());
    assert!(
        !mesh.reaches(west, 0, east.at, |_| true) && mesh.reaches_over(west, 0, east.at, |_| true)
    );
    assert!(mesh.locate(0, vec2(4.5, 1.0)).is_none());
    let fits = |width: f32| mesh.flood(west.cell, |portal| portal.gap > width).contains(&east.cell);
    assert!(fits(0.49) && !fits(0.51));
}

#[test]
fn what_a_clearing_holds_is_in_plain_view_and_that_is_most_of_what_is() {
    let pillars = [(3.0, 3.0), (4.1, 3.4), (7.0, 6.0), (12.0, 2.0)];
    let hall = pillars.into_iter().fold(parted_hall(1.0), |hall, (x, y)| {
        hall.difference(&Region::rect(x, y, x + 0.3, y + 0.4))
    });
    let gate = Gate { surface: 0, line: Line::new(dvec2(15.0, 0.0), dvec2(16.0, 7.0)) };
    let mesh = mesh_of(&[&hall], vec![gate], vec![]);
    let points = (0..1200).map(|n| vec2(n as f32 * 0.754_877_7, n as f32 * 0.569_840_3).fract());
    let places: Vec<_> = points.filter_map(|at| mesh.locate(0, at * vec2(20.0, 10.0))).collect();
    let (mut held, mut in_view) = (0, 0);
    for from in &places {
        for to in places.iter().filter(|to| to.at.distance(from.at) < 2.5) {
            let sees = mesh.reaches(*from, 0, to.at, |crossing| crossing.portal.gate.is_none());
            let holds = mesh.clearing(from.cell).holds(from.at, 0, to.at);
            assert!(sees || !holds, "{from:?} {to:?}");
            assert!(!mesh.clearing(from.cell).holds(from.at, 1, to.at));
            (held, in_view) = (held + u32::from(holds), in_view + u32::from(sees));
        }
    }
    assert!(3 * held > 2 * in_view, "{held} of {in_view}");
}

#[test]
fn the_nearest_point_of_a_patch_is_that_of_its_nearest_triangle() {
    let area = Region::rect(2.0, 2.0, 8.0, 7.0).difference(&Region::rect(4.0, 4.0, 9.0, 5.0));
    let patch = Patch::new(&mesh_of(&[&parted_hall(1.0)], vec![], vec![]), 0, &area, DVec2::ZERO);
    for at in (0..400).map(|n| vec2((n % 20) as f32, (n / 20) as f32) * 0.49) {
        let distances = patch.triangles.iter().map(|triangle| triangle.closest(at).distance(at));
        let least = distances.fold(f32::INFINITY, f32::min);
        assert!((patch.closest(at).unwrap().distance(at) - least).abs() < 1e-4, "{at}");
    }
}
