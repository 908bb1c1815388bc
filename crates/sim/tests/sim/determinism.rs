//! A run depends on its scene, seed and interventions, and on nothing else.

use std::sync::Arc;

use throng_model::intervention::Intervention;
use throng_scene::Scene;
use throng_scene::text::LoadOptions;
use throng_sim::Simulation;

use crate::support::scene;

/// Enough people to be split among threads, with something of everything going on.
const BUSY: &str = r#"
    floors: [
        (name: "low", walkable: [Rect((0, 0), (50, 30))], obstacles: [Circle((25, 20), 2), Rect((35, 0), (35.2, 24))]),
        (name: "high", walkable: [Rect((0, 0), (20, 10))]),
    ],
    stairs: [(name: "flight", lower: "low", upper: "high", foot: (12, 5), head: (6, 5), width: 2)],
    doors: [(name: "door", from: (35.1, 24), to: (35.1, 30))],
    exits: [(name: "west", area: Rect((0, 20), (1, 24))), (name: "east", area: Rect((49, 26), (50, 30)))],
    fires: [(name: "fire", at: (15, 20))],
    groups: [
        (name: "crowd", place: Scatter(1200, Rect((2, 10), (34, 29))), personality: {"neutral": 2, "shy": 1, "aggressive": 1, "impulsive": 1, "tense": 1}),
        (name: "upstairs", floor: "high", place: Scatter(60, Rect((0, 0), (20, 10)))),
        (name: "late", place: Source(count: 80, area: Rect((20, 1), (23, 3)), rate: 8), goal: Visit(stops: [(area: Rect((26, 2), (30, 6)), wait: Uniform(1, 4))])),
    ],
    events: [(at: 3, do: Lock("door")), (at: 6, do: AddBarrier(name: "fence", from: (5, 15), to: (5, 22)))]"#;

fn hash_at(simulation: &mut Simulation, seconds: f64) -> u64 {
    simulation.run_until(seconds);
    simulation.state_hash()
}

#[test]
fn one_two_and_three_threads_give_the_same_state() {
    let hash = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| hash_at(&mut Simulation::new(scene(BUSY)), 10.0))
    };
    assert_eq!(hash(1), hash(2));
    assert_eq!(hash(1), hash(3));
}

#[test]
fn simd_and_plain_arithmetic_give_the_same_state_and_another_seed_does_not() {
    let scene = Arc::new(scene(BUSY));
    let mut plain = Simulation::new(scene.clone());
    plain.without_simd();
    let hash = hash_at(&mut plain, 8.0);
    assert_eq!(hash_at(&mut Simulation::new(scene.clone()), 8.0), hash);
    assert_ne!(hash_at(&mut Simulation::new(scene.with_seed(2)), 8.0), hash);
}

/// Restores a snapshot from `seconds` in, into the same simulation and into a fresh one.
pub fn assert_rewinds(scene: Scene, seconds: f64, name: &str) {
    let scene = Arc::new(scene);
    let mut simulation = Simulation::new(scene.clone());
    simulation.run_until(seconds);
    let snapshot = simulation.snapshot();
    let hash = hash_at(&mut simulation, seconds + 4.0);
    let mut fresh = Simulation::new(scene);
    simulation.intervene(Intervention::SetParameter("walking.time_gap".into(), 2.0)).unwrap();
    for simulation in [&mut simulation, &mut fresh] {
        simulation.restore(&snapshot);
        assert_eq!(hash_at(simulation, seconds + 4.0), hash, "{name}");
    }
}

#[test]
fn a_restored_snapshot_plays_on_to_the_same_state() {
    for seconds in [0.0, 4.0, 9.0] {
        assert_rewinds(scene(BUSY), seconds, "the busy scene");
    }
}

#[test]
fn every_shipped_scene_of_modest_size_rewinds() {
    for name in throng_scene::shipped::names().filter(|name| !name.contains('/')) {
        let scene = Scene::load(name, &LoadOptions::default()).unwrap();
        if Simulation::new(scene.clone()).summary().people <= 6_000 {
            assert_rewinds(scene, 12.0, name);
        }
    }
}
