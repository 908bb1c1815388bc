//! Lessons and attempts as RON files. The first field names the kind and gives the format's version.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use throng_document::parse::parse;
use throng_document::{Diagnostic, Kind, Node, SceneError, print, recover, tree_of};
use throng_model::files::write_atomically;

const FORMAT: &str = "1";

/// Reads the `text` of the file called `name`, which should hold a `kind`.
pub fn read<T: DeserializeOwned>(kind: &str, name: &str, text: &str) -> Result<T, SceneError> {
    let mut errors = Vec::new();
    let mut root = parse(name, text, &mut errors)?;
    let Some(version) = root.take(kind) else {
        let message = format!("this is no {kind}: it has no field `{kind}: {FORMAT}`");
        return Err(Diagnostic::new(&root.span, message).into());
    };
    if version.word != FORMAT {
        let message = format!("this program reads {kind}s of format {FORMAT} only");
        return Err(Diagnostic::new(&version.span, message)
            .help(Some("a newer Throng is needed"))
            .into());
    }
    let recovered = recover(&mut root);
    errors.extend(recovered.diagnostics);
    recovered.value.filter(|_| errors.is_empty()).ok_or(SceneError(errors))
}

pub fn write(kind: &str, path: &Path, value: &impl Serialize) -> Result<(), SceneError> {
    let mut root = tree_of(value)?;
    root.walk(&mut |node| node.items.retain(|item| item.key.is_none() || !item.is_keyword("None")));
    root.entry(kind).assign(Node::leaf(Kind::Word, FORMAT));
    root.items.rotate_right(1);
    write_atomically(path, print(&root))
        .map_err(|error| Diagnostic::placeless(error.to_string()).into())
}
