//! A small RON format with every kind of value, for the tests of reading and writing.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Party {
    pub title: String,
    pub seed: u64,
    pub limit: Option<f32>,
    pub open: bool,
    pub room: Room,
    pub guests: Vec<Guest>,
    pub notes: BTreeMap<String, i32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Room {
    pub width: f64,
    pub depth: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Guest {
    pub name: String,
    pub seat: Seat,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Seat {
    Anywhere,
    Table(String),
    Point(f64, f64),
    Bench { length: f64 },
    File(String),
}

pub const PARTY: &str = r#"(
    title: "Supper",
    room: (width: 4, depth: 3),
    guests: [(name: "ann", seat: Anywhere), (name: "dr. bo", seat: Point(1, 2))],
    variants: [(name: "Wide", room: (width: 9), set: {"guests.ann.seat": Bench(length: 2)})],
)"#;
