//! How flames look.

use glam::{Vec2, ivec2};
use throng_model::prop::{Form, Prop};

use super::{Fires, Seat};
use crate::hazard::sources::Now;
use crate::world::site::Spot;

/// A seat that meets a wall is drawn as small flames, this many from its middle to its edge.
const TONGUES: i32 = 3;

pub(super) fn flames(fires: &Fires, now: Now, props: &mut Vec<Prop>) {
    let mut draw = |surface: u32, centre: Vec2, radius: f32, height: f32| {
        props.push(Prop::new(surface, Form::Flame { centre, radius, height }, [255, 120, 20]));
    };
    let alight = |seat: &&Seat| !seat.put_out && seat.left > 0.0 && seat.fire.start <= now.time;
    for seat in fires.seats.iter().filter(alight) {
        let (surface, radius) = (seat.fire.floor as u32, seat.radius.max(0.15));
        let height = (0.4 + 1.5 * radius).min(now.site.plan.floors[seat.fire.floor].ceiling);
        let spacing = radius / TONGUES as f32;
        let squares =
            (-TONGUES..=TONGUES).flat_map(|x| (-TONGUES..=TONGUES).map(move |y| ivec2(x, y)));
        let points = squares.filter(|square| square.length_squared() <= TONGUES * TONGUES);
        let (seen, hidden): (Vec<Vec2>, Vec<Vec2>) =
            points.map(|square| seat.place.at + square.as_vec2() * spacing).partition(|&at| {
                let place = now.site.locate(Spot { surface, at: seat.place.at });
                place.is_some_and(|place| now.site.sees(place, Spot { surface, at }))
            });
        if hidden.is_empty() {
            draw(surface, seat.place.at, radius, height);
        } else {
            seen.into_iter().for_each(|at| draw(surface, at, 0.7 * spacing, height));
        }
    }
    let bed = &fires.spread.bed;
    for ember in &fires.spread.embers {
        draw(
            bed.stack_of(ember.plot).centre.surface,
            bed.plots[ember.plot as usize].place.at,
            0.35,
            1.2,
        );
    }
}
