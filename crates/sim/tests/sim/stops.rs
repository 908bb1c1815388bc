//! A stop holds only as many as fit in it.

use crate::audit::Audit;
use crate::support::scene;

#[test]
fn a_wait_runs_only_inside_its_area_which_two_groups_share() {
    let group = |name: &str| {
        format!(
            r#"(name: "{name}", place: Scatter(20, Rect((0, 0), (6, 10))),
                goal: Visit(stops: [(area: Rect((10, 4), (11, 5)), wait: Fixed(30))]))"#
        )
    };
    let mut audit = Audit::new(scene(&format!(
        r#"floors: [(walkable: [Rect((0, 0), (20, 10))])], exits: [(name: "out", area: Rect((19, 0), (20, 10)))],
        groups: [{}, {}]"#,
        group("one"),
        group("other")
    )));
    let summary = audit.empty();
    // Between four and eight fit at a time.
    assert!((150.0..330.0).contains(&summary.last_out.unwrap()), "{:?}", summary.last_out);
    for path in audit.paths.values() {
        let inside = path
            .iter()
            .filter(|view| (view.position - glam::dvec2(10.5, 4.5)).abs().max_element() < 0.501);
        assert!(inside.count() >= 600, "{}", path[0].id);
    }
}
