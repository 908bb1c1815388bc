//! A lone walker's path, against the exact shortest one.

use glam::{DVec2, dvec2};
use throng_model::frame::PersonId;
use throng_model::random::Stream;

use crate::audit::{Audit, crosses, length};
use crate::support::scene;

/// Boxes at any angle, one to a plot of 8 m by 8 m, which leaves room to pass between them.
fn obstacles(stream: &mut Stream) -> Vec<[DVec2; 4]> {
    let mut draw = |low, high| f64::from(stream.between(low, high));
    let plot = |plot: u32| {
        let centre = dvec2(f64::from(plot % 5) * 8.0 + 8.0, f64::from(plot / 5) * 8.0 + 4.0);
        let along = DVec2::from_angle(draw(0.0, std::f32::consts::PI));
        let (long, short) = (along * draw(1.5, 3.0), along.perp() * draw(0.05, 1.8));
        [centre - long - short, centre + long - short, centre + long + short, centre - long + short]
    };
    (0..20).map(plot).collect()
}

/// By Dijkstra's search over the corners that see each other, for a body of no width.
fn shortest(from: DVec2, to: DVec2, boxes: &[[DVec2; 4]]) -> f64 {
    let mut points = vec![from, to];
    points.extend(boxes.iter().flat_map(|corners| {
        corners.map(|corner| corner + (corner - corners[0].midpoint(corners[2])) * 1e-6)
    }));
    let is_free = |line| {
        !boxes.iter().any(|corners| {
            (0..4).any(|side| crosses(line, [corners[side], corners[(side + 1) % 4]]))
        })
    };
    let mut costs = vec![f64::INFINITY; points.len()];
    let mut open: Vec<usize> = (0..points.len()).collect();
    costs[0] = 0.0;
    while let Some(best) =
        (0..open.len()).min_by(|&a, &b| costs[open[a]].total_cmp(&costs[open[b]]))
    {
        let here = open.swap_remove(best);
        for &next in open.iter().filter(|&&next| is_free([points[here], points[next]])) {
            costs[next] = costs[next].min(costs[here] + points[here].distance(points[next]));
        }
    }
    costs[1]
}

#[test]
fn a_lone_walker_goes_at_most_five_percent_farther_than_the_shortest_path() {
    let ratio = |plan: u64| {
        let stream = &mut Stream::new(plan, "plan");
        let boxes = obstacles(stream);
        let [from, to] = [2.0, 46.0].map(|x| dvec2(x, stream.between(1.0, 31.0).into()));
        let polygon =
            |corners: &[DVec2; 4]| format!("Polygon({:?}),", corners.map(|at| (at.x, at.y)));
        let mut audit = Audit::new(scene(&format!(
            r#"floors: [(walkable: [Rect((0, 0), (48, 32))], obstacles: [{}])],
            exits: [(name: "goal", area: Circle(({}, {}), 0.1))],
            groups: [(name: "one", place: At([({}, {})]))]"#,
            boxes.iter().map(polygon).collect::<String>(),
            to.x,
            to.y,
            from.x,
            from.y
        )));
        audit.empty();
        let path = &audit.paths[&PersonId(1)];
        (length(path) + path[path.len() - 1].position.distance(to)) / shortest(from, to, &boxes)
    };
    let worst = (0..100).map(ratio).fold(0.0, f64::max);
    println!("the worst of 100 plans is {worst:.4} of the shortest");
    assert!((1.0..=1.05).contains(&worst), "{worst}");
}
