//! A picture of a floor's plan, which the editor shows to be traced over. A run ignores it.

use serde::{Deserialize, Serialize};
use throng_model::shape::Point;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Picture {
    pub image: Image,
    /// Its lower left corner.
    pub corner: Point,
    /// In metres.
    pub width: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Image {
    /// A PNG or JPEG, relative to the scene's file.
    File(String),
}
