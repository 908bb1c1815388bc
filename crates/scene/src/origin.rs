//! Where a scene's text comes from, and what names within it are relative to.

use std::path::{Path, PathBuf};

use throng_document::{Diagnostic, Kind, Node, closest, same_name};
use throng_model::files::{decode, folder_of, has_extension, named_in, read_bytes, read_text};

use crate::shipped;

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    File(PathBuf),
    Shipped(&'static str),
    /// Text from the caller.
    Memory,
}

impl Origin {
    /// The scene that `name` means when written here: a file if there is one, else a shipped scene.
    pub(super) fn resolve(&self, name: &Path) -> Result<Self, String> {
        let written = name.to_string_lossy();
        let path = match self {
            Self::File(_) => named_in(self.folder(), &written),
            _ => name.into(),
        };
        let beside = match self {
            Self::Shipped(own) => shipped::find(&format!("{own}/../{written}")),
            _ if path.exists() && !path.is_dir() => return Ok(Self::File(path)),
            _ => None,
        };
        if let Some(name) =
            beside.or_else(|| shipped::find(&written).filter(|_| name.is_relative()))
        {
            return Ok(Self::Shipped(name));
        }
        if path.is_dir() {
            return Err(format!("`{written}` is a folder, not a scene"));
        }
        let with_extension = path.with_added_extension("ron").is_file();
        let advice = match closest(&written, shipped::names()) {
            _ if with_extension => format!("did you mean `{written}.ron`?"),
            Some(name) => format!("did you mean `{name}`?"),
            None => "`throng scenes` lists those that ship".into(),
        };
        Err(format!("there is no file or shipped scene `{written}`; {advice}"))
    }

    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::Shipped(name) => (*name).into(),
            Self::Memory => "scene".into(),
        }
    }

    pub fn folder(&self) -> &Path {
        match self {
            Self::File(path) if folder_of(path) != Path::new(".") => folder_of(path),
            _ => Path::new(""),
        }
    }

    pub(super) fn read(&self) -> Result<String, String> {
        match self {
            Self::File(path) => read_text(path).map_err(|error| error.to_string()),
            _ => {
                shipped_text(&format!("{}.ron", self.name())).ok_or_else(|| "it is not text".into())
            }
        }
    }

    /// The same for all paths that lead to one file.
    pub(super) fn identity(&self) -> Self {
        match self {
            Self::File(path) => Self::File(path.canonicalize().unwrap_or_else(|_| path.clone())),
            other => other.clone(),
        }
    }

    /// Makes each path written here mean the same when it is read from `folder`.
    pub fn rebase(&self, root: &mut Node, folder: &Path) {
        let moved = |written: &str| path_from(folder, &named_in(self.folder(), written));
        if self.folder() != folder {
            root.walk(&mut |node| {
                if names_fds_output(node) {
                    node.word = moved(&node.word);
                }
            });
        }
        for_each_file(root, |node, written| match self {
            Self::Shipped(own) => {
                let text = shipped_text(&format!("{own}/../{written}"));
                if let Some(text) = text.filter(|_| has_extension(written.as_ref(), "wkt")) {
                    inline_wkt(node, &text);
                }
            }
            _ if self.folder() == folder => {}
            _ => node.items[0].word = moved(written),
        });
    }
}

/// The one path that is not a `File(…)`: the field `smv`, or a variant's setting of it.
fn names_fds_output(node: &Node) -> bool {
    let is_named = |key| same_name(key, "smv") || same_name(key, "fds.smv");
    node.kind == Kind::Text && node.key().is_some_and(is_named)
}

/// A path as a scene in `folder` writes it: relative if it lies within that folder.
pub fn path_from(folder: &Path, target: &Path) -> String {
    let absolute = |path| std::path::absolute(Path::new(".").join(path)).unwrap_or_default();
    let target = absolute(target);
    let path = target.strip_prefix(absolute(folder)).unwrap_or(&target);
    path.to_string_lossy().into()
}

fn shipped_text(path: &str) -> Option<String> {
    decode(shipped::file(path)?, None).ok()
}

/// Visits each `File("…")` with the path that it holds.
pub(super) fn for_each_file(root: &mut Node, mut visit: impl FnMut(&mut Node, &str)) {
    root.walk(&mut |node| {
        let written = node.only_item().and_then(Node::text);
        if let Some(written) = written.filter(|_| node.is_keyword("File")) {
            let written = written.to_owned();
            visit(node, &written);
        }
    });
}

/// Writes in the contents of each file that a syntax tree names.
pub fn inline_files(root: &mut Node, folder: &Path) -> Result<(), Diagnostic> {
    let mut outcome = Ok(());
    for_each_file(root, |node, written| {
        let path = named_in(folder, written);
        let inlined = match has_extension(&path, "png") {
            true => read_bytes(&path).map(|bytes| inline_png(node, &bytes)),
            false => read_text(&path).map(|text| inline_wkt(node, &text)),
        };
        if let Err(error) = inlined {
            outcome = Err(Diagnostic::placeless(error.to_string()));
        }
    });
    outcome
}

/// Turns `File("…")` into the `Wkt("…")` that the file holds.
fn inline_wkt(file: &mut Node, wkt: &str) {
    file.word = "Wkt".into();
    (file.items[0].kind, file.items[0].word) = (Kind::Text, wkt.trim().into());
}

/// Turns `File("…")` into the `Png("…")` of its bytes in hexadecimal.
fn inline_png(file: &mut Node, png: &[u8]) {
    let digits = png
        .iter()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .filter_map(|digit| char::from_digit(digit.into(), 16));
    file.word = "Png".into();
    (file.items[0].kind, file.items[0].word) = (Kind::Text, digits.collect());
}
