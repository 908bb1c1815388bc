//! Syntax tree to Rust values: a serde deserialiser that takes keywords in any letter case.

use std::str::FromStr;

use serde::de::value::{MapDeserializer, StrDeserializer};
use serde::de::{self, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

use super::fault::{Cause, Fault, Form, Names};
use super::items::Items;
use super::syntax::{Kind, Node};

#[derive(Clone, Copy)]
pub(super) struct Decoder<'a> {
    node: &'a Node,
    /// The node's tag, unless an enum has taken it.
    tag: &'a str,
}

impl<'a> Decoder<'a> {
    pub(super) fn new(node: &'a Node) -> Self {
        let tag = if node.kind == Kind::Round { &node.word } else { "" };
        Self { node, tag }
    }

    fn require(self, fits: bool, form: Form) -> Result<(), Fault> {
        fits.then_some(()).ok_or(Cause::Expected(form).into())
    }

    fn word(self) -> Option<&'a str> {
        matches!(self.node.kind, Kind::Word | Kind::Bare).then_some(&self.node.word)
    }

    fn number<N: FromStr + de::DeserializeOwned>(self) -> Option<N> {
        let word = self.word()?;
        word.parse().ok().or_else(|| ron::from_str(word).ok())
    }

    fn items(self, fields: Option<Names>) -> Items<'a> {
        Items::new(&self.node.items, fields)
    }

    fn is_tagged(self, name: &str) -> bool {
        self.tag.is_empty() || self.tag.eq_ignore_ascii_case(name)
    }

    fn is_tuple(self, length: usize) -> bool {
        let items = &self.node.items;
        self.node.is_group() && items.len() == length && items.iter().all(|item| item.key.is_none())
    }

    fn untagged(self) -> Self {
        Self { tag: "", ..self }
    }

    /// Decodes the value in `Tag(value)`, or the contents of `Tag(a, b)` and `Tag(field: a)`.
    fn payload<T>(self, decode: impl FnOnce(Self) -> Result<T, Fault>) -> Result<T, Fault> {
        match self.node.only_item() {
            Some(item) => decode(Self::new(item)).map_err(|fault| fault.within(0)),
            None => decode(self.untagged()),
        }
    }
}

pub(super) fn find(known: Names, found: &str) -> Option<&'static str> {
    let exact = known.iter().find(|name| **name == found);
    let any_case = || known.iter().find(|name| name.eq_ignore_ascii_case(found));
    exact.or_else(any_case).copied()
}

macro_rules! integers {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            let whole = |number: &f64| number.fract() == 0.0 && number.abs() < 1e15;
            let signed = || self.number().or_else(|| Some(self.number().filter(whole)? as i64));
            match self.number() {
                Some(number) => visitor.visit_u64(number),
                None => visitor.visit_i64(signed().ok_or(Cause::Expected(Form::Integer))?),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for Decoder<'_> {
    type Error = Fault;

    integers!(deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64);
    integers!(deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64);
    serde::forward_to_deserialize_any!(char bytes byte_buf identifier ignored_any);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let node = self.node;
        match node.kind {
            Kind::Blank => Err(Cause::Expected(Form::Any).into()),
            Kind::Text => visitor.visit_str(&node.word),
            _ if node.is_keyword("None") => visitor.visit_none(),
            _ if node.is_keyword("true") || node.is_keyword("false") => {
                self.deserialize_bool(visitor)
            }
            _ if self.number::<i64>().is_some() => self.deserialize_i64(visitor),
            _ if self.number::<f64>().is_some() => self.deserialize_f64(visitor),
            Kind::Word | Kind::Bare => visitor.visit_str(&node.word),
            _ if !self.tag.is_empty() => {
                let payload = node.only_item().map_or(self.untagged(), Self::new);
                // A fault within has no trail that leads through here.
                let mapped =
                    visitor.visit_map(MapDeserializer::new([(self.tag, payload)].into_iter()));
                mapped.map_err(de::Error::custom)
            }
            _ if node.has_fields() => visitor.visit_map(self.items(None)),
            _ => visitor.visit_seq(self.items(None)),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let value = self.word().and_then(|word| word.to_lowercase().parse().ok());
        visitor.visit_bool(value.ok_or(Cause::Expected(Form::Bool))?)
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let number = self.number().filter(|number: &f32| number.is_finite());
        visitor.visit_f32(number.ok_or(Cause::Expected(Form::Number))?)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let number = self.number().filter(|number: &f64| number.is_finite());
        visitor.visit_f64(number.ok_or(Cause::Expected(Form::Number))?)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_str(self.node.text().ok_or(Cause::Expected(Form::Text))?)
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.node.is_keyword("None") {
            visitor.visit_none()
        } else if self.tag.eq_ignore_ascii_case("Some") {
            self.payload(|inner| visitor.visit_some(inner))
        } else {
            visitor.visit_some(self)
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.require(self.is_tuple(0), Form::Tuple(0))?;
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        if self.is_tagged(name) {
            self.payload(|inner| visitor.visit_newtype_struct(inner))
        } else {
            visitor.visit_newtype_struct(self)
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.require(self.node.kind == Kind::Square, Form::List)?;
        visitor.visit_seq(self.items(None))
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.deserialize_tuple_struct("", length, visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let form = match name {
            "Point" => Form::Point,
            _ => Form::Tuple(length),
        };
        self.require(self.is_tagged(name) && self.is_tuple(length), form)?;
        visitor.visit_seq(self.items(None))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.require(self.node.has_fields(), Form::Map)?;
        visitor.visit_map(self.items(None))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &str,
        fields: Names,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.require(self.is_tagged(name) && self.node.has_fields(), Form::Struct(fields))?;
        visitor.visit_map(self.items(Some(fields)))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: Names,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let found = self.word().unwrap_or(self.tag);
        self.require(found.starts_with(char::is_alphabetic), Form::Enum(variants))?;
        let tag = find(variants, found).ok_or(Cause::UnknownVariant(variants))?;
        visitor.visit_enum(Self { tag, ..self })
    }
}

impl<'de> IntoDeserializer<'de, Fault> for Decoder<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> de::EnumAccess<'de> for Decoder<'_> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Fault> {
        Ok((seed.deserialize(StrDeserializer::<Fault>::new(self.tag))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Decoder<'_> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        let bare = self.node.items.is_empty();
        bare.then_some(()).ok_or(Cause::Payload(Form::Tuple(0)).into())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        if !self.node.is_group() {
            return Err(Cause::Payload(Form::Tuple(1)).into());
        }
        self.payload(|inner| seed.deserialize(inner))
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Fault> {
        if !self.is_tuple(length) {
            return Err(Cause::Payload(Form::Tuple(length)).into());
        }
        visitor.visit_seq(self.items(None))
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value, Fault> {
        if !self.node.has_fields() {
            return Err(Cause::Payload(Form::Struct(fields)).into());
        }
        visitor.visit_map(self.items(Some(fields)))
    }
}
