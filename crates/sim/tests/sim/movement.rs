//! What holds under every way of moving: vehicles, terrain and rewinding.

use glam::{DVec2, dvec2};
use throng_model::frame::{Frame, PersonView, Posture};
use throng_model::intervention::Intervention;
use throng_scene::Scene;
use throng_scene::text::LoadOptions;

use crate::audit::{Audit, length};
use crate::continuum::field;
use crate::playing::final_results;

#[test]
fn everybody_steps_aside_before_a_vehicle_comes_and_continuum_crowds_do_so_earliest() {
    let van =
        r#"vehicles: [(name: "van", path: [(time: 0, at: (80, 12)), (time: 25, at: (-20, 12))])]"#;
    let seconds_to_spare = ["Waypoints", "ContinuumWithOrca", "Continuum"].map(|navigation| {
        let mut audit = field(navigation, "", "", van);
        audit.empty();
        // When each person who was in its way left it for good, against when its front reached them.
        let spare = audit.paths.values().filter_map(|path| {
            let meeting = (0..)
                .zip(path)
                .position(|(step, view)| view.position.x > 77.5 - 0.2 * f64::from(step + 1))?;
            let last_in_its_way =
                path[..=meeting].iter().rposition(|view| (view.position.y - 12.0).abs() < 1.2)?;
            Some((meeting - last_in_its_way) as f64 * 0.05)
        });
        let spare: Vec<f64> = spare.collect();
        println!("{navigation}: {spare:.1?}");
        assert!(spare.len() >= 5 && spare.iter().all(|&seconds| seconds > 0.0));
        spare.iter().sum::<f64>() / spare.len() as f64
    });
    println!("{seconds_to_spare:.1?}");
    assert!(
        seconds_to_spare[1..].iter().all(|&seconds| seconds > 2.0 && seconds > seconds_to_spare[0])
    );
}

#[test]
fn people_go_round_a_parked_vehicle_without_touching_it() {
    let bus = r#"vehicles: [(name: "bus", size: (12, 2.5, 3), path: [(time: 0, at: (30, 11)), (time: 1, at: (30, 12))], then: Stay)]"#;
    for navigation in ["Waypoints", "Continuum"] {
        let audit = field(navigation, "", "", bus);
        let figures = final_results(audit.simulation.scene());
        assert_eq!(figures.number(&["out"]), Some(30.0));
        let gap = figures.number(&["vehicles", "bus", "least_gap"]).unwrap();
        assert!((0.01..1.0).contains(&gap), "{navigation}: {gap} m");
    }
}

#[test]
fn most_bystanders_get_clear_of_a_cart_and_it_shoves_the_rest_aside() {
    let cart = r#"vehicles: [(name: "cart", size: (2, 1.2, 1), path: [(time: 0, at: (15, -9)), (time: 16, at: (15, 31))])]"#;
    let bystanders =
        r#"(name: "bystanders", place: Scatter(90, Rect((12, 2), (18, 20))), goal: Stay)"#;
    let [watchful, heedless] = [(4.0, 0.5), (0.5, 0.0)].map(|(horizon, margin)| {
        let mut audit = field("Waypoints", "", bystanders, cart);
        for (path, value) in [("traffic.horizon", horizon), ("traffic.margin", margin)] {
            audit.simulation.intervene(Intervention::SetParameter(path.into(), value)).unwrap();
        }
        audit.play_until(16.0);
        let clearance = |(step, view): (i32, &PersonView)| {
            let centre = dvec2(15.0, -9.0 + 2.5 * 0.05 * f64::from(step));
            ((view.position - centre).abs() - dvec2(0.6, 1.0)).max(DVec2::ZERO).length()
        };
        let least =
            audit.paths.values().map(|path| (1..).zip(path).map(clearance).fold(9.0, f64::min));
        let touched: Vec<f64> = least.filter(|&clearance| clearance < 0.21).collect();
        println!("{horizon} s ahead: {touched:.2?}");
        touched
    });
    assert!(watchful.len() * 3 < heedless.len());
    assert!(watchful.iter().all(|&clearance| clearance > 0.0), "somebody was run over");
}

#[test]
fn a_slope_slows_everyone_and_more_going_up_than_down() {
    let folder = tempfile::tempdir().unwrap();
    let mut picture =
        png::Encoder::new(std::fs::File::create(folder.path().join("ramp.png")).unwrap(), 2, 1);
    picture.set_color(png::ColorType::Grayscale);
    picture.write_header().unwrap().write_image_data(&[0, 255]).unwrap();
    let walk = |navigation: &str, rise: f64| {
        let path = folder.path().join("ramp.ron");
        let text = format!(
            r#"(version: 1, floors: [(walkable: [Rect((0, 0), (40, 2))], terrain: [Image(picture: File("ramp.png"), high: {rise})])],
            exits: [(name: "end", area: Rect((39, 0), (40, 2)))],
            groups: [(name: "one", place: At([(1, 1)]), speed: Fixed(1.34), navigation: {navigation})])"#
        );
        std::fs::write(&path, text).unwrap();
        let loaded = Scene::load(&path, &LoadOptions::default()).unwrap();
        // What a recording keeps of the scene has the picture in it.
        let mut audit = Audit::new(Scene::from_ron(&loaded.to_ron().unwrap()).unwrap());
        let seconds = audit.empty().time;
        let path = audit.paths.values().next().unwrap();
        assert!(
            path.iter()
                .all(|view| (f64::from(view.height) - rise * view.position.x / 40.0).abs() < 0.01)
        );
        length(path) / seconds
    };
    for navigation in ["Waypoints", "Continuum", "ContinuumWithOrca", "Planner"] {
        let [level, up, down] = [0.0, 8.0, -8.0].map(|rise| walk(navigation, rise));
        // A slope of 0.2 is 0.4 of the steepest climb and 0.2 of the steepest descent.
        assert!(
            (up / level - 0.66).abs() < 0.03 && (down / level - 0.83).abs() < 0.03,
            "{navigation}: {level}, {up}, {down}"
        );
    }
}

#[test]
fn bad_terrain_vehicles_discomfort_and_behaviours_are_refused_with_their_cause() {
    for (floor, fields, cause) in [
        ("terrain: [Noise(height: NaN, spacing: 5)]", "", "height"),
        ("terrain: [Hill(at: (1, 1), radius: 0, height: 1)]", "", "0 is not between 1"),
        (r#"terrain: [Image(picture: File("none.png"), high: 1)]"#, "", "none.png"),
        (r#"terrain: [Image(picture: Png("89504"), high: 1)]"#, "", "hexadecimal"),
        ("", r#"vehicles: [(name: "v", path: [], then: Repeat(5))]"#, "needs two stops"),
        (
            "",
            r#"vehicles: [(name: "v", path: [(time: 1, at: (0, 0)), (time: 1, at: (1, 0))])]"#,
            "must be later",
        ),
        (
            "",
            r#"vehicles: [(name: "v", path: [(time: 0, at: (0, 0)), (time: 1, at: (99, 0))])]"#,
            "99 m/s",
        ),
        (
            "",
            r#"vehicles: [(name: "v", path: [(time: 0, at: (0, 0)), (time: 9, at: (9, 0))], then: Repeat(5))]"#,
            "takes 9 s",
        ),
        ("", "discomfort: [(area: Circle((5, 5), 1), level: -1)]", "-1 is not between"),
        (
            "",
            "discomfort: [(area: Circle((5, 5), 1), level: 1, every: 5)]",
            "`during`, which is missing",
        ),
        (
            "",
            r#"barriers: [(name: "b", from: (5, 0), to: (5, 5), heights: (2, 1))]"#,
            "1 is not between",
        ),
        ("", r#"behaviours: [(name: "walk", next: ["jgo"], clips: [])]"#, "no behaviour `jgo`"),
        (
            "",
            r#"behaviours: [(name: "walk", next: [], clips: [(turn: 30, seconds: 1, cost: 1)])]"#,
            "multiple of 45",
        ),
        (
            "",
            r#"behaviours: [(name: "walk", next: [], clips: [(forward: 1, seconds: 1, cost: 0)])]"#,
            "0 is not between",
        ),
    ] {
        let text = format!(
            "(version: 1, floors: [(walkable: [Rect((0, 0), (10, 10))], {floor})], {fields})"
        );
        let error = Scene::from_ron(&text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_scene_that_mixes_every_way_of_moving_rewinds_exactly_and_ignores_the_thread_count() {
    let others = r#"(name: "walkers", place: Scatter(20, Rect((1, 1), (8, 8)))),
        (name: "guided", place: Scatter(20, Rect((30, 1), (38, 8))), navigation: ContinuumWithOrca,
            goal: Visit(stops: [(area: Circle((10, 20), 2))])),
        (name: "actors", place: At([(2, 20), (3, 22)]), navigation: Planner)"#;
    let fields = r#"vehicles: [(name: "van", path: [(time: 0, at: (15, -5)), (time: 12, at: (15, 30))])],
        barriers: [(name: "kerb", from: (22, 4), to: (22, 24), heights: (0, 0.4))],
        events: [(at: 6, do: AddBarrier(name: "tape", from: (30, 10), to: (30, 20)))]"#;
    let play = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            let mut audit =
                field("Continuum", "terrain: [Noise(height: 2, spacing: 15)]", others, fields);
            audit.play_until(4.12);
            let snapshot = audit.simulation.snapshot();
            let end = audit.play_until(14.0);
            let frame: Frame = audit.simulation.frame();
            audit.simulation.restore(&snapshot);
            audit.simulation.run_until(14.0);
            assert_eq!(
                (audit.simulation.summary(), audit.simulation.frame()),
                (end.clone(), frame)
            );
            assert!(audit.paths.values().flatten().any(|view| view.posture == Posture::Jump));
            end
        })
    };
    assert_eq!(play(1), play(3));
}
