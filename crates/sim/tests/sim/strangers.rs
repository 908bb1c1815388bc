//! What strangers gain from those who know the way, and what that costs the others.

use crate::playing::{final_figure, mean_figure};
use crate::support::scene;

#[test]
fn following_a_local_gets_strangers_out_sooner_and_does_not_slow_the_local() {
    let maze = |visitors: u32, locals: u32| {
        let dead_ends: String =
            (1..6).map(|n| format!("Rect(({0}, -12), ({0}.9, 14)), ", n * 7)).collect();
        scene(&format!(
            r#"floors: [(walkable: [Rect((0, 0), (44, 2)), Rect((21, -12), (26, -10)), Rect((24, -18), (26, -10)), {dead_ends}])],
            exits: [(name: "out", area: Rect((24, -18), (26, -17)))],
            groups: [(name: "visitors", place: Scatter({visitors}, Rect((0, 0), (4, 2))), stranger: true, personality: "shy", speed: Fixed(1.4)),
                (name: "local", place: Scatter({locals}, Rect((4, 0), (5, 2))), speed: Fixed(1.3))]"#
        ))
    };
    let time = |visitors, locals, group: &str| {
        mean_figure(&maze(visitors, locals), 5, &format!("groups.{group}.mean_time_out"))
    };
    // The visitors are shy, as half of all neutral ones would rather explore.
    let (led, unled) = (time(6, 1, "visitors"), time(6, 0, "visitors"));
    assert!(led < 0.8 * unled, "{led} s against {unled} s");
    let (followed, alone) = (time(6, 1, "local"), time(0, 1, "local"));
    assert!(followed < 1.05 * alone, "{followed} s against {alone} s");
}

#[test]
fn the_share_who_know_a_hidden_door_take_it() {
    let by_side_door = |share: f32| {
        let fields = format!(
            r#"floors: [(walkable: [Rect((0, 0), (40, 10)), Rect((0, -4), (2, 0)), Rect((0, -4), (8, -2)), Rect((6, -8), (8, -2))])],
            exits: [(name: "main", area: Rect((39, 0), (40, 10))), (name: "side", area: Rect((6, -8), (8, -7)))],
            groups: [(name: "all", place: Source(count: 50, area: Rect((3, 3), (6, 7)), rate: 0.2), familiar: {{"main": 1, "side": {share}}})]"#
        );
        final_figure(&scene(&fields), "exits.side.count")
    };
    assert_eq!([0.0, 1.0].map(by_side_door), [0.0, 50.0]);
    assert!((29.0..=31.0).contains(&by_side_door(0.6)));
}
