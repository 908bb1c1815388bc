//! Embeds the files of `scenes/`.

use std::path::PathBuf;

use include_dir::{Dir, DirEntry, include_dir};

static FOLDER: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenes");

inventory::submit!(throng_scene::shipped::Files(files));

fn files() -> Vec<(PathBuf, &'static [u8])> {
    let mut files = Vec::new();
    let mut entries: Vec<_> = FOLDER.entries().iter().collect();
    while let Some(entry) = entries.pop() {
        match entry {
            DirEntry::Dir(folder) => entries.extend(folder.entries()),
            DirEntry::File(file) => files.push((file.path().into(), file.contents())),
        }
    }
    files
}
