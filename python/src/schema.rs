//! The fields and keywords of scenes, found by watching what their types ask of a deserialiser.
//!
//! Each pass decodes a made-up scene. It takes the next variant of each enum, and leaves the next
//! field out of each struct to learn whether it is required. Passes go on until all is known.

use std::any::type_name;
use std::collections::BTreeMap;

use pyo3::prelude::*;
use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeSeed, Deserializer, Visitor};
use serde::{Deserialize, Serialize};
use throng_scene::file::SceneFile;

use crate::failure::{Failure, Fallible};

/// A few hundred are needed.
const MOST_PASSES: usize = 10_000;

type Names = &'static [&'static str];

#[derive(Clone, Default, Serialize)]
#[serde(tag = "kind", content = "of", rename_all = "lowercase")]
enum Type {
    #[default]
    Unknown,
    Bool,
    Integer,
    Number,
    Text,
    Point,
    Option(Box<Self>),
    List(Box<Self>),
    /// From text.
    Map(Box<Self>),
    Tuple(Vec<Self>),
    /// Any one of these.
    Union(Vec<Self>),
    /// These two go by their paths in Rust.
    Struct(String),
    Enum(String),
}

#[derive(Serialize)]
struct Field {
    name: &'static str,
    holds: Option<Type>,
    required: Option<bool>,
}

#[derive(Serialize)]
struct Variant {
    name: &'static str,
    /// A tuple, which is empty for a bare keyword, or a struct.
    holds: Option<Type>,
}

#[derive(Default, Serialize)]
struct Schema {
    structs: BTreeMap<String, Vec<Field>>,
    enums: BTreeMap<String, Vec<Variant>>,
    /// How often each enum has been met.
    #[serde(skip)]
    visits: BTreeMap<String, usize>,
    /// For each type that takes whatever it finds, what came of offering it text, a list and a map.
    #[serde(skip)]
    offers: BTreeMap<&'static str, Vec<Option<Type>>>,
}

/// The schema as JSON.
#[pyfunction]
pub fn schema() -> Fallible<String> {
    let mut schema = Schema::default();
    for _ in 0..MOST_PASSES {
        _ = SceneFile::deserialize(Tracer { schema: &mut schema, found: &mut Type::Unknown });
        let mut fields = schema.structs.values().flatten();
        if fields.all(|field| field.holds.is_some() && field.required.is_some())
            && schema.enums.values().flatten().all(|variant| variant.holds.is_some())
        {
            return Ok(serde_json::to_string(&schema)?);
        }
    }
    Err(Failure::Internal("a type of the scene format refuses every made-up value".into()))
}

/// Why a pass ended early.
#[derive(Debug)]
enum Stop {
    Missing,
    Other,
}

impl std::fmt::Display for Stop {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{self:?}")
    }
}

impl std::error::Error for Stop {}

impl de::Error for Stop {
    fn custom<T>(_: T) -> Self {
        Self::Other
    }

    fn missing_field(_: &'static str) -> Self {
        Self::Missing
    }
}

struct Tracer<'a> {
    schema: &'a mut Schema,
    found: &'a mut Type,
}

impl<'de> Tracer<'_> {
    /// Notes a type that holds one other.
    fn around<T>(
        self,
        wrap: fn(Box<Type>) -> Type,
        visit: impl FnOnce(Tracer) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let mut inner = Type::Unknown;
        let value = visit(Tracer { schema: self.schema, found: &mut inner })?;
        *self.found = wrap(inner.into());
        Ok(value)
    }

    fn fields<V: Visitor<'de>>(
        self,
        path: String,
        names: Names,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        let new = || names.iter().map(|name| Field { name, holds: None, required: None }).collect();
        let fields = self.schema.structs.entry(path.clone()).or_insert_with(new);
        let omitted = fields.iter().position(|field| field.required.is_none());
        let given = |index: &usize| Some(*index) != omitted;
        let keys: Vec<_> = (0..names.len()).filter(given).map(|index| names[index]).collect();
        let mut items = Items::new(self.schema, &keys);
        let outcome = visitor.visit_map(&mut items);
        let types = items.found;
        let fields = self.schema.structs.entry(path.clone()).or_default();
        for (index, holds) in (0..names.len()).filter(given).zip(types) {
            fields[index].holds = Some(holds);
        }
        if let (Some(index), Ok(_) | Err(Stop::Missing)) = (omitted, &outcome) {
            fields[index].required = Some(outcome.is_err());
        }
        *self.found = Type::Struct(path);
        // A struct that holds this one must not take the missing field for its own.
        outcome.map_err(|_| Stop::Other)
    }
}

macro_rules! plain {
    ($($($method:ident)* => $found:ident, $visit:ident($value:expr);)*) => {$($(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
            *self.found = Type::$found;
            visitor.$visit($value)
        }
    )*)*};
}

impl<'de> Deserializer<'de> for Tracer<'_> {
    type Error = Stop;

    plain! {
        deserialize_bool => Bool, visit_bool(false);
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 => Integer, visit_u64(1);
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 => Integer, visit_i64(1);
        deserialize_f32 deserialize_f64 => Number, visit_f64(1.0);
        deserialize_str deserialize_string => Text, visit_str("");
    }
    serde::forward_to_deserialize_any!(char bytes byte_buf identifier ignored_any unit unit_struct);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        const OFFERS: usize = 3;
        let offers = self.schema.offers.entry(type_name::<V::Value>()).or_default().clone();
        let is_known = offers.len() == OFFERS;
        let mut taken = Type::Unknown;
        let tracer = Tracer { schema: self.schema, found: &mut taken };
        let first_taken = offers.iter().position(Option::is_some);
        let outcome = match first_taken.filter(|_| is_known).unwrap_or(offers.len()) {
            0 => tracer.deserialize_str(visitor),
            1 => tracer.deserialize_seq(visitor),
            _ => tracer.deserialize_map(visitor),
        };
        if is_known {
            *self.found = Type::Union(offers.into_iter().flatten().collect());
            return outcome;
        }
        let offers = self.schema.offers.entry(type_name::<V::Value>()).or_default();
        offers.push(outcome.is_ok().then_some(taken));
        Err(Stop::Other)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        self.around(Type::Option, |inner| visitor.visit_some(inner))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        let mut items = Items::new(self.schema, &[""]);
        let value = visitor.visit_seq(&mut items)?;
        *self.found = Type::List(items.found.pop().unwrap_or_default().into());
        Ok(value)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        let mut items = Items::new(self.schema, &[""]);
        let value = visitor.visit_map(&mut items)?;
        *self.found = Type::Map(items.found.pop().unwrap_or_default().into());
        Ok(value)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.deserialize_tuple_struct("", length, visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        let keys = vec![""; length];
        let mut items = Items::new(self.schema, &keys);
        let value = visitor.visit_seq(&mut items)?;
        *self.found = if name == "Point" { Type::Point } else { Type::Tuple(items.found) };
        Ok(value)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        names: Names,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.fields(type_name::<V::Value>().into(), names, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        names: Names,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        let path = type_name::<V::Value>();
        let new = || names.iter().map(|name| Variant { name, holds: None }).collect();
        self.schema.enums.entry(path.into()).or_insert_with(new);
        let visits = self.schema.visits.entry(path.into()).or_default();
        let index = *visits % names.len();
        *visits += 1;
        let mut holds = Type::Tuple(Vec::new());
        let payload = Tracer { schema: self.schema, found: &mut holds };
        let value = visitor.visit_enum(Choice { path, name: names[index], payload })?;
        self.schema.enums.entry(path.into()).or_default()[index].holds = Some(holds);
        *self.found = Type::Enum(path.into());
        Ok(value)
    }
}

/// The contents of a list, a tuple, a map or a struct: a value for each key.
struct Items<'a> {
    schema: &'a mut Schema,
    keys: &'a [&'static str],
    found: Vec<Type>,
}

impl<'a> Items<'a> {
    fn new(schema: &'a mut Schema, keys: &'a [&'static str]) -> Self {
        Self { schema, keys, found: Vec::new() }
    }
}

impl<'de> de::MapAccess<'de> for Items<'_> {
    type Error = Stop;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Stop> {
        let key = self.keys.get(self.found.len());
        key.map(|key| seed.deserialize(StrDeserializer::new(key))).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Stop> {
        let mut found = Type::Unknown;
        let value = seed.deserialize(Tracer { schema: self.schema, found: &mut found })?;
        self.found.push(found);
        Ok(value)
    }
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Stop;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Stop> {
        let more = self.found.len() < self.keys.len();
        more.then(|| de::MapAccess::next_value_seed(self, seed)).transpose()
    }
}

/// The variant that a pass takes of the enum at `path`.
struct Choice<'a> {
    path: &'static str,
    name: &'static str,
    payload: Tracer<'a>,
}

impl<'de> de::EnumAccess<'de> for Choice<'_> {
    type Error = Stop;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Stop> {
        Ok((seed.deserialize(StrDeserializer::<Stop>::new(self.name))?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Choice<'_> {
    type Error = Stop;

    fn unit_variant(self) -> Result<(), Stop> {
        Ok(())
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Stop> {
        let wrap = |inner: Box<Type>| match *inner {
            fields @ Type::Struct(_) => fields,
            only => Type::Tuple(vec![only]),
        };
        self.payload.around(wrap, |inner| seed.deserialize(inner))
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Stop> {
        self.payload.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, names: Names, visitor: V) -> Result<V::Value, Stop> {
        self.payload.fields(format!("{}::{}", self.path, self.name), names, visitor)
    }
}
