//! People who plan their moves.

use bevy_app::App;
use bevy_ecs::prelude::{IntoScheduleConfigs, Res};
use throng_model::Figures;
use throng_model::frame::Posture;
use throng_model::intervention::Intervention;
use throng_scene::Scene;
use throng_sim::{Clock, People, Simulation, Stage, Step};

use crate::audit::Audit;
use crate::fire::storeys;
use crate::playing::final_results;
use crate::support::{scene, shipped};

/// A hall 30 m by 8 m, which an actor crosses from west to east.
fn hall(actor: &str, more_groups: &str, fields: &str) -> Scene {
    scene(&format!(
        r#"time_limit: 120, floors: [(walkable: [Rect((0, 0), (30, 8))])],
        exits: [(name: "east", area: Rect((29, 0), (30, 2))), (name: "west", area: Rect((0, 0), (0.5, 8)))],
        groups: [(name: "actor", place: At([(1, 1)]), goal: Exit("east"), navigation: Planner, {actor}), {more_groups}],
        {fields}"#
    ))
}

fn figure(figures: &Figures, path: &[&str]) -> f64 {
    figures.number(&[&["groups", "actor"], path].concat()).unwrap()
}

#[test]
fn a_groups_costs_decide_between_the_jump_and_the_detour() {
    let barrier = r#"barriers: [(name: "low", from: (15, 0), to: (15, 6), heights: (0, 0.5))]"#;
    let [cheap, dear] =
        ["", r#"costs: {"jump": 4}"#].map(|costs| final_results(&hall(costs, "", barrier)));
    assert_eq!([&cheap, &dear].map(|figures| figure(figures, &["seconds", "jump"])), [0.75, 0.0]);
    assert!(figure(&cheap, &["mean_time_out"]) < figure(&dear, &["mean_time_out"]));
}

#[test]
fn a_scene_can_teach_a_new_behaviour() {
    let fence = r#"barriers: [(name: "fence", from: (15, 0), to: (15, 8))],"#;
    let vault = r#"behaviours: [
        (name: "jog", next: ["jog", "walk", "vault"], clips: [(forward: 2, seconds: 0.75, cost: 1)]),
        (name: "vault", posture: Jump, lift: 1.2, height: 1, next: ["walk"], clips: [(forward: 1, seconds: 2, cost: 4)]),
    ]"#;
    assert_eq!(figure(&final_results(&hall("", "", fence)), &["out"]), 0.0);
    let taught = final_results(&hall("", "", &format!("{fence} {vault}")));
    assert_eq!([figure(&taught, &["out"]), figure(&taught, &["seconds", "vault"])], [1.0, 2.0]);
}

#[test]
fn an_actor_with_no_plan_says_so_once_and_sets_off_when_the_door_opens() {
    let door = r#"doors: [(name: "door", from: (15, 0), to: (15, 8), state: Locked)], events: [(at: 20, do: Open("door"))]"#;
    let figures = final_results(&hall("", "", door));
    assert_eq!([figure(&figures, &["no_plan"]), figure(&figures, &["searches"])], [1.0, 2.0]);
    // They have walked up to the door meanwhile.
    assert!((24.0..29.0).contains(&figure(&figures, &["mean_time_out"])));
}

#[test]
fn a_door_locked_at_any_moment_before_an_actor_is_through_stops_them() {
    for tenths in (40..60).step_by(2) {
        let mut audit =
            Audit::new(hall("", "", r#"doors: [(name: "door", from: (15, 0), to: (15, 8))]"#));
        audit.play_until(f64::from(tenths + 6) / 10.0);
        let is_through = audit.simulation.frame().people[0].position.x > 15.0;
        audit.simulation.intervene(Intervention::Lock("door".into())).unwrap();
        assert_eq!(audit.play_until(20.0).out, u64::from(is_through));
    }
}

#[test]
fn with_a_small_budget_an_actor_gets_there_by_partial_plans() {
    let figures = final_results(&hall("", "", r#"parameters: {"planner.budget": 12}"#));
    assert!(figure(&figures, &["partial_plans"]) >= 1.0 && figure(&figures, &["out"]) == 1.0);
}

#[test]
fn an_actor_plans_round_a_fire() {
    let mut audit = Audit::new(hall("", "", r#"fires: [(name: "bin", at: (15, 1))]"#));
    audit.empty();
    assert!(audit.crossings(15.0)[0] > 2.0);
}

#[test]
fn an_actor_gets_through_an_oncoming_crowd_and_presses_nobody_past_their_core() {
    let doorway = r#"barriers: [(name: "fence", from: (15, 1.4), to: (15, 8))]"#;
    for navigation in ["Waypoints", "Continuum"] {
        let crowd = format!(
            r#"(name: "crowd", place: Scatter(70, Rect((16, 0), (22, 8))), goal: Exit("west"), navigation: {navigation})"#
        );
        for seed in 1..=3 {
            Audit::new(hall("", &crowd, doorway).with_seed(seed)).empty();
        }
    }
}

#[test]
fn actors_who_cross_in_a_ring_keep_clear_of_each_other_by_plan_alone() {
    let spots = [(1, 1), (8, 1), (15, 1), (15, 8), (15, 15), (8, 15), (1, 15), (1, 8)];
    let group = |(x, y): (i32, i32)| {
        let goal =
            format!("Visit(stops: [(area: Circle(({}, {}), 0.5))], then: Stay)", 16 - x, 16 - y);
        format!(r#"(name: "{x} {y}", place: At([({x}, {y})]), navigation: Planner, goal: {goal})"#)
    };
    let mut audit = Audit::new(scene(&format!(
        "floors: [(walkable: [Rect((0, 0), (16, 16))])], groups: [{}]",
        spots.map(group).join(", ")
    )));
    audit.play_until(15.0);
    let paths: Vec<_> = audit.paths.values().collect();
    for (index, path) in paths.iter().enumerate() {
        assert!((path[0].position + path[path.len() - 1].position - 16.0).length() < 1.0);
        let mut meetings = paths[..index].iter().flat_map(|other| other.iter().zip(*path));
        assert!(meetings.all(|(a, b)| a.position.distance(b.position) > 0.45));
    }
}

#[test]
fn the_firefighters_of_the_rescue_jump_duck_and_crawl_in_that_order() {
    let mut audit = Audit::new(shipped("rescue", None, &[]));
    audit.empty();
    let firefighters: Vec<_> = audit.paths.values().filter(|path| path[0].group == 1).collect();
    assert_eq!(firefighters.len(), 2);
    for path in firefighters {
        let posture_at = |x| path.iter().find(|view| view.position.x > x).unwrap().posture;
        assert_eq!(
            [38.0, 42.0, 45.5].map(posture_at),
            [Posture::Jump, Posture::Duck, Posture::Crawl]
        );
    }
}

#[test]
fn an_actor_who_has_no_way_but_an_escalator_takes_it_once_it_stops() {
    let fields = r#"time_limit: 60, events: [(at: 5, do: RunEscalator(name: "flight", speed: 0))],
        groups: [(name: "actor", floor: "upper", place: At([(17, 1)]), navigation: Planner)]"#;
    assert_eq!(figure(&final_results(&storeys("Escalator(-0.5)", fields)), &["out"]), 1.0);
}

#[test]
fn an_actor_who_goes_down_in_the_middle_of_a_step_stays_down() {
    fn strike(mut people: People, clock: Res<Clock>) {
        if clock.time() == 2.0 {
            people.everyone().iter().for_each(|one| people.put_down(one));
        }
    }
    let plugin = |app: &mut App| _ = app.add_systems(Step, strike.in_set(Stage::Steer));
    let mut simulation = Simulation::with_plugins(hall("", "", ""), plugin);
    simulation.run_until(3.0);
    assert_eq!(simulation.summary().down, 1);
}
