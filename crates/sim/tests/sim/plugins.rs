//! Behaviours from outside the simulation.

use bevy_app::App;
use bevy_ecs::prelude::*;
use glam::{DVec2, Vec2, dvec2};
use throng_model::frame::PersonId;
use throng_sim::{BehaviourApp, Goal, People, Priority, Simulation, Stage, Step};

use crate::support::scene;

/// Two rooms, with a doorway at the north end of the wall between them.
fn played<M>(group: &str, seconds: f64, plugins: impl bevy_app::Plugins<M>) -> Simulation {
    let scene = scene(&format!(
        r#"floors: [(name: "ground", walkable: [Rect((0, 0), (20, 10))], obstacles: [Rect((10, 0), (10.2, 8))])],
        exits: [(name: "west", area: Rect((0, 8), (1, 10))), (name: "east", area: Rect((19, 0), (20, 2)))],
        assembly_points: [(name: "yard", area: Rect((2, 0), (4, 2)))],
        events: [(at: 0, do: SoundAlarm())],
        groups: [(name: "one", place: At([(7, 2)]), {group})]"#
    ));
    let mut simulation = Simulation::with_plugins(scene, plugins);
    simulation.run_until(seconds);
    simulation
}

fn proposing(priority: Priority, goal: Goal<'static>) -> impl Fn(&mut App) {
    move |app| {
        app.add_behaviour(priority, move |mut people: People| {
            for who in people.everyone() {
                people.propose(&who, priority, goal, "running an errand").unwrap();
            }
        });
    }
}

fn position(simulation: &Simulation) -> DVec2 {
    simulation.frame().people[0].position
}

const BEHIND_THE_WALL: DVec2 = dvec2(13.0, 2.0);
const ERRAND: Goal = Goal::Point { at: BEHIND_THE_WALL, floor: Some("ground") };

#[test]
fn a_proposed_point_is_reached_round_a_wall_whatever_the_navigation() {
    for navigation in ["Waypoints", "Continuum", "Aesthetic", "Planner"] {
        let group = format!("navigation: {navigation}, pre_movement: Fixed(999)");
        let simulation = played(&group, 30.0, proposing(Priority::STROLL, ERRAND));
        assert!(position(&simulation).distance(BEHIND_THE_WALL) < 0.3, "{navigation}");
        let doing = simulation.inspect(PersonId(1)).unwrap().facts.remove(0);
        assert_eq!(doing, ("Doing", "running an errand".into()));
    }
}

#[test]
fn priority_decides_between_a_plugin_and_a_built_in_behaviour() {
    let group = r#"assembly: "yard", pre_movement: Fixed(1)"#;
    let [below, above] = [Priority::SHELTER.0 - 1, Priority::SHELTER.0 + 1]
        .map(|priority| position(&played(group, 30.0, proposing(Priority(priority), ERRAND))));
    assert!(below.x < 4.1 && above.distance(BEHIND_THE_WALL) < 0.3, "{below} {above}");
}

#[test]
fn somebody_who_would_stay_leaves_by_a_proposed_exit() {
    let group = "goal: Stay, pre_movement: Fixed(999)";
    let simulation = played(group, 60.0, proposing(Priority::STROLL, Goal::Exit("east")));
    assert_eq!(simulation.summary().exits["east"].count, 1);
}

#[test]
fn steering_comes_before_any_proposal() {
    let steer = |app: &mut App| {
        let south = |mut people: People| {
            people.everyone().iter().for_each(|who| people.steer(who, Vec2::NEG_Y));
        };
        app.add_systems(Step, south.in_set(Stage::Decide));
    };
    let at = position(&played("", 5.0, (steer, proposing(Priority::PARTY, ERRAND))));
    assert!(at.distance(dvec2(7.0, 0.2)) < 0.5, "{at}");
}

#[test]
fn a_goal_that_is_not_in_the_scene_is_refused() {
    #[derive(Resource, Default)]
    struct Refusals(Vec<String>);

    let goals = [
        Goal::Exit("north"),
        Goal::Point { at: BEHIND_THE_WALL, floor: Some("roof") },
        Goal::Point { at: dvec2(50.0, 2.0), floor: None },
        Goal::Point { at: DVec2::NAN, floor: None },
    ];
    let try_all = move |mut people: People, mut refusals: ResMut<Refusals>| {
        let who = people.everyone()[0];
        let refusal = |goal| people.propose(&who, Priority::PARTY, goal, "lost").unwrap_err();
        refusals.0 = goals.map(refusal).iter().map(ToString::to_string).collect();
    };
    let simulation = played("", 0.1, move |app: &mut App| {
        app.init_resource::<Refusals>().add_behaviour(Priority::PARTY, try_all);
    });
    assert_eq!(
        simulation.world().resource::<Refusals>().0,
        [
            "there is no exit `north`",
            "there is no floor `roof`",
            "(50, 2) is outside the walkable area",
            "(NaN, NaN) is outside the walkable area"
        ]
    );
}

#[test]
fn a_proposal_after_the_arbiter_is_refused_and_moves_nobody() {
    let late = |mut people: People| {
        for person in people.everyone() {
            people.steer(&person, Vec2::Y);
            assert!(people.propose(&person, Priority::OVERRIDE, Goal::Stand, "late").is_err());
        }
    };
    let with =
        played("", 2.0, move |app: &mut App| _ = app.add_systems(Step, late.in_set(Stage::Move)));
    assert_eq!(with.state_hash(), played("", 2.0, ()).state_hash());
}

#[test]
fn a_plugin_that_leads_from_the_start_is_among_the_reasons() {
    let simulation = played("", 1.0, proposing(Priority::STROLL, Goal::Stand));
    let (_, notes) = simulation.notes(PersonId(1)).unwrap();
    assert!(format!("{notes:?}").contains("comes before making for an exit"), "{notes:?}");
}
