//! Sorting what is drawn by the role of its layer.

use std::collections::BTreeMap;

use super::drawing::{Drawing, Element, Label, Stroke};
use super::layers::{Role, roles};
use super::outlines::drop_short_edges;
use super::{ImportOptions, Report};

type ByRole = BTreeMap<Role, Vec<Stroke>>;

/// Gives each layer its role, and reports all that is used and skipped.
pub(super) fn sort_by_role(
    mut drawing: Drawing,
    options: &ImportOptions,
    report: &mut Report,
) -> Result<(ByRole, Vec<Label>), String> {
    let (strokes, mut labels) =
        (std::mem::take(&mut drawing.strokes), std::mem::take(&mut drawing.labels));
    let elements = strokes
        .iter()
        .map(|stroke| &stroke.element)
        .chain(labels.iter().map(|label| &label.element));
    let roles = roles(elements.map(|element| element.layer.as_str()).collect(), &options.layers)?;
    let mut used = BTreeMap::<String, usize>::new();
    let mut admit = |element: &Element, objection: Option<&'static str>| {
        let unmapped = "the layer has no role; `--layer NAME=ROLE` gives it one";
        let why = (roles[&element.layer] == Role::Ignore).then_some(unmapped).or(objection);
        match why {
            Some(why) => drawing.skip(element, why),
            None => *used.entry(element.layer.clone()).or_default() += 1,
        }
        why.is_none()
    };
    labels.retain(|label| {
        let is_parameter = matches!(roles[&label.element.layer], Role::Parameters | Role::Starts);
        admit(&label.element, (!is_parameter).then_some("text is not part of a plan"))
    });
    let mut by_role = ByRole::new();
    for mut stroke in strokes {
        if admit(&stroke.element, (stroke.corners.len() < 2).then_some("it has no length")) {
            drop_short_edges(&stroke.element, &mut stroke.corners, report);
            let strokes = by_role.entry(roles[&stroke.element.layer]).or_default();
            strokes.extend((stroke.corners.len() > 1).then_some(stroke));
        }
    }
    for (layer, count) in used {
        report.used(format!("layer `{layer}` as {}: {count} drawn", roles[&layer].name()));
    }
    for ((layer, why, kind), count) in drawing.skipped {
        report.skipped(format!("{count} {kind} on layer `{layer}`: {why}"));
    }
    report.layers = roles;
    Ok((by_role, labels))
}
