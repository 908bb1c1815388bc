//! A fixed-size array with one value for each variant of an enum, which files give by name.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use serde::de::{self, DeserializeSeed, MapAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// An enum of `N` variants that have names.
pub trait Key<const N: usize>: Copy {
    const KEYS: [Self; N];
    const NAMES: &[&str; N];

    /// Its place in `KEYS` and `NAMES`.
    fn index(self) -> usize;
}

/// Written as a struct with a field for each key. Unknown names are refused.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Keyed<K, T, const N: usize>([T; N], PhantomData<K>);

impl<K: Key<N>, T, const N: usize> Keyed<K, T, N> {
    /// Calls `value` for each key in order.
    #[inline]
    pub fn from_fn(mut value: impl FnMut(K) -> T) -> Self {
        Self(std::array::from_fn(|index| value(K::KEYS[index])), PhantomData)
    }

    #[inline]
    pub fn splat(value: T) -> Self
    where
        T: Copy,
    {
        Self([value; N], PhantomData)
    }

    #[inline]
    pub fn map<U>(self, change: impl FnMut(T) -> U) -> Keyed<K, U, N> {
        Keyed(self.0.map(change), PhantomData)
    }

    /// In the order of the keys.
    #[inline]
    pub fn values(&self) -> &[T; N] {
        &self.0
    }

    /// Replaces the first values, from a list that may have been written when there were fewer keys.
    pub fn with_leading(mut self, values: impl IntoIterator<Item = T>) -> Self {
        self.0.iter_mut().zip(values).for_each(|(own, value)| *own = value);
        self
    }

    /// Replaces the values that a struct called `name` gives, and keeps the others.
    pub fn read_over<'de, D>(self, name: &'static str, input: D) -> Result<Self, D::Error>
    where
        D: Deserializer<'de>,
        T: Deserialize<'de>,
    {
        input.deserialize_struct(name, K::NAMES, Fields(self))
    }
}

impl<K: Key<N>, T: Default, const N: usize> Default for Keyed<K, T, N> {
    #[inline]
    fn default() -> Self {
        Self::from_fn(|_| T::default())
    }
}

impl<K: Key<N>, T, const N: usize> Index<K> for Keyed<K, T, N> {
    type Output = T;

    #[inline]
    fn index(&self, key: K) -> &T {
        &self.0[key.index()]
    }
}

impl<K: Key<N>, T, const N: usize> IndexMut<K> for Keyed<K, T, N> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut T {
        &mut self.0[key.index()]
    }
}

impl<K: Key<N>, T: Serialize, const N: usize> Serialize for Keyed<K, T, N> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let mut fields = output.serialize_struct("Keyed", N)?;
        for (name, value) in K::NAMES.iter().zip(&self.0) {
            fields.serialize_field(name, value)?;
        }
        fields.end()
    }
}

/// A name that is left out takes the default value.
impl<'de, K: Key<N>, T: Default + Deserialize<'de>, const N: usize> Deserialize<'de>
    for Keyed<K, T, N>
{
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Self::default().read_over("Keyed", input)
    }
}

struct Fields<K, T, const N: usize>(Keyed<K, T, N>);

impl<'de, K: Key<N>, T: Deserialize<'de>, const N: usize> Visitor<'de> for Fields<K, T, N> {
    type Value = Keyed<K, T, N>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "values for any of {}", K::NAMES.join(", "))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        let (Self(mut keyed), mut given) = (self, [false; N]);
        while let Some(index) = fields.next_key_seed(OneOf(K::NAMES))? {
            if std::mem::replace(&mut given[index], true) {
                return Err(de::Error::duplicate_field(K::NAMES[index]));
            }
            keyed.0[index] = fields.next_value()?;
        }
        Ok(keyed)
    }
}

/// Reads a field's name as its place among these.
struct OneOf(&'static [&'static str]);

impl<'de> DeserializeSeed<'de> for OneOf {
    type Value = usize;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<usize, D::Error> {
        input.deserialize_identifier(self)
    }
}

impl Visitor<'_> for OneOf {
    type Value = usize;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a field's name")
    }

    fn visit_str<E: de::Error>(self, found: &str) -> Result<usize, E> {
        self.0.iter().position(|name| *name == found).ok_or_else(|| E::unknown_field(found, self.0))
    }
}

#[cfg(test)]
mod tests {
    use crate::emotion::{Pair, PerPair};

    #[test]
    fn values_are_read_by_name_in_any_order_and_written_back() {
        let read: PerPair<f32> = ron::from_str("(anger: 3, happiness: 1)").unwrap();
        assert_eq!(
            [Pair::Happiness, Pair::Stress, Pair::Anger].map(|pair| read[pair]),
            [1.0, 0.0, 3.0]
        );
        assert_eq!(ron::from_str(&ron::to_string(&read).unwrap()), Ok(read));
    }

    #[test]
    fn an_unknown_or_repeated_name_is_refused() {
        for (text, name) in [("(angst: 1)", "`angst`"), ("(anger: 1, anger: 2)", "`anger`")] {
            let error = ron::from_str::<PerPair<f32>>(text).unwrap_err().to_string();
            assert!(error.contains(name), "{error}");
        }
    }
}
