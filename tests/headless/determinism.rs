//! The command and the library play a scene alike.

use throng::{LoadOptions, Scene, Simulation};

use crate::support::printed;

#[test]
fn the_command_gives_the_librarys_state_at_any_thread_count() {
    let mut simulation = Simulation::new(Scene::load("station", &LoadOptions::default()).unwrap());
    simulation.run_until(30.0);
    for threads in ["1", "3"] {
        let json = printed(&["run", "station", "--until", "30", "--json", "--threads", threads]);
        let results: serde_json::Value = serde_json::from_str(&json).unwrap();
        assert_eq!(results["state_hash"], format!("{:016x}", simulation.state_hash()));
    }
}
