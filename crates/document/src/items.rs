//! Decoding the items of a list, a map or a struct in turn, with the trail to any fault.

use std::collections::BTreeSet;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeSeed};

use super::decode::{Decoder, find};
use super::fault::{Cause, Fault, Names};
use super::syntax::{Kind, Node};

pub(super) struct Items<'a> {
    items: &'a [Node],
    next: usize,
    /// The fields allowed, if these are a struct's.
    fields: Option<Names>,
    seen: BTreeSet<String>,
}

impl<'a> Items<'a> {
    pub(super) fn new(items: &'a [Node], fields: Option<Names>) -> Self {
        Self { items, next: 0, fields, seen: BTreeSet::new() }
    }
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        let more = self.next < self.items.len();
        more.then(|| de::MapAccess::next_value_seed(self, seed)).transpose()
    }
}

impl<'de> de::MapAccess<'de> for Items<'_> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        let Some(key) = self.items.get(self.next).and_then(Node::key) else {
            return Ok(None);
        };
        let decoded = match self.fields {
            _ if !self.seen.insert(key.to_lowercase()) => Err(Cause::Repeated.into()),
            Some(fields) => match find(fields, key) {
                Some(field) => seed.deserialize(StrDeserializer::new(field)),
                None => Err(Cause::UnknownField(fields).into()),
            },
            None => seed.deserialize(Decoder::new(&Node::leaf(Kind::Bare, key))),
        };
        decoded.map(Some).map_err(|fault: Fault| fault.within(self.next))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        let index = self.next;
        self.next += 1;
        seed.deserialize(Decoder::new(&self.items[index])).map_err(|fault| fault.within(index))
    }
}
