//! Adds the people to a picture, with their ghosts, trails and routes.

use bevy::math::{Vec2, Vec3};
use throng_model::frame::Posture;

use super::SceneView;
use super::look::GHOSTS;
use crate::viewer::camera::Lens;
use crate::viewer::draw::props::Sketch;
use crate::viewer::draw::shapes::with_alpha;
use crate::viewer::draw::{PAINT, place};
use crate::viewer::gpu::Picture;
use crate::viewer::gpu::figure::Detail;
use crate::viewer::moment::Moment;
use crate::viewer::palette::{GHOST, ROUTE};

impl SceneView {
    pub(super) fn add_people(
        &self,
        picture: &mut Picture,
        sketch: &mut Sketch,
        lens: &Lens,
        pixels: f32,
    ) {
        let (levels, look, witness) =
            (self.levels(), &self.look, self.witness().map(|walker| walker.view.id));
        for (walker, tall) in
            self.crowd.in_view(levels, lens).filter(|(walker, _)| Some(walker.view.id) != witness)
        {
            let shirt = with_alpha(
                look.colouring.colour(&walker.view, &self.site.scene, look.palette),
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
            let is_apart =
                |id, at: Vec2| self.crowd.find(id).is_none_or(|twin| twin.at.distance(at) > 0.3);
            let ghosts = self
                .ghosts
                .in_view(levels, lens)
                .filter(|(ghost, _)| is_apart(ghost.view.id, ghost.at));
            picture.ghosts.extend(
                ghosts.map(|(ghost, tall)| {
                    ghost.figure(levels, with_alpha(GHOST, 90), tall * pixels).0
                }),
            );
        }
    }

    pub(super) fn add_trails(&self, sketch: &mut Sketch, lens: &Lens) {
        let (levels, look) = (self.levels(), &self.look);
        for walker in self.crowd.walkers.iter().filter(|walker| !walker.trail.is_empty()) {
            let colour = look.colouring.colour(&walker.view, &self.site.scene, look.palette);
            let mut ahead = (walker.view.surface, walker.point(levels));
            let width = (1.2 / lens.points_a_metre(ahead.1)).max(0.06);
            for (age, &(surface, at, height)) in (0..).zip(&walker.trail) {
                let behind = (surface, levels.raise(surface, at, height));
                if levels.joins(ahead.0, behind.0) {
                    let ends = [ahead.1, behind.1].map(|point| point + Vec3::Z * 2.0 * PAINT);
                    sketch.wash.line(ends, width, with_alpha(colour, 200 - 7 * age));
                }
                ahead = behind;
            }
        }
    }

    /// Marks the chosen person, and shows the way that they mean to go.
    pub(super) fn add_subject(&self, sketch: &mut Sketch, moment: &Moment, lens: &Lens) {
        let levels = self.levels();
        let Some(subject) = self.subject() else {
            return;
        };
        let (feet, lift) = (subject.point(levels), Vec3::Z * 3.0 * PAINT);
        let scale = (14.0 / lens.points_a_metre(feet)).max(0.4);
        if self.witness().is_none() && levels.shows_surface(subject.view.surface) {
            sketch.wash.ring(feet + lift, scale, scale * 0.2, with_alpha(ROUTE, 255));
            sketch.solid.pin(feet + Vec3::Z * (subject.view.stature + 0.3), scale * 1.4, ROUTE);
        }
        let inspection = moment.inspection.iter().filter(|(id, _)| *id == subject.view.id);
        let mut behind = (subject.view.surface, feet);
        for &(surface, at) in inspection.flat_map(|(_, inspection)| inspection.route.iter().skip(1))
        {
            let ahead = (surface, levels.ground(surface, at));
            if levels.joins(behind.0, ahead.0) {
                sketch.wash.line(
                    [behind.1 + lift, ahead.1 + lift],
                    scale * 0.22,
                    with_alpha(ROUTE, 220),
                );
            }
            behind = ahead;
        }
    }
}
