//! Puts the picture together, remaking only what has changed.

use std::sync::Arc;

use bevy::math::{Rect, Vec2, Vec3};
use bevy_egui::egui::{self, Ui};
use throng_model::prop::{Field, Prop};

use super::layers::FieldLayer;
use super::look::{LABELS, Look};
use super::{SceneView, captions};
use crate::viewer::draw::colouring::Legend;
use crate::viewer::draw::place::{self, CUT_WALLS, Place, WHOLE_WALLS};
use crate::viewer::draw::props::Sketch;
use crate::viewer::draw::{Floors, Label};
use crate::viewer::gpu::{Picture, View};
use crate::viewer::moment::Moment;
use crate::viewer::palette::{GHOST, SHADE};

/// What was drawn before, each with what it was drawn from.
#[derive(Default)]
pub struct Kept {
    place: Option<((Floors, f32), Arc<Place>)>,
    pub fields: Option<(FieldSource, FieldLayer)>,
}

type FieldSource = (Arc<Vec<Field>>, Floors, Look, f32);

impl SceneView {
    /// Gives the picture, with `sketch` added, and paints its legend, and its labels clear of `covered`.
    pub fn compose(
        &mut self,
        ui: &mut Ui,
        moment: &Moment,
        mut sketch: Sketch,
        mut covered: Vec<egui::Rect>,
    ) -> Picture {
        let wall_height =
            if self.look.whole_walls || self.witness().is_some() { WHOLE_WALLS } else { CUT_WALLS };
        let place = self.place(wall_height);
        self.refresh_fields(moment, &place.floors);

        let (levels, lens, pixels) = (self.levels(), self.lens(), ui.pixels_per_point());
        let [low, high] = [lens.rect.min, lens.rect.max]
            .map(|corner| (Vec2::new(corner.x, corner.y) * pixels).round());
        let mut picture = Picture {
            viewport: Rect::from_corners(low, high),
            view: View::new(
                lens.clip_from_world(),
                [lens.right, lens.up],
                self.crowd.time as f32,
                self.smoke_at_eyes(moment),
            ),
            floors: place.floors.clone(),
            ..Picture::default()
        };
        self.add_people(&mut picture, &mut sketch, &lens, pixels);

        sketch.hair = self.hair();
        place::exits(&mut sketch, levels, &moment.shut_exits);
        let mut labels = self.floor_names();
        let chief_labels = labels.len() + sketch.labels.len();
        moment.doors.iter().for_each(|door| place::door(&mut sketch, levels, door, wall_height));
        for prop in
            moment.props.iter().filter(|prop| prop.overlay.is_none() || self.is_asked_for(prop))
        {
            sketch.prop(prop, levels);
        }
        self.add_trails(&mut sketch, &lens);
        self.add_subject(&mut sketch, moment, &lens);

        let mut legends = vec![self.look.colouring.legend(
            &moment.frame.people,
            &self.site.scene,
            self.look.palette,
        )];
        let live = sketch.finish();
        live.add_labels(&mut labels);
        place.drawing.add_labels(&mut labels);
        place.drawing.add_to(&mut picture);
        live.add_to(&mut picture);
        if let Some((_, layer)) = &self.kept.fields {
            layer.drawing.add_to(&mut picture);
            layer.drawing.add_labels(&mut labels);
            picture.sheets.clone_from(&layer.sheets);
            legends.extend(layer.legends.iter().cloned());
        }
        if !picture.ghosts.is_empty() {
            legends.push(Legend::Kinds(vec![(GHOST, "on the other branch".into())]));
        }
        // On many small floors, the props' labels would hide the people.
        if self.floors() == Floors::Beside && self.hair() > 0.15 {
            labels.truncate(chief_labels);
        }
        let towns = self.site.scene.plan.floors.iter().flat_map(|floor| &floor.town);
        let credited = towns.filter(|town| !town.credit.is_empty());
        legends.extend(credited.map(|town| Legend::Credit(town.credit.clone())));
        covered.extend(captions::legends(ui, lens.rect, &legends, self.look.palette));
        if self.look.shows(LABELS, true) && self.witness().is_none() {
            captions::labels(ui, &lens, &labels, covered);
        }
        picture
    }

    pub(super) fn is_asked_for(&self, prop: &Prop) -> bool {
        prop.overlay.is_some_and(|overlay| self.look.shows(overlay, false))
    }

    /// The metres in a point or two. It changes in steps, so that little is redrawn for a zoom.
    pub(super) fn hair(&self) -> f32 {
        (1.2 / self.lens().points_a_metre(self.camera.unwrap_or(self.orbit).focus))
            .log2()
            .ceil()
            .exp2()
    }

    fn place(&mut self, wall_height: f32) -> Arc<Place> {
        let key = (self.floors(), wall_height);
        let kept = self.kept.place.take().filter(|(old, _)| *old == key);
        let place = kept
            .map_or_else(|| Arc::new(Place::new(self.levels(), wall_height)), |(_, place)| place);
        self.kept.place = Some((key, place.clone()));
        place
    }

    /// Each at the floor's north-west corner.
    fn floor_names(&self) -> Vec<Label> {
        let levels = self.levels();
        let corner = |floor: u32| {
            let plan = &self.site.scene.plan;
            let corners = plan.floors[floor as usize].walkable.rings().flatten();
            let corners = corners.map(|&at| plan.local(at));
            corners.max_by(|a, b| (a.y - a.x).total_cmp(&(b.y - b.x))).unwrap_or_default()
        };
        let name = |floor: u32| Label {
            at: levels.ground(floor, corner(floor)) + Vec3::Z,
            text: self.site.scene.plan.floors[floor as usize].name.clone(),
            colour: SHADE,
        };
        let are_named = self.site.floors.len() > 1 && self.floors() != Floors::All;
        self.site.storeys().filter(|&floor| are_named && levels.shows(floor)).map(name).collect()
    }
}
