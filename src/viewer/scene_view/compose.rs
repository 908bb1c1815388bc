//! Puts the picture together, remaking only what has changed.

use std::sync::Arc;

use bevy::math::{Rect, Vec2, Vec3};
use bevy_egui::egui::{self, Ui};
use throng_model::prop::{Field, Prop};

use super::layers::FieldLayer;
use super::look::{LABELS, Look};
use super::{SceneView, captions, legends};
use crate::viewer::camera::Lens;
use crate::viewer::draw::colouring::Legend;
use crate::viewer::draw::fields::is_smoke;
use crate::viewer::draw::place::{Cut, Place};
use crate::viewer::draw::props::{Drawing, Sketch};
use crate::viewer::draw::{Floors, Label, doors};
use crate::viewer::gpu::{Picture, View};
use crate::viewer::moment::Moment;
use crate::viewer::palette::SHADE;

/// How far shadows reach around somebody whose eyes are taken, in metres.
const SHADOWS_AROUND: f32 = 16.0;

/// What was drawn before, each with what it was drawn from.
#[derive(Default)]
pub struct Kept {
    place: Option<((Floors, Cut), Arc<Place>)>,
    exits: Option<(ExitSource, Arc<Drawing>)>,
    pub fields: Option<FieldSource>,
    pub layer: FieldLayer,
}

/// Which are shut, and how they are shown.
type ExitSource = (Vec<bool>, Floors, Cut, f32);
/// The simulation's fields and the densities, and how they are shown.
type FieldSource = ([Arc<Vec<Field>>; 2], Floors, Look, f32);

impl SceneView {
    /// Gives the picture, with `sketch` added, and paints its legend, and its labels clear of `covered`.
    pub fn compose(
        &mut self,
        ui: &mut Ui,
        moment: &Arc<Moment>,
        mut sketch: Sketch,
        mut covered: Vec<egui::Rect>,
    ) -> Picture {
        let cut = match self.is_within() {
            true => Cut::Within { has_smoke: moment.fields.iter().any(is_smoke) },
            false if self.look.whole_walls => Cut::Whole,
            false => Cut::Low,
        };
        let place = self.place(cut);
        let exits = self.exits(&moment.shut_exits, cut);
        self.refresh_fields(moment, &place.floors);
        self.settled &= self.animator.is_done(moment, &self.framing_now());
        let (levels, lens, layer) = (self.levels(), self.lens(), &self.kept.layer);
        let people = &self.animator.latest.people;

        sketch.hair = self.hair();
        let mut labels = std::mem::take(&mut sketch.labels);
        labels.extend(self.floor_names());
        let mut lesser_labels = exits.labels.clone();
        moment.doors.iter().for_each(|door| doors::door(&mut sketch, levels, door, cut));
        let is_shown = |prop: &&Prop| prop.overlay.is_none() || self.is_asked_for(prop);
        moment.props.iter().filter(is_shown).for_each(|prop| sketch.prop(prop, levels));
        self.add_subject(&mut sketch, moment, &lens);
        let live = sketch.finish(levels);

        let mut picture = self.blank_picture(&lens);
        picture.floors.extend(place.floors.iter().filter(|_| !levels.are_glass()).cloned());
        picture.floors.push(place.ceilings.clone());
        // On many small floors, the props' labels would hide the people.
        let is_crowded = self.floors() == Floors::Beside && self.hair() > 0.15;
        for drawing in [&live, &place.drawing, &layer.drawing] {
            lesser_labels.extend(drawing.labels.iter().filter(|_| !is_crowded).cloned());
        }
        [&place.drawing, &exits, &live, &layer.drawing]
            .iter()
            .for_each(|part| part.add_to(&mut picture));
        picture.washes.push(people.wash.clone());
        picture.notes.push(people.notes.clone());
        picture.crowds.push(people.figures.clone());
        layer.add_to(&mut picture, self.is_within().then_some(lens.eye));

        let towns = self.site.scene.plan.floors.iter().flat_map(|floor| &floor.town);
        let credits = towns.filter(|town| !town.credit.is_empty());
        let credits = credits.map(|town| Legend::Note(town.credit.clone()));
        let all: Vec<_> =
            people.legends.iter().chain(&layer.legends).cloned().chain(credits).collect();
        covered.extend(legends::show(ui, lens.rect, &all, self.look.palette));
        if self.look.shows(LABELS, true) && !self.is_within() {
            labels.extend(captions::merged(lesser_labels, &lens));
            labels.retain(|label| levels.shows_spot(label.at.truncate()));
            let signs = picture.signs.iter().map(|sign| (Vec3::from(sign.point), 12.0));
            let fires = picture.firelight.iter().map(|fire| (Vec3::from_slice(&fire.detail), 24.0));
            let square = |(at, side)| {
                Some(egui::Rect::from_center_size(lens.project(at)?, [side; 2].into()))
            };
            covered.extend(signs.chain(fires).filter_map(square));
            captions::paint(ui, &lens, (&people.callouts, &labels), &people.occupancy, covered);
        }
        picture
    }

    fn blank_picture(&self, lens: &Lens) -> Picture {
        let [low, high] = [lens.rect.min, lens.rect.max]
            .map(|corner| (Vec2::new(corner.x, corner.y) * self.pixels).round());
        let (mut view, camera) = (View::new(lens, self.pixels), self.camera.unwrap_or(self.orbit));
        view.time = (self.animator.latest.crowd.time % 3600.0) as f32;
        let mut reach = camera.span * lens.rect.aspect_ratio().max(1.0) * 0.75;
        if self.is_within() {
            (view, reach) = (view.within(), SHADOWS_AROUND);
        }
        if self.framing_now().is_fine {
            // In steps, so that shadows hold still during a zoom.
            view = view.fine(camera.focus, ((2.0 * reach.log2()).ceil() / 2.0).exp2());
        }
        Picture { viewport: Rect::from_corners(low, high), view, ..Picture::default() }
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

    fn place(&mut self, cut: Cut) -> Arc<Place> {
        let key = (self.floors(), cut);
        let kept = self.kept.place.take().filter(|(old, _)| *old == key);
        let place =
            kept.map_or_else(|| Arc::new(Place::new(self.levels(), cut)), |(_, place)| place);
        self.kept.place = Some((key, place.clone()));
        place
    }

    fn exits(&mut self, shut: &[bool], cut: Cut) -> Arc<Drawing> {
        let key = (shut.to_vec(), self.floors(), cut, self.hair());
        let draw = || {
            let mut sketch = Sketch::default();
            sketch.hair = self.hair();
            doors::exits(&mut sketch, self.levels(), shut, cut);
            Arc::new(sketch.finish(self.levels()))
        };
        let kept = self.kept.exits.as_ref().filter(|(old, _)| *old == key);
        let exits = kept.map_or_else(draw, |(_, exits)| exits.clone());
        self.kept.exits = Some((key, exits.clone()));
        exits
    }

    /// Each at the floor's north-west corner; or, seen from the side, at its left.
    fn floor_names(&self) -> Vec<Label> {
        let levels = self.levels();
        let corner = |floor: u32| {
            if let Some(section) = levels.section() {
                return section.left_end();
            }
            if levels.are_glass() {
                let extent = self.site.floors[floor as usize].extent;
                return extent.center().with_x(extent.min.x - 0.1 * extent.width());
            }
            let plan = &self.site.scene.plan;
            let corners = plan.floors[floor as usize].walkable.rings().flatten();
            let corners = corners.map(|&at| plan.local(at));
            corners.max_by(|a, b| (a.y - a.x).total_cmp(&(b.y - b.x))).unwrap_or_default()
        };
        let name = |floor: u32| Label {
            at: levels.ground(floor, corner(floor))
                + Vec3::Z * if levels.are_glass() { 0.1 } else { 1.0 },
            text: self.site.scene.plan.floors[floor as usize].name.clone(),
            colour: SHADE,
        };
        let are_named = self.site.floors.len() > 1 && self.floors() != Floors::All;
        self.site.storeys().filter(|&floor| are_named && levels.shows(floor)).map(name).collect()
    }
}
