use glam::dvec2;

use super::*;

/// 10 × 4 m in sloppy lines, with a door in the partition and one in the east wall.
pub(super) fn two_rooms() -> Vec<String> {
    let walls = [
        [0.05, 0.0, 10.1, 0.0],
        [0.0, 0.04, 0.0, 4.0],
        [10.0, 4.0, -0.1, 4.0],
        [10.0, 0.0, 10.0, 1.0],
        [10.0, 2.2, 10.0, 3.9],
        [5.0, 0.1, 5.0, 1.5],
        [5.0, 2.5, 5.0, 3.95],
    ];
    let doors = [[5.0, 1.5, 5.0, 2.5], [10.0, 1.0, 10.0, 2.2], [5.0, 1.5, 6.0, 1.5]];
    let walls = walls.map(|ends| line("A-WALL", ends)).into_iter();
    walls.chain(doors.map(|ends| line("A-DOOR", ends))).collect()
}

#[test]
fn loose_lines_with_small_gaps_become_rooms_and_an_outer_door_an_exit() {
    let (draft, report) = plan_of(&two_rooms());
    assert_area(&draft, 40.0, 0.01);
    let floor = draft.floor();
    assert!(floor.contains(dvec2(5.0, 2.0)) && !floor.contains(dvec2(5.0, 0.05)));
    assert_eq!((floor.polygons().len(), draft.doors.len(), draft.exits.len()), (1, 1, 1));
    assert!(draft.exits[0].contains(dvec2(9.8, 1.6)));
    assert!(report.contains("closed a gap of 0.100 m at (5.00, 0.10)"), "{report}");
    assert!(report.contains("1 lines on door layers"), "{report}");
}

#[test]
fn double_lines_with_a_plain_opening_give_one_room_round_a_solid_pillar() {
    let wall = [
        (4.0, 0.0),
        (0.0, 0.0),
        (0.0, 6.0),
        (10.0, 6.0),
        (10.0, 0.0),
        (6.0, 0.0),
        (6.0, -0.3),
        (10.3, -0.3),
        (10.3, 6.3),
        (-0.3, 6.3),
        (-0.3, -0.3),
        (4.0, -0.3),
    ];
    let (draft, _) = plan_of(&[polyline("0", true, &wall), rect("0", [2.0, 2.0, 3.0, 3.0])]);
    assert_area(&draft, 60.0 + 0.6 - 1.0, 0.005);
    assert_eq!(draft.floor().polygons().len(), 1);
}

#[test]
fn start_areas_take_their_labels_and_journeys_or_a_default_head_count() {
    let (draft, _) = plan_of(&[
        rect("WalkableArea", [0.0, 0.0, 20.0, 4.0]),
        rect("WalkableArea", [9.0, 1.0, 10.0, 2.0]),
        rect("JPS-EXITS", [0.0, 0.0, 1.0, 4.0]),
        rect("JPS-EXITS", [19.0, 0.0, 20.0, 4.0]),
        rect("jps-distributions", [2.0, 0.0, 5.0, 4.0]),
        rect("jps-distributions", [12.0, 0.0, 17.0, 8.0]),
        entity("MTEXT", "jps-parameters", "10 3 20 1 1 Number=7\\Pradius=0,25"),
        line("jps-journeys", [3.0, 2.0, 19.5, 2.0]),
    ]);
    assert_area(&draft, 79.0, 0.0);
    let starts: Vec<_> =
        draft.starts.iter().map(|start| (start.people, start.radius, start.exit)).collect();
    assert_eq!(starts, [(7, Some(0.25), Some(1)), (10, None, None)]);
}

#[test]
fn all_that_is_left_out_is_named_with_its_reason() {
    let (_, report) = plan_of(&[
        rect("walkable", [0.0, 0.0, 9.0, 9.0]),
        entity("HATCH", "walkable", ""),
        entity("INSERT", "walkable", "2 elsewhere"),
        entity("CIRCLE", "obstacles", "40 1 210 1 230 0"),
        rect("trees", [1.0, 1.0, 2.0, 2.0]),
        rect("exits", [20.0, 0.0, 22.0, 2.0]),
    ]);
    for part in [
        "used: layer `walkable` as walkable: 1 drawn",
        "1 HATCH on layer `walkable`: only lines and curves are read",
        "1 INSERT on layer `walkable`: its block is not in the file",
        "1 CIRCLE on layer `obstacles`: it does not lie flat",
        "1 LWPOLYLINE on layer `trees`: the layer has no role",
        "at (21.00, 1.00) is left out, as none of it is walkable",
    ] {
        assert!(report.contains(part), "{report}");
    }
}

#[test]
fn a_tiny_segment_an_open_outline_and_a_wall_over_an_exit_each_get_a_message_with_element_and_place()
 {
    let outline =
        [(0.0, 0.0), (6.0, 0.0), (6.02, 0.0), (10.0, 0.0), (10.0, 5.0), (0.0, 5.0), (0.0, 1.0)];
    let (draft, report) = plan_of(&[
        polyline("jps-walkablearea", false, &outline),
        rect("jps-exits", [9.0, 2.0, 10.0, 3.0]),
        line("walls", [9.5, 1.0, 9.5, 4.0]),
    ]);
    for message in [
        "LWPOLYLINE on layer `jps-walkablearea` (line 22) has a segment of only 2.0 cm at (6.00, 0.00)",
        "LWPOLYLINE on layer `jps-walkablearea` (line 22) is left open between (0.00, 0.00) and (0.00, 1.00)",
        "LINE on layer `walls` (line 78) is drawn over an exit at (9.50, 2.50): LWPOLYLINE on layer `jps-exits`",
    ] {
        assert!(report.contains(message), "{report}");
    }
    assert_area(&draft, 50.0, 0.001);
}

#[test]
fn an_island_in_a_hole_of_a_wkt_floor_stays_walkable() {
    let text = "POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0), (1 1, 8 1, 8 8, 1 8, 1 1)) POLYGON ((3 3, 6 3, 6 6, 3 6, 3 3))";
    let draft = wkt::read(text, None, &mut Report::default()).unwrap();
    let scene = throng_document::print(&draft.syntax_tree("moat"));
    assert!(
        scene.contains("Wkt(")
            && scene.contains("Rect((3, 3), (6, 6))")
            && !scene.contains("obstacles")
    );
}
