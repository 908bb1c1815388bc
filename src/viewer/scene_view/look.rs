//! The choices of how a scene is shown.

use std::collections::BTreeSet;

use crate::viewer::draw::Floors;
use crate::viewer::draw::colouring::Colouring;
use crate::viewer::palette::Palette;

/// The overlays that the viewer makes itself. A simulation adds its own.
pub const DENSITY: &str = "Density";
pub const TRAILS: &str = "Trails";
pub const LABELS: &str = "Labels";
pub const FEELINGS: &str = "Feelings";
pub const CONTAGION: &str = "Contagion";
pub const LOAD: &str = "Load on bodies";
pub const QUEUES: &str = "Queues";
pub const GHOSTS: &str = "Ghosts";
/// Props in this overlay give a drill away, so only its debrief shows them.
pub const DEBRIEF: &str = "Debrief";

/// Where the picture is taken from.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum, serde::Serialize, serde::Deserialize,
)]
pub enum Viewpoint {
    #[default]
    Orbit,
    Plan,
    /// Keeps the chosen person in the middle.
    Follow,
    /// Through the chosen person's eyes.
    Eyes,
}

/// How much work goes into a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Quality {
    /// Fine with a graphics card, and plain without.
    #[default]
    Automatic,
    Plain,
    /// With soft shadows, contact shading, finer smoke and more faces.
    Fine,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Look {
    pub viewpoint: Viewpoint,
    pub floors: Floors,
    pub whole_walls: bool,
    pub colouring: Colouring,
    pub palette: Palette,
    pub quality: Quality,
    /// The overlays that are not as they are at the start.
    pub toggled: BTreeSet<String>,
}

impl Look {
    /// `usually` is whether the overlay is in view at the start.
    pub fn shows(&self, overlay: &str, usually: bool) -> bool {
        self.toggled.contains(overlay) != usually
    }

    pub fn set(&mut self, overlay: &str, usually: bool, shown: bool) {
        if shown == usually {
            self.toggled.remove(overlay);
        } else {
            self.toggled.insert(overlay.into());
        }
    }
}
