//! A scene's text with its base and variants, before it is decoded.

#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use throng_document::merge::{merge, parse_setting, set};
use throng_document::parse::parse;
use throng_document::{Diagnostic, Kind, Node, SceneError, Span, same_name, suggest};
use throng_model::files::named_in;

use super::origin::{Origin, for_each_file};

/// The newest scene format that this program reads.
const FORMAT_VERSION: f64 = 1.0;
const MAX_BASES: usize = 16;

/// What to change in a scene as it is loaded, in the order of these fields.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LoadOptions {
    /// One of the scene's `variants`.
    pub variant: Option<String>,
    /// Changes of the form `PATH=VALUE`, such as `groups.guests.speed=Fixed(1.1)`.
    pub sets: Vec<String>,
    /// A seed in place of the scene's own.
    pub seed: Option<u64>,
}

/// A scene that has been read once, and can be loaded with any options.
#[derive(Clone, Debug)]
pub struct SceneText {
    pub origin: Origin,
    /// The text's own syntax tree, as written.
    pub own: Node,
    /// The syntax tree that it builds on.
    pub base: Option<Node>,
    /// The scenes that it builds on, the nearest last.
    pub bases: Vec<Origin>,
    errors: Vec<Diagnostic>,
}

impl SceneText {
    /// Reads a file, or else the shipped scene of that name.
    pub fn open(name_or_path: impl AsRef<Path>) -> Result<Self, SceneError> {
        let origin = Origin::Memory.resolve(name_or_path.as_ref());
        Self::read(origin.map_err(Diagnostic::placeless)?)
    }

    pub fn read(origin: Origin) -> Result<Self, SceneError> {
        let text = origin.read().map_err(Diagnostic::placeless)?;
        Self::new(origin, &text)
    }

    pub fn new(origin: Origin, text: &str) -> Result<Self, SceneError> {
        Self::within(origin, text.trim_start_matches('\u{feff}'), &[])
    }

    /// `heirs` are the scenes that build on this one.
    fn within(origin: Origin, text: &str, heirs: &[Origin]) -> Result<Self, SceneError> {
        let mut errors = Vec::new();
        let own =
            parse(&origin.name(), text, &mut errors).and_then(|own| check_root(own, &mut errors));
        let own = own.map_err(|error| SceneError([&errors[..], &[error]].concat()))?;
        let mut scene = Self { origin, own, base: None, bases: Vec::new(), errors };
        if let Some(base) = scene.read_base(heirs)? {
            let mut syntax_tree = base.merged();
            base.origin.rebase(&mut syntax_tree, scene.origin.folder());
            scene.base = Some(syntax_tree);
            scene.errors.extend(base.errors);
            scene.bases = [base.bases, vec![base.origin]].concat();
        }
        if let Origin::Shipped(_) = scene.origin {
            scene.origin.rebase(&mut scene.own, Path::new(""));
        }
        Ok(scene)
    }

    fn read_base(&self, heirs: &[Origin]) -> Result<Option<Self>, SceneError> {
        let Some(field) = self.own.field("base") else {
            return Ok(None);
        };
        let refuse = |cause: String| Diagnostic::new(&field.span, format!("base: {cause}"));
        let name = field
            .text()
            .ok_or_else(|| refuse("expected a file or scene name in double quotes".into()))?;
        let origin = self.origin.resolve(name.as_ref()).map_err(refuse)?;
        let heirs = [heirs, &[self.origin.identity()]].concat();
        if heirs.contains(&origin.identity()) {
            return Err(refuse(format!("`{name}` builds on itself through this line")).into());
        }
        if heirs.len() > MAX_BASES {
            return Err(refuse(format!("more than {MAX_BASES} scenes build on each other")).into());
        }
        let text = origin.read().map_err(refuse)?;
        Self::within(origin, &text, &heirs).map(Some)
    }

    /// The scene's fields over those of its base.
    pub fn merged(&self) -> Node {
        let mut own = self.own.clone();
        own.take("base");
        own.take("variants");
        let Some(mut base) = self.base.clone() else {
            return own;
        };
        merge(&mut base, own);
        base
    }

    fn variant_nodes(&self) -> &[Node] {
        self.own.field("variants").map_or(&[], |list| &list.items)
    }

    pub fn variants(&self) -> Vec<&str> {
        self.variant_nodes().iter().filter_map(Node::name).collect()
    }

    /// The files that the scene is made from.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for origin in self.bases.iter().chain([&self.origin]) {
            if let Origin::File(path) = origin {
                files.push(path.clone());
            }
        }
        let folder = self.origin.folder();
        for_each_file(&mut self.merged(), |_, path| files.push(named_in(folder, path)));
        files
    }

    /// The syntax tree that the options ask for, and the errors found so far.
    pub fn syntax_tree(&self, options: &LoadOptions) -> (Node, Vec<Diagnostic>) {
        let mut root = self.merged();
        let mut errors = self.errors.clone();
        if let Some(name) = &options.variant {
            errors.extend(self.apply_variant(&mut root, name));
        }
        for setting in &options.sets {
            let applied =
                parse_setting(setting).and_then(|(path, value)| set(&mut root, path, &value));
            errors.extend(applied.err());
        }
        if let Some(seed) = options.seed {
            root.entry("seed").assign(Node::leaf(Kind::Word, seed));
        }
        (root, errors)
    }

    fn apply_variant(&self, root: &mut Node, name: &str) -> Vec<Diagnostic> {
        let named = |variant: &&Node| variant.name().is_some_and(|found| same_name(found, name));
        let Some(mut variant) = self.variant_nodes().iter().find(named).cloned() else {
            let message = format!("{} has no variant `{name}`", self.origin.name());
            let help = suggest(name, &self.variants());
            return vec![Diagnostic::placeless(message).help(Some(help))];
        };
        variant.take("name");
        let settings = variant.take("set").unwrap_or_default().items;
        merge(root, variant);
        let apply = |value: &Node| set(root, value.key()?, value).err();
        settings.iter().filter_map(apply).collect()
    }
}

/// Checks the fields that the reader itself uses.
fn check_root(mut root: Node, errors: &mut Vec<Diagnostic>) -> Result<Node, Diagnostic> {
    if root.kind != Kind::Round || !root.has_fields() {
        let span =
            root.items.iter().find(|item| item.key.is_none()).map_or(&root.span, |item| &item.span);
        return Err(Diagnostic::new(
            span,
            "a scene is fields in `( )`, as in `(version: 1, floors: […])`",
        ));
    }
    root.word.clear();
    let newer =
        |field: &&Node| field.word.parse().is_ok_and(|version: f64| version > FORMAT_VERSION);
    if let Some(version) = root.field("version").filter(newer) {
        let message = format!(
            "this scene has format version {}, and this program reads version {FORMAT_VERSION}",
            version.word
        );
        return Err(Diagnostic::new(&version.span, message).help(Some("a newer Throng is needed")));
    }
    respell(&mut root, "base", errors);
    respell(&mut root, "variants", errors);
    if let Some(index) = root.position("variants") {
        check_variants(&mut root.items[index], errors);
    }
    Ok(root)
}

fn check_variants(list: &mut Node, errors: &mut Vec<Diagnostic>) {
    const FORM: &str = "write `variants: [(name: \"…\", set: {\"PATH\": VALUE})]`";
    let refuse = |span: &Span, cause: &str| {
        Diagnostic::new(span, format!("variants: {cause}")).help(Some(FORM))
    };
    if list.kind != Kind::Square {
        list.items.clear();
        errors.push(refuse(&list.span, "expected a list"));
    }
    let mut names = std::collections::BTreeSet::new();
    list.items.retain_mut(|variant| {
        respell(variant, "set", errors);
        let cause = match variant.name().filter(|_| variant.has_fields() && variant.word.is_empty())
        {
            None => "a variant needs a `name`",
            Some(name) if !names.insert(name.to_lowercase()) => "this name is given twice",
            _ if variant.field("set").is_some_and(|set| !set.has_fields()) => "`set` must be a map",
            _ => return true,
        };
        errors.push(refuse(&variant.span, cause));
        false
    });
}

/// Reports and corrects a near miss of a field that the scene's types do not know of.
fn respell(owner: &mut Node, field: &str, errors: &mut Vec<Diagnostic>) {
    for key in owner.items.iter_mut().filter_map(|item| item.key.as_mut()) {
        if key.name.len() <= field.len() + 1
            && strsim::osa_distance(&key.name.to_lowercase(), field) == 1
        {
            let message = format!("unknown field `{}`", key.name);
            errors.push(Diagnostic::new(&key.span, message).help(Some(suggest(field, &[field]))));
            key.name = field.into();
        }
    }
}
