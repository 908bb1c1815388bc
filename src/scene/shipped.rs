//! The scenes in `scenes/`, embedded so that the program works from any folder.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use include_dir::{Dir, DirEntry, include_dir};

static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenes");

/// Every embedded file, by its lower-case path.
static FILES: LazyLock<BTreeMap<String, &[u8]>> = LazyLock::new(|| {
    let mut files = BTreeMap::new();
    let mut entries: Vec<_> = FOLDER.entries().iter().collect();
    while let Some(entry) = entries.pop() {
        match entry {
            DirEntry::Dir(folder) => entries.extend(folder.entries()),
            DirEntry::File(file) => {
                files.insert(tidy(&file.path().to_string_lossy()), file.contents());
            }
        }
    }
    files
});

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
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    FILES.keys().filter_map(|path| path.strip_suffix(".ron"))
}

/// The names of the scenes in a folder of `scenes/`, at any depth.
pub(crate) fn names_under(folder: &str) -> impl Iterator<Item = &'static str> + use<> {
    let prefix = tidy(folder) + "/";
    names().filter(move |name| name.starts_with(&prefix))
}

/// A scene's proper name, given it in any letter case and with or without `.ron`.
pub(crate) fn find(name: &str) -> Option<&'static str> {
    let name = tidy(name);
    let name = name.strip_suffix(".ron").unwrap_or(&name);
    names().find(|known| *known == name)
}

/// Any file in `scenes/`.
pub(crate) fn file(path: &str) -> Option<&'static [u8]> {
    FILES.get(&tidy(path)).copied()
}
