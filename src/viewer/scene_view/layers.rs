//! The fields that are in view: smoke, water and overlays.

use std::sync::Arc;

use throng_model::prop::Values;

use super::SceneView;
use super::look::{DENSITY, Look};
use crate::viewer::draw::Floors;
use crate::viewer::draw::colouring::Legend;
use crate::viewer::draw::fields::{self, is_tangible, value_at};
use crate::viewer::draw::props::{Drawing, Sketch};
use crate::viewer::gpu::{Sheet, Triangles};
use crate::viewer::moment::Moment;

#[derive(Default)]
pub struct FieldLayer {
    pub sheets: Vec<Sheet>,
    pub drawing: Drawing,
    pub legends: Vec<Legend>,
}

impl SceneView {
    pub(super) fn refresh_fields(&mut self, moment: &Moment, grounds: &[Triangles]) {
        let is_fresh = |(fields, floors, look, hair): &(_, Floors, Look, f32)| {
            Arc::ptr_eq(fields, &moment.fields)
                && *floors == self.floors()
                && *look == self.look
                && *hair == self.hair()
        };
        if self.kept.fields.as_ref().is_some_and(|(key, _)| is_fresh(key)) {
            return;
        }
        let (levels, plan) = (self.levels(), &self.site.scene.plan);
        let density_of = |floor: u32| {
            let people = moment.frame.people.iter().filter(|person| person.surface == floor);
            fields::density(
                floor,
                self.site.floors[floor as usize].extent,
                people.map(|person| plan.local(person.position)),
            )
        };
        let densities: Vec<_> =
            levels.shown().filter(|_| self.look.shows(DENSITY, false)).map(density_of).collect();
        let mut shown: Vec<_> = densities.iter().chain(moment.fields.iter()).collect();
        shown.retain(|field| {
            levels.shows(field.floor) && self.look.shows(field.name, is_tangible(field))
        });
        // Seen from within, smoke is a fog and not sheets.
        shown.retain(|field| self.witness().is_none() || !matches!(field.values, Values::Smoke(_)));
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
        self.kept.fields =
            Some(((moment.fields.clone(), self.floors(), self.look.clone(), self.hair()), layer));
    }

    pub(super) fn smoke_at_eyes(&self, moment: &Moment) -> f32 {
        let Some(witness) = self.witness() else {
            return 0.0;
        };
        let floor = self.site.floors_of(witness.view.surface)[0];
        let smoke = moment.fields.iter().filter(|field| field.floor == floor).filter_map(|field| {
            match &field.values {
                Values::Smoke(values) => value_at(field, values, witness.at),
                _ => None,
            }
        });
        smoke.fold(0.0, f32::max)
    }
}
