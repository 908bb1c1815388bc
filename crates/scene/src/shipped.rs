//! The scenes that ship inside the program, so that it works from any folder.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;

/// Gives the path and the contents of each file to ship.
///
/// The program submits its `scenes/` when it is linked. Were they embedded here, an edit to a
/// scene would compile the simulation again.
pub struct Files(pub fn() -> Vec<(PathBuf, &'static [u8])>);

inventory::collect!(Files);

/// Every shipped file, by its lower-case path.
static FILES: LazyLock<BTreeMap<String, &[u8]>> = LazyLock::new(|| {
    let files = inventory::iter::<Files>().flat_map(|files| files.0());
    files.map(|(path, contents)| (tidy(&path.to_string_lossy()), contents)).collect()
});

#[cfg(test)]
inventory::submit!(Files(throng_testing::shipped_files));

/// A path in lower case, with `/` between its parts and no `.` or `..`.
fn tidy(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/").to_lowercase()
}

/// The names of all shipped scenes in order, such as `hall` and `verification/rimea-01`.
pub fn names() -> impl Iterator<Item = &'static str> {
    FILES.keys().filter_map(|path| path.strip_suffix(".ron"))
}

/// The names of the scenes in a folder of `scenes/`, at any depth.
pub fn names_under(folder: &str) -> impl Iterator<Item = &'static str> + use<> {
    let prefix = tidy(folder) + "/";
    names().filter(move |name| name.starts_with(&prefix))
}

/// A scene's proper name, given it in any letter case and with or without `.ron`.
pub fn find(name: &str) -> Option<&'static str> {
    let name = tidy(name);
    let name = name.strip_suffix(".ron").unwrap_or(&name);
    names().find(|known| *known == name)
}

/// Any file in `scenes/`.
pub fn file(path: &str) -> Option<&'static [u8]> {
    FILES.get(&tidy(path)).copied()
}
