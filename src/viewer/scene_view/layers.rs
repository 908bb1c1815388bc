//! The fields that are in view: smoke, water and overlays.

use std::sync::Arc;

use bevy::math::Vec3;
use throng_model::air::{LIT_VISIBILITY_FACTOR, VISIBILITY_FACTOR};
use throng_model::prop::{Field, Values};

use super::SceneView;
use crate::viewer::draw::colouring::Legend;
use crate::viewer::draw::fields::{self, is_tangible};
use crate::viewer::draw::props::{Drawing, Sketch};
use crate::viewer::draw::smoke::Cloud;
use crate::viewer::gpu::{Picture, Sheet, Smoke, Triangles};
use crate::viewer::moment::Moment;

#[derive(Default)]
pub struct FieldLayer {
    pub drawing: Drawing,
    pub legends: Vec<Legend>,
    sheets: Vec<Sheet>,
    clouds: Vec<Cloud>,
    smoke: Vec<Smoke>,
}

impl FieldLayer {
    /// Flames and signs are drawn over the smoke, so for an `eye` within it they are faded here.
    pub fn add_to(&self, picture: &mut Picture, eye: Option<Vec3>) {
        picture.sheets.clone_from(&self.sheets);
        picture.smoke.clone_from(&self.smoke);
        let Some(eye) = eye else {
            return;
        };
        let seen = |point: Vec3, glows: bool| {
            let depth: f32 = self.clouds.iter().map(|cloud| cloud.optical_depth(eye, point)).sum();
            (-depth * if glows { VISIBILITY_FACTOR / LIT_VISIBILITY_FACTOR } else { 1.0 }).exp()
        };
        for sign in &mut picture.signs {
            sign.colour[3] = (255.0 * seen(sign.point.into(), sign.glows > 0)) as u8;
        }
        for flame in &mut picture.flames {
            flame.opacity =
                seen(Vec3::from(flame.foot) + Vec3::Z * 0.3 * flame.height, true).sqrt();
        }
    }
}

impl SceneView {
    pub(super) fn refresh_fields(&mut self, moment: &Moment, grounds: &[Triangles]) {
        let sources = [moment.fields.clone(), self.animator.latest.people.densities.clone()];
        let is_fresh = self.kept.fields.as_ref().is_some_and(|(old, floors, look, hair)| {
            old.iter().zip(&sources).all(|(old, new)| Arc::ptr_eq(old, new))
                && (*floors, look, *hair) == (self.floors(), &self.look, self.hair())
        });
        if !is_fresh {
            self.kept.layer = self.field_layer(&sources, grounds);
            self.kept.fields = Some((sources, self.floors(), self.look.clone(), self.hair()));
        }
    }

    fn field_layer(
        &self,
        [own, densities]: &[Arc<Vec<Field>>; 2],
        grounds: &[Triangles],
    ) -> FieldLayer {
        let levels = self.levels();
        // Layers say more than the smoke at head height does, but a recording has only that.
        let has_layers = own.iter().any(|field| matches!(field.values, Values::Layers(_)));
        let asked = own.iter().filter(|field| {
            self.look.shows(field.name, is_tangible(field))
                && !(has_layers && matches!(field.values, Values::Smoke(_)))
        });
        let mut shown: Vec<_> = densities.iter().chain(asked).collect();
        shown.retain(|field| levels.shows(field.floor));
        shown.sort_by_key(|field| (field.floor, is_tangible(field)));

        let (mut layer, mut sketch) = (FieldLayer::default(), Sketch::default());
        sketch.hair = self.hair();
        for prop in self.site.scenery.iter().filter(|prop| self.is_asked_for(prop)) {
            sketch.prop(prop, levels);
        }
        for field in shown {
            let sheet = fields::sheet(field, &grounds[field.floor as usize], self.look.palette);
            let shift = levels.shift(field.floor).truncate();
            layer.sheets.extend(
                sheet.map(|sheet| Sheet { extent: sheet.extent.translate(shift), ..sheet }),
            );
            layer.clouds.extend(Cloud::of(field, levels));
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
        layer.smoke = layer.clouds.iter().filter_map(|cloud| cloud.volume(levels.crop())).collect();
        layer.drawing = sketch.finish(levels);
        layer
    }
}
