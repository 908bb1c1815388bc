//! Which slice speaks for a point.

use super::*;

const BOX: [i32; 6] = [0, 4, 0, 2, 0, 6];

/// With a third mesh within the first, 2 × 2 × 3 m in cells of 0.25 m.
fn with_fine_mesh() -> Run {
    let mut run = Run::new();
    run.index = run.index.replace("NMESHES\n     2", "NMESHES\n     3") + "GRID\n 8 8 12\n";
    for (axis, cells) in [("X", 8), ("Y", 8), ("Z", 12)] {
        run.index += &format!("TRN{axis}\n 0\n");
        run.index.extend((0..=cells).map(|node| format!(" {node} {}\n", f64::from(node) / 4.0)));
    }
    run
}

#[test]
fn frequent_frames_beat_a_slightly_better_height() {
    let puff = |time, _| if time == 50.0 { 1.0 } else { 0.0 };
    let run = with_fine_mesh()
        .at_times([0, 100])
        .with("SLCF 3", SMOKE, [0, 8, 0, 8, 0, 12], puff)
        .at_times(0..=100)
        .with("SLCF 3", SMOKE, [0, 8, 0, 8, 8, 8], puff);
    assert_eq!(run.read().unwrap().air(HEAD, 50.0).smoke, 1.0);
}

#[test]
fn head_height_beats_frequent_frames_at_the_waist() {
    let by_height = |_, [_, _, k]: [f32; 3]| k;
    let run = Run::new().with("SLCF 1", SMOKE, BOX, by_height).at_times(0..=10);
    let output = run.with("SLCF 1", SMOKE, [0, 4, 0, 2, 1, 1], by_height).read().unwrap();
    assert_eq!(output.air(HEAD, 5.0).smoke, 2.0);
}

#[test]
fn a_fine_mesh_beats_the_coarse_one_around_it() {
    for (coarse, fine) in [(0.0, 1.0), (1.0, 0.0)] {
        let run = with_fine_mesh().even(SMOKE, coarse);
        let output = run.with("SLCF 3", SMOKE, [0, 8, 0, 8, 6, 6], |_, _| fine).read().unwrap();
        assert_eq!(output.air(HEAD, 5.0).smoke, fine);
        assert_eq!(output.air(dvec3(3.0, 1.0, 1.8), 5.0).smoke, coarse);
    }
}

#[test]
fn between_a_finer_mesh_and_more_frames_the_worse_air_counts() {
    for (coarse, fine) in [(0.0, 1.0), (1.0, 0.0)] {
        let run = with_fine_mesh().with("SLCF 3", SMOKE, [0, 8, 0, 8, 7, 7], |_, _| fine);
        let output = run.at_times(0..=10).even(SMOKE, coarse).read().unwrap();
        assert_eq!(output.air(HEAD, 5.0).smoke, 1.0);
    }
}

#[test]
fn a_terrain_slice_follows_the_ground_and_says_nothing_of_other_storeys() {
    let smoke = |floors: &str, level| {
        // Its first node is on a block 3 m high.
        let first_node = if floors.contains("repeat") { 2 } else { 5 };
        let bounds = [0, 4, 0, 2, first_node, first_node];
        let run = Run::new().with("SLCT     1    1.8000", SMOKE, bounds, |_, _| 2.0);
        let scene = run.scene(&format!("floors: [({floors} walkable: [Rect((0, 0), (4, 2))])]"));
        let (air, unknown) = scene.fire.fds.as_ref().unwrap().air(dvec2(1.0, 1.0), level, 5.0);
        (!unknown.criteria.contains(Criterion::Sight)).then_some(air.smoke)
    };
    for floors in ["", r#"name: "f{n}", repeat: (0, 1),"#] {
        assert_eq!([0.0, 3.0].map(|level| smoke(floors, level)), [Some(2.0), None], "{floors}");
    }
}

#[test]
fn what_a_restarted_run_writes_again_replaces_the_old_frames() {
    let values = std::cell::Cell::new(0);
    let frame = |_, _| (values.replace(values.get() + 1) / 15) as f32;
    let run = Run::new().at_times([0, 10, 20, 30, 20, 25]).with("SLCF 1", SMOKE, PLANE, frame);
    let output = run.read().unwrap();
    assert_eq!([10.0, 20.0, 30.0].map(|time| output.air(HEAD, time).smoke), [1.0, 4.0, 5.0]);
    assert_eq!(output.end, 25.0);
}
