//! People decide once a beat and move in every step, and nothing else can tell.

use bevy_app::App;
use bevy_ecs::prelude::*;
use glam::Vec2;
use throng_model::intervention::Intervention;
use throng_scene::Scene;
use throng_sim::{Clock, People, Simulation, Stage, Step};

use crate::support::scene;

fn two_rooms(fields: &str) -> Scene {
    scene(&format!(
        r#"floors: [(walkable: [Rect((0, 0), (30, 4))])],
        doors: [(name: "door", from: (10, 0), to: (10, 4))],
        posts: [(name: "post", from: (11, 0), to: (11, 4), facing: (5, 2))],
        exits: [(name: "end", area: Rect((29, 0), (30, 4)))],
        groups: [(name: "all", place: Scatter(40, Rect((0, 0), (9, 4))))], {fields}"#
    ))
}

fn beyond(simulation: &Simulation, x: f64) -> usize {
    simulation.frame().people.iter().filter(|person| person.position.x > x).count()
}

#[test]
fn somebody_walks_as_far_in_each_step_as_their_velocity_says() {
    let mut simulation = Simulation::new(two_rooms(""));
    simulation.run_until(2.0);
    for _ in 0..6 {
        let before = simulation.frame();
        simulation.step();
        for (before, after) in before.people.iter().zip(simulation.frame().people) {
            let velocity = (after.position - before.position).as_vec2() / 0.05;
            assert!(velocity.distance(after.velocity) < 1e-3, "{velocity} {after:?}");
        }
    }
    assert!(simulation.frame().people.iter().any(|person| person.velocity.length() > 1.0));
}

#[test]
fn nobody_passes_a_door_or_a_barrier_that_shuts_in_any_step() {
    let (from, to) = (glam::dvec2(10.5, 0.0).into(), glam::dvec2(10.5, 4.0).into());
    let barrier = Intervention::AddBarrier { name: "tape".into(), from, to, floor: None };
    let (lock, cordon) = (Intervention::Lock("door".into()), Intervention::Cordon("post".into()));
    for (shutting, x) in [(lock, 10.0), (barrier, 10.5), (cordon, 11.0)] {
        let (mut simulation, mut stopped) = (Simulation::new(two_rooms("")), 0);
        while simulation.time() < 10.0 {
            let (snapshot, before) = (simulation.snapshot(), beyond(&simulation, x));
            simulation.intervene(shutting.clone()).unwrap();
            simulation.step();
            assert_eq!(beyond(&simulation, x), before, "at {} s", simulation.time());
            simulation.restore(&snapshot);
            simulation.step();
            stopped += (beyond(&simulation, x) - before) * (1 - simulation.steps() as usize % 2);
        }
        assert!(stopped > 3, "only {stopped} would have crossed in a beat's second step");
    }
}

#[test]
fn a_run_that_is_restored_before_every_step_is_the_same() {
    let events = r#"events: [(at: 2.05, do: Lock("door")), (at: 3, do: Open("door")),
        (at: 4.15, do: Collapse(7)), (at: 5.05, do: AddPeople(count: 3, area: Rect((0, 0), (3, 4))))]"#;
    let [mut straight, mut restored] = [(); 2].map(|()| Simulation::new(two_rooms(events)));
    straight.run_until(9.0);
    while restored.time() < 9.0 {
        restored.restore(&restored.snapshot());
        restored.step();
    }
    assert_eq!(restored.summary(), straight.summary());
    assert!(beyond(&straight, 10.0) > 5);
}

#[test]
fn a_plugin_runs_in_every_step_and_sees_people_where_they_then_are() {
    #[derive(Resource, Default)]
    struct Watched(f32);
    fn watch(people: People, clock: Res<Clock>, mut watched: ResMut<Watched>) {
        watched.0 += clock.dt();
        let everyone = people.everyone();
        let is_near = |other: &&throng_sim::Somebody| {
            other.position.distance(everyone[0].position) < 2.0 && other.id != everyone[0].id
        };
        assert_eq!(
            people.seen_by(&everyone[0], 2.0).len(),
            everyone.iter().filter(is_near).count()
        );
    }
    let mut simulation = Simulation::with_plugins(two_rooms(""), |app: &mut App| {
        app.init_resource::<Watched>().add_systems(Step, watch.in_set(Stage::Decide));
    });
    let mut plain = Simulation::new(two_rooms(""));
    for simulation in [&mut simulation, &mut plain] {
        simulation.run_until(5.0);
    }
    assert!((simulation.world().resource::<Watched>().0 - 5.0).abs() < 1e-3);
    assert_eq!(simulation.state_hash(), plain.state_hash());
}

#[test]
fn people_who_are_stored_anew_keep_their_entities_and_their_course() {
    let crowd = scene(
        r#"floors: [(walkable: [Rect((0, 0), (120, 30))])],
        exits: [(name: "end", area: Rect((119, 0), (120, 30)))],
        groups: [(name: "all", place: Scatter(1100, Rect((0, 0), (40, 30))))]"#,
    );
    #[derive(Resource, Default)]
    struct Entities(Vec<Entity>);
    fn hold_first(mut people: People, mut entities: ResMut<Entities>) {
        let first = people.everyone()[0];
        people.steer(&first, Vec2::ZERO);
        entities.0.push(first.entity);
    }
    let mut simulation = Simulation::with_plugins(crowd, |app: &mut App| {
        app.init_resource::<Entities>().add_systems(Step, hold_first.in_set(Stage::Decide));
    });
    simulation.run_until(21.0);
    let snapshot = simulation.snapshot();
    simulation.run_until(41.0);
    let (hash, entities) = (simulation.state_hash(), &simulation.world().resource::<Entities>().0);
    assert!(entities.iter().all(|&entity| entity == entities[0]));
    simulation.restore(&snapshot);
    simulation.run_until(41.0);
    assert_eq!(simulation.state_hash(), hash);
}

#[test]
fn people_with_many_goals_all_get_round_a_new_barrier_however_often_they_are_restored() {
    let group = |index: u32| {
        let y = f64::from(index) / 2.0;
        format!(
            r#"(name: "g{index}", place: At([(1, {})]), goal: Visit(stops: [(area: Rect((26, {y}), (28, {})), wait: Fixed(1))])),"#,
            y + 0.5,
            y + 1.0
        )
    };
    let hall = scene(&format!(
        r#"floors: [(walkable: [Rect((0, 0), (30, 21))])],
        exits: [(name: "end", area: Rect((29, 0), (30, 21)))],
        events: [(at: 7.05, do: AddBarrier(name: "tape", from: (12, 0), to: (12, 17)))],
        groups: [{}]"#,
        String::from_iter((0..40).map(group))
    ));
    let [mut straight, mut restored] = [(); 2].map(|()| Simulation::new(hall.clone()));
    straight.run_until(12.0);
    while restored.time() < 12.0 {
        restored.restore(&restored.snapshot());
        restored.step();
    }
    assert_eq!(restored.state_hash(), straight.state_hash());
    assert!(beyond(&straight, 12.0) < 20);
    straight.run_until(90.0);
    assert_eq!(straight.summary().out, 40);
}
