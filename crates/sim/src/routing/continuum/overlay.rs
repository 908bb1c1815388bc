//! Showing the fields, and the discomfort that is painted on the ground.

use std::sync::Arc;

use throng_model::prop::{Field, Form, Prop, Values};

use super::Latest;
use super::grid::Node;
use crate::prelude::*;
use crate::world::ActiveScene;

/// Overlays have fixed names, so only this many goals can be shown.
const NAMES: [[&str; 2]; 4] = [
    ["Potential 1", "Flow 1"],
    ["Potential 2", "Flow 2"],
    ["Potential 3", "Flow 3"],
    ["Potential 4", "Flow 4"],
];

pub(super) fn fields(world: &World, shown: &mut Vec<Field>) {
    let Some(solution) = &world.resource::<Latest>().0 else {
        return;
    };
    let floors = world.resource::<ActiveScene>().plan.floors.len() as u32;
    for (field, [potential_name, flow_name]) in solution.fields.iter().zip(NAMES) {
        let potential = &field.potential;
        let high =
            potential.values.iter().copied().filter(|value| value.is_finite()).fold(1.0, f32::max);
        let value =
            |&node: &Node| potential.values.get(node as usize).copied().unwrap_or(f32::INFINITY);
        let flow = |&node: &Node| {
            potential.downhill.get(node as usize).map_or(Vec2::ZERO, |way| way.normalize_or_zero())
        };
        for (floor, sheet) in (0..floors).zip(&solution.basis.grid.sheets) {
            let values = sheet.nodes.iter().map(value).collect();
            shown.push(Field::on(
                &sheet.lattice,
                floor,
                potential_name,
                "m",
                Values::Scalar { values, low: 0.0, high },
            ));
            shown.push(Field::on(
                &sheet.lattice,
                floor,
                flow_name,
                "",
                Values::Vector(sheet.nodes.iter().map(flow).collect()),
            ));
        }
    }
}

pub(super) fn paint(world: &World, props: &mut Vec<Prop>) {
    props.extend(world.resource::<ActiveScene>().discomfort.iter().map(|area| {
        let form = Form::Prism { area: Arc::new(area.zone.walkable.clone()), height: 0.0 };
        Prop::new(area.zone.floor as u32, form, [150, 120, 90])
    }));
}
