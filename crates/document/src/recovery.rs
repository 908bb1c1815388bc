//! Finding every error at once: each fault is reported and patched, and decoding starts again.

use serde::de::DeserializeOwned;

use super::decode::Decoder;
use super::diagnostic::{Diagnostic, MAX_DIAGNOSTICS, closest};
use super::fault::{Cause, Fault};
use super::syntax::{Kind, Node, Span};

/// Enough to fill in a stand-in for each diagnostic. It bounds a type that has no plain value.
const MAX_PATCHES: usize = 8 * MAX_DIAGNOSTICS;

pub struct Recovered<T> {
    /// The value, with defaults and stand-ins where the syntax tree was wrong.
    pub value: Option<T>,
    pub diagnostics: Vec<Diagnostic>,
    /// The trails of the stand-ins, of which nothing more should be said.
    pub stand_ins: Vec<Vec<usize>>,
}

/// Decodes a syntax tree, patching it until it fits. Blanks are filled in without a diagnostic.
pub fn recover<T: DeserializeOwned>(root: &mut Node) -> Recovered<T> {
    let mut recovered = Recovered { value: None, diagnostics: Vec::new(), stand_ins: Vec::new() };
    let mut dropped = Vec::new();
    for _ in 0..MAX_PATCHES {
        let fault = match T::deserialize(Decoder::new(root)) {
            Ok(value) => {
                recovered.value = Some(value);
                break;
            }
            Err(fault) => fault,
        };
        let invented = recovered.stand_ins.iter().any(|trail| fault.trail.starts_with(trail))
            || root.at(&fault.trail).is_some_and(|node| node.kind == Kind::Blank);
        let told = matches!(fault.cause, Cause::Missing(field)
            if dropped.contains(&(fault.trail.clone(), field.to_owned())));
        if !invented && !told {
            recovered.diagnostics.push(diagnose(root, &fault));
        }
        let patched = patch(root, &fault, invented, &mut recovered.stand_ins, &mut dropped);
        if patched.is_none() || recovered.diagnostics.len() >= MAX_DIAGNOSTICS {
            break;
        }
    }
    if recovered.value.is_none() && recovered.diagnostics.is_empty() {
        recovered.diagnostics.push(Diagnostic::new(&root.span, "this cannot be completed"));
    }
    recovered
}

fn diagnose(root: &Node, fault: &Fault) -> Diagnostic {
    let node = root.at(&fault.trail).unwrap_or(root);
    let (message, help) = fault.explain(node);
    match (&fault.cause, &node.key) {
        (Cause::UnknownField(_), Some(key)) => {
            let owner = &fault.trail[..fault.trail.len() - 1];
            diagnose_at(root, owner, &key.span, &message).help(help)
        }
        _ => diagnose_at(root, &fault.trail, &node.span, &message).help(help),
    }
}

/// A diagnostic that starts with the path of what it is about.
pub fn diagnose_at(root: &Node, trail: &[usize], span: &Span, message: &str) -> Diagnostic {
    let mut diagnostic = match root.path_of(trail) {
        path if path.is_empty() => Diagnostic::new(span, message),
        path => Diagnostic::new(span, format!("{path}: {message}")),
    };
    diagnostic.steps = root.steps_of(trail);
    diagnostic
}

/// Gets the syntax tree past a fault, or gives `None` if nothing can.
fn patch(
    root: &mut Node,
    fault: &Fault,
    invented: bool,
    stand_ins: &mut Vec<Vec<usize>>,
    dropped: &mut Vec<(Vec<usize>, String)>,
) -> Option<()> {
    let trail = &fault.trail;
    if let (Cause::UnknownField(known), Some((&index, owner))) = (&fault.cause, trail.split_last())
    {
        let owner = root.at_mut(owner)?;
        let unused = known.iter().copied().filter(|field| owner.field(field).is_none());
        if let Some(field) = closest(owner.items[index].key()?, unused) {
            owner.items[index].key.as_mut()?.name = field.into();
            return Some(());
        }
    }
    let node = root.at_mut(trail)?;
    let replacement = match fault.cause {
        Cause::Missing(field) => {
            node.entry(field);
            stand_ins.push([trail, &[node.items.len() - 1][..]].concat());
            return Some(());
        }
        Cause::UnknownVariant(known) => match closest(&node.word, known.iter().copied()) {
            Some(variant) => {
                node.word = variant.into();
                return Some(());
            }
            None => Node::default(),
        },
        Cause::Expected(form) if node.kind == Kind::Blank => form.template(),
        Cause::Payload(form) => Node { word: node.word.clone(), ..form.template() },
        _ if invented => return None,
        _ => Node::default(),
    };
    match (node.key(), trail.split_last()) {
        // Without the field, its default serves.
        (Some(key), Some((&index, owner))) if replacement.kind == Kind::Blank => {
            dropped.push((owner.into(), key.to_lowercase()));
            root.at_mut(owner)?.items.remove(index);
        }
        (_, None) if replacement.kind == Kind::Blank => return None,
        _ => {
            node.assign(Node { span: node.span.clone(), ..replacement });
            stand_ins.push(trail.clone());
        }
    }
    Some(())
}
