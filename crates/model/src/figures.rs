//! The results of a run, as a tree of named values.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// What `throng run --json` prints. Claims, studies and reports all read it by path.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Figures(Map<String, Value>);

impl Figures {
    /// Sets the value at a path such as `["groups", "guests", "peak_stress"]`.
    /// `None` and numbers that are not finite become null, which no claim holds for.
    pub fn set(&mut self, path: &[&str], value: impl Into<Value>) {
        let Some((last, branches)) = path.split_last() else {
            return;
        };
        let map = branches.iter().fold(&mut self.0, |map, step| {
            let branch = map.entry(*step).or_insert(Value::Null);
            if !branch.is_object() {
                *branch = Map::new().into();
            }
            branch.as_object_mut().expect("it was just made an object")
        });
        map.insert((*last).into(), value.into());
    }

    /// The number at a path, if there is one.
    pub fn number(&self, path: &[&str]) -> Option<f64> {
        self.get(path)?.as_f64()
    }

    /// The fields of a struct.
    pub fn of(value: &impl Serialize) -> Self {
        match serde_json::to_value(value) {
            Ok(Value::Object(map)) => Self(map),
            _ => Self::default(),
        }
    }

    pub fn get(&self, path: &[&str]) -> Option<&Value> {
        let (first, rest) = path.split_first()?;
        rest.iter().try_fold(self.0.get(*first)?, |value, step| value.get(step))
    }

    pub fn remove(&mut self, name: &str) {
        self.0.remove(name);
    }

    /// The names directly under a path, in alphabetical order.
    pub fn names(&self, path: &[&str]) -> Vec<&str> {
        let map = match path {
            [] => Some(&self.0),
            _ => self.get(path).and_then(Value::as_object),
        };
        map.into_iter().flat_map(Map::keys).map(String::as_str).collect()
    }

    /// Every value that has nothing under it, with its path.
    pub fn leaves(&self) -> Vec<(Vec<&str>, &Value)> {
        fn under(map: &Map<String, Value>) -> Vec<(Vec<&str>, &Value)> {
            let mut leaves = Vec::new();
            for (name, value) in map {
                let below = value.as_object().map_or(vec![(Vec::new(), value)], under);
                for (mut path, leaf) in below {
                    path.insert(0, name);
                    leaves.push((path, leaf));
                }
            }
            leaves
        }
        under(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_set_apart_share_their_branch() {
        let mut figures = Figures::default();
        figures.set(&["groups", "a.b", "out"], 3);
        figures.set(&["groups", "a.b", "stress"], f64::NAN);
        assert_eq!(figures.number(&["groups", "a.b", "out"]), Some(3.0));
        assert_eq!(figures.names(&["groups", "a.b"]), ["out", "stress"]);
        assert_eq!(figures.leaves()[1], (vec!["groups", "a.b", "stress"], &Value::Null));
    }
}
