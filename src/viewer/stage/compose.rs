//! Puts the picture together, remaking only what has changed.

use std::sync::Arc;

use bevy::math::{Rect, Vec2, Vec3};
use bevy_egui::egui::Ui;

use super::look::{DENSITY, GHOSTS, LABELS, Look};
use super::{Stage, captions};
use crate::model::frame::Posture;
use crate::viewer::gpu::figure::Detail;
use crate::model::prop::{Field, Prop, Values};
use crate::viewer::camera::Lens;
use crate::viewer::draw::colouring::Legend;
use crate::viewer::draw::fields::{self, is_tangible, value_at};
use crate::viewer::draw::place::{self, CUT_WALLS, Place, WHOLE_WALLS};
use crate::viewer::draw::props::{Drawing, Sketch};
use crate::viewer::draw::shapes::with_alpha;
use crate::viewer::draw::{Floors, Label, PAINT};
use crate::viewer::gpu::{Picture, Sheet, Triangles, View};
use crate::viewer::moment::Moment;
use crate::viewer::palette::{GHOST, ROUTE, SHADE};

/// What was drawn before, each with what it was drawn from.
#[derive(Default)]
pub struct Kept {
    place: Option<((Floors, f32), Arc<Place>)>,
    fields: Option<((Arc<Vec<Field>>, Floors, Look), FieldLayer)>,
}

#[derive(Default)]
struct FieldLayer {
    sheets: Vec<Sheet>,
    drawing: Drawing,
    legends: Vec<Legend>,
}

impl Stage {
    /// Gives the picture, with `sketch` added, and paints its labels and legend.
    pub fn compose(&mut self, ui: &mut Ui, moment: &Moment, mut sketch: Sketch) -> Picture {
        let wall_height = if self.look.whole_walls || self.witness().is_some() {
            WHOLE_WALLS
        } else {
            CUT_WALLS
        };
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

        place::exits(&mut sketch, levels, &moment.shut_exits);
        moment
            .doors
            .iter()
            .for_each(|door| place::door(&mut sketch, levels, door, wall_height));
        let asked_for = |prop: &&Prop| {
            prop.overlay
                .is_some_and(|overlay| self.look.shows(overlay, false))
        };
        let props = moment
            .props
            .iter()
            .filter(|prop| prop.overlay.is_none() || asked_for(prop));
        props
            .chain(self.site.scenery.iter().filter(asked_for))
            .for_each(|prop| sketch.prop(prop, levels));
        self.add_trails(&mut sketch, &lens);
        self.add_subject(&mut sketch, moment, &lens);

        let mut labels = Vec::new();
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
            picture.sheets.clone_from(&layer.sheets);
            legends.extend(layer.legends.iter().cloned());
        }
        if !picture.ghosts.is_empty() {
            legends.push(Legend::Kinds(vec![(GHOST, "on the other branch".into())]));
        }
        if self.look.shows(LABELS, true) && self.witness().is_none() {
            labels.extend(self.floor_names());
            captions::labels(ui, &lens, &labels);
        }
        captions::legends(ui, lens.rect, &legends, self.look.palette);
        picture
    }

    fn place(&mut self, wall_height: f32) -> Arc<Place> {
        let key = (self.floors(), wall_height);
        let kept = self.kept.place.take().filter(|(old, _)| *old == key);
        let place = kept.map_or_else(
            || Arc::new(Place::new(self.levels(), wall_height)),
            |(_, place)| place,
        );
        self.kept.place = Some((key, place.clone()));
        place
    }

    fn refresh_fields(&mut self, moment: &Moment, grounds: &[Triangles]) {
        let is_fresh = |(fields, floors, look): &(_, Floors, Look)| {
            Arc::ptr_eq(fields, &moment.fields) && *floors == self.floors() && *look == self.look
        };
        if self
            .kept
            .fields
            .as_ref()
            .is_some_and(|(key, _)| is_fresh(key))
        {
            return;
        }
        let (levels, plan) = (self.levels(), &self.site.scene.plan);
        let density_of = |floor: u32| {
            let people = moment
                .frame
                .people
                .iter()
                .filter(|person| person.surface == floor);
            fields::density(
                floor,
                self.site.floors[floor as usize].extent,
                people.map(|person| plan.local(person.position)),
            )
        };
        let densities: Vec<_> = levels
            .shown()
            .filter(|_| self.look.shows(DENSITY, false))
            .map(density_of)
            .collect();
        let mut shown: Vec<_> = densities.iter().chain(moment.fields.iter()).collect();
        shown.retain(|field| {
            levels.shows(field.floor) && self.look.shows(field.name, is_tangible(field))
        });
        // Seen from within, smoke is a fog and not sheets.
        shown.retain(|field| self.witness().is_none() || !matches!(field.values, Values::Smoke(_)));
        shown.sort_by_key(|field| (field.floor, is_tangible(field)));

        let (mut layer, mut sketch) = (FieldLayer::default(), Sketch::default());
        for field in shown {
            layer.sheets.extend(fields::sheet(
                field,
                &grounds[field.floor as usize],
                self.look.palette,
            ));
            fields::arrows(field, levels, &mut sketch);
            if let Values::Scalar { low, high, .. } = field.values {
                let title = if field.unit.is_empty() {
                    field.name.into()
                } else {
                    format!("{}, {}", field.name, field.unit)
                };
                if !layer
                    .legends
                    .iter()
                    .any(|legend| matches!(legend, Legend::Amounts(known, _) if *known == title))
                {
                    layer.legends.push(Legend::Amounts(title, [low, high]));
                }
            }
        }
        layer.drawing = sketch.finish();
        self.kept.fields = Some((
            (moment.fields.clone(), self.floors(), self.look.clone()),
            layer,
        ));
    }

    fn smoke_at_eyes(&self, moment: &Moment) -> f32 {
        let Some(witness) = self.witness() else {
            return 0.0;
        };
        let floor = self.site.floors_of(witness.view.surface)[0];
        let smoke = moment
            .fields
            .iter()
            .filter(|field| field.floor == floor)
            .filter_map(|field| match &field.values {
                Values::Smoke(values) => value_at(field, values, witness.at),
                _ => None,
            });
        smoke.fold(0.0, f32::max)
    }

    fn add_people(&self, picture: &mut Picture, sketch: &mut Sketch, lens: &Lens, pixels: f32) {
        let (levels, look, witness) = (
            self.levels(),
            &self.look,
            self.witness().map(|walker| walker.view.id),
        );
        for (walker, tall) in self
            .crowd
            .in_view(levels, lens)
            .filter(|(walker, _)| Some(walker.view.id) != witness)
        {
            let shirt = with_alpha(
                look.colouring
                    .colour(&walker.view, &self.site.scene, look.palette),
                255,
            );
            let (person, detail) = walker.figure(levels, shirt, tall * pixels);
            picture.people[detail as usize].push(person);
            if walker.view.posture == Posture::Seated && detail != Detail::Far {
                place::wheelchair(&mut sketch.solid, walker.point(levels), walker.heading);
            }
        }
        if look.shows(GHOSTS, true) {
            // Where both branches agree, a ghost would only cloud the person.
            let is_apart = |id, at: Vec2| {
                self.crowd
                    .find(id)
                    .is_none_or(|twin| twin.at.distance(at) > 0.3)
            };
            let ghosts = self
                .ghosts
                .in_view(levels, lens)
                .filter(|(ghost, _)| is_apart(ghost.view.id, ghost.at));
            picture.ghosts.extend(
                ghosts.map(|(ghost, tall)| {
                    ghost.figure(levels, with_alpha(GHOST, 60), tall * pixels).0
                }),
            );
        }
    }

    fn add_trails(&self, sketch: &mut Sketch, lens: &Lens) {
        let (levels, look) = (self.levels(), &self.look);
        let walkers = self
            .crowd
            .walkers
            .iter()
            .filter(|walker| !walker.trail.is_empty());
        for walker in walkers.filter(|walker| levels.shows_surface(walker.view.surface)) {
            let (colour, mut ahead) = (
                look.colouring
                    .colour(&walker.view, &self.site.scene, look.palette),
                walker.point(levels),
            );
            let width = (1.2 / lens.points_a_metre(ahead)).max(0.06);
            for (age, &(at, height)) in (0..).zip(&walker.trail) {
                let behind = levels.raise(at, height);
                sketch.wash.line(
                    [ahead, behind].map(|point| point + Vec3::Z * 2.0 * PAINT),
                    width,
                    with_alpha(colour, 200 - 7 * age),
                );
                ahead = behind;
            }
        }
    }

    /// Marks the chosen person, and shows the way that they mean to go.
    fn add_subject(&self, sketch: &mut Sketch, moment: &Moment, lens: &Lens) {
        let levels = self.levels();
        let Some(subject) = self
            .subject()
            .filter(|walker| levels.shows_surface(walker.view.surface))
        else {
            return;
        };
        let (feet, lift) = (subject.point(levels), Vec3::Z * 3.0 * PAINT);
        let scale = (16.0 / lens.points_a_metre(feet)).max(0.45);
        if self.witness().is_none() {
            sketch
                .wash
                .ring(feet + lift, scale, scale * 0.2, with_alpha(ROUTE, 255));
            sketch.solid.pin(
                feet + Vec3::Z * (subject.view.stature + 0.3),
                scale * 1.6,
                ROUTE,
            );
        }
        let route = moment
            .inspection
            .iter()
            .filter(|(id, _)| *id == subject.view.id)
            .flat_map(|(_, seen)| seen.route.iter().skip(1));
        let points = route
            .take_while(|(surface, _)| levels.shows_surface(*surface))
            .map(|&(surface, at)| levels.ground(surface, at));
        sketch.wash.line(
            std::iter::once(feet)
                .chain(points)
                .map(|point| point + lift),
            scale * 0.22,
            with_alpha(ROUTE, 220),
        );
    }

    fn floor_names(&self) -> Vec<Label> {
        let (levels, right) = (self.levels(), self.lens().right.truncate());
        let name = |floor: u32| {
            let corners = self.site.floors[floor as usize].hull.iter();
            let leftmost = corners.min_by(|a, b| a.dot(right).total_cmp(&b.dot(right)))?;
            let text = self.site.scene.plan.floors[floor as usize].name.clone();
            Some(Label {
                at: levels.ground(floor, *leftmost) + Vec3::Z,
                text,
                colour: SHADE,
            })
        };
        levels
            .shown()
            .filter(|_| self.site.floors.len() > 1 && self.floors() != Floors::All)
            .filter_map(name)
            .collect()
    }
}
