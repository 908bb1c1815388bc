//! People as columns of NumPy arrays. What has a name is given as its index.

use std::cell::LazyCell;

use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use throng_document::suggest;
use throng_model::emotion::Pair;
use throng_model::frame::{PersonView, Posture};
use throng_sim::{Glance, Simulation};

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
const OF_GLANCES: &[Recipe<Glance>] = recipes! { person;
    "id": Whole(person.id.0),
    "x": Real(person.position.x),
    "y": Real(person.position.y),
    "floor": Whole(person.surface),
    "group": Whole(person.group),
    "vx": Real(person.velocity.x),
    "vy": Real(person.velocity.y),
    "speed": Real(person.velocity.length()),
    "happiness": Real(person.emotions.happiness),
    "stress": Real(person.emotions.stress),
    "anger": Real(person.emotions.anger),
    "down": Flags(person.posture == Posture::Down),
};
const _: () = assert!(Pair::COUNT == 3, "each pair of emotions needs a column");

const OF_VIEWS: &[Recipe<PersonView>] = recipes! { person;
    "z": Real(person.height),
    "facing_x": Real(person.heading.x),
    "facing_y": Real(person.heading.y),
    "radius": Real(person.radius),
    "personality": Whole(person.personality),
    "dose": Real(person.dose),
    "load": Real(person.load),
    "held_up": Flags(person.is_held_up),
    "in_lift": Flags(person.is_in_lift),
};

fn names_of<Row>(recipes: &[Recipe<Row>]) -> Vec<&'static str> {
    recipes.iter().map(|(name, _)| *name).collect()
}

/// The quick columns, and the others.
#[pyfunction]
pub fn column_names() -> (Vec<&'static str>, Vec<&'static str>) {
    (names_of(OF_GLANCES), names_of(OF_VIEWS))
}

pub fn of_people(simulation: &Simulation, names: &[String]) -> Fallible<Columns> {
    let glances = LazyCell::new(|| simulation.glances());
    let views = LazyCell::new(|| simulation.frame().people);
    let column = |name: &String| {
        if let Some((name, fill)) = OF_GLANCES.iter().find(|(own, _)| own == name) {
            return Ok((*name, fill(&glances)));
        }
        let Some((name, fill)) = OF_VIEWS.iter().find(|(own, _)| own == name) else {
            let advice = suggest(name, &[names_of(OF_GLANCES), names_of(OF_VIEWS)].concat());
            return Err(Failure::Argument(format!("people have no column `{name}`; {advice}")));
        };
        Ok((*name, fill(&views)))
    };
    Ok(Columns(names.iter().map(column).collect::<Fallible<_>>()?))
}
