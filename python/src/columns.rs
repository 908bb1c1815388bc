//! People as columns of NumPy arrays. What has a name is given as its index.

use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use rayon::prelude::*;
use throng_document::suggest;
use throng_model::emotion::Pair;
use throng_model::frame::{PersonView, Posture};
use throng_sim::{Position, Simulation};

use crate::failure::{Failure, Fallible};

pub enum Column {
    Whole(Vec<i64>),
    Real(Vec<f64>),
    Flags(Vec<bool>),
}

pub struct Columns(pub Vec<(&'static str, Column)>);

impl<'py> IntoPyObject<'py> for Columns {
    type Target = PyDict;
    type Output = Bound<'py, PyDict>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let table = PyDict::new(py);
        for (name, column) in self.0 {
            match column {
                Column::Whole(values) => table.set_item(name, PyArray1::from_vec(py, values)),
                Column::Real(values) => table.set_item(name, PyArray1::from_vec(py, values)),
                Column::Flags(values) => table.set_item(name, PyArray1::from_vec(py, values)),
            }?;
        }
        Ok(table)
    }
}

/// A column's name, and what fills it from some rows.
type Recipe<Row> = (&'static str, fn(&[Row]) -> Column);

macro_rules! recipes {
    ($row:ident; $($name:literal: $kind:ident($value:expr),)*) => {
        &[$(($name, |rows| Column::$kind(rows.iter().map(|$row| $value.into()).collect())),)*]
    };
}

/// These need no frame, and so cost far less.
const OF_POSITIONS: &[Recipe<Position>] = recipes! { person;
    "id": Whole(person.id.0),
    "x": Real(person.at.x),
    "y": Real(person.at.y),
    "floor": Whole(person.surface),
};

const OF_VIEWS: &[Recipe<PersonView>] = recipes! { person;
    "id": Whole(person.id.0),
    "x": Real(person.position.x),
    "y": Real(person.position.y),
    "z": Real(person.height),
    "floor": Whole(person.surface),
    "vx": Real(person.velocity.x),
    "vy": Real(person.velocity.y),
    "speed": Real(person.velocity.length()),
    "facing_x": Real(person.heading.x),
    "facing_y": Real(person.heading.y),
    "radius": Real(person.radius),
    "group": Whole(person.group),
    "personality": Whole(person.personality),
    "happiness": Real(person.emotions.happiness),
    "stress": Real(person.emotions.stress),
    "anger": Real(person.emotions.anger),
    "dose": Real(person.dose),
    "load": Real(person.load),
    "held_up": Flags(person.is_held_up),
    "in_lift": Flags(person.is_in_lift),
    "down": Flags(person.posture == Posture::Down),
};
const _: () = assert!(Pair::COUNT == 3, "each pair of emotions needs a column");

/// The recipe of each name, or the first name that has none.
fn pick<'a, Row>(all: &[Recipe<Row>], names: &'a [String]) -> Result<Vec<Recipe<Row>>, &'a str> {
    let named = |name: &'a String| all.iter().find(|(own, _)| own == name).copied().ok_or(&**name);
    names.iter().map(named).collect()
}

/// Whether these columns are quick enough to need no other thread.
pub fn are_positions(names: &[String]) -> bool {
    !names.is_empty() && pick(OF_POSITIONS, names).is_ok()
}

/// Every column, if none is named.
pub fn of_people(simulation: &Simulation, names: &[String]) -> Fallible<Columns> {
    if let Some(recipes) = pick(OF_POSITIONS, names).ok().filter(|_| are_positions(names)) {
        let rows = simulation.positions();
        return Ok(Columns(recipes.iter().map(|(name, fill)| (*name, fill(&rows))).collect()));
    }
    let recipes = pick(OF_VIEWS, names).map_err(|name| {
        let advice = suggest(name, &Vec::from_iter(OF_VIEWS.iter().map(|(name, _)| *name)));
        Failure::Argument(format!("people have no column `{name}`; {advice}"))
    })?;
    let recipes = if names.is_empty() { OF_VIEWS } else { &recipes };
    let rows = simulation.frame().people;
    Ok(Columns(recipes.par_iter().map(|(name, fill)| (*name, fill(&rows))).collect()))
}
