//! Syntax tree to tidy text, and Rust values to syntax trees.

use serde::Serialize;

use super::diagnostic::Diagnostic;
use super::parse::parse;
use super::syntax::{Kind, Node, Span};

const WIDTH: usize = 110;
const INDENT: &str = "    ";

/// The syntax tree of a value, with every field written out.
pub fn tree_of(value: &impl Serialize) -> Result<Node, Diagnostic> {
    let text = ron::Options::default()
        .with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME)
        .to_string(value)
        .map_err(|error| Diagnostic::placeless(error.to_string()))?;
    let mut root = parse("", &text, &mut Vec::new())?;
    root.walk(&mut |node| {
        node.span = Span::default();
        if node.kind == Kind::Word && node.word.ends_with(".0") {
            node.word.truncate(node.word.len() - 2);
        }
    });
    Ok(root)
}

/// RON with a line for each thing, so that a small change is a small diff. Comments are kept.
pub fn print(root: &Node) -> String {
    let mut out = String::new();
    let comments = root.comments.clone().unwrap_or_default();
    print_comments(&mut out, &comments.above, 0);
    print_value(&mut out, root, 0);
    out.push('\n');
    print_comments(&mut out, &comments.beside, 0);
    out.trim().to_owned() + "\n"
}

fn print_comments(out: &mut String, comments: &[String], depth: usize) {
    for comment in comments {
        if !comment.is_empty() {
            out.push_str(&INDENT.repeat(depth));
            out.push_str(comment);
        } else if out.ends_with("\n\n") {
            continue;
        }
        out.push('\n');
    }
}

fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            _ if c == '"' || c == '\\' || c.is_control() => quoted.extend(c.escape_default()),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

fn key_of(item: &Node, within: Kind) -> String {
    match &item.key {
        Some(key) if key.quoted => format!("{}: ", quote(&key.name)),
        Some(key) if within == Kind::Curly && key.name.starts_with(char::is_lowercase) => {
            format!("{}: ", quote(&key.name))
        }
        Some(key) => format!("{}: ", key.name),
        None => String::new(),
    }
}

fn brackets(node: &Node) -> (String, &'static str) {
    match node.kind {
        Kind::Square => ("[".into(), "]"),
        Kind::Curly => ("{".into(), "}"),
        Kind::Round => (format!("{}(", node.word), ")"),
        Kind::Text => (quote(&node.word), ""),
        Kind::Word | Kind::Bare | Kind::Blank => (node.word.clone(), ""),
    }
}

fn has_comments_inside(node: &Node) -> bool {
    node.comments.as_ref().is_some_and(|comments| !comments.inside.is_empty())
}

/// The value on one line, if it fits and holds neither comments nor several things with fields.
fn flat(node: &Node, room: usize) -> Option<String> {
    let is_thing = |item: &Node| item.has_fields() && !item.items.is_empty();
    let several =
        node.kind == Kind::Square && node.items.len() > 1 && node.items.iter().any(is_thing);
    if several || has_comments_inside(node) {
        return None;
    }
    let (mut line, closing) = brackets(node);
    for (index, item) in node.items.iter().enumerate() {
        if item.comments.is_some() || line.len() > room {
            return None;
        }
        line.push_str(if index == 0 { "" } else { ", " });
        line.push_str(&key_of(item, node.kind));
        line.push_str(&flat(item, room)?);
    }
    line.push_str(closing);
    (line.len() <= room || !node.is_group()).then_some(line)
}

fn column(out: &str) -> usize {
    out.len() - out.rfind('\n').map_or(0, |end| end + 1)
}

fn print_value(out: &mut String, node: &Node, depth: usize) {
    let room = WIDTH.saturating_sub(column(out) + 1);
    if let Some(line) = flat(node, room).filter(|_| depth > 0 || !node.is_group()) {
        return out.push_str(&line);
    }
    let (opening, closing) = brackets(node);
    out.push_str(&opening);
    match node.only_item() {
        // `Polygon([` shares its line.
        Some(item) if item.comments.is_none() && !has_comments_inside(node) => {
            print_value(out, item, depth)
        }
        _ => {
            out.push('\n');
            print_items(out, node, depth + 1);
            if let Some(comments) = &node.comments {
                print_comments(out, &comments.inside, depth + 1);
            }
            out.push_str(&INDENT.repeat(depth));
        }
    }
    out.push_str(closing);
}

fn print_items(out: &mut String, node: &Node, depth: usize) {
    let mut after_point = false;
    for item in &node.items {
        // Points fill their lines, or a syntax tree would run on for pages.
        let is_point = node.kind == Kind::Square
            && item.comments.is_none()
            && (item.kind, item.word.as_str()) == (Kind::Round, "")
            && item.items.iter().all(|part| part.kind == Kind::Word && part.key.is_none());
        let room = || WIDTH.saturating_sub(column(&out[..out.len() - 1]) + 2);
        if let Some(point) = (is_point && after_point).then(|| flat(item, room())).flatten() {
            out.pop();
            out.push_str(&format!(" {point},\n"));
            continue;
        }
        after_point = is_point;
        let comments = item.comments.clone().unwrap_or_default();
        print_comments(out, &comments.above, depth);
        out.push_str(&INDENT.repeat(depth));
        out.push_str(&key_of(item, node.kind));
        print_value(out, item, depth);
        out.push(',');
        for comment in &comments.beside {
            out.push(' ');
            out.push_str(comment);
        }
        out.push('\n');
    }
}
