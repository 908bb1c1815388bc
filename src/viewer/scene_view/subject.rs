//! The person who is chosen.

use bevy::math::Vec3;

use super::SceneView;
use crate::viewer::camera::Lens;
use crate::viewer::draw::PAINT;
use crate::viewer::draw::props::Sketch;
use crate::viewer::draw::shapes::with_alpha;
use crate::viewer::moment::Moment;
use crate::viewer::palette::ROUTE;

impl SceneView {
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
            sketch.solid.pin(feet + Vec3::Z * (subject.view.stature + 0.5), scale * 1.4, ROUTE);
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
