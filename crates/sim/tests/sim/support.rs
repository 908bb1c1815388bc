//! Scenes for the tests.

use throng_scene::Scene;
use throng_scene::text::LoadOptions;
pub use throng_testing::data;

inventory::submit!(throng_scene::shipped::Files(throng_testing::shipped_files));

/// A scene from its fields, less the version.
pub fn scene(fields: &str) -> Scene {
    Scene::from_ron(&format!("(version: 1, {fields})")).unwrap_or_else(|error| panic!("{error}"))
}

/// A scene that ships, with a variant and some `--set`s.
pub fn shipped(name: &str, variant: Option<&str>, sets: &[&str]) -> Scene {
    let options = LoadOptions {
        variant: variant.map(Into::into),
        sets: sets.iter().map(|&set| set.into()).collect(),
        seed: None,
    };
    Scene::load(name, &options).unwrap_or_else(|error| panic!("{error}"))
}
