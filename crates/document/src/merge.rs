//! Changing a syntax tree: laying one over another, and setting a value by its path.

use std::collections::BTreeMap;

use super::diagnostic::{Diagnostic, suggest};
use super::parse::{MAX_DEPTH, parse};
use super::syntax::{Kind, Node, same_name};

/// What a node's items are told apart by when merging: all their fields, or all their names.
pub fn labels(node: &Node) -> Option<Vec<String>> {
    let label = |item: &Node| match node.kind {
        Kind::Square => item.name().map(str::to_lowercase),
        _ => item.key().map(str::to_lowercase),
    };
    node.is_group().then(|| node.items.iter().map(label).collect())?
}

/// The labels of both, if `over` merges into `base` and does not replace it.
pub fn paired_labels(base: &Node, over: &Node) -> Option<(Vec<String>, Vec<String>)> {
    let alike = base.kind == over.kind && base.word.eq_ignore_ascii_case(&over.word);
    let clears = over.kind == Kind::Square && over.items.is_empty();
    labels(base).zip(labels(over)).filter(|_| alike && !clears)
}

/// Structs and maps merge by field, and lists of named things by name. All else is replaced.
pub fn merge(base: &mut Node, over: Node) {
    let Some((old, new)) = paired_labels(base, &over) else {
        return base.assign(over);
    };
    // Each is merged into once, so that something given twice stays twice, and is reported.
    let mut old: BTreeMap<_, _> = old.into_iter().zip(0..).collect();
    base.span = over.span;
    base.comments = over.comments.or(base.comments.take());
    for (label, item) in new.iter().zip(over.items) {
        match old.remove(label) {
            Some(index) => merge(&mut base.items[index], item),
            None => base.items.push(item),
        }
    }
}

/// Parses `PATH=VALUE` from the command line.
pub fn parse_setting(setting: &str) -> Result<(&str, Node), Diagnostic> {
    let mut errors = Vec::new();
    let Some((path, text)) = setting.split_once('=') else {
        let message = format!("`{setting}` is not of the form PATH=VALUE");
        return Err(Diagnostic::placeless(message));
    };
    let (path, text) = (path.trim(), text.trim());
    let name = format!("--set {path}");
    let mut value = if text.contains(['(', '[', '{', '"']) {
        parse(&name, text, &mut errors)?
    } else {
        let mut word = parse(&name, text, &mut errors).unwrap_or_default();
        (word.kind, word.word) = (Kind::Word, text.into());
        word
    };
    // The shell has often taken the quotes.
    value.walk(&mut |node| {
        if node.kind == Kind::Word {
            node.kind = Kind::Bare;
        }
    });
    errors.into_iter().next().map_or(Ok((path, value)), Err)
}

/// Sets the value at a dotted path. A step picks a field, or a list's items by name, index or `*`.
pub fn set(root: &mut Node, path: &str, value: &Node) -> Result<(), Diagnostic> {
    let steps: Vec<_> = match path.split_once('.') {
        // A parameter's name holds a dot, and is one key.
        Some((map, name)) if same_name(map, "parameters") => vec![map, name],
        _ => path.split('.').collect(),
    };
    let outcome = if steps.len() > MAX_DEPTH || steps.contains(&"") {
        Err("a path is names joined by dots".into())
    } else {
        set_steps(root, &steps, value)
    };
    outcome.map_err(|cause| Diagnostic::new(&value.span, format!("cannot set `{path}`: {cause}")))
}

fn set_steps(node: &mut Node, steps: &[&str], value: &Node) -> Result<(), String> {
    let Some(&step) = steps.first() else {
        node.assign(value.clone());
        return Ok(());
    };
    if node.kind == Kind::Blank || node.is_keyword("None") {
        (node.kind, node.word, node.span) = (Kind::Round, String::new(), value.span.clone());
    }
    if node.has_fields() {
        let field = node.entry(step);
        if field.kind == Kind::Blank {
            field.span = value.span.clone();
            *field = std::mem::take(field).keyed(step);
        }
        return set_steps(field, &steps[1..], value);
    }
    if node.only_item().is_some_and(Node::is_group) {
        return set_steps(&mut node.items[0], steps, value);
    }
    if step == "*" && !node.items.is_empty() {
        let mut items = node.items.iter_mut();
        return items.try_for_each(|item| set_steps(item, &steps[1..], value));
    }
    // A name may itself hold dots.
    let by_name = (1..=steps.len()).rev().find_map(|used| {
        let name = steps[..used].join(".");
        let named = |item: &Node| item.name().is_some_and(|found| same_name(found, &name));
        Some((node.items.iter().position(named)?, used))
    });
    let by_index = step.parse().ok().filter(|&index| index < node.items.len());
    match by_name.or(by_index.map(|index| (index, 1))) {
        Some((index, used)) => set_steps(&mut node.items[index], &steps[used..], value),
        None => {
            let names: Vec<_> = node.items.iter().filter_map(Node::name).collect();
            Err(match (names.is_empty(), node.items.len()) {
                (false, _) => format!("nothing is named `{step}`; {}", suggest(step, &names)),
                (true, 0) => format!("there is no `{step}` in that value"),
                (true, count) => format!("`{step}` is not an index from 0 to {}", count - 1),
            })
        }
    }
}
