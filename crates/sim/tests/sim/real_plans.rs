//! A market, a stadium block and a university, from their real plans.

use throng_scene::Scene;
use throng_scene::text::LoadOptions;

use crate::audit::Audit;
use crate::support::data;

/// On one seed, or on as many as `THRONG_SEEDS` says.
fn empties_within(name: &str, seconds: f64) {
    let scene = Scene::load(data(&format!("cases/{name}.ron")), &LoadOptions::default()).unwrap();
    for seed in 1..=std::env::var("THRONG_SEEDS").map_or(1, |count| count.parse().unwrap()) {
        let time = Audit::new(scene.with_seed(seed)).empty().time;
        println!("{name}, seed {seed}: {time} s");
        assert!(time <= seconds);
    }
}

#[test]
#[ignore = "needs THRONG_DATA"]
fn the_market_empties() {
    empties_within("market", 300.0);
}

#[test]
#[ignore = "needs THRONG_DATA"]
fn the_stadium_block_empties() {
    empties_within("stadium-block", 450.0);
}

#[test]
#[ignore = "needs THRONG_DATA"]
fn the_university_empties() {
    empties_within("university", 300.0);
}
