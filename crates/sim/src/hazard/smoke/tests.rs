use glam::vec2;
use throng_scene::Scene;

use super::*;

/// Two floors with a stair, a door, a window, a roof vent, a fan and an exit.
const BUILDING: &str = r#"(version: 1,
    floors: [(walkable: [Rect((0, 0), (10, 8))], obstacles: [Rect((5, 0), (5.2, 7))]),
        (name: "upper", walkable: [Rect((0, 2), (20, 8)), Rect((14, 0), (20, 2))])],
    stairs: [(name: "flight", lower: "ground", upper: "upper", foot: (10, 1), head: (14, 1), width: 1.4)],
    doors: [(name: "door", from: (5.1, 7), to: (5.1, 8))],
    windows: [(name: "window", from: (1, 0), to: (2, 0))],
    vents: [(name: "roof", floor: "upper", area: Rect((1, 3), (2, 4))), (name: "fan", floor: "upper", area: Rect((9, 3), (10, 4)), fan: 1)],
    exits: [(name: "exit", area: Rect((7, 7.5), (8, 8)))])"#;

struct Building {
    scene: Scene,
    airways: Airways,
    smoke: Smoke,
}

impl Building {
    fn new(text: &str) -> Self {
        let scene = Scene::from_ron(text).unwrap();
        let airways = Airways::new(&scene);
        Self { smoke: Smoke::new(&airways), airways, scene }
    }

    /// Burns foam on the ground floor, in steps of `dt`.
    fn burn(
        &mut self,
        power: f64,
        seconds: f64,
        dt: f64,
        openness: &(dyn Fn(Shutter) -> f64 + Sync),
    ) {
        let zone =
            self.airways.zones.of(self.scene.plan.mesh.locate(0, vec2(2.0, 2.0)).unwrap().cell);
        let fire = Burning { zone, fuel: Fuel::presets()["foam"], power, area: 1.0, base: 0.0 };
        for _ in 0..(seconds / dt).round() as usize {
            self.smoke.advance(
                &self.airways,
                &self.scene.parameters,
                [fire].into_iter(),
                openness,
                dt,
            );
        }
    }

    fn inside(&self) -> Gas {
        self.smoke
            .layers
            .iter()
            .flat_map(|layers| layers.gas)
            .fold(Gas::default(), |sum, gas| sum + gas)
    }
}

#[test]
fn mass_energy_and_soot_are_conserved_and_every_zone_stays_full() {
    for (dt, open) in [(0.05, 1.0), (0.25, 1.0), (0.4, 1.0), (0.25, 0.0)] {
        let mut building = Building::new(BUILDING);
        let air = building.inside().mass;
        building
            .burn(900.0, 200.0, dt, &|shutter| if shutter == Shutter::None { 1.0 } else { open });
        let all = building.inside() + building.smoke.lost;
        // 180 MJ is 10 kg of this fuel.
        for (found, released) in [
            (all.mass - air, 10.0),
            (all.heat, 180_000.0),
            (all.soot, 1.3),
            (all.oxygen_lack, 180.0 / 13.1 + 2.31),
        ] {
            assert!((found / released - 1.0).abs() < 1e-8, "{found} of {released} at {dt} s");
        }
        for (layers, zone) in building.smoke.layers.iter().zip(&building.airways.zones.all) {
            assert!(
                (layers.volume() / zone.volume - 1.0).abs() < 0.03,
                "{layers:?} in {zone:?} at {dt} s"
            );
            assert!(layers.gas.iter().all(|gas| gas.mass > -1e-9 && gas.soot > -1e-9));
        }
    }
}

#[test]
fn a_fan_clears_a_room_at_the_rate_that_it_draws_air_but_only_if_air_can_come_in() {
    let left = |inlet: f64| {
        let mut building = Building::new(
            r#"(version: 1, floors: [(ceiling: 3, walkable: [Rect((0, 0), (4, 4))])], parameters: {"smoke.breeze": 0},
            vents: [(name: "fan", area: Rect((1, 1), (2, 2)), fan: 2)], windows: [(name: "inlet", from: (1, 0), to: (3, 0))])"#,
        );
        building.smoke.layers[0].gas[0].soot = 1.0;
        building.burn(0.0, 24.0, 0.25, &|shutter| {
            if shutter == Shutter::Window(0) { inlet } else { 1.0 }
        });
        building.inside().soot
    };
    // One change of its 48 m³ leaves 1/e.
    assert!((left(1.0) * std::f64::consts::E - 1.0).abs() < 0.02, "{}", left(1.0));
    assert!(left(0.0) > 0.85, "{}", left(0.0));
}

#[test]
fn the_blurred_edge_of_a_layer_keeps_its_amount_of_smoke() {
    let mut building =
        Building::new("(version: 1, floors: [(ceiling: 3, walkable: [Rect((0, 0), (4, 4))])])");
    for _ in 0..4 {
        building.burn(5.0, 10.0, 0.25, &|_| 1.0);
        let smoke = |slice: u32| {
            let elevation = (f64::from(slice) + 0.5) / 100.0;
            building
                .smoke
                .air_at(&building.airways.zones, 0, elevation, &building.scene.parameters)
                .smoke
        };
        let soot = (0..300).map(smoke).sum::<f32>() * 0.16 / throng_model::air::SOOT_EXTINCTION;
        assert!((f64::from(soot) / building.inside().soot - 1.0).abs() < 0.01, "{soot}");
    }
}
