//! Testing scenes against their `expect` lists.

mod verdict;
