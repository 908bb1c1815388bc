//! One trainee's attempt at a drill, as it is kept in a file.

use std::path::Path;

use serde::{Deserialize, Serialize};
use throng_document::{Diagnostic, SceneError};
use throng_model::files::read_text;
use throng_scene::Scene;
use throng_scene::event::Event;

use super::Marks;
use crate::timeline::Action;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attempt {
    pub trainee: String,
    /// The drill's title.
    pub drill: String,
    pub seed: u64,
    /// As they were given on the day. A later model may play the run out otherwise.
    pub marks: Marks,
    /// Each at the time when it took effect.
    pub orders: Vec<Event>,
    /// The whole scene.
    pub scene: String,
}

impl Attempt {
    /// Its file's extension.
    pub const KIND: &str = "attempt";

    pub fn new(
        trainee: &str,
        scene: &Scene,
        orders: &[Action],
        marks: Marks,
    ) -> Result<Self, SceneError> {
        Ok(Self {
            trainee: trainee.trim().into(),
            drill: scene.name.clone(),
            seed: scene.seed,
            marks,
            orders: orders.iter().map(|order| order.event(scene.time_step)).collect(),
            scene: scene.to_ron()?,
        })
    }

    pub fn open(path: &Path) -> Result<Self, SceneError> {
        let text = read_text(path).map_err(|error| Diagnostic::placeless(error.to_string()))?;
        super::read(Self::KIND, &path.display().to_string(), &text)
    }

    pub fn save(&self, path: &Path) -> Result<(), SceneError> {
        super::write(Self::KIND, path, self)
    }
}
