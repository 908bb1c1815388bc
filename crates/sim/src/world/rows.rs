//! Going through a query's people on all threads, with the right to change them.

use std::fmt::Debug;

use bevy_ecs::change_detection::ContiguousMut;
use rayon::prelude::*;

use super::GRAIN;
use super::columns::{IN_TABLES, column};
use super::people::Person;

type Row<Table> = <<Table as IntoColumns>::Columns as Columns>::Row;

/// Everyone in the tables of a query for `(&Person, parts)`, with their parts.
#[inline]
pub fn everyone<'a, Table: IntoColumns>(
    tables: Result<impl Iterator<Item = (&'a [Person], Table)>, impl Debug>,
) -> impl ParallelIterator<Item = (&'a Person, Row<Table>)> {
    those(tables, |_| true)
}

/// As [`everyone`], for those whose turn it is in a round of `beats`.
#[inline]
pub fn in_turn<'a, Table: IntoColumns>(
    tables: Result<impl Iterator<Item = (&'a [Person], Table)>, impl Debug>,
    (tick, beats): (u64, u64),
) -> impl ParallelIterator<Item = (&'a Person, Row<Table>)> {
    those(tables, move |person| person.is_turn(tick, beats))
}

#[inline]
fn those<'a, Table: IntoColumns>(
    tables: Result<impl Iterator<Item = (&'a [Person], Table)>, impl Debug>,
    is_meant: impl Fn(&Person) -> bool + Copy + Send + Sync,
) -> impl ParallelIterator<Item = (&'a Person, Row<Table>)> {
    let (mut chunks, mut count) = (Vec::new(), 0);
    for (persons, table) in tables.expect(IN_TABLES) {
        let mut columns = table.into_columns();
        chunks.extend(persons.chunks(GRAIN).map(|persons| (persons, columns.cut(persons.len()))));
        count += persons.len();
    }
    // A handful of people in several tables is not worth waking the threads for.
    let together = if count > GRAIN { 1 } else { usize::MAX };
    let chunks = chunks.into_par_iter().with_min_len(together).with_max_len(together);
    chunks.flat_map_iter(move |(persons, mut columns)| {
        let mut done = 0;
        persons.iter().enumerate().filter(move |(_, it)| is_meant(it)).map(move |(row, person)| {
            let passed_over = row - std::mem::replace(&mut done, row + 1);
            (person, columns.cut(passed_over + 1).last())
        })
    })
}

/// What a query gives for one table.
pub trait IntoColumns {
    type Columns: Columns;

    fn into_columns(self) -> Self::Columns;
}

/// Slices of one length, which can be cut up together.
pub trait Columns: Send {
    type Row: Send;

    /// Takes the first `count` rows off.
    fn cut(&mut self, count: usize) -> Self;

    fn last(self) -> Self::Row;
}

impl<T: Sync> IntoColumns for &[T] {
    type Columns = Self;

    fn into_columns(self) -> Self {
        self
    }
}

impl<'a, T: Send> IntoColumns for ContiguousMut<'a, T> {
    type Columns = &'a mut [T];

    fn into_columns(self) -> Self::Columns {
        column(self)
    }
}

impl<T: IntoColumns> IntoColumns for Option<T> {
    type Columns = Option<T::Columns>;

    fn into_columns(self) -> Self::Columns {
        self.map(T::into_columns)
    }
}

impl<'a, T: Sync> Columns for &'a [T] {
    type Row = &'a T;

    #[inline(always)]
    fn cut(&mut self, count: usize) -> Self {
        self.split_off(..count).expect("columns are of one length")
    }

    #[inline(always)]
    fn last(self) -> &'a T {
        &self[self.len() - 1]
    }
}

impl<'a, T: Send> Columns for &'a mut [T] {
    type Row = &'a mut T;

    #[inline(always)]
    fn cut(&mut self, count: usize) -> Self {
        self.split_off_mut(..count).expect("columns are of one length")
    }

    #[inline(always)]
    fn last(self) -> &'a mut T {
        &mut self[self.len() - 1]
    }
}

impl<C: Columns> Columns for Option<C> {
    type Row = Option<C::Row>;

    #[inline(always)]
    fn cut(&mut self, count: usize) -> Self {
        self.as_mut().map(|columns| columns.cut(count))
    }

    #[inline(always)]
    fn last(self) -> Self::Row {
        self.map(C::last)
    }
}

macro_rules! for_tuple {
    ($($Part:ident $index:tt),*) => {
        impl<$($Part: IntoColumns),*> IntoColumns for ($($Part,)*) {
            type Columns = ($($Part::Columns,)*);

            fn into_columns(self) -> Self::Columns {
                ($(self.$index.into_columns(),)*)
            }
        }

        impl<$($Part: Columns),*> Columns for ($($Part,)*) {
            type Row = ($($Part::Row,)*);

            #[inline(always)]
            fn cut(&mut self, count: usize) -> Self {
                ($(self.$index.cut(count),)*)
            }

            #[inline(always)]
            fn last(self) -> Self::Row {
                ($(self.$index.last(),)*)
            }
        }
    };
}

for_tuple!(A 0, B 1);
for_tuple!(A 0, B 1, C 2);
for_tuple!(A 0, B 1, C 2, D 3);
for_tuple!(A 0, B 1, C 2, D 3, E 4);

#[cfg(test)]
mod tests {
    use throng_model::frame::PersonId;

    use super::*;
    use crate::prelude::*;

    #[derive(Component, Default)]
    struct Turns(Vec<(u32, bool)>);
    #[derive(Component)]
    struct Marked;

    #[test]
    fn in_one_round_everybody_is_given_their_own_parts_once() {
        let mut world = World::new();
        for id in 0..3 * GRAIN as u32 {
            let person = Person { id: PersonId(id), group: 0, personality: 0, index: id, key: 0 };
            let mut person = world.spawn((person, Turns::default()));
            if id % 5 == 0 {
                person.insert(Marked);
            }
        }
        let mut query = world.query::<(&Person, (&mut Turns, Option<&Marked>))>();
        for tick in 0..3 {
            in_turn(query.query_mut(&mut world).contiguous_iter_mut(), (tick, 3))
                .for_each(|(person, (turns, mark))| turns.0.push((person.id.0, mark.is_some())));
        }
        for (person, (turns, mark)) in query.iter(&world) {
            assert_eq!(turns.0, [(person.id.0, mark.is_some())]);
        }
    }
}
