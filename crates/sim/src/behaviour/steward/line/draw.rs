//! How stewards and their orders are shown and counted.

use throng_model::Figures;
use throng_model::prop::{Form, Prop};

use super::{Lines, Order};
use crate::behaviour::steward::draw::VEST;
use crate::prelude::*;
use crate::world::ActiveScene;

/// The metres between stewards in a line.
const APART: f32 = 1.2;

pub fn props(world: &World, props: &mut Vec<Prop>) {
    let scene = world.resource::<ActiveScene>();
    for stewards in &world.resource::<Lines>().0 {
        let (line, floor, held) = (stewards.line, stewards.post.floor as u32, stewards.held);
        let (order, colour) = match stewards.order {
            Order::Release => ("open".into(), [56, 176, 96]),
            Order::Hold => (format!("holding {held}"), [212, 64, 56]),
            Order::Meter(rate) => (format!("{rate} a second, {held} waiting"), [240, 164, 40]),
            Order::Cordon => ("cordon".into(), [212, 64, 56]),
            Order::ToExit(exit) => {
                (format!("sending to {}", scene.plan.exits[exit as usize].name), [64, 140, 232])
            }
            Order::ToFocus(focus) => (
                format!("sending to {}", scene.venue.foci[usize::from(focus)].name),
                [64, 140, 232],
            ),
        };
        let paint = Form::Line { points: vec![line.a, line.b], width: 0.2 };
        props.push(
            Prop::new(floor, paint, colour).labelled(format!("{}: {order}", stewards.post.name)),
        );
        // Off duty they stand aside, at the ends.
        let gaps =
            if stewards.order == Order::Release { 1.0 } else { (line.length() / APART).ceil() };
        let along = line.b - line.a;
        props.extend((0..=gaps as u32).map(|place| {
            let heading = libm::atan2f(along.x, -along.y);
            let body = Form::Steward { at: line.at(place as f32 / gaps), heading };
            Prop::new(floor, body, VEST)
        }));
    }
}

pub fn figures(world: &World, figures: &mut Figures) {
    for stewards in &world.resource::<Lines>().0 {
        figures.set(&["posts", &stewards.post.name, "held"], stewards.held);
        figures.set(&["posts", &stewards.post.name, "peak_held"], stewards.peak_held);
    }
}
