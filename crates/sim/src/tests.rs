//! Holds the simulation to its design.

use std::any::TypeId;
use std::fs;
use std::path::Path;

use throng_model::frame::PersonId;
use throng_scene::text::LoadOptions;
use throng_scene::{Scene, shipped};

use crate::Simulation;
use crate::behaviour::{Proposals, gawk};
use crate::emotion::Composed;
use crate::routing::Subgoal;
use crate::world::people::{Conditions, Roster, StallTimers};
use crate::world::state_hash::Covered;

inventory::submit!(shipped::Files(throng_testing::shipped_files));

const LAYERS: [&str; 7] =
    ["world", "hazard", "perception", "emotion", "behaviour", "routing", "locomotion"];

/// Each file under `src`, by its path from there, less its comments and its tests.
fn sources() -> Vec<(String, String)> {
    let files = throng_testing::files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
    let code = |(path, bytes): (std::path::PathBuf, Vec<u8>)| {
        let text = String::from_utf8(bytes).unwrap();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        let code: Vec<_> = lines.filter_map(|line| line.split("//").next()).collect();
        (path.to_str().unwrap().replace('\\', "/"), code.join("\n"))
    };
    files.into_iter().filter(|(path, _)| !path.ends_with("tests.rs")).map(code).collect()
}

/// The names at the crate's root that a file reaches, by `crate::` or by enough `super::`.
fn reached(path: &str, code: &str) -> Vec<String> {
    let depth = path.trim_end_matches("/mod.rs").split('/').count();
    let roots = ["crate::".to_owned(), "super::".repeat(depth)];
    let name = |rest: &str| rest.chars().take_while(|c| c.is_alphanumeric() || *c == '_').collect();
    roots.iter().flat_map(|root| code.split(root).skip(1)).map(name).collect()
}

#[test]
fn each_folder_imports_only_from_those_above_it() {
    let mut faults = Vec::new();
    for (path, code) in sources() {
        let Some((folder, _)) = path.split_once('/') else { continue };
        let rank =
            LAYERS.iter().position(|layer| *layer == folder).expect("each folder is a layer");
        let is_above =
            |name: &String| name == "prelude" || LAYERS[..=rank].contains(&name.as_str());
        let below = reached(&path, &code).into_iter().filter(|name| !is_above(name));
        faults.extend(below.map(|name| format!("{path} imports `crate::{name}`")));
    }
    assert_eq!(faults, [""; 0]);
    assert_eq!(reached("prelude.rs", include_str!("prelude.rs")), ["world"]);
    let upward = "use crate::routing::Route; use super::super::emotion; use super::dose;";
    assert_eq!(reached("hazard/fields.rs", upward), ["routing", "emotion"]);
}

/// A destination is no component. Routing reads it from an `Activity`, whose field is private.
#[test]
fn only_the_arbiter_writes_a_destination() {
    let writes = |code: &str| {
        let ways = ["mut Activity", "_mut::<Activity>", "Mut<Activity>", "Activity(", "Activity {"];
        ways.iter().any(|way| code.contains(way))
    };
    let writers: Vec<_> = sources().into_iter().filter(|(_, code)| writes(code)).collect();
    assert_eq!(writers.iter().map(|(path, _)| path).collect::<Vec<_>>(), ["behaviour/arbiter.rs"]);
    assert!(writers[0].1.contains("pub struct Activity(Proposal);"));
    assert!(!writers[0].1.contains("&mut self"));
}

#[test]
fn the_state_hash_covers_every_component_that_outlasts_a_step() {
    let made_anew = [
        TypeId::of::<Conditions>(),
        TypeId::of::<Proposals>(),
        TypeId::of::<Subgoal>(),
        // It holds nothing, and comes with being a steward.
        TypeId::of::<Composed>(),
    ];
    for name in shipped::names().filter(|name| !["stadium", "festival"].contains(name)) {
        let mut simulation = Simulation::new(Scene::load(name, &LoadOptions::default()).unwrap());
        simulation.step();
        let world = &simulation.world;
        for person in world.resource::<Roster>().entities() {
            for component in world.inspect_entity(person).unwrap() {
                let kind = component.type_id().unwrap();
                let is_covered = world.resource::<Covered>().0.contains(&kind);
                assert!(is_covered || made_anew.contains(&kind), "{name}: {}", component.name());
            }
        }
    }
}

#[test]
fn the_state_hash_differs_by_one_timer_of_one_person() {
    let mut simulation = Simulation::new(Scene::load("hall", &LoadOptions::default()).unwrap());
    let before = simulation.state_hash();
    let person = simulation.world.resource::<Roster>().find(PersonId(7)).unwrap();
    simulation.world.get_mut::<StallTimers>(person).unwrap().thwarted = 1e-6;
    assert_ne!(simulation.state_hash(), before);
}

#[test]
fn the_documented_behaviour_holds_a_passer_by_up_and_says_why() {
    let page =
        fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/architecture.md"));
    assert!(page.unwrap().contains(include_str!("behaviour/gawk.rs")), "the page has another text");
    let scene = Scene::from_ron(
        r#"(version: 1, floors: [(walkable: [Rect((0, 0), (40, 4))])],
        exits: [(name: "end", area: Rect((39, 0), (40, 4)))],
        groups: [(name: "all", place: At([(1, 1), (20, 3)]))], events: [(at: 0, do: Collapse(2))])"#,
    )
    .unwrap();
    let (mut plain, mut gawking) =
        (Simulation::new(scene.clone()), Simulation::with_plugins(scene, gawk::plugin));
    gawking.run_until(25.0);
    let notes = gawking.notes(PersonId(1)).unwrap().1.iter().map(|(_, text)| &**text);
    assert_eq!(
        notes.collect::<Vec<_>>(),
        ["now staring, which comes before making for an exit", "now making for an exit"]
    );
    let [plain, gawking] = [&mut plain, &mut gawking].map(|simulation| {
        simulation.run_until(f64::INFINITY);
        simulation.summary().last_out.unwrap()
    });
    assert!((gawking - plain - 5.0).abs() < 0.5, "{gawking} s against {plain} s");
}
