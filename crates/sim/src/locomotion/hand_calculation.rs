//! SFPE's first-order hand calculation, for the people and the ways of this run.
//!
//! Each door, stair and gap gives a time: until its first person comes, for all who used it to
//! pass at the code's flow, and to walk on from there. The greatest of those controls.

use throng_model::Figures;
use throng_model::shape::Point;

use super::flow_limits::{Passage, Passages};
use crate::behaviour::Ledger;
use crate::prelude::*;
use crate::world::HooksApp;
use crate::world::site::{Constriction, Site};

/// How many of the slowest are listed.
const LISTED: usize = 5;
/// A gap is listed only if it takes this much longer than any door or stair, as most are the doorways of those.
const SLOWER: f64 = 1.02;
/// Gaps within this many centimetres are the two mouths of one doorway.
const ONE_DOORWAY: u32 = 50;
/// SFPE's unhindered speed on the level.
const SFPE_SPEED: f64 = 1.19;

pub(super) fn plugin(app: &mut App) {
    app.add_figures(figures);
}

struct Line {
    constriction: Constriction,
    passage: Passage,
    flow: f64,
    arrival: f64,
    onward: f64,
}

impl Line {
    fn time(&self) -> f64 {
        self.arrival + f64::from(self.passage.count) / self.flow + self.onward
    }
}

fn figures(world: &World, figures: &mut Figures) {
    let (site, departures) = (world.resource::<Site>(), &world.resource::<Ledger>().departures);
    figures.set(&["flow"], format!("{:?}", site.plan.flow));
    let passages = &world.resource::<Passages>().0;
    let end = departures.last().map_or(0.0, |last| last.time);
    let line = |(&constriction, &passage): (&Constriction, &Passage)| {
        let (arrival, remaining) = passage.first?;
        let onward = (f64::from(remaining) / SFPE_SPEED).min(end - passage.last).max(0.0);
        Some(Line { constriction, passage, flow: passage.sfpe_flow?.into(), arrival, onward })
    };
    let mut lines: Vec<Line> = passages.iter().filter_map(line).collect();
    let is_gap = |line: &Line| matches!(line.constriction, Constriction::Gap(..));
    let named = lines.iter().filter(|line| !is_gap(line)).map(Line::time).fold(0.0, f64::max);
    lines.retain(|line| !is_gap(line) || line.time() > SLOWER * named);
    lines.sort_by(|a, b| b.time().total_cmp(&a.time()));
    lines.dedup_by(|a, b| match (a.constriction, b.constriction) {
        (Constriction::Gap(one, a), Constriction::Gap(other, b)) => {
            one == other && IVec2::from(a).chebyshev_distance(b.into()) <= ONE_DOORWAY
        }
        _ => false,
    });
    if let Some(slowest) = lines.first() {
        figures.set(&["hand_calculation", "time"], slowest.time());
        figures.set(&["hand_calculation", "controlled_by"], name(site, slowest.constriction));
    }
    for line in lines.iter().take(LISTED) {
        let (name, Passage { count, width, last, .. }) =
            (name(site, line.constriction), line.passage);
        let mut set =
            |key, value: Option<f64>| figures.set(&["hand_calculation", "ways", &name, key], value);
        set("width", Some(f64::from(width * 1e3).round() / 1e3));
        set("count", Some(count.into()));
        set("sfpe_flow", Some(line.flow));
        set("simulated_flow", (count > 1).then(|| f64::from(count - 1) / (last - line.arrival)));
        set("time", Some(line.time()));
    }
}

fn name(site: &Site, constriction: Constriction) -> String {
    let plan = &site.plan;
    match constriction {
        Constriction::Door(gate) => format!("door {}", site.doors[gate as usize].name),
        Constriction::Stair(surface) => {
            format!("stair {}", plan.stairs[surface as usize - plan.floors.len()].name)
        }
        Constriction::Gap(surface, middle) => {
            let at = Point::from(
                (plan.global(IVec2::from_array(middle).as_vec2() / 100.0) * 10.0).round() / 10.0,
            );
            format!("gap at {at} on {}", plan.floors[plan.floor_of(surface as usize)].name)
        }
    }
}
