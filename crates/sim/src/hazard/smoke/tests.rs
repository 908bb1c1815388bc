use glam::{DVec2, dvec2, vec2};
use throng_geometry::mesh::{Gate, Join, Layout, Mesh, Place};
use throng_geometry::{Line, Region};
use throng_model::parameters::Parameters;

use super::*;

struct Building {
    mesh: Mesh,
    zones: Zones,
    smoke: Smoke,
    rules: SmokeParameters,
}

impl Building {
    fn new(
        surfaces: &[&Region],
        gates: Vec<Gate>,
        joins: Vec<Join>,
        level: fn(usize, f32) -> f32,
    ) -> Self {
        let mesh =
            Mesh::new(&Layout { origin: DVec2::ZERO, surfaces: surfaces.to_vec(), gates, joins });
        let zones =
            Zones::new(&mesh, |_| 3.0, |Place { cell, at }| level(mesh.surface_of(cell), at.x));
        Self { smoke: Smoke::new(&zones), mesh, zones, rules: Parameters::default().smoke }
    }

    /// Two rooms of 10 × 10 m, with a door between them.
    fn two_rooms() -> Self {
        let wall = Region::rect(10.0, 0.0, 10.2, 9.0);
        let door = Gate { surface: 0, line: Line::new(dvec2(10.1, 8.5), dvec2(10.1, 10.5)) };
        Self::new(
            &[&Region::rect(0.0, 0.0, 20.2, 10.0).difference(&wall)],
            vec![door],
            vec![],
            |_, _| 0.0,
        )
    }

    /// Two like floors, with a stair between them.
    fn two_floors() -> Self {
        let stair = Region::rect(4.0, 4.0, 10.0, 6.0);
        let floor = Region::rect(0.0, 0.0, 14.0, 10.0).difference(&stair);
        let join =
            |floor, x| Join { surfaces: [floor, 2], line: Line::new(dvec2(x, 4.0), dvec2(x, 6.0)) };
        let level = |surface, x: f32| [0.0, 3.0, (x - 4.0) / 2.0][surface];
        Self::new(&[&floor, &floor, &stair], vec![], vec![join(0, 4.0), join(1, 10.0)], level)
    }

    fn zone(&self, surface: usize, x: f32, y: f32) -> usize {
        self.zones.of(self.mesh.locate(surface, vec2(x, y)).unwrap().cell)
    }

    /// Burns `power` kW in a zone for `seconds`, in steps of `dt`, with every door `open`.
    fn burn(&mut self, zone: usize, power: f64, seconds: f64, dt: f64, open: f32) {
        for _ in 0..(seconds / dt).round() as usize {
            self.smoke.release(&self.zones, zone, &Fuel::presets()["foam"], power * dt, 0.3);
            self.smoke.flow(&self.zones, &self.rules, |_| open, dt);
        }
    }

    fn total(&self, substance: usize) -> f64 {
        self.smoke
            .loads
            .iter()
            .zip(&self.zones.volumes)
            .map(|(load, volume)| load[substance] * volume)
            .sum()
    }
}

#[test]
fn every_substance_is_conserved_and_stays_positive_at_any_time_step() {
    for dt in [0.05, 0.25, 20.0] {
        let mut building = Building::two_floors();
        building.rules.cooling = 0.0;
        building.burn(building.zone(0, 1.0, 1.0), 900.0, 200.0, dt, 1.0);
        // 180 MJ is 10 kg of this fuel.
        for (substance, released) in
            [1.3, 0.6, 15.0, 180.0 / 13.1, 126_000.0].into_iter().enumerate()
        {
            assert!(
                (building.total(substance) / released - 1.0).abs() < 1e-9,
                "{substance} at {dt} s"
            );
        }
        assert!(building.smoke.loads.iter().flatten().all(|&amount| amount >= 0.0));
    }
}

#[test]
fn smoke_passes_an_open_door_but_neither_a_shut_one_nor_a_wall() {
    let [shut, open] = [0.0, 1.0].map(|open| {
        let mut building = Building::two_rooms();
        building.burn(building.zone(0, 9.0, 1.0), 300.0, 120.0, 0.25, open);
        building.smoke.air(building.zone(0, 11.0, 1.0))
    });
    assert_eq!(shut, Air::FRESH);
    assert!(
        open.smoke > 0.2 && open.co > 0.0 && open.o2 < 20.9 && open.temperature > 20.0,
        "{open:?}"
    );
}

#[test]
fn smoke_climbs_a_stair_several_times_more_readily_than_it_sinks() {
    let [risen, sunk] =
        [[(0, 1.0), (1, 13.0)], [(1, 13.0), (0, 1.0)]].map(|[(from, x), (to, far)]| {
            let mut building = Building::two_floors();
            building.burn(building.zone(from, x, 5.0), 300.0, 120.0, 0.25, 1.0);
            building.smoke.air(building.zone(to, far, 5.0)).smoke
        });
    assert!(risen > 3.0 * sunk, "{risen} against {sunk}");
}

#[test]
fn a_fan_clears_a_room_at_the_rate_that_it_draws_air() {
    let mut building = Building::two_rooms();
    let zone = building.zone(0, 5.0, 5.0);
    building.burn(zone, 300.0, 60.0, 0.25, 0.0);
    let before = building.total(SOOT);
    for _ in 0..1200 {
        building.smoke.vent(
            &building.zones,
            Outlet { zone, opening: 0.0, fan: 1.0 },
            &building.rules,
            0.25,
        );
        building.burn(zone, 0.0, 0.25, 0.25, 0.0);
    }
    // One change of the room's 300 m³ leaves 1/e.
    let left = building.total(SOOT) / before;
    assert!((0.36..0.41).contains(&left), "{left}");
}

/// The room of Schröder, Arnold and Seyfried 2020. In their FDS run, the mean extinction at 2 m
/// passes 0.1 /m between 20 and 30 s for x from 5 to 10 m, between 40 and 60 s for 15 to 20 m, and
/// between 60 and 90 s for the last 5 m.
#[test]
fn smoke_crosses_a_long_room_at_about_the_pace_that_fds_finds() {
    let mut building =
        Building::new(&[&Region::rect(0.0, 0.0, 30.0, 10.0)], vec![], vec![], |_, _| 0.0);
    let mut arrivals = [None; 3];
    for second in 1..=120 {
        building.burn(building.zone(0, 1.5, 1.5), 60.0, 1.0, 0.25, 1.0);
        for (arrival, x) in arrivals.iter_mut().zip([7.5, 17.5, 27.5]) {
            if building.smoke.air(building.zone(0, x, 5.0)).smoke > 0.1 {
                arrival.get_or_insert(second);
            }
        }
    }
    let [near, middle, far] = arrivals.map(|arrival| arrival.unwrap_or(999));

    assert!(
        (10..=30).contains(&near) && (40..=60).contains(&middle) && (60..=90).contains(&far),
        "{arrivals:?}"
    );
}
