//! Avoidance beside `dodgy_2d` with a `kiddo` tree. At each step, all solve the same crowd in turn.

use std::borrow::Cow;
use std::num::NonZero;

use dodgy_2d::{Agent, AvoidanceOptions};
use kiddo::SquaredEuclidean;
use kiddo::immutable::float::kdtree::ImmutableKdTree;
use throng::internals::Instructions;

use crate::counterflow::{Avoidance, HORIZON, Layout, RADIUS, TIME_STEP, TOP_SPEED, Walker, walk};
use crate::measure::{Table, nanoseconds, on_one_thread};

const STEPS: usize = 100;

pub fn run() -> Table {
    let mut table = Table::new(&[
        "10,000 people, ns a person a step",
        "dodgy_2d with kiddo",
        "scalar",
        "SIMD",
        "times as fast",
    ]);
    let jam = Layout { spacing: 0.65, ..Layout::USUAL };
    for (name, layout) in [
        ("1 m apart", Layout::USUAL),
        ("0.65 m apart", jam),
        ("1 m apart, 2 to 63 neighbours", Layout::MIXED),
    ] {
        let [peer, scalar, simd] = on_one_thread(|| race(layout));
        table.row([
            name.to_owned(),
            format!("{peer:.0}"),
            format!("{scalar:.0}"),
            format!("{simd:.0}"),
            format!("{:.1}", peer / simd),
        ]);
    }
    table
}

fn race(layout: Layout) -> [f64; 3] {
    let mut crowd = layout.crowd();
    let (mut scalar, mut simd) = (Avoidance::default(), Avoidance::default());
    let mut totals = [0.0; 3];
    for _ in 0..STEPS {
        let (mut expected, mut chosen) = (&[][..], &[][..]);
        totals[0] += nanoseconds(|| peer(&crowd));
        totals[1] += nanoseconds(|| expected = scalar.choose(&crowd, Instructions::Scalar));
        totals[2] += nanoseconds(|| chosen = simd.choose(&crowd, Instructions::Fastest));
        assert!(chosen == expected, "SIMD and the reference disagree");
        walk(&mut crowd, chosen);
    }
    totals.map(|total| total / (STEPS * layout.people) as f64)
}

pub fn peer(crowd: &[Walker]) -> Vec<dodgy_2d::Vec2> {
    let points: Vec<_> = crowd.iter().map(|walker| walker.spot.at.to_array()).collect();
    let tree = ImmutableKdTree::<f32, u32, 2, 32>::new_from_slice(&points);
    let agents: Vec<_> = crowd.iter().map(agent).collect();
    let options = AvoidanceOptions {
        obstacle_margin: 0.0,
        time_horizon: HORIZON,
        obstacle_time_horizon: HORIZON,
    };
    let mut others = Vec::new();
    let choose = |(index, walker): (usize, &Walker)| {
        // The tree finds the walker too. Its answer is left unsorted, which is faster.
        let count = NonZero::<usize>::MIN.saturating_add(walker.reach.count.into());
        let range_squared = walker.reach.range * walker.reach.range;
        let near =
            tree.nearest_n_within::<SquaredEuclidean>(&points[index], range_squared, count, false);
        let near = near.iter().map(|found| found.item as usize).filter(|&other| other != index);
        others.clear();
        others.extend(near.map(|other| Cow::Borrowed(&agents[other])));
        let preferred_now = walker.preferred_now.to_array().into();
        agents[index].compute_avoiding_velocity(
            &others,
            &[],
            preferred_now,
            TOP_SPEED,
            TIME_STEP,
            &options,
        )
    };
    crowd.iter().enumerate().map(choose).collect()
}

fn agent(walker: &Walker) -> Agent {
    Agent {
        position: walker.spot.at.to_array().into(),
        velocity: walker.velocity.to_array().into(),
        radius: RADIUS,
        avoidance_responsibility: 1.0,
    }
}
