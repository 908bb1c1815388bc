//! The camera and the overlays of a step.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use throng_model::frame::PersonId;
use throng_model::shape::Point;

use crate::viewer::draw::Floors;
use crate::viewer::draw::colouring::Colouring;
use crate::viewer::scene_view::SceneView;
use crate::viewer::scene_view::look::Viewpoint;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct View {
    viewpoint: Viewpoint,
    /// With none, the whole place is in view.
    camera: Option<Camera>,
    floors: Option<Floors>,
    whole_walls: bool,
    colouring: Colouring,
    /// The overlays that are not as they are at the start.
    toggled: BTreeSet<String>,
    pub person: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Camera {
    /// In the scene's coordinates.
    focus: Point,
    #[serde(default)]
    height: f32,
    /// In radians from east, and below the horizon.
    heading: f32,
    pitch: f32,
    /// The height of the view at the focus, in metres.
    span: f32,
}

impl View {
    pub fn of(scene_view: &SceneView) -> Self {
        let (look, orbit) = (&scene_view.look, scene_view.orbit);
        let camera = Camera {
            focus: scene_view.site.scene.plan.global(orbit.focus.truncate()).into(),
            height: orbit.focus.z,
            heading: orbit.heading,
            pitch: orbit.pitch,
            span: orbit.span,
        };
        Self {
            viewpoint: look.viewpoint,
            camera: (!scene_view.framing).then_some(camera),
            floors: Some(look.floors),
            whole_walls: look.whole_walls,
            colouring: look.colouring,
            toggled: look.toggled.clone(),
            person: scene_view.chosen.map(|id| id.0),
        }
    }

    /// The palette and the quality stay as they are: those suit the room, not the lesson.
    pub fn apply(&self, scene_view: &mut SceneView) {
        let site = scene_view.site.clone();
        let exists = |floors: &Floors| match *floors {
            Floors::One(floor) => (floor as usize) < site.floors.len(),
            Floors::Section(stair) => (stair as usize) < site.sections.len(),
            _ => true,
        };
        scene_view.set_viewpoint(self.viewpoint);
        scene_view.chosen = self.person.map(PersonId);
        let look = &mut scene_view.look;
        look.floors = self.floors.filter(exists).unwrap_or_else(|| site.best_floors());
        (look.whole_walls, look.colouring) = (self.whole_walls, self.colouring);
        look.toggled.clone_from(&self.toggled);
        if let Some(Camera { focus, height, heading, pitch, span }) = self.camera {
            let orbit = &mut scene_view.orbit;
            orbit.focus = site.scene.plan.local(focus).extend(height);
            (orbit.heading, orbit.pitch) = (heading, pitch.clamp(0.0, std::f32::consts::FRAC_PI_2));
            (orbit.span, scene_view.framing) = (span.max(1.0), false);
        }
    }
}
