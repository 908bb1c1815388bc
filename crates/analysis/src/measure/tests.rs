use glam::dvec2;
use throng_geometry::{Line, Region};
use throng_scene::level::Level;

use super::*;

fn line(name: &str, x: f64) -> Measure {
    let line = Line::new(dvec2(x, 0.0), dvec2(x, 2.0));
    Measure { name: name.into(), kind: MeasureKind::Line { level: Level::floor(0), line } }
}

fn area(name: &str, period: Period) -> Measure {
    let region = Region::rect(8.0, 0.0, 12.0, 2.0);
    Measure {
        name: name.into(),
        kind: MeasureKind::Area { level: Level::floor(0), region, period },
    }
}

/// Fifty people, a metre apart, walk east along y = 0.5 at 1.25 m/s.
fn march(measures: &[Measure], floor: usize) -> Gauges {
    let mut gauges = Gauges::new(measures);
    for step in 0..1200 {
        let time = f64::from(step) * 0.05;
        let person = |id| {
            let at = dvec2(1.25 * time - f64::from(id) + 0.01, 0.5);
            Sighting { id, surface: Some(floor), at }
        };
        gauges.observe(time, &(0..50).map(person).collect::<Vec<_>>());
    }
    gauges
}

fn figure(gauges: &Gauges, name: &str, key: &str) -> Option<f64> {
    let mut figures = Figures::default();
    gauges.report(&mut figures);
    let value = figures.get(&["measures", name, key]).unwrap().as_f64()?;
    Some((value * 100.0).round() / 100.0)
}

#[test]
fn a_steady_march_gives_its_flow_density_speed_and_travel_time() {
    let travel = Measure { name: "trip".into(), kind: MeasureKind::Travel { from: 0, to: 1 } };
    let measures = [line("a", 10.0), line("b", 15.0), area("hall", Period::Steady(0)), travel];
    let gauges = march(&measures, 0);
    for (name, key, right) in [
        ("a", "count", 50.0),
        ("a", "forward", 50.0),
        ("a", "first", 7.99),
        ("a", "flow", 1.25),
        ("a", "position", 0.5),
        ("hall", "density", 0.5),
        ("hall", "peak_density", 0.5),
        ("hall", "speed", 1.25),
        ("hall", "mean_stay", 3.2),
        ("trip", "count", 50.0),
        ("trip", "mean", 4.0),
    ] {
        assert_eq!(figure(&gauges, name, key), Some(right), "{name}.{key}");
    }
}

#[test]
fn an_area_is_averaged_over_its_period() {
    let gauges = march(
        &[
            area("used", Period::InUse),
            area("early", Period::Seconds(0.0, 5.0)),
            area("never", Period::Seconds(100.0, 200.0)),
        ],
        0,
    );
    // 50 people stay 3.2 s each in 8 m², over 42.4 s.
    assert_eq!(figure(&gauges, "used", "density"), Some(0.47));
    assert_eq!(figure(&gauges, "early", "density"), Some(0.0));
    assert_eq!(figure(&gauges, "early", "speed"), None);
    assert_eq!(figure(&gauges, "never", "density"), None);
}

#[test]
fn people_on_another_floor_are_not_counted() {
    let gauges = march(&[line("a", 10.0), area("hall", Period::InUse)], 1);
    assert_eq!(figure(&gauges, "a", "count"), Some(0.0));
    assert_eq!(figure(&gauges, "a", "flow"), None);
    assert_eq!(figure(&gauges, "hall", "people"), Some(0.0));
}

#[test]
fn swaying_on_a_line_counts_once_and_passing_its_end_not_at_all() {
    let mut gauges = Gauges::new(&[line("a", 0.0)]);
    for (time, x) in [(0.0, 0.1), (1.0, -0.1), (2.0, 0.1), (3.0, -0.1)] {
        let person = |id, y| Sighting { id, surface: Some(0), at: dvec2(x, y) };
        gauges.observe(time, &[person(1, 1.0), person(2, 2.1)]);
    }
    assert_eq!(figure(&gauges, "a", "count"), Some(1.0));
    assert_eq!(figure(&gauges, "a", "backward"), Some(1.0));
    assert_eq!(figure(&gauges, "a", "last"), Some(0.5));
}

#[test]
fn touching_a_line_is_not_crossing_it_and_pausing_on_it_is() {
    let crossings = |way: &[f64]| {
        let mut gauges = Gauges::new(&[line("a", 0.3)]);
        for (time, &x) in (0..).zip(way) {
            gauges.observe(
                f64::from(time),
                &[Sighting { id: 1, surface: Some(0), at: dvec2(x, 1.0) }],
            );
        }
        ["forward", "backward", "first"].map(|key| figure(&gauges, "a", key))
    };
    for way in [&[1.0, 0.3, 0.3, 1.0][..], &[0.0, 0.1 + 0.2, 0.0], &[0.0, 0.3], &[0.3, 1.0]] {
        assert_eq!(crossings(way), [Some(0.0), Some(0.0), None], "{way:?}");
    }
    assert_eq!(crossings(&[0.0, 0.3, 0.3, 1.0]), [Some(1.0), Some(0.0), Some(1.0)]);
    assert_eq!(crossings(&[1.0, 0.3, 1.0, 0.3, 0.0]), [Some(0.0), Some(1.0), Some(3.0)]);
}

#[test]
fn part_of_a_crowd_has_its_own_figures() {
    let mut figures = Figures::default();
    march(&[line("a", 10.0)], 0).report_among(&["groups", "front"], &|id| id < 10, &mut figures);
    let count = figures.number(&["measures", "a", "groups", "front", "count"]);
    assert_eq!(count, Some(10.0));
}
