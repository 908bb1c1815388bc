//! Asking a type what it wants at some place in a syntax tree, so that the editor needs no list of fields.
//!
//! A question is put by decoding only the values that lead to that place, and reading the fault.

use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::decode::Decoder;
pub use super::fault::Form;
use super::fault::{Cause, Fault};
use super::print::tree_of;
use super::recovery::recover;
use super::syntax::{Kind, Node};

/// Bounds the completing of a type that holds itself.
const MAX_BLANKS: usize = 100;

/// One value in a syntax tree of a `T`.
pub struct Probe<'a, T> {
    root: &'a Node,
    trail: Vec<usize>,
    whole: PhantomData<T>,
}

impl<'a, T: DeserializeOwned> Probe<'a, T> {
    /// A trail may end one past the last item of a list, to ask about a new item.
    pub fn new(root: &'a Node, trail: &[usize]) -> Self {
        Self { root, trail: trail.into(), whole: PhantomData }
    }

    /// The syntax tree cut down to what leads here, with `value` here; and the trail to it.
    fn skeleton(&self, value: Node) -> (Node, Vec<usize>) {
        let mut skeleton = self.root.emptied();
        let (mut trail, mut kept, mut whole) = (Vec::new(), &mut skeleton, Some(self.root));
        for &index in &self.trail {
            let items = whole.map_or(&[][..], |whole| &whole.items);
            whole = items.get(index);
            let in_tuple = kept.kind == Kind::Round && whole.is_some_and(|item| item.key.is_none());
            if in_tuple {
                kept.items.extend_from_slice(&items[..index]);
            }
            let place = kept.items.len();
            kept.items.push(whole.map(Node::emptied).unwrap_or_default());
            if in_tuple {
                kept.items.extend_from_slice(&items[index + 1..]);
            }
            trail.push(place);
            kept = &mut kept.items[place];
        }
        kept.assign(value);
        (skeleton, trail)
    }

    fn fault(&self, value: Node) -> Option<Cause> {
        let (skeleton, trail) = self.skeleton(value);
        let Fault { cause, trail: found } = T::deserialize(Decoder::new(&skeleton)).err()?;
        found.starts_with(&trail).then_some(cause)
    }

    /// What belongs here, if the type has a place for it at all.
    pub fn form(&self) -> Option<Form> {
        match self.fault(Node::default())? {
            Cause::Expected(form) => Some(form),
            _ => None,
        }
    }

    /// The fields that the value here may have.
    pub fn fields(&self) -> &'static [&'static str] {
        let mut value = self.root.at(&self.trail).map(Node::emptied).unwrap_or_default();
        value.entry("?");
        match self.fault(value) {
            Some(Cause::UnknownField(fields)) => fields,
            _ => &[],
        }
    }

    /// `seed`, which may be blank or a bare keyword, with all that it lacks supplied by `fill`.
    pub fn complete(&self, seed: Node, fill: &mut impl FnMut(Form) -> Node) -> Node {
        let (mut skeleton, trail) = self.skeleton(seed);
        for _ in 0..MAX_BLANKS {
            let fault = T::deserialize(Decoder::new(&skeleton)).err();
            let Some(fault) = fault.filter(|fault| fault.trail.starts_with(&trail)) else {
                break;
            };
            let Some(node) = skeleton.at_mut(&fault.trail) else {
                break;
            };
            match fault.cause {
                Cause::Missing(field) => node.entry(field).kind = Kind::Blank,
                Cause::Expected(form) if node.kind == Kind::Blank => node.assign(fill(form)),
                Cause::Payload(form) => {
                    node.assign(Node { word: node.word.clone(), ..form.template() })
                }
                _ => break,
            }
        }
        let value = skeleton.at_mut(&trail).map(std::mem::take).unwrap_or_default();
        Node { key: None, ..value }
    }

    /// What a field that is not written here stands at, unless that is nothing.
    pub fn default_of(&self, field: &str) -> Option<Node>
    where
        T: Serialize,
    {
        let (mut skeleton, trail) = self.skeleton(self.root.at(&self.trail)?.clone());
        let steps = [skeleton.steps_of(&trail), vec![field.into()]].concat();
        let written = tree_of(&recover::<T>(&mut skeleton).value?).ok()?;
        let value = written.at(&written.trail_through(steps))?;
        let is_set = value.key() == Some(field) && !value.is_keyword("None");
        is_set.then(|| Node { key: None, ..value.clone() })
    }
}

impl Node {
    fn emptied(&self) -> Self {
        Self { key: self.key.clone(), ..Self::leaf(self.kind, &self.word) }
    }
}
