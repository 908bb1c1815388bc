//! Components as slices, which rayon can split among threads.

use std::fmt::Debug;
use std::sync::OnceLock;

use bevy_ecs::change_detection::ContiguousMut;
use bevy_ecs::entity::{Entity, EntityHashMap};
use rayon::prelude::*;
use throng_geometry::simd::CHUNK;

use super::GRAIN;

/// What to say if a query cannot be read as slices.
pub const IN_TABLES: &str = "people's components are stored in tables";

/// How many people ahead a pass asks for what it will read out of order.
pub const LOOK_AHEAD: usize = 16;

/// Spreads work on many people over the threads, in pieces so small that none is left waiting.
#[inline]
pub fn in_parallel<T: IntoParallelIterator<Iter: IndexedParallelIterator>>(
    people: T,
) -> impl IndexedParallelIterator<Item = T::Item> {
    people.into_par_iter().with_min_len(GRAIN).with_max_len(2 * GRAIN)
}

/// As [`in_parallel`], over all of a query's tables, one after another.
#[inline]
pub fn across_tables<T: IntoParallelIterator<Iter: IndexedParallelIterator> + Send>(
    tables: Result<impl Iterator<Item = T>, impl Debug>,
) -> impl ParallelIterator<Item = T::Item> {
    let tables = Vec::from_iter(tables.expect(IN_TABLES));
    // Splitting by table would wake the threads for a handful of people.
    tables.into_par_iter().with_min_len(usize::MAX).flat_map(in_parallel)
}

/// Fills in `count` values, spread over the threads.
#[inline]
pub fn fill<T: Clone + Default + Send>(
    values: &mut Vec<T>,
    count: usize,
    of_index: impl Fn(usize) -> T + Sync,
) {
    values.resize(count, T::default());
    in_chunks(values).for_each(|(first, values)| {
        for (offset, value) in values.iter_mut().enumerate() {
            *value = of_index(first + offset);
        }
    });
}

/// Pieces of a slice for the threads to take, each with the index that it starts at.
#[inline]
pub fn in_chunks<T: Send>(
    values: &mut [T],
) -> impl IndexedParallelIterator<Item = (usize, &mut [T])> {
    let chunks = values.par_chunks_mut(CHUNK).enumerate().with_max_len(1);
    chunks.map(|(index, chunk)| (index * CHUNK, chunk))
}

/// One table's values of a component. Nothing in the simulation asks what has changed.
#[inline]
pub fn column<T>(values: ContiguousMut<'_, T>) -> &mut [T] {
    ContiguousMut::bypass_change_detection_split(values).0
}

/// A query's tables, end to end. Somebody's index among them is their *row*.
pub struct Tables<'a, Columns> {
    tables: Vec<Table<'a, Columns>>,
    rows: OnceLock<EntityHashMap<usize>>,
}

pub struct Table<'a, Columns> {
    pub first_row: usize,
    pub entities: &'a [Entity],
    pub columns: Columns,
}

impl<'a, Columns> Tables<'a, Columns> {
    pub fn new(tables: Result<impl Iterator<Item = (&'a [Entity], Columns)>, impl Debug>) -> Self {
        let mut rows = 0;
        let tables = tables.expect(IN_TABLES).map(|(entities, columns)| {
            rows += entities.len();
            Table { first_row: rows - entities.len(), entities, columns }
        });
        Self { tables: tables.collect(), rows: OnceLock::new() }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Table<'a, Columns>> {
        self.tables.iter()
    }

    /// The table that holds a row, and the index in it.
    #[inline(always)]
    pub fn at(&self, row: usize) -> (&Table<'a, Columns>, usize) {
        let table = match &self.tables[..] {
            [only] => only,
            tables => &tables[tables.partition_point(|table| table.first_row <= row) - 1],
        };
        (table, row - table.first_row)
    }

    /// Somebody's columns and index. It is quick if they are still in the row where they were.
    #[inline(always)]
    pub fn find(&self, person: Entity, last_row: usize) -> (&Columns, usize) {
        let (mut table, mut index) = self.at(last_row);
        if table.entities.get(index) != Some(&person) {
            (table, index) = self.at(self.search(person));
        }
        (&table.columns, index)
    }

    #[cold]
    fn search(&self, person: Entity) -> usize {
        let everyone = self.tables.iter().flat_map(|table| table.entities).copied();
        self.rows.get_or_init(|| everyone.zip(0..).collect())[&person]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prelude::*;

    #[derive(Component)]
    struct Number(usize);
    #[derive(Component)]
    struct Marked;

    #[test]
    fn people_are_found_after_they_have_changed_tables() {
        let mut world = World::new();
        let people: Vec<_> = (0..5).map(|number| world.spawn(Number(number)).id()).collect();
        world.entity_mut(people[1]).insert(Marked);
        let mut query = world.query::<(Entity, &Number)>();
        let query = query.query(&world);
        let tables = Tables::new(query.contiguous_iter());
        for (row, &person) in people.iter().enumerate() {
            let (numbers, index) = tables.find(person, row);
            assert_eq!(numbers[index].0, row);
        }
    }
}
